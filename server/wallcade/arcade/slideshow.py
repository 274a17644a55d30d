"""Plays the owner's slides in turn."""

from collections.abc import Callable, Iterator
from itertools import count, takewhile
from math import inf

import numpy as np

from wallcade.arcade.events import SlidePicture
from wallcade.arcade.screens import slide as slides
from wallcade.arcade.screens.clock import LocalTime
from wallcade.arcade.screens.slide import Slide
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import Phrasebook
from wallcade_shared import frames
from wallcade_shared.frames import Frame

FADE_S = 0.6
# The longest that a slide delays the next round, unless its text needs longer.
BETWEEN_ROUNDS_S = 10.0


class Slideshow:
    """Owns the slides, and whose turn it is.

    A GIF is too large to cross the pipe within a tick. So each step says which moment of which
    picture is `wanted`, and the next step brings that one frame as `picture`.
    """

    def __init__(self, wall: Wall, dt: float) -> None:
        self.slides: tuple[Slide, ...] = ()
        self.picture: SlidePicture | None = None
        self.wanted: tuple[str, float] | None = None  # a slide's id, and the seconds into it
        self.is_on = False  # whether this step's picture is a slide
        self.now: LocalTime | None = None  # for a clock
        self.words = Phrasebook()
        self._wall = wall
        self._dt = dt
        self._last = ""  # the id of the slide that was begun last
        self._place = 0  # the index that this slide had when it began

    def begin_step(self) -> None:
        self.wanted, self.is_on = None, False

    def without_end(self, is_wanted: Callable[[], bool]) -> Iterator[Frame]:
        """Yield slides for ever while `is_wanted` returns true, and dark frames otherwise."""
        while True:
            if is_wanted():
                yield from takewhile(lambda _: is_wanted(), self.next_slide(may_stay=True))
            yield self._dark()

    def next_slide(self, most_s: float = inf, may_stay: bool = False) -> Iterator[Frame]:
        """A frame for each tick of one slide. It follows edits, and ends if it is removed.

        With `may_stay`, a slide that is the only one stays on until another is added.
        """
        if not self.slides:
            return
        ids = [slide.id for slide in self.slides]
        self._place = (ids.index(self._last) + 1 if self._last in ids else self._place) % len(ids)
        self._last, stays_s = ids[self._place], 0.0
        for tick in count():
            seconds = tick * self._dt
            slide = next((slide for slide in self.slides if slide.id == self._last), None)
            if slide is None:
                return
            if may_stay and len(self.slides) == 1:
                stays_s = seconds + FADE_S
            lasts_s = max(min(slide.seconds, most_s), slides.least_s(slide, self._wall), stays_s)
            if seconds >= lasts_s:
                return
            frame, self.is_on = self._draw(slide, seconds), True
            light = round(min(seconds, lasts_s - seconds) / FADE_S * 256)
            yield frame if light >= 256 else (frame.astype(np.uint16) * light >> 8).astype(np.uint8)

    def _draw(self, slide: Slide, seconds: float) -> Frame:
        width, height = self._wall.width, self._wall.height
        if slide.kind != "picture":
            return slides.draw(slide, self._wall, seconds, self.now, self.words)
        self.wanted, picture = (slide.id, seconds + self._dt), self.picture
        if picture and (picture.slide, picture.size) == (slide.id, (width, height)):
            return frames.decode(picture.pixels, width, height)
        return self._dark()

    def _dark(self) -> Frame:
        return np.zeros((self._wall.height, self._wall.width, 3), np.uint8)
