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
    game: Annotated[str, Argument(metavar="GAME", help="A game's FILE.py, or its name.")],
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Where to write.", show_default="GAME.wallcade")
    ] = None,
    games: options.Games = None,
    data_dir: options.DataDir = None,
    config: options.Config = None,
) -> None:
    """Write one file that holds a game with its sounds, pictures, tables and translations."""
    source = catalog.find(game, catalog.known(sources.load(config, games=games, data_dir=data_dir)))
    content, names = packs.pack(source)
    output = output or Path(source.name + packs.SUFFIX)
    try:
        output.write_bytes(content)
    except OSError as error:
        raise Mistake(f"cannot write {output}: {cause_of(error)}.") from error
    print(f"Wrote {output}", *names, sep="\n  ")


def install(
    file: Annotated[Path, Argument(metavar="FILE", help="What `wallcade pack` wrote.")],
    data_dir: options.DataDir = None,
    config: options.Config = None,
) -> None:
    """Put a packed game in the data folder. A game is a program, so install only what you trust."""
    folder = sources.load(config, data_dir=data_dir).data_dir
    name, has_replaced = packs.install(file, folder)
    done = "Replaced" if has_replaced else "Installed"
    print(f"{done} {name} in {folder}. A running wall finds it within a few seconds.")


def uninstall(
    name: Annotated[str, Argument(metavar="NAME", help="A game that `wallcade install` added.")],
    data_dir: options.DataDir = None,
    config: options.Config = None,
) -> None:
    """Take an installed game out of the data folder. Its scores and options stay."""
    folder = sources.load(config, data_dir=data_dir).data_dir
    packs.uninstall(name, folder)
    print(f"Uninstalled {name} from {folder}.")
