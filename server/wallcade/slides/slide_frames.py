"""Reads the owner's pictures and GIFs into frames, and fits those to a wall."""

import io
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from math import ceil

import msgspec
import numpy as np
from msgspec import Struct
from PIL import Image

from wallcade.arcade.screens.slide import Fit
from wallcade.media import photos
from wallcade.media.decoding_cost import is_moving
from wallcade.slides import dark_ink
from wallcade_shared import frames
from wallcade_shared.mistakes import Mistake

KEPT_SIDE_PX = 1024
LOGO_SIDE_PX = 512
MAX_FRAMES = 2000  # in an uploaded file
MAX_MOVING_PIXELS = 500_000_000  # in all of its frames
KEPT_FRAMES = 300  # a longer GIF has frames left out evenly
KEPT_PIXELS = 4_000_000  # in all the kept frames together
# As in browsers, a frame that is shorter than the minimum is shown for the default time.
MIN_FRAME_MS, DEFAULT_FRAME_MS = 20, 100


class SlideFrames(Struct, frozen=True):
    """A picture's frames. Pictures are stored in this form, so they can be fitted to any wall."""

    size: tuple[int, int]
    frames: list[bytes]  # each encoded
    ends_ms: list[int]  # when each frame ends, from the start

    def frame_at(self, seconds: float) -> bytes:
        return self.frames[bisect_right(self.ends_ms, seconds * 1000 % self.ends_ms[-1])]


class _Times(Struct):
    ends_ms: list[int]


def playing_ms(stored: bytes) -> int:
    """Return how long encoded `SlideFrames` play, without copying the frames."""
    return msgspec.msgpack.decode(stored, type=_Times).ends_ms[-1]


def read(content: bytes) -> SlideFrames:
    """Decode a picture: upright, on black, shrunk and without metadata. Raises Mistake."""
    with photos.opened(content) as photo:
        count = getattr(photo, "n_frames", 1) if is_moving(photo) else 1
        if count > MAX_FRAMES:
            raise Mistake(f"over {MAX_FRAMES:,} frames. Save a shorter copy.")
        # A moving PNG may start with a still, for programs that cannot play it.
        first = 1 if count > 1 and photo.info.get("default_image") else 0
        sizes, encoded, lengths_ms = set(), [], []
        for image, length_ms in _kept_frames(photo, first, count - first):
            sizes.add(image.size)
            encoded.append(_encode(_on_black(dark_ink.lit(image))))
            lengths_ms.append(length_ms)
    if len(sizes) > 1:
        raise Mistake("its frames differ in size. Save a copy in which they do not.")
    return SlideFrames(sizes.pop(), encoded, [*accumulate(lengths_ms)])


def read_logo(content: bytes) -> bytes:
    """Decode a logo into a small PNG without its empty margins. Raises Mistake."""
    with photos.opened(content) as photo:
        image = photos.upright(photo, KEPT_SIDE_PX)
    if not (inked := image.getbbox()):
        raise Mistake("the picture is wholly transparent. Check the file.")
    logo = dark_ink.lit(image).crop(inked)
    logo.thumbnail((LOGO_SIDE_PX, LOGO_SIDE_PX))
    logo.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def fitted(picture: SlideFrames, size: tuple[int, int], fit: Fit) -> SlideFrames:
    step = ceil(len(picture.frames) * size[0] * size[1] / KEPT_PIXELS)
    starts = range(0, len(picture.frames), step)
    images = (Image.fromarray(frames.decode(picture.frames[at], *picture.size)) for at in starts)
    ends_ms = [picture.ends_ms[min(at + step, len(picture.frames)) - 1] for at in starts]
    return SlideFrames(size, [_encode(_fitted(image, size, fit)) for image in images], ends_ms)


def _kept_frames(photo: Image.Image, first: int, count: int) -> Iterator[tuple[Image.Image, int]]:
    """Yield each kept frame and its length in ms, which includes the frames skipped after it."""
    step = ceil(count / KEPT_FRAMES)
    # A whole divisor keeps enlarged pixel art sharp.
    shrink = ceil((ceil(count / step) * photo.width * photo.height / KEPT_PIXELS) ** 0.5)
    side_px = KEPT_SIDE_PX if count == 1 else min(ceil(max(photo.size) / shrink), KEPT_SIDE_PX)
    length_ms = 0
    for index in range(count):
        if first + index:
            photo.seek(first + index)
        if count * photo.width * photo.height > MAX_MOVING_PIXELS:
            limit = MAX_MOVING_PIXELS // 10**6
            width = int((MAX_MOVING_PIXELS / count * photo.width / photo.height) ** 0.5)
            advice = f"Save a shorter copy, or one at most {width} pixels wide."
            raise Mistake(f"over {limit} megapixels in all its frames. {advice}")
        if index % step == 0:
            image, length_ms = photos.upright(photo, side_px), 0
        else:
            photo.load()  # a WebP tells its frame's length only then
        given_ms = round(photo.info.get("duration", 0))
        length_ms += given_ms if given_ms >= MIN_FRAME_MS else DEFAULT_FRAME_MS
        if (index + 1) % step == 0 or index + 1 == count:
            yield image, length_ms


def _on_black(image: Image.Image) -> Image.Image:
    flat = Image.new("RGB", image.size)
    flat.paste(image, mask=image)
    return flat


def _fitted(image: Image.Image, size: tuple[int, int], fit: Fit) -> Image.Image:
    scale = (max if fit == "fill" else min)(size[0] / image.width, size[1] / image.height)
    if scale >= 1:  # pixel art, whose pixels should stay square and equal
        scale = ceil(scale) if fit == "fill" else int(scale)
    width, height = (max(round(side * scale), 1) for side in image.size)
    shown = min(width, size[0]), min(height, size[1])
    left, top = (width - shown[0]) // 2, (height - shown[1]) // 2
    across, down = image.width / width, image.height / height
    right, bottom = (left + shown[0]) * across, (top + shown[1]) * down
    box = left * across, top * down, min(right, image.width), min(bottom, image.height)
    wall = Image.new("RGB", size)
    corner = (size[0] - shown[0]) // 2, (size[1] - shown[1]) // 2
    wall.paste(image.resize(shown, Image.Resampling.BOX, box), corner)
    return wall


def _encode(image: Image.Image) -> bytes:
    return frames.encode(np.asarray(image))
