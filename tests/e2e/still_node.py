"""Shows one picture on a config's outputs until its input ends: still_node.py CONFIG PICTURE.npy"""

import asyncio
import sys
from pathlib import Path

import numpy as np

from wallcade_node import hardware
from wallcade_node.audio.mixer import Mixer
from wallcade_node.config.node_file import read_config
from wallcade_node.outputs import opc

# OLA drops a message that it reads together with another, and a busy machine can keep it from
# reading for longer than the usual pause.
opc.PAUSE_S = 1.0
hardware.STOP_WAIT_S = 10.0


async def show(config, picture):
    async with hardware.running_hardware(config, Mixer(), picture.shape[1::-1]) as (drivers, *_):
        for driver in drivers:
            driver.offer(picture)
        await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(show(read_config(Path(sys.argv[1])), np.load(sys.argv[2])))
