"""The owner's pages for someone with a screen reader, or with a keyboard alone."""

import asyncio
import time

from playwright.async_api import expect

from tests.support.browser import barriers
from tests.support.harness import OPERATOR_KEY, until

CONTROLS = """[...document.querySelectorAll('a[href], button, input, select, textarea, summary')]
    .filter((control) => control.checkVisibility() && !control.matches(':disabled'))"""
# A control counts as reached only if one can see that it has the focus.
NOTE_FOCUS = """() => {
    window.reached = new WeakSet();
    addEventListener('focusin', ({ target }) => {
        const isMarked = getComputedStyle(target).outlineStyle !== 'none';
        if (isMarked || target.matches('.field')) reached.add(target);
    });
}"""
UNREACHED = f"{CONTROLS}.filter((control) => !reached.has(control)).map((c) => c.outerHTML)"


async def out_of_reach(page):
    """The controls that Tab never comes to. A time field takes several presses."""
    for _ in range(30):
        if not (unreached := await page.evaluate(UNREACHED)):
            break
        await asyncio.gather(*(page.keyboard.press("Tab") for _ in unreached))
    return unreached


async def check_each_tab(page, bar):
    links = await page.get_by_role("navigation", name=bar).locator("[href^='#']").all()
    assert len(links) >= 4
    await page.evaluate(NOTE_FOCUS)
    for link in links:
        await link.press("Enter")
        await expect(link).not_to_have_attribute("aria-current", "false")
        await expect(page.locator("[aria-busy]")).to_have_count(0)
        assert await barriers(page) == []
        assert await out_of_reach(page) == []
        assert await page.locator("#main").evaluate("m => m.scrollWidth <= m.clientWidth")


async def test_every_tab_and_step_passes_axe_and_needs_only_a_keyboard(serve, browser, connect):
    server = serve("--tick-ms", 200)
    server.api("PATCH", "/api/settings", {"playlist": ["snake", "pong", "mural"]})
    server.api("PUT", "/api/time", {"time": time.time() + 86400})  # so that there is a problem
    server.api("PATCH", "/api/settings", {"hours": [{"open": "0:00", "close": "24:00"}]})
    player = await (await connect(server, "player")).join()
    page = await browser.screen(server, "/operator", (320, 568), connection="connecting")
    assert await barriers(page) == []
    await page.keyboard.press("Tab")
    await page.keyboard.type(f"{OPERATOR_KEY}\n")

    await page.get_by_role("button", name="Pause").press("Space")
    await until(lambda: player.show["paused"])
    await page.get_by_label("Brightness").press("ArrowLeft")
    await until(lambda: player.show["brightness"] == 0.99)
    await page.locator("#health-details > summary").press("Enter")
    sign_out = page.get_by_role("button", name="Sign out")
    await sign_out.press("Enter")
    await expect(page.get_by_role("alertdialog").get_by_role("button").last).to_be_enabled()
    await page.keyboard.press("Enter")  # the focus is on Cancel
    await expect(page.get_by_role("alertdialog")).to_be_hidden()
    await expect(sign_out).to_be_focused()
    await check_each_tab(page, "Tabs")

    await page.get_by_role("link", name="Programme").press("Enter")
    await page.get_by_role("button", name="Move Snake down").press("Enter")
    await page.keyboard.press("Enter")
    await page.get_by_role("button", name="Save playlist").press("Enter")
    await page.get_by_label("Name of the event").press_sequentially("Glow\n")
    await until(lambda: player.show["event_name"] == "Glow")
    await expect(page.get_by_role("button", name="Save playlist")).to_be_hidden()
    assert server.api("GET", "/api/settings")[1]["playlist"] == ["pong", "mural", "snake"]

    await page.get_by_role("link", name="Set-up").press("Enter")
    await expect(page.get_by_role("heading", name="Find your LEDs")).to_be_visible()
    await check_each_tab(page, "Steps")
