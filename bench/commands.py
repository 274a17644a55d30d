"""Times each subcommand of `wallcade` as a user runs it, at the usual size and at ten times it.

The usual size is 10,000 rounds on record with 1,000 replays, two added games, a game with a table
of 500 rows, one simulated round and 20 watchers. A time runs from the start of the process to its
end. It exits with 1 if ten times the size takes any command over ten times as long.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import psutil

from bench.rig.checks import Check, report
from bench.rig.processes import killed_after
from bench.rig.record import SAMPLE_REPLAY, USUAL_ROUNDS, fill
from tests.support.harness import Command, Server

LARGER = 10
GAMES, ROWS, WATCHERS = 2, 500, 20
AS_INSTALLED = {"PYTHONDONTWRITEBYTECODE": None}  # pip compiles what it installs
GAME = '''
from wallcade import Button, Game, Table


class Words(Game):
    """Tap."""

    controls = {"tap": Button("Tap")}
    words = Table("Words", columns=["word", "meaning"], file="words.csv")

    def update(self, dt):
        pass

    def draw(self, canvas):
        canvas.pixel(0, 0, (255, 255, 255))
'''


class Timing(NamedTuple):
    seconds: float
    cpu_s: float


def run(folder: Path, *words: object) -> Timing:
    began, before = perf_counter(), psutil.Process().cpu_times()
    command = Command("wallcade", *words, cwd=folder, env=AS_INSTALLED)
    if command.process.wait() != 0:
        raise RuntimeError(f"{words} failed: {command.output}")
    seconds, after = perf_counter() - began, psutil.Process().cpu_times()
    return Timing(seconds, sum(after[2:4]) - sum(before[2:4]))


def for_authors(folder: Path, scale: int) -> Iterator[tuple[str, Timing]]:
    data = ("--data-dir", "data")
    rows = (f"word {number},what word {number} means\n" for number in range(ROWS * scale))
    (folder / "words.csv").write_text("word,meaning\n" + "".join(rows))
    (folder / "words.py").write_text(GAME)
    yield "--help", run(folder, "--help")
    yield "new", run(folder, "new", "catcher")
    yield "simulate pong", run(folder, "simulate", "pong", "--rounds", scale, "--seed", 1, *data)
    yield "pack", run(folder, "pack", "words.py", *data)
    yield "install", run(folder, "install", "words.wallcade", *data)
    (folder / "games").mkdir()
    for number in range(GAMES * scale - 1):
        shutil.copy(folder / "catcher.py", folder / "games" / f"catcher_{number}.py")
    yield "games", run(folder, "games", "--games", "games", *data)
    yield "uninstall", run(folder, "uninstall", "words", *data)


def for_owners(folder: Path, scale: int) -> Iterator[tuple[str, Timing]]:
    data, side = ("--data-dir", "data"), round(32 * scale**0.5)
    yield "poster", run(folder, "poster", "poster.png", "--size", f"{side}x{side}", *data)
    yield "replay, to list them", run(folder, "replay", *data)
    yield "replay --gif", run(folder, "replay", SAMPLE_REPLAY, "--gif", "round.gif", *data)
    began, flags = perf_counter(), ("--games", "games", "--https-port", 0)
    server = Server(*flags, data_dir=folder / "data", cwd=folder, env=AS_INSTALLED)
    with killed_after(server.process) as processes:
        yield "serve, until it answers", Timing(perf_counter() - began, processes.cpu_s())
        server.api("GET", "/api/rounds")
        yield (
            "serve, until it has read the record",
            Timing(perf_counter() - began, processes.cpu_s()),
        )
        at = ("--server", server.url)
        for words in ("get", "get status", "get rounds name=a", "set brightness=0.5"):
            yield words, run(folder, *words.split(), *at, *data)
        crowd = ("--watchers", WATCHERS * scale, "--seconds", 1)
        yield "load, for a second", run(folder, "load", *crowd, *at)
        (folder / "backup.zip").write_bytes(server.api("GET", "/api/backup")[1])
    yield "restore", run(folder, "restore", "backup.zip", "--data-dir", "restored")


def measure(rounds: int, scale: int) -> dict[str, Timing]:
    with tempfile.TemporaryDirectory() as name:
        (data := Path(name, "data")).mkdir()
        fill(data, rounds * scale, seed=scale)
        run(Path(name), "--help")  # which compiles the source, if that has changed
        return dict([*for_authors(Path(name), scale), *for_owners(Path(name), scale)])


def compare(usual: dict[str, Timing], large: dict[str, Timing]) -> Iterator[Check]:
    for name, timing in usual.items():
        both = (f"{each.seconds:.2f} s ({each.cpu_s:.2f} of CPU)" for each in (timing, large[name]))
        yield f"{name}: {'; '.join(both)}", large[name].seconds <= LARGER * timing.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=USUAL_ROUNDS, help="at the usual size")
    rounds = parser.parse_args().rounds
    checks = compare(measure(rounds, 1), measure(rounds, LARGER))
    sys.exit(report("at the usual size; at ten times it", checks))


if __name__ == "__main__":
    main()
