"""Where things stand on a wall: the court, and a castle in each of its corners.

A castle is planned from its own corner, and mirrored into the others. At 18x18:

    . . . B . s      C  the core
    . C . B . s      B  bricks
    . . . B . s      s  the shield's rail, from 0 at the side of the court
    B B B B . s         to 1 at its top or bottom
    . . . . . s
    s s s s s s
"""

from dataclasses import dataclass
from functools import lru_cache
from math import hypot, sqrt
from typing import NamedTuple

import numpy as np

from wallcade import Shape
from wallcade.kit.shape import Rect

Point = tuple[float, float]

SEATS = 4
ORIGINAL_PX = 18
SMALLEST_PX = 16
CASTLE_SHARE = 0.39  # the most of the court's side that one castle takes
MOST_HIDDEN = 0.3  # the share of a court that may be blocked: the ball cannot be seen there


class Plan(NamedTuple):
    """A castle's measures."""

    brick_px: int
    depth: int  # in bricks, from the corner to the castle's wall
    shield_px: int  # and the ball's diameter

    @property
    def reach_px(self) -> int:
        """From the corner to the outside of the rail. The ball just fits between wall and rail."""
        return (self.depth + 1) * self.brick_px + 2 * self.shield_px

    @property
    def rail_px(self) -> float:
        """How far the shield's centre goes along each of the rail's two legs."""
        return self.reach_px - self.shield_px


def plan_for(side_px: int) -> Plan:
    """Bricks are whole pixels, so between one size of brick and the next a castle has more."""
    brick_px = (side_px + 4) // ORIGINAL_PX
    depth = round(side_px / brick_px / 6)
    return Plan(brick_px, depth, round(depth * brick_px / 3))


@dataclass(frozen=True)
class Corner:
    """Turns a castle's own coordinates into the wall's."""

    x: int
    y: int
    way_x: int  # towards the middle: 1 or -1
    way_y: int
    plan: Plan

    def to_wall(self, x: float, y: float) -> Point:
        return self.x + x * self.way_x, self.y + y * self.way_y

    def from_wall(self, x: float, y: float) -> Point:
        return (x - self.x) * self.way_x, (y - self.y) * self.way_y

    @property
    def core(self) -> Rect:
        brick_px, depth, _ = self.plan
        return self._square(brick_px, brick_px, (depth - 2) * brick_px)

    @property
    def bricks(self) -> list[Rect]:
        px, depth, _ = self.plan
        cells = [(x, depth) for x in range(depth)] + [(depth, y) for y in range(depth, -1, -1)]
        return [self._square(x * px, y * px, px) for x, y in cells]

    def rail(self, place: float) -> Point:
        """The shield's centre at a place from 0 to 1."""
        half, leg = self.plan.shield_px / 2, self.plan.rail_px
        return self.to_wall(half + leg * min(2 * place, 1), half + leg * min(2 - 2 * place, 1))

    def place_towards(self, x: float, y: float) -> float:
        """The place on the rail that lies in a direction from the corner, in the castle's terms."""
        half, leg = self.plan.shield_px / 2, self.plan.rail_px
        near, far = sorted((max(x, 1e-9), max(y, 1e-9)))
        place = max(near / far * (half + leg) - half, 0) / leg / 2
        return place if x < y else 1 - place

    def _square(self, x: int, y: int, px: int) -> Rect:
        left = self.x + x if self.way_x > 0 else self.x - x - px
        top = self.y + y if self.way_y > 0 else self.y - y - px
        return left, top, px, px


class Court(NamedTuple):
    left: int
    top: int
    width: int
    height: int
    plan: Plan

    @property
    def center(self) -> Point:
        return self.left + self.width / 2, self.top + self.height / 2

    @property
    def diagonal_px(self) -> float:
        return hypot(self.width, self.height)

    @property
    def scale(self) -> float:
        """How many times larger than the original the court is."""
        return sqrt(self.width * self.height) / ORIGINAL_PX

    def corner(self, seat: int) -> Corner:
        """Seats go clockwise from the top left."""
        right, bottom = seat in (1, 2), seat in (2, 3)
        x, y = self.left + self.width * right, self.top + self.height * bottom
        return Corner(x, y, -1 if right else 1, -1 if bottom else 1, self.plan)


def whole_wall(width: int, height: int) -> Court:
    return Court(0, 0, width, height, plan_for(min(width, height)))


@lru_cache(maxsize=4)
def court_for(shape: Shape) -> Court | None:
    """The best court that shows all four castles and most of the space between them, if any."""
    width, height = shape.width, shape.height
    side = min(width, height)
    if shape.mask.all():
        return whole_wall(width, height)
    sums = np.pad((~shape.mask).cumsum(0).cumsum(1), ((1, 0), (1, 0)))
    courts = []
    for plan in sorted({plan_for(px) for px in range(SMALLEST_PX, side + 1)}):
        px = plan.reach_px
        clear = sums[px:, px:] - sums[:-px, px:] - sums[px:, :-px] + sums[:-px, :-px] == 0
        least = round(px / CASTLE_SHARE)
        for top in range(height - least + 1):
            # For each row that the lower castles might stand on, the columns clear in both.
            both = clear[top] & clear[top + least - px :]
            lefts = both.argmax(1)
            widths = (width - both[:, ::-1].argmax(1) - lefts) * both.any(1)
            heights = np.arange(least, least + len(both))
            areas = widths * (widths >= least) * heights
            bottoms, rights = top + heights, lefts + widths
            hidden = sums[bottoms, rights] - sums[bottoms, lefts] - sums[top, rights]
            areas *= hidden + sums[top, lefts] <= areas * MOST_HIDDEN
            row = int(areas.argmax())
            if areas[row]:
                courts.append(Court(int(lefts[row]), top, int(widths[row]), least + row, plan))
    return max(courts, key=_worth, default=None)


def _worth(court: Court) -> tuple[float, bool]:
    """A court should be large, and so should its castles, up to the size that suits it."""
    suited = plan_for(max(min(court.width, court.height), SMALLEST_PX))
    reach_px = min(court.plan.reach_px, suited.reach_px)
    return court.width * court.height * sqrt(reach_px), court.plan == suited
