"""Writes frames as a GIF that looks like a wall of LEDs."""

import io
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image

from wallcade.arcade.flashes import FlashLimiter
from wallcade.kit.wall import Wall
from wallcade_shared import masks
from wallcade_shared.frames import Frame
from wallcade_shared.masks import Mask
from wallcade_shared.mistakes import Mistake

FRAME_S = 0.05
MAX_SECONDS = 60
SIDE_PX = 384  # of the longer side, roughly
GAP = np.uint8(255)  # the palette's last entry, which is black
LEAST_PITCH_PX = 2
UNLIT = 14  # the grey of an LED that is off


class Gif:
    """Keeps the first minute, at 20 frames a second, with flashes limited as on the wall."""

    def __init__(self, path: Path, wall: Wall, dt: float) -> None:
        if not path.parent.is_dir() or path.is_dir():
            raise Mistake(f"--gif: cannot write {path}. Name a file in a folder that exists.")
        self._path = path
        self._wall = wall
        self._dt = dt
        self._limiter = FlashLimiter(wall.width, wall.height, dt, wall.missing)
        self._frames: list[Frame] = []
        self._seconds = 0.0

    def add(self, frame: Frame) -> None:
        """Add a tick's frame."""
        if self._seconds >= MAX_SECONDS:
            return
        frame = self._limiter.limit(frame)
        self._seconds += self._dt
        while len(self._frames) * FRAME_S < self._seconds:
            self._frames.append(frame)

    def save(self) -> None:
        if not self._frames:
            raise Mistake("--gif: there is nothing to write, because the round has no frames.")
        try:
            self._path.write_bytes(encode(self._frames, self._wall))
        except OSError as error:
            raise Mistake(f"--gif: cannot write {self._path}: {error.strerror}.") from error


def encode(frames: Iterable[Frame], wall: Wall) -> bytes:
    """Encode frames that are `FRAME_S` apart."""
    missing = masks.decode(wall.missing, wall.width, wall.height)
    file, images = io.BytesIO(), (as_leds(frame, missing) for frame in frames)
    next(images).save(
        file, "GIF", save_all=True, append_images=images, duration=FRAME_S * 1000, loop=0
    )
    return file.getvalue()


def as_leds(frame: Frame, missing: Mask | None = None) -> Image.Image:
    """An enlarged picture in which each pixel is a round lamp, unless its LED is `missing`."""
    height, width, _ = frame.shape
    pitch = max(SIDE_PX // max(width, height), LEAST_PITCH_PX)
    offsets = np.arange(pitch) - (pitch - 1) / 2
    lamp = np.hypot(offsets[:, None], offsets) <= max(pitch * 0.45, 0.75)
    # The palette is chosen before enlarging, which is far quicker. Median cut keeps the colours
    # exact when they all fit in the palette.
    small = Image.fromarray(np.maximum(frame, UNLIT)).quantize(255, Image.Quantize.MEDIANCUT)
    cells = np.asarray(small) if missing is None else np.where(missing, GAP, np.asarray(small))
    indices = cells.repeat(pitch, axis=0).repeat(pitch, axis=1)
    image = Image.fromarray(np.where(np.tile(lamp, (height, width)), indices, GAP))
    colors = (small.getpalette() or [])[: 255 * 3]
    image.putpalette(colors + [0] * (256 * 3 - len(colors)))
    return image
