"""Draws a poster with the camera view's QR code, below the wall's photo or a pattern."""

import io
import json
import math
import random
import re
from pathlib import Path

import segno
from PIL import Image, ImageDraw, ImageFont, ImageOps

from wallcade.camera.target import Target
from wallcade_shared.mistakes import Mistake

Box = tuple[int, int, int, int]

FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".pdf": "PDF"}
DPI = 200
SHEET_PX = (1654, 2339)  # A4
MARGIN_PX = 110  # printers cannot reach the edge
FOOTER_PX = 400
QUIET_MODULES = 4
# A thinner strip gives the tracker too little to hold, so such a wall is stretched.
MAX_ASPECT = 3
# The inks are dark and dull, so that a game's colours stand out, but they differ enough to be
# tracked in dim light.
INKS = [(14, 16, 30), (36, 42, 70), (50, 78, 96), (88, 74, 112), (112, 122, 146), (150, 160, 178)]
# Shapes of every size, so that there are corners to find from any distance: (radius, count).
SHAPES_PX = [(300, 60), (130, 130), (60, 300), (28, 480)]
OUTLINE_INK = (60, 240, 170)
OUR_PDF = re.compile(rb"%PDF.*?created by Pillow.*?/Width (\d+)\s+/Height (\d+)", re.DOTALL)


def write_poster(
    path: Path, url: str, wall_size: tuple[int, int], building: Target | None = None
) -> str:
    """Write the poster for a building or for a wall of this size. Return advice to print."""
    kind = FORMATS.get(path.suffix.lower())
    if kind is None:
        raise Mistake(f"{path}: a poster's name must end in one of {', '.join(FORMATS)}.")
    if building:
        photo = _outlined(building)
        sheet, wall = _draw(url, photo.size, "Then point your phone at this wall.")
        left, top, right, bottom = wall
        sheet.paste(ImageOps.pad(photo, (right - left, bottom - top), color="white"), (left, top))
    else:
        sheet, wall = _draw(url, wall_size, "Then point your phone at this picture.")
        left, top, right, bottom = wall
        sheet.paste(_pattern(right - left, bottom - top), (left, top))
    try:
        if path.is_file() and path.stat().st_size and not is_poster(path):
            raise Mistake(f"{path} is not a poster, and would be lost. Choose a new name.")
        sheet.save(path, kind, dpi=(DPI, DPI), quality=92)
    except OSError as error:
        raise Mistake(f"{path}: cannot write the poster: {error.strerror or error}.") from None

    if building:
        return f"Wrote {path}, which shows your wall and links to {url}. Hang it near the wall."
    target = path.resolve()
    advice = f"Wrote {path}, which links to {url}. Print it at any size, on matt paper.\n"
    if kind == "PDF":
        target = target.with_suffix(".png")
        advice += f"A target must be a picture, so run this command again for {target}.\n"
    return (
        f"{advice}To play on it, add this to the server's config:\n\n"
        "[ar]\n"
        f"target = {json.dumps(str(target), ensure_ascii=False)}\n"
        f"corners = {[[left, top], [right, top], [right, bottom], [left, bottom]]}"
    )


def is_poster(path: Path) -> bool:
    """Whether `write_poster` made this file, going by the exact size of its picture."""
    try:
        with path.open("rb") as file:
            if found := OUR_PDF.match(file.read(1000)):
                return sorted(map(int, found.groups())) == sorted(SHEET_PX)
            with Image.open(file) as picture:
                return sorted(picture.size) == sorted(SHEET_PX)
    except (OSError, ValueError, Image.DecompressionBombError):
        return False


def _outlined(building: Target) -> Image.Image:
    photo = Image.open(io.BytesIO(building.photo.jpeg))
    outline = [(x * photo.width, y * photo.height) for x, y in building.corners]
    ImageDraw.Draw(photo).polygon(outline, outline=OUTLINE_INK, width=max(photo.size) // 150 + 1)
    return photo


def _draw(url: str, wall_size: tuple[int, int], advice: str) -> tuple[Image.Image, Box]:
    """Return the sheet with its footer, and the box that is left for the picture."""
    aspect = min(max(wall_size[0] / wall_size[1], 1 / MAX_ASPECT), MAX_ASPECT)
    sheet = Image.new("RGB", SHEET_PX[::-1] if aspect > 1.4 else SHEET_PX, "white")
    room = (sheet.width - 2 * MARGIN_PX, sheet.height - 2 * MARGIN_PX - FOOTER_PX)
    width = round(min(room[0], room[1] * aspect))
    height = round(width / aspect)
    left, top = (sheet.width - width) // 2, (sheet.height - FOOTER_PX - height) // 2
    footer_left = min(left, (sheet.width - SHEET_PX[0]) // 2 + MARGIN_PX)
    _draw_footer(sheet, url, advice, footer_left, top + height)
    return sheet, (left, top, left + width, top + height)


def _pattern(width: int, height: int) -> Image.Image:
    """Draw random triangles. The seed is fixed, so a reprint still matches the target."""
    chance = random.Random(1)
    side = max(SHEET_PX)
    pattern = Image.new("RGB", (width, height), INKS[1])
    pen = ImageDraw.Draw(pattern)
    for radius, count in SHAPES_PX:
        for _ in range(count * 2):
            x, y, turn = chance.random() * side, chance.random() * side, chance.random()
            angles = [math.tau * (turn + (step + chance.random() / 2) / 3) for step in range(3)]
            shard = [(x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles]
            pen.polygon(shard, fill=INKS[int(chance.random() * len(INKS))])
    return pattern


def _draw_footer(sheet: Image.Image, url: str, advice: str, left: int, top: int) -> None:
    code = segno.make(url, micro=False)
    rows = [[0 if dark else 255 for dark in row] for row in code.matrix_iter(border=0)]
    pitch = FOOTER_PX // (len(rows) + QUIET_MODULES)
    side, quiet = pitch * len(rows), pitch * QUIET_MODULES
    modules = Image.frombytes("L", (len(rows), len(rows)), b"".join(map(bytes, rows)))
    top += quiet
    sheet.paste(modules.resize((side, side), Image.Resampling.NEAREST), (left, top))

    pen = ImageDraw.Draw(sheet)
    left += side + quiet + 20
    room = sheet.width - MARGIN_PX - left
    lines = [("Scan to play", 130, 0.36), (advice, 56, 0.66)]
    for text, size, baseline in [*lines, (url, 48, 0.94)]:
        fit = min(1, room / ImageFont.load_default(size).getlength(text))
        font = ImageFont.load_default(max(1, int(size * fit)))
        pen.text((left, top + side * baseline), text, fill=INKS[0], font=font, anchor="ls")
