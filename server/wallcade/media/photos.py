"""Opens pictures as cameras, phones and editors save them, and refuses what is too large."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError

from wallcade_shared.mistakes import Mistake

MAX_BYTES = 30_000_000
MAX_PIXELS = 120_000_000
FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP", "TIFF")
TURNS = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
QUARTER_TURNS = (5, 6, 7, 8)
TOO_MANY = f"over {MAX_PIXELS // 10**6} megapixels. Save a smaller copy."


@contextmanager
def opened(source: Path | bytes) -> Iterator[Image.Image]:
    """The picture, not yet decoded. Whatever goes wrong with it in the block is a Mistake."""
    Image.init()
    formats = [name for name in FORMATS if name in Image.OPEN]
    try:
        if isinstance(source, Path) and source.stat().st_size > MAX_BYTES:
            raise Mistake(f"larger than {MAX_BYTES // 10**6} MB. Save a smaller copy.")
        file = source if isinstance(source, Path) else io.BytesIO(source)
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=formats) as photo:
            if photo.width * photo.height > MAX_PIXELS:
                raise Mistake(TOO_MANY)
            yield photo
    except Image.DecompressionBombError as error:
        raise Mistake(TOO_MANY) from error
    except UnidentifiedImageError as error:
        raise Mistake(
            "not a picture that can be read. Save it as JPEG or PNG; an iPhone's HEIC will not do."
        ) from error
    except (OSError, SyntaxError, ValueError, EOFError, IndexError, struct.error) as error:
        cause = getattr(error, "strerror", None) or f"the picture is damaged ({error})"
        raise Mistake(f"{cause}. Check the file.") from error


def upright_size(photo: Image.Image) -> tuple[int, int]:
    """Ask before `upright`, which may decode a JPEG at a smaller size."""
    is_turned = photo.format != "TIFF" and _orientation(photo) in QUARTER_TURNS
    return (photo.height, photo.width) if is_turned else photo.size


def upright(photo: Image.Image, side_px: int) -> Image.Image:
    """Its current frame as RGBA in sRGB, no longer than `side_px`, and with no metadata."""
    photo.draft("RGB", (side_px, side_px))
    photo.load()  # which turns a TIFF, and takes its orientation away
    image = photo
    if image.mode.startswith("I;16"):
        image = image.point(lambda level: level / 257)
    if image.has_transparency_data or image.mode not in ("RGB", "L", "CMYK"):
        image = image.convert("RGBA")
    if (shrink := max(image.size) / side_px) > 1:
        width, height = (max(round(side / shrink), 1) for side in image.size)
        image = image.resize((width, height), Image.Resampling.HAMMING)
    image = _in_srgb(image, photo.info.get("icc_profile")).convert("RGBA")
    image.info = {}
    turn = TURNS.get(_orientation(photo))
    return image if turn is None else image.transpose(turn)


def _orientation(photo: Image.Image) -> int:
    orientation = photo.getexif().get(ExifTags.Base.Orientation)
    return orientation if isinstance(orientation, int) else 1


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """A phone's photo is in Display P3, and looks washed out if taken for sRGB."""
    if profile and image.mode != "L":
        with suppress(ImageCms.PyCMSError):  # a broken profile is no reason to refuse the picture
            mode, srgb = image.mode.replace("CMYK", "RGB"), ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode)
            return converted or image
    return image
