"""Opens pictures as cameras, phones and editors save them, and refuses what is too large."""

import io
import re
import struct
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil, floor
from pathlib import Path

from PIL import ExifTags, Image, PngImagePlugin, UnidentifiedImageError

from wallcade.media import colors
from wallcade.media.decoding_cost import MAX_PIXELS, most_pixels
from wallcade_shared.mistakes import Mistake

# pi-heif is pillow-heif without its GPL encoder, but it has no wheels for Python 3.15.
if sys.version_info < (3, 15):
    from pi_heif import register_heif_opener
else:
    from pillow_heif import register_heif_opener

MAX_BYTES = 30_000_000
MAX_SIDE_PX = 30_000
BAND_PIXELS = 250_000  # a picture is shrunk a band at a time, so that it is never copied whole
FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "HEIF", "BMP", "TIFF")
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
SAVE_AGAIN = "Save it as JPEG or PNG."
UNREADABLE_KINDS = {  # the error for a file that cannot be opened, by its first bytes
    rb"....ftyp(avi[fs]|he[iv].|m[is]f1)|\xff\xd8|\x89PNG|GIF8|RIFF....WEBP|II[*+]\0|MM\0[*+]": (
        f"this picture is incomplete, or of a rare kind that cannot be read. {SAVE_AGAIN}"
    ),
    rb"....ftypcrx |\xff\x0a|....JXL |....jP  |8BPS|%PDF|%!PS|.*<svg": (
        f"not a picture in a format that can be read. {SAVE_AGAIN}"
    ),
    rb"....(ftyp(?!M4A)|moov|mdat|wide)|\x1aE\xdf\xa3|RIFF....AVI |FLV|\0\0\1[\xb3\xba]|0&\xb2u": (
        "this is a video, not a picture. Save a still from it, or for a slide make a GIF of it."
    ),
    rb"": f"not a picture that can be read. {SAVE_AGAIN}",
}
DECODER_ERRORS = (
    *(OSError, SyntaxError, ValueError, EOFError, RuntimeError),
    *(LookupError, TypeError, ArithmeticError, struct.error),
)

Crop = Callable[[tuple[int, int, int, int]], Image.Image]


@contextmanager
def opened(source: Path | bytes) -> Iterator[Image.Image]:
    """Open a picture without decoding it. Any decoding error in the block becomes a Mistake."""
    Image.init()
    PngImagePlugin.MAX_TEXT_CHUNK = MAX_BYTES  # editors' metadata can exceed Pillow's 1 MB
    register_heif_opener(decode_threads=1, depth_images=False, aux_images=False)
    formats = [name for name in FORMATS if name in Image.OPEN]
    content = _content_of(source)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(content), formats=formats) as photo,
        ):
            _check_size(photo, len(content))
            yield photo
    except Image.DecompressionBombError as error:
        raise Mistake(f"over {MAX_PIXELS // 10**6} megapixels. Save a smaller copy.") from error
    except UnidentifiedImageError as error:
        start = content[:1000]
        reasons = (
            why for sign, why in UNREADABLE_KINDS.items() if re.match(sign, start, re.DOTALL)
        )
        raise Mistake(next(reasons)) from error
    except DECODER_ERRORS as error:
        cause = " ".join(str(error).split())
        if "truncated" in cause.lower():
            raise Mistake("the picture is damaged: its end is missing. Check the file.") from error
        raise Mistake(f"this picture cannot be decoded ({cause}). {SAVE_AGAIN}") from error


def upright_size(photo: Image.Image) -> tuple[int, int]:
    """Return the size after rotation. Call it before `upright`, which may shrink a JPEG."""
    is_turned = photo.format != "TIFF" and _orientation(photo) in QUARTER_TURNS
    return (photo.height, photo.width) if is_turned else photo.size


def upright(photo: Image.Image, side_px: int) -> Image.Image:
    """Return the current frame upright, as sRGB with alpha, within `side_px`, with no metadata."""
    photo.draft("RGB", _within(photo.size, side_px))
    crop = _decode_heif(photo) if photo.format == "HEIF" else _decode(photo)
    image = _shrunk(photo, crop, _within(photo.size, side_px))
    image = colors.in_srgb(image, photo.info.get("icc_profile")).convert("RGBA")
    image.info = {}
    turn = TURNS.get(_orientation(photo))
    return image if turn is None else image.transpose(turn)


def _orientation(photo: Image.Image) -> int:
    try:
        orientation = photo.getexif().get(ExifTags.Base.Orientation)
    except (SyntaxError, ValueError, struct.error):  # broken EXIF is no reason to refuse a picture
        return 1
    return orientation if isinstance(orientation, int) else 1


def _content_of(source: Path | bytes) -> bytes:
    if isinstance(source, bytes):
        return source
    try:
        if source.stat().st_size > MAX_BYTES:
            raise Mistake(f"larger than {MAX_BYTES // 10**6} MB. Save a smaller copy.")
        return source.read_bytes()
    except OSError as error:
        raise Mistake(f"{error.strerror}. Check the file.") from error


def _check_size(photo: Image.Image, file_bytes: int) -> None:
    most = most_pixels(photo, file_bytes)
    scale = (most / (photo.width * photo.height)) ** 0.5
    if scale < 1:
        reason = f"over {most // 10**6} megapixels, the most for this kind of {photo.format} file"
    elif max(photo.size) > MAX_SIDE_PX:
        reason = f"over {MAX_SIDE_PX:,} pixels long"
    else:
        return
    # Suggest a tenth less than the limit, because the new copy's file may be larger.
    side_px = min(floor(max(photo.size) * scale * 0.9 / 100) * 100, MAX_SIDE_PX)
    width, height = _within(photo.size, side_px)
    raise Mistake(f"{reason}. Save a copy of at most {width}x{height} pixels.")


def _within(size: tuple[int, int], side_px: int) -> tuple[int, int]:
    shrink = max(max(size) / side_px, 1)
    return max(round(size[0] / shrink), 1), max(round(size[1] / shrink), 1)


def _decode(photo: Image.Image) -> Crop:
    photo.load()  # this rotates a TIFF, and removes its orientation tag
    return photo.crop


def _decode_heif(photo: Image.Image) -> Crop:
    """Crop whole rows from the decoder's own buffer, as loading into Pillow doubles the memory."""
    heif = photo._heif_file[photo.tell()]  # type: ignore[attr-defined]
    rows = memoryview(heif.data)

    def crop(box: tuple[int, int, int, int]) -> Image.Image:
        _, top, width, bottom = box
        band = rows[top * heif.stride : bottom * heif.stride].tobytes()
        return Image.frombytes(
            heif.mode, (width, bottom - top), band, "raw", heif.mode, heif.stride
        )

    return crop


def _shrunk(photo: Image.Image, crop: Crop, size: tuple[int, int]) -> Image.Image:
    (width, height), convert = size, colors.to_eight_bits(photo)
    down = photo.height / height  # source rows per output row, which is also the filter's reach
    step = ceil(BAND_PIXELS / photo.width / down)
    image = Image.new(convert(crop((0, 0, photo.width, 1))).mode, size)
    for row in range(0, height, step):
        rows = min(step, height - row)
        top, bottom = row * down, min((row + rows) * down, photo.height)
        first, last = max(floor(top - down), 0), min(ceil(bottom + down), photo.height)
        band = convert(crop((0, first, photo.width, last)))
        box = 0, top - first, photo.width, bottom - first
        image.paste(band.resize((width, rows), Image.Resampling.HAMMING, box), (0, row))
    return image
