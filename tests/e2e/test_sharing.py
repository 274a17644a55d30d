"""Sharing a stand-in WLED with its own effects, the TV view, and the pages that set them up."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.e2e.test_setup_page import enter, open_setup
from tests.support.harness import OPERATOR_KEY, SLIDER, Client, until, until_seen
from tests.support.setup_owner import stand_in_wled
from wallcade_node.render.driver import RESEND_S


async def test_a_wled_goes_from_its_effects_to_a_game_and_back(serve, spawn, tmp_path):
    (wall := tmp_path / "wall.toml").write_text('share_leds = "idle"')
    server = serve("--config", wall, "--game", SLIDER, "--size", "16x16")
    async with stand_in_wled(16, 16) as wled:
        output = f'[[output]]\ntype = "wled"\nhost = "{wled.address}"'
        (config := tmp_path / "node.toml").write_text(f"volume = 0\n{output}")
        flags = ("--config", config, "--server", server.url, "--data-dir", tmp_path / "far")
        node = spawn("wallcade-node", "run", *flags)
        await until(lambda: "LEDs are shared" in node.output and "is 16x16." in node.output)
        phone = Client()
        await phone.connect(server.url, "player")
        await until(lambda: wled.shows_own_effects)

        await phone.join()
        await until(lambda: not wled.shows_own_effects and wled.frames and wled.frames[-1].any())
        await phone.sio.emit("leave", {})
        await until(lambda: wled.live_until == 0)  # it was told, and did not wait for its timeout
        assert wled.shows_own_effects

        await phone.join()
        await until(lambda: not wled.shows_own_effects)
        await asyncio.to_thread(server.stop)
        await until(lambda: wled.live_until == 0)
        await asyncio.sleep(2 * RESEND_S)
        assert wled.shows_own_effects  # and not the node's idle animation
        await phone.close()


async def test_a_phone_may_join_shared_leds_but_is_told_of_released_ones(serve, browser):
    server = serve("--game", SLIDER)
    server.api("PATCH", "/api/settings", {"share_leds": "idle", "released": True})
    phone = await browser.phone(server)
    await expect(phone.page.locator("#closure-title")).to_have_text(
        "The wall is showing something else"
    )
    server.api("PATCH", "/api/settings", {"released": False})
    await phone.join()


@pytest.mark.parametrize(("size", "picture"), [("64x32", (1920, 960)), ("36x36", (1080, 1080))])
async def test_the_tv_view_fills_the_screen_and_keeps_the_rest_clear_of_the_game(
    serve, browser, connect, size, picture
):
    server = serve("--game", SLIDER, "--size", size)
    await (await connect(server, "player")).join()
    screen = await browser.screen(server, "/?wall", size=(1920, 1080))
    for name in ("TV view", "Solid pixels"):
        await screen.get_by_role("button", name=name).click()
    await screen.reload()

    await expect(screen.locator("#scores li")).to_have_count(1)
    width, height = picture
    wall = {"x": 0, "y": 0, "width": width, "height": height}
    await until_seen(screen.locator(".panel").bounding_box, lambda box: box == wall)
    await expect(screen.locator(".leds")).to_have_css("mask-image", "none")
    for part in map(screen.locator, ("#qr", "#scores", "#message")):
        await expect(part).to_be_in_viewport(ratio=1)
        box = await part.bounding_box()
        assert box["x"] >= width or box["y"] >= height


async def test_the_set_up_offers_a_tv_and_asks_what_to_show_when_nobody_plays(serve, browser):
    server = serve("--game", SLIDER)
    page = await open_setup(browser, server)
    await page.get_by_text("No LEDs?").tap()
    await page.get_by_role("button", name="Give the wall a TV").tap()
    await expect(page.get_by_role("button", name="The wall has a TV")).to_be_disabled()
    await page.get_by_role("link", name="Finish").tap()
    question = page.get_by_label("when nobody plays?")
    for choice in ("clock", "demos", "clock"):
        await question.select_option(choice)
        await expect(page.locator("[aria-busy]")).to_have_count(0)
        await expect(question).to_have_value(choice)  # which now comes from the server's state

    settings = server.api("GET", "/api/settings")[1]
    assert (settings["demos"], settings["wall"]["width"]) == (False, 64)
    [listed] = server.api("GET", "/api/slides")[1]["slides"]
    assert listed["slide"]["kind"] == "clock"


async def test_the_set_ups_first_step_asks_as_soon_as_there_are_leds(serve, browser):
    """An owner whose LEDs are lit may well skip the other steps."""
    server = serve("--game", SLIDER)
    async with stand_in_wled(16, 16) as wled:
        page = await open_setup(browser, server)
        await enter(page, "Or type an address", wled.address)
        question = page.get_by_label("What should the LEDs do")
        await expect(question).to_be_in_viewport()
        await question.select_option("effects")
        await until(lambda: server.api("GET", "/api/settings")[1]["share_leds"] == "idle")


async def test_the_operator_shares_the_leds_and_words_the_banner(serve, browser):
    server = serve("--game", SLIDER)
    page = (await browser.phone(server, f"/operator#key={OPERATOR_KEY}")).page
    await page.get_by_role("link", name="Programme").tap()

    def has(key, value):
        return until(lambda: server.api("GET", "/api/settings")[1][key] == value)

    await page.get_by_label("Leave the LEDs").select_option("idle")
    await has("share_leds", "idle")
    await page.get_by_label("Words of the banner").fill("Free games")
    await page.get_by_role("button", name="Save banner").tap()
    await has("banner", "Free games")
    for is_on, banner in ((True, ""), (False, None)):
        await expect(page.locator("[aria-busy]")).to_have_count(0)
        await page.get_by_role("button", name="Show a banner", pressed=is_on).tap()
        await has("banner", banner)
