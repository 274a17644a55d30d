"""The owner's commands on the round that is on: pick, skip, wipe, and a game's own actions."""

import asyncio
from math import inf

from wallcade.arcade import events
from wallcade.runner import catalog
from wallcade.wall.live_wall import LiveWall
from wallcade_shared.allowance import Allowance
from wallcade_shared.mistakes import Mistake, suggest

COMMANDS, COMMANDS_PER_S = 8, 0.5  # a burst, and the rate after it, as each may write a replay
DOUBLE_TAP_S = 0.7


class RoundCommands:
    """Owns the limit on these commands, which all of the owner's pages and programs share."""

    def __init__(self, wall: LiveWall) -> None:
        self._wall = wall
        self._now = asyncio.get_running_loop().time
        self._allowance = Allowance(COMMANDS, COMMANDS_PER_S)
        self._skipped_at = -inf

    async def pick(self, game: str) -> None:
        """Play this game now, unless people are playing it already."""
        wall = self._wall
        if game in wall.supervisor.titles:
            self._count()
        else:
            await self._load(game)
        current = wall.rounds.current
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

    def act(self, action: str) -> None:
        """Press a button of the game that is on."""
        wall, current = self._wall, self._wall.rounds.current
        declared = wall.supervisor.session.options.get(wall.game)
        infos = declared.infos if declared else {}  # a replay's game may be gone
        actions = [name for name, info in infos.items() if info.kind == "action"]
        if action not in actions:
            reason = f"{wall.game} has no action {action[:40]!r}. {suggest(action, actions)}"
            raise Mistake(reason, field="action")
        if not wall.show or wall.show.paused or wall.show.phase not in ("play", "attract"):
            raise Mistake("the game is not in play just now.", code="not_now")
        wall.queue.post(events.Act(current.id, action))

    def wipe(self, game: str) -> None:
        """Erase what a game has saved. If it is on, it starts again."""
        wall = self._wall
        if game not in wall.saved.by_game.keys() | wall.supervisor.titles:
            raise Mistake(f"there is no game {game[:40]!r}.", code="not_found")
        self._count()
        wall.saved.update({game: b""})
        wall.queue.post(events.Wipe(game))

    async def _load(self, game: str) -> None:
        """It may only just have been put in a folder of games."""
        supervisor, settings = self._wall.supervisor, self._wall.settings.current
        if game not in await asyncio.to_thread(catalog.known, settings):
            raise Mistake(f"there is no game {game!r}.", field="pick")
        self._count()
        await supervisor.refresh(needed=game)
        if game not in supervisor.titles:
            reasons = {source.name: why.reason for source, why in supervisor.newest.refused.items()}
            reason = reasons.get(game, f"{game} is not in the playlist. Add it there first.")
            raise Mistake(reason, field="pick")

    def _count(self) -> None:
        if not self._allowance.take(self._now()):
            raise Mistake("too many changes at once: wait a moment.", code="busy")
