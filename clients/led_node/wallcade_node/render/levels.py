"""Turns a picture's colours into LED levels: gamma, brightness and the limit on current."""

import numpy as np

from wallcade_node.outputs.interface import Pixels
from wallcade_shared.outputs import IDLE_MA

CHANNEL_MA = 20  # one colour of a WS2812 at full level; a high estimate


def level_table(gamma: float, brightness: float) -> Pixels:
    """The LED's level for each of the 256 values of a colour."""
    return np.rint(255 * brightness * np.linspace(0, 1, 256) ** gamma).astype(np.uint8)


def limit_current(levels: Pixels, max_milliamps: float) -> Pixels:
    """Dim all LEDs alike, if need be, until they draw no more than the limit."""
    spare_ma = max(0, max_milliamps - IDLE_MA * (levels.size // 3))
    wanted_ma = int(levels.sum()) * CHANNEL_MA / 255
    if wanted_ma <= spare_ma:
        return levels
    return (levels * (spare_ma / wanted_ma)).astype(np.uint8)  # rounds down, so never over
