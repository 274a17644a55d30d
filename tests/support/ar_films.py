"""Films of a flat surface from a hand-held camera, with the true corners of every frame."""

import math
import tempfile
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from tests.support.harness import ROOT
from wallcade.camera.poster import write_poster

WIDTH, HEIGHT, FPS = 640, 360, 30
FOCAL_PX = 520
EXPOSURE_S = 1 / 60
NOISE_LEVELS = 4
# Each frame carries its number in black and white squares along the top left edge.
STAMP_BITS, STAMP_PX = 10, 4
FACADE = ROOT / "examples" / "facade.jpg"


@dataclass(frozen=True)
class Shot:
    """Where the surface is at one moment, and what spoils the view of it."""

    size: float = 0.72  # as a share of the frame, seen straight on
    yaw_deg: float = 0
    pitch_deg: float = 0
    roll_deg: float = 0
    x_px: float = 0
    y_px: float = 0
    light: float = 1
    shadow: float = 0  # how much darker one side is than the other
    blur_px: float = 0.6
    passer: float | None = None  # how far across the frame someone has walked


def ordeal(t: float) -> Shot:
    """Twelve seconds that loop: tilt to 40°, changing light, a passer-by and two looks away."""
    turn = math.tau * t / 12
    away = _ease(t, 7.6, 8.1) - _ease(t, 8.8, 9.3) + _ease(t, 11.5, 12) + 1 - _ease(t, 0.3, 0.8)
    return Shot(
        size=0.68 + 0.1 * math.sin(2 * turn + 2),
        yaw_deg=40 * math.sin(turn),
        pitch_deg=18 * math.sin(2 * turn),
        roll_deg=7 * math.sin(3 * turn),
        x_px=55 * math.sin(3 * turn) + 1.5 * math.sin(19 * turn) + 720 * away,
        y_px=12 * math.cos(4 * turn) + 1.2 * math.sin(23 * turn),
        light=0.85 + 0.35 * math.sin(3 * turn) - (0.2 if 2 < t < 2.8 else 0),
        shadow=0.5 * math.sin(2 * turn),
        blur_px=0.9 + 0.5 * math.sin(5 * turn),
        passer=(t - 4.5) / 2.5 if 4 < t < 7.5 else None,
    )


def sway(t: float) -> Shot:
    """Two seconds that loop, of a phone held fairly still and to one side."""
    return Shot(yaw_deg=25 + 4 * math.sin(math.pi * t), x_px=10 * math.cos(math.pi * t))


def _ease(t: float, start: float, end: float) -> float:
    return (1 - math.cos(math.pi * min(1, max(0, (t - start) / (end - start))))) / 2


def facade() -> Image.Image:
    return Image.open(FACADE)


def poster() -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "poster.png")
        advice = write_poster(path, "https://example.org/ar", (52, 34))
        corners = tomllib.loads(advice[advice.index("[ar]") :])["ar"]["corners"]
        return Image.open(path).crop((*corners[0], *corners[2]))


def tiles(seed: int = 1) -> Image.Image:
    """Pale cladding with one motif on every tile. Only faint stains and three vents differ."""
    chance = np.random.default_rng(seed)
    picture = Image.new("L", (1040, 680), 150)
    pen = ImageDraw.Draw(picture)
    for x in range(0, picture.width, 80):
        for y in range(0, picture.height, 68):
            tone = 166 + round(chance.normal(0, 3))
            pen.rectangle([x + 2, y + 2, x + 77, y + 65], fill=tone)
            pen.polygon([(x + 14, y + 14), (x + 62, y + 22), (x + 30, y + 54)], fill=tone - 13)
    for x, y in chance.uniform((40, 40), (940, 600), (3, 2)):
        pen.rectangle([x, y, x + 60, y + 36], fill=128)
    stained = np.asarray(picture) + 3 * _clouds(chance, picture.size, (12, 40))
    return Image.fromarray(stained.astype(np.uint8)).convert("RGB")


def stone() -> Image.Image:
    """Mottled, with not one edge or corner."""
    grey = 120 + 11 * _clouds(np.random.default_rng(2), (900, 680), (6, 16, 40, 90))
    return Image.fromarray(grey.clip(0, 255).astype(np.uint8)).convert("RGB")


def _clouds(chance: np.random.Generator, size: tuple[int, int], grids: tuple[int, ...]):
    layers = (Image.fromarray(chance.normal(size=(n, n)).astype(np.float32)) for n in grids)
    return sum(np.asarray(layer.resize(size, Image.Resampling.BICUBIC)) for layer in layers)


def corners_of(shot: Shot, aspect: float) -> np.ndarray:
    """Where a pinhole camera sees the surface's corners, in pixels."""
    height = shot.size * min(HEIGHT, WIDTH / aspect)
    points = (
        np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * [aspect, 1, 0] * height / 2
    )
    for degrees, (a, b) in [
        (shot.yaw_deg, (0, 2)),
        (shot.pitch_deg, (1, 2)),
        (shot.roll_deg, (0, 1)),
    ]:
        turned = (points[:, a] + 1j * points[:, b]) * np.exp(1j * math.radians(degrees))
        points[:, a], points[:, b] = turned.real, turned.imag
    seen = points[:, :2] * FOCAL_PX / (FOCAL_PX + points[:, 2:])
    return seen + np.array([WIDTH / 2 + shot.x_px, HEIGHT / 2 + shot.y_px])


def film(
    path: Path, surface: Image.Image, script: Callable[[float], Shot], seconds: float
) -> np.ndarray:
    """Write a .y4m file for Chromium's fake camera, and return the corners of each frame."""
    chance = np.random.default_rng(0)
    aspect = surface.width / surface.height
    surface = surface.convert("YCbCr")
    surface.thumbnail((560, 560), Image.Resampling.LANCZOS)
    street = _street(chance)
    truth = []
    with path.open("wb") as video:
        video.write(f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F{FPS}:1 Ip A1:1 C420jpeg\n".encode())
        for number in range(round(seconds * FPS)):
            shot = script(t := number / FPS)
            opened, closed = (
                _view(surface, street, script(t + side * EXPOSURE_S / 4), aspect)
                for side in (-1, 1)
            )
            luma, *chroma = Image.blend(opened, closed, 0.5).split()
            levels = _expose(luma, shot, chance)
            for bit in range(STAMP_BITS):
                levels[:STAMP_PX, bit * STAMP_PX : (bit + 1) * STAMP_PX] = 255 * (number >> bit & 1)
            planes = [levels.tobytes(), *(plane.reduce(2).tobytes() for plane in chroma)]
            video.write(b"".join([b"FRAME\n", *planes]))
            truth.append(corners_of(shot, aspect))
    return np.array(truth)


def _street(chance: np.random.Generator) -> Image.Image:
    """Clutter with more contrast than any of the surfaces."""
    street = Image.new("RGB", (WIDTH * 4, HEIGHT * 2), (110, 116, 122))
    pen = ImageDraw.Draw(street)
    for x, y, w, h in chance.uniform(0, (*street.size, 110, 80), (900, 4)):
        color = tuple(int(level) for level in chance.uniform(20, 200) + chance.uniform(0, 30, 3))
        (pen.rectangle if w > h else pen.ellipse)([x, y, x + w, y + h], fill=color)
    return street.convert("YCbCr")


def _view(surface: Image.Image, street: Image.Image, shot: Shot, aspect: float) -> Image.Image:
    left, top = round(WIDTH * 1.5 - shot.x_px), round(HEIGHT / 2 - shot.y_px)
    view = street.crop((left, top, left + WIDTH, top + HEIGHT))
    own = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * surface.size
    rows = []
    for (x, y), (u, v) in zip(corners_of(shot, aspect), own, strict=True):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    warp = (view.size, Image.Transform.PERSPECTIVE, np.linalg.solve(rows, own.ravel()).tolist())
    mask = Image.new("L", surface.size, 255).transform(*warp)
    view.paste(surface.transform(*warp, Image.Resampling.BILINEAR), mask=mask)
    if shot.passer is not None:
        x, pen = shot.passer * WIDTH, ImageDraw.Draw(view)
        pen.ellipse([x - 30, 60, x + 30, 140], fill=(120, 112, 150))
        pen.rounded_rectangle([x - 55, 135, x + 55, HEIGHT + 40], 35, fill=(45, 145, 120))
        for y in range(170, HEIGHT, 36):
            pen.rectangle([x - 40, y, x + 25, y + 12], fill=(190, 128, 128))
    return view


def _expose(luma: Image.Image, shot: Shot, chance: np.random.Generator) -> np.ndarray:
    light = shot.light * (1 + shot.shadow * np.linspace(-0.5, 0.5, WIDTH, dtype=np.float32))
    lit = np.asarray(luma.filter(ImageFilter.GaussianBlur(shot.blur_px))) * light
    noise = NOISE_LEVELS * chance.standard_normal(lit.shape, np.float32)
    return (16 + (lit + noise).clip(0, 255) * (219 / 255)).astype(np.uint8)
