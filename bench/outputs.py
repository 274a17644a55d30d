"""Measures a frame's way from the `state` message to packets sent, for each network output.

Run it as `python -m bench.outputs`. The frames are noise, the slowest to inflate, with serpentine
wiring, gamma and a limit on current that bites. The figure is the median CPU time of the thread.
"""

import argparse
import socket
import statistics
import sys
import threading
import time
from pathlib import Path

import msgpack
import msgspec
import numpy as np

from wallcade_node.config.output_table import read_output
from wallcade_shared import frames
from wallcade_shared.protocol import State

SIDES = (32, 64, 128)
TARGET_SIDE, TARGET_US = 64, 1000
MAX_GROWTH = 6  # for four times the LEDs
FRAMES = 300


def drain(listener: socket.socket) -> None:
    with listener.accept()[0] as connection:
        while connection.recv(1 << 20):
            pass


def frame_us(kind: str, side: int) -> float:
    noise = np.random.default_rng(0).integers(0, 256, (side, side, 3), np.uint8)
    message = msgpack.packb({"tick": 1, "pixels": frames.encode(noise)})
    with socket.socket(type=socket.SOCK_STREAM if kind == "opc" else socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        if kind == "opc":
            receiver.listen()
            threading.Thread(target=drain, args=[receiver], daemon=True).start()
        table = {"type": kind, "host": "127.0.0.1", "port": receiver.getsockname()[1]}
        table |= {"wiring": "serpentine", "max_milliamps": 5 * side * side}
        config = read_output(table, Path(), "output")
        pipeline = config.pipeline(side, side)
        output = config.kind(config.settings, pipeline.shape)
        times = []
        for _ in range(FRAMES):
            began = time.thread_time()
            state = msgspec.convert(msgpack.unpackb(message), State)
            output.show(pipeline.pixels(frames.decode(state.pixels, side, side)))
            times.append(time.thread_time() - began)
        output.close()
    return statistics.median(times) * 1e6


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    print("µs a frame" + "".join(f"{f'{side}x{side}':>10}" for side in SIDES))
    missed = []
    for kind in ("ddp", "artnet", "sacn", "opc"):
        costs = {side: frame_us(kind, side) for side in SIDES}
        print(f"{kind:10}" + "".join(f"{cost:10.0f}" for cost in costs.values()))
        cost = costs[TARGET_SIDE]
        if cost >= TARGET_US or costs[2 * TARGET_SIDE] > MAX_GROWTH * cost:
            missed.append(kind)
    if missed:
        sys.exit(f"Over {TARGET_US} µs, or growing faster than the LEDs: {', '.join(missed)}")


if __name__ == "__main__":
    main()
