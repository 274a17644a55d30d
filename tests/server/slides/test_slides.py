"""Slides and the logo through the owner's API, from the upload to the wall's picture."""

import io
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import pytest
from PIL import Image, ImageSequence

from tests.support.disk import full_disk
from tests.support.owner import owned_wall
from tests.support.phone import Phone
from tests.support.pictures import BLACK, BLUE, GREEN, RED, exif, moving, quarters, saved
from tests.support.skipping_clock import until
from wallcade.arcade.screens import clock
from wallcade.data import backup
from wallcade.kit.colors import GOLD
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import Phrasebook
from wallcade.media import photos
from wallcade.slides.messages import MAX_SLIDES
from wallcade_shared import frames

GIF = moving([RED, BLUE], 1000, size=(40, 20))


@asynccontextmanager
async def closed_wall(data_dir):
    """A wall that shows nothing but its slides, and a phone that watches it."""
    async with owned_wall(data_dir) as owner:
        day = ("wed", "thu", "fri", "sat", "sun", "mon", "tue")[owner.wall.clock.now().weekday()]
        hours = [{"days": [day], "open": "18:00", "close": "19:00"}]
        await owner.wall.change_settings({"hours": hours, "slides_closed": True})
        yield owner, Phone(owner.wall.gateway)


async def shows(phone, color, at=(16, 16)):
    def is_lit():
        hello, state = phone.heard["hello"], phone.heard["state"]
        if not state:
            return False
        frame = frames.decode(state["pixels"], hello["width"], hello["height"])
        return tuple(frame[at[1], at[0]]) == color

    await until(is_lit, 30)


async def upload(owner, content, query="", status=200):
    return await owner.ask("POST", f"/api/slides/file{query}", data=content, status=status)


def column(listing, key):
    return [listed["slide"][key] for listed in listing["slides"]]


async def test_a_gif_plays_on_the_wall_and_in_its_preview(tmp_path):
    async with closed_wall(tmp_path) as (owner, phone):
        listing = await upload(owner, GIF, "?name=Gr%C3%BC%C3%9Fe.gif")
        assert (column(listing, "text"), listing["width"]) == (["Grüße.gif"], 32)
        await shows(phone, BLUE)
        await shows(phone, BLACK, at=(16, 0))
        path = f"/api/slides/{column(listing, 'id')[0]}"
        preview = Image.open(io.BytesIO(await owner.get(f"{path}.png")))
        seen = {
            frame.convert("RGB").getpixel((16, 16)) for frame in ImageSequence.Iterator(preview)
        }
        assert (preview.size, seen) == ((32, 32), {RED, BLUE})
        await owner.ask("PATCH", path, {"fit": "fill"})
        await shows(phone, RED, at=(16, 0))
        await owner.ask("DELETE", path)
        await shows(phone, BLACK)
        assert not list(tmp_path.glob("slides/*.reel"))


async def test_a_gif_of_one_brief_frame_has_a_preview(tmp_path):
    async with owned_wall(tmp_path) as owner:
        [slide] = column(await upload(owner, moving([RED], 20)), "id")
        preview = Image.open(io.BytesIO(await owner.get(f"/api/slides/{slide}.png")))
        assert preview.convert("RGB").getpixel((16, 16)) == RED


async def test_a_backup_brings_slides_and_logo_to_a_wall_of_another_size(tmp_path):
    async with owned_wall(tmp_path / "old") as owner:
        await upload(owner, saved(Image.new("RGB", (90, 90), GREEN), "PNG"))
        await owner.ask("PUT", "/api/logo", data=saved(quarters(), exif=exif(6)))
        before = await owner.ask("POST", "/api/slides", {"text": "Bar", "seconds": 2})
        (tmp_path / "backup.zip").write_bytes(await owner.get("/api/backup"))
    backup.restore(tmp_path / "backup.zip", tmp_path / "new", force=False)
    async with closed_wall(tmp_path / "new") as (owner, phone):
        assert await owner.get("/api/slides") == before
        await owner.wall.change_settings({"wall": {"width": 20, "height": 20}})
        await until(lambda: phone.heard["hello"]["width"] == 20)
        await shows(phone, GREEN, at=(19, 19))
        assert phone.heard["show"]["logo"] == before["logo"] != ""
        assert Image.open(io.BytesIO(await owner.get("/logo.png", headers={}))).size == (200, 400)
        await owner.ask("DELETE", "/api/logo")
        await owner.get("/logo.png", status=404)
        await until(lambda: phone.heard["show"]["logo"] == "")


async def test_slides_keep_their_order_and_edits_after_a_restart(tmp_path):
    async with owned_wall(tmp_path) as owner:
        for new in ({"text": "One"}, {"background": "lava"}, {"text": "Three"}):
            listing = await owner.ask("POST", "/api/slides", new)
        change = {"place": 0, "text": "Bar 🍺", "seconds": 30, "color": [0, 0, 255]}
        listing = await owner.ask("PATCH", f"/api/slides/{column(listing, 'id')[2]}", change)
    assert column(listing, "text") == ["Bar 🍺", "One", ""]
    assert "🍺" in listing["slides"][0]["problem"]
    async with owned_wall(tmp_path) as owner:
        assert await owner.get("/api/slides") == listing


async def test_a_picture_whose_file_is_damaged_is_left_out_and_says_so(tmp_path):
    async with owned_wall(tmp_path) as owner:
        [slide] = column(await upload(owner, GIF), "id")
        await owner.ask("POST", "/api/slides", {"background": "lava"})
    (tmp_path / "slides" / f"{slide}.reel").write_bytes(b"half")
    async with closed_wall(tmp_path) as (owner, phone):
        refused = await owner.get(f"/api/slides/{slide}.png", status=400)
        assert "Add it again" in refused["reason"]
        assert "Add it again" in (await owner.get("/api/slides"))["slides"][0]["problem"]
        await until(lambda: phone.heard["state"])
        await until(lambda: frames.decode(phone.heard["state"]["pixels"], 32, 32).any(), 5)


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "text"),
        ({"text": " \n"}, "text"),
        ({"text": "x" * 201}, "text"),
        ({"text": "Hi", "background": "lava"}, "text"),
        ({"background": "plaid"}, "background"),
        ({"text": "Hi", "seconds": 0}, "seconds"),
        ({"text": "Hi", "color": [0, 0, 256]}, "color[2]"),
    ],
)
async def test_a_bad_slide_is_refused_with_its_field(tmp_path, body, field):
    async with owned_wall(tmp_path) as owner:
        assert (await owner.ask("POST", "/api/slides", body, 400))["field"] == field
        assert (await owner.get("/api/slides"))["slides"] == []


async def test_each_refusal_has_its_status_and_changes_nothing(tmp_path):
    async with owned_wall(tmp_path) as owner:
        assert "JPEG or PNG" in (await upload(owner, b"a film", status=400))["reason"]
        assert (await upload(owner, GIF, "?fit=squeeze", 400))["field"] == "fit"
        assert (
            "30 MB"
            in (await upload(owner, io.BytesIO(bytes(photos.MAX_BYTES + 1)), status=413))["reason"]
        )
        with full_disk():
            assert "No space left" in (await upload(owner, GIF, status=507))["reason"]
        await owner.ask("PATCH", "/api/slides/0123abcd", {}, 404)
        await owner.ask("POST", "/api/slides", {"text": "Hi"}, 401, headers={})
        await owner.ask("PUT", "/api/logo", status=401, headers={}, data=GIF)
        assert (await owner.get("/api/slides"))["slides"] == []
        for _ in range(MAX_SLIDES):
            await owner.ask("POST", "/api/slides", {"text": "Hi"})
        assert "30 slides" in (await upload(owner, GIF, status=409))["reason"]


async def test_a_clock_shows_the_time_in_the_walls_zone(tmp_path):
    async with owned_wall(tmp_path) as owner:
        await owner.wall.change_settings({"demos": False, "timezone": "Asia/Kolkata"})
        owner.wall.clock.time = datetime(2027, 1, 27, 20, 11, tzinfo=UTC).timestamp
        listing = await owner.ask("POST", "/api/slides", json={"clock": True})
        phone, local = Phone(owner.wall.gateway), clock.LocalTime(28, 3, 1, 41, 0)

        face = clock.draw(Wall(32, 32), local, Phrasebook(), GOLD, False, 0)
        await until(lambda: (phone.heard["state"] or {}).get("pixels") == frames.encode(face), 30)
        preview = await owner.get(f"/api/slides/{column(listing, 'id')[0]}.png")
        assert Image.open(io.BytesIO(preview)).convert("RGB").tobytes() == face.tobytes()
        await owner.ask("POST", "/api/slides", json={"clock": True, "text": "Hi"}, status=400)
