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
    game: Annotated[
        str, Argument(metavar="GAME", help="A game's name, or the path of its .py file.")
    ],
    size: options.Size = None,
    wiring: options.Wiring = None,
    model: options.Model = None,
    tick_ms: options.TickMs = None,
    rounds: Annotated[int, Option(metavar="N", min=1, help="How many rounds to play.")] = 1,
    bots: Annotated[
        int | None,
        Option(
            metavar="N",
            min=1,
            help="How many bots play. By default they fill every seat, or 30 in a crowd game.",
        ),
    ] = None,
    option: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=VALUE",
            help="Set one of the game's options to a number, true, false or a table's file.",
        ),
    ] = None,
    seed: options.Seed = None,
    games: options.Games = None,
    data_dir: options.DataDir = None,
    config: options.Config = None,
    gif: options.GifFile = None,
    as_json: Annotated[
        bool, Option("--json", help="Print each round's result as a line of JSON.")
    ] = False,
) -> None:
    """Let bots play a game at full speed.

    This needs no network and no LEDs. It prints each round's winner, and the time that a tick took.
    """
    given = sources.read(config, size, tick_ms=tick_ms, seed=seed, games=games, data_dir=data_dir)
    chosen = given.settings
    wall, dt = wall_for(given, wiring, model), chosen.dt
    loaded = loading.load(catalog.find(game, catalog.known(chosen)), wall, SoundLibrary())
    if bots and not loaded.min_players <= bots <= loaded.seats:
        least, most = loaded.min_players, loaded.seats
        players = str(most) if least == most else f"{least} to {most}"
        raise Mistake(f"--bots: {game} is for {players} on this wall, so {bots} cannot play it.")
    recording = Gif(gif, wall, dt) if gif else None
    values = encode(loaded.kind, dict(map(_name_and_value, option or ())))
    on_frame = recording.add if recording else None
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
    if recording:
        recording.save()


def _name_and_value(option: str) -> tuple[str, object]:
    name, _, value = option.partition("=")
    try:
        return name, msgspec.json.decode(value, type=bool | float)
    except ValueError:
        return name, value


def _winner(outcome: Outcome) -> str:
    if outcome.winners:
        return f"{len(outcome.winners)} players"
    return outcome.team or ("nobody" if outcome.winner is None else f"seat {outcome.winner}")
