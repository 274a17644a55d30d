"""Times the owner's requests with a long record, and the gaps that they cause at the LEDs.

A real server and node run Rally at 60 Hz with 50 playing. The record has 100 to 500 rounds a night,
with 1 to 5 players each. A visitor stays for about six rounds, and one in three chooses a name. It
needs Linux, and exits with 1 if a target is missed.
"""

import argparse
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from urllib.parse import quote

import psutil
from faker import Faker
from msgspec.structs import replace

from bench.rig.checks import Check, report
from bench.rig.seated_wall import SeatedWall, seated_wall
from bench.rig.wall import running_wall
from tests.support.harness import ROOT
from wallcade.data.rows import Entry, RoundRow, Visit, digest
from wallcade.load.target import allow_sockets
from wallcade.replays.replay_file import Replay, encode
from wallcade.scores.store import ScoreStore

PLAYERS = 50
MAX_GAP_MS = 50
MAX_QUERY_MS = 300
MIN_FPS = 59
QR_LOOPS, QR_S = 6, 3
IDLE_CONNECTIONS = 10_000
LARGE_SIDE, LARGE_S, MIN_LARGE_FPS = 512, 10, 33
ROUNDS_PER_REPLAY = 10  # 10,000 of 50 KB fill the default budget
DAY_S = 86_400
GAMES = ("snake", "starlords", "ricochet", "blocks", "pong", "swarm", "rally")


def fill(folder: Path, count: int, seed: int) -> list[str]:
    """Write the record, and give the keys of some visitors who chose a name."""
    dice, faker = Random(seed), Faker(["en_US", "de_DE", "fr_FR", "es_ES", "pl_PL"])
    faker.seed_instance(seed)
    names = [faker.first_name() for _ in range(3000)]
    words = [word.title() for word in Faker().get_words_list()[:60]]

    def arrival() -> tuple[str, str, str | None]:
        chosen = dice.choice(names) + dice.choice(["", str(dice.randrange(100))])
        given = " ".join(dice.sample(words, 2))
        return digest(str(dice.random())), given, chosen if dice.random() < 1 / 3 else None

    scores, here = ScoreStore(folder), [arrival() for _ in range(12)]
    entries, rounds, visits = [], [], []
    night, left = time.time() - (count / 250 + 5) * DAY_S, 0
    for number in range(count):
        if not left:
            at, night, left = night, night + DAY_S, dice.randint(100, 500)
        at, left, tag, game = at + 70, left - 1, digest(str(number)), dice.choice(GAMES)
        if dice.random() < 0.5:
            here[dice.randrange(len(here))] = new = arrival()
            visits.append(Visit(at, *new, None))
        rounds.append(RoundRow(tag, game, at, 60.5))
        for seat, (key, *called) in enumerate(dice.sample(here, dice.randint(1, 5))):
            visits.append(Visit(at, key, *called, round(dice.uniform(0, 200), 1)))
            entries.append(Entry(game, dice.randrange(999), *called, at + 60, key, tag, seat == 0))
    scores.add(entries, rounds, visits)
    scores.update_snapshot()
    (folder / "replays").mkdir()
    header = Replay(min((ROOT / "tests/released/c86495a").rglob("*.replay"))).header
    for number, row in enumerate(rounds[-count // ROUNDS_PER_REPLAY :], 1):
        content = b"".join(encode(replace(header, round_id=row.tag, started=row.started)))
        (folder / "replays" / f"{number:06}-{row.game}.replay").write_bytes(content)
    print(f"{len(rounds):,} rounds, {len(entries):,} scores and {len(visits):,} visits")
    return list({entry.visitor: None for entry in entries if entry.chosen_name})[:3]


def during(
    wall: SeatedWall, what: str, job: Callable[[], object], within_ms: float | None = None
) -> Check:
    """Do the job in a thread, while the crowd plays."""

    def timed() -> float:
        began = time.perf_counter()
        job()
        return (time.perf_counter() - began) * 1000

    wall.begin()
    with ThreadPoolExecutor(1) as pool:
        doing = pool.submit(timed)
        wall.wait(0.3)
        wall.wait_for(doing.done, patience_s=600)
    felt, took_ms = wall.felt(), doing.result()
    bound = f" (at most {within_ms})" if within_ms else ""
    return (
        f"{what}: {took_ms:.0f} ms{bound}; longest gap {felt.longest_gap_ms:.0f} ms, "
        f"{felt.led_fps:.1f} frames a second",
        felt.longest_gap_ms <= MAX_GAP_MS
        and took_ms <= (within_ms or took_ms)
        and (felt.seconds < QR_S or felt.led_fps >= MIN_FPS),
    )


def call(wall: SeatedWall, path: str, body: object = None) -> object:
    status, content = wall.server.api("POST" if body else "GET", path, body)
    if status != 200:
        raise RuntimeError(f"{path} was answered with {status}: {content}")
    return content


def queries(wall: SeatedWall, keys: list[str]) -> Iterator[Check]:
    nights = call(wall, "/api/nights")
    night = "since={since}&until={until}".format(**nights[len(nights) // 2])
    searches = [f"name={quote(name)}" for name in ("a", "józef", "nobody at all")]
    for path in (
        *("nights", f"figures?{night}", "figures", "rounds", f"rounds?{night}"),
        *(f"{route}?{search}" for route in ("rounds", "visitors") for search in searches),
        *(f"visitors/{keys[0]}", "replays", "scores", "leaders"),
    ):
        yield during(wall, path, partial(call, wall, f"/api/{path}"), MAX_QUERY_MS)


def exports(wall: SeatedWall, keys: list[str]) -> Iterator[Check]:
    for path in (
        *map(".".join, product(("rounds", "scores", "figures"), ("csv", "xlsx"))),
        "backup",
    ):
        yield during(wall, path, partial(call, wall, f"/api/{path}"))


def moderation(wall: SeatedWall, keys: list[str]) -> Iterator[Check]:
    def act(do: str, key: str) -> Callable[[], object]:
        return partial(call, wall, "/api/moderation", {"do": do, "visitor": key})

    yield during(wall, "remove", act("remove", keys[0]), MAX_QUERY_MS)
    with ThreadPoolExecutor(1) as pool:
        export = pool.submit(call, wall, "/api/rounds.csv")
        wall.wait(0.2)
        yield during(wall, "remove, during a CSV", act("remove", keys[1]), MAX_QUERY_MS)
        wall.wait_for(export.done, patience_s=600)
    yield during(wall, "erase", act("erase", keys[2]))


def strangers(wall: SeatedWall, keys: list[str]) -> Iterator[Check]:
    def loop_on_qr(until: float) -> None:
        while time.perf_counter() < until:
            wall.server.get("/qr.svg")

    def six_loops() -> None:
        with ThreadPoolExecutor(QR_LOOPS) as pool:
            list(pool.map(loop_on_qr, [time.perf_counter() + QR_S] * QR_LOOPS))

    def hold(stack: ExitStack, port: int, start: bytes) -> None:
        for number in range(IDLE_CONNECTIONS):
            held = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
            with suppress(ConnectionError):
                held.sendall(start * (number % 2))

    yield during(wall, f"{QR_LOOPS} loops on /qr.svg", six_loops)
    allow_sockets(IDLE_CONNECTIONS + 2 * PLAYERS)
    listening = psutil.Process(wall.server.process.pid).net_connections("tcp")
    [tls_port] = {c.laddr.port for c in listening if c.status == "LISTEN"} - {wall.server.port}
    for scheme, port, start in (
        ("http", wall.server.port, b"GET /play HTTP/1.1\r\nHost: wa"),
        ("https", tls_port, b"\x16\x03\x01\x02\x00\x01"),
    ):
        before_kb, before = wall.processes.resident_kb(), wall.playing()
        with ExitStack() as stack:
            what = f"{IDLE_CONNECTIONS:,} idle and half-sent {scheme} connections"
            yield during(wall, what, partial(hold, stack, port, start))
            yield during(wall, "/play behind them", partial(wall.server.get, "/play"))
            wall.seat(before + 10)
            grown_mb = (wall.processes.resident_kb() - before_kb) / 1000
            joined = wall.playing() - before
            yield f"they take {grown_mb:.0f} MB, and {joined} of 10 more people join", joined == 10


def large_wall() -> Iterator[Check]:
    with running_wall(["rally"], LARGE_SIDE) as bare:
        wall = SeatedWall(bare)
        with wall.crowd:
            wall.crowd.gather("player", 2)
            wall.wait_for(lambda: wall.playing() == 2)
            wall.begin()
            wall.wait(LARGE_S)
            felt = wall.felt()
    yield (
        f"{felt.led_fps:.1f} frames a second at the LEDs (over {MIN_LARGE_FPS}), of "
        f"{felt.ticks / felt.seconds:.1f} ticks; CPU a tick: game "
        + ", ".join(
            f"{name}{share * felt.seconds / felt.ticks * 1000:.1f} ms"
            for name, share in (
                ("", felt.game_cpu),
                ("server ", felt.cpu - felt.game_cpu),
                ("node ", felt.node_cpu),
            )
        ),
        felt.led_fps > MIN_LARGE_FPS,
    )


PARTS = {part.__name__: part for part in (queries, exports, moderation, strangers)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--large", action="store_true", help="measure Rally at 512x512 instead")
    options = parser.parse_args()
    if options.large:
        sys.exit(report(f"Rally at {LARGE_SIDE}x{LARGE_SIDE}", large_wall()))
    with tempfile.TemporaryDirectory() as folder:
        keys = fill(Path(folder), options.rounds, options.seed)
        began = time.perf_counter()
        with seated_wall(round_s=3600, stored=Path(folder)) as wall:
            wall.seat(PLAYERS)
            call(wall, "/api/rounds")
            print(f"the record is open {time.perf_counter() - began:.1f} s after the start")
            missed = report("with no request", [during(wall, "rest", partial(time.sleep, QR_S))])
            for name in options.parts:
                missed |= report(f"{name} (gaps at most {MAX_GAP_MS} ms)", PARTS[name](wall, keys))
    sys.exit(missed)


if __name__ == "__main__":
    main()
