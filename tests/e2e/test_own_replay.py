"""A player's own replay on their phone, and what a phone shows once its visitor is removed."""

import json
import re
import shutil

import pytest
from PIL import Image
from playwright.async_api import expect

from tests.e2e.test_ballot_page import RACE
from tests.support.browser import rename_in_play
from tests.support.harness import ROOT, until

MAKING_MS = 150_000  # clips and GIFs get only what time a busy machine has left


async def test_a_player_watches_and_saves_their_round_into_their_turn(serve, browser, tmp_path):
    (tmp_path / "race.py").write_text(RACE.replace("TITLE", "Race"))
    server = serve("--game", tmp_path / "race.py", "--size", "16x16")
    phone = await browser.phone(server)
    page, offer = phone.page, phone.page.locator("#own-replay")
    dialog = page.get_by_role("dialog", name="Replay")
    await phone.join()
    await rename_in_play(page)
    await page.get_by_role("textbox", name="Your name").press_sequentially("Rudy\n")
    for score in ("1", "2"):
        await expect(offer).to_be_hidden()
        await phone.control("tap").tap()
        await expect(page.locator("#score")).to_have_text(score)
    await expect(offer).to_be_visible()
    server.api("PATCH", "/api/settings", {"paused": True})

    await page.route("**/replay-dialog.js*", lambda route: route.abort(), times=1)
    await offer.tap()
    await page.get_by_role("button", name="Try again").tap()
    await expect(dialog.locator(".standings")).to_have_text("Rudy2", timeout=MAKING_MS)
    async with page.expect_download(timeout=MAKING_MS) as saving:
        await dialog.get_by_role("button", name="Save as GIF").tap()
    assert re.fullmatch(r"http://.*\.gif", (await saving.value).url)
    with Image.open(await (await saving.value).path()) as gif:
        assert gif.convert("RGB").getpixel((gif.width // 32,) * 2)[0] > 200

    [found] = server.api("GET", "/api/visitors?name=rudy")[1]
    server.api("POST", "/api/moderation", {"do": "unname", "visitor": found["visitor"]})
    await expect(dialog.locator(".standings")).to_have_text(
        f"{found['given_name']}2", timeout=MAKING_MS
    )
    server.api("PATCH", "/api/settings", {"paused": False})
    await expect(page.locator("body")).to_have_attribute("data-phase", "play")
    await expect(dialog.locator(".standings")).to_be_visible()
    await dialog.get_by_role("button", name="Your turn! Go to the game").tap()
    await expect(dialog).to_be_hidden()
    await page.get_by_role("button", name="Leave").tap()
    await expect(offer).to_be_visible()

    server.api("POST", "/api/moderation", {"do": "remove", "visitor": found["visitor"]})
    await expect(page.locator("#message")).to_have_text("The operator has removed you for tonight")
    await expect(page.locator("#join")).to_be_disabled()
    await expect(offer).to_be_hidden()


@pytest.mark.parametrize("blackout", [False, True])
async def test_the_replay_command_follows_the_owners_settings(serve, connect, tmp_path, blackout):
    shutil.copytree(ROOT / "tests/released/c86495a/data/replays", tmp_path / "data/replays")
    chosen = {"brightness": 0.2, "volume": 0.5, "released": True, "blackout": blackout}
    (tmp_path / "data/operator.json").write_text(json.dumps(chosen))
    projector = serve("1", verb="replay")
    node, screen = await connect(projector, "node"), await connect(projector, "watcher")
    await until(lambda: node.show and node.state and screen.state)
    assert {key: node.show[key] for key in chosen} == chosen
    if blackout:
        assert not node.frame().any()
    else:
        await until(lambda: screen.frame().max() > 200 and node.frame().any())
        assert node.frame().max() < 128
