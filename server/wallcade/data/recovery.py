"""The snapshot of `scores.db`, and how a damaged file is rebuilt with its help.

The snapshot is a second database, without the indexes. An update writes only the rows that are new
or changed, which spares an SD card, and it never takes a row whose checksum fails.
"""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from sqlite3 import Connection
from typing import Any

import msgspec

from wallcade.data import database
from wallcade.data.database import CHECKSUM, COMPANIONS, TABLES, Damaged
from wallcade.data.files import set_aside

SNAPSHOT_NAME = "scores.snapshot.db"
DRAFT_NAME = ".scores.db.new"
RECENT_ROWS = 20_000  # of each table; older rows no longer get a new name or length
PAGE_ROWS = 300  # more than one SQLite page holds
MAX_MISSES = 30_000  # consecutive unreadable ids; the growing step covers over a million

Row = tuple[Any, ...]

log = logging.getLogger(__name__)


def update_snapshot(path: Path, whole: bool) -> None:
    """Copy new and changed rows. With `whole`, check the snapshot and compare all of its rows."""
    snapshot = path.with_name(SNAPSHOT_NAME)
    if whole:
        try:
            database.check(snapshot)
        except Damaged as damage:
            aside = set_aside(snapshot, *COMPANIONS)
            log.warning("%s is damaged (%s). It is kept as %s.", snapshot, damage, aside.name)
    with database.writing(snapshot) as copy, copy:
        copy.executescript("DROP INDEX IF EXISTS by_rank; DROP INDEX IF EXISTS by_round")
        copy.execute("ATTACH ? AS live", (str(path),))
        for table, expected in CHECKSUM.items():
            if whole:  # the owner may have replaced scores.db with another file
                copy.execute(f"DELETE FROM {table} WHERE id NOT IN (SELECT id FROM live.{table})")
            (last,) = copy.execute(f"SELECT coalesce(max(id), 0) FROM {table}").fetchone()
            copy.execute(
                f"""REPLACE INTO main.{table} SELECT * FROM live.{table} AS new
                WHERE id > ? AND CASE
                    WHEN checksum IS (SELECT checksum FROM main.{table} WHERE id = new.id) THEN 0
                    ELSE checksum = {expected} END""",
                (0 if whole else last - RECENT_ROWS,),
            )


def check(path: Path) -> None:
    """Run `database.check`. A deleted file means a fresh start, but an empty one is damaged."""
    snapshot = path.with_name(SNAPSHOT_NAME)
    if snapshot.is_file() and not path.exists():
        aside = set_aside(snapshot, *COMPANIONS)  # a disk repair may have lost scores.db
        text = (
            "%s is gone, so the scores start afresh. "
            "To get the old ones back, stop the wall and rename %s to scores.db."
        )
        log.warning(text, path, aside.name)
    elif snapshot.is_file() and not path.stat().st_size:
        raise Damaged("it is empty")
    database.check(path)


def delete_copies(path: Path) -> None:
    """Delete the snapshot and all damaged files, since single rows cannot be erased from those."""
    for pattern in (f"{SNAPSHOT_NAME}*", f"{DRAFT_NAME}*", f"{path.stem}*.damaged-*.db*"):
        _delete(path.parent, pattern)


def rebuild(path: Path, damage: Damaged) -> None:
    """Build a new file from the snapshot and the intact rows, and set the damaged file aside."""
    _delete(path.parent, f"{DRAFT_NAME}*")
    try:
        with database.writing(draft := path.with_name(DRAFT_NAME)) as new:
            # Halves the writes; the draft can be redone.
            new.execute("PRAGMA journal_mode = MEMORY")
            with new:
                for source in filter(Path.is_file, (path.with_name(SNAPSHOT_NAME), path)):
                    _copy_intact_rows(source, new)
            (kept,) = new.execute("SELECT count(*) FROM scores").fetchone()
        aside = set_aside(path, *COMPANIONS)
        draft.rename(path)
    finally:
        _delete(path.parent, f"{DRAFT_NAME}*")
    log.warning(
        "%s is damaged (%s). It is kept as %s. Scores that were recovered: %d.",
        *(path, damage, aside.name, kept),
    )


def _delete(folder: Path, pattern: str) -> None:
    for file in filter(Path.is_file, folder.glob(pattern)):
        file.unlink()


def _copy_intact_rows(source: Path, new: Connection) -> None:
    with closing(database.connect_untouched(source)) as old:
        old.text_factory = lambda text: text.decode(errors="replace")
        old.execute("PRAGMA writable_schema = ON")  # SQLite then tolerates more damage
        for table, kind in TABLES.items():
            with suppress(Damaged), database.detecting_damage():
                schema = str(old.execute("SELECT sql FROM sqlite_master").fetchall())
                old.execute(f"SELECT * FROM {table} LIMIT 0")  # fails early if the table is missing
                rows = (_intact(row, kind, "checksum" in schema) for row in _readable(old, table))
                slots = "?, " * len(kind._fields)
                new.executemany(f"REPLACE INTO {table} VALUES (?, {slots} ?)", filter(None, rows))


def _intact(row: Row, kind: type[Row], has_checksum: bool) -> Row | None:
    """Return the row with its checksum, or None if it is damaged.

    Schemas 1 and 2 have no checksums, so there only a wrong type or garbled text shows damage.
    """
    with suppress(msgspec.ValidationError):
        values = (row[0], *msgspec.convert(row[1:-1] if has_checksum else row[1:], kind))
        checksum = database.checksum(*values)
        if checksum == row[-1] if has_checksum else "\ufffd" not in str(values):
            return (*values, checksum)
    return None


def _readable(old: Connection, table: str) -> Iterator[Row]:
    """Yield every readable row. A scan stops at a bad page, so it is restarted at later ids."""
    query = f"SELECT * FROM {table} NOT INDEXED WHERE rowid {{}} ?"
    start, misses = 1, 0
    while misses < MAX_MISSES:
        with suppress(sqlite3.DatabaseError):
            for row in old.execute(query.format(">="), (start,)):
                yield row
                if row[0] == start:  # any other id may itself be damaged
                    start, misses = start + 1, 0
            return
        with suppress(sqlite3.DatabaseError):  # a scan withholds the row before the bad page
            yield from old.execute(query.format("="), (start,))
        start, misses = start + 1 + misses // PAGE_ROWS, misses + 1
