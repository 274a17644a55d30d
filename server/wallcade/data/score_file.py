"""`scores.db` itself: its schema and migration, how damage is told, and how it is rebuilt."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from sqlite3 import Connection

import msgspec

from wallcade.data.files import is_no_file, set_aside
from wallcade.data.rows import ChosenNames, Entry, RoundRow, Visit
from wallcade.data.salvage import rows_in

# Each takes the file one version on. A new file goes through them all.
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
)
SCHEMA_VERSION = len(MIGRATIONS)
FILE_NAME = "scores.db"
HOUR_S = 3600
HOUR = f"CAST(at / {HOUR_S} AS INTEGER)"
# A file is whole with or without this.
HOUR_INDEX = f"CREATE INDEX IF NOT EXISTS by_hour ON scores (game, {HOUR}, score DESC)"
COLUMNS = ", ".join(Entry._fields)
LATEST_S = 1e11  # a time beyond this, in the year 5138, is damage
BUSY_S = 0.2  # to wait for another program that has the file locked
CHECK_CACHE_KB = 32_000
COMPANIONS = ("-journal", "-wal", "-shm")
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)

log = logging.getLogger(__name__)


class Damaged(Exception):
    pass


class TooNew(Exception):
    def __str__(self) -> str:
        return (
            "it is from a newer Wallcade, so it is left alone. Upgrade, or give another --data-dir"
        )


@contextmanager
def opened(path: Path, to_write: bool = False) -> Iterator[Connection]:
    """The file, made or migrated if need be. Damage that shows while it is open is `Damaged`.

    If the disk refuses the migration, a reader gets a migrated copy.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    for part in (path, *(Path(f"{path}{ending}") for ending in COMPANIONS)):
        if is_no_file(part):  # SQLite would wait for ever on a pipe
            raise Damaged(f"{part.name} is not a file")
    try:
        with ExitStack() as stack:
            database = stack.enter_context(closing(sqlite3.connect(path, timeout=BUSY_S)))
            database.text_factory = bytes.decode  # for an error that can be told from others
            check_version(database)
            try:
                migrate(database)
            except sqlite3.OperationalError as error:
                if to_write or code_of(error) in DAMAGE:
                    raise
                database = stack.enter_context(closing(copy_of(database)))
            yield database
    except (UnicodeDecodeError, msgspec.ValidationError) as error:
        raise Damaged("some of it is garbled") from error
    except sqlite3.DatabaseError as error:
        if code_of(error) in DAMAGE:
            raise Damaged(str(error)) from error
        raise


def migrate(database: Connection, to: int = SCHEMA_VERSION) -> None:
    """It is one transaction, so a process that is killed in it leaves the file as it was."""
    if steps := "".join(MIGRATIONS[_version(database) : to]):
        with database:
            database.executescript(f"BEGIN IMMEDIATE; {steps} PRAGMA user_version = {to};")


def copy_of(database: Connection | None) -> Connection:
    """A migrated copy in memory, for any one thread. With no database, an empty one."""
    copy = sqlite3.connect(":memory:", check_same_thread=False)
    if database:
        with database:
            # Take the lock here: `backup` would wait for it without end.
            database.executescript("BEGIN; SELECT count(*) FROM sqlite_master;")
            database.backup(copy)
    migrate(copy)
    return copy


def check(path: Path) -> None:
    """Read the whole file, for the damage that would give wrong answers and no error."""
    with opened(path) as database:
        if not _our_columns(SCHEMA_VERSION) <= _columns(database):
            raise Damaged("its columns are not ours")
        database.execute(f"PRAGMA cache_size = -{CHECK_CACHE_KB}")
        # quick_check would not compare the indexes with the table.
        if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise Damaged("it fails its integrity check")
    with path.open("rb") as file:
        if file.read(19)[18:] > b"\2":  # SQLite would read such a file, but never write to it
            raise Damaged("its header forbids writing")


def add_indexes(path: Path) -> None:
    """If the disk refuses them, the boards can still be read, though slowly."""
    with suppress(sqlite3.OperationalError), opened(path, to_write=True) as database:
        database.execute(HOUR_INDEX)


def rebuild(path: Path, damage: Damaged) -> None:
    """Set the file aside, once a new one holds all of its rows that can be read."""
    draft = path.with_name(f".{path.name}.new")
    draft.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(draft)) as database:
            database.execute("PRAGMA journal_mode = MEMORY")
            migrate(database)
            with database:
                for table, row in _salvaged(path):
                    database.execute(f"INSERT OR IGNORE INTO {table} {_values(len(row))}", row)
            (kept,) = database.execute("SELECT count(*) FROM scores").fetchone()
        aside = set_aside(path, *COMPANIONS)
        draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)
    log.warning(
        "%s is damaged (%s). It is kept as %s. Scores that could be read, and stay: %d.",
        *(path, damage, aside.name, kept),
    )


def write(
    database: Connection,
    entries: Iterable[Entry],
    signed: ChosenNames,
    rounds: Iterable[RoundRow],
    visits: Iterable[Visit],
) -> None:
    """All or nothing. A round that is there already takes its new length."""
    with database:
        latest = "SELECT max(id) FROM scores WHERE round = ? AND visitor = ?"
        sign = f"UPDATE scores SET chosen_name = ? WHERE id = ({latest})"
        database.executemany(sign, [(name, *key) for key, name in signed.items()])
        database.executemany(_insert("scores", Entry._fields), entries)
        lengthen = "ON CONFLICT (tag) DO UPDATE SET seconds = excluded.seconds"
        database.executemany(f"{_insert('rounds', RoundRow._fields)} {lengthen}", rounds)
        database.executemany(_insert("visits", Visit._fields), visits)


def check_version(database: Connection) -> None:
    """Raise unless its version is one that can be migrated, and is the truth."""
    if (version := _version(database)) == SCHEMA_VERSION:
        return
    columns = _columns(database)
    true = next((v for v in range(1, SCHEMA_VERSION + 1) if columns == _our_columns(v)), None)
    is_flipped_bit = true is not None and (version ^ true).bit_count() == 1
    if version > SCHEMA_VERSION and not is_flipped_bit:
        raise TooNew
    if columns and not (0 < version < SCHEMA_VERSION and _our_columns(version) <= columns):
        raise Damaged(f"it gives its version as {version}")


def code_of(error: Exception) -> int:
    """SQLite's kind of error, without the detail in its higher bits."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _insert(table: str, columns: tuple[str, ...]) -> str:
    return f"INSERT INTO {table} ({', '.join(columns)}) {_values(len(columns))}"


def _values(count: int) -> str:
    return f"VALUES ({', '.join('?' * count)})"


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
    with closing(sqlite3.connect(":memory:")) as database:
        migrate(database, version)
        return _columns(database)


def _salvaged(path: Path) -> Iterator[tuple[str, tuple[object, ...]]]:
    """Each row that can be read, with its table, which only its shape can tell."""
    for rowid, values in rows_in(path) if path.is_file() else ():
        match values:
            case [None, str(game), int(score), str(given), str() | None as chosen, at, *rest]:
                match rest:
                    case [str(), str(), int()]:
                        pass
                    case _:
                        rest = ["", "", 0]
                yield "scores", (rowid, game, score, given, chosen, _time(at), *rest)
            case [None, str(tag), str(game), started, int() | float() as seconds]:
                yield "rounds", (rowid, tag, game, _time(started), seconds)
            case [None, at, str(key), str(given), str() | None as chosen, wait_s]:
                wait_s = wait_s if isinstance(wait_s, int | float) else None
                yield "visits", (rowid, _time(at), key, given, chosen, wait_s)


def _time(value: object) -> float:
    return value if isinstance(value, int | float) and 0 <= value < LATEST_S else 0
