"""The codec for a set of cells, such as those of a wall that have no LED.

It is zlib of one bit for each cell, row by row from the top left, with the first cell in the
highest bit of the first byte. An empty set is no bytes at all.
"""

import zlib

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]  # of shape (height, width)


def encode(mask: Mask) -> bytes:
    return zlib.compress(np.packbits(mask).tobytes()) if mask.any() else b""


def decode(cells: bytes, width: int, height: int) -> Mask:
    """Raises ValueError if `cells` is not a mask of this size."""
    if not cells:
        return np.zeros((height, width), np.bool_)
    size = (width * height + 7) // 8
    try:
        packed = zlib.decompressobj().decompress(cells, size + 1)
    except zlib.error as error:
        raise ValueError(f"the cells are not zlib data: {error}") from error
    if len(packed) != size:
        raise ValueError(f"the cells are not those of a {width}x{height} grid")
    bits = np.unpackbits(np.frombuffer(packed, np.uint8), count=width * height)
    return bits.view(np.bool_).reshape(height, width)
