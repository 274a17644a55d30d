"""`scores.db` as each release wrote it, on its way to today's schema."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from signal import SIGKILL

import pytest

from tests.support import disk
from wallcade.data.database import SCHEMA_VERSION
from wallcade.data.rows import Entry
from wallcade.scores.store import ScoreStore

RELEASED = Path(__file__).parents[2] / "released/0.1.0/data/scores.db"
# For each statement in turn, a process opens a copy of the file and is killed just before it.
# With so small a cache, SQLite has by then written part of the change to the file itself.
KILLER = """
import os, shutil, signal, sqlite3, sys
from itertools import count
from pathlib import Path
from wallcade.scores.store import ScoreStore

def connect(path, connect=sqlite3.connect, **options):
    database = connect(path, **options)
    if path != ":memory:":
        database.executescript("PRAGMA cache_size = 1; PRAGMA cache_spill = 1")
        database.set_trace_callback(hear)
    return database

def hear(sql):
    heard.extend([sql] * bool(heard or "BEGIN IMMEDIATE" in sql))
    if len(heard) == fatal:
        os.kill(os.getpid(), signal.SIGKILL)

sqlite3.connect, heard = connect, []
for fatal in count(1):
    (folder := Path(sys.argv[2], str(fatal))).mkdir()
    shutil.copy(sys.argv[1], folder)
    if not (child := os.fork()):
        ScoreStore(folder)
        os._exit(0)
    print(status := os.waitpid(child, 0)[1], flush=True)
    if not status:
        break
"""


def ask(path, query):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(query).fetchall()


def released_scores(tmp_path):
    copy = shutil.copy(RELEASED, tmp_path / "released.db")
    assert ask(copy, "PRAGMA user_version") == [(1,)]
    rows = ask(copy, "SELECT game, score, given_name, chosen_name, at FROM scores")
    return {Entry(*row) for row in rows}


def everything(scores):
    return {entry for board in scores.best(0).values() for entry in board}


def test_a_migration_that_is_killed_at_any_statement_loses_nothing(tmp_path):
    ends = subprocess.check_output([sys.executable, "-c", KILLER, RELEASED, tmp_path]).split()
    assert ends.count(b"%d" % SIGKILL) >= 10
    folders = list(tmp_path.iterdir())
    assert any((folder / "scores.db-journal").exists() for folder in folders)
    for folder in folders:
        assert everything(ScoreStore(folder)) == released_scores(tmp_path) != set()
        assert ask(folder / "scores.db", "PRAGMA user_version") == [(SCHEMA_VERSION,)]
        assert not list(folder.glob("*damaged*"))


def test_old_scores_show_while_the_disk_has_no_room_for_the_migration(tmp_path, monkeypatch):
    wanted = released_scores(tmp_path) | {new := Entry("tug", 99, "Calm Owl", None, 5.0, "key")}
    path, connect = shutil.copy(RELEASED, tmp_path), sqlite3.connect

    def on_a_full_disk(file, **options):
        database = connect(file, **options)
        database.execute("PRAGMA max_page_count = 1" if file != ":memory:" else "SELECT 1")
        return database

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", on_a_full_disk)
        (scores := ScoreStore(tmp_path)).add([new])
        assert everything(scores) == wanted
        assert disk.ask(scores, "SELECT count(*) FROM scores") == [(len(wanted),)]
    assert ask(path, "PRAGMA user_version") == [(1,)]
    scores.add([])
    assert everything(ScoreStore(tmp_path)) == wanted


@pytest.mark.parametrize("damaged", [False, True])
def test_every_row_of_schema_2_is_kept_and_given_its_checksum(tmp_path, damaged):
    path = Path(shutil.copy(RELEASED.parents[2] / "c86495a/data/scores.db", tmp_path))
    assert ask(path, "PRAGMA user_version") == [(2,)]
    before = [ask(path, f"SELECT * FROM {table}") for table in ("scores", "rounds", "visits")]
    assert all(before)
    if damaged:
        [(page,)] = ask(path, "SELECT rootpage FROM sqlite_master WHERE name = 'by_rank'")
        with path.open("r+b") as file:
            file.seek((page - 1) * 4096)
            file.write(bytes(4096))
    ScoreStore(tmp_path)
    assert [[row[:-1] for row in rows] for rows in disk.every_row(ScoreStore(tmp_path))] == before
    assert len(list(tmp_path.glob("*damaged*"))) == damaged
