"""`wallcade replay`."""

from typing import Annotated

from typer import Argument, Option

from wallcade.commands import options
from wallcade.data.folder import DataFolder
from wallcade.replays import command
from wallcade.settings import sources
from wallcade.settings.live import LiveSettings
from wallcade_shared.mistakes import Mistake


def replay(
    which: Annotated[
        str | None,
        Argument(
            metavar="NUMBER|last|FILE", help="The replay to play. Leave it out to list all replays."
        ),
    ] = None,
    gif: options.GifFile = None,
    rerun: Annotated[
        bool,
        Option(
            "--rerun",
            help="Run the recorded inputs through the game's current code, to find a fault.",
        ),
    ] = False,
    games: options.Games = None,
    host: options.Host = None,
    port: options.Port = None,
    data_dir: options.DataDir = None,
    config: options.Config = None,
) -> None:
    """List, play or export recorded rounds.

    A replay is served to browsers and LED nodes as a live wall would be, unless you give --gif or
    --rerun.
    """
    given = sources.read(config, games=games, host=host, port=port, data_dir=data_dir)
    data = DataFolder(given.settings.data_dir)
    if which is None:
        if gif or rerun:
            raise Mistake("--gif and --rerun need a replay, as in `wallcade replay last --rerun`.")
        command.print_list(data.path)
        return
    from wallcade.moderation.rulings import stored_censor

    found = command.find(which, data.path)
    settings = LiveSettings(given, data).current
    censor = stored_censor(data).under(settings)
    if rerun:
        command.rerun(found, given.settings, censor, gif)
    elif gif:
        command.write_gif(found, censor, gif)
    else:
        command.play(found, settings, censor)
