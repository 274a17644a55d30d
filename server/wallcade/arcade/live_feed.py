"""The live input's picture, and the fades between it and the wall's own."""

import numpy as np

from wallcade.arcade.events import LivePicture
from wallcade.kit.wall import Wall
from wallcade_shared.frames import Frame

FADE_S = 0.4  # short enough to show a game fully within half a second of the first join


class LiveFeed:
    """Owns the newest picture of the stream, and the frame that is being faded from."""

    def __init__(self, wall: Wall, dt: float) -> None:
        self.shown: Frame | None = None  # the live picture that this step shows, if any
        self._size = wall.width, wall.height
        self._dt = dt
        self._newest: Frame | None = None
        self._last: Frame = np.zeros((wall.height, wall.width, 3), np.uint8)  # on the LEDs
        self._outgoing = self._last
        self._faded_s = FADE_S

    @property
    def is_on(self) -> bool:
        return self.shown is not None

    def take(self, event: LivePicture) -> None:
        self._newest = None
        if event.pixels is not None and event.size == self._size:
            self._newest = np.frombuffer(event.pixels, np.uint8).reshape(self._last.shape)

    def advance(self, may_show: bool) -> None:
        was_on, self.shown = self.is_on, self._newest if may_show else None
        if self.is_on != was_on:
            self._outgoing, self._faded_s = self._last.copy(), 0.0

    def fade(self, frame: Frame, is_dark: bool) -> Frame:
        """Apply the fade. Call this for every frame. Blacked-out or released LEDs do not fade."""
        if is_dark:
            self._last[:], self._faded_s = 0, FADE_S
            return frame
        self._faded_s += self._dt
        if (share := self._faded_s / FADE_S) < 1:
            frame = (self._outgoing * (1 - share) + frame * share).round().astype(np.uint8)
        self._last[:] = frame
        return frame
