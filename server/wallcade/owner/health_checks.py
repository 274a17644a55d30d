"""Checks the wall itself for problems, and describes each in a sentence for the owner."""

from collections.abc import Iterator

from wallcade.arcade.playlist import MAX_STRIKES, PlaylistState
from wallcade.feature import Finding, disk_problems
from wallcade.owner.messages import TickStatus
from wallcade.wall.clock import WallClock
from wallcade.wall.live_wall import LiveWall
from wallcade.wall.supervisor import Supervisor

SLOW_GRACE_S = 10.0  # a single long tick raises the mean for half of this time


def wall_problems(wall: LiveWall, tick: TickStatus) -> Iterator[Finding]:
    yield from _game_problems(wall.supervisor, wall.visitors.line_up.playlist)
    yield from _speed_problems(tick)
    yield from disk_problems(wall.data.troubles())
    yield from _clock_problems(wall.clock)
    for key, text in wall.settings.ignored.items():
        yield Finding("wall", key, text)


def _game_problems(supervisor: Supervisor, playlist: PlaylistState) -> Iterator[Finding]:
    if supervisor.standstill:
        yield Finding("wall", "stopped", f"The wall stands still: {supervisor.standstill}")
    failing = {game for (game, _), strikes in playlist.strikes if strikes >= MAX_STRIKES}
    for game, title in supervisor.titles.items():
        if game in playlist.benched:
            text = f"{title} keeps failing, so it has left the playlist. Pick it to try again."
            yield Finding("game", game, text)
        elif game in failing:
            yield Finding("game", game, f"{title} keeps failing, and there is no other game.")
    if not supervisor.titles:
        yield Finding("wall", "no game", supervisor.newest.no_game_problem)
    for source, refusal in supervisor.session.refused.items():
        if not refusal.unfit:
            text = f"The game {source.name} does not load: {refusal.reason.rstrip('.')}."
            yield Finding("game", source.name, text)


def _speed_problems(tick: TickStatus) -> Iterator[Finding]:
    if tick.mean_ms > tick.period_ms:
        text = f"The wall cannot keep up: a tick takes more than its {tick.period_ms:.0f} ms."
        yield Finding("wall", "slow", text, SLOW_GRACE_S)


def _clock_problems(clock: WallClock) -> Iterator[Finding]:
    if not clock.is_set:
        text = (
            f"The clock says {clock.now().year}, so the wall stays open and dates are wrong. "
            "Give it the time on the operator's page."
        )
        yield Finding("clock", "unset", text)
