"""Sprites shown in turn, and the title card that a game makes of them."""

import inspect
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence

from wallcade.kit.assets import asset
from wallcade.kit.colors import GOLD, Color
from wallcade.kit.drawing.canvas import Canvas, clamp
from wallcade.kit.drawing.sprite import Sprite

FRAME_S = 0.1  # also what browsers give a GIF's frame that names no time
DRAWN_FRAME_S = 0.05


class Animation:
    """Sprites that take `frame_s` each, round and round."""

    def __init__(self, frames: Iterable[Sprite], frame_s: float = FRAME_S) -> None:
        self._frames = list(frames)
        if not self._frames or not all(isinstance(frame, Sprite) for frame in self._frames):
            raise ValueError("An animation needs a list of sprites, such as sheet.split(8, 8).")
        if not frame_s > 0:
            raise ValueError(f"`frame_s` must be above 0 seconds, not {frame_s!r}.")
        self._ends = [frame_s * (index + 1) for index in range(len(self._frames))]

    @staticmethod
    def load(path: str | Path) -> "Animation":
        """Read a GIF, with its timing. The path is relative to the file that calls this."""
        frames, times = [], []
        with Image.open(asset(inspect.stack(0)[1].filename, path)) as image:
            for frame in ImageSequence.Iterator(image):
                frames.append(Sprite.from_array(np.array(frame.convert("RGBA"))))
                times.append(frame.info.get("duration", 0) / 1000 or FRAME_S)
        animation = Animation(frames)
        animation._ends = list(accumulate(times))
        return animation

    @staticmethod
    def drawn(
        draw: Callable[[Canvas, float], None], width: int, height: int, seconds: float
    ) -> "Animation":
        """Record `draw(canvas, seconds)` now, once. What it leaves black is clear."""
        frames = []
        for index in range(round(seconds / DRAWN_FRAME_S)):
            canvas = Canvas(width, height)
            draw(canvas, index * DRAWN_FRAME_S)
            frames.append(Sprite.from_array(canvas.pixels))
        return Animation(frames, DRAWN_FRAME_S)

    @property
    def seconds(self) -> float:
        return self._ends[-1]

    def at(self, seconds: float) -> Sprite:
        return self._frames[bisect_right(self._ends, seconds % self.seconds) % len(self._frames)]


@dataclass(frozen=True)
class TitleCard:
    """Declared on a game's class, under any name: the art that goes with its title.

    It holds only pictures, so the arcade can show it without running any of the game's code.
    """

    art: Sprite | Animation
    color: Color = GOLD  # of the title

    def __post_init__(self) -> None:
        if not isinstance(self.art, Sprite | Animation):
            raise TypeError(
                f"A title card's art must be a Sprite or an Animation, not {self.art!r}."
            )
        object.__setattr__(self, "color", clamp(self.color))


def title_card_of(game: type) -> TitleCard | None:
    declared = (value for kind in game.__mro__ for value in vars(kind).values())
    return next((value for value in declared if isinstance(value, TitleCard)), None)
