"""Measures a crowd that plays Rally through two relays, on 32x32 at 60 Hz.

Server, node, Redis and relays are the real programs, and each phone has a socket. That can be more
than a small machine holds, so `--recorded` measures the wall's own share: 100 phones play on real
sockets, their batches are recorded, and copies of those stand for the rest of the crowd. Input to
LED is always timed on real phones, through a real relay.

On a quiet machine, each row takes under 90 s. It needs Linux and redis-server, and exits with 1 if
a target is missed.
"""

import argparse
import gc
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import cycle
from random import Random
from time import perf_counter

from bench.rig import checks
from bench.rig.checks import Check
from bench.rig.relayed_wall import RELAYS, RecordedRelay, RelayedWall, record, relayed_wall
from bench.rig.seated_wall import GAME, KEPT_UP
from wallcade.load import target

REAL_WHEN_RECORDED = 100
SETTLE_S = 3
GATHER_S = 35  # after which a row goes on with those who have got in
GATHERED_AT_ONCE = 250
THREE_PERIODS_MS = 50
BACK_WITHIN_S = 10
RETRY_S = (0.3, 1.3)  # as a page waits
PLAYERS = {"3000": 3000, "10000": 10_000, "round": 10_000, "kill": 3000}


@contextmanager
def crowded(
    flags: argparse.Namespace, hz: float
) -> Iterator[tuple[RelayedWall, list[RecordedRelay]]]:
    real = min(REAL_WHEN_RECORDED, flags.players) if flags.recorded else flags.players
    with relayed_wall(real, hz, flags.phone_megabits) as wall:
        wall.crowd.moving = False
        give_up_at = perf_counter() + GATHER_S
        while (missing := real - len(wall.phones)) and perf_counter() < give_up_at:
            wall.crowd.gather("player", min(missing, GATHERED_AT_ONCE))
        wall.wait_for(lambda: wall.playing() == len(wall.phones), 2 * SETTLE_S)
        wall.crowd.moving = True
        copies = []
        if flags.recorded:
            wall.wait(SETTLE_S)  # until their inputs are evenly spread
            recording, each = record(wall), (flags.players - real) // RELAYS
            copies = [RecordedRelay(wall.redis_url, f"{n}", each, recording) for n in range(RELAYS)]
            for copy in copies:
                copy.start()
            wall.wait_for(lambda: wall.seated() >= flags.players)
        wall.wait(SETTLE_S)
        try:
            yield wall, copies
        finally:
            for copy in copies:
                copy.is_stopped = True
                copy.join()


def steady(
    flags: argparse.Namespace, hz: float, fps: int, p95_ms: int, cores: float | None
) -> Iterator[Check]:
    with crowded(flags, hz) as (wall, copies):

        def counts() -> tuple[float, ...]:
            pictures = sum(phone.trace.states for phone in wall.phones) / len(wall.phones)
            inputs, sent = sum(c.inputs for c in copies), sum(c.received_bytes for c in copies)
            return inputs, sent, wall.relays_cpu_s(), pictures

        before = counts()
        wall.begin()
        wall.wait(flags.seconds)
        spell = wall.spell()
        felt, seated = spell.felt, wall.seated()
        inputs, sent, relays_cpu, pictures = (
            (now - then) / felt.seconds for now, then in zip(counts(), before, strict=True)
        )
        breaks = sum(copy.is_lost for copy in copies) + sum(
            phone.counts["stale"] > 0 for phone in wall.phones
        )
    rate = (spell.inputs_per_s + inputs) / flags.players
    yield (
        f"{seated} are playing, at {rate:.2f} inputs a second ({hz}); {breaks} felt a break",
        seated == flags.players and rate > KEPT_UP * hz and not breaks,
    )
    yield f"frames a second at the LEDs: {felt.led_fps:.1f} (at least {fps})", felt.led_fps >= fps
    yield spell.latency(p95_ms)
    figure = f"the wall's two processes: {felt.cpu:.2f} cores"
    yield (f"{figure} (under {cores})", felt.cpu < cores) if cores else (figure, None)
    yield f"the real relays: {relays_cpu:.2f} cores; {pictures:.1f} pictures a second a phone", None
    if copies:
        yield f"batches from the wall to the recorded relays: {sent * 8e-6:.2f} Mbit/s", None
    yield spell.cpu()


def turnover(flags: argparse.Namespace) -> Iterator[Check]:
    with crowded(flags, 1) as (wall, copies):
        first = next(iter(wall.phones))
        wall.wait(SETTLE_S)  # for more points to be scored
        wall.begin()
        wall.server.api("POST", "/api/playing", {"action": "end"})

        def have_results_begun() -> bool:
            return any(phone.phase == "results" for phone in wall.phones)

        took = wall.wait_for(have_results_begun, 25)
        yield f"the results came {took:.1f} s after the end was called", have_results_begun()
        wall.wait(4)
        shown, ending = [phone.you["score"] or 0 for phone in wall.phones], wall.spell()
        for copy in copies:
            copy.mark()
        wall.begin()
        wall.wait_for(lambda: first.phase == "play" and wall.seated() == flags.players, 25)
        wall.wait(3)
        starting, again = wall.spell(), wall.seated()
        with closing(sqlite3.connect(wall.server.data_dir / "scores.db")) as scores:
            rows = scores.execute("SELECT score FROM scores WHERE game = ?", [GAME])
            kept = sorted(score for (score,) in rows)
    shown += (score for copy in copies for score in copy.scores())
    yield (
        f"{len(kept)} scores saved, adding up to {sum(kept)}; the phones' add up to {sum(shown)}",
        len(kept) == flags.players and kept == sorted(shown),
    )
    yield ending.punctuality("ending", THREE_PERIODS_MS)
    yield ending.cpu()
    yield f"{again} are in the next round", again == flags.players and first.phase == "play"
    yield starting.punctuality("starting", THREE_PERIODS_MS)
    yield starting.cpu()


def killed(flags: argparse.Namespace) -> Iterator[Check]:
    with crowded(flags, 2) as (wall, _):
        dead, *others = wall.relays
        lost = [phone for phone in wall.phones if phone.relay is dead]
        seats = {phone.latest["hello"]["token"]: phone.you["seat"] for phone in lost}
        wall.next_relay, random, back = cycle(others), Random(0), set()
        wall.invited.clear()
        wall.begin()
        dead.process.kill()
        began, cpu_before_s = perf_counter(), sum(wall.relays[r].cpu_s() for r in others)
        due = {token: began + random.uniform(*RETRY_S) for token in seats}
        while len(back) < len(seats) and (now := perf_counter()) < began + 3 * BACK_WITHIN_S:
            for token in [token for token, at in due.items() if at <= now]:
                del due[token]
                wall.returning.append(token)
                wall.crowd.invite("player")
            wall.wait(0.05)
            for phone in list(wall.invited):
                if phone.is_heard and phone.you["seat"] == seats[phone.token]:
                    back.add(phone.token)
                elif phone.websocket.socket.fileno() < 0:
                    due[phone.token] = now + random.uniform(*RETRY_S)
                    wall.invited.remove(phone)
        took, spell = perf_counter() - began, wall.spell()
        cpu_s = sum(wall.relays[relay].cpu_s() for relay in others) - cpu_before_s
    yield (
        f"{len(back)} of {len(seats)} played again in their own seats, "
        f"within {took:.1f} s (at most {BACK_WITHIN_S})",
        len(back) == len(seats) and took <= BACK_WITHIN_S,
    )
    yield f"the other relay used {cpu_s:.1f} s of CPU meanwhile", None
    yield f"frames a second at the LEDs meanwhile: {spell.felt.led_fps:.1f}", None
    yield spell.cpu()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("row", choices=PLAYERS)
    parser.add_argument("--players", type=int, help="an even number, in place of the row's own")
    parser.add_argument("--recorded", action="store_true", help="not for the row `kill`")
    parser.add_argument("--seconds", type=float, default=15, help="for a steady figure")
    parser.add_argument(
        "--phone-megabits",
        type=int,
        default=25,
        help="of each relay; pictures cost most of its CPU",
    )
    flags = parser.parse_args()
    if flags.recorded and flags.row == "kill":
        parser.error("a relay's death is measured only on real sockets")
    flags.players = flags.players or PLAYERS[flags.row]
    target.allow_sockets(flags.players)
    gc.disable()  # or a collection would hold up the whole crowd
    rows = {
        "3000": steady(flags, 2, 59, 45, None),
        "10000": steady(flags, 1, 57, 100, 1),
        "round": turnover(flags),
        "kill": killed(flags),
    }
    how = "from recorded batches" if flags.recorded else "on real sockets"
    sys.exit(checks.report(f"{flags.row}: {flags.players} players, {how}", rows[flags.row]))


if __name__ == "__main__":
    main()
