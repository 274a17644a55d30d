"""Fonts for scripts that do not fit in five rows. `clients/web/fonts.js` unpacks them."""

import unicodedata
from functools import cached_property, lru_cache
from importlib.resources import files
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from wallcade.kit.font import Mask

NO_CHARACTER = "\U0010ffff"  # drawn as the box that stands for all that a font lacks
DECORATIONS = dict.fromkeys([0xFE0E, 0xFE0F, 0xFEFF])  # these ask for a style, and are not drawn


class LargeFont:
    """A pixel font, in a file named for its size. It is read when first needed."""

    def __init__(self, path: Path) -> None:
        self.height = int(path.stem)
        self._path = path

    def has(self, character: str) -> bool:
        return ord(character) in DECORATIONS or _has(self, character)

    def render(self, text: str) -> Mask:
        """The lit pixels, with no empty rows or columns round them."""
        text = text.translate(DECORATIONS)
        left, top, right, bottom = map(int, self.face.getbbox(text, mode="1"))
        image = Image.new("1", (right - left, bottom - top))
        ImageDraw.Draw(image).text((-left, -top), text, fill=1, font=self.face)
        return np.array(image.crop(image.getbbox()).convert("L")) > 0

    @cached_property
    def face(self) -> ImageFont.FreeTypeFont:
        return ImageFont.truetype(self._path, self.height)


@lru_cache(maxsize=4096)
def _has(font: LargeFont, character: str) -> bool:
    # Pillow orders and joins letters only where the system has FriBiDi.
    needs_shaping = unicodedata.bidirectional(character) in ("R", "AL", "NSM")
    if needs_shaping and font.face.layout_engine != ImageFont.Layout.RAQM:
        return False
    drawn, box = (bytes(font.face.getmask(c, mode="1")) for c in (character, NO_CHARACTER))
    return drawn != box


# The smallest first.
FONTS = [LargeFont(path) for path in sorted(Path(str(files("wallcade_web"))).glob("fonts/*.woff"))]
