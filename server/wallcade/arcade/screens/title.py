"""A game's title card: the art that the game declares, over its name."""

from wallcade.arcade.screens import layout, overlays, wall_text
from wallcade.kit.drawing.animation import Animation, TitleCard
from wallcade.kit.drawing.canvas import Canvas
from wallcade.kit.drawing.sprite import Sprite
from wallcade.kit.wall import Wall
from wallcade_shared.frames import Frame

LEAST_ART_ROWS = 8  # art that is shrunk to fewer rows than this cannot be recognised
NAME_SHARE = 0.3  # of the wall's height, at the most


def art_rows(wall: Wall, title: str) -> int:
    """The rows that a title leaves for art, or 0 if they are too few."""
    width, rows = wall.width, wall.height - len(wall_text.line(wall, title))
    if not wall.is_full:
        _, _, width, rows = overlays.room_beside_caption(wall, title)
    return rows if min(rows, width) >= LEAST_ART_ROWS else 0


def art(card: TitleCard, seconds: float, width: int, height: int) -> Frame:
    """The card's art, in the middle of a picture of this size."""
    sprite = _sprite(card, seconds)
    small, fitted = Canvas(max(sprite.width, 1), max(sprite.height, 1)), Canvas(width, height)
    small.sprite(sprite, 0, 0)
    fitted.fit(small)
    return fitted.pixels


def title_frame(wall: Wall, card: TitleCard, title: str, seconds: float) -> Frame:
    """Art and name stand together in the middle of the wall, or each where it has LEDs."""
    if not wall.is_full:
        canvas, stage = Canvas(wall.width, wall.height), overlays.room_beside_caption(wall, title)
        layout.part_of(canvas.pixels, stage)[:] = art(card, seconds, *stage[2:])
        overlays.caption(canvas, wall, title, seconds, card.color, at=1)
        return canvas.pixels
    canvas, sprite, room = Canvas(wall.width, wall.height), _sprite(card, 0), art_rows(wall, title)
    scale = min(wall.width // max(sprite.width, 1), room // max(sprite.height, 1))
    rows = sprite.height * scale or room
    line = wall.height - room
    name_rows = min(wall.height - rows, max(int(wall.height * NAME_SHARE), line + 2))
    top = (wall.height - rows - name_rows) // 2
    canvas.pixels[top : top + rows] = art(card, seconds, wall.width, rows)
    if title.isascii() and canvas.text_width(title) <= wall.width:
        gap = (name_rows - line + 2) // 3
        canvas.paragraph(title, 0, top + rows + gap, wall.width, name_rows - gap, card.color)
    else:  # it has to scroll, or needs accents or another script
        under = top + rows + (name_rows - line + 1) // 2
        wall_text.scroll(canvas, wall, title, seconds, under, card.color)
    return canvas.pixels


def _sprite(card: TitleCard, seconds: float) -> Sprite:
    return card.art.at(seconds) if isinstance(card.art, Animation) else card.art
