"""The operator's page says what is true, and asks before it replaces another page's change."""

from playwright.async_api import expect

from tests.support.browser import SIGNED_IN
from tests.support.harness import until


async def open_page(browser, server):
    page = (await browser.phone(server, SIGNED_IN, size=(390, 844))).page
    await go_to(page, "Programme")
    return page


async def go_to(page, tab):
    await page.get_by_role("link", name=tab).tap()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def test_a_save_asks_before_it_replaces_another_pages(serve, browser):
    def playlist():
        return server.api("GET", "/api/settings")[1]["playlist"]

    server = serve("--tick-ms", 200)
    server.api("PATCH", "/api/settings", {"playlist": ["snake", "pong"]})
    first, second = [await open_page(browser, server) for _ in range(2)]
    await first.get_by_role("checkbox", name="Mural").tap()
    await second.get_by_role("checkbox", name="Pong").tap()
    await button(first, "Save playlist").tap()
    await expect(second.locator("#playlist .note")).to_contain_text("Someone else has changed")

    await button(second, "Save playlist").tap()
    await expect(second.get_by_role("alertdialog")).to_contain_text("will be lost")
    await second.go_back()
    await expect(second.get_by_role("alertdialog")).to_be_hidden()
    await expect(second.get_by_role("checkbox", name="Pong")).not_to_be_checked()
    assert playlist() == ["snake", "pong", "mural"]

    await button(second, "Save playlist").tap()
    await button(second, "Replace").tap()
    await expect(first.locator("#playlist-rows li:has(:checked)")).to_have_text(["Snake"])
    assert playlist() == ["snake"]


async def test_bots_are_not_counted_and_a_closed_wall_scrolls_nothing(serve, browser, connect):
    server = serve("--game", "snake", "--tick-ms", 50)
    page, watcher = (await browser.phone(server, SIGNED_IN)).page, await connect(server)
    await until(lambda: watcher.show.get("playing"))
    await expect(page.locator("#phase")).to_have_text("Nobody is playing")
    await expect(page.locator("#crowd")).to_have_text("1 watching")

    hours = [{"days": ["sun"], "open": "3:00", "close": "3:01"}]
    server.api("PUT", "/api/time", {"time": 1_785_000_000})  # a Saturday
    server.api("PATCH", "/api/settings", {"hours": hours, "timezone": "UTC", "message": "Hello"})
    await expect(page.locator("#message-when")).to_contain_text("when the wall opens")
