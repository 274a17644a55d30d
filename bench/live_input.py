"""Measures the live input at 64x64, through a real server and node. It exits with 1 on a miss.

The latency runs from a frame's first packet sent to that frame's first DDP packet at the LEDs.
Every pixel changes in every frame. Frames are sent at about 37 a second, so that they fall evenly
over the tick, for which the wait alone is 15.8 ms at p95. Then the port is flooded.
"""

import argparse
import multiprocessing
import socket
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from itertools import cycle
from random import Random

import numpy as np

from bench.rig.checks import Check, report
from bench.rig.wall import TICK_S, Wall, running_wall
from tests.support import senders
from tests.support.harness import free_port

SIDE = 64
TARGET_P95_MS = 20
LEAST_FPS = 59.5
FRAME_S = TICK_S * (1 + 5**0.5) / 2  # the golden ratio spreads them most evenly
FRAMES = 200  # in the loop that is sent, each known by the blue of its first pixel
FADE_IN_S = 1
FLOOD_PER_S, FLOOD_BURST = 50_000, 250  # packets; with 1,450 bytes each, that is 580 Mbit/s
PROTOCOLS = {"ddp": senders.ledfx_ddp, "artnet": senders.artnet, "sacn": senders.sacn}

Packets = list[bytes]


def picture(number: int) -> bytes:
    """A drifting plasma, slow enough for the flash limiter to let it through."""
    y, x, channel = np.ogrid[:SIDE, :SIDE, :3]
    turn = 2 * np.pi * number / FRAMES
    pixels = (128 + 127 * np.sin(x / 7 + np.sin(y / 9) + 2 * channel + 2 * turn)).astype(np.uint8)
    pixels[0, 0] = 0, 0, number + 1
    return pixels.tobytes()


def latency(wall: Wall, frames: list[Packets], port: int, seconds: float) -> Iterator[Check]:
    sent: list[tuple[float, int]] = []
    wall.begin()
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        began = time.time()
        for count in range(round((FADE_IN_S + seconds) / FRAME_S)):
            wall.leds.read()
            time.sleep(max(began + count * FRAME_S - time.time(), 0))
            sent.append((time.time(), count % FRAMES))
            for packet in frames[count % FRAMES]:
                udp.sendto(packet, ("127.0.0.1", port))
    time.sleep(0.2)
    felt, latencies_ms = wall.felt(), []
    for at, number in (each for each in sent if each[0] > began + FADE_IN_S):
        # A frame that was overtaken counts until a later one shows.
        later = (f for f in wall.leds.frames if f.at > at)
        shown = (f.at for f in later if (f.pixels[2] - 1 - number) % FRAMES < FRAMES / 2)
        latencies_ms.append((next(shown, time.time()) - at) * 1000)
    p95 = statistics.quantiles(latencies_ms, n=20)[-1]
    yield f"median {statistics.median(latencies_ms):.1f} ms, of {len(latencies_ms)} frames", None
    yield f"p95 {p95:.1f} ms (under {TARGET_P95_MS})", p95 < TARGET_P95_MS
    yield f"server {felt.cpu:.0%} of a core, and {felt.tick_ms:.1f} ms a tick", None


def send_flood(packets: Packets, port: int) -> None:
    endless, due = cycle(packets), time.monotonic()
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        while True:
            for _ in range(FLOOD_BURST):
                udp.sendto(next(endless), ("127.0.0.1", port))
            due += FLOOD_BURST / FLOOD_PER_S
            time.sleep(max(due - time.monotonic(), 0))


def flood(wall: Wall, name: str, packets: Packets, port: int, seconds: float) -> Check:
    flooder = multiprocessing.Process(target=send_flood, args=(packets, port), daemon=True)
    flooder.start()
    try:
        wall.begin()
        for _ in range(round(seconds * 10)):
            time.sleep(0.1)
            wall.leds.read()
        felt = wall.felt()
    finally:
        flooder.kill()
    rate = felt.ticks / felt.seconds
    figures = f"{rate:.1f} ticks a second (at least {LEAST_FPS}), {felt.late_ticks} late"
    return f"a flood of {name}: {figures}", rate >= LEAST_FPS and not felt.late_ticks


def measure(
    wall: Wall, protocol: str, as_packets: Callable[[bytes], Packets], seconds: float
) -> Iterator[Check]:
    frames, port = [as_packets(picture(number)) for number in range(FRAMES)], free_port()
    setting = {"protocol": protocol, "sender": "127.0.0.1", "port": port}
    assert wall.server.api("PATCH", "/api/settings", {"live_input": setting})[0] == 200
    yield from latency(wall, frames, port, seconds)
    whole, random = [packet for frame in frames for packet in frame], Random(1)
    damaged = [packet[: random.randrange(126)] + random.randbytes(600) for packet in whole]
    yield flood(wall, "pictures", whole, port, seconds / 4)
    yield flood(wall, "damaged packets", damaged, port, seconds / 4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=12, help="for each protocol's latency")
    flags, missed = parser.parse_args(), False
    with running_wall(side=SIDE) as wall:
        for protocol, as_packets in PROTOCOLS.items():
            checks = measure(wall, protocol, as_packets, flags.seconds)
            missed |= report(f"{protocol} in to DDP out, at 60 Hz on {SIDE}x{SIDE}", checks)
    sys.exit(missed)


if __name__ == "__main__":
    main()
