"""A real server and node at 60 Hz, and what the wall felt while a benchmark ran."""

import json
import shutil
import ssl
import tempfile
import time
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import pairwise
from math import inf
from operator import sub
from pathlib import Path
from typing import NamedTuple

import psutil
from prometheus_client.parser import text_string_to_metric_families

from bench.games import orbit
from bench.rig.leds import Leds
from bench.rig.processes import ProcessTree, killed_after
from tests.support.harness import BIN_DIR, PATIENCE_S, Command, Server
from wallcade.load import target
from wallcade.load.connection import Connection
from wallcade.load.report import Latency, latency
from wallcade.load.websocket import Address

GAMES = Path(orbit.__file__).parent
ORBIT = orbit.__file__
SIDE = 18
TICK_S = 1 / 60
PERIOD_BUCKET_S = 0.016  # the histogram's nearest to a period, and a little under


class Felt(NamedTuple):
    seconds: float
    led_fps: float
    longest_gap_ms: float  # between frames at the LEDs
    input_to_led: Latency | None
    ticks: int
    tick_ms: float
    late_ticks: int  # by over a period
    latest_ms: float  # the top of the highest bucket of lateness that has a tick in it
    cpu: float  # of the server and its children, as a share of a core
    game_cpu: float  # the children's part of that
    node_cpu: float
    skipped: int


class Wall:
    """Owns the record of inputs sent and frames shown since `begin`, which `felt` sums up."""

    def __init__(
        self, server: Server, processes: ProcessTree, node: ProcessTree, leds: Leds
    ) -> None:
        self.server, self.processes, self.node, self.leds = server, processes, node, leds
        self.address = target.locate(server.url)
        self._levels: dict[int, int] = {}  # by seat
        self._moves: list[tuple[float, int, int]] = []  # when, seat and level

    def secure_address(self) -> Address:
        """Of the server's HTTPS port. Its certificate is taken on trust."""
        listening = psutil.Process(self.processes.pid).net_connections("tcp")
        [port] = {c.laddr.port for c in listening if c.status == "LISTEN"} - {self.server.port}
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        return replace(target.locate(f"127.0.0.1:{port}"), tls=tls)

    def turn_dial(self, player: Connection, seat: int, control: str = "level") -> None:
        """Step a player's pixel to the next level, and note the time."""
        level = self._levels[seat] = (self._levels.get(seat, orbit.REST_LEVEL) + 1) % orbit.LEVELS
        self._moves.append((time.time(), seat, level))
        player.emit("input", {"control": control, "value": level / orbit.LEVELS})

    def shows_dial(self, seat: int) -> bool:
        """Whether the latest frame has that seat's latest move."""
        return orbit.level_in(self.leds.frames[-1].pixels, seat) == self._levels[seat]

    def metrics(self) -> dict[tuple[str, ...], float]:
        families = text_string_to_metric_families(self.server.get("/metrics").decode())
        return {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}

    def begin(self) -> None:
        self._before, self._cpu_before = self.metrics(), self._cpu_s()
        self.leds.read()
        self.leds.frames.clear()
        self._moves.clear()
        self._began = time.time()

    def felt(self) -> Felt:
        grown = {key: value - self._before.get(key, 0) for key, value in self.metrics().items()}
        self.leds.read()
        ended = time.time()
        both_s, server_s, node_s = map(sub, self._cpu_s(), self._cpu_before)
        seconds, ticks = ended - self._began, round(grown["wallcade_tick_seconds_count",])
        within = {
            float(key[1]): count
            for key, count in grown.items()
            if key[0] == "wallcade_tick_lateness_seconds_bucket"
        }
        times = [self._began, *(frame.at for frame in self.leds.frames), ended]
        return Felt(
            seconds=seconds,
            led_fps=len(self.leds.frames) / seconds,
            longest_gap_ms=max(b - a for a, b in pairwise(times)) * 1000,
            input_to_led=latency(self.latencies_s()),
            ticks=ticks,
            tick_ms=grown["wallcade_tick_seconds_sum",] / max(ticks, 1) * 1000,
            late_ticks=round(within[inf] - within[PERIOD_BUCKET_S]),
            latest_ms=min(top for top, count in within.items() if count == within[inf]) * 1000,
            cpu=both_s / seconds,
            game_cpu=(both_s - server_s) / seconds,
            node_cpu=node_s / seconds,
            skipped=round(grown["wallcade_skipped_frames_total",]),
        )

    def latencies_s(self) -> list[float]:
        """From each turn of a dial to its frame. One that has not shown counts until now."""
        frames, now, latencies = self.leds.frames, time.time(), []
        for sent_at, seat, level in self._moves:
            later = frames[bisect_left(frames, (sent_at, b"")) :]
            showing = (f.at for f in later if orbit.has_reached(f.pixels, seat, level))
            latencies.append(next(showing, now) - sent_at)
        return latencies

    def _cpu_s(self) -> tuple[float, float, float]:
        return self.processes.cpu_s(), self.processes.own_cpu_s(), self.node.cpu_s()


@contextmanager
def running_server(
    playlist: Sequence[object] = (ORBIT,),
    side: int = SIDE,
    bin_dir: Path = BIN_DIR,
    env: dict[str, object] | None = None,
    stored: Path | None = None,
    flags: Sequence[object] = (),
) -> Iterator[tuple[Server, ProcessTree]]:
    """The server as it ships, with the flash limiter and the recorder on.

    With an empty playlist it plays its default one. Its data folder starts as a copy of `stored`.
    """
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if stored:
            shutil.copytree(stored, folder / "data")
        games = f"playlist = {json.dumps([str(game) for game in playlist])}" if playlist else ""
        (folder / "wall.toml").write_text(games)
        flags = ["--config", "wall.toml", "--https-port", 0, "--size", f"{side}x{side}", *flags]
        server = Server(*flags, data_dir=folder / "data", cwd=folder, bin_dir=bin_dir, env=env)
        with killed_after(server.process) as processes:
            yield server, processes


@contextmanager
def running_wall(
    playlist: Sequence[object] = (ORBIT,),
    side: int = SIDE,
    bin_dir: Path = BIN_DIR,
    env: dict[str, object] | None = None,
    stored: Path | None = None,
    flags: Sequence[object] = (),
) -> Iterator[Wall]:
    """That server, with a node of the same build connected."""
    with ExitStack() as stack:
        server, processes = stack.enter_context(
            running_server(playlist, side, bin_dir, env, stored, flags)
        )
        leds = stack.enter_context(closing(Leds()))
        (config := server.data_dir.with_name("node.toml")).write_text(
            f'server = "{server.url}"\nvolume = 0\n[[output]]\ntype = "ddp"\n'
            f'host = "127.0.0.1"\nport = {leds.port}\ngamma = 1\n'
        )
        node = Command("wallcade-node", "run", "--config", config, bin_dir=bin_dir)
        wall = Wall(server, processes, stack.enter_context(killed_after(node.process)), leds)
        deadline = time.monotonic() + PATIENCE_S
        while not wall.metrics().get(("wallcade_clients", "node")):
            if time.monotonic() > deadline:
                raise TimeoutError(f"the node did not connect: {node.output}")
            time.sleep(0.1)
        yield wall
