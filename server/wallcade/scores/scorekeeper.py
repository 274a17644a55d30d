"""Saves scores off the tick, and keeps the leaderboards ready for all who ask."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, suppress
from pathlib import Path
from typing import BinaryIO, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from wallcade.arcade import events
from wallcade.arcade.screens.attract import Best
from wallcade.data.database import FAILURES, Damaged
from wallcade.data.files import Trouble
from wallcade.data.rows import Changes, ChosenNames, Entry, RoundRow, Visit
from wallcade.scores.boards import Board
from wallcade.scores.history import History
from wallcade.scores.store import Scores, unreadable
from wallcade.wall.censor import Censor
from wallcade.wall.event_queue import EventQueue
from wallcade.wall.nights import Now, midnight_before, night_of
from wallcade.wall.signal import Signal

RETRY_S = 1.0
UPKEEP_S = 60.0  # between updates of the snapshot, and between attempts at an erasure
NAMED_RANKS = 10  # of each board, whose chosen names the owner is offered

# The first two list every score, and the others each visitor's best.
Period = Literal["today", "all", "tonight", "ever"]
Boards = dict[Period, dict[str, list[Entry]]]

T = TypeVar("T")


class Rank(Struct):
    game: str
    name: str
    score: int


class Scorekeeper:
    """Owns the rows on their way to the disk, and the boards. It answers with events."""

    def __init__(self, data_dir: Path, queue: EventQueue, now: Now) -> None:
        self.bests: dict[str, Best] = {}
        self.censor = Censor()
        self.censored: Signal[[int]] = Signal()  # the boards obey a new censor; it counts them
        self.record_revision = secrets.randbits(30)  # random, so that a restart changes it too
        self._revision = 0
        self._queue = queue
        self._now = now
        self._disk = ThreadPoolExecutor(1, "scores")
        self._reader = ThreadPoolExecutor(1, "history")  # the owner's queries
        self._copier = ThreadPoolExecutor(1, "snapshot")
        self._opening = self._disk.submit(Scores, data_dir)
        self._upkeep = self._copier.submit(self._keep_up)
        self._read_as: tuple[dict[Period, Board], Censor] | None = None
        self._boards: Boards = {period: {} for period in self._wanted_as()[0]}
        self._ranks: dict[bool, dict[Period, list[Rank]]] = {}  # by whether names are allowed
        self._changes = Changes()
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
        return self._opening.result().troubles if self._opening.done() else []

    async def run(self) -> None:
        """However much is asked meanwhile, there is one write and one reading at a time."""
        try:
            scores = await asyncio.shield(asyncio.wrap_future(self._opening))
            clock = asyncio.get_running_loop().time
            upkeep_at = clock() + UPKEEP_S
            while True:
                if clock() >= upkeep_at and self._upkeep.done():
                    self._upkeep, upkeep_at = self._copier.submit(self._keep_up), clock() + UPKEEP_S
                self._wanted.clear()
                changed, self._boards_changed = self._boards_changed, False
                if self._changes or scores.pending:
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
        self._disk.submit(self._write, self._changes).result()
        self._reader.shutdown()
        self._copier.submit(self._keep_up)
        self._copier.shutdown()
        self._disk.shutdown()

    def save(self, entries: Sequence[Entry], tick: int | None) -> None:
        """Write scores, and then tell the arcade that it may show those of this tick, if any."""
        self._changes.entries += entries
        self._unsaved_tick, self._boards_changed = tick, True
        self._hurry()

    def note(self, rounds: Sequence[RoundRow] = (), visits: Sequence[Visit] = ()) -> None:
        """Write these with the next scores, or else within a second."""
        self._changes.rounds += rounds
        self._changes.visits += visits
        self.record_revision += bool(rounds or visits)

    def set_chosen_names(self, names: ChosenNames) -> None:
        """Put these names on scores that are saved already. A flood of names is one write."""
        self._changes.set_chosen_names(names)
        self._boards_changed = True
        self._hurry()

    def follow(self, censor: Censor) -> None:
        if censor != self.censor:
            self.censor = censor
            self.record_revision += 1
            self._post_bests()
            self._hurry()

    async def best(self, period: Period) -> list[Rank]:
        if self._read_as != self._wanted_as():
            self._hurry()
        await self._up_to_date.wait()
        return self.ranks[period]

    async def ask(self, question: Callable[[History], T]) -> T:
        """Answer in a thread, from all that has happened until now. Raises Mistake."""

        def answer(scores: Scores) -> T:
            with ExitStack() as stack:
                database = self._disk.submit(scores.open_reader, stack).result()
                return question(History(database, self.censor))

        def answer_despite_damage(scores: Scores) -> T:
            try:
                return answer(scores)
            except Damaged:
                self._disk.submit(scores.check_again).result()
                self._boards_changed = True
                return answer(scores)

        return await self._when_written(answer_despite_damage)

    async def open_copy(self, stack: AsyncExitStack) -> BinaryIO:
        """The bytes of the whole database, for as long as the stack is open. Raises Mistake."""
        opened = ExitStack()
        # Closing a file drops the locks of all this process's connections, so none may be open.
        stack.push_async_callback(self._alone, lambda _: opened.close())
        return await self._alone(lambda scores: scores.open_copy(opened))

    async def erase(self, visitor: str) -> None:
        """Delete a visitor's scores and visits for good. Raises Mistake if the disk refuses."""
        try:
            await self._alone(lambda scores: scores.erase(visitor))
        finally:
            self._boards_changed = True
            self._hurry()
            await self._up_to_date.wait()
            self._upkeep = self._copier.submit(self._keep_up)

    def chosen_names(self) -> list[str]:
        boards = (board for by_game in self._boards.values() for board in by_game.values())
        names = (entry.chosen_name for board in boards for entry in board[:NAMED_RANKS])
        return list(dict.fromkeys(filter(None, names)))

    async def _when_written(self, job: Callable[[Scores], T]) -> T:
        """Do a job in the reader's thread, once all that has happened has reached the store."""
        if self._changes:
            self._hurry()
        await self._up_to_date.wait()
        try:
            return await asyncio.get_running_loop().run_in_executor(
                self._reader, lambda: job(self._opening.result())
            )
        except FAILURES as error:
            raise unreadable(error) from error

    async def _alone(self, job: Callable[[Scores], T]) -> T:
        """Do a job while nothing else is read or written."""

        def hold_copier(scores: Scores) -> T:
            return self._disk.submit(job, scores).result()

        return await self._when_written(lambda s: self._copier.submit(hold_copier, s).result())

    def _keep_up(self) -> None:
        """In a thread of its own, so that no save and no query waits for the snapshot."""
        scores = self._opening.result()
        self._disk.submit(scores.finish_erasing).result()
        scores.update_snapshot()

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
        changes, self._changes, tick = self._changes, Changes(), self._unsaved_tick
        loop, was_behind = asyncio.get_running_loop(), scores.pending
        await asyncio.shield(loop.run_in_executor(self._disk, self._write, changes))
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
        self.record_revision += 1
        self._ranks.clear()
        self._post_bests()

    def _write(self, changes: Changes) -> None:
        """In the disk's thread. It also tries again whatever an earlier write could not save."""
        self._opening.result().add(changes.entries, changes.rounds, changes.visits, changes.names)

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
