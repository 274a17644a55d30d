"""Starts and stops a node's outputs, rings and speaker together, leaving the LEDs dark."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import NamedTuple

from wallcade_node.audio.mixer import Mixer
from wallcade_node.audio.speaker import Speaker
from wallcade_node.config.node_config import NodeConfig
from wallcade_node.render.driver import OutputDriver

DEFAULT_SIZE = (32, 32)  # until a server tells the wall's size; the server's own default
START_WAIT_S = 2.0
STOP_WAIT_S = 1.0


class Hardware(NamedTuple):
    outputs: list[OutputDriver]
    rings: OutputDriver | None
    speaker: Speaker | None


@asynccontextmanager
async def running_hardware(
    config: NodeConfig, mixer: Mixer, wall_size: tuple[int, int] = DEFAULT_SIZE
) -> AsyncIterator[Hardware]:
    config.refuse_if_harmful(*wall_size)
    outputs = [OutputDriver(output, *wall_size) for output in config.outputs]
    rings = (
        OutputDriver(config.rings, config.rings.led_count(*wall_size), 1) if config.rings else None
    )
    drivers = [*outputs, rings] if rings else outputs
    workers: list[OutputDriver | Speaker] = [*drivers]
    try:
        async with _starting(drivers):
            if speaker := Speaker(mixer, config.sound_card) if config.volume else None:
                workers.append(speaker)
            yield Hardware(outputs, rings, speaker)
    finally:
        stop_all(workers)


def stop_all(workers: Sequence[OutputDriver | Speaker]) -> None:
    for worker in workers:
        worker.stop()
    deadline = time.monotonic() + STOP_WAIT_S
    for worker in workers:
        worker.join(max(0, deadline - time.monotonic()))


@asynccontextmanager
async def _starting(drivers: Sequence[OutputDriver]) -> AsyncIterator[None]:
    """Raise the Mistake of the first output that fails to open.

    The block begins after START_WAIT_S at the latest. An output that fails later still ends it.
    """
    starts = [asyncio.wrap_future(driver.started) for driver in drivers]
    try:
        async with asyncio.TaskGroup() as group:
            watchers = [group.create_task(asyncio.wait_for(start, None)) for start in starts]
            if watchers:
                await asyncio.wait(watchers, timeout=START_WAIT_S)
            yield
            for watcher in watchers:
                watcher.cancel()
    except ExceptionGroup as failures:
        first = failures.exceptions[0]
        raise first from first.__cause__
