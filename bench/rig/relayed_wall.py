"""A wall of Rally whose crowd plays through relays, on real sockets or as recorded batches."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import count, cycle
from random import Random
from typing import Any

import msgspec
from msgspec.structs import replace
from redis import Redis

from bench.games import timed_rally
from bench.rig.processes import ProcessTree, killed_after
from bench.rig.seated_wall import SIDE, Phone, SeatedWall
from bench.rig.wall import TICK_S, Wall, running_wall
from tests.support.harness import ROOT, Server
from tests.support.programs import redis_server
from wallcade.load import target
from wallcade.load.connection import CONNECT, OPEN
from wallcade.load.crowd import Crowd
from wallcade.load.websocket import Address
from wallcade.relay import batches
from wallcade.relay.batches import Arrived, MessageReport, RelayBatch, Report, WallBatch
from wallcade.relay.channel import FORMAT
from wallcade_shared.protocol import VERSION

RELAYS = 2
TOPICS = f"wallcade:{FORMAT}:0:"
RECORDED_TICKS = 360  # two rounds of pings
ARRIVALS_PER_TICK = 15  # at each relay


class RelayPhone(Phone):
    """Goes to the next relay, with the next token that is waiting, and moves at the wall's rate."""

    def __init__(self, wall: "RelayedWall", _: Address, *args: Any) -> None:
        self.relay = next(wall.next_relay)
        super().__init__(wall, wall.addresses[self.relay], *args)
        self.token = wall.returning.pop() if wall.returning else None
        self.is_heard = False  # the wall has acknowledged an input
        self._hz = wall.hz
        wall.invited.append(self)

    def take(self, message: bytes, now: float) -> None:
        if message.startswith(OPEN):
            auth = {"v": VERSION, "role": "player", "changes": True, "token": self.token}
            self._send({"type": CONNECT, "nsp": "/", "data": auth})
        else:
            super().take(message, now)

    def heard(self, event: str, payload: Any, now: float) -> None:
        super().heard(event, payload, now)
        if event == "you" and self.controls:
            if self.you["seat"] >= timed_rally.SHOWN_SEATS:
                self.input_hz = self._hz
            if self.token and not self.is_heard:
                self.emit("input", {"control": "bat", "value": 0.5}, 1)

    def acknowledged(self, number: int, answer: Any) -> None:
        super().acknowledged(number, answer)
        self.is_heard |= "tick" in answer


class RelayedWall(SeatedWall):
    """Also owns the relays, and the tokens of phones that are to come back."""

    def __init__(
        self, wall: Wall, redis_url: str, relays: dict[Server, ProcessTree], hz: float
    ) -> None:
        super().__init__(wall)
        self.redis_url, self.relays, self.hz = redis_url, relays, hz
        self.addresses = {relay: target.locate(relay.url) for relay in relays}
        self.next_relay = cycle(relays)
        self.returning: list[str] = []
        self.invited: list[RelayPhone] = []
        self.crowd = Crowd(self.address, partial(RelayPhone, self))
        self.phones = self.crowd.connections

    def relays_cpu_s(self) -> float:
        return sum(tree.cpu_s() for relay, tree in self.relays.items() if not relay.process.poll())

    def seated(self) -> int:
        """By the wall's own count."""
        return next(iter(self.phones)).latest["show"].get("playing", 0)


@contextmanager
def relayed_wall(players: int, hz: float, megabits: int) -> Iterator[RelayedWall]:
    """Its crowd begins as the few who time their inputs."""
    env: dict[str, object] = {"BENCH_ROUND_S": 90, "PYTHONPATH": ROOT}
    with ExitStack() as stack:
        redis = stack.enter_context(redis_server())
        relays = {}
        for _ in range(RELAYS):
            room = ("--max-connections", players + 100, "--phone-megabits", megabits)
            relay = Server("--redis", redis.url, *room, verb="relay", data_dir=None)
            relays[relay] = stack.enter_context(killed_after(relay.process))
        flags = ("--redis", redis.url, "--relay-players")
        bare = stack.enter_context(running_wall([timed_rally.__file__], SIDE, env=env, flags=flags))
        for relay in relays:
            while relay.api("GET", "/play")[0] != 200:
                time.sleep(0.1)
        wall = RelayedWall(bare, redis.url, relays, hz)
        with wall.crowd:
            wall.seat(timed_rally.SHOWN_SEATS)
            yield wall


def record(wall: RelayedWall) -> list[list[Report]]:
    """What the relays report of the phones that are not timed, tick by tick, numbered from 0."""
    heard: list[tuple[float, bytes]] = []
    with Redis.from_url(wall.redis_url) as redis, redis.pubsub() as pubsub:
        pubsub.subscribe(
            **{TOPICS + RelayBatch.topic: lambda got: heard.append((time.time(), got["data"]))}
        )
        listening, began = pubsub.run_in_thread(0.1), time.time()
        wall.wait(RECORDED_TICKS * TICK_S)
        listening.stop()
        listening.join()
    ticks: list[list[Report]] = [[] for _ in range(RECORDED_TICKS)]
    numbers: dict[tuple[str, int], int] = {}
    for at, data in heard:
        batch, tick = msgspec.msgpack.decode(data, type=RelayBatch), int((at - began) / TICK_S)
        for report in batch.reports if tick < RECORDED_TICKS else ():
            if report.phone >= timed_rally.SHOWN_SEATS / RELAYS:
                number = numbers.setdefault((batch.relay, report.phone), len(numbers))
                ticks[tick].append(replace(report, phone=number))
    return ticks


class RecordedRelay(threading.Thread):
    """Stands for a relay and its phones. Each phone repeats a recorded one, from a random start."""

    def __init__(self, url: str, name: str, phones: int, recording: list[list[Report]]) -> None:
        super().__init__(name=name, daemon=True)
        self.inputs = self.received_bytes = 0
        self.is_lost = self.is_stopped = False
        self._redis, self._phones = Redis.from_url(url), phones
        self._yous: list[bytes] = []
        self._marked: list[bytes] = []
        self._ticks: list[list[Report]] = [[] for _ in recording]
        recorded, random = 1 + max(r.phone for tick in recording for r in tick), Random(name)
        for first in range(0, phones, recorded):
            shift = random.randrange(len(recording))
            for tick, reports in enumerate(recording):
                self._ticks[tick - shift] += (
                    replace(r, phone=first + r.phone) for r in reports if first + r.phone < phones
                )

    def mark(self) -> None:
        self._marked = list(self._yous)

    def scores(self) -> list[int]:
        """As each of its phones had been told at the last `mark`."""
        told: dict[int, int] = {}
        for packed in self._marked:
            for phone, changes in batches.unpack_yous(packed).items():
                told[phone] = changes.get("score", told.get(phone)) or 0
        return list(told.values())

    def run(self) -> None:
        pubsub = self._redis.pubsub(ignore_subscribe_messages=True)
        pubsub.subscribe(f"{TOPICS}{WallBatch.topic}:{self.name}")
        serial, clock_ahead_s, due = 0, None, time.monotonic()
        for tick in count():
            while got := pubsub.get_message(timeout=max(due - time.monotonic(), 0)):
                answer = msgspec.msgpack.decode(got["data"], type=WallBatch)
                clock_ahead_s = answer.sent_at - time.monotonic()
                self.received_bytes += len(got["data"])
                self.is_lost |= answer.is_lost
                self._yous.append(answer.yous)
            if self.is_stopped or self.is_lost:
                return
            batch = RelayBatch(self.name, 0, 0)
            if clock_ahead_s is not None:
                serial += 1
                echo = time.monotonic() + clock_ahead_s
                batch = RelayBatch(self.name, 0, serial, echo, TICK_S, self._reports(serial, tick))
            self._redis.publish(TOPICS + RelayBatch.topic, msgspec.msgpack.encode(batch))
            due = max(due + TICK_S, time.monotonic() - 0.1)

    def _reports(self, serial: int, tick: int) -> list[Report]:
        first = (serial - 1) * ARRIVALS_PER_TICK
        if arriving := range(first, min(first + ARRIVALS_PER_TICK, self._phones)):
            join = msgspec.msgpack.encode({})
            return [
                each
                for n in arriving
                for each in (Arrived(n, None), MessageReport(n, "join", join))
            ]
        reports = self._ticks[tick % len(self._ticks)]
        self.inputs += sum(type(report) is MessageReport for report in reports)
        return reports
