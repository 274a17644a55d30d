"""The controller and spectator pages, in Chromium, against a real server."""

import asyncio
import re
from functools import partial

import numpy as np
import psutil
import pytest
from playwright.async_api import expect

from tests.support.browser import picture, rename_in_play
from tests.support.harness import SLIDER, until, until_seen
from tests.support.probe import PADDLE, SHOOTER, check_layout, reads, seated
from tests.support.receivers import DdpReceiver
from wallcade.games.snake.drawing import HEAD_WHITENESS
from wallcade.kit.colors import WHITE, mix


@pytest.fixture
def leds():
    with DdpReceiver() as receiver:
        yield receiver


async def test_two_phones_steer_snakes_by_touch_while_a_page_and_a_node_show_the_same_picture(
    serve, spawn, browser, leds, tmp_path
):
    server = serve("--game", "snake", "--size", "18x18")
    config = tmp_path / "node.toml"
    config.write_text(
        f'[[output]]\ntype = "ddp"\nhost = "127.0.0.1"\nport = {leds.port}\ngamma = 1'
    )
    spawn("wallcade-node", "run", "--server", server.url, "--config", config)
    screen, *phones = await asyncio.gather(
        browser.screen(server), browser.phone(server), browser.phone(server, size=(568, 320))
    )
    assert not await screen.evaluate("isSecureContext")

    async def play(phone):
        await phone.join()
        name = await phone.page.locator("#name").inner_text()
        await expect(screen.locator("#scores li", has_text=name)).to_be_visible()

        async def up_then_right():
            return [await steer(phone, screen, way) for way in [(0, -1), (1, 0)]]

        # A crash spoils a try, and the next touch brings the snake back.
        await until_seen(up_then_right, all, patience=60)

    await asyncio.gather(*map(play, phones))
    assert await screen.locator("#qr").evaluate("image => image.naturalWidth") > 0

    def was_on_the_leds(lit):
        seen = np.zeros((18, 18, 3), int)
        for (x, y), color in lit.items():
            seen[y, x] = color
        # A canvas keeps colours premultiplied, which costs a level or two.
        errors = (abs(sent - seen.reshape(-1, 3)).max() for sent in reversed(leds.frames.copy()))
        return seen.any() and any(error <= 2 for error in errors)

    # A busy node skips frames, so it may never get any one picture that the page has shown.
    await until_seen(partial(picture, screen), was_on_the_leds)


# Whether the pixel of a head's colour moves one way twice running. A busy page may miss a cell.
FOLLOW_HEAD = """
async ([color, [dx, dy]]) => {
  const canvas = document.querySelector("canvas.leds");
  const { width, height } = canvas;
  const head = () => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
    const isHead = (at) =>
      color.every((level, i) => Math.abs((data[4 * at + i] * data[4 * at + 3]) / 255 - level) < 25);
    return [...Array(width * height).keys()].find(isHead);
  };
  const ahead = (at, cells) =>
    ((at + dx * cells + width) % width) +
    ((Math.floor(at / width) + dy * cells + height) % height) * width;
  let [last, run] = [NaN, 0];
  for (const end = performance.now() + 2000; performance.now() < end && run < 2; ) {
    await new Promise(requestAnimationFrame);
    const now = head() ?? last;
    if (now !== last) run = [1, 2, 3].some((cells) => ahead(last, cells) === now) ? run + 1 : 0;
    last = now;
  }
  return run === 2;
}
"""


async def steer(phone, screen, way):
    """Swipes, and says whether the screen showed this phone's snake go that way."""
    accent = await phone.page.evaluate("document.body.style.getPropertyValue('--accent')")
    stick = phone.page.get_by_role("application")
    await phone.press(stick)
    await phone.drag(50 * way[0], 50 * way[1])
    head = mix(tuple(map(int, accent.split())), WHITE, HEAD_WHITENESS)
    went = await screen.evaluate(FOLLOW_HEAD, [list(head), list(way)])
    await phone.lift()
    return went


async def test_both_pages_show_the_games_exact_pixels_and_its_words_as_text(probe, browser):
    server = probe(PADDLE)
    screen = await browser.screen(server)
    phone = await seated(browser, server)

    await expect(screen.locator("#message")).to_have_text("Work <b>every</b> control.")
    drawn = {(0, 0): (255, 0, 0), (19, 1): (0, 51, 17)}
    for page in (screen, phone.page):
        await until_seen(partial(picture, page), lambda seen: seen == drawn)

    fetched = []
    screen.on("response", lambda response: fetched.append((response.url, response.status)))
    await screen.evaluate(
        """() => {
          const { start } = AudioBufferSourceNode.prototype;
          AudioBufferSourceNode.prototype.start = function (at) {
            document.body.dataset.played = this.buffer.duration > 0;
            start.call(this, at);
          };
        }"""
    )
    await screen.get_by_role("button", name="Sound").click()
    await phone.control("grab").tap()
    await expect(screen.locator("body")).to_have_attribute("data-played", "true")
    await until(lambda: any("/sounds/" in url and status == 200 for url, status in fetched))
    await expect(screen.locator(".score")).to_have_text("1")


async def test_a_seat_is_kept_over_a_reload_and_follows_the_player_between_tabs(probe, browser):
    phone = await seated(browser, probe(PADDLE))
    page = phone.page
    await check_layout(phone)
    await phone.press(phone.control("slide"), 0.97)
    await phone.lift()
    await reads(phone, "slide=1.00")
    await phone.control("grab").tap()
    await expect(page.locator("#score")).to_have_text("1")
    name = await page.locator("#name").inner_text()

    await page.reload()
    await expect(page.locator("#name")).to_have_text(name)
    await expect(page.locator("#score")).to_have_text("1")

    tab = await page.context.new_page()
    await tab.goto(page.url)
    await expect(tab.locator("#score")).to_have_text("1")
    await page.get_by_role("button", name="Play here").tap()
    await expect(tab.get_by_role("button", name="Play here")).to_be_visible()
    await expect(phone.control("grab")).to_be_visible()


async def test_a_long_name_is_whole_on_a_small_phone(probe, browser):
    phone = await seated(browser, probe(PADDLE))
    await rename_in_play(phone.page)
    await phone.page.locator("#new-name").fill("Wilhelmina Mumms")
    await phone.page.keyboard.press("Enter")
    name = phone.page.locator("#name")
    await expect(name).to_have_text("Wilhelmina Mumms")
    assert await name.evaluate("n => n.scrollWidth <= n.clientWidth")
    assert await name.evaluate("n => n.scrollHeight - n.clientHeight") < 5


async def test_people_see_their_place_in_the_queue_and_get_the_seat_in_turn(probe, browser):
    server = probe(PADDLE)
    first = await seated(browser, server)
    second, third = await browser.phone(server), await browser.phone(server)
    await second.join()
    await third.join()
    await expect(third.page.locator("#queue")).to_contain_text("#2 1 ahead of you")

    await first.page.get_by_role("button", name="Leave").tap()
    await expect(first.page.get_by_role("button", name="Tap to play")).to_be_visible()
    await expect(second.control("slide")).to_be_visible()
    await expect(third.page.locator("#place")).to_have_text("#1")


async def test_a_dead_connection_is_shown_and_mended_and_presses_made_meanwhile_are_dropped(
    probe, browser
):
    server = probe(PADDLE)
    phone = await seated(browser, server)
    notice = phone.page.get_by_role("alert")
    await phone.press(phone.control("grab"))
    await reads(phone, "slide=0.50 grab")

    process = psutil.Process(server.process.pid)
    process.suspend()
    try:
        await expect(notice).to_contain_text("Reconnecting")
        await phone.lift()
        await phone.control("grab").tap()
    finally:
        process.resume()

    await expect(notice).to_be_empty()
    await phone.press(phone.control("slide"), 0.02)
    await reads(phone, "slide=0.00")
    await phone.press(phone.control("grab"), finger=1)
    await reads(phone, "slide=0.00 grab")
    await expect(phone.page.locator("#score")).to_have_text("2")


async def test_a_player_is_seated_again_after_the_server_restarts(probe, browser):
    server = probe(PADDLE)
    phone = await seated(browser, server)
    await phone.control("grab").tap()
    await expect(phone.page.locator("#score")).to_have_text("1")

    await asyncio.to_thread(server.restart)

    await expect(phone.page.locator("#score")).to_have_text("0")
    await reads(phone, "slide=0.50")
    await phone.control("grab").tap()
    await expect(phone.page.locator("#score")).to_have_text("1")


async def test_a_chosen_name_is_text_and_outlasts_a_restart_and_typing_it_works_no_control(
    probe, browser
):
    server = probe(SHOOTER)
    screen = await browser.screen(server)
    phone = await seated(browser, server)
    page, name = phone.page, "<b>was שלום"
    field = page.get_by_role("textbox", name="Your name")

    await rename_in_play(page)
    await field.fill("x" * 17)
    await page.get_by_role("button", name="Save").press("Space")
    await expect(page.locator("#name-problem")).to_contain_text("at most 16")
    await field.clear()
    await field.press_sequentially(f"{name}\n")
    await expect(screen.locator("#scores .name")).to_have_text(name)
    await expect(field).to_be_hidden()
    await page.keyboard.press("Space")
    await expect(page.locator("#score")).to_have_text("1")

    await asyncio.to_thread(server.restart)
    await expect(page.locator("#score")).to_have_text("0")
    await expect(page.locator("#name")).to_have_text(name)
    await page.keyboard.down("a")
    await reads(phone, "move=-1,0 aim=0.50")
    await page.keyboard.up("a")

    await rename_in_play(page)
    await field.clear()
    await field.press("Enter")
    await expect(page.locator("#name")).to_have_text(re.compile(r"^[A-Z][a-z]+ [A-Z][a-z]+$"))


async def test_a_phone_is_told_that_the_wall_is_full_and_gets_in_when_there_is_room(
    serve, browser, connect, tmp_path
):
    config = tmp_path / "wall.toml"
    config.write_text("max_connections = 1")
    server = serve("--config", config, "--game", SLIDER)
    first = await connect(server)
    page = await browser.screen(server, "/play", connection="refused")
    await expect(page.get_by_role("alert")).to_contain_text("the wall is full")
    await page.get_by_role("button", name="Tap to play").click()

    await first.close()

    await expect(page.get_by_role("button", name="Leave")).to_be_visible()


@pytest.mark.parametrize("side", ["left", "top"])
async def test_a_wall_on_the_floor_is_turned_to_put_the_players_side_at_the_bottom(
    serve, browser, tmp_path, side
):
    config = tmp_path / "wall.toml"
    config.write_text(f'[wall]\nwidth = 32\nheight = 16\nsides = ["{side}"]')
    phone = await browser.phone(serve("--config", config, "--game", SLIDER))
    await phone.join()

    await phone.page.locator(".panel").evaluate(
        """(panel, side) => {
          const edge = Object.assign(document.createElement("div"), { id: "edge" });
          Object.assign(edge.style, { position: "absolute", inset: 0 });
          edge.style[side === "left" ? "right" : "bottom"] = "100%";
          panel.append(edge);
        }""",
        side,
    )

    async def measure():
        return await phone.page.locator("#edge").evaluate(
            "edge => [edge, edge.parentNode].map((part) => part.getBoundingClientRect().toJSON())"
        )

    def is_at_the_bottom(boxes):
        edge, panel = boxes
        ends = [edge["top"], edge["bottom"]]
        return panel["height"] > 50 and ends == pytest.approx([panel["bottom"]] * 2, abs=1)

    await until_seen(measure, is_at_the_bottom)
