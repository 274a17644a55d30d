"""Measures the leaderboard's file with a million scores in it, and with single bits flipped.

The file begins as schema 1, so the first start includes its migration. It exits with 1 on a miss.
"""

import argparse
import logging
import random
import shutil
import sqlite3
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path

from wallcade.data.recovery import SNAPSHOT_NAME
from wallcade.data.rows import Entry
from wallcade.scores import figures
from wallcade.scores.history import History
from wallcade.scores.messages import RoundQuery
from wallcade.scores.store import ScoreStore
from wallcade.wall.censor import Censor
from wallcade.web.queries import Span

SCHEMA_1 = """
    CREATE TABLE scores (id INTEGER PRIMARY KEY, game TEXT NOT NULL, score INTEGER NOT NULL,
        given_name TEXT NOT NULL, chosen_name TEXT, at REAL NOT NULL);
    CREATE INDEX by_rank ON scores (game, score DESC);
    PRAGMA user_version = 1;
"""
GAMES = ("blocks", "pong", "ricochet", "snake", "starlords")
NOW = 1_800_000_000.5
MIDNIGHT = NOW - 12 * 3600
SPANS_S = {"over a year": 365 * 86400, "all today": 12 * 3600}
TARGET_S = 0.2  # for a save and the reading of both boards
REPEATS = 5
FLIPPED_FILE_SCORES = 300


def entries(count: int, span_s: float) -> Iterator[Entry]:
    dice = random.Random(1)
    for number in range(count):
        chosen = f"Zoë {dice.randrange(50_000)}" if dice.random() < 0.3 else None
        at = NOW - span_s * (1 - number / count)
        yield Entry(dice.choice(GAMES), dice.randrange(10_000), "Bold Fox", chosen, at)


def fill(folder: Path, count: int, span_s: float) -> Path:
    with closing(sqlite3.connect(path := folder / "scores.db")) as database, database:
        database.executescript(f"PRAGMA cache_size = -100000; {SCHEMA_1}")
        insert = "INSERT INTO scores VALUES (NULL, ?, ?, ?, ?, ?)"
        database.executemany(insert, (entry[:5] for entry in entries(count, span_s)))
    return path


def timed(what: str, job: Callable[[], object], repeats: int = REPEATS) -> float:
    walls, cpus = [], []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        job()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    wall, cpu = statistics.median(walls), statistics.median(cpus)
    print(f"  {what:<22}{wall * 1000:9.1f} ms{cpu * 1000:9.1f} ms of CPU", flush=True)
    return wall


def measure(folder: Path, count: int, span_s: float) -> bool:
    path = fill(folder, count, span_s)
    opened: list[ScoreStore] = []
    timed("first start", lambda: ScoreStore(folder), 1)
    timed("later start", lambda: opened.append(ScoreStore(folder)), 1)
    [scores] = opened
    save_s = timed("add", lambda: scores.add([Entry("snake", 5, "Bold Fox", "Zoë", NOW)] * 4))
    save_s += timed("best of today", lambda: scores.best(MIDNIGHT))
    save_s += timed("best ever", lambda: scores.best(0))
    save_s += timed("leaders tonight", lambda: scores.best(MIDNIGHT, leaders=True))
    save_s += timed("leaders ever", lambda: scores.best(0, leaders=True))

    def ask(question: Callable[[History], object]) -> None:
        with ExitStack() as stack:
            question(History(scores.open_reader(stack), Censor()))

    timed("the latest rounds", lambda: ask(lambda h: [*islice(h.rounds(RoundQuery()), 100)]))
    timed(
        "today's figures",
        lambda: ask(lambda h: figures.read(h.database, Span(since=MIDNIGHT), None)),
    )
    timed("a visitor's scores", lambda: ask(lambda h: h.scores_of("key")))
    timed("first snapshot", scores.update_snapshot, 1)
    scores.add([Entry("snake", 5, "Bold Fox", "Zoë", NOW, "key")])
    timed("next snapshot", scores.update_snapshot, 1)
    timed("erase", lambda: scores.erase("key"), 1)
    scores.update_snapshot()
    print(f"  {'snapshot':<22}{(folder / SNAPSHOT_NAME).stat().st_size / 1e6:9.1f} MB")
    print(f"  {'file':<22}{path.stat().st_size / 1e6:9.1f} MB")
    with path.open("r+b") as file:
        file.write(b"?")
    timed("start, damaged", lambda: ScoreStore(folder), 1)
    return save_s < TARGET_S


def outcome_of(content: bytes, snapshot: Path | None) -> str:
    """What becomes of a file's scores, and of one more, over two starts."""
    new = Entry("snake", 10_000, "Calm Owl", None, NOW)
    with tempfile.TemporaryDirectory() as name:
        (Path(name) / "scores.db").write_bytes(content)
        if snapshot:
            shutil.copy(snapshot, name)
        try:
            scores = ScoreStore(Path(name))
            scores.best(0)
            scores.add([new])
            scores = ScoreStore(Path(name))
            boards = [scores.best(since) for since in (0, MIDNIGHT)]
        except Exception:
            return "MISS: raises"
        is_aside = any(Path(name).glob("*damaged*"))
    if any(new not in board.get("snake", []) for board in boards):
        return "MISS: new scores are not kept or not shown"
    found = {entry for board in boards[0].values() for entry in board}
    stored = set(entries(FLIPPED_FILE_SCORES, SPANS_S["over a year"]))
    if found - stored - {new}:
        return "MISS: a changed score is shown"
    lost = len(stored - found)
    if lost and (snapshot or not is_aside):
        return "MISS: scores lost unnoticed, or despite the snapshot"
    harm = ("all scores kept", "one score lost", "several scores lost")[min(lost, 2)]
    harm = "all scores lost" if lost == len(stored) else harm
    return f"{'set aside' if is_aside else 'used as it is'}, {harm}"


def flip_bits(folder: Path, flips: int) -> bool:
    path = fill(folder, FLIPPED_FILE_SCORES, SPANS_S["over a year"])
    ScoreStore(folder).update_snapshot()
    good = path.read_bytes()
    outcomes: Counter[str] = Counter()
    for bit in random.Random(1).sample(range(len(good) * 8), flips):
        content = bytearray(good)
        content[bit // 8] ^= 1 << bit % 8
        outcomes[f"with a snapshot: {outcome_of(bytes(content), folder / SNAPSHOT_NAME)}"] += 1
        outcomes[f"with none: {outcome_of(bytes(content), None)}"] += 1
    for outcome, times in sorted(outcomes.items()):
        print(f"{times:7}  {outcome}")
    return not any("MISS" in outcome for outcome in outcomes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scores", type=int, default=1_000_000, help="0 to leave this part out")
    parser.add_argument("--flips", type=int, default=1500)
    options = parser.parse_args()
    logging.disable()
    met = []
    for name, span_s in SPANS_S.items() if options.scores else ():
        print(f"{options.scores:,} scores, {name}")
        with tempfile.TemporaryDirectory() as folder:
            met.append(measure(Path(folder), options.scores, span_s))
    print(f"{options.flips:,} flips of one bit, in a file of {FLIPPED_FILE_SCORES} scores")
    with tempfile.TemporaryDirectory() as folder:
        met.append(flip_bits(Path(folder), options.flips))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
