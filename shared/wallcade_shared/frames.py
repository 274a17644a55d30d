"""The frame codec: a picture as zlib of RGB bytes, row by row from the top left."""

import zlib

import numpy as np
from numpy.typing import NDArray

Frame = NDArray[np.uint8]  # of shape (height, width, 3)

ZLIB_LEVEL = 1  # frames are mostly black, so the fastest level is nearly the smallest

# Gamma leaves an LED dark below about 6%, so the lower half of the range is squeezed above this.
DIMMEST = 0.16


def encode(frame: Frame) -> bytes:
    return zlib.compress(frame.tobytes(), ZLIB_LEVEL)


def decode(pixels: bytes, width: int, height: int) -> Frame:
    """Return a read-only frame, or raise ValueError if `pixels` is not one of this size."""
    size = width * height * 3
    try:
        raw = zlib.decompressobj().decompress(pixels, size + 1)
    except zlib.error as error:
        raise ValueError(f"the pixels are not zlib data: {error}") from error
    if len(raw) != size:
        raise ValueError(f"the pixels are not those of a {width}x{height} wall")
    return np.frombuffer(raw, np.uint8).reshape(height, width, 3)


def encode_for_displays(frame: Frame, brightness: float) -> tuple[bytes, bytes | None]:
    """The frame for screens, and for LEDs unless the owner's brightness leaves that the same."""
    dimmed = for_leds(frame, brightness)
    return encode(frame), None if dimmed is frame else encode(dimmed)


def for_leds(frame: Frame, brightness: float) -> Frame:
    """The frame at the owner's brightness, of which only 0 is dark."""
    if brightness >= 1:
        return frame
    share = max(brightness, DIMMEST + brightness * (1 - 2 * DIMMEST)) if brightness > 0 else 0
    return (frame * share).astype(np.uint8)
