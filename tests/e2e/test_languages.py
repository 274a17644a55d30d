"""Languages and banned words, in Chromium, against a real server."""

import re

import pytest
from playwright.async_api import expect

from tests.support.browser import broken_words, rename_in_play
from tests.support.harness import OPERATOR_KEY
from wallcade.languages.phrasebook import Phrasebook
from wallcade.runner import catalog, loading

GAME = '''
from wallcade import Button, Game


class Hop(Game):
    """Jump over things."""

    controls = {"jump": Button("Jump")}

    def update(self, dt):
        for player in self.players:
            player.note = f"Lap {player.seat + 1}"

    def draw(self, canvas):
        pass
'''
GERMAN = '\ufeff"Jump" = "Springen"\r\n"Lap {}" = "</script>Runde {}"\r\n'


async def test_a_german_phone_gets_the_page_and_a_games_own_words_in_german(
    serve, browser, tmp_path
):
    (tmp_path / "hop.py").write_text(GAME)
    (tmp_path / "hop.de.toml").write_text(GERMAN, encoding="utf-8")
    server = serve("--game", tmp_path / "hop.py")
    phone = await browser.phone(server, locale="de-AT")
    page = phone.page
    await expect(page.locator("html")).to_have_attribute("lang", "de")
    await page.get_by_role("button", name="Tippen und spielen").tap()
    await expect(phone.control("jump")).to_contain_text("Springen")
    await expect(page.locator("#message")).to_have_text("</script>Runde 1")
    given = await page.evaluate("JSON.stringify({ ...localStorage, ...sessionStorage })")
    english = re.search(r"([A-Z]\w+)-([A-Z]\w+)\.", given).expand(r"\1 \2")
    await expect(page.locator("#name")).to_have_text(Phrasebook("de").name(english))

    await rename_in_play(page)
    await page.locator("#new-name").fill("Sche1ße")
    await page.get_by_role("button", name="Speichern").tap()
    await expect(page.locator("#name-problem")).to_have_text("bitte wähle einen anderen Namen")


async def test_no_english_shows_while_the_script_loads(serve, browser):
    page = (await browser.phone(serve(), locale="ja")).page
    await page.route(
        "**/play.js", lambda route: route.fulfill(body="", content_type="text/javascript")
    )
    await page.reload()
    assert "Tap to play" in await page.content()
    assert (await page.locator("body").inner_text()).strip() in ("", "Wallcade")


async def test_the_owner_sets_the_language_and_bans_words_in_english(serve, browser, tmp_path):
    (config := tmp_path / "wall.toml").write_text('banned_words = ["blobby"]\n[wall]\nheight = 8')
    server = serve("--config", config)
    page = (await browser.phone(server, f"/operator#key={OPERATOR_KEY}", locale="de")).page
    await expect(page.locator("html")).to_have_attribute("lang", "en")
    await page.get_by_role("link", name="Programme").tap()
    await page.get_by_label("Language on the wall").select_option(label="Japanese")
    await expect(page.get_by_text("too low for this script")).to_be_visible()

    await page.get_by_role("link", name="Now").tap()
    await page.get_by_label("Message on the wall").fill("Привет 你好")
    await page.get_by_role("button", name="Between rounds").tap()
    await expect(page.locator("#unwritable")).to_contain_text("cannot show 你 好,")

    await page.get_by_role("link", name="People").tap()
    await expect(page.locator("#banned-words")).to_have_text("blobby")
    await expect(page.get_by_label("More words to ban")).to_be_disabled()
    await expect(page.locator("#people-tab .lock")).to_contain_text("wall.toml sets this")


@pytest.mark.parametrize("language", ["de", "es", "fr", "pt"])
async def test_no_label_breaks_inside_a_word_on_a_narrow_phone(serve, browser, connect, language):
    server = serve("--size", "32x32")
    operator, phone = (
        await connect(server, "operator"),
        await browser.phone(server, locale=language),
    )
    # The given name is dealt at random and is no label. A long one is meant to wrap anywhere.
    await phone.page.locator("#name").evaluate("name => { name.style.display = 'none'; }")
    found = await broken_words(phone.page)
    await phone.page.locator("#join").tap()
    for game in ("blocks", "ricochet", "starlords", "pulse", "rally", "snake", "pong"):
        await operator.pick(game)
        controls = loading.game_class(catalog.installed()[game]).controls
        await expect(phone.control([*controls][-1])).to_be_visible()
        found += await broken_words(phone.page)
    assert found == []
