"""The frame codec, as docs/contributors/protocol.md describes it.

A whole picture is zlib of RGB bytes, row by row from the top left. A change from one picture to
another is raw deflate of a bit for each pixel, and then of what to add to each pixel that differs.
"""

import zlib

import numpy as np
from numpy.typing import NDArray

Frame = NDArray[np.uint8]  # of shape (height, width, 3)

ZLIB_LEVEL = 1  # frames are mostly black, so the fastest level is nearly the smallest
CHANGE_LEVEL = 4  # a change is short, so a little more effort costs little
COLOR_STEP = 16  # between the levels of a channel, in a picture with fewer colours

_COARSE_LEVELS = bytes(
    min(round(level / COLOR_STEP) * COLOR_STEP, 256 - COLOR_STEP) for level in range(256)
)

# After gamma, an LED is dark below about 6% of full level. So the lower half of the brightness
# setting is mapped to the range from DIMMEST to a half.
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


def encode_change(before: bytes, after: bytes) -> bytes:
    """How one picture's RGB bytes differ from those of another of the same size."""
    if before == after:
        return b""
    steps = (np.frombuffer(after, np.uint8) - np.frombuffer(before, np.uint8)).reshape(-1, 3)
    differs = (steps[:, 0] | steps[:, 1] | steps[:, 2]) != 0
    plain = np.packbits(differs).tobytes() + steps.compress(differs, axis=0).tobytes()
    return zlib.compress(plain, CHANGE_LEVEL, -zlib.MAX_WBITS)


def apply_change(before: bytes, change: bytes) -> bytes:
    """The RGB bytes after the change. Raises ValueError if it does not fit the picture."""
    if not change:
        return before
    count = len(before) // 3
    mask_bytes, inflater = (count + 7) // 8, zlib.decompressobj(-zlib.MAX_WBITS)
    try:
        plain = np.frombuffer(inflater.decompress(change, mask_bytes + len(before) + 1), np.uint8)
    except zlib.error as error:
        raise ValueError(f"the change is not deflate data: {error}") from error
    places = np.flatnonzero(np.unpackbits(plain[:mask_bytes])[:count])
    if not inflater.eof or len(plain) != mask_bytes + 3 * len(places):
        raise ValueError(f"the change is not one of a picture of {count} pixels")
    after = np.frombuffer(before, np.uint8).reshape(-1, 3).copy()
    after[places] += plain[mask_bytes:].reshape(-1, 3)
    return after.tobytes()


def changed(frame: Frame, change: bytes) -> Frame:
    """`apply_change` for a frame. The result is read-only."""
    return np.frombuffer(apply_change(frame.tobytes(), change), np.uint8).reshape(frame.shape)


def with_fewer_colors(rgb: bytes) -> bytes:
    return rgb.translate(_COARSE_LEVELS)


def encode_for_displays(frame: Frame, brightness: float) -> tuple[bytes, bytes | None]:
    """Encode the frame for screens, and dimmed for LEDs.

    The second is None if they are the same.
    """
    dimmed = for_leds(frame, brightness)
    return encode(frame), None if dimmed is frame else encode(dimmed)


def for_leds(frame: Frame, brightness: float) -> Frame:
    """The frame dimmed to the owner's brightness. Only a brightness of 0 makes it dark."""
    if brightness >= 1:
        return frame
    share = max(brightness, DIMMEST + brightness * (1 - 2 * DIMMEST)) if brightness > 0 else 0
    return (frame * share).astype(np.uint8)
