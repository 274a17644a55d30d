"""`wallcade games`."""

import sys

from rich.console import Console
from rich.table import Table
from rich.text import Text

from wallcade.commands import options
from wallcade.commands.wiring import wall_for
from wallcade.runner import catalog, loading
from wallcade.runner.sound_library import SoundLibrary
from wallcade.settings import sources
from wallcade_shared.mistakes import Mistake


def games(
    size: options.Size = None,
    wiring: options.Wiring = None,
    model: options.Model = None,
    games: options.Games = None,
    data_dir: options.DataDir = None,
    config: options.Config = None,
) -> None:
    """List the games, with their seats and sizes, and say why any does not fit the wall."""
    given = sources.read(config, size, games=games, data_dir=data_dir)
    wall, sounds = wall_for(given, wiring, model), SoundLibrary()
    seats_title = f"seats at {wall.width}x{wall.height}"
    table = Table(
        "game", seats_title, "smallest wall", "how to play, or why not", box=None, pad_edge=False
    )
    failures = []
    for source in catalog.known(given.settings).values():
        try:
            loaded = loading.load(source, wall, sounds)
            game, seats, instructions = loaded.kind, str(loaded.seats), loaded.instructions
        except Mistake as mistake:
            if mistake.code != "too_large":
                failures.append(f"{source.name} cannot be loaded: {mistake}")
                continue
            game, seats, instructions = loading.game_class(source), "does not fit", mistake.on_page
        table.add_row(
            *map(Text, (source.name, seats, "{}x{}".format(*game.min_size), instructions))
        )
    Console().print(table)
    for failure in failures:
        print(failure, file=sys.stderr)
