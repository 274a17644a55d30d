"""Draws one booth. Nothing blinks: lines are swept away, and a lost well turns to stone."""

from functools import lru_cache
from math import floor, inf

import numpy as np
from numpy.typing import NDArray

from wallcade import Canvas, Color, Effects, Sprite, TileMap, dim, mix
from wallcade.games.blocks.layout import Booth
from wallcade.games.blocks.pieces import COLUMNS, SHAPES, WALLS, Piece, bits_of
from wallcade.games.blocks.rules import CLEAR_S, GARBAGE, Well
from wallcade.kit.colors import BLACK, GOLD, WHITE
from wallcade.kit.drawing.canvas import SCROLL_SPEED_PX_S
from wallcade.kit.font import HEIGHT as FONT_HEIGHT
from wallcade.kit.wall import Cell

DUSK = (0, 0, 44), (52, 0, 48)
STONE = (105, 105, 115)
COLORS: dict[str, Color] = {
    "I": (255, 50, 130),
    "J": (170, 255, 0),
    "L": (150, 80, 255),
    "O": (0, 255, 170),
    "S": (255, 120, 20),
    "T": (255, 220, 40),
    "Z": (40, 140, 255),
    GARBAGE: STONE,
}
THREAT = (255, 0, 0)
LABEL = (110, 110, 140)
BACKDROP_TEXT = (75, 75, 105)  # any brighter, and its scrolling would count as flashing

SIDE_BRIGHTNESS = 0.6
LANE_BRIGHTNESS = 0.14  # of every other column, so that the eye can follow one down
EDGE_BRIGHTNESS = 0.62  # of the shaded sides of a cell
STREAK_BRIGHTNESS = 0.35
STACK_BRIGHTNESS = 0.75
GHOST_BRIGHTNESS = 0.33
SPENT_BRIGHTNESS = 0.4  # of a held piece that cannot be swapped yet, and of an empty booth
LATER_BRIGHTNESS = 0.6  # of the previews after the first
LOCK_WHITENESS = 0.5
PETRIFY_S = 0.8
BEVEL_PX = 3  # cells this large have room for shaded sides
SCORE_GAP = 3  # between neighbours' scores, times the text's scale: any less reads as one number
PREVIEW_ROWS = 3  # a piece and a gap
HOLD_ROWS = 5


class Painter:
    def __init__(self, booth: Booth, well: Well) -> None:
        self._booth = booth
        self._well = well
        self._score = 0
        self._scored_at = -inf
        # The stack that `_settled` shows, and how many of its rows are stone.
        self._stack: tuple[dict[Cell, str], int] = ({}, 0)
        tiles = {kind: _tile(dim(c, STACK_BRIGHTNESS), booth.cell) for kind, c in COLORS.items()}
        self._settled = TileMap("\n".join(["." * COLUMNS] * booth.rows), tiles)
        self._falling = well.piece  # at the last drawing
        self._effects = Effects(*booth.well[2:])

    def piece_at(self) -> tuple[float, float]:
        """The middle of the falling piece, or else of the well's top, in the wall's pixels."""
        piece = self._well.piece
        cells = piece.cells if piece else [(COLUMNS // 2, self._booth.rows - 1)]
        xs, ys = zip(*map(self._middle, cells), strict=True)
        x, y, _, _ = self._booth.well
        return x + sum(xs) / len(xs), y + max(sum(ys) / len(ys), 0)

    def draw(self, canvas: Canvas, color: Color, now: float, ended_s: float | None) -> None:
        """`ended_s` is how long ago this player's game ended, if it has."""
        booth, well = self._booth, self._well
        if well.score != self._score:
            self._score, self._scored_at = well.score, now
        _sides(canvas, booth, dim(color, SIDE_BRIGHTNESS))
        x, y, width, height = booth.well
        threat = min(sum(well.incoming) * booth.cell, height)
        for side in (x - booth.edge, x + width) if threat else ():
            canvas.rect(side, y + height - threat, booth.edge, threat, THREAT)
        self._panel(canvas, color)
        self._figures(canvas, color)

        inside = Canvas(width, height)
        inside.pixels = _lanes(width, height, color).pixels
        if not booth.header and ended_s is None:
            self._score_inside(inside, now - self._scored_at)
        self._start_lock_effects()
        self._update_stack(ended_s)
        inside.sprite(self._settled, 0, 0)
        self._sweep(inside)
        self._effects.draw(inside, now)
        self._piece(inside)
        canvas.pixels[y : y + height, x : x + width] = inside.pixels
        if not booth.header and ended_s is not None and ended_s >= PETRIFY_S:
            canvas.rect(booth.x, booth.y, booth.width, booth.line_px, BLACK)
            self._headline(canvas, color)

    def _middle(self, cell: Cell) -> tuple[float, float]:
        """Return the middle of a cell, in the well's own pixels."""
        booth = self._booth
        return (cell[0] + 0.5) * booth.cell, (booth.rows - cell[1] - 0.5) * booth.cell

    def _start_lock_effects(self) -> None:
        """A streak behind a dropped piece, dust where it lands, and sparks from full lines."""
        well, effects, px = self._well, self._effects, self._booth.cell
        before, _ = self._stack
        piece, self._falling = self._falling, well.piece
        if piece is None or well.stack is before or not well.stack:
            return
        landed = piece.fallen(WALLS | bits_of(before))
        color = COLORS[piece.kind]
        for start, end in zip(piece.cells, landed.cells, strict=True):
            (x, top), (_, bottom) = self._middle(start), self._middle(end)
            streak = dim(color, STREAK_BRIGHTNESS)
            effects.trail.rect(x - px / 2, top - px / 2, px, bottom - top, streak)
        x, y = self._middle(min(landed.cells, key=lambda cell: cell[1]))
        if px > 1:  # on 1-pixel cells, a spark would look like a cell
            effects.sparks(x, y, 2.5 * px, mix(color, WHITE, 0.4), count=4, seconds=0.3)
        spark_s = CLEAR_S if px == 1 else 2 * CLEAR_S
        for row in well.clearing:
            for column in range(1, COLUMNS, 2):
                x, y = self._middle((column, row))
                color = COLORS[well.stack[column, row]]
                effects.sparks(x, y, 4 * px, color, count=2, seconds=spark_s, fall=2 * px)
        garbage_rose = len(well.stack) > len(before) + len(piece.cells)
        if garbage_rose or well.topped_out or well.clearing[3:]:
            effects.shake((px + 1) // 2)

    def _update_stack(self, ended_s: float | None) -> None:
        well = self._well
        stone = min(floor((ended_s or 0) / PETRIFY_S * well.rows), well.rows) * well.topped_out
        if well.stack is not self._stack[0] or stone != self._stack[1]:
            self._stack = well.stack, stone
            for y in range(well.rows):
                for x in range(COLUMNS):
                    kind = well.stack.get((x, y), ".")
                    turned = y < stone and kind != "."
                    self._settled[x, well.rows - 1 - y] = GARBAGE if turned else kind

    def _sweep(self, inside: Canvas) -> None:
        well, px, middle = self._well, self._booth.cell, inside.width // 2
        swept = min(floor(well.clearing_s / CLEAR_S * middle), middle - px)
        for y in well.clearing:
            top, color = (well.rows - 1 - y) * px, GOLD if well.clearing[3:] else WHITE
            inside.rect(middle - swept - px, top, 2 * (swept + px), px, color)
            inside.rect(middle - swept, top, 2 * swept, px, BLACK)

    def _piece(self, inside: Canvas) -> None:
        well = self._well
        if well.piece:
            color = COLORS[well.piece.kind]
            self._cells(inside, well.piece.fallen(well.solid), dim(color, GHOST_BRIGHTNESS))
            locking = round(well.rested_s / well.lock_delay_s, 1)
            self._cells(inside, well.piece, mix(color, WHITE, LOCK_WHITENESS * locking))

    def _cells(self, inside: Canvas, piece: Piece, color: Color) -> None:
        px, top = self._booth.cell, self._booth.rows - 1
        for x, y in piece.cells:
            if y <= top:
                tile = _tile_pixels(color, px)
                inside.pixels[(top - y) * px : (top - y + 1) * px, x * px : (x + 1) * px] = tile

    def _score_inside(self, inside: Canvas, seconds: float) -> None:
        """The score stands behind the pieces. In a narrow well it passes once when it changes."""
        scale, score, color = self._booth.text_scale, self._well.score, BACKDROP_TEXT
        if self._booth.cell > 1:
            if score:
                text = _shortened(inside, score, inside.width, scale)
                inside.text(
                    text, inside.width / 2, 3 * self._booth.cell, color, align="center", scale=scale
                )
        elif (x := inside.width - seconds * SCROLL_SPEED_PX_S) > -inside.text_width(score):
            inside.text(score, x, 3, color)

    def _panel(self, canvas: Canvas, color: Color) -> None:
        booth, well = self._booth, self._well
        room = (booth.rows - HOLD_ROWS) // PREVIEW_ROWS
        for place, kind in enumerate(list(well.next)[:room]):
            self._preview(canvas, kind, place * PREVIEW_ROWS, LATER_BRIGHTNESS if place else 1)
        # The held piece lies on a shelf, level with the floor.
        _, top, _, height = booth.well
        left = booth.panel_x - 2 * booth.cell
        canvas.rect(left, top + height, 4 * booth.cell, booth.edge, dim(color, SIDE_BRIGHTNESS))
        if well.held:
            brightness = 1 if well.may_hold else SPENT_BRIGHTNESS
            self._preview(canvas, well.held, booth.rows - PREVIEW_ROWS, brightness)

    def _preview(self, canvas: Canvas, kind: str, row: int, brightness: float) -> None:
        booth = self._booth
        shape = _shape(kind, brightness, booth.cell)
        canvas.sprite(shape, booth.panel_x - shape.width // 2, booth.well[1] + row * booth.cell)

    def _headline(self, canvas: Canvas, color: Color) -> None:
        booth, scale = self._booth, self._booth.text_scale
        room = booth.width - SCORE_GAP * scale * (canvas.width >= 2 * booth.width)
        text = _shortened(canvas, self._well.score, room, scale)
        middle = booth.x + booth.width / 2
        canvas.text(text, middle, booth.y + scale, color, align="center", scale=scale)

    def _figures(self, canvas: Canvas, color: Color) -> None:
        booth, well, scale = self._booth, self._well, self._booth.text_scale
        if booth.header:
            self._headline(canvas, color)
        captions = [("LV", well.level), ("LN", well.lines)][: booth.captions]
        left, _, width, _ = booth.well
        for line, (label, figure) in enumerate(captions):
            y = booth.y + booth.height - (booth.captions - line) * booth.line_px + 2 * scale
            canvas.text(label, left - booth.edge, y, LABEL, scale=scale)
            canvas.text(figure, left + width + booth.edge, y, WHITE, align="right", scale=scale)


@lru_cache(maxsize=2)
def dusk(width: int, height: int) -> Canvas:
    """The sky behind the booths."""
    sky = Canvas(width, height)
    sky.gradient(0, 0, width, height, *DUSK)
    return sky


def draw_vacant(canvas: Canvas, booth: Booth, color: Color) -> None:
    """An empty well that asks for a player."""
    color = dim(color, SPENT_BRIGHTNESS)
    _sides(canvas, booth, color)
    x, y, width, height = booth.well
    scale = booth.text_scale
    text = "JOIN" if canvas.text_width("JOIN", scale=scale) <= width else "+"
    top = y + (height - FONT_HEIGHT * scale) // 2
    canvas.text(text, x + width / 2, top, color, align="center", scale=scale)


def _sides(canvas: Canvas, booth: Booth, color: Color) -> None:
    x, y, width, height = booth.well
    pixels, edge = canvas.pixels, booth.edge
    pixels[y : y + height + edge, x - edge : x + width + edge] = color
    pixels[y : y + height, x : x + width] = 0


@lru_cache(maxsize=8)
def _lanes(width: int, height: int, color: Color) -> Canvas:
    lanes, px = Canvas(width, height), width // COLUMNS
    for x in range(0, width, 2 * px):
        lanes.rect(x, 0, px, height, dim(color, LANE_BRIGHTNESS))
    return lanes


@lru_cache(maxsize=256)
def _tile_pixels(color: Color, px: int) -> NDArray[np.uint8]:
    """One cell, lit from above if it has room to show that."""
    tile = Canvas(px, px)
    tile.fill(color)
    if px >= BEVEL_PX:
        edge = px // BEVEL_PX
        tile.pixels[-edge:] = tile.pixels[:, -edge:] = dim(color, EDGE_BRIGHTNESS)
        tile.rect(px - 2 * edge, 0, edge, edge, mix(color, (max(color),) * 3, 0.5))
    elif px > 1:
        tile.pixel(1, 1, dim(color, (1 + EDGE_BRIGHTNESS) / 2))
    return tile.pixels


def _tile(color: Color, px: int) -> Sprite:
    return Sprite.from_array(_tile_pixels(color, px))


@lru_cache(maxsize=64)
def _shape(kind: str, brightness: float, px: int) -> Sprite:
    """A piece lying flat."""
    cells = SHAPES[kind][0]
    xs, ys = zip(*cells, strict=True)
    rows = range(max(ys), min(ys) - 1, -1)
    art = "\n".join("".join(".#"[(x, y) in cells] for x in range(max(xs) + 1)) for y in rows)
    return TileMap(art, {"#": _tile(dim(COLORS[kind], brightness), px)})


def _shortened(canvas: Canvas, score: int, width: int, scale: int) -> str:
    """Return the longest form of a score that fits: 3420, 3.4K or 3K."""
    millions = f"{score // 100_000 / 10}M".lstrip("0")
    forms = str(score), f"{score // 100 / 10}K", f"{score // 1000}K", millions
    fitting = (form for form in forms if canvas.text_width(form, scale=scale) <= width)
    return next(fitting, f"{score // 1_000_000}M")
