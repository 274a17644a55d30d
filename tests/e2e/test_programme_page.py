"""The Programme tab of the operator's page, in a phone-sized Chromium, against a real server."""

import asyncio
import re
import shutil
import time
from datetime import UTC, datetime

import pytest
from playwright.async_api import expect

from tests.support.browser import SIGNED_IN, until_answered
from tests.support.harness import PATIENCE_S, SLIDER, until


async def open_programme(browser, server, **device):
    page = (await browser.phone(server, SIGNED_IN, **device)).page
    await page.get_by_role("link", name="Programme").tap()
    return page


def settings(server):
    return server.api("GET", "/api/settings")[1]


async def test_games_are_added_dropped_reordered_and_stayed_on(serve, browser, connect, tmp_path):
    (games := tmp_path / "games").mkdir()
    (games / "torn.py").write_text("class (")
    server = serve("--games", games)
    server.api("PATCH", "/api/settings", {"playlist": ["snake", "pong"]})
    page, other = await open_programme(browser, server), await connect(server, "operator")
    save = page.get_by_role("button", name="Save playlist")

    for game in ("Snake", "Mural", "Torn"):
        await page.get_by_role("checkbox", name=game).tap()
    await save.tap()
    await expect(page.locator("#playlist .problem")).to_contain_text("torn.py")
    assert settings(server)["playlist"] == ["snake", "pong"]

    await page.get_by_role("checkbox", name="Torn").tap()
    async with asyncio.timeout(PATIENCE_S):
        while await page.locator("#playlist-rows li").first.inner_text() != "Mural":
            await page.get_by_role("button", name="Move Mural up").tap()
    await save.tap()
    await expect(save).to_be_hidden()
    assert settings(server)["playlist"] == ["mural", "pong"]

    await page.get_by_role("combobox", name="Play").select_option(label="Only Snake")
    await until(lambda: other.show["game"] == "snake")
    await expect(page.locator("#playlist")).to_be_hidden()
    await page.get_by_role("combobox", name="Play").select_option(index=0)
    await expect(page.locator("#playlist-rows li:has(:checked)")).to_have_text(["Mural", "Pong"])


async def test_saving_the_playlist_keeps_a_game_that_did_not_load(serve, browser, tmp_path):
    (games := tmp_path / "games").mkdir()
    shutil.copy(SLIDER, games / "mine.py")
    server = serve("--games", games)
    assert server.api("PATCH", "/api/settings", {"playlist": ["snake", "mine", "pong"]})[0] == 200
    (games / "mine.py").write_text("class (")
    await asyncio.to_thread(server.restart)
    page = await open_programme(browser, server)
    await page.get_by_role("checkbox", name="Pong").tap()
    await page.get_by_role("button", name="Save playlist").tap()
    await expect(page.get_by_role("button", name="Save playlist")).to_be_hidden()
    assert settings(server)["playlist"] == ["snake", "mine"]


async def test_hours_go_by_the_time_that_the_phone_gives(serve, browser, connect):
    server = serve("--game", "snake")
    server.api("PUT", "/api/time", {"time": time.time() + 86400})
    page = await open_programme(browser, server, timezone_id="Asia/Tokyo")
    watcher = await connect(server)
    take_time = page.get_by_role("button", name="Take the time from this phone")
    await take_time.tap()
    await expect(take_time).to_be_hidden()
    given = datetime.fromisoformat(server.api("GET", "/api/status")[1]["time"])
    assert given.timestamp() == pytest.approx(time.time(), abs=60)

    await page.get_by_role("button", name="Add hours").tap()
    for day in await page.locator(".days input").all():
        await day.tap()
    await page.get_by_role("button", name="Save hours").tap()
    await expect(page.locator(".days + .problem")).to_have_text("Choose at least one day.")

    day = f"{datetime.fromtimestamp(time.time() + 3 * 86400, UTC):%a}"
    await page.get_by_role("checkbox", name=day).tap()
    await page.get_by_label("Opens", exact=True).fill("19:30")
    server.api("PATCH", "/api/settings", {"timezone": "UTC", "event_name": "<b>Glow</b>"})
    await expect(page.get_by_label("Name of the event")).to_have_value("<b>Glow</b>")
    saves = []  # the answer is held back, as by a slow disk
    await page.route("**/api/settings", lambda route: saves.append(route), times=1)
    await page.get_by_role("button", name="Save hours").tap()
    await page.get_by_role("alertdialog").get_by_role("button", name="Replace").tap()
    [save] = await until(lambda: saves)
    _, answer = server.api("PATCH", "/api/settings", save.request.post_data_json)
    await expect(page.locator("#open-now")).to_have_text(f"Opens {day} 19:30")
    assert settings(server)["hours"] == [{"days": [day.lower()], "open": "19:30", "close": "02:00"}]
    assert (await until(lambda: watcher.show["opens"])).endswith("T19:30:00+09:00")

    await page.get_by_role("button", name="Drop").tap()
    await save.fulfill(json=answer)
    await until_answered(page)
    await page.get_by_role("button", name="Save hours").tap()
    await expect(page.locator("#open-now")).to_have_text("Always open")


async def test_what_a_flag_or_the_file_has_set_is_locked_with_the_reason(serve, browser, tmp_path):
    (config := tmp_path / "wall.toml").write_text(
        'event_name = "Glow"\nhours = [{open = "0:00", close = "24:00"}]'
    )
    server = serve("--config", config, "--game", "snake")
    page = await open_programme(browser, server)
    for label, value, source in (
        ("Play", "snake", "the flag --game, which"),
        ("Name of the event", "Glow", "wall.toml"),
    ):
        field = page.locator("#programme-tab label", has=page.get_by_text(label, exact=True))
        await expect(field.locator(".field")).to_have_value(value)
        await expect(field.locator(".field")).to_be_disabled()
        await expect(field.locator("+ .lock")).to_contain_text(f"{source} sets this")
    await expect(page.get_by_label("Closes")).to_be_disabled()

    zone = page.get_by_label("Time zone")
    await zone.evaluate("list => list.add(new Option('Mars'))")  # as if the server's list were old
    await zone.select_option("Mars")
    await page.get_by_role("button", name="Save hours").tap()
    await expect(zone).to_have_accessible_error_message(re.compile("^there is no zone “Mars”"))
    await zone.select_option("Europe/Berlin")
    await page.get_by_role("button", name="Save hours").tap()
    await until(lambda: settings(server)["timezone"] == "Europe/Berlin")
