"""Pictures as people really save them, and how they are fitted to a wall."""

import io
import random
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageDraw, ImageOps, PngImagePlugin

from tests.support.pictures import (
    BLACK,
    BLUE,
    GREEN,
    RED,
    WHITE,
    exif,
    gif_claiming,
    moving,
    png_claiming,
    quarters,
    saved,
)
from wallcade.slides import slide_frames
from wallcade_shared import frames
from wallcade_shared.mistakes import Mistake

LETTERS = {RED: "R", GREEN: "G", BLUE: "B", WHITE: "W", BLACK: "."}
SAMPLES = Path(__file__).with_name("samples")
UPRIGHT = ["....", "RRGG", "BBWW", "...."]
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def on_wall(content, size=(4, 4), fit="whole", seconds=0.0):
    reel = slide_frames.fitted(slide_frames.read(content), size, fit)
    return frames.decode(reel.frame_at(seconds), *size)


def drawn(frame):
    def letter(pixel):
        near = (sign for color, sign in LETTERS.items() if abs(pixel - color).max() < 24)
        return next(near, "?")

    return ["".join(map(letter, row)) for row in frame.astype(int)]


def on_its_side(orientation):
    """What a camera stores, so that it is `quarters` once it has been turned as it says."""
    stored = quarters()
    stored.getexif().update(exif({6: 8, 8: 6}.get(orientation, orientation)))
    return ImageOps.exif_transpose(stored)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_upright_however_the_phone_was_held(kind, orientation):
    content = saved(on_its_side(orientation), kind, exif=exif(orientation))
    assert drawn(on_wall(content)) == UPRIGHT


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("broken", [b"Exif\0\0not a header", b"Exif\0\0II*\0"])
def test_broken_exif_is_ignored(kind, broken):
    assert drawn(on_wall(saved(quarters(), kind, exif=broken))) == UPRIGHT


def test_a_png_may_carry_megabytes_of_an_editors_notes():
    notes = PngImagePlugin.PngInfo()
    notes.add_itxt("XML:com.adobe.xmp", "x" * 3_000_000, zip=True)
    assert drawn(on_wall(saved(quarters(), "PNG", pnginfo=notes))) == UPRIGHT


@pytest.mark.parametrize(
    "content",
    [
        saved(quarters(), progressive=True),
        saved(quarters().convert("CMYK")),
        saved(quarters(), icc_profile=b"broken"),
        saved(quarters(), "MPO", save_all=True, append_images=[Image.new("RGB", (200, 100))]),
        saved(quarters()) + b"\0\0\0\x18ftypmp42" + bytes(5000),
        saved(quarters().quantize(), "PNG"),
        saved(quarters().convert("RGBA"), "PNG", icc_profile=SRGB),
        saved(quarters(), "BMP"),
        saved(quarters(), "GIF", interlace=True),
    ],
    ids=["progressive", "print", "bad profile", "HDR", "motion", "palette", "P", "bmp", "gif"],
)
def test_every_way_of_saving_gives_the_same_still_picture(content):
    assert drawn(on_wall(content)) == UPRIGHT
    assert len(slide_frames.read(content).frames) == 1


def test_colours_are_read_by_the_photos_own_profile():
    swapped = SRGB.replace(b"rXYZ", b"temp").replace(b"bXYZ", b"rXYZ").replace(b"temp", b"bXYZ")
    content = saved(quarters(), "PNG", icc_profile=swapped)
    assert drawn(on_wall(content))[1:3] == ["BBGG", "RRWW"]


def test_sixteen_bits_of_grey_are_not_all_white():
    grey = Image.fromarray(np.full((8, 8), 0x4040, np.uint16))
    assert (on_wall(saved(grey, "PNG")) == 0x40).all()


@pytest.mark.parametrize(
    ("dtype", "white"),
    [("<u2", 65535), (">u2", 65535), ("i4", 65535), ("i4", 2**31 - 1), ("f4", 1), ("f4", 255)],
)
def test_a_deep_grey_tiff_runs_from_black_to_white(dtype, white):
    ramp = Image.fromarray((np.array([[0, 0.2, 0.6, 1]]) * white).astype(dtype))
    assert on_wall(saved(ramp, "TIFF"), (4, 1))[0, :, 0].tolist() == [0, 51, 153, 255]


@pytest.mark.parametrize("mode", ["LAB", "YCbCr", "CMYK", "P", "PA", "RGBA"])
def test_a_tiff_in_any_mode_keeps_its_colours(mode):
    assert (
        drawn(on_wall(saved(quarters().convert(mode), "TIFF", compression="tiff_lzw"))) == UPRIGHT
    )


def test_an_iphones_heic_is_read_upright():
    assert drawn(on_wall((SAMPLES / "on-its-side.heic").read_bytes())) == UPRIGHT


def test_a_moving_pngs_fallback_still_is_not_played():
    content = (SAMPLES / "apng-with-fallback.png").read_bytes()
    assert slide_frames.read(content).ends_ms == [500, 1000]
    assert [drawn(on_wall(content, (1, 1), seconds=at)) for at in (0, 0.5)] == [["G"], ["B"]]


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        (["RR KKK K", "RR K K K"], ["RR.WWW.W", "RR.W.W.W"]),
        (["   K K ", "RRKKKK ", "     K "], ["...W.W.", "RRWWWW.", ".....W."]),
        (["RRR  ", "RKR K", "RRR  "], ["RRR..", "R.R.W", "RRR.."]),
        ([" KKKK ", " KRRK ", " KRRK ", " KKKK "], ["......", "..RR..", "..RR..", "......"]),
    ],
    ids=["beside a mark", "touching it", "on a badge", "an outline"],
)
def test_black_is_lit_only_where_it_stands_on_nothing(given, shown):
    inks = {"R": (*RED, 255), "K": (35, 31, 32, 255), " ": (0, 0, 0, 0)}
    logo = Image.fromarray(np.array([[inks[sign] for sign in row] for row in given], np.uint8))
    lit = drawn(on_wall(saved(logo, "PNG"), logo.size))
    assert [row.replace("?", ".") for row in lit] == shown


def test_a_picture_that_is_shrunk_in_bands_has_no_seams():
    noise = Image.fromarray(np.random.default_rng(1).integers(0, 256, (1500, 1100, 3), np.uint8))
    picture = slide_frames.read(saved(noise, "BMP"))
    whole = np.asarray(noise.resize(picture.size, Image.Resampling.HAMMING), int)
    assert abs(frames.decode(picture.frames[0], *picture.size) - whole).max() <= 1


def test_a_phones_largest_photo_is_kept_small_and_without_its_metadata():
    content = saved(quarters((8000, 6000)), exif=exif(6))
    assert slide_frames.read(content).size == (768, 1024)
    logo = Image.open(io.BytesIO(slide_frames.read_logo(content)))
    assert (logo.size, logo.info, dict(logo.getexif())) == ((384, 512), {}, {})


@pytest.mark.parametrize("kind", ["PNG", "GIF", "WEBP"])
@pytest.mark.parametrize(("ink", "sign"), [(RED, "R"), (BLACK, "W")])
def test_what_is_transparent_is_dark_and_black_ink_on_nothing_is_lit(kind, ink, sign):
    logo = Image.new("RGBA", (40, 40), (*GREEN, 0))
    ImageDraw.Draw(logo).rectangle((10, 10, 29, 29), ink)
    expected = ["....", f".{sign * 2}.", f".{sign * 2}.", "...."]
    assert drawn(on_wall(saved(logo, kind, lossless=True))) == expected
    assert Image.open(io.BytesIO(slide_frames.read_logo(saved(logo, "PNG")))).size == (20, 20)


def test_a_picture_that_fills_the_wall_loses_its_sides():
    assert drawn(on_wall(saved(quarters()), fit="fill")) == ["RRGG", "RRGG", "BBWW", "BBWW"]


def test_pixel_art_is_enlarged_by_whole_pixels():
    content = saved(quarters((2, 2)), "PNG")
    assert drawn(on_wall(content, (7, 5))) == [*[".RRGG.."] * 2, *[".BBWW.."] * 2, "......."]


@pytest.mark.parametrize("size", [(1, 1), (1, 5000), (5000, 1), (19, 17)])
@pytest.mark.parametrize("wall", [(1, 1), (18, 18), (512, 3), (7, 300)])
def test_any_shape_fills_any_wall(size, wall):
    content = saved(Image.new("RGB", size, RED), "PNG")
    assert (on_wall(content, wall, "fill") == RED).all()
    assert on_wall(content, wall).any()


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP"])
def test_each_frame_lasts_as_long_as_its_file_says_and_then_it_loops(kind):
    content = moving([RED, GREEN, BLUE], [100, 500, 200], kind, lossless=True)
    moments = [0.05, 0.15, 0.55, 0.65, 0.85]
    assert "".join(drawn(on_wall(content, (1, 1), seconds=at))[0] for at in moments) == "RGGBR"


def test_a_gif_with_no_times_plays_as_in_a_browser():
    assert slide_frames.read(moving([RED, GREEN], 0)).ends_ms == [100, 200]


def test_a_long_gif_loses_frames_but_keeps_its_length():
    reel = slide_frames.read(moving([RED, GREEN, BLUE] * 233 + [RED], 20, size=(160, 160)))
    assert (len(reel.frames), reel.ends_ms[-1], reel.size) == (234, 14_000, (80, 80))
    large = slide_frames.fitted(reel, (512, 512), "whole")
    assert (len(large.frames), large.ends_ms[-1]) == (15, 14_000)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (png_claiming(12_000, 10_000), "over 49 megapixels.* at most 6900x5750 pixels"),
        (png_claiming(1, 40_000), "over 30,000 pixels long"),
        (png_claiming(100_000, 100_000), "over 120 megapixels"),
        (gif_claiming(2000, 2000, 1000), "over 500 megapixels in all.* 707 pixels wide"),
        (gif_claiming(1, 1, 1_000_000), "over 2,000 frames"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(100), "incomplete"),
        (b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom" + bytes(100), "is a video"),
        (b"\0\0\0\x14ftypqt  \0\0\0\0qt  " + bytes(100), "is a video"),
        (b"\x1aE\xdf\xa3" + bytes(100), "is a video"),
        (b"RIFF\0\0\0\0AVI LIST" + bytes(100), "is a video"),
        (b"\0\0\0\x18ftypcrx \0\0\0\0crx isom" + bytes(100), "not a picture in a format"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a picture"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not a picture"),
        (b"", "not a picture"),
        (saved(quarters())[:-400], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_shown_is_refused_with_the_reason(content, reason):
    with pytest.raises(Mistake, match=reason):
        slide_frames.read(content)


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP", "MPO"])
def test_a_damaged_file_is_read_or_refused_and_nothing_else(kind):
    whole, chance = moving([RED, GREEN, BLUE], 100, kind, exif=exif(6)), random.Random(1)
    for _ in range(150):
        content = bytearray(whole[: chance.choice([None, chance.randrange(1, len(whole))])])
        content[chance.randrange(len(content))] = chance.randrange(256)
        with suppress(Mistake):
            assert slide_frames.read(bytes(content)).frames
