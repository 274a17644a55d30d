"""Brings a picture of any depth and colour space to eight bits of sRGB."""

import io
from collections.abc import Callable
from contextlib import suppress
from typing import cast

import numpy as np
from PIL import Image, ImageCms, TiffImagePlugin

WHITE_IS_ZERO, SIGNED = 0, 2  # values of TIFF tags


def to_eight_bits(photo: Image.Image) -> Callable[[Image.Image], Image.Image]:
    """Return a function that converts part of this picture to a mode that resizes smoothly."""
    if photo.mode.startswith(("I", "F")):
        black, white = _range_of_grey(photo)

        def as_grey(part: Image.Image) -> Image.Image:
            levels = np.asarray(part)
            if photo.mode == "I" and max(black, white) >= 2**31:  # Pillow treats these as signed
                levels = levels.view(np.uint32)
            shares = np.nan_to_num((levels.astype(np.float32) - black) / (white - black))
            return Image.fromarray((shares.clip(0, 1) * 255).round().astype(np.uint8))

        return as_grey
    if photo.mode == "LAB":
        return lambda part: part.convert("RGB")
    if photo.has_transparency_data or photo.mode not in ("RGB", "L", "CMYK"):
        return lambda part: part.convert("RGBA")
    return lambda part: part


def in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Convert to sRGB. A phone's photo is in Display P3, and would otherwise look washed out."""
    if profile and image.mode != "L":
        with suppress(ImageCms.PyCMSError):  # a broken profile is no reason to refuse the picture
            mode, srgb = image.mode.replace("CMYK", "RGB"), ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode)
            return converted or image
    return image


def _range_of_grey(photo: Image.Image) -> tuple[float, float]:
    """Return the sample values that mean black and white."""
    tags = getattr(photo, "tag_v2", {})
    bits = tags.get(TiffImagePlugin.BITSPERSAMPLE, (16,))[0]
    is_signed = SIGNED in tags.get(TiffImagePlugin.SAMPLEFORMAT, ())
    white: float = 2 ** (bits - is_signed) - 1
    if bits > 16:  # white may be 1, 255, 65,535 or the largest value, depending on the program
        darkest, brightest = cast(tuple[float, float], photo.getextrema())
        if photo.mode == "F" or is_signed or darkest >= 0:
            white = next((top for top in (1, 255, 65_535) if brightest <= top * 1.5), white)
    is_negative = tags.get(TiffImagePlugin.PHOTOMETRIC_INTERPRETATION) == WHITE_IS_ZERO
    return (white, 0) if is_negative else (0, white)
