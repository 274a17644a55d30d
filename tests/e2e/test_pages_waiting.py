"""The minutes around a round, on a phone: waiting, names, best scores and the choice of game."""

import re

import pytest
from playwright.async_api import expect

from tests.e2e.test_ballot_page import RACE, pause
from tests.support.browser import rename_in_play
from tests.support.harness import until

# Like an iPhone: the sound has a session, and a call stops it.
IPHONE_AUDIO = """
() => {
  navigator.audioSession = { type: "auto" };
  window.AudioContext = class extends AudioContext {
    constructor() {
      super();
      window.audio = this;
    }
  };
}
"""


@pytest.fixture
def server(serve, tmp_path):
    for name, seats in [("solo", 1), ("duel", 2)]:
        source = RACE.replace("TITLE", name.title()).replace("players = 2", f"players = {seats}")
        (tmp_path / f"{name}.py").write_text(source)
    config = tmp_path / "wall.toml"
    config.write_text('playlist = ["solo.py", "duel.py"]')
    return serve("--config", config, "--size", "16x16")


async def queued(server, browser, connect):
    """A phone that waits, and the player whom it waits for."""
    operator, phone = await connect(server, "operator"), await browser.phone(server)
    await operator.pick("solo")
    player = await (await connect(server, "player")).join()
    await expect(phone.page.locator("#seats")).to_have_text("1 player")
    await phone.join()
    return phone, player


async def test_a_waiting_phone_shows_the_wait_and_stays_awake_on_plain_http(
    server, browser, connect
):
    phone, _ = await queued(server, browser, connect)
    video = phone.page.locator("#awake")

    await expect(phone.page.locator("#wait")).to_have_text(re.compile(r"About \d+ (sec|min)"))
    await video.evaluate(
        """async (video) => {
          video.playbackRate = 8;
          for (const event of ["ended", "playing"]) {
            await new Promise((resolve) => video.addEventListener(event, resolve));
          }
        }"""
    )
    await phone.page.get_by_role("button", name="Leave").tap()
    await expect(phone.page.locator("#join")).to_be_visible()
    await expect(video).to_have_js_property("paused", True)


async def test_a_turn_does_not_interrupt_typing_a_name_and_what_was_typed_is_kept(
    server, browser, connect
):
    phone, player = await queued(server, browser, connect)
    field = phone.page.get_by_role("textbox", name="Your name")
    await phone.page.get_by_role("button", name="Add your name").tap()
    await field.fill("Wilhel")

    await player.sio.call("leave", {})

    await expect(phone.page.locator("body[data-view=seated]")).to_have_attribute(
        "data-phase", "play"
    )
    await phone.page.keyboard.type("m")
    await phone.page.get_by_role("button", name="Your turn! Go to the game").tap()
    await expect(field).to_be_hidden()
    await rename_in_play(phone.page)
    await expect(phone.page.locator("#new-name")).to_have_value("Wilhelm")


async def test_a_visitor_alone_picks_a_game_and_puts_their_name_to_a_new_best(
    server, browser, connect
):
    operator, phone = await connect(server, "operator"), await browser.phone(server)
    page = phone.page
    await operator.pick("duel")
    await phone.join()

    await page.get_by_role("button", name="Choose a game").tap()
    await expect(page.locator(".picker [data-game=solo]")).to_have_text("Solo1 player")
    await page.locator(".picker [data-game=solo]").tap()
    await until(lambda: (operator.show["game"], operator.show["phase"]) == ("solo", "play"))
    for score in ("1", "2"):
        await phone.control("tap").tap()
        await expect(page.locator("#score")).to_have_text(score)
    await until(lambda: operator.show["phase"] == "results")
    await pause(operator, True)

    await expect(page.locator("#best")).to_have_text("New best of all time!")
    await page.get_by_role("button", name="Add your name").tap()
    await page.get_by_role("textbox", name="Your name").press_sequentially("Ada\n")
    await expect(page.locator("#today li")).to_have_text(["Ada2"])
    await expect(page.locator("#add-name")).to_be_hidden()


async def test_sound_ignores_the_ring_switch_and_comes_back_after_a_call(server, browser):
    screen = await browser.screen(server)
    await screen.evaluate(IPHONE_AUDIO)
    await screen.get_by_role("button", name="Sound").click()
    assert await screen.evaluate("navigator.audioSession.type") == "playback"

    await screen.evaluate("audio.suspend()")

    await screen.wait_for_function("() => audio.state === 'running'")


async def test_joining_downloads_under_60_kb_even_with_a_translation(server, browser):
    phone = await browser.phone(server, locale="ja")
    await phone.page.locator("#join").tap()
    await expect(phone.page.locator("#leave")).to_be_visible()

    sizes = await phone.page.evaluate(
        "performance.getEntries().map((entry) => entry.transferSize ?? 0)"
    )
    assert 20_000 < sum(sizes) < 60_000
