"""The system's Chromium as phones and screens, on an insecure origin as a real wall's is."""

import asyncio
import shutil
import time
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.harness import OPERATOR_KEY, ROOT

AXE = ROOT / "clients/web/node_modules/axe-core/axe.min.js"
PROGRAM = "chromium-headless-shell"  # it starts for a third of the whole browser's CPU
HOST = "wall.test"
SIGNED_IN = f"/operator#key={OPERATOR_KEY}"
PATIENCE_MS = 30_000
FLAGS = [
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-features=MediaRouter,SpareRendererForSitePerProcess",
    "--disable-sync",
    "--no-pings",
]

expect.set_options(timeout=PATIENCE_MS)


class Browser:
    """Opens pages that share no storage, and notes their script errors and broken CSP rules."""

    def __init__(self, chromium):
        self.chromium = chromium
        self.errors = []

    async def screen(self, server, path="/", size=(640, 360), connection="live", **device):
        width, height = size
        context = await self.chromium.new_context(
            viewport={"width": width, "height": height}, **device
        )
        context.set_default_timeout(PATIENCE_MS)
        page = await context.new_page()
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note_violation)
        await page.goto(f"http://{HOST}:{server.port}{path}")
        await expect(page.locator("body")).to_have_attribute("data-connection", connection)
        return page

    async def phone(self, server, path="/play", size=(320, 568), **device):
        page = await self.screen(server, path, size, has_touch=True, is_mobile=True, **device)
        return Phone(page, await page.context.new_cdp_session(page))

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)


class Phone:
    """A page with numbered fingers. Places on a control are fractions of its box."""

    def __init__(self, page, devtools):
        self.page = page
        self._devtools = devtools
        self._fingers = {}

    def control(self, name):
        return self.page.locator(f"[data-control={name}]")

    async def join(self):
        await self.page.get_by_role("button", name="Tap to play").tap()
        await expect(self.page.get_by_role("button", name="Leave")).to_be_visible()

    async def press(self, control, x=0.5, y=0.5, *, finger=0):
        box = await control.bounding_box()
        self._fingers[finger] = (box["x"] + x * box["width"], box["y"] + y * box["height"])
        await self._touch("touchStart", self._fingers)

    async def drag(self, dx, dy, *, finger=0):
        x, y = self._fingers[finger]
        self._fingers[finger] = (x + dx, y + dy)
        await self._touch("touchMove", self._fingers)

    async def lift(self, *, finger=0):
        await self._touch("touchEnd", {finger: self._fingers.pop(finger)})

    async def cancel(self):
        """The system takes the touches away, as for an incoming call."""
        self._fingers.clear()
        await self._touch("touchCancel", {})

    async def _touch(self, kind, fingers):
        points = [{"id": finger, "x": x, "y": y} for finger, (x, y) in fingers.items()]
        await self._devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


async def picture(page):
    """The lit LEDs that a page shows, as {(x, y): (r, g, b)}."""
    width, rgba = await page.locator("canvas.leds").evaluate(
        "c => [c.width, [...c.getContext('2d').getImageData(0, 0, c.width, c.height).data]]"
    )
    pixels = (rgba[start : start + 4] for start in range(0, len(rgba), 4))
    return {
        (index % width, index // width): tuple(round(channel * alpha / 255) for channel in hue)
        for index, (*hue, alpha) in enumerate(pixels)
        if alpha
    }


async def rename_in_play(page):
    """Open the name's dialog once the page has heard of the round's start."""
    await expect(page.locator("body[data-view=seated]")).to_have_attribute("data-phase", "play")
    await page.locator("#rename").tap()


async def confirm(scope, label):
    """Tap the careful button in a page or a part of one, and answer its "Sure?"."""
    button = scope.get_by_role("button", name=label)
    await button.tap()
    await button.page.get_by_role("alertdialog").get_by_role("button", name=label).tap()


async def until_answered(page):
    """An owner's form ignores a second request, even if the first one's effect already shows."""
    await expect(page.locator("[aria-busy]")).to_have_count(0)


async def double_tap(button):
    """Two taps on one spot, whatever is there by the second. They are stamped 200 ms apart."""
    await button.scroll_into_view_if_needed()
    box, devtools = (
        await button.bounding_box(),
        await button.page.context.new_cdp_session(button.page),
    )
    finger = [{"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}]
    began = time.time()
    for step, kind in enumerate(("touchStart", "touchEnd") * 2):
        points = finger if kind == "touchStart" else []
        touch = {"type": kind, "touchPoints": points, "timestamp": began + step / 10}
        await devtools.send("Input.dispatchTouchEvent", touch)
        await asyncio.sleep(0.1)


async def broken_words(page):
    """The words of Latin letters that are split over two lines, or are cut off by their control."""
    return await page.evaluate(
        """() => {
          const found = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
          for (let node; (node = walker.nextNode()); ) {
            const box = (node.parentElement.closest(".option, .control") ?? document.body)
              .getBoundingClientRect();
            for (const word of node.data.matchAll(/\\p{Script=Latin}+/gu)) {
              const range = new Range();
              range.setStart(node, word.index);
              range.setEnd(node, word.index + word[0].length);
              const parts = [...range.getClientRects()];
              const isCut = parts.some((part) => part.left < box.left || part.right > box.right);
              if (isCut || new Set(parts.map((part) => part.top)).size > 1) found.push(word[0]);
            }
          }
          return found;
        }"""
    )


async def barriers(page):
    """What axe finds to be in the way of a screen reader, a keyboard or poor sight."""
    await until_answered(page)  # a busy form's buttons pulse, and axe would find them too faint
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(AXE.read_text())
    found = await page.evaluate(
        "axe.run({ resultTypes: ['violations'] }).then(({ violations }) => violations)"
    )
    return [(rule["id"], node["html"]) for rule in found for node in rule["nodes"]]


@asynccontextmanager
async def open_chromium(flags):
    path = shutil.which(PROGRAM)
    assert path, f"This needs `{PROGRAM}` on the PATH."
    async with async_playwright() as playwright:
        yield (chromium := await playwright.chromium.launch(executable_path=path, args=flags))
        await chromium.close()


@asynccontextmanager
async def open_browser():
    async with open_chromium(FLAGS) as chromium:
        yield (browser := Browser(chromium))
    assert browser.errors == []


@pytest.fixture
async def browser():
    async with open_browser() as opened:
        yield opened
