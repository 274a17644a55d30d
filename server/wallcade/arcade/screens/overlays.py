"""What the arcade itself draws over a game: notices and captions."""

from wallcade.arcade.screens import layout, light_signs, wall_text
from wallcade.kit.colors import GOLD, WHITE, Color
from wallcade.kit.drawing.canvas import Canvas
from wallcade.kit.shape import Rect
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import Phrasebook
from wallcade_shared.frames import Frame

BACKDROP_BRIGHTNESS = 0.4


def notice(
    frame: Frame, wall: Wall, words: Phrasebook, message: str, paused: bool, seconds: float
) -> Frame:
    """Return the frame with the owner's message or a pause notice on it, if there is one."""
    if not (message or paused):
        return frame
    canvas = backdrop(frame, BACKDROP_BRIGHTNESS if paused else 1)
    if paused and not layout.holds_text(wall):
        light_signs.ends(canvas, wall, seconds, WHITE)
    text = message or wall_text.say(wall, words, "Paused")
    caption(canvas, wall, text, seconds, GOLD if message else WHITE, at=0.5 if paused else 0)
    return canvas.pixels


def backdrop(frame: Frame, brightness: float = BACKDROP_BRIGHTNESS) -> Canvas:
    canvas = Canvas(frame.shape[1], frame.shape[0])
    canvas.pixels[:] = frame * brightness
    return canvas


def caption_band(wall: Wall, text: str, at: float) -> Rect:
    """Where a caption goes: on the widest run of LEDs, and near `at` of the way down."""
    height = len(wall_text.line(wall, text)) + 2 * wall_text.text_scale(wall)
    return layout.band(wall, height, round((wall.height - height) * at))


def room_beside_caption(wall: Wall, text: str) -> Rect:
    """The room for a picture, while a caption is as low on the wall as it can be."""
    band = caption_band(wall, text, at=1)
    if wall.is_full:
        return 0, 0, wall.width, band[1]
    return layout.stage(wall, avoid=band) or (0, 0, 0, 0)


def caption(
    canvas: Canvas, wall: Wall, text: str, seconds: float, color: Color, at: float = 0.5
) -> None:
    """A line of text on a dark band. A wall that holds no text is left as it is."""
    if not (text and layout.holds_text(wall)):
        return
    band = left, top, width, height = caption_band(wall, text, at)
    layout.part_of(canvas.pixels, band)[:] //= 5
    spare_rows = min(height, wall.height) - len(wall_text.line(wall, text))
    top += min(wall_text.text_scale(wall), max(spare_rows, 0))
    wall_text.scroll(canvas, wall, text, seconds, top, color, span=(left, width))
