"""Saves scores in background threads, and keeps the leaderboards in memory."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack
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
from wallcade.scores.store import ScoreStore, unreadable
from wallcade.wall.censor import Censor
from wallcade.wall.event_queue import EventQueue
from wallcade.wall.nights import Now, midnight_before, night_of
from wallcade.wall.signal import Signal
from wallcade_shared.waiting import wait_for_event

RETRY_S = 1.0
UPKEEP_S = 60.0  # between updates of the snapshot, and between attempts at an erasure
NAMED_RANKS = 10  # the owner's page lists the chosen names of this many on each board

# "today" and "all" list every score. "tonight" and "ever" list each visitor's best.
Period = Literal["today", "all", "tonight", "ever"]
Boards = dict[Period, dict[str, list[Entry]]]

T = TypeVar("T")


class Rank(Struct):
    game: str
    name: str
    score: int


class Scorekeeper:
    """Queues rows for the disk and keeps the leaderboards. It tells the arcade by events."""

    def __init__(self, data_dir: Path, queue: EventQueue, now: Now) -> None:
        self.bests: dict[str, Best] = {}
        self.censor = Censor()
        # Emitted, with a revision number, once the boards have been read with a new censor.
        self.censored: Signal[[int]] = Signal()
        self.record_revision = secrets.randbits(30)  # random, so that a restart changes it too
        self._revision = 0
        self._queue = queue
        self._now = now
        self._disk = ThreadPoolExecutor(1, "scores")
        self._reader = ThreadPoolExecutor(1, "history")  # the owner's queries
        self._copier = ThreadPoolExecutor(1, "snapshot")
        self._opening = self._disk.submit(ScoreStore, data_dir)
        self._upkeep = self._copier.submit(self._do_upkeep)
        self._last_inputs: tuple[dict[Period, Board], Censor] | None = None
        self._boards: Boards = {period: {} for period in self._board_inputs()[0]}
        self._ranks: dict[bool, dict[Period, list[Rank]]] = {}  # by whether names are allowed
        self._changes = Changes()
        self._boards_changed = False
        self._unsaved_tick: int | None = None
        self._wanted = asyncio.Event()
        self._up_to_date = asyncio.Event()

    @property
    def ranks(self) -> dict[Period, list[Rank]]:
        """The leaderboards as they are shown. They are built on demand, as they can be large."""
        if self.censor.names not in self._ranks:
            self._ranks[self.censor.names] = {
                period: [self._row(entry) for board in by_game.values() for entry in board]
                for period, by_game in self._boards.items()
            }
        return self._ranks[self.censor.names]

    def troubles(self) -> list[Trouble]:
        return self._opening.result().troubles if self._opening.done() else []

    async def run(self) -> None:
        """Write changes and reread the boards, one job at a time however many are requested."""
        try:
            scores = await asyncio.shield(asyncio.wrap_future(self._opening))
            clock = asyncio.get_running_loop().time
            upkeep_at = clock() + UPKEEP_S
            while True:
                if clock() >= upkeep_at and self._upkeep.done():
                    self._upkeep, upkeep_at = (
                        self._copier.submit(self._do_upkeep),
                        clock() + UPKEEP_S,
                    )
                self._wanted.clear()
                changed, self._boards_changed = self._boards_changed, False
                if self._changes or scores.pending:
                    await self._save(scores)
                if changed or self._last_inputs != self._board_inputs():
                    await self._read_boards(scores)
                if not self._wanted.is_set():
                    self._up_to_date.set()
                    await wait_for_event(self._wanted, RETRY_S)
        finally:
            self._up_to_date.set()

    def close(self) -> None:
        """Write the remaining changes, and wait until that is done."""
        self._disk.submit(self._write, self._changes).result()
        self._reader.shutdown()
        self._copier.submit(self._do_upkeep)
        self._copier.shutdown()
        self._disk.shutdown()

    def save(self, entries: Sequence[Entry], tick: int | None) -> None:
        """Write scores, and then tell the arcade that it may show those of this tick, if any."""
        self._changes.entries += entries
        self._unsaved_tick, self._boards_changed = tick, True
        self._wake()

    def note(self, rounds: Sequence[RoundRow] = (), visits: Sequence[Visit] = ()) -> None:
        """Write these with the next scores, or else within a second."""
        self._changes.rounds += rounds
        self._changes.visits += visits
        self.record_revision += bool(rounds or visits)

    def set_chosen_names(self, names: ChosenNames) -> None:
        """Put these names on scores that are already saved. Many changes become one write."""
        self._changes.set_chosen_names(names)
        self._boards_changed = True
        self._wake()

    def follow(self, censor: Censor) -> None:
        if censor != self.censor:
            self.censor = censor
            self.record_revision += 1
            self._post_bests()
            self._wake()

    async def best(self, period: Period) -> list[Rank]:
        if self._last_inputs != self._board_inputs():
            self._wake()
        await self._up_to_date.wait()
        return self.ranks[period]

    async def ask(self, question: Callable[[History], T]) -> T:
        """Run a query in a thread, after all changes so far have been stored. Raises Mistake."""

        def answer(scores: ScoreStore) -> T:
            with ExitStack() as stack:
                database = self._disk.submit(scores.open_reader, stack).result()
                return question(History(database, self.censor))

        def answer_despite_damage(scores: ScoreStore) -> T:
            try:
                return answer(scores)
            except Damaged:
                self._disk.submit(scores.check_again).result()
                self._boards_changed = True
                return answer(scores)

        return await self._when_written(answer_despite_damage)

    async def open_copy(self, stack: AsyncExitStack) -> BinaryIO:
        """Open the bytes of the whole database, until the stack is closed. Raises Mistake."""
        opened = ExitStack()
        # Closing the file releases every lock that this process has on it, so no connection may be
        # open then.
        stack.push_async_callback(self._run_exclusively, lambda _: opened.close())
        return await self._run_exclusively(lambda scores: scores.open_copy(opened))

    async def erase(self, visitor: str) -> None:
        """Delete a visitor's scores and visits for good. Raises Mistake if the disk refuses."""
        try:
            await self._run_exclusively(lambda scores: scores.erase(visitor))
        finally:
            self._boards_changed = True
            self._wake()
            await self._up_to_date.wait()
            self._upkeep = self._copier.submit(self._do_upkeep)

    def chosen_names(self) -> list[str]:
        boards = (board for by_game in self._boards.values() for board in by_game.values())
        names = (entry.chosen_name for board in boards for entry in board[:NAMED_RANKS])
        return list(dict.fromkeys(filter(None, names)))

    async def _when_written(self, job: Callable[[ScoreStore], T]) -> T:
        """Run a job in the reader's thread, after all changes so far have reached the store."""
        if self._changes:
            self._wake()
        await self._up_to_date.wait()
        try:
            return await asyncio.get_running_loop().run_in_executor(
                self._reader, lambda: job(self._opening.result())
            )
        except FAILURES as error:
            raise unreadable(error) from error

    async def _run_exclusively(self, job: Callable[[ScoreStore], T]) -> T:
        """Run a job while all three threads are held, so that nothing else is read or written."""

        def run_in_disk_thread(scores: ScoreStore) -> T:
            return self._disk.submit(job, scores).result()

        return await self._when_written(
            lambda s: self._copier.submit(run_in_disk_thread, s).result()
        )

    def _do_upkeep(self) -> None:
        """Finish erasures and update the snapshot, in a thread that no save or query waits for."""
        scores = self._opening.result()
        self._disk.submit(scores.finish_erasing).result()
        scores.update_snapshot()

    def _wake(self) -> None:
        self._up_to_date.clear()
        self._wanted.set()

    def _board_inputs(self) -> tuple[dict[Period, Board], Censor]:
        """Return everything that the boards depend on, except the scores themselves."""
        now = self._now()
        boards: dict[Period, Board] = {
            "today": Board(midnight_before(now)),
            "all": Board(0),
            "tonight": Board(night_of(now)[0], leaders=True),
            "ever": Board(0, leaders=True),
        }
        return boards, replace(self.censor, names=True)

    async def _save(self, scores: ScoreStore) -> None:
        changes, self._changes, tick = self._changes, Changes(), self._unsaved_tick
        loop, was_behind = asyncio.get_running_loop(), scores.pending
        await asyncio.shield(loop.run_in_executor(self._disk, self._write, changes))
        if was_behind and not scores.pending:  # what could not be read may be readable now
            self._boards_changed = True
            self._wake()
        # The arcade waits for this event before it shows the scores. A locked file is worth waiting
        # for, but a failing disk is not.
        if tick is not None and tick == self._unsaved_tick and not scores.locked:
            self._unsaved_tick = None
            self._queue.post(events.Saved(tick))

    async def _read_boards(self, scores: ScoreStore) -> None:
        boards, censor = wanted = self._board_inputs()
        self._boards = await asyncio.get_running_loop().run_in_executor(
            self._disk,
            lambda: {period: scores.best(*board, censor.vet) for period, board in boards.items()},
        )
        if self._last_inputs and self._last_inputs[1] != censor:
            self._revision += 1
            self.censored.emit(self._revision)
        self._last_inputs = wanted
        self.record_revision += 1
        self._ranks.clear()
        self._post_bests()

    def _write(self, changes: Changes) -> None:
        """Write changes in the disk's thread, and retry whatever earlier writes could not save."""
        self._opening.result().add(changes.entries, changes.rounds, changes.visits, changes.names)

    def _post_bests(self) -> None:
        tonight, ever = (
            {game: (self._row(board[0]).name, board[0].score) for game, board in by_game.items()}
            for by_game in (self._boards["tonight"], self._boards["ever"])
        )
        bests = {game: Best(ever[game], tonight.get(game)) for game in ever}
        if bests != self.bests:  # otherwise a failing disk would keep waking the wall
            self.bests = bests
            self._queue.post(events.Bests(bests))

    def _row(self, entry: Entry) -> Rank:
        name = (self.censor.names and entry.chosen_name) or entry.given_name
        return Rank(entry.game, name, entry.score)
