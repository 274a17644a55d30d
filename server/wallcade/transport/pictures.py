"""Sends pictures as changes, each encoded once for all the clients that hold the same picture.

A connection is an ordered stream, so its client holds the last picture that was written to it.
The connection refers to that `Picture`, and the next change is made from there, however many ticks
it has skipped. Whenever no change can be made, it is sent the `state`, which stands alone.
"""

import zlib
from collections import deque

from wallcade.transport import wire
from wallcade_shared import frames
from wallcade_shared.protocol import Change, State

KEPT_PICTURES = 300
KEPT_BYTES = 4_000_000  # of RGB in those pictures; each may have as much again in fewer colours
ENCODED_BYTES_PER_TICK = 100_000  # of RGB compared, which bounds the CPU that clients can ask for
MIN_CHANGES_PER_TICK, MAX_CHANGES_PER_TICK = 4, 16


class Picture:
    """One tick's picture. It is given in either form, and works out the other when asked."""

    __slots__ = ("_coarse", "_pixels", "_rgb", "_state", "is_dropped", "tick")

    def __init__(self, tick: int, pixels: bytes = b"", rgb: bytes = b"") -> None:
        self.tick = tick
        self.is_dropped = False
        self._pixels, self._rgb, self._state = pixels, rgb, b""
        self._coarse: Picture | None = None

    @property
    def pixels(self) -> bytes:
        """As in `state`."""
        self._pixels = self._pixels or zlib.compress(self._rgb, frames.ZLIB_LEVEL)
        return self._pixels

    @property
    def rgb(self) -> bytes:
        self._rgb = self._rgb or zlib.decompress(self._pixels)
        return self._rgb

    @property
    def state(self) -> bytes:
        """The message that stands alone."""
        self._state = self._state or wire.event("state", State(self.tick, self.pixels))
        return self._state

    @property
    def coarse(self) -> "Picture":
        """The same in fewer colours."""
        if self._coarse is None:
            self._coarse = Picture(self.tick, rgb=frames.with_fewer_colors(self.rgb))
        return self._coarse

    def copy(self) -> "Picture":
        return Picture(self.tick, self._pixels, self._rgb)

    def drop_encodings(self) -> None:
        """Keep only its RGB, which is all that a change from it needs."""
        self._rgb, self._pixels, self._state = self.rgb, b"", b""

    def drop(self) -> None:
        """Free its memory, though stalled connections may still refer to it."""
        self.is_dropped, self._pixels, self._rgb, self._state = True, b"", b"", b""
        if self._coarse:
            self._coarse.drop()


class PictureStream:
    """Owns the newest picture, the recent ones that clients may hold, and the changes between."""

    def __init__(self) -> None:
        self.newest: Picture | None = None
        self._kept: deque[Picture] = deque()
        self._made: dict[tuple[Picture | None, bool], tuple[bytes, Picture]] = {}
        self._encoded = 0

    def show(self, picture: Picture | None) -> None:
        self.newest = picture and picture.copy()  # since ours will be dropped
        self._made.clear()
        self._encoded = 0

    def forget(self) -> None:
        """The next picture goes whole to all, since it may have as many pixels in another shape."""
        self.show(None)
        while self._kept:
            self._kept.pop().drop()

    def message(self, held: Picture | None, coarse: bool = False) -> tuple[bytes, Picture | None]:
        """Return the message that brings a client up to date, and the picture that it then holds.

        With `coarse`, that picture may have fewer colours.
        """
        if (newest := self.newest) is None:
            return b"", held
        if made := self._made.get((held, coarse)):
            return made
        if not self._made:
            self._keep(newest)
        made = self._change(held, newest, coarse) or (newest.state, newest)
        self._made[held, coarse] = made
        return made

    def _keep(self, picture: Picture) -> None:
        if self._kept:
            self._kept[-1].drop_encodings()
        self._kept.append(picture)
        room = min(KEPT_BYTES // len(picture.rgb), KEPT_PICTURES)
        while len(self._kept) > room:
            self._kept.popleft().drop()

    def _change(
        self, held: Picture | None, newest: Picture, coarse: bool
    ) -> tuple[bytes, Picture] | None:
        size = len(newest.rgb)
        if held is None or held.is_dropped or len(held.rgb) != size:
            return None
        allowed = max(ENCODED_BYTES_PER_TICK // size, MIN_CHANGES_PER_TICK)
        if self._encoded >= min(allowed, MAX_CHANGES_PER_TICK):
            return None
        self._encoded += 1
        target = newest.coarse if coarse else newest
        change = frames.encode_change(held.rgb, target.rgb)
        if len(change) >= len(newest.pixels):
            return None
        return wire.event("change", Change(newest.tick, change, coarse)), target
