"""A wall of Rally with a seated crowd, whose connections send and ask for what phones do."""

import socket
import struct
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random
from time import perf_counter, process_time
from typing import Any, NamedTuple

import psutil

from bench.games import timed_rally
from bench.rig.checks import Check
from bench.rig.wall import Felt, Wall, running_wall
from tests.support.harness import PATIENCE_S, ROOT
from wallcade.load.connection import Connection
from wallcade.load.crowd import Crowd
from wallcade.transport.budget import HEADER_BYTES

SIDE = 32
GAME = "timed_rally"
LOOK_S = 0.05
KEPT_UP = 0.97  # the share of the inputs that were due which a crowd must have sent
TCP_INFO = struct.Struct("128xQ16xI")  # Linux's tcpi_bytes_received and tcpi_data_segs_in


class Phone(Connection):
    """Keeps what it was last told. In one of the seats that the wall shows, it times its inputs."""

    timed_seats = 0

    def __init__(self, wall: Wall, *args: Any) -> None:
        super().__init__(*args)
        self.latest: dict[str, Any] = {"you": {}, "show": {}}
        self.counts: Counter[str] = Counter()
        self._timer = wall

    @property
    def phase(self) -> str | None:
        return self.latest["show"].get("phase")

    def heard(self, event: str, payload: Any, now: float) -> None:
        self.latest[event] = self.latest[event] | payload if event in ("you", "show") else payload
        self.counts[event] += 1
        super().heard(event, payload, now)

    def move(self, random: Random) -> None:
        if (seat := self.latest["you"]["seat"]) < timed_rally.SHOWN_SEATS:
            self._timer.turn_dial(self, seat, "bat")
        else:
            super().move(random)

    def bytes_with_headers(self) -> int:
        """All that the kernel has received for it, with the headers that Wi-Fi would carry."""
        info = self.websocket.socket.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, TCP_INFO.size)
        payload, segments = TCP_INFO.unpack(info)
        return payload + segments * HEADER_BYTES


class Spell(NamedTuple):
    """What the wall felt for a time, and what the crowd and the machine did meanwhile."""

    felt: Felt
    inputs_per_s: float
    crowd_cpu: float
    busy_cores: float

    def latency(self, under_ms: float | None = None) -> Check:
        led = self.felt.input_to_led
        figure = f"input to LED: median {led.median} ms, p95 {led.p95} ms"
        return (f"{figure} (under {under_ms})", led.p95 < under_ms) if under_ms else (figure, None)

    def punctuality(self, when: str, within_ms: float) -> Check:
        felt = self.felt
        return (
            f"{when}: the latest tick was within {felt.latest_ms:g} ms (at most {within_ms}); "
            f"{felt.late_ticks} of {felt.ticks} were over a period late",
            felt.latest_ms <= within_ms,
        )

    def cpu(self) -> Check:
        felt = self.felt
        return (
            f"CPU: server {felt.cpu - felt.game_cpu:.0%}, game {felt.game_cpu:.0%}, "
            f"node {felt.node_cpu:.0%}, load generator {self.crowd_cpu:.0%}; "
            f"in all {self.busy_cores:.2f} of {psutil.cpu_count()} cores",
            None,
        )


class SeatedWall(Wall):
    """Also owns the crowd, and keeps the LEDs read while the crowd has the thread."""

    def __init__(self, wall: Wall) -> None:
        super().__init__(wall.server, wall.processes, wall.node, wall.leds)
        self.crowd = Crowd(self.address, partial(Phone, self))
        self.phones: set[Phone] = self.crowd.connections

    def playing(self) -> int:
        return sum(bool(phone.controls) for phone in self.phones)

    def seat(self, count: int) -> None:
        """Make the crowd up to so many."""
        self.crowd.gather("player", count - len(self.phones))
        self.wait_for(lambda: self.playing() == len(self.phones))

    def wait(self, seconds: float) -> None:
        self.crowd.stay(seconds, lambda _: self.leds.read())
        self.leds.read()

    def wait_for(self, condition: Callable[[], bool], patience_s: float = PATIENCE_S) -> float:
        """The seconds until it was true, or until patience ran out."""
        began = perf_counter()
        while not condition() and perf_counter() < began + patience_s:
            self.wait(LOOK_S)
        return perf_counter() - began

    def begin(self) -> None:
        super().begin()
        self._moves_before, self._crowd_before = self.crowd.moves, process_time()
        psutil.cpu_percent()

    def spell(self) -> Spell:
        """Since `begin`."""
        moves, crowd_s = self.crowd.moves - self._moves_before, process_time() - self._crowd_before
        busy_cores, felt = psutil.cpu_percent() / 100 * psutil.cpu_count(), self.felt()
        return Spell(felt, moves / felt.seconds, crowd_s / felt.seconds, busy_cores)


@contextmanager
def seated_wall(round_s: float = 60, stored: Path | None = None) -> Iterator[SeatedWall]:
    """Its crowd begins as the few who time their inputs."""
    env: dict[str, object] = {"BENCH_ROUND_S": round_s, "PYTHONPATH": ROOT}
    with running_wall([timed_rally.__file__], SIDE, env=env, stored=stored) as bare:
        wall = SeatedWall(bare)
        with wall.crowd:
            wall.seat(timed_rally.SHOWN_SEATS)
            wall.wait(1)
            yield wall
