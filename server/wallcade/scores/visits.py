"""Notes who joins, how long they wait for a seat, and what they call themselves."""

import asyncio
from collections.abc import Callable

from wallcade.arcade.handover import Standing
from wallcade.data.rows import Visit
from wallcade.runner.messages import TickResult
from wallcade.scores.scorekeeper import Scorekeeper
from wallcade.wall.visitors import Visitors

MAX_NOTED_NAMES = 20  # for one visitor, so that a flood of names does not fill the disk


class VisitLog:
    """Owns the time since which each visitor has waited. It touches no disk."""

    def __init__(self, visitors: Visitors, scores: Scorekeeper, time: Callable[[], float]) -> None:
        self._visitors = visitors
        self._scores = scores
        self._time = time
        self._elapsed_s = asyncio.get_running_loop().time
        self._standing = Standing()
        self._waiting_since: dict[int, float] = {}

    def follow(self, result: TickResult) -> None:
        if result.standing:
            self._note_line_up(result.standing)
        self._note_names(result)

    def _note_line_up(self, standing: Standing) -> None:
        before, self._standing = self._standing, standing
        now, was_seated, since = self._elapsed_s(), dict(before.seated), self._waiting_since
        joined = [n for n in standing.queue if n not in since and n not in was_seated]
        seated = [n for n, _ in standing.seated if n not in was_seated]
        self._note_visits([(n, None) for n in joined])
        self._note_visits([(n, round(now - since.get(n, now), 1)) for n in seated])
        self._waiting_since = {n: since.get(n, now) for n in standing.queue}

    def _note_names(self, result: TickResult) -> None:
        """A name that was on show can then be found, even if it never got a score."""
        for number, names in result.renamed.items():
            visitor = self._visitors.by_number.get(number)
            if visitor and names.chosen and self._visitors.is_lined_up(number):
                visitor.renames += 1
                if visitor.renames <= MAX_NOTED_NAMES:
                    self._note_visits([(number, None)])

    def _note_visits(self, waits: list[tuple[int, float | None]]) -> None:
        if waits:
            at, known = self._time(), self._visitors.by_number
            self._scores.note(
                visits=[
                    Visit(at, known[n].key, known[n].names.given, known[n].names.chosen, wait_s)
                    for n, wait_s in waits
                ]
            )
