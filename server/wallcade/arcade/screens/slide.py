"""One of the owner's slides, and how it looks at each moment."""

from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta, Struct

from wallcade.arcade.screens import (
    backgrounds,
    clock,
    interludes,
    layout,
    light_signs,
    overlays,
    wall_text,
)
from wallcade.arcade.screens.backgrounds import Background
from wallcade.arcade.screens.clock import LocalTime
from wallcade.kit.colors import GOLD
from wallcade.kit.drawing.canvas import Canvas
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import Phrasebook
from wallcade.settings.model import MAX_MESSAGE_CHARS
from wallcade_shared.frames import Frame

LEAST_S, USUAL_S, MOST_S = 2, 8, 600

Fit = Literal["whole", "fill"]  # show the whole picture, or crop it to fill the wall
Level = Annotated[int, Meta(ge=0, le=255)]
Ink = tuple[Level, Level, Level]
Seconds = Annotated[float, Meta(ge=LEAST_S, le=MOST_S)]
Words = Annotated[str, Meta(max_length=MAX_MESSAGE_CHARS)]


class Slide(Struct, frozen=True):
    """One of the owner's slides. Slides are also stored in this form."""

    id: Annotated[str, Meta(pattern=r"^[0-9a-f]{8}\Z")]
    kind: Literal["picture", "text", "background", "clock"]
    seconds: Seconds = USUAL_S
    text: Words = ""  # the words, or the name of a picture
    color: Ink = GOLD  # of the words or the clock
    background: Background = "aurora"
    fit: Fit = "whole"
    twelve_hour: bool = False  # the clock shows 6:30 for 18:30


def least_s(slide: Slide, wall: Wall) -> float:
    """Return the time that a scrolling text slide needs to be read, or 0 for other slides."""
    scrolls = slide.kind == "text" and not _wrapped(layout.stage_as_wall(wall), slide.text)
    if scrolls and layout.holds_text(wall):
        return interludes.message_s(wall, _one_line(slide.text))
    return 0.0


def draw(
    slide: Slide, wall: Wall, seconds: float, now: LocalTime | None, words: Phrasebook
) -> Frame:
    """Draw a text, clock or background slide. Picture slides are drawn by the server."""
    if slide.kind == "clock":
        return clock.draw(wall, now, words, slide.color, slide.twelve_hour, seconds)
    if slide.kind == "background":
        return backgrounds.draw(slide.background, wall.width, wall.height, seconds)
    if not layout.holds_text(wall):
        return light_signs.comets(wall, seconds, slide.color)
    if wall.is_full or _wrapped(layout.stage_as_wall(wall), slide.text):
        return layout.on_stage(wall, lambda room: _draw_text(slide, room, seconds))
    canvas = Canvas(wall.width, wall.height)  # a line that scrolls has more room off the stage
    overlays.caption(canvas, wall, _one_line(slide.text), seconds, slide.color)
    return canvas.pixels


def _draw_text(slide: Slide, wall: Wall, seconds: float) -> Frame:
    canvas = Canvas(wall.width, wall.height)
    lines = _wrapped(wall, slide.text) or (_one_line(slide.text),)
    height = _height(wall, lines)
    top = max((wall.height - height) // 2, 0)
    for line in lines:
        wall_text.scroll(canvas, wall, line, seconds, top, slide.color)
        top += len(wall_text.line(wall, line)) + wall_text.text_scale(wall)
    return canvas.pixels


@lru_cache(maxsize=64)
def _wrapped(wall: Wall, text: str) -> tuple[str, ...]:
    """The text as lines that stand on the wall together, or none if it does not fit."""
    lines: list[str] = []
    for paragraph in text.splitlines():
        for index, word in enumerate(paragraph.split()):
            if index and _fits(wall, longer := f"{lines[-1]} {word}"):
                lines[-1] = longer
            elif _fits(wall, word) and _height(wall, (*lines, word)) <= wall.height:
                lines.append(word)
            else:
                return ()
    return tuple(lines) if _height(wall, tuple(lines)) <= wall.height else ()


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _fits(wall: Wall, line: str) -> bool:
    return bool(wall_text.line(wall, line).shape[1] <= wall.width)


def _height(wall: Wall, lines: tuple[str, ...]) -> int:
    gap = wall_text.text_scale(wall)
    return sum(len(wall_text.line(wall, line)) + gap for line in lines) - gap
