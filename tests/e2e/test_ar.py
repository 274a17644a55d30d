"""The camera view, in Chromium with a generated film for its camera."""

import json
import re

import numpy as np
import pytest
from PIL import Image
from playwright.async_api import expect

from tests.support import ar_films as films
from tests.support.ar_camera import frames_shown, watch_frames, worst_corner_px
from tests.support.ar_visit import ANYTHING, BUILDING, overlay_on_screen
from tests.support.browser import HOST, picture
from tests.support.harness import SLIDER, until, until_seen

PAUSE_AT = """([first, last]) => {
    const number = shown.at(-1)?.[0];
    if (number >= first && number <= last) return !document.querySelector("#camera").pause();
}"""
# The frame's number is read each time, because a busy page learns late where the film has paused.
CORNERS_NEAR = """truths => {
    const truth = truths[shown.at(-1)[0]];
    return JSON.parse(document.querySelector("#overlay").dataset.corners ?? null)
        ?.every(([x, y], i) => Math.hypot(640 * x - truth[i][0], 360 * y - truth[i][1]) < 5);
}"""


async def plays(page, watcher, tap=(320, 200)):
    """A tap joins, and a control over the picture reaches the game."""
    await page.touchscreen.tap(*tap)
    await expect(page.locator("body")).to_have_attribute("data-phase", "play")
    await page.locator("[data-control=tap]").tap()
    await until(lambda: [player["score"] for player in watcher.show["players"]] == [1])
    # The player's dot is in the top row, and unlit pixels are clear.
    await until_seen(lambda: picture(page), lambda lit: [y for _, y in lit] == [0])


async def test_the_game_follows_the_wall_through_the_camera(serve, visit, connect, swaying):
    film, truth = swaying
    server = serve("--config", BUILDING, "--game", SLIDER)
    page = await visit(server, film)
    await expect(page.locator("#overlay")).to_have_attribute("data-corners", ANYTHING)
    await watch_frames(page)
    for first, last in [(0, 15), (30, 45)]:
        # Held at each end of its sway, so that a slow machine has time to catch up.
        await page.wait_for_function(PAUSE_AT, arg=[first, last])
        await page.wait_for_function(CORNERS_NEAR, arg=np.array(truth).tolist())
        await page.evaluate("shown.length = 0")
        await page.locator("#camera").evaluate("video => video.play()")
    await page.wait_for_function("() => shown.filter(([, , corners]) => corners).length > 20")
    for _, on_screen, corners in await frames_shown(page):
        # However slow the machine, the overlay belongs to the very picture that is under it.
        assert corners is None or worst_corner_px(corners, truth[on_screen]) < 3
    await plays(page, await connect(server))

    await page.locator("#camera").evaluate(
        "v => v.srcObject.getTracks()[0].dispatchEvent(new Event('ended'))"
    )
    await expect(page.locator("#hint")).to_contain_text("No camera")
    await expect(page.locator("#tracked")).to_be_hidden()
    await expect(page.locator("#overlay")).not_to_have_attribute("data-corners", ANYTHING)
    await page.get_by_role("button", name="Use camera").tap()
    await expect(page.locator("#overlay")).to_have_attribute("data-corners", ANYTHING)


async def test_another_wall_gets_no_overlay_and_is_told_where_to_point(
    serve, visit, swaying, tmp_path
):
    films.poster().save(tmp_path / "poster.png")
    (tmp_path / "wall.toml").write_text('[ar]\ntarget = "poster.png"')
    page = await visit(serve("--config", tmp_path / "wall.toml"), swaying[0], path="/ar?debug")
    await expect(page.locator("#hint")).to_contain_text("Point the camera at this wall")
    await watch_frames(page)
    await expect(page.locator("#debug")).to_contain_text(re.compile(r"track p95 [1-9]"))
    await page.wait_for_function("() => shown.length")
    assert {frame.corners is None for frame in await frames_shown(page)} == {True}
    await expect(page.locator("#overlay")).to_be_hidden()
    await expect(page.locator("#wanted")).to_be_visible()


@pytest.mark.parametrize(("has_camera", "words"), [(True, "refused"), (False, "No camera")])
async def test_without_the_camera_the_game_is_played_over_the_photo(
    serve, visit, connect, swaying, tmp_path, has_camera, words
):
    corners = np.array([[100, 60], [1100, 120], [1150, 700], [60, 780]])
    config = f"[ar]\ntarget = {json.dumps(str(films.FACADE))}\ncorners = {corners.tolist()}"
    (tmp_path / "wall.toml").write_text(config)
    server = serve("--config", tmp_path / "wall.toml", "--game", SLIDER)
    page = await visit(server, swaying[0] if has_camera else None, allowed=not has_camera)
    await expect(page.locator("#hint")).to_contain_text(words)
    await expect(page.get_by_text("To allow it")).to_be_visible(visible=has_camera)
    await plays(page, await connect(server))

    box = await page.locator(".photo").bounding_box()
    in_photo = corners * box["width"] / films.facade().width + (box["x"], box["y"])
    assert worst_corner_px(await overlay_on_screen(page), in_photo) < 1
    await expect(page.locator("#overlay")).not_to_have_attribute("data-corners", ANYTHING)
    assert page.workers == [], "the tracker is not fetched for nothing"


async def test_four_taps_in_any_order_mark_a_wall_and_a_plain_one_is_refused(
    serve, visit, tmp_path
):
    surface = films.facade()
    surface.paste((120, 120, 120), (0, 0, 800, surface.height))
    films.film(tmp_path / "film.y4m", surface, lambda t: films.Shot(size=1.1), seconds=0.2)
    page = await visit(serve(), tmp_path / "film.y4m")

    async def tap(corners):
        for x, y in corners:
            await page.touchscreen.tap(x, y)

    await expect(page.locator("#hint")).to_contain_text("tap its four corners")
    await tap([(100, 200), (200, 200), (300, 200), (400, 205)])
    await expect(page.locator("#hint")).to_contain_text("make no wall")
    await tap([(130, 130), (250, 130), (250, 230), (130, 230)])
    await expect(page.locator("#hint")).to_contain_text("too plain")

    marked = np.array([(420, 90), (600, 80), (610, 300), (425, 290)])
    await tap(marked[[2, 0, 1, 3]].tolist())
    await expect(page.locator("#overlay")).to_have_attribute("data-corners", ANYTHING)
    tracked = json.loads(await page.locator("#overlay").get_attribute("data-corners"))
    assert worst_corner_px(np.array(tracked) * (films.WIDTH, films.HEIGHT), marked) < 3
    assert worst_corner_px(await overlay_on_screen(page), marked) < 3
    assert not await page.locator("#camera").evaluate("video => video.paused")

    await page.reload()
    await expect(page.locator("#overlay")).to_have_attribute("data-corners", ANYTHING)
    assert worst_corner_px(await overlay_on_screen(page), marked) < 3, "a reload keeps the wall"
    await page.get_by_role("button", name="Camera off").tap()
    await expect(page.get_by_role("button", name="Use camera")).to_be_visible()
    assert await page.locator("#camera").evaluate("video => video.srcObject") is None


async def test_a_photo_too_plain_to_track_is_said_to_be_and_played_over(
    serve, visit, swaying, tmp_path
):
    Image.linear_gradient("L").resize((900, 600)).save(tmp_path / "plain.jpg")
    (tmp_path / "wall.toml").write_text('[ar]\ntarget = "plain.jpg"')
    page = await visit(serve("--config", tmp_path / "wall.toml"), swaying[0])
    await expect(page.locator("#hint")).to_contain_text("too plain to track")
    await expect(page.locator(".photo")).to_be_visible()
    await expect(page.locator("#overlay")).to_be_visible()


async def test_plain_http_can_be_played_on_and_links_to_https(serve, visit, connect, swaying):
    server = serve("--game", SLIDER)
    page = await visit(server, swaying[0], host=HOST)
    await expect(page.locator("#hint")).to_contain_text("needs HTTPS")
    await plays(page, await connect(server), tap=(600, 100))  # beside the picture
    assert (await page.locator("#view").bounding_box())["height"] > 180, "advice leaves it room"
    await page.get_by_role("link", name="Open with HTTPS").tap()
    await expect(page).to_have_url(re.compile(rf"https://{HOST}:\d+/ar"))
    await expect(page.locator("#hint")).to_contain_text("four corners")
    await expect(page.locator("body")).to_have_attribute("data-connection", "live")
