"""The operator's People and Record tabs, in a phone-sized Chromium, against a real server."""

import csv
import re
import shutil
import zipfile
from datetime import datetime

import openpyxl
import pytest
from PIL import Image
from playwright.async_api import expect

from tests.support.browser import barriers, confirm, picture
from tests.support.harness import OPERATOR_KEY, ROOT, SLIDER, until
from wallcade.data.rows import Entry, RoundRow, Visit
from wallcade.scores.store import ScoreStore

SIGNED_IN = f"/operator#key={OPERATOR_KEY}"
FRIDAY = datetime.fromisoformat("2025-08-01T23:00+09:00").timestamp()
GUESTS = {"sam1": ("Calm Owl", "Sam"), "sam2": ("Tiny Fox", "sam"), "zoe": ("Shy Elk", "<b>Zoë")}
# Each has minutes after FRIDAY, a game, and scores. A winner has waited 30 s, and others 10.
ROUNDS = [
    (-24 * 60, "pong", {"zoe": 1}),
    *((minute, "snake", {"sam1": minute}) for minute in range(10, 22)),
    (130, "pong", {"sam2": 7, "zoe": 5}),
]


@pytest.fixture
def server(serve, tmp_path):
    """A wall in Japan that has had two nights."""
    (tmp_path / "data").mkdir()
    entries, rounds, visits = [], [], []
    for number, (minutes, game, scores) in enumerate(ROUNDS):
        at = FRIDAY + minutes * 60
        rounds.append(RoundRow(f"{number:x}", game, at, 40))
        for place, (key, score) in enumerate(scores.items()):
            entries.append(Entry(game, score, *GUESTS[key], at + 40, key, f"{number:x}", not place))
            visits.append(Visit(at, key, *GUESTS[key], 10 if place else 30))
    ScoreStore(tmp_path / "data").add(entries, rounds, visits)
    config = tmp_path / "wall.toml"
    config.write_text(f"timezone = 'Asia/Tokyo'\nplaylist = ['{SLIDER}', 'snake', 'pong']")
    return serve("--config", config)


async def open_tab(browser, server, name):
    phone = await browser.phone(server, SIGNED_IN, timezone_id="America/Lima")
    await phone.page.get_by_role("link", name=name).tap()
    return phone


async def saved(page, label):
    async with page.expect_download() as started:
        await page.get_by_role("button", name=label).tap()
    download = await started.value
    return download.suggested_filename, await download.path()


async def fits(page):
    return await page.locator("#main").evaluate("main => main.scrollWidth == main.clientWidth")


async def test_the_owner_takes_people_and_names_off_and_puts_them_back(server, browser, connect):
    def best():
        rows = server.api("GET", "/api/leaders?period=all")[1]
        return {(row["name"], row["score"]) for row in rows}

    page = (await open_tab(browser, server, "People")).page
    search, found = page.get_by_label("Find any name"), page.locator("#found .person")
    receipt = page.locator("#people-tab .receipt")
    await search.fill("SAM")
    await expect(found.locator(".name")).to_have_text(["sam", "Sam"])
    before = best()
    await confirm(found.first, "Remove")
    await expect(found.locator(".tag")).to_have_text(["Removed", ""])
    assert before - best() == {("sam", 7)}

    await found.last.get_by_role("button", expanded=False).tap()
    await confirm(found.last.get_by_role("listitem").filter(has_text="21 in Snake"), "Delete")
    await expect(found.last.get_by_role("listitem")).to_have_count(11)
    assert ("Sam", 20) in best()
    await confirm(receipt, "Undo")
    await expect(found.last.get_by_role("listitem")).to_have_count(12)
    await confirm(found.last, "Reset name")
    await expect(found.locator(".tag")).to_have_text(["Removed", "Name reset"])
    assert best() == {("Calm Owl", 21), ("<b>Zoë", 5)}
    assert (await barriers(page), await fits(page)) == ([], True)
    await confirm(page.locator("#rulings li").last, "Undo")
    await expect(found.locator(".tag")).to_have_text(["", "Name reset"])
    assert ("sam", 7) in best()

    await page.get_by_text("Names on the boards").tap()
    await page.get_by_role("button", name="<b>Zoë").tap()
    await expect(found.locator(".name")).to_have_text(["<b>Zoë"])
    await search.fill("")
    player = await (await connect(server, "player")).join()
    await confirm(page.locator("#visitors li"), "Remove")
    await until(lambda: player.you["kept_out"])
    await confirm(receipt, "Undo")
    await until(lambda: not player.you["kept_out"])

    words = page.get_by_label("More words to ban")
    await words.fill("x" * 33)
    await words.press("Enter")
    await expect(page.locator("#people-tab .refusal")).to_contain_text("32")
    await words.fill("sam, blobby")
    await words.press("Enter")
    await expect(page.locator("#banned-words button")).to_have_text(["sam", "blobby"])
    assert ("Tiny Fox", 7) in best()
    await page.get_by_role("button", name="Allow sam").tap()
    await page.get_by_role("alertdialog").get_by_role("button", name="Allow").tap()
    await expect(page.locator("#banned-words button")).to_have_text(["blobby"])


async def test_a_night_is_plotted_searched_and_exported_by_the_walls_clock(server, browser):
    page = (await open_tab(browser, server, "Record")).page
    night, rounds = page.get_by_label("Night"), page.locator("#rounds li")
    totals, hours = page.locator(".totals b"), page.locator(".plot .hour")

    async def bars():
        return await hours.evaluate_all("all => all.map((hour) => hour.ariaLabel)")

    await expect(night).to_have_value("2025-08-01")  # since nobody has played tonight
    await expect(totals).to_have_text(["3", "13", "29 s", "Snake"])
    assert await bars() == ["23:00: 1 visitor", "00:00: 0 visitors", "01:00: 2 visitors"]
    heights = await hours.locator(".bar").evaluate_all("all => all.map((bar) => bar.offsetHeight)")
    assert heights[2] == 2 * heights[0] > 20 * heights[1]
    await page.get_by_role("button", name="Favourite").tap()
    await expect(page.locator(".legend li")).to_have_text(["Snake 12", "Pong 1"])
    await expect(rounds).to_have_count(10)
    await page.route(re.compile("/api/rounds"), lambda route: route.abort(), times=1)
    await page.get_by_role("button", name="Earlier rounds").tap()
    await page.get_by_role("button", name="Try again").tap()
    await expect(rounds).to_have_count(13)
    assert (await barriers(page), await fits(page)) == ([], True)

    _, ruling = server.api("POST", "/api/moderation", {"do": "unname", "visitor": "sam1"})
    await expect(rounds.last).to_contain_text("Calm Owl")
    server.api("DELETE", f"/api/moderation/{ruling['id']}")

    await hours.last.tap()
    await expect(totals).to_have_text(["2", "1", "20 s", "Pong"])
    await expect(rounds).to_have_text([re.compile(r"Pong 01:10 .* ★\ssam\s7, <b>Zoë\s5")])
    name, path = await saved(page, "Scores as CSV")
    with path.open(encoding="utf-8-sig") as file:
        assert (len(list(csv.DictReader(file))), name[:15]) == (14, "wallcade-scores")
    name, path = await saved(page, "Scores for Excel")
    with path.open("rb") as file:
        assert (openpyxl.load_workbook(file).active.max_row, name[-5:]) == (1 + 14, ".xlsx")

    await night.select_option(label="All nights")
    await page.get_by_label("Player’s name").fill("ZOE")
    await expect(rounds).to_contain_text(["Sat 2 Aug 01:10", "Thu 31 Jul 23:00"])
    await expect(rounds).to_have_count(2)
    await page.get_by_role("combobox", name="Game").select_option("snake")
    await expect(rounds).to_have_count(0)
    _, path = await saved(page, "Hours as CSV")
    assert len(path.read_text(encoding="utf-8").splitlines()) == 1 + 3
    _, path = await saved(page, "Save a backup")
    assert "scores.db" in zipfile.ZipFile(path).namelist()


async def test_a_replay_is_played_scrubbed_saved_and_shown(serve, browser, connect, tmp_path):
    shutil.copytree(ROOT / "tests/released/0.1.0/data/replays", tmp_path / "data/replays")
    server = serve("--game", SLIDER)
    phone = await open_tab(browser, server, "Record")
    page, player = phone.page, await (await connect(server, "player")).join()
    await until(lambda: player.show["phase"] == "play")
    began = await player.input("slide", 0.0)
    await until(lambda: (player.state["tick"] - began) * player.hello["tick_ms"] > 500)
    await player.input("slide", 1.0)
    for _ in range(10):
        await player.tap("tap")
    await until(lambda: player.show["phase"] == "results")
    await player.sio.call("leave", {})
    await until(lambda: player.show["phase"] == "attract")

    await page.locator("#rounds li", has_text="★").get_by_role("button").tap()
    replay = page.get_by_role("dialog", name="Replay")
    scrubber, score = replay.get_by_role("slider"), replay.locator(".standings b").first
    await replay.get_by_role("button", name="Sound").tap()
    await scrubber.press("End")
    await expect(score).to_have_text("10")
    await expect(replay.locator(".caption")).to_contain_text("wins")
    assert (31, 0) in await picture(replay)
    await phone.press(scrubber, 0.95)
    await phone.drag(-200, 0)
    await phone.lift()
    await expect(score).to_have_text("0")
    assert (31, 0) not in await picture(replay)
    assert await barriers(page) == []
    await replay.get_by_role("button", name="Play replay").tap()
    await expect(score).to_have_text("10")

    name, path = await saved(page, "Save as GIF")
    assert name.startswith("wallcade-slider-")
    assert Image.open(path).n_frames > 1
    await player.set(paused=True)  # or so short a replay would end before it could be taken off
    await replay.get_by_role("button", name="Show on wall").tap()
    await until(lambda: player.show["phase"] == "replay")
    await page.get_by_role("button", name="Take it off").tap()
    await until(lambda: player.show["phase"] != "replay")

    await page.get_by_label("Night").select_option(label="All nights")
    older = page.locator("#rounds li", has_text="No players on record")
    await expect(older).to_contain_text(["chase", "tug"])
    other = (await open_tab(browser, server, "Record")).page
    await other.get_by_label("Night").select_option(label="All nights")
    await expect(other.locator("#rounds")).to_contain_text("tug")
    await older.last.get_by_role("button").tap()
    await expect(replay).to_be_visible()
    await page.go_back()
    await expect(replay).to_be_hidden()
    await older.last.get_by_role("button").tap()
    await other.get_by_role("button", name="tug").tap()
    await expect(other.get_by_role("dialog", name="Replay").get_by_role("slider")).to_be_visible()
    await confirm(replay, "Delete")
    await expect(other.get_by_role("dialog", name="Replay")).to_be_hidden()
    await expect(other.locator("#rounds")).not_to_contain_text("tug")
    await expect(older).to_contain_text(["chase"])
    await expect(older).to_have_count(1)
    assert not list((tmp_path / "data/replays").glob("*tug*"))


async def test_the_owner_erases_a_visitor_after_being_asked(server, browser):
    page = (await open_tab(browser, server, "People")).page
    found = page.locator("#found .person")
    await page.get_by_label("Find any name").fill("zoe")
    await found.get_by_role("button", expanded=False).tap()
    await confirm(found, "Erase")
    await expect(found).to_have_count(0)
    await expect(page.locator("#people-tab .receipt .who")).to_have_text("Erased for good")
    await expect(page.get_by_role("button", name="Undo")).to_have_count(0)
    assert server.api("GET", "/api/visitors?name=zoe")[1] == []
