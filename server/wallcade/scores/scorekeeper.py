"""Saves scores off the tick, and keeps the leaderboards ready for all who ask."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from wallcade.arcade import events
from wallcade.arcade.screens.attract import Best
from wallcade.data.files import Trouble
from wallcade.data.rows import ChosenNames, Entry, RoundRow, Visit
from wallcade.scores.boards import Board
from wallcade.scores.history import History
from wallcade.scores.store import Scores
from wallcade.wall.censor import Censor
from wallcade.wall.event_queue import EventQueue
from wallcade.wall.nights import Now, midnight_before, night_of
from wallcade.wall.signal import Signal

RETRY_S = 1.0
NAMED_RANKS = 10  # of each board, whose chosen names the owner is offered

# The first two list every score, and the others each visitor's best.
Period = Literal["today", "all", "tonight", "ever"]
Boards = dict[Period, dict[str, list[Entry]]]

T = TypeVar("T")


class Rank(Struct):
    game: str
    name: str
    score: int


@dataclass
class Rows:
    entries: list[Entry] = field(default_factory=list)
    rounds: list[RoundRow] = field(default_factory=list)
    visits: list[Visit] = field(default_factory=list)


class Scorekeeper:
    """Owns the rows on their way to the disk, and the boards. It answers with events."""

    def __init__(self, data_dir: Path, queue: EventQueue, now: Now) -> None:
        self.bests: dict[str, Best] = {}
        self.censor = Censor()
        self.censored: Signal[[int]] = Signal()  # the boards obey a new censor; it counts them
        self._revision = 0
        self._queue = queue
        self._now = now
        self._disk = ThreadPoolExecutor(1, "scores")
        self._reader = ThreadPoolExecutor(1, "history")
        self._opening = self._disk.submit(Scores, data_dir)
        self._read_as: tuple[dict[Period, Board], Censor] | None = None
        self._boards: Boards = {period: {} for period in self._wanted_as()[0]}
        self._ranks: dict[bool, dict[Period, list[Rank]]] = {}  # by whether names are allowed
        self._writes: list[Rows | ChosenNames] = []
        self._boards_changed = False
        self._unsaved_tick: int | None = None
        self._wanted = asyncio.Event()
        self._up_to_date = asyncio.Event()

    @property
    def ranks(self) -> dict[Period, list[Rank]]:
        """The boards as they are shown. With thousands of rows, they are made only when needed."""
        if self.censor.names not in self._ranks:
            self._ranks[self.censor.names] = {
                period: [self._row(entry) for board in by_game.values() for entry in board]
                for period, by_game in self._boards.items()
            }
        return self._ranks[self.censor.names]

    def troubles(self) -> list[Trouble]:
        return [self._opening.result().trouble] if self._opening.done() else []

    async def run(self) -> None:
        """However much is asked meanwhile, there is one write and one reading at a time."""
        try:
            scores = await asyncio.shield(asyncio.wrap_future(self._opening))
            while True:
                self._wanted.clear()
                changed, self._boards_changed = self._boards_changed, False
                if self._writes or scores.pending:
                    await self._save(scores)
                if changed or self._read_as != self._wanted_as():
                    await self._read_boards(scores)
                if not self._wanted.is_set():
                    self._up_to_date.set()
                    with suppress(TimeoutError):
                        async with asyncio.timeout(RETRY_S):
                            await self._wanted.wait()
        finally:
            self._up_to_date.set()

    def close(self) -> None:
        """Write what is left, and wait for it."""
        self._reader.shutdown(cancel_futures=True)
        self._disk.submit(self._write, self._writes)
        self._disk.shutdown()

    def save(self, entries: Sequence[Entry], tick: int | None) -> None:
        """Write scores, and then tell the arcade that it may show those of this tick, if any."""
        self._rows().entries += entries
        self._unsaved_tick, self._boards_changed = tick, True
        self._hurry()

    def note(self, rounds: Sequence[RoundRow] = (), visits: Sequence[Visit] = ()) -> None:
        """Write these with the next scores, or else within a second."""
        rows = self._rows()
        rows.rounds += rounds
        rows.visits += visits

    def set_chosen_names(self, names: ChosenNames) -> None:
        """Put these names on scores that are saved already. A flood of names is one write."""
        if self._writes and isinstance(last := self._writes[-1], dict):
            last.update(names)
        else:
            self._writes.append(names)
        self._boards_changed = True
        self._hurry()

    def follow(self, censor: Censor) -> None:
        if censor != self.censor:
            self.censor = censor
            self._post_bests()
            self._hurry()

    async def best(self, period: Period) -> list[Rank]:
        if self._read_as != self._wanted_as():
            self._hurry()
        await self._up_to_date.wait()
        return self.ranks[period]

    async def ask(self, question: Callable[[History], T]) -> T:
        """Answer in a thread, from all that has happened until now. Raises Mistake."""

        def answer() -> T:
            snapshot = self._disk.submit(lambda: self._opening.result().snapshot()).result()
            with closing(snapshot):
                return question(History(snapshot, self.censor))

        if self._writes:
            self._hurry()
        await self._up_to_date.wait()
        return await asyncio.get_running_loop().run_in_executor(self._reader, answer)

    async def erase(self, visitor: str) -> None:
        """Delete a visitor's scores and visits for good. Raises Mistake if the disk refuses."""
        self._hurry()
        await self._up_to_date.wait()
        try:
            await asyncio.get_running_loop().run_in_executor(
                self._disk, lambda: self._opening.result().erase(visitor)
            )
        finally:
            self._boards_changed = True
            self._hurry()
            await self._up_to_date.wait()

    def chosen_names(self) -> list[str]:
        boards = (board for by_game in self._boards.values() for board in by_game.values())
        names = (entry.chosen_name for board in boards for entry in board[:NAMED_RANKS])
        return list(dict.fromkeys(filter(None, names)))

    def _rows(self) -> Rows:
        if not self._writes or not isinstance(last := self._writes[-1], Rows):
            self._writes.append(last := Rows())
        return last

    def _hurry(self) -> None:
        self._up_to_date.clear()
        self._wanted.set()

    def _wanted_as(self) -> tuple[dict[Period, Board], Censor]:
        """All that the boards depend on, but for the scores."""
        now = self._now()
        boards: dict[Period, Board] = {
            "today": Board(midnight_before(now)),
            "all": Board(0),
            "tonight": Board(night_of(now)[0], leaders=True),
            "ever": Board(0, leaders=True),
        }
        return boards, replace(self.censor, names=True)

    async def _save(self, scores: Scores) -> None:
        writes, self._writes, tick = self._writes, [], self._unsaved_tick
        loop, was_behind = asyncio.get_running_loop(), scores.pending
        await asyncio.shield(loop.run_in_executor(self._disk, self._write, writes))
        if was_behind and not scores.pending:  # what could not be read may be readable now
            self._boards_changed = True
            self._hurry()
        # A lock will pass, so it is worth the wait. A failing disk is not.
        if tick is not None and tick == self._unsaved_tick and not scores.locked:
            self._unsaved_tick = None
            self._queue.post(events.Saved(tick))

    async def _read_boards(self, scores: Scores) -> None:
        boards, censor = wanted = self._wanted_as()
        self._boards = await asyncio.get_running_loop().run_in_executor(
            self._disk,
            lambda: {period: scores.best(*board, censor.vet) for period, board in boards.items()},
        )
        if self._read_as and self._read_as[1] != censor:
            self._revision += 1
            self.censored.emit(self._revision)
        self._read_as = wanted
        self._ranks.clear()
        self._post_bests()

    def _write(self, writes: list[Rows | ChosenNames]) -> None:
        """In the disk's thread. It also tries again whatever an earlier write could not save."""
        scores = self._opening.result()
        for write in writes or [Rows()] * scores.pending:
            if isinstance(write, dict):
                scores.set_chosen_names(write)
            else:
                scores.add(write.entries, write.rounds, write.visits)

    def _post_bests(self) -> None:
        tonight, ever = (
            {game: (self._row(board[0]).name, board[0].score) for game, board in by_game.items()}
            for by_game in (self._boards["tonight"], self._boards["ever"])
        )
        bests = {game: Best(ever[game], tonight.get(game)) for game in ever}
        if bests != self.bests:  # or a disk that keeps failing would keep waking the wall
            self.bests = bests
            self._queue.post(events.Bests(bests))

    def _row(self, entry: Entry) -> Rank:
        name = (self.censor.names and entry.chosen_name) or entry.given_name
        return Rank(entry.game, name, entry.score)
