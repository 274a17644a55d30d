"""`wallcade simulate`."""

from typing import Annotated

import msgspec
from typer import Argument, Option

from wallcade.commands import options
from wallcade.commands.wiring import wall_for
from wallcade.kit.options import encode
from wallcade.kit.plain import plain_value
from wallcade.replays.gif import Gif
from wallcade.runner import catalog, loading
from wallcade.runner.simulation import Outcome
from wallcade.runner.simulation import simulate as play_rounds
from wallcade.runner.sound_library import SoundLibrary
from wallcade.settings import sources
from wallcade_shared.mistakes import Mistake


def simulate(
    game: Annotated[str, Argument(metavar="GAME", help="A game's name, or its FILE.py.")],
    size: options.Size = None,
    wiring: options.Wiring = None,
    tick_ms: options.TickMs = None,
    rounds: Annotated[int, Option(metavar="N", min=1, help="How many rounds to play.")] = 1,
    bots: Annotated[
        int | None,
        Option(metavar="N", min=1, help="How many play. By default every seat, or 30 of a crowd."),
    ] = None,
    option: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="Set a game's option: a number, true, false or a file."),
    ] = None,
    seed: options.Seed = None,
    games: options.Games = None,
    data_dir: options.DataDir = None,
    config: options.Config = None,
    gif: options.GifFile = None,
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON a round.")] = False,
) -> None:
    """Let bots play a game, with no network and at full speed."""
    given = sources.read(config, size, tick_ms=tick_ms, seed=seed, games=games, data_dir=data_dir)
    chosen = given.settings
    wall, dt = wall_for(given, wiring), chosen.dt
    loaded = loading.load(catalog.find(game, catalog.known(chosen)), wall, SoundLibrary())
    if bots and not loaded.min_players <= bots <= loaded.seats:
        raise Mistake(f"--bots: {game} is for {loaded.min_players} to {loaded.seats} on this wall.")
    film = Gif(gif, wall, dt) if gif else None
    values = encode(loaded.kind, dict(map(_name_and_value, option or ())))
    on_frame = film.add if film else None
    outcomes = play_rounds(loaded, wall, dt, rounds, chosen.seed, on_frame, bots, values)
    for number, outcome in enumerate(outcomes, 1):
        if as_json:
            print(msgspec.json.encode(outcome, enc_hook=plain_value).decode(), flush=True)
        else:
            stats = "".join(f", {name} {value}" for name, value in outcome.stats.items())
            print(
                f"Round {number}: {_winner(outcome)} won in {outcome.seconds:.1f} s "
                f"({outcome.tick_us:.0f} us a tick{stats}) {outcome.headline}".rstrip()
            )
    if film:
        film.save()


def _name_and_value(option: str) -> tuple[str, object]:
    name, _, value = option.partition("=")
    try:
        return name, msgspec.json.decode(value, type=bool | float)
    except ValueError:
        return name, value


def _winner(outcome: Outcome) -> str:
    if len(outcome.winners) > 1:
        return f"{len(outcome.winners)} players"
    seat = outcome.winners[0] if outcome.winners else outcome.winner
    return outcome.team or ("nobody" if seat is None else f"seat {seat}")
