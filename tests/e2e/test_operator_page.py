"""The operator's page and the sign, in a phone-sized Chromium, against a real server."""

import re

import pytest
from playwright.async_api import expect

from tests.support.browser import HOST, SIGNED_IN, confirm, double_tap, until_answered
from tests.support.harness import OPERATOR_KEY, SLIDER, until
from tests.support.receivers import DdpReceiver

DOUBLE_TAP_MS = 700  # two taps on one spot that are further apart than this both count
BROKEN = """
from wallcade import Game


class Broken(Game):
    title = "Broken"

    def update(self, dt):
        raise ValueError("<b>oops</b>")

    def draw(self, canvas):
        pass
"""


@pytest.fixture
def server(serve, tmp_path):
    (tmp_path / "broken.py").write_text(BROKEN)
    config = tmp_path / "wall.toml"
    config.write_text(
        f"playlist = ['{SLIDER}', 'snake', 'broken.py']\n"
        '[wifi]\nname = "Field <4>"\npassword = "open sesame"'
    )
    return serve("--config", config)


async def next_status(operator):
    """One that was made after this call."""
    heard = len(operator.heard["status"])
    await until(lambda: len(operator.heard["status"]) > heard + 1)
    return operator.status


async def test_a_wrong_key_is_tried_once_and_a_right_one_lasts_until_signing_out(server, browser):
    page = (await browser.phone(server, SIGNED_IN)).page
    dashboard, key = page.locator("#dashboard"), page.get_by_label("Operator key")
    assert page.url == f"http://{HOST}:{server.port}/operator"
    await page.reload()
    await expect(dashboard).to_be_visible()

    await page.clock.install()
    async with page.expect_navigation():
        await confirm(page, "Sign out")
    await expect(page.locator("body")).to_have_attribute("data-view", "signed-out")
    tries = []
    page.on("request", lambda request: request.method == "POST" and tries.append(request))
    await key.fill("guess")
    await key.press("Enter")
    await expect(page.locator("#key-problem")).to_contain_text("not this wall")
    await page.clock.fast_forward(60_000)
    await page.evaluate("dispatchEvent(new Event('online'))")

    await key.fill(f" {OPERATOR_KEY} ")
    await key.press("Enter")
    await expect(dashboard).to_be_visible()
    assert len(tries) == 2
    assert OPERATOR_KEY not in await page.evaluate("JSON.stringify(localStorage)")


async def test_the_operator_runs_the_wall_from_a_phone(server, browser, connect):
    page = (await browser.phone(server, SIGNED_IN)).page
    await (await connect(server, "node", node="1")).introduce("porch")
    player = await (await connect(server, "player")).join()
    await player.sio.call("name", {"name": "<i>مرحبا</i>"})

    await expect(page.locator("#nodes li")).to_have_text(re.compile(r"127\.0\.0\.1.*\d\sms"))
    await expect(page.locator("#crowd")).to_contain_text("1 playing")
    await page.get_by_role("button", name="Snake").tap()
    await until(lambda: player.show["game"] == "snake")
    await next_status(await connect(server, "operator"))  # Skip is for the round that a page knows
    await page.get_by_role("button", name="Skip").tap()
    await expect(page.locator("#errors summary")).to_contain_text("broken")
    await page.get_by_role("button", name="Slider").tap()
    await until(lambda: player.show["game"] == "slider")

    await page.get_by_role("button", name="Pause").tap()
    await until(lambda: player.show["paused"])
    await page.wait_for_timeout(DOUBLE_TAP_MS)
    await until_answered(page)
    await page.get_by_role("button", name="Pause", pressed=True).tap()
    await until(lambda: not player.show["paused"] and player.frame().any())
    await page.get_by_role("button", name="Blackout").tap()
    await until(lambda: not player.frame().any())
    await page.get_by_role("button", name="Release the LEDs").tap()
    await until(lambda: player.show["released"])
    await expect(page.locator("#phase")).to_have_text("Blacked out. LEDs released")

    await page.get_by_role("link", name="People").tap()
    row = page.locator("#visitors li")
    await expect(row.locator(".name")).to_have_text("<i>مرحبا</i>")
    await row.locator(".name").tap()
    await confirm(row, "Reset name")
    await until(lambda: "<i>" not in player.you["name"])
    await confirm(row, "Remove")
    await until(lambda: player.you["seat"] is None)
    await page.get_by_role("button", name="Players may choose names").tap()
    await until(lambda: not player.show["names"])
    assert await page.evaluate("document.documentElement.scrollWidth") == 320


async def test_news_disturbs_neither_a_slider_in_the_hand_nor_a_message_half_typed(
    server, browser, connect
):
    phone = await browser.phone(server, SIGNED_IN)
    page, other = phone.page, await connect(server, "operator")
    volume, message = page.get_by_label("Volume"), page.get_by_label("Message on the wall")
    await message.fill("Closing at")

    await volume.evaluate("slider => slider.scrollIntoView({ block: 'center' })")
    await phone.press(volume, 0.95)
    for _ in range(4):
        await phone.drag(-30, 0)
    await page.evaluate("new Promise(requestAnimationFrame)")  # a slider gets its moves in a frame
    held = await volume.input_value()
    assert 40 < int(held) < 70
    await until(lambda: other.show["volume"] == pytest.approx(int(held) / 100))
    await other.set(volume=0.1, message="Hello")
    await next_status(other)
    assert await volume.input_value() == held

    await phone.lift()
    await expect(volume).to_have_value("10")
    await expect(page.locator("#message")).to_have_text("Hello")
    await expect(message).to_have_value("Closing at")
    await page.get_by_role("button", name="Between rounds").tap()
    await until(lambda: other.status["settings"]["message"] == "Closing at")
    assert not other.status["settings"]["message_once"]
    await page.get_by_role("button", name="Stop").tap()
    await until(lambda: other.status["settings"]["message"] == "")
    await until_answered(page)
    await message.fill("A lost child is waiting at the bar")
    await message.press("Enter")
    await until(lambda: other.status["settings"]["message_once"])


async def test_signing_out_signs_out_every_tab(server, browser):
    page = (await browser.phone(server, SIGNED_IN)).page
    await expect(page.locator("#dashboard")).to_be_visible()
    operator, setup, sign = [await page.context.new_page() for _ in range(3)]
    for tab, path in ((operator, "operator"), (setup, "setup"), (sign, "sign")):
        await tab.goto(f"http://{HOST}:{server.port}/{path}")
        await expect(tab.locator("body")).to_have_attribute("data-connection", "live")
    await expect(sign.locator("#password")).to_contain_text("open sesame")

    await confirm(page, "Sign out")
    for tab in (operator, setup):
        await expect(tab.locator("body")).to_have_attribute("data-view", "signed-out")
    await expect(sign.locator("#hint")).to_contain_text("sign in")
    assert "open sesame" not in await sign.content()


async def test_signing_everyone_out_reaches_another_browser(server, browser):
    mine, lost = [(await browser.phone(server, SIGNED_IN)).page for _ in range(2)]
    await confirm(mine, "Sign everyone out")
    for page in (mine, lost):
        await expect(page.locator("body")).to_have_attribute("data-view", "signed-out")


async def test_a_message_that_runs_once_leaves_the_standing_one(server, browser):
    page = (await browser.phone(server, SIGNED_IN)).page
    for text, button in (("Bar closes at ten", "Between rounds"), ("Lost keys " * 9, "Once, now")):
        await page.get_by_label("Message on the wall").fill(text)
        await page.get_by_role("button", name=button).tap()
        await expect(page.locator("#message")).to_have_text(text)
        await until_answered(page)
    await expect(page.locator("#standing-message")).to_contain_text("Bar closes at ten")
    await page.get_by_role("button", name="Stop").tap()
    await expect(page.locator("#message")).to_have_text("Bar closes at ten")
    await expect(page.locator("#standing-message")).to_be_hidden()


async def test_a_double_tap_counts_once(serve, browser, connect, tmp_path):
    (config := tmp_path / "wall.toml").write_text(f"playlist = ['mural', '{SLIDER}', 'snake']")
    server = serve("--config", config)
    page, other = (await browser.phone(server, SIGNED_IN)).page, await connect(server, "operator")
    await (await connect(server, "player")).join()
    await until(lambda: other.show["phase"] == "play")
    await expect(page.locator("#phase")).to_have_text("In play")

    async def after_double_tap(name, has_acted=lambda: True):
        await double_tap(page.get_by_role("button", name=name, exact=True))
        await until(has_acted)
        return await next_status(other)

    in_play = (await next_status(other))["round"]
    assert (await after_double_tap("Mural"))["round"] == in_play
    await after_double_tap("Skip", lambda: other.show["game"] != "mural")
    assert other.show["game"] == "slider"
    status = await after_double_tap("Blackout", lambda: other.show["blackout"])
    assert status["settings"]["blackout"]
    await after_double_tap("Sign out")
    await expect(page.get_by_role("alertdialog")).to_be_visible()


async def test_one_tap_wipes_the_mural(serve, browser, connect):
    server = serve("--game", "mural")
    page, other = (await browser.phone(server, SIGNED_IN)).page, await connect(server, "operator")
    painter = await (await connect(server, "player")).join()
    await until(lambda: painter.show["phase"] == "play")
    await painter.input("spot", [5, 5])
    painted = (await until(lambda: other.status["saved"]))[0]["size"]
    await page.get_by_role("button", name="Wipe Mural").tap()
    await until(lambda: sum(each["size"] for each in other.status["saved"]) < painted)


async def test_the_top_says_what_is_wrong_and_when_the_server_is_lost(serve, browser, spawn):
    server = serve("--game", "snake", "--tick-ms", 200)  # which a busy machine keeps up with
    page = (await browser.phone(server, SIGNED_IN)).page
    verdict, problems = page.locator("#verdict"), page.get_by_role("list", name="Problems")
    with DdpReceiver() as strip:
        output = {"type": "ddp", "host": "127.0.0.1", "port": strip.port}
        assert server.api("PUT", "/api/nodes/garden", {"output": [output]})[0] == 200
        node = spawn("wallcade-node", "run", "--server", server.url, "--name", "garden")
        await until(lambda: strip.frames)
        await expect(verdict).to_have_text("Running smoothly")
        node.stop()
    await expect(problems).to_contain_text(re.compile(r"garden is lost.*Since \d\d:\d\d"))
    await expect(verdict).to_have_text("1 thing is wrong")
    await expect(page.get_by_role("button", name="Blackout")).to_be_in_viewport()
    await verdict.tap()
    await confirm(page.locator("#nodes"), "Forget")
    await expect(verdict).to_have_text("Running, with no node")
    await verdict.tap()

    server.stop()
    await expect(verdict).to_contain_text(re.compile(r"lost the server at \d\d:\d\d"))
    await page.get_by_role("button", name="Blackout").tap()
    await expect(page.locator("#hurry .problem")).to_contain_text("does not answer")
    server.start()
    await expect(verdict).to_have_text("Running, with no node")
    await expect(page.locator("#hurry .problem")).to_have_count(0)


async def test_the_sign_is_one_sheet_and_has_the_wifi_only_for_the_operator(server, browser):
    page = await browser.screen(server, "/sign")
    steps = page.get_by_role("heading", level=2)
    await expect(page.locator("#address")).to_have_text(f"127.0.0.1:{server.port}/play")
    await expect(steps).to_have_text(["Scan to play", "Tap, and look up"])
    await expect(page.locator("#hint")).to_contain_text("sign in")
    await expect(page.locator("#warning")).to_contain_text("No phone can reach 127.0.0.1")

    await page.goto(f"http://{HOST}:{server.port}{SIGNED_IN}")
    await page.get_by_role("link", name="Print a sign").click()
    await expect(steps).to_have_text(["Join the Wi-Fi", "Scan to play", "Tap, and look up"])
    await expect(page.locator("#wifi")).to_have_text("Field <4>")
    await expect(page.locator("#password")).to_have_text("Password: open sesame")
    await page.locator("img[src]").evaluate_all("all => Promise.all(all.map((i) => i.decode()))")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", await page.pdf(format=paper))) == 1
