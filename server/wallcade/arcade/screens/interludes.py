"""The owner's message, as it is read out between rounds."""

from collections.abc import Iterator
from math import ceil

from wallcade.arcade.screens import layout, overlays, wall_text
from wallcade.kit.colors import GOLD
from wallcade.kit.drawing.canvas import Canvas
from wallcade.kit.wall import Wall
from wallcade.settings.model import OperatorSettings
from wallcade_shared.frames import Frame

LEAST_MESSAGE_S = 4.0


def between_games(wall: Wall, dt: float, settings: OperatorSettings) -> Iterator[Frame]:
    """A frame for each tick after a round's results. The next round waits until they run out."""
    if settings.message and not settings.message_once and layout.holds_text(wall):
        for tick in range(ceil(message_s(wall, settings.message) / dt)):
            canvas = Canvas(wall.width, wall.height)
            overlays.caption(canvas, wall, settings.message, tick * dt, GOLD)
            yield canvas.pixels


def message_s(wall: Wall, text: str) -> float:
    """How long a message takes to be read: until its end has scrolled to the middle."""
    return max(
        wall_text.line(wall, text).shape[1] / wall_text.speed_px_s(wall, text), LEAST_MESSAGE_S
    )
