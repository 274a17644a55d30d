"""Notes who joins, how long they wait for a seat, and what they call themselves."""

import asyncio
from collections.abc import Callable, Iterable

from wallcade.data.rows import Visit
from wallcade.runner.messages import TickResult
from wallcade.scores.scorekeeper import Scorekeeper
from wallcade.wall.visitors import Visitors

MAX_NOTED_NAMES = 20  # per visitor, so that a flood of names cannot fill the disk


class VisitLog:
    """Records visits, and times each visitor's wait for a seat. It never touches the disk."""

    def __init__(self, visitors: Visitors, scores: Scorekeeper, time: Callable[[], float]) -> None:
        self._visitors = visitors
        self._scores = scores
        self._time = time
        self._elapsed_s = asyncio.get_running_loop().time
        self._seated: set[int] = set()
        self._waiting_since: dict[int, float] = {}

    def follow(self, result: TickResult) -> None:
        if result.line_up:
            self._note_moves(dict(result.line_up.moves))
        self._note_names(result)

    def _note_moves(self, moved: Iterable[int]) -> None:
        line_up, now = self._visitors.line_up, self._elapsed_s()
        seated, since = self._seated, self._waiting_since
        waits: list[tuple[int, float | None]] = []
        for number in moved:
            if number in line_up.queue:
                if number in seated:
                    seated.remove(number)
                elif number not in since:
                    waits.append((number, None))
                since.setdefault(number, now)
            elif number not in line_up.seated:
                seated.discard(number)
                since.pop(number, None)
            elif number not in seated:
                seated.add(number)
                waits.append((number, round(now - since.pop(number, now), 1)))
        self._note_visits(waits)

    def _note_names(self, result: TickResult) -> None:
        """Record chosen names, so that the owner can find one that was shown but never scored."""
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
