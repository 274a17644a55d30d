"""Stores scores, rounds and visits in SQLite. It touches the disk, so the tick never calls it."""

import io
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from sqlite3 import Connection
from typing import BinaryIO, TypeVar

from wallcade.data import database, recovery
from wallcade.data.database import FAILURES, Damaged
from wallcade.data.files import Trouble, cause_of
from wallcade.data.rows import Changes, ChosenNames, Entry, RoundRow, Visit
from wallcade.scores import boards
from wallcade.scores.boards import Board, Vet
from wallcade_shared.mistakes import Mistake

MAX_UNSAVED = 50_000  # of each kind of row

T = TypeVar("T")


class ScoreStore:
    """Manages `scores.db`, and the rows that could not be written to it yet.

    Unsaved rows are kept in memory, included in queries, and written when the disk allows. The file
    is opened afresh for each job, so a disk that comes back is found again.

    Only one thread may call these methods. The exception is that other threads may call
    `update_snapshot`, or use a reader, while nothing is being erased.
    """

    def __init__(self, data_dir: Path) -> None:
        self._path = data_dir / database.FILE_NAME
        self._saving = Trouble("scores", self._path)
        self._erasing = Trouble("an erasure of scores", self._path)
        self._copying = Trouble("the snapshot of the scores", data_dir / recovery.SNAPSHOT_NAME)
        self.troubles = [self._saving, self._erasing, self._copying]
        self.locked = False  # whether another program had the file locked at the last attempt
        self._unsaved = Changes()
        self._to_erase: set[str] = set()
        self._is_checked = self._is_snapshot_checked = False
        self._is_snapshot_behind = True
        self._attempt(self._write)

    @property
    def pending(self) -> bool:
        return bool(self._unsaved)

    def add(
        self,
        entries: Sequence[Entry],
        rounds: Sequence[RoundRow] = (),
        visits: Sequence[Visit] = (),
        names: ChosenNames | None = None,
    ) -> None:
        """Write these rows and any that are unsaved. `names` are applied to earlier scores."""
        unsaved = self._unsaved
        unsaved.set_chosen_names(names or {})
        unsaved.entries += entries
        unsaved.rounds += rounds
        unsaved.visits += visits
        if unsaved:
            self._attempt(self._write)
        for rows in (unsaved.entries, unsaved.rounds, unsaved.visits):
            del rows[:-MAX_UNSAVED]

    def best(
        self, since: float, leaders: bool = False, vet: Vet = lambda entry: entry
    ) -> dict[str, list[Entry]]:
        """Return each game's best scores since a time.

        With `leaders`, only each visitor's best score counts, and only if it is above zero.
        """
        board = Board(since, leaders)

        def read() -> dict[str, list[Entry]]:
            with database.reading(self._path) as reader:
                return boards.read(reader, self._unsaved.entries, board, vet)

        return self._attempt(read) or boards.read(None, self._unsaved.entries, board, vet)

    def open_reader(self, stack: ExitStack) -> Connection:
        """Open a view of all the rows, including unsaved ones. It does not block writes."""
        reader = self._recovering(lambda: stack.enter_context(database.reading(self._path)))
        if self._unsaved:
            database.overlay(reader, self._unsaved)
        return reader

    def open_copy(self, stack: ExitStack) -> BinaryIO:
        """Open the bytes of a database that has all the rows, for a backup."""
        with suppress(*FAILURES), database.writing(self._path) as writer:
            database.empty_wal(writer)
        reader = self._recovering(lambda: stack.enter_context(database.reading(self._path)))
        is_wal = reader.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        if is_wal and not self._unsaved and not database.has_wal(self._path):
            # While this reader is open, SQLite writes only to the WAL and never to the file.
            return stack.enter_context(self._path.open("rb"))
        with closing(database.copy_of(reader)) as copy:
            with copy:
                database.write(copy, self._unsaved)
            return io.BytesIO(copy.serialize())

    def erase(self, visitor: str) -> None:
        """Delete a visitor's rows, and every trace of them. Raises Mistake if the disk refuses."""
        unsaved = self._unsaved
        unsaved.entries = [entry for entry in unsaved.entries if entry.key != visitor]
        unsaved.visits = [visit for visit in unsaved.visits if visit.visitor != visitor]
        unsaved.names = {key: name for key, name in unsaved.names.items() if key[1] != visitor}
        self._to_erase.add(visitor)
        self.finish_erasing()
        if self._to_erase:
            raise Mistake(
                f"their scores are not erased yet ({self._erasing.cause}). The wall tries again "
                "every minute. If it restarts first, erase them again.",
                code="not_stored",
            )

    def finish_erasing(self) -> None:
        def erase() -> None:
            with database.writing(self._path) as writer:
                recovery.delete_copies(self._path)  # first, so a crash cannot leave rows in them
                self._is_snapshot_behind = True
                database.erase(writer, self._to_erase)
            self._to_erase.clear()
            self._erasing.ended()
            self._write()

        if self._to_erase:
            self._is_checked = False  # damage must be found while there is still a snapshot
            self._attempt(erase, self._erasing)

    def update_snapshot(self) -> None:
        if not (self._is_checked and self._is_snapshot_behind) or self._saving.is_ongoing:
            return
        self._is_snapshot_behind = False
        try:
            recovery.update_snapshot(self._path, whole=not self._is_snapshot_checked)
            self._is_snapshot_checked = True
            self._copying.ended()
        except FAILURES as error:
            self._is_snapshot_behind = True
            self._copying.began(error)
            if isinstance(error, Damaged):  # in either file
                self._is_checked = self._is_snapshot_checked = False

    def check_again(self) -> None:
        """Make the next job check the file, because a reader has found damage."""
        self._is_checked = False

    def _write(self) -> None:
        with database.writing(self._path) as writer, writer:
            writer.execute("BEGIN IMMEDIATE")
            database.write(writer, self._unsaved)
        self._unsaved, self._is_snapshot_behind = Changes(), True
        self._saving.ended()

    def _attempt(self, job: Callable[[], T], trouble: Trouble | None = None) -> T | None:
        """Run a job. If the disk refuses it, report that to the owner and return None."""
        self.locked = False
        try:
            return self._recovering(job)
        except FAILURES as error:
            self.locked = database.code_of(error) == sqlite3.SQLITE_BUSY
            (trouble or self._saving).began(error)
            return None

    def _recovering(self, job: Callable[[], T]) -> T:
        """Run a job on the file. If the file proves damaged, rebuild it and run the job again."""
        try:
            self._check()
            return job()
        except Damaged as damage:
            self._is_checked = False
            recovery.rebuild(self._path, damage)
            self._is_snapshot_behind = True
            self._check()
            return job()

    def _check(self) -> None:
        if not self._is_checked:
            recovery.check(self._path)
            # If the disk refuses the indexes, everything can still be read, though slowly.
            with suppress(OSError, sqlite3.Error), database.writing(self._path) as writer:
                database.add_indexes(writer)
            self._is_checked = True


def unreadable(error: Exception) -> Mistake:
    reason = f"{database.FILE_NAME} cannot be read just now: {cause_of(error)}."
    return Mistake(reason, code="unavailable")
