"""The owner's commands that start another round: pick, skip and wipe."""

import asyncio
from math import inf

from wallcade.arcade import events
from wallcade.wall.live_wall import LiveWall
from wallcade_shared.allowance import Allowance
from wallcade_shared.mistakes import Mistake

COMMANDS, COMMANDS_PER_S = 8, 0.5  # a burst, and the rate after it, as each may write a replay
DOUBLE_TAP_S = 0.7


class RoundCommands:
    """Owns the limit on these commands, which all of the owner's pages and programs share."""

    def __init__(self, wall: LiveWall) -> None:
        self._wall = wall
        self._now = asyncio.get_running_loop().time
        self._allowance = Allowance(COMMANDS, COMMANDS_PER_S)
        self._skipped_at = -inf

    def pick(self, game: str) -> None:
        """Play this game now, unless people are playing it already."""
        wall, current = self._wall, self._wall.rounds.current
        if game not in wall.supervisor.titles:
            raise Mistake(f"there is no game {game!r}.", field="pick")
        self._count()
        wall.settings.change({"picked": game})
        if current.game != game or current.demo or current.is_over:
            wall.queue.post(events.Switch(game))

    def skip(self, number: int) -> None:
        """A page may hear of the next round between two taps, so time must pass as well."""
        self._count()
        is_on = number == self._wall.rounds.current.number
        if is_on and self._now() - self._skipped_at >= DOUBLE_TAP_S:
            self._skipped_at = self._now()
            self._wall.queue.post(events.Switch())

    def wipe(self, game: str) -> None:
        """Erase what a game has saved. If it is on, it starts again."""
        wall = self._wall
        if game not in wall.saved.by_game.keys() | wall.supervisor.titles:
            raise Mistake(f"there is no game {game[:40]!r}.", code="not_found")
        self._count()
        wall.saved.update({game: b""})
        wall.queue.post(events.Wipe(game))

    def _count(self) -> None:
        if not self._allowance.take(self._now()):
            raise Mistake("too many changes at once: wait a moment.", code="busy")
