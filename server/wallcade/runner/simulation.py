"""Plays rounds between bots, with no network and as fast as the machine goes."""

import hashlib
from collections.abc import Callable, Iterator
from random import Random
from time import perf_counter

from msgspec import Struct

from wallcade.arcade.loaded_game import LoadedGame
from wallcade.arcade.scoreboard import Scoreboard
from wallcade.arcade.verdict import Verdict
from wallcade.kit.bots import bot_name, demo_size
from wallcade.kit.options import Values
from wallcade.kit.round import Round
from wallcade.kit.wall import Wall
from wallcade_shared.frames import Frame
from wallcade_shared.protocol import Value

MAX_ROUND_S = 30 * 60
RANDOM_MOVES_PER_S = 4  # for each control, in a game with no bot
PEN_LIFT_CHANCE = 0.1  # of each random move of a pen


class Outcome(Struct, omit_defaults=True):
    seconds: float
    winner: int | None
    digest: str
    tick_us: float
    stats: dict[str, float]
    winners: list[int] = []  # seats, if the game named several
    team: str | None = None  # the name of the team that won
    headline: str = ""


def simulate(
    game: LoadedGame,
    wall: Wall,
    dt: float,
    rounds: int,
    seed: int | None,
    on_frame: Callable[[Frame], None] | None = None,
    players: int | None = None,
    options: Values | None = None,
) -> Iterator[Outcome]:
    """Yield each round's outcome.

    Each round starts from what the last one saved. An exception from the game is passed on.
    """
    random, saved = Random(seed), b""
    for _ in range(rounds):
        round_ = Round(game.kind, wall, dt, random.getrandbits(48), saved=saved, options=options)
        bots = game.has_bot
        for seat in range(players or max(demo_size(game.seats), game.min_players)):
            round_.seat(seat, bot_name(seat), bots)
        round_.rehearse()
        round_.start()
        digest = hashlib.sha256()
        ticks, spent = 0, 0.0
        while not round_.over and round_.seconds < MAX_ROUND_S:
            began = perf_counter()
            if not bots:
                move_at_random(round_, random)
            round_.tick()
            spent += perf_counter() - began
            ticks += 1
            round_.take_cues()
            digest.update(round_.frame.data)
            if on_frame:
                on_frame(round_.frame)
        round_.save()
        round_.check()
        saved, verdict = round_.saved, verdict_of(round_)
        is_shared = verdict.named and verdict.team is None and len(verdict.seats) > 1
        yield Outcome(
            seconds=round(round_.seconds, 3),
            winner=verdict.winner,
            digest=digest.hexdigest()[:32],
            tick_us=round(spent / max(ticks, 1) * 1e6, 1),
            stats=round_.game.stats,
            winners=sorted(verdict.seats) if is_shared else [],
            team=None if verdict.team is None else round_.teams[verdict.team].name,
            headline=round_.headline,
        )


def verdict_of(round_: Round) -> Verdict:
    """Who would have won on a wall. Nobody wins a round that did not end in time."""
    if not round_.over:
        return Verdict()
    board = Scoreboard()
    for seat in round_.players:
        board.put(seat, round_.row(seat))
    return Verdict.of(round_, board)


def move_at_random(round_: Round, random: Random) -> None:
    """Make one tick's random moves for every player who is not a bot."""
    for seat, player in round_.players.items():
        for control in () if player.bot else round_.controls(seat):
            if random.random() < min(RANDOM_MOVES_PER_S * round_.dt, 0.8):
                value: Value | None
                if control.kind == "button":
                    value = not player.held(control.name)
                elif control.kind == "dial":
                    value = random.random()
                elif control.kind == "choice":
                    value = random.randrange(len(control.options))
                elif control.kind == "text":
                    value = str(random.randrange(1000))[: control.max_length]
                elif control.kind == "pen" and random.random() < PEN_LIFT_CHANCE:
                    value = None
                elif control.kind in ("point", "pen"):
                    shape = round_.area.shape
                    value = random.randrange(shape.width), random.randrange(shape.height)
                else:
                    value = (random.uniform(-1, 1), random.uniform(-1, 1))
                round_.move(seat, control.name, value)
