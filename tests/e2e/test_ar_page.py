"""What is around the camera view's tracking: ways in, failed downloads, HTTPS and the layout."""

import io
import re
from pathlib import Path

import pytest
import zxingcpp
from PIL import Image
from playwright.async_api import expect

from tests.support.ar_visit import ANYTHING, BUILDING
from tests.support.browser import HOST, picture, rename_in_play
from tests.support.harness import SLIDER, until_seen

SLIDER_SOURCE = Path(SLIDER).read_text()
UPRIGHT, SIDEWAYS = (390, 664), (664, 390)
# Which of the game and the words is on top, where the words begin.
TOPMOST = """() => {
    const overlay = document.querySelector("#overlay"), words = document.querySelector("#words");
    Object.assign(overlay.style, { transform: "translate(-999px, -999px) scale(9)" });
    overlay.style.pointerEvents = words.style.pointerEvents = "auto";
    const { x, y } = words.getBoundingClientRect();
    return document.elementFromPoint(x + 9, y + 9).closest("#overlay, #words").id;
}"""


async def win(page):
    for score in range(1, 11):
        await page.locator("[data-control=tap]").tap()
        await expect(page.locator("#score")).to_have_text(str(score))


async def test_the_banner_the_sign_and_the_phones_page_lead_to_it(serve, browser):
    server = serve("--config", BUILDING, "--public-url", "http://wall.example")
    sign = await browser.screen(server, "/sign", (800, 1100), connection=ANYTHING)
    await expect(sign.locator("#camera")).to_be_visible()
    await sign.locator("img[src]").evaluate_all("all => Promise.all(all.map((i) => i.decode()))")
    code = Image.open(io.BytesIO(await sign.locator("#camera").screenshot()))
    assert [found.text for found in zxingcpp.read_barcodes(code)] == ["http://wall.example/ar"]
    assert "http://wall.example/ar" in server.output
    phone = await browser.phone(server)
    await phone.page.get_by_role("link", name="Play through your camera").tap()
    await expect(phone.page.locator(".photo")).to_be_visible()


@pytest.mark.parametrize("fault", ["fails", "hangs"])
async def test_downloads_that_go_wrong_are_told_of_while_the_game_goes_on(
    serve, visit, swaying, fault
):
    server = serve("--config", BUILDING, "--game", SLIDER)
    page = await visit(server, swaying[0], path=None)
    await page.clock.install()

    async def spoil(route):
        if fault == "fails":
            await route.abort()

    async def is_told(words):
        if fault == "hangs":
            await page.clock.fast_forward(21_000)
        await expect(page.locator("#hint")).to_contain_text(words)
        await expect(page.locator("#overlay")).to_be_visible()
        await until_seen(lambda: picture(page))  # a jump in time makes the page connect again

    for download in ("**/target.jpg", "**/opencv.js"):
        await page.context.route(download, spoil)
    async with page.expect_request("**/target.jpg"):
        await page.goto(f"{server.url}/ar")
    await page.get_by_role("button", name="Tap to play").tap()
    await expect(page.locator("[data-control=tap]")).to_be_visible()
    await is_told("photo has not arrived")

    async with page.context.expect_event("request", lambda sent: sent.url.endswith("opencv.js")):
        await page.context.unroute("**/target.jpg")
    await is_told("tracker")
    await expect(page.locator(".photo")).to_be_visible()
    await page.context.unroute("**/opencv.js")
    await page.get_by_role("button", name="Use camera").tap()
    await expect(page.locator("#overlay")).to_have_attribute("data-corners", ANYTHING)


async def test_crossing_to_https_keeps_seat_name_and_score(serve, visit, connect):
    server = serve("--game", SLIDER)
    page, watcher = await visit(server, host=HOST, size=UPRIGHT), await connect(server)
    await page.get_by_role("button", name="Tap to play").tap()
    await rename_in_play(page)
    await page.get_by_role("textbox").fill("Zoë")
    await page.get_by_role("button", name="Save").tap()
    await page.locator("[data-control=tap]").tap()
    await expect(page.locator("#score")).to_have_text("1")

    await page.get_by_role("link", name="Open with HTTPS").tap()
    await expect(page).to_have_url(re.compile(rf"https://{HOST}:\d+/ar$"))
    await expect(page.locator("#name")).to_have_text("Zoë")
    await page.locator("[data-control=tap]").tap()
    await expect(page.locator("#score")).to_have_text("2")
    assert [player["name"] for player in watcher.show["players"]] == ["Zoë"]


async def test_a_winner_can_put_a_name_to_their_best_score(serve, visit):
    page = await visit(serve("--config", BUILDING, "--game", SLIDER), size=UPRIGHT)
    await page.get_by_role("button", name="Tap to play").tap()
    await win(page)
    await page.get_by_role("button", name="Add your name").tap()
    await page.get_by_role("textbox").fill("Zoë")
    await page.get_by_role("button", name="Save").tap()
    await expect(page.locator("#today li")).to_have_text(["Zoë10"])


async def test_the_words_never_hide_the_game(serve, visit, swaying):
    page = await visit(serve("--config", BUILDING, "--game", SLIDER), swaying[0], size=UPRIGHT)
    await page.get_by_role("button", name="Tap to play").tap()
    await expect(page.locator("#overlay")).to_have_attribute("data-corners", ANYTHING)
    await expect(page.locator("#instructions")).to_be_hidden()
    assert await page.evaluate(TOPMOST) == "overlay"


async def test_sideways_a_slider_is_long_and_the_ballot_shows_every_game(serve, visit, tmp_path):
    (games := tmp_path / "games").mkdir()
    for name in ("alpha", "beta", "gamma", "delta"):
        (games / f"{name}.py").write_text(SLIDER_SOURCE.replace('"Slider"', f'"{name}"'))
    (tmp_path / "wall.toml").write_text('playlist = ["alpha", "beta", "gamma", "delta"]')
    server = serve("--config", tmp_path / "wall.toml", "--games", games)
    page = await visit(server, size=SIDEWAYS)
    await page.get_by_role("button", name="Tap to play").tap()
    await expect(slider := page.locator("[data-control=slide]")).to_be_visible()
    assert (await slider.bounding_box())["width"] > 200
    await win(page)
    await expect(page.locator("#ballot .choice").nth(2)).to_be_visible()
    for choice in await page.locator("#ballot .choice").all():
        await expect(choice).to_be_in_viewport(ratio=0.99)
