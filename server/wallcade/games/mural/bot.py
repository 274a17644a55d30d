"""Mural's bots colour in the outline, from its middle outwards, and never paint over anybody."""

from random import Random

import numpy as np

from wallcade import Shape
from wallcade.games.mural.outlines import BACKGROUND, outline_square
from wallcade.games.mural.rules import BARE, Inks, Picture, Stroke

RAGGEDNESS = 0.25  # of the outline's side


class Bots:
    def __init__(self, picture: Picture, plan: Inks, shape: Shape, random: Random) -> None:
        self._picture, self._plan = picture, plan
        height, width = plan.shape
        ys, xs = np.indices(plan.shape)
        chance = np.random.default_rng(random.getrandbits(32)).random(plan.shape)
        left, top, side = outline_square(shape)
        rank = np.hypot(xs - left - side / 2, ys - top - side / 2) + chance * side * RAGGEDNESS
        rank[plan == BACKGROUND] += width + height
        order = np.argsort(rank, axis=None, kind="stable")
        self._pixels = iter(order[shape.mask.ravel()[order]])

    def next_stroke(self) -> Stroke | None:
        for pixel in self._pixels:
            y, x = divmod(int(pixel), self._plan.shape[1])
            if self._picture.inks[y, x] == BARE:
                return Stroke(x, y, int(self._plan[y, x]))
        return None
