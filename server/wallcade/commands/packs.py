"""`wallcade pack`, `install` and `uninstall`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wallcade.commands import options
from wallcade.data.files import cause_of
from wallcade.runner import catalog, packs
from wallcade.settings import sources
from wallcade_shared.mistakes import Mistake


def pack(
    game: Annotated[
        str, Argument(metavar="GAME", help="A game's name, or the path of its .py file.")
    ],
    output: Annotated[
        Path | None, Option(metavar="FILE", help="The file to write.", show_default="GAME.wallcade")
    ] = None,
    games: options.Games = None,
    data_dir: options.DataDir = None,
    config: options.Config = None,
) -> None:
    """Pack a game into one file, to share it.

    The file holds the game's code, sounds, pictures, tables and translations. `wallcade install`
    adds it to a wall.
    """
    source = catalog.find(game, catalog.known(sources.load(config, games=games, data_dir=data_dir)))
    content, names = packs.pack(source)
    output = output or Path(source.name + packs.SUFFIX)
    try:
        output.write_bytes(content)
    except OSError as error:
        raise Mistake(
            f"cannot write {output}: {cause_of(error)}. Give another --output."
        ) from error
    print(f"Wrote {output}", *names, sep="\n  ")


def install(
    file: Annotated[Path, Argument(metavar="FILE", help="A file that `wallcade pack` wrote.")],
    data_dir: options.DataDir = None,
    config: options.Config = None,
) -> None:
    """Add a packed game to a wall.

    The game goes in the data folder, where a running wall finds it. A game is a program, so install
    only games that you trust.
    """
    folder = sources.load(config, data_dir=data_dir).data_dir
    name, has_replaced = packs.install(file, folder)
    done = "Replaced" if has_replaced else "Installed"
    print(f"{done} {name} in {folder}. A running wall finds it within a few seconds.")


def uninstall(
    name: Annotated[str, Argument(metavar="NAME", help="A game that `wallcade install` added.")],
    data_dir: options.DataDir = None,
    config: options.Config = None,
) -> None:
    """Remove an installed game. Its scores and options are kept."""
    folder = sources.load(config, data_dir=data_dir).data_dir
    packs.uninstall(name, folder)
    print(f"Uninstalled {name} from {folder}.")
