"""Mural's bots colour in the outline, from its middle outwards, and never paint over anybody."""

from random import Random

import numpy as np

from wallcade import Shape
from wallcade.games.mural.outlines import BACKGROUND
from wallcade.games.mural.rules import BARE, Inks, Picture, Stroke

RAGGEDNESS = 0.25  # of the wall's shorter side


class Bots:
    def __init__(self, picture: Picture, plan: Inks, shape: Shape, random: Random) -> None:
        self._picture, self._plan = picture, plan
        height, width = plan.shape
        ys, xs = np.indices(plan.shape)
        chance = np.random.default_rng(random.getrandbits(32)).random(plan.shape)
        turn = np.hypot(xs - width / 2, ys - height / 2) + chance * min(plan.shape) * RAGGEDNESS
        turn[plan == BACKGROUND] += width + height
        order = np.argsort(turn, axis=None, kind="stable")
        self._pixels = iter(order[shape.mask.ravel()[order]])

    def next_stroke(self) -> Stroke | None:
        for pixel in self._pixels:
            y, x = divmod(int(pixel), self._plan.shape[1])
            if self._picture.inks[y, x] == BARE:
                return Stroke(x, y, int(self._plan[y, x]))
        return None
