"""What an output shows for a while in place of the wall, so that the owner can look at it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import asdict

from wallcade_node.render.patterns import FILL_LEVEL, ORIENTATION
from wallcade_shared.frames import Frame
from wallcade_shared.mistakes import Mistake
from wallcade_shared.node_link import IDENTIFY_S, TRIAL_S
from wallcade_shared.outputs import OpcSettings, OutputTable, StripSettings
from wallcade_shared.protocol import MAX_WALL_SIDE

BLINK_S = 0.5
FRAME_LEVEL = 56  # dim, but still lit after gamma
UNKNOWN_SIZE = (16, 16)  # for a display that has not been measured yet

Paint = Callable[[int, int, float], Frame]  # given the width, the height and the seconds so far


@dataclass(frozen=True)
class Trial:
    output: OutputTable | None  # None shows the trial on every output, in place of the wall
    paint: Paint
    seconds: float = TRIAL_S


def blinking(output: OutputTable) -> Trial:
    def paint(width: int, height: int, seconds: float) -> Frame:
        frame = np.zeros((height, width, 3), np.uint8)
        frame[..., 2] = FILL_LEVEL * (seconds // BLINK_S % 2 == 0)  # one channel, to spare current
        return frame

    return Trial(_with(output, region=None), paint, IDENTIFY_S)


def card(output: OutputTable | None) -> Trial:
    def paint(width: int, height: int, seconds: float) -> Frame:
        frame = np.full((height, width, 3), FRAME_LEVEL, np.uint8)
        frame[1:-1, 1:-1] = 0
        ORIENTATION.paint(frame, 0)
        return frame

    return Trial(output and _with(output, region=None), paint)


def single_leds(output: OutputTable, lights: Mapping[int, tuple[int, ...]], rgbw: bool) -> Trial:
    """Light single LEDs with raw channel values, ignoring the output's wiring, order and gamma."""
    if not isinstance(output, StripSettings):
        raise Mistake("This kind of output has no wiring to find.")
    if rgbw and isinstance(output, OpcSettings):
        raise Mistake("OPC cannot drive LEDs that have a white channel.")
    count = max(lights, default=0) + 1
    width = min(count, MAX_WALL_SIDE)
    height = -(-count // width)
    leds = np.zeros((width * height, 3), np.uint8)
    for led, channels in lights.items():
        leds[led] = channels
    plain = StripSettings(
        width=width,
        height=height,
        gamma=1,
        max_milliamps=output.max_milliamps,
        max_fps=output.max_fps,
    )
    raw = _with(output, **asdict(plain), color_order="RGBW" if rgbw else "RGB")
    return Trial(raw, lambda *_: leds.reshape(height, width, 3))


def _with(output: OutputTable, **keys: Any) -> OutputTable:
    return type(output)(**asdict(output) | keys)
