import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from tests.support.disk import NOT_FILES, ask, every_row, no_room
from wallcade.data.rows import Entry, RoundRow, Visit
from wallcade.scores.boards import MAX_RANK
from wallcade.scores.store import ScoreStore
from wallcade_shared.mistakes import Mistake

# What version 1 wrote. Every later release must read it whole.
VERSION_1 = """
    CREATE TABLE scores (id INTEGER PRIMARY KEY, game TEXT NOT NULL, score INTEGER NOT NULL,
        given_name TEXT NOT NULL, chosen_name TEXT, at REAL NOT NULL);
    CREATE INDEX by_rank ON scores (game, score DESC);
    INSERT INTO scores VALUES (1, 'snake', 15, 'Bold Fox', 'Zoë', 1000.5);
    PRAGMA user_version = 1;
"""

TABLE_LEAF = 13  # the first byte of an SQLite page that holds rows


def entry(score, game="snake", chosen=None, at=100.0):
    return Entry(game, score, "Bold Fox", chosen, at)


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def everything(scores):
    return {entry for board in scores.best(0).values() for entry in board}


def stored(folder, count, snapshot=True):
    """Fills a file with scores that all differ. Gives them, and its bytes."""
    entries = [
        entry(n * 37 % 1000, ("pong", "snake")[n % 2], (None, None, "Zoë")[n % 3], n * 999.5)
        for n in range(count)
    ]
    (scores := ScoreStore(folder)).add(entries)
    if snapshot:
        scores.update_snapshot()
    return set(entries), (folder / "scores.db").read_bytes()


def flipped(content, byte, bit):
    return content[:byte] + bytes([content[byte] ^ 1 << bit]) + content[byte + 1 :]


@pytest.fixture
def on_connect(monkeypatch):
    """Takes a function, to be called with each connection to SQLite from then on."""
    connect = sqlite3.connect

    def install(prepare):
        def prepared(path, **options):  # from Python 3.15, the rest go by keyword only
            prepare(database := connect(path, **options))
            return database

        monkeypatch.setattr(sqlite3, "connect", prepared)

    return install


def test_a_version_1_database_opens_whole(tmp_path):
    run_sql(tmp_path / "scores.db", VERSION_1)
    assert ScoreStore(tmp_path).best(0) == {"snake": [entry(15, chosen="Zoë", at=1000.5)]}


def test_the_best_come_first_within_each_game_and_period(tmp_path):
    ScoreStore(tmp_path).add([entry(1, at=500), entry(9), entry(4, "pong"), entry(1, at=600)])
    assert ScoreStore(tmp_path).best(0) == {
        "pong": [entry(4, "pong")],
        "snake": [entry(9), entry(1, at=500), entry(1, at=600)],
    }
    assert ScoreStore(tmp_path).best(550) == {"snake": [entry(1, at=600)]}


def test_a_name_stays_text(tmp_path):
    name = "'); DROP TABLE scores;--"
    scores = ScoreStore(tmp_path)
    scores.add([entry(2, chosen=name), entry(1, chosen="李")])
    assert scores.best(0)["snake"][0].chosen_name == name


@pytest.mark.parametrize(
    "damage",
    [
        lambda good: b"not a database" * 99,
        lambda good: good[:5000],
        lambda good: good[:4096] + b"\xff" * (len(good) - 4096),
    ],
)
@pytest.mark.parametrize("running", [False, True])
def test_a_damaged_database_is_set_aside_untouched(tmp_path, caplog, damage, running):
    path = tmp_path / "scores.db"
    scores = ScoreStore(tmp_path)
    scores.add([entry(1)])
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)
    (tmp_path / "scores.damaged-1.db").write_text("an earlier one")
    (scores if running else ScoreStore(tmp_path)).add([entry(2)])
    assert (tmp_path / "scores.damaged-2.db").read_bytes() == damaged
    assert entry(2) in everything(ScoreStore(tmp_path))
    assert "kept as scores.damaged-2.db" in caplog.text


def test_a_newer_database_is_left_alone_and_scores_are_still_shown(tmp_path, caplog):
    path = tmp_path / "scores.db"
    run_sql(path, "CREATE TABLE future (x); PRAGMA user_version = 4;")
    before = path.read_bytes()
    scores = ScoreStore(tmp_path)
    scores.add([entry(3)])
    assert scores.best(0) == {"snake": [entry(3)]}
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])
    assert caplog.text.count("newer Wallcade") == 1


def test_what_cannot_be_written_is_written_when_the_disk_allows(tmp_path, caplog):
    (tmp_path / "data").write_text("a file, where the folder should be")
    scores = ScoreStore(tmp_path / "data")
    scores.add([entry(1)])
    scores.add([entry(2)])
    assert caplog.text.count("Cannot save scores") == 1
    (tmp_path / "data").unlink()
    scores.add([entry(3)])
    assert ScoreStore(tmp_path / "data").best(0) == {"snake": [entry(3), entry(2), entry(1)]}


def test_the_leaders_are_each_visitors_best_above_zero(tmp_path):
    keen = [entry(n + 100)._replace(visitor="keen") for n in range(MAX_RANK + 1)]
    others = [entry(5)._replace(visitor="calm"), entry(0)._replace(visitor="idle")]
    of_old = [entry(4, chosen="Sam"), entry(3, chosen="Sam"), entry(2)]
    ScoreStore(tmp_path).add(keen + others + of_old)
    leaders = ScoreStore(tmp_path).best(0, leaders=True)
    assert leaders == {"snake": [keen[-1], others[0], of_old[0], of_old[2]]}


def test_recovery_keeps_rounds_and_visits_too(tmp_path):
    rows = [entry(3)._replace(visitor="ab", round="cd", won=1)]
    rounds = [RoundRow("cd", "snake", 90.0, 9.5)]
    visits = [Visit(80.5, "ab", "Bold Fox", None, None), Visit(90.0, "ab", "Bold Fox", "Al", 9.0)]
    (scores := ScoreStore(tmp_path)).add(rows, rounds, visits)
    scores.update_snapshot()
    before = every_row(scores)
    (tmp_path / "scores.db").write_bytes(flipped((tmp_path / "scores.db").read_bytes(), 0, 0))
    assert every_row(ScoreStore(tmp_path)) == before
    assert (tmp_path / "scores.damaged-1.db").exists()


@pytest.mark.parametrize("since", [0, 1, 7200, 9000.5, 50_000])
def test_a_board_holds_the_best_of_its_period_whichever_hour_they_are_from(tmp_path, since):
    dice = random.Random(1)
    entries = [entry(dice.randrange(-5, 50), at=dice.uniform(0, 40_000)) for _ in range(2000)]
    ScoreStore(tmp_path).add(entries)
    board = sorted((e for e in entries if e.at >= since), key=lambda e: -e.score)[:MAX_RANK]
    assert ScoreStore(tmp_path).best(since).get("snake", []) == board


@pytest.mark.parametrize(
    "job",
    [
        lambda scores: scores.add([entry(1)]),
        lambda scores: scores.best(0, leaders=True),
        lambda scores: scores.best(0),
        lambda scores: scores.best(90_000),
        lambda scores: scores.best(1),
    ],
    ids=["add", "leaders", "best ever", "best of a quiet day", "best of a busy day"],
)
def test_no_more_work_is_done_when_there_are_more_scores(tmp_path, on_connect, job):
    steps, counts = [], []
    on_connect(lambda database: database.set_progress_handler(lambda: steps.append(1), 100))
    for count in (2000, 10_000):
        scores = ScoreStore(tmp_path / str(count))
        scores.add([entry(0, chosen="Zoë", at=99_000)])
        scores.add([entry(n + 1, chosen=f"Al {n}") for n in range(count)])
        steps.clear()
        job(scores)
        counts.append(len(steps))
    assert counts[1] <= counts[0] + 1


@pytest.mark.parametrize(
    ("near", "offset", "bit"),
    [
        pytest.param(b"SQLite format", 0, 0, id="the file's signature"),
        pytest.param(b"SQLite format", 16, 0, id="the page size"),
        pytest.param(b"SQLite format", 18, 0, id="made read-only"),
        pytest.param(b"SQLite format", 63, 0, id="version 2"),
        pytest.param(b"SQLite format", 63, 1, id="version 1"),
        pytest.param(b"SQLite format", 63, 2, id="version 7"),
        pytest.param(b"SQLite format", 4096, 0, id="the table's root page"),
        pytest.param(b"SQLite format", 8192, 0, id="an index's root page"),
        pytest.param(b"CREATE TABLE", 0, 7, id="a schema that is not UTF-8"),
        pytest.param(b"given_name TEXT", 14, 0, id="a column's type"),
    ],
)
def test_damage_outside_the_rows_loses_no_score(tmp_path, caplog, near, offset, bit):
    entries, good = stored(tmp_path, 300)
    (tmp_path / "scores.db").write_bytes(flipped(good, good.index(near) + offset, bit))
    assert everything(ScoreStore(tmp_path)) == entries
    assert "Scores that were recovered: 300." in caplog.text


def test_a_page_that_miscounts_its_rows_loses_none(tmp_path):
    entries, good = stored(tmp_path, 40)
    (tmp_path / "scores.db").write_bytes(flipped(good, 4096 + 4, 5))  # 40 becomes 8
    assert everything(ScoreStore(tmp_path)) == entries


@pytest.mark.parametrize("snapshot", [False, True])
@pytest.mark.parametrize("running", [False, True])
@pytest.mark.parametrize("bit", [0, 7])
def test_a_score_that_damage_has_changed_is_never_shown(tmp_path, snapshot, running, bit):
    entries, good = stored(tmp_path, 3, snapshot)
    scores = ScoreStore(tmp_path)
    (tmp_path / "scores.db").write_bytes(flipped(good, good.index(b"Bold"), bit))
    kept = everything(scores if running else ScoreStore(tmp_path))
    assert kept <= entries
    assert len(kept) == (3 if snapshot else 2)


def test_scores_newer_than_the_snapshot_are_read_from_beyond_a_bad_page(tmp_path):
    entries, _ = stored(tmp_path, 900)
    ScoreStore(tmp_path).add([new := entry(5000)])
    content = bytearray((tmp_path / "scores.db").read_bytes())
    # The table's root page can also have the name, left over from when that page held rows.
    leaves = (at for at in range(0, len(content), 4096) if content[at] == TABLE_LEAF)
    page = next(at for at in leaves if b"Bold" in content[at : at + 4096])
    content[page : page + 4096] = bytes(4096)
    (tmp_path / "scores.db").write_bytes(content)
    assert everything(ScoreStore(tmp_path)) == entries | {new}


def test_a_snapshot_follows_a_name_and_takes_no_damaged_row(tmp_path):
    path, scores = tmp_path / "scores.db", ScoreStore(tmp_path)
    scores.add([first := entry(1), second := entry(2)._replace(visitor="ab", round="cd")])
    scores.update_snapshot()
    scores.add([], names={("cd", "ab"): "Al"})
    run_sql(path, "UPDATE scores SET checksum = 5, score = 99 WHERE id = 1")
    scores.update_snapshot()
    path.write_bytes(b"")
    assert everything(ScoreStore(tmp_path)) == {first, second._replace(chosen_name="Al")}


def test_a_snapshot_rewrites_only_a_few_pages_for_a_new_score(tmp_path):
    stored(tmp_path, 5000)
    before = (tmp_path / "scores.snapshot.db").read_bytes()
    (scores := ScoreStore(tmp_path)).add([entry(1)])
    scores.update_snapshot()
    after = (tmp_path / "scores.snapshot.db").read_bytes()
    pages = range(0, len(after), 4096)
    assert 0 < sum(before[at : at + 4096] != after[at : at + 4096] for at in pages) <= 4


def test_a_damaged_snapshot_is_made_again(tmp_path):
    entries, _ = stored(tmp_path, 30)
    (tmp_path / "scores.snapshot.db").write_bytes(b"noise" * 999)
    ScoreStore(tmp_path).update_snapshot()
    (tmp_path / "scores.db").write_bytes(b"noise" * 999)
    assert everything(ScoreStore(tmp_path)) == entries


def test_deleting_the_file_starts_the_scores_afresh(tmp_path):
    stored(tmp_path, 30)
    (tmp_path / "scores.db").unlink()
    ScoreStore(tmp_path)
    (tmp_path / "scores.db").write_bytes(b"noise" * 999)
    assert everything(ScoreStore(tmp_path)) == set()


def test_the_snapshot_of_a_file_that_is_gone_can_take_its_place(tmp_path):
    stored(tmp_path, 30)
    before = everything(ScoreStore(tmp_path))
    (tmp_path / "scores.db").unlink()
    ScoreStore(tmp_path)
    (tmp_path / "scores.snapshot.damaged-1.db").replace(tmp_path / "scores.db")
    assert everything(ScoreStore(tmp_path)) == before != set()


def test_a_score_that_is_not_a_number_is_left_out(tmp_path):
    bad_row = "INSERT INTO scores VALUES (2, 'snake', 'many', 'Calm Owl', NULL, 5);"
    run_sql(tmp_path / "scores.db", VERSION_1 + bad_row)
    assert everything(ScoreStore(tmp_path)) == {entry(15, chosen="Zoë", at=1000.5)}


def test_a_file_cut_short_keeps_the_scores_before_the_cut(tmp_path):
    entries, good = stored(tmp_path, 900, snapshot=False)
    (tmp_path / "scores.db").write_bytes(good[: len(good) // 2])
    kept = everything(ScoreStore(tmp_path))
    assert kept < entries
    assert len(kept) > 200


@pytest.mark.parametrize("key", ["0123456789abcdef", ""], ids=["keyed", "schema 1"])
def test_an_erased_visitor_leaves_no_trace_and_no_recovery_brings_them_back(
    tmp_path, on_connect, key
):
    on_connect(lambda database: database.execute("PRAGMA secure_delete = OFF"))
    path, (others, _) = tmp_path / "scores.db", stored(tmp_path, 300)
    theirs = [Entry("snake", n, "Shy Newt", "Secret", 1.0, key, "tag") for n in range(200)]
    (scores := ScoreStore(tmp_path)).add(theirs, [], [Visit(1, key, "Shy Newt", "Secret", 0)])
    scores.update_snapshot()
    shutil.copy(path, tmp_path / "scores.damaged-1.db")
    with no_room():
        scores.add(theirs[:1])
    with closing(sqlite3.connect(path)) as other:  # which keeps the WAL from being deleted
        other.execute("SELECT count(*) FROM scores").fetchall()
        scores.erase(theirs[0].key)
        scores.add([])
        scores.update_snapshot()
        on_disk = subprocess.check_output(["cat", *tmp_path.iterdir()])
    assert not [text for text in ("Secret", "Shy Newt", theirs[0].key) if text.encode() in on_disk]
    path.write_bytes(flipped(path.read_bytes(), 0, 0))
    assert everything(ScoreStore(tmp_path)) == others


def test_an_erasure_that_the_disk_refuses_is_finished_later(tmp_path):
    (scores := ScoreStore(tmp_path)).add([entry(1)._replace(visitor="ab")])
    with no_room(), pytest.raises(Mistake) as refused:
        scores.erase("ab")
    assert refused.value.code == "not_stored"
    scores.finish_erasing()
    assert everything(ScoreStore(tmp_path)) == set()


def test_a_reader_holds_up_no_save_and_sees_none_that_came_later(tmp_path):
    (scores := ScoreStore(tmp_path)).add([entry(1)])
    with ExitStack() as stack:
        reader, copy = scores.open_reader(stack), scores.open_copy(stack)
        scores.add([entry(2)] * 60_000)  # enough for SQLite to try a checkpoint
        assert not scores.pending
        assert reader.execute("SELECT score FROM scores").fetchall() == [(1,)]
        assert copy.name == str(tmp_path / "scores.db"), "a backup should not be made in memory"
        (tmp_path / "copy").mkdir()
        (tmp_path / "copy/scores.db").write_bytes(copy.read())
    assert everything(ScoreStore(tmp_path / "copy")) == {entry(1)}


def test_readers_and_backups_show_unsaved_changes_as_they_will_be_saved(tmp_path):
    first, played = entry(1)._replace(visitor="ab", round="cd"), RoundRow("cd", "snake", 9, 1)
    (scores := ScoreStore(tmp_path)).add([first, entry(2)], [played, played._replace(tag="ef")])
    with no_room(), ExitStack() as stack:
        rounds = [played._replace(seconds=7), played._replace(tag="gh")]
        scores.add([entry(3)], rounds, [Visit(1, "ab", "Owl", None, 2)], {("cd", "ab"): "Al"})
        shown, content = every_row(scores), scores.open_copy(stack).read()
        assert scores.pending
    scores.add([])
    assert shown == every_row(ScoreStore(tmp_path))
    assert ask(scores, "SELECT seconds FROM rounds") == [(7,), (1,), (1,)]
    (tmp_path / "scores.db").write_bytes(content)
    assert shown == every_row(ScoreStore(tmp_path))


# On a small disk of its own, a process saves a score and ends. Then the disk is spoiled.
ON_A_BAD_DISK = """
import os, subprocess, sys
from contextlib import ExitStack
from pathlib import Path
from wallcade.data.rows import Entry
from wallcade.scores.store import ScoreStore

folder, end, spoil = Path(sys.argv[1]), *sys.argv[2:]
subprocess.check_call(["mount", "-t", "tmpfs", "-o", "size=1m", "none", folder])
if not os.fork():
    scores = ScoreStore(folder)
    if end == "killed":
        scores.open_reader(stack := ExitStack())  # so that the score is only in the WAL
    scores.add([Entry("snake", 1, "Owl", None, 1)])
    os._exit(0)
os.wait()
(folder / "scores.db-shm").unlink(missing_ok=True)
subprocess.call(spoil, shell=True, cwd=folder)
(scores := ScoreStore(folder)).add([Entry("snake", 2, "Owl", None, 1)])
scores.update_snapshot()
with ExitStack() as stack:
    print(scores.pending, [entry.score for entry in scores.best(0)["snake"]])
    print(scores.open_reader(stack).execute("SELECT score FROM scores ORDER BY id").fetchall())
    print(scores.open_copy(stack).read().count(b"Owl"))
"""


@pytest.mark.parametrize("end", ["stopped", "killed"])
@pytest.mark.parametrize("spoil", ["cat /dev/zero > filler", 'mount -o remount,bind,ro "$PWD"'])
def test_scores_are_shown_on_a_disk_that_is_really_full_or_read_only(tmp_path, end, spoil):
    own_mounts = ["unshare", "--map-root-user", "--mount"]
    command = [*own_mounts, sys.executable, "-c", ON_A_BAD_DISK, tmp_path, end, spoil]
    assert subprocess.check_output(command, text=True) == "True [2, 1]\n[(1,), (2,)]\n2\n"


def test_a_damaged_file_stays_until_the_disk_has_room_for_its_scores(tmp_path, on_connect):
    entries, good = stored(tmp_path, 300)
    (tmp_path / "scores.db").write_bytes(flipped(good, 0, 0))
    on_connect(lambda database: database.execute("PRAGMA max_page_count = 4"))
    scores = ScoreStore(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"scores.db", "scores.snapshot.db"}
    on_connect(lambda database: None)
    assert everything(scores) == entries


def test_no_flipped_bit_loses_or_changes_a_score(tmp_path):
    entries, good = stored(tmp_path, 150)
    dice, new = random.Random(1), entry(5000, at=1e6)
    in_use = [place for place, byte in enumerate(good) if byte]
    damaged = 0
    for byte in dice.sample(in_use, 100):
        (folder := tmp_path / str(byte)).mkdir()
        shutil.copy(tmp_path / "scores.snapshot.db", folder)
        (folder / "scores.db").write_bytes(flipped(good, byte, dice.randrange(8)))
        ScoreStore(folder).add([new])
        scores = ScoreStore(folder)
        assert everything(scores) == entries | {new}, byte
        assert new in scores.best(1e6)["snake"], byte
        damaged += (folder / "scores.damaged-1.db").exists()
    assert damaged > 50


@pytest.mark.parametrize("make", NOT_FILES)
@pytest.mark.parametrize("name", ["scores.db", "scores.db-journal", "scores.db-wal"])
def test_what_is_not_a_file_makes_way_for_the_scores(tmp_path, caplog, name, make):
    entries = set() if name == "scores.db" else stored(tmp_path, 3)[0]
    make(tmp_path / name)
    ScoreStore(tmp_path).add([entry(1)])
    assert everything(ScoreStore(tmp_path)) == entries | {entry(1)}
    assert f"{name} is not a file" in caplog.text
