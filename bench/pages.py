"""Times each page in Chromium until it shows what was asked for, at two sizes of wall and record.

The usual size is 10,000 rounds on record and 20 people playing Rally, and the other is ten times
both. Each page opens with an empty cache, on a phone's screen. A time runs from opening the page,
or from the tap or the typing, until the browser has drawn the answer. It needs Linux and Chromium,
and exits with 1 if a page takes over a second.
"""

import argparse
import asyncio
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import perf_counter
from urllib.parse import urljoin

from playwright.async_api import Page

from bench.rig.checks import Check, report
from bench.rig.record import USUAL_ROUNDS, fill
from bench.rig.seated_wall import seated_wall
from tests.support.browser import HOST, SIGNED_IN, Browser, open_browser
from tests.support.harness import Server

LARGER = 10
PLAYERS = 20
WITHIN_MS = 1000
PHONE = {"width": 390, "height": 844}
LIVE = "body[data-connection=live]"
ALL_NIGHTS = "#rounds[data-empty='None found.'] li"
# Each page's address, and an element that it has only once it is ready.
PAGES = {
    "/play": ("/play", f"{LIVE} canvas.leds"),
    "/": ("/", f"{LIVE} canvas.leds"),
    "/sign": ("/sign", "#qr"),
    "/operator": (SIGNED_IN, "#games button"),
}
# It resolves in the frame after the one in which the element is first there to be seen.
DRAWN = """(selector) => new Promise((resolve) => {
  const look = () => {
    const isShown = [...document.querySelectorAll(selector)].some((each) => each.checkVisibility());
    requestAnimationFrame(isShown ? resolve : look);
  };
  look();
})"""


async def until_drawn(page: Page, action: Awaitable[object], selector: str) -> float:
    """The ms from the start of the action until an element like this is on the screen."""
    began = perf_counter()
    await action
    await asyncio.wait_for(page.evaluate(DRAWN, selector), 60)
    return (perf_counter() - began) * 1000


async def opening(
    browser: Browser, server: Server, rare_name: str
) -> AsyncIterator[tuple[str, float]]:
    for name, (path, ready) in PAGES.items():
        async with await browser.chromium.new_context(viewport=PHONE) as context:
            page, url = await context.new_page(), f"http://{HOST}:{server.port}{path}"
            yield name, await until_drawn(page, page.goto(url, wait_until="commit"), ready)
            if name == "/operator":
                async for step in operating(page, rare_name):
                    yield step


async def operating(page: Page, rare_name: str) -> AsyncIterator[tuple[str, float]]:
    def tab(name: str) -> Awaitable[None]:
        return page.dispatch_event(f"#tabs a[href='#{name}']", "click")

    async def replaced(action: Awaitable[object], selector: str) -> float:
        """For an answer that takes the place of the one that is showing."""
        await page.locator(selector).evaluate_all("all => all.forEach(e => e.dataset.old = '')")
        return await until_drawn(page, action, f"{selector}:not([data-old])")

    yield "the Programme tab", await until_drawn(page, tab("programme"), "#playlist-rows li")
    yield "the People tab", await until_drawn(page, tab("people"), "#visitors li")
    search = page.get_by_label("Find any name")
    yield "finding a common name", await until_drawn(page, search.fill("a"), "#found li")
    yield "finding a rare name", await replaced(search.fill(rare_name), "#found li")
    yield "the Record tab", await until_drawn(page, tab("record"), "#rounds li")
    night = page.get_by_label("Night", exact=True)
    yield "all nights", await until_drawn(page, night.select_option("all"), ALL_NIGHTS)
    name = page.get_by_label("Player’s name")
    yield "a player's rounds", await replaced(name.fill(rare_name), "#rounds li")
    setup = page.goto(urljoin(page.url, "setup"), wait_until="commit")
    yield "/setup", await until_drawn(page, setup, "#main h1")


async def browse(server: Server, visitor: str) -> dict[str, float]:
    [score, *_] = server.api("GET", f"/api/visitors/{visitor}")[1]
    async with open_browser() as browser:
        await (await browser.screen(server)).context.close()  # a browser's first page is slow
        return {name: ms async for name, ms in opening(browser, server, score["name"])}


def measure(rounds: int, scale: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        [visitor, *_] = fill(Path(folder), rounds * scale, seed=scale)
        with seated_wall(round_s=3600, stored=Path(folder)) as wall, ThreadPoolExecutor(1) as pool:
            wall.seat(PLAYERS * scale)
            for route in ("rounds", "replays"):  # until the server has read its record
                wall.wait_for(pool.submit(wall.server.api, "GET", f"/api/{route}").done)
            browsing = pool.submit(asyncio.run, browse(wall.server, visitor))
            wall.wait_for(browsing.done, patience_s=600)
            return browsing.result()


def compare(usual: dict[str, float], large: dict[str, float]) -> Iterator[Check]:
    for name, ms in usual.items():
        yield f"{name}: {ms:.0f} ms; {large[name]:.0f} ms", max(ms, large[name]) <= WITHIN_MS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=USUAL_ROUNDS, help="at the usual size")
    rounds = parser.parse_args().rounds
    checks = compare(measure(rounds, 1), measure(rounds, LARGER))
    sys.exit(report(f"at the usual size; at ten times it (at most {WITHIN_MS} ms)", checks))


if __name__ == "__main__":
    main()
