"""Draws the battle. Each castle has its player's colour, and its shield is a bar on a rail.

The ball is the only thing that is white, round or has a tail of fire.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise, product
from math import dist
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wallcade import Canvas, Color, Effects, Shape, Sprite, dim, mix
from wallcade.games.overlays import text_area
from wallcade.games.starlords.castle import Castle
from wallcade.games.starlords.court import Corner
from wallcade.games.starlords.rules import Battle, Event, EventKind
from wallcade.kit import font
from wallcade.kit.colors import GOLD, WHITE
from wallcade.kit.drawing.canvas import Window
from wallcade.kit.wall import Cell, Rect

BALL = WHITE
FIRE = (255, 30, 0)
HOT_FIRE = (255, 170, 0)
SPACE = (0, 0, 44)
NEBULA = (0.36, (28, 0, 48)), (0.2, (40, 0, 60))  # each out to a share of the shorter side
STARS = (36, 44, 76), (50, 50, 90)
RUBBLE = (52, 46, 70)
SCENERY = (60, 50, 100)
CROWN = Sprite("""
    #..#..#
    #..#..#
    ##.#.##
    #######
    #######
    .......
    #######
""")

BRICK_BRIGHTNESS = (0.7, 0.56)  # in turn, so that each brick can be told from the next
MORTAR_BRIGHTNESS = 0.6  # of its brick
YARD_BRIGHTNESS = 0.16
RAIL_BRIGHTNESS = 0.24
OWN_RAIL_BRIGHTNESS = 0.45
CORE_WHITENESS = 0.25
SHIELD_WHITENESS = 0.12
GRIP_WHITENESS = 0.45
SHIELD_LENGTHS = 2.4  # of its box: about as much of the rail as the ball's centre cannot cross
RAIL_STEPS = 80  # the places at which a shield is drawn
MORTAR_PX = 3  # bricks this large have room for it
PX_PER_STAR = 60
MAX_STARS = 40
TRAIL_S = 0.16
BRICK_BLAST_S = 0.75
CORE_BLAST_S = 3.6
CORE_BLAST_COURTS = 0.75  # of the court's shorter side
GILDING_S = 0.8
HALO_S = 1.2  # between the rings that spread from the winner
TITLE_PX = 28  # of the court's shorter side, for each step in the title's size


class Look(NamedTuple):
    """How a castle is lit."""

    color: Color
    brightness: float = 1.0
    rail: float = 0.0  # brighter, to show a person which castle is theirs


class Painter:
    def __init__(self, battle: Battle, shape: Shape) -> None:
        width, height = shape.width, shape.height
        self._battle = battle
        self._shape = shape
        self._blocked = shape.blocked
        self._scenery = Canvas(width, height)
        self._still = Canvas(width, height)  # the scenery and the castles, which seldom change
        self._still_shows: object = None
        self._effects = Effects(width, height, trail_s=TRAIL_S)
        self._halo_at = 0.0
        self._rims = self._paint_scenery()

    def show(self, event: Event, color: Color) -> None:
        court, effects, (x, y) = self._battle.court, self._effects, event.at
        px = court.plan.shield_px
        if event.kind is EventKind.CORE:
            radius = min(court.width, court.height) * CORE_BLAST_COURTS
            effects.flash(x, y, radius * 0.6, WHITE, seconds=BRICK_BLAST_S)
            effects.ripple(x, y, radius, color, seconds=CORE_BLAST_S)
            effects.sparks(x, y, radius, color, count=40, seconds=CORE_BLAST_S / 2)
            effects.shake(max(1, px // 2))
        elif event.kind in (EventKind.BRICK, EventKind.MELT):
            effects.flash(x, y, 2.5 * px, WHITE)
            effects.sparks(x, y, 5 * px, color, count=8 + 2 * px, seconds=BRICK_BLAST_S)
        elif event.kind is EventKind.CRUMBLE:
            effects.sparks(x, y, 1.5 * px, dim(color, 0.7), count=4, seconds=BRICK_BLAST_S)
        else:
            effects.flash(x, y, 2.5 * px, dim(color, 0.7))

    def lobby(self, canvas: Canvas, looks: Sequence[Look], title: str, seconds: float) -> None:
        court = self._battle.court
        scale = max(1, min(court.width, court.height) // TITLE_PX)
        self._castles(canvas, looks)
        x, y, width, height = self._title_area(font.HEIGHT * scale)
        if width:
            line, behind = Canvas(width, height), canvas.pixels[y : y + height, x : x + width]
            line.pixels[:] = behind
            line.scroll(title, seconds, 0, GOLD, scale=scale)
            behind[:] = line.pixels
        self._shields(canvas, looks)

    def battle(self, canvas: Canvas, looks: Sequence[Look], now: float) -> None:
        self._castles(canvas, looks)
        ball, fire = self._battle.ball, mix(FIRE, HOT_FIRE, round(self._battle.heat, 1))
        self._effects.trail.disc(*ball.center, ball.radius, fire)
        canvas.glow(*ball.center, ball.radius * 2 + 1, dim(fire, 0.7))
        self._effects.draw(canvas, now)
        self._shields(canvas, looks)
        self._ball(canvas)

    def victory(self, canvas: Canvas, winner: Castle, color: Color, now: float, won: float) -> None:
        """The last blast spreads, while the winner is rebuilt in gold and sends out rings."""
        looks = [Look(mix(color, GOLD, (now - won) / GILDING_S))] * len(self._battle.castles)
        if now >= max(self._halo_at + HALO_S, won + GILDING_S):
            self._halo_at = now
            radius = winner.corner.plan.reach_px * 2
            self._effects.ripple(*winner.core.center, radius, GOLD, seconds=2 * HALO_S)
        self._castles(canvas, looks)
        rebuilt = dim(GOLD, (now - won) / GILDING_S)
        for rect in set(winner.corner.bricks).difference(winner.bricks.values()):
            canvas.rect(*rect, dim(rebuilt, BRICK_BRIGHTNESS[0]))
        self._effects.draw(canvas, now)
        self._shields(canvas, looks)

    def _title_area(self, height: int) -> Rect:
        """The longest lit band between the upper and the lower castles."""
        court = self._battle.court
        middle = court.top + (court.height - height) // 2
        room = max((court.height - height) // 2 - court.plan.reach_px, 0)
        return text_area(self._shape, height, middle, room)

    def _paint_scenery(self) -> list[Cell]:
        """Space, the edge of a court smaller than the wall, and the rims of blocked cells."""
        left, top, width, height, _ = self._battle.court
        self._scenery.outline(left - 1, top - 1, width + 2, height + 2, SCENERY)
        self._scenery.rect(left, top, width, height, SPACE)
        # Flat colours with hard edges: a smooth glow would be most of each frame's bytes.
        rows, columns = np.indices(self._scenery.pixels.shape[:2]) + 0.5
        away = np.hypot(columns - left - width / 2, rows - top - height / 2) / min(width, height)
        for share, color in NEBULA:
            self._scenery.pixels[away < share] = color
        random = Random(0)
        for _ in range(min(width * height // PX_PER_STAR, MAX_STARS)):
            x, y = left + random.randrange(width), top + random.randrange(height)
            self._scenery.pixel(x, y, random.choice(STARS))
        for castle in self._battle.castles:  # seen where a brick has gone
            for x, y, px, _ in castle.corner.bricks:
                for _ in range(px * px // 4):
                    self._scenery.pixel(x + random.randrange(px), y + random.randrange(px), RUBBLE)
        near = {
            (x + dx, y + dy) for x, y in self._blocked for dx, dy in product((-1, 0, 1), repeat=2)
        }
        rims = sorted(
            (x, y)
            for x, y in near - self._blocked
            if left <= x < left + width and top <= y < top + height
        )
        for x, y in rims:
            self._scenery.pixel(x, y, SCENERY)
        return rims

    def _castles(self, canvas: Canvas, looks: Sequence[Look]) -> None:
        standing = self._battle.standing
        shows = [(castle, len(castle.bricks), looks[castle.seat]) for castle in standing]
        if shows != self._still_shows:
            self._still_shows = shows
            self._still.pixels[:] = self._scenery.pixels
            for castle in standing:
                self._paint_castle(castle, looks[castle.seat])
        np.copyto(canvas.pixels, self._still.pixels)

    def _paint_castle(self, castle: Castle, look: Look) -> None:
        still, corner = self._still, castle.corner
        color = dim(look.color, look.brightness)
        side = corner.plan.depth * corner.plan.brick_px
        x, y = map(min, corner.to_wall(0, 0), corner.to_wall(side, side))
        still.rect(x, y, side, side, dim(color, YARD_BRIGHTNESS))
        for x, y, px, _ in castle.bricks.values():
            across, down = corner.from_wall(x + px / 2, y + px / 2)
            shade = dim(color, BRICK_BRIGHTNESS[int((across + down) / px) % 2 == 0])
            still.pixels[y : y + px, x : x + px] = dim(shade, MORTAR_BRIGHTNESS)
            face = px - (px >= MORTAR_PX)
            still.pixels[y : y + face, x : x + face] = shade
        x, y, px, _ = corner.core
        bright = dim(mix(look.color, WHITE, CORE_WHITENESS), look.brightness)
        if scale := (px + 1) // CROWN.width:
            margin = (px - CROWN.width * scale) // 2
            still.sprite(CROWN, x + margin, y + margin, bright, scale=scale)
        else:
            still.rect(x, y, px, px, bright)
        rail = RAIL_BRIGHTNESS + (OWN_RAIL_BRIGHTNESS - RAIL_BRIGHTNESS) * look.rail
        px = corner.plan.shield_px
        _along_rail(still, corner, 0, 1, px - px // 3 * 2, dim(look.color, rail))

    def _shields(self, canvas: Canvas, looks: Sequence[Look]) -> None:
        for castle in self._battle.standing:
            if castle.shielded:
                color = _shield_color(looks[castle.seat], castle.gripping)
                step = round(castle.place * RAIL_STEPS)
                window, picture = _shield(castle.corner, step, color)
                pixels = canvas.pixels[window]
                np.maximum(pixels, picture, out=pixels)

    def _ball(self, canvas: Canvas) -> None:
        ball = self._battle.ball
        at = ball.center
        if (int(at[0]), int(at[1])) in self._blocked:
            # Behind a window, the ball lights the nearest of the rim, so that it can be followed.
            distances = [dist(at, (x + 0.5, y + 0.5)) for x, y in self._rims]
            edge = min(distances, default=0) + 1
            for (x, y), distance in zip(self._rims, distances, strict=True):
                if distance < edge:
                    canvas.pixel(x, y, mix(SCENERY, BALL, edge - distance))
        canvas.disc(*at, ball.radius, BALL)


@lru_cache(maxsize=1024)
def _shield(corner: Corner, step: int, color: Color) -> tuple[Window, NDArray[np.uint8]]:
    """A castle's square of the wall, and its shield there. Kept, as it is slow to draw."""
    plan, side, place = corner.plan, corner.plan.reach_px, step / RAIL_STEPS
    left, top = corner.x - side * (corner.way_x < 0), corner.y - side * (corner.way_y < 0)
    half = (SHIELD_LENGTHS - 1) * plan.shield_px / plan.rail_px / 4
    square, moved = Canvas(side, side), replace(corner, x=corner.x - left, y=corner.y - top)
    _along_rail(square, moved, max(place - half, 0), min(place + half, 1), plan.shield_px, color)
    return np.s_[top : top + side, left : left + side], square.pixels


def _along_rail(
    canvas: Canvas, corner: Corner, start: float, end: float, px: int, color: Color
) -> None:
    """A bar `px` thick between two places on a rail, round its bend if need be."""
    places = (start, 0.5, end) if start < 0.5 < end else (start, end)
    for (x1, y1), (x2, y2) in pairwise(map(corner.rail, places)):
        left, top = min(x1, x2) - px / 2, min(y1, y2) - px / 2
        canvas.rect(left, top, abs(x2 - x1) + px, abs(y2 - y1) + px, color)


@lru_cache(maxsize=16)
def _shield_color(look: Look, gripping: bool) -> Color:
    color = mix(look.color, WHITE, GRIP_WHITENESS if gripping else SHIELD_WHITENESS)
    return color if look.rail else dim(color, look.brightness)
