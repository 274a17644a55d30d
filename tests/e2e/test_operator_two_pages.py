"""The operator's page as people use it: twice at once, with reloads, Back and a restart."""

import asyncio
import random

from playwright.async_api import expect

from tests.support.browser import SIGNED_IN, confirm
from tests.support.harness import PATIENCE_S, until
from tests.support.pictures import quarters, saved

# What a page shows of the wall's settings, slides and logo, on whichever tab it is.
SHOWN = """() => Object.fromEntries([
    '#playlist-rows li:has(:checked)', '.slides .name', '#banned-words button', '#open-now',
    '.event-logo', '#hurry [aria-pressed=true]', '#new-wall',
].map((part) => [part, [...document.querySelectorAll(part)].map((each) => each.textContent)]))"""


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
    await until(lambda: watcher.show["playing"])
    await expect(page.locator("#phase")).to_have_text("Nobody is playing")
    await expect(page.locator("#crowd")).to_have_text("1 watching")

    hours = [{"days": ["sun"], "open": "3:00", "close": "3:01"}]
    server.api("PUT", "/api/time", {"time": 1_785_000_000})  # a Saturday
    server.api("PATCH", "/api/settings", {"hours": hours, "timezone": "UTC", "message": "Hello"})
    await expect(page.locator("#message-when")).to_contain_text("when the wall opens")


async def test_two_pages_agree_with_a_fresh_server_whatever_was_done(serve, browser):
    async def switch_game(page):
        await page.get_by_role("checkbox", name=rng.choice(["Pong", "Mural"])).tap()
        await button(page, "Save playlist").tap()

    async def add_slide(page):
        await button(page, "+ Background").tap()
        await button(page, rng.choice(["Aurora", "Lava"])).tap()

    async def remove_slide(page):
        if await (row := page.locator(".slides li").first).count():
            if not await button(row, "Remove").is_visible():
                await row.locator("summary").tap()
            await confirm(row, "Remove")

    async def switch_logo(page):
        if await button(page, "Remove logo").count():
            await confirm(page, "Remove logo")
        else:
            logo = {"name": "logo.jpg", "mimeType": "", "buffer": saved(quarters())}
            await page.locator("#slides [type=file]").last.set_input_files(logo)

    async def ban_word_and_go_back(page):
        await go_to(page, "People")
        await page.get_by_label("More words to ban").fill(f"blob{rng.choice('abcdef')}")
        await button(page, "Ban").tap()
        await page.go_back()

    async def reload(page):
        await page.reload()

    async def restart(page):
        await asyncio.to_thread(server.restart)

    async def agree():
        for page in pages:
            await expect(page.locator("#dashboard #health:not([data-is=lost])")).to_be_visible()
            await expect(page.locator("[aria-busy]")).to_have_count(0)
        async with asyncio.timeout(PATIENCE_S):
            while True:
                one, other = [await page.evaluate(SHOWN) for page in pages]
                if one == other:
                    return one

    rng, server = random.Random(1), serve("--tick-ms", 200)
    server.api("PATCH", "/api/settings", {"playlist": ["snake"]})
    pages = [await open_page(browser, server) for _ in range(2)]
    deeds = [switch_game, add_slide, remove_slide, switch_logo, ban_word_and_go_back, reload] * 2
    deeds += [add_slide, switch_logo, restart]
    for deed in rng.sample(deeds, len(deeds)):
        await deed(rng.choice(pages))
        shown = await agree()
    assert shown[".slides .name"] and shown["#banned-words button"] and shown[".event-logo"]
    await asyncio.to_thread(server.restart)
    pages[1] = await open_page(browser, server)
    assert await agree() == shown
    await expect(pages[0].locator(".problem")).to_have_count(0)
