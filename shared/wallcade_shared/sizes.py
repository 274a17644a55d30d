"""The limits on a wall's size, and the `--size` flag."""

import re

from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import MAX_WALL_CELLS, MAX_WALL_SIDE

SIZE_LIMITS = f"at most {MAX_WALL_SIDE} pixels wide or high, and {MAX_WALL_CELLS:,} pixels in all"


def is_within_limits(width: int, height: int) -> bool:
    sides = width, height
    return min(sides) >= 1 and max(sides) <= MAX_WALL_SIDE and width * height <= MAX_WALL_CELLS


def parse_size(size: str) -> tuple[int, int]:
    if sides := re.fullmatch(r"\s*(\d{1,9})\s*[xX\u00d7*]\s*(\d{1,9})\s*", size):
        width, height = int(sides[1]), int(sides[2])
        if is_within_limits(width, height):
            return width, height
    raise Mistake(
        f"--size: `{size}` is not a size. Give WIDTHxHEIGHT, such as 32x32, "
        f"each from 1 to {MAX_WALL_SIDE}, with at most {MAX_WALL_CELLS:,} pixels in all."
    )
