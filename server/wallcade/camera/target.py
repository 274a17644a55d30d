"""Reads the photo of the surface over which the camera view lays the game."""

import hashlib
import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from PIL import Image, ImageChops, ImageFilter

from wallcade.media import photos
from wallcade.settings.model import Point
from wallcade_shared.mistakes import Mistake

MIN_SIDE_PX = 64
SERVED_SIDE_PX = 1600
# A photo is blank if, when shrunk to this size, less than this share of its pixels differ by this
# many levels from their neighbours.
SAMPLE_SIDE_PX, MIN_DETAIL_LEVELS, MIN_DETAIL_SHARE = 240, 4, 0.002
BLANK = "too plain to track, as it shows no detail. Take it in good light, with more around it."

Corners = tuple[Point, Point, Point, Point]  # clockwise from the wall's top left

WHOLE_PHOTO: Corners = ((0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0))


class Photo(Struct, frozen=True):
    """A decoded photo. An uploaded photo is also stored in this form."""

    jpeg: bytes  # upright, shrunk, and without metadata, which may reveal the location
    digest: str  # of `jpeg`
    size: tuple[int, int]  # of the original, upright
    is_blank: bool


class Target(NamedTuple):
    photo: Photo
    corners: Corners  # as fractions


def read_photo(source: Path | bytes) -> Photo:
    """Decode a photo, or raise Mistake.

    Call it only in the side process, as it needs much memory.
    """
    upright, size = _read(source)
    upright.save(file := io.BytesIO(), "JPEG", quality=90)
    jpeg = file.getvalue()
    return Photo(jpeg, hashlib.sha256(jpeg).hexdigest()[:16], size, _is_blank(upright))


def aim(photo: Photo, corners: Corners | None) -> Target:
    """Make a target from corners in pixels.

    Raises Mistake unless they outline a wall in the photo.
    """
    if corners is None:
        return Target(photo, WHOLE_PHOTO)
    width, height = photo.size
    how = f"Give pixels of the upright {width}x{height} photo, clockwise from the wall's top left."
    if not all(0 <= x <= width and 0 <= y <= height for x, y in corners):
        raise Mistake(f"a corner lies outside the photo. {how}", field="ar.corners")
    for whole, unit in ((1, "fractions"), (100, "percentages")):
        if max(map(max, corners)) <= whole < max(photo.size) / 2:
            raise Mistake(f"these look like {unit}. {how}", field="ar.corners")
    for index, (cx, cy) in enumerate(corners):
        (ax, ay), (bx, by) = corners[index - 2], corners[index - 1]
        if (bx - ax) * (cy - by) - (by - ay) * (cx - bx) <= 0:
            raise Mistake(f"these are out of order. {how}", field="ar.corners")
    a, b, c, d = ((x / width, y / height) for x, y in corners)
    return Target(photo, (a, b, c, d))


def target_warnings(photo: Photo, corners: Corners | None) -> Iterator[str]:
    """Yield warnings about a target that works, but is probably not what the owner meant."""
    if photo.is_blank:
        yield f"ar.target: {BLANK}"
    if corners and (first := _top_left(corners)):
        turned = "upside down" if first == 2 else "on its side"
        x, y = corners[first]
        yield (
            f"ar.corners: the first is not the top left one, so the game will be {turned}. "
            f"Unless that is meant, start with [{x:g}, {y:g}]."
        )


def _read(source: Path | bytes) -> tuple[Image.Image, tuple[int, int]]:
    """The photo ready to serve, and the size that it has when upright."""
    with photos.opened(source) as photo:
        width, height = photos.upright_size(photo)
        if min(width, height) < MIN_SIDE_PX:
            raise Mistake(f"only {width}x{height} pixels. Use the photo at its full size.")
        upright = photos.upright(photo, SERVED_SIDE_PX)
    flat = Image.new("RGB", upright.size, "white")
    flat.paste(upright, mask=upright)
    return flat, (width, height)


def _is_blank(photo: Image.Image) -> bool:
    """Detect a photo with no detail at all. Only the browser's tracker can judge the others."""
    sample = photo.convert("L")
    sample.thumbnail((SAMPLE_SIDE_PX, SAMPLE_SIDE_PX))
    levels = ImageChops.difference(sample, sample.filter(ImageFilter.BoxBlur(2))).histogram()
    return sum(levels[MIN_DETAIL_LEVELS:]) < MIN_DETAIL_SHARE * sum(levels)


def _top_left(corners: Corners) -> int:
    """Return the index of the top left corner, from which the rows run most nearly rightwards."""

    def rightwards(first: int) -> float:
        a, b, c, d = (complex(*corners[(first + step) % 4]) for step in range(4))
        return sum(edge.real / abs(edge) for edge in (b - a, c - d))

    return max(range(4), key=rightwards)
