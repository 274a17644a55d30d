import tomllib
from pathlib import Path

import numpy as np
import pytest
import zxingcpp
from PIL import Image

from tests.support.ar_films import FACADE
from wallcade.camera.poster import write_poster
from wallcade.commands.poster import poster
from wallcade_shared.mistakes import Mistake

URL = "https://192.168.1.20:8443/ar"


def config_in(advice):
    return tomllib.loads(advice[advice.index("[ar]") :])["ar"]


@pytest.mark.parametrize(
    ("name", "url", "size"),
    [
        ("poster.png", URL, (32, 32)),
        ("POSTER.JPG", URL, (52, 34)),
        ("poster.jpeg", "https://example.org/" + "long/" * 30 + "ar", (8, 200)),
    ],
)
def test_the_qr_code_reads_as_the_address_even_from_afar(tmp_path, name, url, size):
    write_poster(tmp_path / name, url, size)
    with Image.open(tmp_path / name) as sheet:
        assert [code.text for code in zxingcpp.read_barcodes(sheet.reduce(2))] == [url]


@pytest.mark.parametrize("size", [(32, 32), (52, 34), (32, 64)])
def test_the_printed_config_names_the_pattern_which_has_the_walls_shape(tmp_path, size):
    path = tmp_path / 'Zoë\'s "best" poster.png'
    config = config_in(write_poster(path, URL, size))
    assert Path(config["target"]) == path
    (left, top), _, (right, bottom), _ = config["corners"]
    assert (right - left) / (bottom - top) == pytest.approx(size[0] / size[1], abs=0.01)
    with Image.open(path) as sheet:
        inked = np.asarray(sheet.convert("L")) < 255
    assert inked[top:bottom, left:right].all()
    assert inked[top - 9 : bottom + 9, left - 9 : right + 9].sum() == (right - left) * (
        bottom - top
    )


def test_a_poster_for_another_address_has_the_same_pattern(tmp_path):
    patterns = []
    for url in (URL, "https://example.org/ar"):
        corners = config_in(write_poster(tmp_path / "poster.png", url, (32, 32)))["corners"]
        with Image.open(tmp_path / "poster.png") as sheet:
            patterns.append(sheet.crop((*corners[0], *corners[2])).tobytes())
    assert patterns[0] == patterns[1]


def test_a_pdf_is_a4_and_says_how_to_get_its_target(tmp_path):
    advice = write_poster(tmp_path / "poster.pdf", URL, (32, 32))
    assert b"/MediaBox [ 0 0 595." in (tmp_path / "poster.pdf").read_bytes()
    assert "again" in advice
    assert config_in(advice)["target"].endswith("poster.png")


@pytest.mark.parametrize(
    ("name", "cause"), [("poster.gif", r"\.pdf"), ("missing/poster.png", "No such file")]
)
def test_a_bad_name_is_a_mistake_that_gives_the_cause(tmp_path, name, cause):
    with pytest.raises(Mistake, match=cause):
        write_poster(tmp_path / name, URL, (32, 32))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["wall.jpg", "scan.pdf", "thesis.pdf", "unreadable.png"])
def test_a_file_that_is_no_poster_is_not_overwritten(tmp_path, name):
    Image.new("RGB", (400, 300)).save(tmp_path / "wall.jpg")
    Image.new("RGB", (400, 300)).save(tmp_path / "scan.pdf")
    (tmp_path / "thesis.pdf").write_text("%PDF-1.7 years of work")
    (tmp_path / "unreadable.png").write_text("notes")
    before = (tmp_path / name).read_bytes()
    with pytest.raises(Mistake, match="new name"):
        write_poster(tmp_path / name, URL, (32, 32))
    assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize("name", ["poster.jpg", "poster.pdf"])
def test_a_poster_either_way_round_is_written_over(tmp_path, name):
    versions = set()
    for size in [(64, 32), (32, 32), (16, 32)]:
        write_poster(tmp_path / name, URL, size)
        versions.add((tmp_path / name).read_bytes())
    assert len(versions) == 3


def test_the_owners_building_takes_the_patterns_place(tmp_path, capsys):
    poster(tmp_path / "poster.png", config=FACADE.with_suffix(".toml"), public_url="http://wall")
    assert "[ar]" not in capsys.readouterr().out
    with Image.open(tmp_path / "poster.png") as sheet, Image.open(FACADE) as facade:
        assert [code.text for code in zxingcpp.read_barcodes(sheet)] == ["http://wall/ar"]
        middle = np.asarray(sheet.crop((500, 200, 1800, 1000))).mean(axis=(0, 1))
        assert middle == pytest.approx(np.asarray(facade).mean(axis=(0, 1)), abs=15)


def test_a_config_whose_target_is_the_poster_gets_the_pattern_again(tmp_path, capsys):
    (config := tmp_path / "wall.toml").write_text('[ar]\ntarget = "poster.png"')
    for name in ("poster.png", "reprint.png"):
        poster(tmp_path / name, config=config, public_url="http://wall")
    assert (tmp_path / "poster.png").read_bytes() == (tmp_path / "reprint.png").read_bytes()
