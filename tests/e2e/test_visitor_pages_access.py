"""The visitors' pages, for those who use a screen reader or a keyboard alone."""

import pytest
from playwright.async_api import expect

from tests.support.browser import barriers
from tests.support.harness import until

CONTEST = '''
from wallcade import Button, Choice, Dial, Game, Point, Stick, Teams


class Contest(Game):
    """The first to press wins."""

    title = "TITLE"
    max_players = 1
    teams = Teams("Sun", "Moon")
    controls = {
        "move": Stick("Move"),
        "win": Button("Win"),
        "slide": Dial("Slide"),
        "ink": Choice("Ink", [(255, 0, 0), (0, 0, 255)]),
        "spot": Point("Spot"),
    }

    def update(self, dt):
        for player, event in self.inputs():
            if event == ("win", True):
                player.score += 1
                self.finish(player.team)

    def draw(self, canvas):
        canvas.pixel(0, 0, (255, 0, 0))
'''
MAX_TABS = 20
STILL = {"reduced_motion": "reduce"}  # or axe would judge the contrast of what is fading in


@pytest.fixture
def server(serve, tmp_path):
    for name in ("alpha", "beta"):
        (tmp_path / f"{name}.py").write_text(CONTEST.replace("TITLE", name.title()))
    config = tmp_path / "wall.toml"
    config.write_text('playlist = ["alpha.py", "beta.py"]')
    return serve("--config", config, "--size", "16x16", "--tick-ms", "100")


async def press(page, control):
    """Tab to it, see that the focus shows, and press Enter."""
    await expect(control).to_be_visible()
    for _ in range(MAX_TABS):
        await page.keyboard.press("Tab")
        if await control.evaluate("element => element === document.activeElement"):
            await expect(control).not_to_have_css("outline-style", "none")
            return await page.keyboard.press("Enter")
    pytest.fail(f"Tab never reaches {control}")


@pytest.mark.parametrize("path", ["/play", "/ar"])
async def test_a_whole_visit_needs_only_a_keyboard_and_meets_no_barrier(
    server, browser, connect, path
):
    page = await browser.screen(server, path, (320, 568), **STILL)
    operator, found = await connect(server, "operator"), {}

    async def check(state, sign):
        await expect(page.locator(sign)).to_be_visible()
        found[state] = await barriers(page)

    await check("arriving", "#join")
    await press(page, page.locator("#pick"))
    await check("picking", ".picker")
    await page.keyboard.press("Escape")

    ahead = await (await connect(server, "player")).join()
    await press(page, page.locator("#join"))
    await check("waiting", "#queue")
    await ahead.sio.emit("leave", {})
    await check("playing", "[data-control=win]")
    await until(lambda: ahead.you["name"] not in [row["name"] for row in operator.show["players"]])
    await until(lambda: operator.show["phase"] == "play" and operator.show["players"])

    await page.keyboard.press("KeyX")
    await until(lambda: operator.show["ballot"])
    await operator.set(paused=True)
    await check("voting", "#ballot .choices:not([inert])")
    await press(page, page.locator("#ballot [data-game=beta]"))
    await expect(page.locator("#ballot [aria-pressed=true]")).to_contain_text("Beta")
    await press(page, page.locator("#add-name"))
    await check("naming", "#naming")
    await page.keyboard.type("Ada\n")
    await expect(page.locator("#name")).to_have_text("Ada")
    await expect(page.locator("#naming")).to_be_hidden()

    await press(page, page.locator("#leave"))
    await expect(page.locator("#join")).to_be_visible()
    await connect(
        server, "player", token=await page.evaluate("localStorage.getItem('wallcade.token')")
    )
    await check("replaced", "#resume")
    await press(page, page.locator("#resume"))
    await expect(page.locator("#join")).to_be_visible()
    await operator.set(blackout=True)
    await check("shut", "#closure")
    assert [(state, *barrier) for state, all_ in found.items() for barrier in all_] == []


async def test_the_spectator_view_and_the_sign_have_no_barrier(server, browser, connect):
    page = await browser.screen(server, **STILL)
    operator, player = await connect(server, "operator"), await connect(server, "player")
    await player.join()
    await expect(page.locator("#scores li")).to_have_count(1)
    found = await barriers(page)

    await player.tap("win")
    await until(lambda: operator.show["ballot"])
    await operator.set(paused=True)
    await expect(page.locator("#ballot")).to_be_visible()
    found += await barriers(page)

    for name in ("Sound", "Wall only"):
        await press(page, button := page.get_by_role("button", name=name))
        await expect(button).to_have_attribute("aria-pressed", "true")
    found += await barriers(page)

    await page.goto(page.url.partition("/?")[0] + "/sign")
    await expect(page.locator("#sheet")).to_be_visible()
    await page.evaluate("() => { window.print = () => (document.title = 'printed'); }")
    found += await barriers(page)
    await press(page, page.get_by_role("button", name="Print"))
    await expect(page).to_have_title("printed")
    assert found == []
