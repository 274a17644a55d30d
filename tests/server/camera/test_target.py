import io
import struct

import pytest
from PIL import ExifTags, Image

from tests.support.ar_films import FACADE, tiles
from wallcade.camera.target import aim, read_photo, target_warnings
from wallcade_shared.mistakes import Mistake


def served(path, corners=None):
    target = aim(read_photo(path), corners)
    return Image.open(io.BytesIO(target.photo.jpeg)), target.corners


def test_a_phones_photo_is_turned_upright_made_small_and_stripped(tmp_path):
    photo = Image.new("RGB", (4000, 3000))
    photo.paste("red", (0, 0, 2000, 1500))
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Artist: "someone"})
    photo.save(tmp_path / "wall.jpg", exif=exif)
    corners = ((0, 0), (1500, 0), (1500, 4000), (0, 3000))
    image, fractions = served(tmp_path / "wall.jpg", corners=corners)
    assert image.size == (1200, 1600)
    assert image.getpixel((1100, 100))[0] > 240
    assert not image.getexif()
    assert fractions == ((0, 0), (0.5, 0), (0.5, 1), (0, 0.75))


def test_a_photo_is_turned_though_another_of_its_tags_is_of_the_wrong_type(tmp_path):
    orientation = struct.pack("<HHI4s", ExifTags.Base.Orientation, 3, 1, b"\6")
    resolution_as_text = struct.pack("<HHI4s", ExifTags.Base.XResolution, 2, 3, b"72")
    exif = b"Exif\0\0II*\0\x08\0\0\0\2\0" + orientation + resolution_as_text + bytes(4)
    Image.new("RGB", (300, 200)).save(tmp_path / "wall.jpg", exif=exif)
    assert served(tmp_path / "wall.jpg")[0].size == (200, 300)


@pytest.mark.parametrize(
    ("mode", "color", "level"), [("RGBA", (0, 0, 0, 0), 255), ("I;16", 32896, 128), ("L", 50, 50)]
)
def test_other_kinds_of_picture_keep_their_look(tmp_path, mode, color, level):
    Image.new(mode, (100, 100), color).save(tmp_path / "wall.png")
    assert served(tmp_path / "wall.png")[0].getpixel((5, 5))[0] == pytest.approx(level, abs=2)


def test_an_unfit_photo_is_refused_with_the_cause(tmp_path):
    def refusal(name, **options):
        with pytest.raises(Mistake) as caught:
            served(tmp_path / name, **options)
        return str(caught.value)

    Image.effect_noise((300, 300), 50).save(tmp_path / "good.jpg")
    Image.new("1", (12_000, 11_000)).save(tmp_path / "vast.png")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "good.jpg").read_bytes()[:3000])
    (tmp_path / "text.jpg").write_text("hello")
    (tmp_path / "heavy.jpg").write_bytes(bytes(30_000_001))
    assert "No such file" in refusal("missing.jpg")
    assert "over 120 megapixels" in refusal("vast.png")
    assert "damaged" in refusal("cut.jpg")
    assert "not a picture" in refusal("text.jpg")
    assert "larger than 30 MB" in refusal("heavy.jpg")
    assert "outside" in refusal("good.jpg", corners=((0, 0), (400, 0), (300, 300), (0, 300)))
    assert "fractions" in refusal("good.jpg", corners=((0, 0), (1, 0), (1, 1), (0, 1)))
    assert "out of order" in refusal("good.jpg", corners=((0, 0), (199, 0), (0, 99), (99, 99)))
    assert "percentages" in refusal("good.jpg", corners=((5, 9), (95, 9), (100, 90), (5, 90)))


@pytest.mark.parametrize(
    ("first", "advice"), [(0, None), (1, "on its side"), (2, "upside down"), (3, "on its side")]
)
def test_corners_that_start_at_the_wrong_one_are_warned_of(first, advice):
    corners = ((100, 60), (1100, 220), (1150, 500), (60, 780))
    said = target_warnings(read_photo(FACADE), corners[first:] + corners[:first])
    assert [advice in text and "[100, 60]" in text for text in said] == ([True] if advice else [])


@pytest.mark.parametrize(
    "blank",
    [
        Image.new("L", (1200, 900), 200),
        Image.linear_gradient("L").resize((1200, 900)),
        Image.effect_noise((1200, 900), 5),
    ],
    ids=["even", "shaded", "grainy"],
)
def test_a_blank_photo_is_warned_of(tmp_path, blank):
    blank.save(tmp_path / "wall.jpg")
    assert "too plain to track" in next(target_warnings(read_photo(tmp_path / "wall.jpg"), None))


def test_pale_tiles_are_not_taken_for_blank(tmp_path):
    tiles().save(tmp_path / "wall.jpg")
    assert list(target_warnings(read_photo(tmp_path / "wall.jpg"), None)) == []
