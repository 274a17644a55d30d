"""Estimates how many pixels of a picture can be decoded in the memory that a Pi can spare.

The figures describe the decoders in Pillow and pi-heif. `bench/pictures.py` checks them.
"""

from PIL import ExifTags, Image, ImageMode, JpegImagePlugin, TiffImagePlugin

from wallcade.media.side_process import MAX_PICTURE_MEMORY

MAX_PIXELS = 120_000_000
PYTHON_BYTES = 58_000_000  # the interpreter with its libraries
SHRUNK_BYTES = 42_000_000  # for the work on the picture at its smaller size
KEPT_FRAMES_BYTES = 20_000_000
# When these decoders finish, they free more memory than the work on the shrunk picture needs.
LEAN_AFTERWARDS = ("JPEG", "MPO", "HEIF", "WEBP", "AVIF")
MOVING_FORMATS = ("GIF", "PNG", "WEBP", "AVIF")  # not JPEG, whose extra frames are for HDR
COPIES_OF_FILE = {"WEBP": 2, "HEIF": 2}
RUN_LENGTHS = (1, 2)  # the run-length compressions of a BMP


def is_moving(photo: Image.Image) -> bool:
    return photo.format in MOVING_FORMATS and getattr(photo, "is_animated", False)


def most_pixels(photo: Image.Image, file_bytes: int) -> int:
    """Return the most pixels that a picture saved like this one may have, from its header."""
    room = MAX_PICTURE_MEMORY - PYTHON_BYTES - KEPT_FRAMES_BYTES * is_moving(photo)
    room -= 0 if photo.format in LEAN_AFTERWARDS else SHRUNK_BYTES
    room -= file_bytes * COPIES_OF_FILE.get(photo.format or "", 1)
    return min(int(room / _bytes_per_pixel(photo)), MAX_PIXELS)


def _bytes_per_pixel(photo: Image.Image) -> float:
    mode = ImageMode.getmode(photo.mode)
    held = 4 if len(mode.bands) > 1 else int(mode.typestr[-1])
    if isinstance(photo, JpegImagePlugin.JpegImageFile):
        return _of_jpeg(photo)
    if isinstance(photo, TiffImagePlugin.TiffImageFile):
        return _of_tiff(photo, held)
    match photo.format:
        case "HEIF":
            return _of_heif(photo)
        case "WEBP":
            return 22 if is_moving(photo) else 17
        case "AVIF":
            return 32 if is_moving(photo) else 17
        case "BMP":
            return 3 * held if photo.info.get("compression") in RUN_LENGTHS else held
        case _:
            return 22 if is_moving(photo) else held


def _of_jpeg(photo: JpegImagePlugin.JpegImageFile) -> float:
    """A JPEG is decoded at reduced size, but a progressive one's scans are held at full size."""
    samples = [across * down for _, across, down, _ in photo.layer]
    scans = 2 * sum(samples) / max(*samples, 1) if photo.info.get("progressive") else 0
    return float(scans + 1.2)


def _of_heif(photo: Image.Image) -> float:
    """HEIF needs the decoder's planes and an RGB copy, and more unless it is a phone's photo."""
    is_deep = photo.info.get("bit_depth", 8) > 8
    is_full_range = photo.info.get("nclx_profile", {}).get("full_range_flag", True)
    if photo.info.get("chroma") == 420 and not photo.has_transparency_data:
        return 4.5 if is_full_range and not is_deep else 7.8
    return (13 if photo.has_transparency_data else 10) * (1.5 if is_deep else 1)


def _of_tiff(photo: TiffImagePlugin.TiffImageFile, held: int) -> float:
    """A TIFF is unpacked by strips, and one may be the whole picture. Rotating makes a copy."""
    tags = photo.tag_v2
    rows = tags.get(TiffImagePlugin.TILELENGTH) or tags.get(TiffImagePlugin.ROWSPERSTRIP)
    share = min(rows / min(photo.size), 1) if isinstance(rows, int) else 1
    unpacked = max(sum(tags.get(TiffImagePlugin.BITSPERSAMPLE, ())) / 8, held)
    is_turned = tags.get(ExifTags.Base.Orientation, 1) != 1
    return float(held + unpacked * share + held * is_turned)
