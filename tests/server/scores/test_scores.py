import random
import sqlite3
from contextlib import closing

import pytest

from tests.support.disk import NOT_FILES
from wallcade.data.rows import Entry, RoundRow, Visit
from wallcade.scores.boards import MAX_RANK
from wallcade.scores.store import Scores

# What version 1 wrote. Every later release must read it whole.
VERSION_1 = """
    CREATE TABLE scores (id INTEGER PRIMARY KEY, game TEXT NOT NULL, score INTEGER NOT NULL,
        given_name TEXT NOT NULL, chosen_name TEXT, at REAL NOT NULL);
    CREATE INDEX by_rank ON scores (game, score DESC);
    INSERT INTO scores VALUES (1, 'snake', 15, 'Bold Fox', 'Zoë', 1000.5);
    PRAGMA user_version = 1;
"""


def entry(score, game="snake", chosen=None, at=100.0):
    return Entry(game, score, "Bold Fox", chosen, at)


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def everything(scores):
    return {entry for board in scores.best(0).values() for entry in board}


def stored(folder, count):
    """Fills a file with scores that all differ. Gives them, and its bytes."""
    entries = [
        entry(n * 37 % 1000, ("pong", "snake")[n % 2], (None, None, "Zoë")[n % 3], n * 999.5)
        for n in range(count)
    ]
    Scores(folder).add(entries)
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
    assert Scores(tmp_path).best(0) == {"snake": [entry(15, chosen="Zoë", at=1000.5)]}


def test_the_best_come_first_within_each_game_and_period(tmp_path):
    Scores(tmp_path).add([entry(1, at=500), entry(9), entry(4, "pong"), entry(1, at=600)])
    assert Scores(tmp_path).best(0) == {
        "pong": [entry(4, "pong")],
        "snake": [entry(9), entry(1, at=500), entry(1, at=600)],
    }
    assert Scores(tmp_path).best(550) == {"snake": [entry(1, at=600)]}


def test_a_name_stays_text(tmp_path):
    name = "'); DROP TABLE scores;--"
    scores = Scores(tmp_path)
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
    scores = Scores(tmp_path)
    scores.add([entry(1)])
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)
    (tmp_path / "scores.damaged-1.db").write_text("an earlier one")
    (scores if running else Scores(tmp_path)).add([entry(2)])
    assert (tmp_path / "scores.damaged-2.db").read_bytes() == damaged
    assert entry(2) in everything(Scores(tmp_path))
    assert "kept as scores.damaged-2.db" in caplog.text


def test_a_newer_database_is_left_alone_and_scores_are_still_shown(tmp_path, caplog):
    path = tmp_path / "scores.db"
    run_sql(path, "CREATE TABLE future (x); PRAGMA user_version = 3;")
    before = path.read_bytes()
    scores = Scores(tmp_path)
    scores.add([entry(3)])
    assert scores.best(0) == {"snake": [entry(3)]}
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])
    assert caplog.text.count("newer Wallcade") == 1


def test_what_cannot_be_written_is_written_when_the_disk_allows(tmp_path, caplog):
    (tmp_path / "data").write_text("a file, where the folder should be")
    scores = Scores(tmp_path / "data")
    scores.add([entry(1)])
    scores.add([entry(2)])
    assert caplog.text.count("Cannot save scores") == 1
    (tmp_path / "data").unlink()
    scores.add([entry(3)])
    assert Scores(tmp_path / "data").best(0) == {"snake": [entry(3), entry(2), entry(1)]}


def test_the_leaders_are_each_visitors_best_above_zero(tmp_path):
    keen = [entry(n + 100)._replace(visitor="keen") for n in range(MAX_RANK + 1)]
    others = [entry(5)._replace(visitor="calm"), entry(0)._replace(visitor="idle")]
    of_old = [entry(4, chosen="Sam"), entry(3, chosen="Sam"), entry(2)]
    Scores(tmp_path).add(keen + others + of_old)
    leaders = Scores(tmp_path).best(0, leaders=True)
    assert leaders == {"snake": [keen[-1], others[0], of_old[0], of_old[2]]}


def test_salvage_keeps_rounds_and_visits_too(tmp_path):
    rows = [entry(3)._replace(visitor="ab", round="cd", won=1)]
    rounds = [RoundRow("cd", "snake", 90.0, 9.5)]
    visits = [Visit(80.5, "ab", "Bold Fox", None, None), Visit(90.0, "ab", "Bold Fox", "Al", 9.0)]
    Scores(tmp_path).add(rows, rounds, visits)
    before = list(Scores(tmp_path).snapshot().iterdump())
    (tmp_path / "scores.db").write_bytes(flipped((tmp_path / "scores.db").read_bytes(), 0, 0))
    assert list(Scores(tmp_path).snapshot().iterdump()) == before
    assert (tmp_path / "scores.damaged-1.db").exists()


@pytest.mark.parametrize("since", [0, 1, 7200, 9000.5, 50_000])
def test_a_board_holds_the_best_of_its_period_whichever_hour_they_are_from(tmp_path, since):
    dice = random.Random(1)
    entries = [entry(dice.randrange(-5, 50), at=dice.uniform(0, 40_000)) for _ in range(2000)]
    Scores(tmp_path).add(entries)
    board = sorted((e for e in entries if e.at >= since), key=lambda e: -e.score)[:MAX_RANK]
    assert Scores(tmp_path).best(since).get("snake", []) == board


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
        scores = Scores(tmp_path / str(count))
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
        pytest.param(b"SQLite format", 18, 1, id="made read-only"),
        pytest.param(b"SQLite format", 63, 0, id="version 3"),
        pytest.param(b"SQLite format", 63, 1, id="version 0"),
        pytest.param(b"SQLite format", 4096, 0, id="the table's root page"),
        pytest.param(b"SQLite format", 8192, 0, id="an index's root page"),
        pytest.param(b"CREATE TABLE", 0, 7, id="a schema that is not UTF-8"),
        pytest.param(b"given_name TEXT", 14, 0, id="a column's type"),
    ],
)
def test_damage_outside_the_rows_loses_no_score(tmp_path, caplog, near, offset, bit):
    entries, good = stored(tmp_path, 300)
    (tmp_path / "scores.db").write_bytes(flipped(good, good.index(near) + offset, bit))
    assert everything(Scores(tmp_path)) == entries
    assert "Scores that could be read, and stay: 300." in caplog.text


def test_a_page_that_miscounts_its_rows_loses_none(tmp_path):
    entries, good = stored(tmp_path, 40)
    (tmp_path / "scores.db").write_bytes(flipped(good, 4096 + 4, 5))  # 40 becomes 8
    assert everything(Scores(tmp_path)) == entries


def test_a_garbled_name_keeps_its_score(tmp_path):
    _, good = stored(tmp_path, 1)
    (tmp_path / "scores.db").write_bytes(flipped(good, good.index(b"Bold"), 7))
    assert Scores(tmp_path).best(0) == {"pong": [Entry("pong", 0, "\ufffdold Fox", None, 0)]}


def test_a_score_that_is_not_a_number_is_left_out(tmp_path):
    bad_row = "INSERT INTO scores VALUES (2, 'snake', 'many', 'Calm Owl', NULL, 5);"
    run_sql(tmp_path / "scores.db", VERSION_1 + bad_row)
    assert everything(Scores(tmp_path)) == {entry(15, chosen="Zoë", at=1000.5)}


def test_a_file_cut_short_keeps_the_scores_before_the_cut(tmp_path):
    entries, good = stored(tmp_path, 900)
    (tmp_path / "scores.db").write_bytes(good[: len(good) // 2])
    kept = everything(Scores(tmp_path))
    assert kept < entries
    assert len(kept) > 200


def test_salvage_does_not_bring_back_deleted_scores(tmp_path):
    entries, _ = stored(tmp_path, 900)
    path = tmp_path / "scores.db"
    run_sql(path, "PRAGMA secure_delete = OFF; DELETE FROM scores WHERE at > 9000")
    path.write_bytes(flipped(path.read_bytes(), 0, 0))
    assert everything(Scores(tmp_path)) == {entry for entry in entries if entry.at <= 9000}


def test_a_damaged_file_stays_until_the_disk_has_room_for_its_scores(tmp_path, on_connect):
    entries, good = stored(tmp_path, 300)
    (tmp_path / "scores.db").write_bytes(flipped(good, 0, 0))
    on_connect(lambda database: database.execute("PRAGMA max_page_count = 4"))
    scores = Scores(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["scores.db"]
    on_connect(lambda database: None)
    assert everything(scores) == entries


def test_no_flipped_bit_costs_more_than_the_score_that_it_is_in(tmp_path):
    entries, good = stored(tmp_path, 150)
    dice, new = random.Random(1), entry(5000, at=1e6)
    in_use = [place for place, byte in enumerate(good) if byte]
    damaged = 0
    for byte in dice.sample(in_use, 100):
        (folder := tmp_path / str(byte)).mkdir()
        (folder / "scores.db").write_bytes(flipped(good, byte, dice.randrange(8)))
        Scores(folder).add([new])
        scores = Scores(folder)
        assert len(entries - everything(scores)) <= 1, byte
        assert new in scores.best(1e6)["snake"], byte
        damaged += (folder / "scores.damaged-1.db").exists()
    assert damaged > 50


@pytest.mark.parametrize("make", NOT_FILES)
@pytest.mark.parametrize("name", ["scores.db", "scores.db-journal", "scores.db-wal"])
def test_what_is_not_a_file_makes_way_for_the_scores(tmp_path, caplog, name, make):
    entries = set() if name == "scores.db" else stored(tmp_path, 3)[0]
    make(tmp_path / name)
    Scores(tmp_path).add([entry(1)])
    assert everything(Scores(tmp_path)) == entries | {entry(1)}
    assert f"{name} is not a file" in caplog.text
