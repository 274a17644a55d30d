"""`scores.db`: its schema and migrations, its connections, and how damage is detected.

The file is in WAL mode, so a reader never holds up a write. Every row ends in a checksum of its
other columns, because SQLite does not notice a changed value.
"""

import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from itertools import cycle
from pathlib import Path
from sqlite3 import Connection
from typing import Any

import msgspec

from wallcade.data.files import is_no_file
from wallcade.data.rows import Changes, Entry, RoundRow, Visit, key_of

# Each script upgrades the file by one version. A new file runs all of them.
MIGRATIONS = (
    """
    CREATE TABLE scores (
        id INTEGER PRIMARY KEY,
        game TEXT NOT NULL,
        score INTEGER NOT NULL,
        given_name TEXT NOT NULL,
        chosen_name TEXT,
        at REAL NOT NULL  -- seconds since 1970
    );
    CREATE INDEX by_rank ON scores (game, score DESC);
    """,
    """
    ALTER TABLE scores ADD visitor TEXT NOT NULL DEFAULT '';
    ALTER TABLE scores ADD round TEXT NOT NULL DEFAULT '';
    ALTER TABLE scores ADD won INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE rounds (
        id INTEGER PRIMARY KEY,
        tag TEXT NOT NULL UNIQUE,
        game TEXT NOT NULL,
        started REAL NOT NULL,
        seconds REAL NOT NULL
    );
    CREATE TABLE visits (
        id INTEGER PRIMARY KEY,
        at REAL NOT NULL,
        visitor TEXT NOT NULL,
        given_name TEXT NOT NULL,
        chosen_name TEXT,
        wait_s REAL
    );
    CREATE INDEX by_round ON scores (round);
    DROP INDEX IF EXISTS by_name;
    """,
    """
    ALTER TABLE scores ADD checksum INTEGER;
    ALTER TABLE rounds ADD checksum INTEGER;
    ALTER TABLE visits ADD checksum INTEGER;
    UPDATE scores SET checksum =
        checksum(id, game, score, given_name, chosen_name, at, visitor, round, won);
    UPDATE rounds SET checksum = checksum(id, tag, game, started, seconds);
    UPDATE visits SET checksum = checksum(id, at, visitor, given_name, chosen_name, wait_s);
    """,
)
SCHEMA_VERSION = len(MIGRATIONS)
FILE_NAME = "scores.db"
COMPANIONS = ("-journal", "-wal", "-shm")
TABLES: dict[str, type[Entry | RoundRow | Visit]] = {
    "scores": Entry,
    "rounds": RoundRow,
    "visits": Visit,
}
CHECKSUM = {table: f"checksum(id, {', '.join(row._fields)})" for table, row in TABLES.items()}
HOUR_S = 3600
HOUR = f"CAST(at / {HOUR_S} AS INTEGER)"
QUARTER_S = 900  # in every time zone, an hour begins on a quarter of an hour
TIME_COLUMNS = {"scores": "at", "rounds": "started", "visits": "at"}
# SQL for a row's visitor key. Only rows of schema 1 need the slow call to Python.
KEY = "iif(visitor != '', visitor, key_of(visitor, given_name, chosen_name))"
BUSY_S = 0.2  # how long to wait for another program that has locked the file
CACHE_KB = 32_000  # an upper limit, which only jobs on the whole file reach
CALLS_BETWEEN_PAUSES = 300  # of a Python function by SQLite, which take about a millisecond
PAUSE_S = 0.0001
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
NO_LOCKS_VFS = "win32-none" if os.name == "nt" else "unix-none"


class Damaged(Exception):
    """The file is corrupt, or is not a database of ours."""


class TooNew(Exception):
    def __str__(self) -> str:
        return (
            "it is from a newer Wallcade, so it is left alone. Upgrade, or give another --data-dir"
        )


FAILURES = (OSError, sqlite3.Error, Damaged, TooNew)


def quarter_of(table: str) -> str:
    """Return SQL for a row's quarter of an hour, spelled exactly as in the table's index."""
    return f"CAST({TIME_COLUMNS[table]} / {QUARTER_S} AS INTEGER)"


def add_indexes(database: Connection) -> None:
    """Add the indexes for speed. They are not in the schema, as queries also work without them."""
    for name, columns in {
        "by_hour": f"scores (game, {HOUR}, score DESC)",
        "scores_by_quarter": f"scores ({quarter_of('scores')}, at, visitor)",
        "rounds_by_quarter": f"rounds ({quarter_of('rounds')}, started, game)",
        "visits_by_quarter": f"visits ({quarter_of('visits')}, at, visitor, wait_s)",
        "scores_by_visitor": "scores (visitor)",
        "visits_by_visitor": "visits (visitor)",
    }.items():
        database.execute(f"CREATE INDEX IF NOT EXISTS {name} ON {columns}")


def checksum(*values: object) -> int:
    return zlib.crc32(msgspec.msgpack.encode(values))


def entry_of(row: Sequence[Any]) -> Entry:
    """Convert a row of `SELECT * FROM scores` to an `Entry`. Raises Damaged if it has changed."""
    if checksum(*row[:-1]) != row[-1]:
        raise Damaged("a score fails its checksum")
    return msgspec.convert(row[1:-1], Entry)  # SQLite lets any column hold any type


def connect(file: Path | str, uri: bool = False) -> Connection:
    """Open a connection that any thread may use, but only one at a time."""
    database = sqlite3.connect(file, timeout=BUSY_S, check_same_thread=False, uri=uri)
    database.text_factory = bytes.decode  # so that bad text raises UnicodeDecodeError
    database.create_function("checksum", -1, _pausing(checksum), deterministic=True)
    database.create_function("key_of", 3, _pausing(key_of), deterministic=True)
    return database


def _pausing(function: Callable[..., Any]) -> Callable[..., Any]:
    """Let the wall's thread run while SQLite calls this function for every row of a table.

    SQLite takes and releases Python's interpreter lock for each call. It does that so quickly that
    a waiting thread can miss every chance to take the lock, and the LEDs would stand still.
    """
    calls = cycle(range(1, CALLS_BETWEEN_PAUSES + 1))

    def call(*values: object) -> Any:
        if next(calls) == CALLS_BETWEEN_PAUSES:
            time.sleep(PAUSE_S)
        return function(*values)

    return call


def connect_untouched(path: Path) -> Connection:
    """Open a file read-only, without the lock and WAL index files that need room on the disk."""
    how = f"mode=ro&vfs={NO_LOCKS_VFS}" if has_wal(path) else "immutable=1"
    database = connect(f"{path.absolute().as_uri()}?{how}", uri=True)
    database.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the WAL index in memory
    return database


def has_wal(path: Path) -> bool:
    """Whether the WAL may hold rows that the file itself lacks."""
    with suppress(FileNotFoundError):
        return (wal := Path(f"{path}-wal")).is_file() and wal.stat().st_size > 0
    return False


@contextmanager
def writing(path: Path) -> Iterator[Connection]:
    """Open the file for writing, creating or migrating it if needed. Commits are durable."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with detecting_damage(), _open(path) as database:
        database.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
        migrate(database)
        database.execute("PRAGMA journal_mode = WAL")
        yield database


@contextmanager
def reading(path: Path, migrated: bool = True) -> Iterator[Connection]:
    """Open a consistent view of the file, which later writes do not change.

    This works on a full disk too. If the file could not be migrated there, the reader gets a
    migrated copy in memory.
    """
    with detecting_damage(), ExitStack() as stack:
        try:
            database = stack.enter_context(_open(path if os.path.lexists(path) else None))
        except sqlite3.OperationalError as error:
            if code_of(error) in (*DAMAGE, sqlite3.SQLITE_BUSY):
                raise
            database = stack.enter_context(closing(connect_untouched(path)))
            check_version(database)
        database.executescript("PRAGMA temp_store = MEMORY; BEGIN; SELECT 1 FROM sqlite_master")
        if migrated and _version(database) < SCHEMA_VERSION:
            database = stack.enter_context(closing(copy_of(database)))
        yield database


@contextmanager
def detecting_damage() -> Iterator[None]:
    """Convert every error that indicates a damaged file into `Damaged`."""
    try:
        yield
    except (UnicodeDecodeError, msgspec.ValidationError) as error:
        raise Damaged("some of it is garbled") from error
    except sqlite3.DatabaseError as error:
        if code_of(error) in DAMAGE:
            raise Damaged(str(error)) from error
        raise


def migrate(database: Connection, to: int = SCHEMA_VERSION) -> None:
    """Upgrade the schema in one transaction, so a killed process leaves the file as it was."""
    if steps := "".join(MIGRATIONS[_version(database) : to]):
        with database:
            database.executescript(f"BEGIN IMMEDIATE; {steps} PRAGMA user_version = {to};")


def copy_of(database: Connection) -> Connection:
    """Return a migrated copy of the database in memory."""
    database.backup(copy := connect(":memory:"))
    migrate(copy)
    return copy


def check(path: Path) -> None:
    """Read the whole file to find damage that would give wrong answers without any error."""
    with reading(path, migrated=False) as database:
        version = _version(database)
        if not _our_columns(version) <= _columns(database):
            raise Damaged("its columns are not ours")
        # quick_check would not compare the indexes with the table.
        if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise Damaged("it fails its integrity check")
        for table, expected in CHECKSUM.items() if version == SCHEMA_VERSION else ():
            changed = f"SELECT 1 FROM {table} WHERE checksum IS NOT {expected} LIMIT 1"
            if database.execute(changed).fetchone():
                raise Damaged(f"one of its {table} fails its checksum")
    if path.exists():
        with path.open("rb") as file:
            if file.read(19)[18:] > b"\2":  # SQLite would read such a file, but never write to it
                raise Damaged("its header forbids writing")


def check_version(database: Connection) -> None:
    """Raise TooNew or Damaged unless the file's version is known and matches its columns."""
    if (version := _version(database)) == SCHEMA_VERSION:
        return
    columns = _columns(database)
    actual = next((v for v in range(1, SCHEMA_VERSION + 1) if columns == _our_columns(v)), None)
    is_flipped_bit = actual is not None and (version ^ actual).bit_count() == 1
    if version > SCHEMA_VERSION and not is_flipped_bit:
        raise TooNew
    if columns and actual != version:
        raise Damaged(f"it gives its version as {version}")


def write(database: Connection, changes: Changes, prefix: str = "") -> None:
    """Apply changes to the tables with this prefix. The caller commits."""

    def update(table: str, column: str, value: object, where: str, *keys: str) -> bool:
        # A row that is damaged must not be given a good checksum.
        where = f"{where} AND checksum = {CHECKSUM[table]}"
        query = f"UPDATE {prefix}{table} SET {column} = ? WHERE {where} RETURNING id"
        found = database.execute(query, (value, *keys)).fetchall()
        query = f"UPDATE {prefix}{table} SET checksum = {CHECKSUM[table]} WHERE id = ?"
        database.executemany(query, found)
        return bool(found)

    latest = f"id = (SELECT max(id) FROM {prefix}scores WHERE round = ? AND visitor = ?)"
    for key, name in changes.names.items():
        update("scores", "chosen_name", name, latest, *key)
    insert(database, "scores", changes.entries, prefix)
    insert(database, "visits", changes.visits, prefix)
    for row in changes.rounds:
        if not update("rounds", "seconds", row.seconds, "tag = ?", row.tag):
            insert(database, "rounds", [row], prefix)


def insert(database: Connection, table: str, rows: Iterable[Sequence[Any]], prefix: str) -> None:
    """Insert rows. Checksums are added afterwards, when SQLite has set each row's id and types."""
    name, slots = prefix + table, "?, " * len(TABLES[table]._fields)
    (last,) = database.execute(f"SELECT coalesce(max(id), 0) FROM {name}").fetchone()
    database.executemany(f"REPLACE INTO {name} VALUES (NULL, {slots} NULL)", rows)
    database.execute(f"UPDATE {name} SET checksum = {CHECKSUM[table]} WHERE id > ?", (last,))


def overlay(database: Connection, changes: Changes) -> None:
    """Let one reader see changes that could not be written yet, without copying the file.

    The changes are applied to temporary tables. Those start with the rows that the changes alter,
    and with each table's last row so that new ids follow on from it. Views then combine the
    temporary tables with the real ones.
    """
    tags = [row.tag for row in changes.rounds] + [tag for tag, _ in changes.names]
    database.execute("CREATE TEMP TABLE altered (tag)")
    database.executemany("INSERT INTO altered VALUES (?)", zip(tags))
    for table, tag in (("scores", "round"), ("rounds", "tag"), ("visits", "NULL")):
        columns = database.execute(f"SELECT name, type FROM pragma_table_info('{table}')")
        types = ", ".join(map(" ".join, columns))
        database.execute(f"CREATE TEMP TABLE new_{table} ({types}, PRIMARY KEY (id))")
        for where in (f"{tag} IN altered", f"id = (SELECT max(id) FROM {table})"):
            database.execute(f"REPLACE INTO new_{table} SELECT * FROM {table} WHERE {where}")
        database.execute(
            f"""CREATE TEMP VIEW {table} AS SELECT * FROM new_{table} UNION ALL
            SELECT * FROM main.{table} WHERE id NOT IN (SELECT id FROM new_{table})"""
        )
    database.execute("CREATE INDEX new_by_round ON new_scores (round)")
    database.execute("CREATE INDEX new_by_tag ON new_rounds (tag)")
    write(database, changes, prefix="new_")


def erase(database: Connection, visitors: Iterable[str]) -> None:
    """Delete these visitors' rows, and rewrite the file, as its free space may hold copies."""
    with database:
        for table in ("scores", "visits"):
            query = f"DELETE FROM {table} WHERE visitor IN (:key, '') AND {KEY} = :key"
            database.executemany(query, ({"key": key} for key in visitors))
    empty_wal(database)
    database.execute("VACUUM")
    empty_wal(database)


def empty_wal(database: Connection) -> None:
    is_busy, _, _ = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if is_busy:
        raise sqlite3.OperationalError("a backup or another program is reading it")


def code_of(error: Exception) -> int:
    """Return SQLite's primary result code, without the detail in the higher bits."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def _open(path: Path | None) -> Iterator[Connection]:
    for ending in ("", *COMPANIONS) if path else ():
        if is_no_file(part := Path(f"{path}{ending}")):  # SQLite would wait for ever on a pipe
            raise Damaged(f"{part.name} is not a file")
    with closing(connect(path or ":memory:")) as database:
        check_version(database)
        database.execute(f"PRAGMA cache_size = -{CACHE_KB}")
        yield database


def _version(database: Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _columns(database: Connection) -> set[tuple[object, ...]]:
    query = """
        SELECT t.name, c.name, c.type, c.pk FROM sqlite_master t, pragma_table_info(t.name) c
        WHERE t.type = 'table'
    """
    return set(database.execute(query))


@cache
def _our_columns(version: int) -> set[tuple[object, ...]]:
    with closing(connect(":memory:")) as database:
        migrate(database, version)
        return _columns(database)
