"""The set-up page in a phone-sized Chromium. Only first_wall.py, in its namespace, may search."""

import asyncio
import json
import re
import subprocess
import sys
import tomllib

import numpy as np
import pytest
from playwright.async_api import expect

from tests.support.browser import HOST, barriers
from tests.support.harness import NODE_KEY, OPERATOR_KEY, ROOT, until
from tests.support.namespaces import Namespace
from tests.support.receivers import DdpReceiver
from tests.support.setup_owner import SetupOwner, stand_in_wled
from wallcade_node import machine
from wallcade_node.config.node_file import read_config
from wallcade_node.node import Node

MOST_TAPS = 26
STEPS = ("LEDs", "Arrange", "Power", "Sound", "Sign", "Camera", "Finish")


@pytest.fixture
def server(serve):
    return serve("--game", "snake")


@pytest.fixture
def owner(server):
    return SetupOwner(server.url)


@pytest.fixture
def strip():
    with DdpReceiver() as strip:
        strip.table = {"type": "ddp", "host": "127.0.0.1", "port": strip.port}
        yield strip


async def open_setup(browser, server):
    page = (await browser.phone(server, f"/operator#key={OPERATOR_KEY}")).page
    await page.get_by_role("link", name="Set-up").tap()
    await expect(page.get_by_role("heading", name="Find your LEDs")).to_be_visible()
    return page


async def tap(page, name, role="button"):
    await page.get_by_role(role, name=name, exact=True).tap()


async def enter(page, label, text):
    await page.get_by_label(label).fill(text)
    await page.get_by_label(label).press("Enter")


async def check_usable(page):
    assert await barriers(page) == []
    overflow = "parts => parts.filter(part => part.scrollWidth > part.clientWidth).map(p => p.id)"
    assert await page.locator("#main, #sheet-body").evaluate_all(overflow) == []


def test_from_an_empty_folder_to_a_right_picture_on_three_displays_that_outlasts_a_kill(tmp_path):
    with Namespace() as here:
        command = here.command(sys.executable, "-m", "tests.e2e.first_wall", tmp_path / "data")
        taps = int(subprocess.check_output(command, cwd=ROOT))
    print(f"{taps} taps")
    assert 0 < taps <= MOST_TAPS


async def test_a_link_signs_in_once_and_leaves_nothing_in_the_history(server, owner, browser):
    link = (await owner.post("links"))["url"].removeprefix(server.url)
    phone = await browser.phone(server, link)
    await expect(phone.page).to_have_url(f"http://{HOST}:{server.port}/setup")
    devtools = await phone.page.context.new_cdp_session(phone.page)
    history = (await devtools.send("Page.getNavigationHistory"))["entries"]
    assert [entry["url"] for entry in history if "#" in entry["url"]] == []

    second = await browser.screen(server, link, connection="connecting")
    await expect(second.locator("#key-problem")).to_contain_text("has been used")


async def test_signing_in_leads_back_to_the_step_that_was_asked_for(server, browser):
    page = await browser.screen(server, "/setup#power", connection="connecting")
    await enter(page, "Operator key", "a wrong key")
    await expect(page.locator("#key-problem")).to_contain_text("not this wall’s key")
    await enter(page, "Operator key", OPERATOR_KEY)
    await expect(page.get_by_role("heading", name="Power")).to_be_visible()


async def test_the_operators_page_leads_here_until_the_set_up_is_skipped(server, owner, browser):
    page = (await browser.phone(server, f"/operator#key={OPERATOR_KEY}")).page
    await page.get_by_role("link", name="no LEDs yet").tap()
    await tap(page, "Skip set-up")
    await expect(page.locator("#dashboard")).to_be_visible()
    assert not (await owner.state())["new"]


async def test_a_wiring_file_is_drawn_and_tried_before_it_is_saved(server, owner, browser, strip):
    page = await open_setup(browser, server)
    await enter(page, "Or type an address", "not an address")
    await expect(page.locator("#by-address .problem")).to_contain_text("such as 192.168.1.50")
    await enter(page, "Or type an address", f"127.0.0.1:{strip.port}")
    await tap(page, "DDP")
    await expect(page.get_by_role("button", name="Nothing is lit")).to_be_visible()
    await check_usable(page)
    await tap(page, "Use a wiring file")

    ledmap = json.dumps({"map": list(range(256))[::-1]}).encode()
    file = {"name": "ledmap.json", "mimeType": "application/json", "buffer": ledmap}
    await page.get_by_label("Wiring file", exact=True).set_input_files(file)
    await expect(page.locator("#sheet .problem")).to_contain_text("width")
    await enter(page, re.compile("^Width"), "16")
    await expect(page.locator("#sheet")).to_contain_text("The wire starts at column 16, row 16")
    await page.get_by_label("Colour order").select_option("GRB")
    # The card's top left, which is red, is the last LED.
    await until(lambda: strip.frames[-1][-1].astype(bool).tolist() == [False, True, False])
    await check_usable(page)
    assert (await owner.node("local"))["settings"]["output"] == []

    await tap(page, "Use this")
    await expect(page.locator("#displays")).to_contain_text("16 × 16 · lit")
    (output,) = (await owner.node("local"))["settings"]["output"]
    assert (output["wiring"][:2], output["color_order"]) == ([255, 254], "GRB")


async def test_a_wall_is_changed_later_and_given_as_files(server, owner, browser, strip):
    await owner.put("local", strip.table | {"width": 64, "height": 64, "region": [0, 0, 64, 64]})
    async with stand_in_wled(32, 16) as wled:
        page = await open_setup(browser, server)
        await enter(page, "Or type an address", f"http://{wled.address}/")
        await expect(page.locator("#displays")).to_contain_text("32 × 16 · lit")

        await tap(page, "Arrange", "link")
        await page.get_by_role("button", name="2: Porch").focus()
        for key in ("ArrowDown", "ArrowDown", "ArrowLeft", "Shift+ArrowLeft"):
            await page.keyboard.press(key)
        await expect(page.locator("#wall-size")).to_have_text("64 × 80")
        await tap(page, "Turn")
        await expect(page.locator("#wall-size")).to_have_text("64 × 96")

        await tap(page, "Power", "link")
        await tap(page, "One supply feeds them all")
        supply = page.locator("#supplies li").first
        await enter(supply, "The supply’s amps", "5 V")
        await expect(supply.locator(".problem")).to_contain_text("the amps on the supply’s label")
        await enter(supply, "The supply’s amps", "5")
        await expect(supply).to_contain_text("leaves the wall dark")
        await enter(supply, "The supply’s amps", "5,2")
        await expect(supply).to_contain_text("The limit is what dims the wall")

        await tap(page, "Sign", "link")
        await enter(page, "The Wi-Fi’s name", "<b>Field</b>")
        await expect(page.locator("#likeness")).to_contain_text("Join <b>Field</b>")
        for step in STEPS:
            await tap(page, step, "link")
            await expect(page.get_by_role("link", name=step, exact=True)).to_have_attribute(
                "aria-current", "true"
            )
            await check_usable(page)

    files = {}
    for name in ("wall.toml", "node.toml"):
        async with page.expect_download() as started:
            await page.get_by_role("button", name=name).tap()
        download = await started.value
        files[download.suggested_filename] = tomllib.loads((await download.path()).read_text())
    assert server.api("GET", "/api/settings")[1]["wifi"]["name"] == "<b>Field</b>"
    assert "wall" in files["wall.toml"]
    assert "wifi" not in files["wall.toml"]
    first, second = files["node.toml"]["output"]
    assert first["max_milliamps"] == 4160
    assert (second["region"], second["rotation"]) == ([31, 64, 16, 32], 90)


async def test_one_supply_is_saved_and_feeds_a_display_that_is_added_later(server, owner, browser):
    async with stand_in_wled(16, 16) as first, stand_in_wled(8, 16) as second:
        page = await open_setup(browser, server)
        await enter(page, "Or type an address", first.address)
        await expect(page.locator("#displays li")).to_have_count(1)
        await tap(page, "Power", "link")
        await page.get_by_label("The supply’s amps").fill("4")
        await tap(page, "LEDs", "link")
        await enter(page, "Or type an address", second.address)
        state = await owner.state(lambda state: len(state["displays"]) == 2)
        assert [each["milliamps"] for each in state["displays"]] == [2133, 1066]

        await tap(page, "Power", "link")
        await expect(page.get_by_label("The supply’s amps")).to_have_value("4")
        await tap(page, "One supply feeds them all")
        await tap(page, "Forget it")
        await expect(page.locator("#supplies li")).to_have_count(2)
        await enter(page.locator("#supplies li").first, "The supply’s amps", "3")
        await page.get_by_label("Or it shares a supply").select_option(index=1)
        await expect(page.locator("#supplies .name")).to_have_text(["The whole wall"])
        assert [each["milliamps"] for each in (await owner.state())["displays"]] == [1600, 800]


async def test_a_refusal_stands_beside_its_field_and_stops_next(server, browser):
    page = await open_setup(browser, server)
    await tap(page, "Sign", "link")
    await page.get_by_label("The Wi-Fi’s name").fill("Field")
    password = page.get_by_label("Its password")
    await password.fill("abc")
    await tap(page, "Next: Camera", "link")
    await expect(password).to_have_accessible_error_message(re.compile("8"))
    await expect(password).to_be_focused()
    await password.fill("open sesame")
    await tap(page, "Next: Camera", "link")
    await expect(page.get_by_role("heading", name="The camera view")).to_be_visible()
    wifi = server.api("GET", "/api/settings")[1]["wifi"]
    assert wifi == {"name": "Field", "password": "open sesame"}


async def test_back_undoes_an_answer_then_closes_the_quiz(server, browser, strip):
    page = await open_setup(browser, server)
    await enter(page, "Or type an address", f"127.0.0.1:{strip.port}")
    await tap(page, "DDP")
    await tap(page, "Red")
    await expect(page.locator("#subject")).to_contain_text("Question 2")
    await page.wait_for_function("() => history.state?.dialogs === 2")
    await page.go_back()
    await expect(page.locator("#subject")).to_contain_text("Question 1")
    async with page.expect_response("**/resume?*"):
        await page.go_back()
    await expect(page.locator("#sheet")).to_be_hidden()
    await expect(page.get_by_role("heading", name="Find your LEDs")).to_be_visible()


async def test_the_test_card_ends_when_its_step_or_its_page_goes(server, owner, browser, strip):
    await owner.put("local", strip.table | {"width": 16, "height": 16, "region": [0, 0, 16, 16]})
    await owner.state(lambda state: state["width"] == 16 and state["nodes"][0]["online"])
    page = await open_setup(browser, server)

    def shows_card():
        corners = strip.frames and strip.frames[-1][[0, 15, 240]].astype(bool).tolist()
        return corners == np.eye(3, dtype=bool).tolist()

    for leave in (page.go_back, page.reload, page.close):
        await tap(page, "Arrange", "link")
        await tap(page, "Show a test card")
        await until(shows_card)
        await leave()
        await until(lambda: not shows_card())


async def test_the_cards_switch_goes_off_when_another_page_takes_the_leds(
    server, owner, browser, strip
):
    await owner.put("local", strip.table | {"width": 16, "height": 16, "region": [0, 0, 16, 16]})
    await owner.state(lambda state: state["width"] == 16 and state["nodes"][0]["online"])
    first, second = [await open_setup(browser, server) for _ in range(2)]
    for page in (first, second):
        await tap(page, "Arrange", "link")
        async with page.expect_response("**/card?*"):
            await tap(page, "Show a test card")
    await expect(first.locator(".switch")).to_have_attribute("aria-pressed", "false")
    async with second.expect_response("**/card?*"):  # its own change shows the card afresh
        await tap(second, "Turn")
    await expect(second.locator(".switch")).to_have_attribute("aria-pressed", "true")
    await owner.post("done")
    await expect(second.locator(".switch")).to_have_attribute("aria-pressed", "false")


async def test_the_quiz_stops_asking_while_another_page_has_its_leds(server, browser, strip):
    first, second = [await open_setup(browser, server) for _ in range(2)]
    for page in (first, second):
        await enter(page, "Or type an address", f"127.0.0.1:{strip.port}")
        await tap(page, "DDP")
        await expect(page.locator("#subject")).to_contain_text("Question 1")
    await expect(first.locator("#sheet")).to_contain_text("Another page has taken these LEDs")
    await expect(first.locator("#sheet .answer")).to_have_count(0)

    await tap(first, "Light them again")
    await expect(second.locator("#sheet")).to_contain_text("Another page has taken these LEDs")
    await tap(first, "Red")
    await expect(first.locator("#subject")).to_contain_text("Question 2")


async def test_a_supply_takes_its_displays_latest_name(server, browser):
    async with stand_in_wled(32, 16) as wled:
        page = await open_setup(browser, server)
        await enter(page, "Or type an address", wled.address)
        await expect(page.locator("#displays")).to_contain_text("Porch")
        wled.name, wled.matrix = "Garden", {"w": 16, "h": 16}  # a new shape has it reported
        await expect(page.locator("#displays")).to_contain_text("Garden")
        await tap(page, "Power", "link")
        await expect(page.locator("#supplies")).to_contain_text("Garden")


async def test_a_slow_save_loses_neither_the_next_display_nor_its_questions(server, owner, browser):
    async with stand_in_wled(16, 16) as first, stand_in_wled(8, 16) as second:
        page = await open_setup(browser, server)
        # A real search broadcasts.
        found = [
            {"kind": "wled", "host": wled.address, "name": name, "size": [*wled.matrix.values()]}
            for name, wled in (("A", first), ("B", second))
        ]

        async def search(route):
            has_host = "host" in route.request.post_data_json
            await (route.continue_() if has_host else route.fulfill(json={"found": found}))

        await page.route("**/search", search)
        held = []
        await page.route("**/api/setup/displays", lambda route: held.append(route), times=1)
        for name in ("Search the network", "Add A", "Add B"):
            await tap(page, name)
        await enter(page, "Or type an address", "127.0.0.1:9")
        await expect(page.locator("#sheet")).to_be_visible()
        await held[0].continue_()
        await expect(page.locator("#displays .name")).to_have_text(["Porch", "Porch"])
        await expect(page.locator("#sheet")).to_be_visible()
        await owner.state(lambda state: state["width"] == 24)


async def test_an_address_entered_during_a_slow_save_is_added_after_it(server, browser):
    async with stand_in_wled(16, 16) as first, stand_in_wled(8, 16) as second:
        page, held = await open_setup(browser, server), []
        await page.route("**/api/setup/displays", lambda route: held.append(route), times=1)
        await enter(page, "Or type an address", first.address)
        await until(lambda: held)
        await enter(page, "Or type an address", second.address)
        await held[0].continue_()
        await expect(page.locator("#displays li")).to_have_count(2)
        await expect(page.get_by_label("Or type an address")).to_be_empty()


async def test_a_photo_is_given_its_corners_and_windows_by_touch(server, owner, browser):
    phone = await browser.phone(server, f"/operator#key={OPERATOR_KEY}")
    page = phone.page
    await page.get_by_role("link", name="Set-up").tap()
    await tap(page, "Camera", "link")
    await expect(page.get_by_role("heading", name="The camera view")).to_be_visible()
    # With its clock running, the page would take a busy machine's tracker to have hung.
    await page.clock.install(time=0)
    await page.clock.pause_at(600)
    async with page.expect_file_chooser() as asked:
        await tap(page, "Upload")
    await (await asked.value).set_files(ROOT / "examples/facade.jpg")
    await expect(page.get_by_text("Phones can track this wall.")).to_be_visible(timeout=120_000)
    await page.clock.resume()
    await check_usable(page)

    async def drag(name, start, across, down):
        """Distances are shares of the picture."""
        part = page.get_by_role("region", name=name)
        await part.scroll_into_view_if_needed()
        box = await part.locator("img").bounding_box()
        await phone.press(*start)
        await phone.drag(across * box["width"], down * box["height"])
        async with page.expect_response("**/api/settings"):
            await phone.lift()
        return await owner.call("GET", "setup/camera")

    setup = await drag("Windows", (page.locator(".camera-wall"), 0.26, 0.51), 0.22, 0.22)
    assert setup["blocked"] == [[8, 16, 8, 8]]
    setup = await drag("Corners", (page.get_by_label("Top left corner"),), 0.2, 0.25)
    assert setup["corners"][0] == pytest.approx([0.2, 0.25], abs=0.01)

    await tap(page, "Remove")
    await page.get_by_role("alertdialog").get_by_role("button", name="Remove").tap()
    await expect(page.get_by_role("region", name="Corners")).to_be_hidden()
    await expect(page.get_by_role("region", name="Windows")).to_contain_text("avoid one part")
    await tap(page, "Clear all windows")
    await until(lambda: server.api("GET", "/api/setup/camera")[1]["blocked"] == [])


async def test_what_a_flag_or_file_fixes_is_locked_with_the_reason(serve, browser, tmp_path):
    (config := tmp_path / "wall.toml").write_text('[wifi]\nname = "Field"')
    async with stand_in_wled(16, 16) as wled:
        server = serve("--config", config, "--size", "16x16", "--wled", wled.address)
        page = await open_setup(browser, server)
        await expect(page.locator("#displays .lock")).to_contain_text("--wled")
        await expect(page.get_by_role("button", name="Change")).to_have_count(0)
        await tap(page, "Arrange", "link")
        await expect(page.locator("#size-lock")).to_contain_text("--size")
        await expect(page.locator("#main")).to_contain_text("cannot be moved here")
        await tap(page, "Power", "link")
        await expect(page.locator("#main")).to_contain_text("cannot limit the current")
        await tap(page, "Sign", "link")
        await expect(page.get_by_label("The Wi-Fi’s name")).to_be_disabled()
        await expect(page.locator("#wifi .lock")).to_contain_text("wall.toml")
        await enter(page, "Its password", "open sesame")
        await expect(page.locator("#wifi")).not_to_have_attribute("aria-busy", "true")
    settings = await SetupOwner(server.url).call("GET", "settings")
    assert settings["wifi"] == {"name": "Field", "password": "open sesame"}


async def test_a_node_is_let_in_by_its_code(server, owner, browser, spawn, tmp_path):
    flags = ("--server", server.url, "--name", "garden", "--data-dir", tmp_path / "far")
    node = spawn("wallcade-node", "run", *flags, env={"WALLCADE_NODE_KEY": None})
    page = await open_setup(browser, server)
    code = (await until(lambda: re.search(r"type (\d{3}.\d{3})", node.output)))[1]
    await expect(page.locator("#waiting")).to_contain_text("A node is asking")
    await enter(page, "The code that it shows", "12")
    await expect(page.locator("#admit .problem")).to_contain_text("no node shows this code")
    await check_usable(page)
    await enter(page, "The code that it shows", code)
    await expect(page.get_by_label("Add LEDs to")).to_have_value("garden")


async def test_a_pi_offers_its_own_pins(server, owner, browser, tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "board", lambda: "Raspberry Pi 5 Model B Rev 1.0")
    monkeypatch.setenv("WALLCADE_NODE_KEY", NODE_KEY)
    config = read_config(None, server.url, named=True)
    node = asyncio.create_task(Node(config, tmp_path / "pi", "pi").run())
    try:
        await owner.node("pi")
        page = await open_setup(browser, server)
        await page.get_by_text("On its own pins").tap()
        await expect(page.locator("#pins .name")).to_have_text(["Strip on GPIO 10", "HUB75 panels"])
        await tap(page, "Add HUB75 panels")
        await enter(page, "A panel’s height", "33")
        await expect(page.get_by_label("A panel’s height")).to_have_attribute(
            "aria-invalid", "true"
        )
        await check_usable(page)

        await page.keyboard.press("Escape")
        # A closed dialog takes its entry out of the history, which would undo a step made sooner.
        await page.wait_for_function("() => !history.state?.dialogs")
        await tap(page, "Sound", "link")
        await page.get_by_label("Sound device").select_option("The system’s default")
        await owner.node("pi", lambda pi: pi["settings"].get("sound_card") == "default")
    finally:
        node.cancel()
        await asyncio.wait([node])
