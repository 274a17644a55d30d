"""Scores, rounds and visits, in SQLite. Every method touches the disk, so the tick calls none."""

import sqlite3
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from wallcade.data import score_file
from wallcade.data.files import Trouble
from wallcade.data.rows import ChosenNames, Entry, RoundRow, Visit, key_of
from wallcade.data.score_file import Damaged, TooNew
from wallcade.scores import boards
from wallcade.scores.boards import Board, Vet
from wallcade_shared.mistakes import Mistake

MAX_UNSAVED = 50_000  # of each kind of row

T = TypeVar("T")


class Scores:
    """Owns `scores.db`, and the rows that it could not take yet.

    Those are kept in memory and shown, and are written when the disk allows.
    """

    def __init__(self, data_dir: Path) -> None:
        self._path = data_dir / score_file.FILE_NAME
        self.trouble = Trouble("scores", self._path)
        self._unsaved: deque[Entry] = deque(maxlen=MAX_UNSAVED)
        self._rounds: deque[RoundRow] = deque(maxlen=MAX_UNSAVED)
        self._visits: deque[Visit] = deque(maxlen=MAX_UNSAVED)
        self._names: ChosenNames = {}
        self._is_checked = False
        self.locked = False  # by another program, when last tried
        self._use(lambda _: None, to_write=True)

    @property
    def pending(self) -> bool:
        return bool(self._unsaved or self._rounds or self._visits or self._names)

    def add(
        self,
        entries: Sequence[Entry],
        rounds: Sequence[RoundRow] = (),
        visits: Sequence[Visit] = (),
    ) -> None:
        self._unsaved.extend(entries)
        self._rounds.extend(rounds)
        self._visits.extend(visits)
        self._write()

    def set_chosen_names(self, names: ChosenNames) -> None:
        """Change the chosen name on each visitor's last score in a round."""
        unsaved = {(e.round, e.visitor): index for index, e in enumerate(self._unsaved)}
        for key, name in names.items():
            if (index := unsaved.get(key)) is None:
                self._names[key] = name
            else:
                self._unsaved[index] = self._unsaved[index]._replace(chosen_name=name)
        self._write()

    def erase(self, visitor: str) -> None:
        def delete(database: sqlite3.Connection) -> bool:
            database.create_function("key_of", 3, key_of)
            with database:
                for table in ("scores", "visits"):
                    where = "key_of(visitor, given_name, chosen_name) = ?"
                    database.execute(f"DELETE FROM {table} WHERE {where}", (visitor,))
            database.execute("VACUUM")
            return True

        self._unsaved = deque((e for e in self._unsaved if e.key != visitor), MAX_UNSAVED)
        self._visits = deque((v for v in self._visits if v.visitor != visitor), MAX_UNSAVED)
        self._names = {key: name for key, name in self._names.items() if key[1] != visitor}
        if not self._use(delete, to_write=True):
            raise Mistake("the disk has refused to erase their scores.", code="not_stored")

    def best(
        self, since: float, leaders: bool = False, vet: Vet = lambda entry: entry
    ) -> dict[str, list[Entry]]:
        """The best of each game from that time on. With `leaders`, each visitor's best above 0."""

        def read(database: sqlite3.Connection | None) -> dict[str, list[Entry]]:
            return boards.read(database, self._unsaved, Board(since, leaders), vet)

        return self._use(read) or read(None)

    def snapshot(self) -> sqlite3.Connection:
        """A copy in memory, with what is unsaved. Reading it holds up no write."""
        copy = self._use(score_file.copy_of)
        if copy is None and self._path.is_file() and self._path.stat().st_size:
            raise Mistake(
                f"{self._path.name} cannot be read just now. The log says why.", code="unavailable"
            )
        self._put(copy := copy or score_file.copy_of(None))
        return copy

    def _put(self, database: sqlite3.Connection) -> None:
        score_file.write(database, self._unsaved, self._names, self._rounds, self._visits)

    def _write(self) -> None:
        def write(database: sqlite3.Connection) -> None:
            self._put(database)
            for written in (self._unsaved, self._names, self._rounds, self._visits):
                written.clear()
            self.trouble.ended()

        self._use(write, to_write=True)

    def _use(self, job: Callable[[sqlite3.Connection], T], to_write: bool = False) -> T | None:
        """Do a job on the file, which is rebuilt if it proves damaged. None if the disk refuses."""
        self.locked = False
        try:
            try:
                return self._run(job, to_write)
            except Damaged as damage:
                self._is_checked = False
                score_file.rebuild(self._path, damage)
                return self._run(job, to_write)
        except (OSError, sqlite3.Error, Damaged, TooNew) as error:
            self.locked = score_file.code_of(error) == sqlite3.SQLITE_BUSY
            self.trouble.began(error)
            return None

    def _run(self, job: Callable[[sqlite3.Connection], T], to_write: bool) -> T:
        """The file is opened for each job, so that a disk that comes back is found again."""
        if not self._is_checked:
            score_file.check(self._path)
            score_file.add_indexes(self._path)
            self._is_checked = True
        with score_file.opened(self._path, to_write) as database:
            return job(database)
