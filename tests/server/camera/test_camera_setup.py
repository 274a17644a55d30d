"""Setting up the camera view, over HTTP to a wall in this process."""

import io
from contextlib import asynccontextmanager

import pytest
from PIL import ExifTags, Image

from tests.support.ar_films import FACADE, facade
from tests.support.harness import OPERATOR_KEY
from tests.support.owner import owned_wall
from wallcade.camera.live_target import FILE_NAME
from wallcade.commands.poster import poster
from wallcade.media.photos import MAX_BYTES
from wallcade_shared.mistakes import Mistake

PHOTO, STATE = "/api/setup/camera/photo", "/api/setup/camera"
WHOLE = [[0, 0], [1, 0], [1, 1], [0, 1]]
CORNERS = [[100, 60], [1100, 120], [1150, 700], [60, 780]]


@asynccontextmanager
async def api(data_dir, config=None):
    async with owned_wall(data_dir, config=config) as owner:

        async def ask(method="GET", path=STATE, key=OPERATOR_KEY, **body):
            headers = {"Authorization": f"Bearer {key}"}
            response = await owner.client.request(method, path, headers=headers, **body)
            return response.status, await response.json()

        yield ask


def saved(image, kind="JPEG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def move_corners(ask, corners):
    return ask("PATCH", "/api/settings", json={"ar": {"corners": corners}})


async def set_up(ask):
    await ask("PUT", PHOTO, data=saved(facade()))
    await move_corners(ask, CORNERS)
    state = (await ask())[1]
    assert state["corners"][0] == [100 / facade().width, 60 / facade().height]
    return state


async def test_photos_as_phones_save_them_come_out_upright(tmp_path):
    upright = facade().resize((600, 400))
    lying = upright.transpose(Image.Transpose.ROTATE_90)
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
    files = {
        "turned": saved(lying, exif=exif),
        "with a depth map": saved(lying, "MPO", exif=exif, save_all=True, append_images=[upright]),
        "with a film after it": saved(lying, exif=exif) + b"\0\0\0\x18ftypmp42" + bytes(9999),
        "from a chat": saved(upright, progressive=True),
        "screenshot": saved(upright.convert("RGBA"), "PNG"),
        "webp": saved(lying, "WEBP", exif=exif),
    }
    async with api(tmp_path) as ask:
        for name, file in files.items():
            photo = (await ask("PUT", PHOTO, data=file))[1]["photo"]
            assert (photo["width"], photo["height"]) == (600, 400), name


async def test_a_refusal_gives_its_cause_and_changes_nothing(tmp_path):
    uploads = [
        (b"", 400, "not a picture"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(500), 400, "incomplete"),
        (saved(facade())[:9000], 400, "damaged"),
        (saved(Image.new("L", (900, 600), 200)), 400, "too plain"),
        (saved(Image.new("1", (12000, 11000)), "PNG"), 400, "120 megapixels"),
        (bytes(MAX_BYTES + 1), 413, "30 MB"),
    ]
    async with api(tmp_path) as ask:
        assert (await move_corners(ask, CORNERS))[1]["field"] == "ar.corners", "no photo yet"
        before = await set_up(ask)
        for file, expected, cause in uploads:
            status, refused = await ask("PUT", PHOTO, data=io.BytesIO(file))
            assert (status, cause in refused["reason"]) == (expected, True), refused
        assert "out of order" in (await move_corners(ask, CORNERS[::-1]))[1]["reason"]
        for method, path in (("GET", STATE), ("PUT", PHOTO), ("DELETE", PHOTO)):
            assert (await ask(method, path, key="wrong"))[0] == 401
        assert (await ask())[1] == before


async def test_the_old_corners_go_with_the_old_photo(tmp_path):
    async with api(tmp_path) as ask:
        await set_up(ask)
        assert (await ask("PUT", PHOTO, data=saved(facade(), "PNG")))[1]["corners"] == WHOLE
        await ask("DELETE", PHOTO)
    async with api(tmp_path) as ask:
        assert (await ask())[1]["photo"] is None


async def test_it_holds_over_a_restart_and_a_poster_with_other_flags(tmp_path, capsys):
    async with api(tmp_path) as ask:
        await ask("PATCH", "/api/settings", json={"wall": {"blocked": [[20, 20, 5, 5]]}})
        before = await set_up(ask)
    poster(tmp_path / "poster.png", size="8x8", public_url="http://wall", data_dir=tmp_path)
    assert "shows your wall" in capsys.readouterr().out
    async with api(tmp_path) as ask:
        assert (await ask())[1] == before


async def test_a_damaged_photo_is_set_aside(tmp_path, caplog):
    async with api(tmp_path) as ask:
        await set_up(ask)
    (tmp_path / FILE_NAME).write_bytes((tmp_path / FILE_NAME).read_bytes()[:999])
    async with api(tmp_path) as ask:
        assert (await ask())[1]["photo"] is None
        assert "camera.damaged-1.msgpack" in caplog.text
        await set_up(ask)


async def test_what_the_file_fixes_is_locked_and_the_rest_is_not(tmp_path):
    async with api(tmp_path, FACADE.with_suffix(".toml")) as ask:
        assert set((await ask())[1]["locked"]) == {"ar.target", "wall.blocked"}
        for method in ("PUT", "DELETE"):
            status, refused = await ask(method, PHOTO, data=saved(facade()))
            assert (status, "facade.toml" in refused["reason"]) == (409, True)
        await move_corners(ask, CORNERS)
        assert (await ask())[1]["corners"] != WHOLE


async def test_a_files_corners_need_a_photo(tmp_path):
    (config := tmp_path / "wall.toml").write_text(f"[ar]\ncorners = {CORNERS}")
    with pytest.raises(Mistake, match="add target"):
        async with api(tmp_path, config):
            pass
