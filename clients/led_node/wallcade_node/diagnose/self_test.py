"""`wallcade-node test`: tests every output, the speaker and the stations, with no server."""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle

from wallcade_node.audio.chime import chime
from wallcade_node.audio.mixer import Mixer
from wallcade_node.config.node_config import NodeConfig
from wallcade_node.config.wled import ask_wleds
from wallcade_node.hardware import DEFAULT_SIZE, running_hardware
from wallcade_node.render.driver import OutputDriver
from wallcade_node.render.output_config import OutputConfig
from wallcade_node.render.patterns import PATTERNS
from wallcade_node.stations.devices import watch_devices
from wallcade_node.stations.gestures import Gesture, Plug, Press, Push, Turn
from wallcade_node.stations.mapper import CLICKS_PER_DIAL
from wallcade_node.stations.ring import RingState, draw_rings

FRAME_S = 1 / 30
SPEAKER_OPEN_S = 0.5  # a sound that is played before the device has opened is dropped
RING_COLORS = ((255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255))

log = logging.getLogger(__name__)


async def self_test(config: NodeConfig, wall_size: tuple[int, int] | None) -> None:
    """Show the patterns and report the stations' gestures, until cancelled."""
    config = await ask_wleds(config)
    sizes = [wall_size or _wall_size(output, config.outputs) for output in config.outputs]
    mixer = Mixer(config.volume)
    async with running_hardware(config, mixer, wall_size or DEFAULT_SIZE) as (drivers, rings, _):
        log.info(
            "Testing until Ctrl-C. At each new pattern, you should hear a note from the left "
            "speaker, and then one from the right."
        )
        await asyncio.gather(
            _show_patterns(drivers, sizes, mixer), _report_gestures(config, mixer, rings)
        )


def _wall_size(output: OutputConfig, outputs: Sequence[OutputConfig]) -> tuple[int, int]:
    """The size of the wall that fills this output, or that all the regions together make up."""
    if output.settings.region:
        regions = [each.settings.region for each in outputs if each.settings.region]
        return max(x + w for x, _, w, _ in regions), max(y + h for _, y, _, h in regions)
    size = (output.layout.width, output.layout.height) if output.layout else output.settings._size()
    if size is None:
        log.info(
            "%s has no size of its own, so it is tested as %dx%d. Use --size to change that.",
            output.name,
            *DEFAULT_SIZE,
        )
        return DEFAULT_SIZE
    return size[::-1] if output.settings.rotation % 180 else size


async def _show_patterns(
    drivers: list[OutputDriver], sizes: list[tuple[int, int]], mixer: Mixer
) -> None:
    await asyncio.sleep(SPEAKER_OPEN_S)
    for pattern in cycle(PATTERNS):
        log.info("%s", pattern.advice)
        mixer.play(chime(), "interrupt")
        began = time.monotonic()
        while (progress := (time.monotonic() - began) / pattern.seconds) < 1:
            for driver, size in zip(drivers, sizes, strict=True):
                driver.offer(pattern.draw(*size, progress))
            await asyncio.sleep(FRAME_S)


async def _report_gestures(config: NodeConfig, mixer: Mixer, rings: OutputDriver | None) -> None:
    """Print each gesture, sound each press, and have each ring follow its knob."""
    settings = [station.settings for station in config.stations]
    states = [RingState("seated", color, 0, True) for _, color in zip(settings, cycle(RING_COLORS))]
    clicks = [0] * len(settings)

    def light_rings() -> None:
        if rings:
            rings.offer(draw_rings(settings, states))

    def report(index: int, gesture: Gesture) -> None:
        if isinstance(gesture, Turn):
            clicks[index] += gesture.clicks
            states[index] = replace(states[index], dial=clicks[index] / CLICKS_PER_DIAL % 1)
            light_rings()
        elif isinstance(gesture, Press) and gesture.down:
            mixer.play(chime(), "interrupt")
        log.info("Seat %d: %s", settings[index].seat, _describe(gesture, clicks[index]))

    light_rings()
    reports = [partial(report, n) for n in range(len(settings))]
    await watch_devices(config.stations, reports, config.keyboard)


def _describe(gesture: Gesture, total_clicks: int) -> str:
    match gesture:
        case Turn(clicks):
            return f"knob {'clockwise' if clicks > 0 else 'anticlockwise'}, to {total_clicks}"
        case Press(button, down):
            return f"button {button} {'pressed' if down else 'released'}"
        case Push(stick, (x, y)):
            return f"{stick} at x = {x + 0:.2f}, y = {y + 0:.2f}"
        case Plug(buttons):
            return f"pad with the buttons {', '.join(buttons)}" if buttons else "no pad"
