"""Languages and banned words, in Chromium, against a real server."""

import re
from functools import partial

import pytest
from playwright.async_api import expect

from tests.support.browser import broken_words, rename_in_play
from tests.support.harness import OPERATOR_KEY, until_seen
from wallcade.languages.phrasebook import Phrasebook
from wallcade.runner import catalog, loading
from wallcade.wall.given_names import ADJECTIVES, ANIMALS, NUMBERS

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


async def longest_given_names(page, language):
    """In English, the widest name and the one with the widest word, as this language says them."""
    book = Phrasebook(language)
    names = [f"{a} {b} {NUMBERS[-1]}" for a in ADJECTIVES.split() for b in ANIMALS.split()]
    widths = await page.evaluate(
        """names => {
          const ruler = document.createElement("canvas").getContext("2d");
          ruler.font = `700 100px ${getComputedStyle(document.body).fontFamily}`;
          const width = (text) => ruler.measureText(text).width;
          return names.map((name) => [width(name), Math.max(...name.split(" ").map(width))]);
        }""",
        [book.name(name) for name in names],
    )
    return [names[widths.index(max(widths, key=key))] for key in (tuple, lambda pair: pair[::-1])]


async def take_given_name(page, language, name):
    """The server gives a returning visitor the name in their old token, if it is free."""
    token = f"{name.replace(' ', '-')}.old"
    await page.evaluate("token => localStorage.setItem('wallcade.token', token)", token)
    await page.reload()
    await expect(page.locator("#name")).to_have_text(Phrasebook(language).name(name))


async def is_name_whole(page):
    """Whether it lies inside the header with nothing cut off, once the page has been drawn.

    News from the server can resize the header at any time, and the name is fitted a moment later.
    """
    return await page.locator("#name").evaluate(
        """async name => {
          for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
          const header = name.closest("header").getBoundingClientRect();
          const box = name.getBoundingClientRect();
          return box.width > 0 && box.top >= header.top && box.bottom <= header.bottom &&
            name.scrollWidth <= name.clientWidth && !name.classList.contains("too-long");
        }"""
    )


@pytest.mark.parametrize("language", ["en", "de", "es", "fr", "ja", "pt", "zh"])
async def test_the_longest_given_names_fit_a_narrow_phone(serve, browser, language):
    page = (await browser.phone(serve(), locale=language)).page
    for name in dict.fromkeys(await longest_given_names(page, language)):
        await take_given_name(page, language, name)
        for button in ("#join", "#leave"):
            await expect(page.locator(button)).to_be_visible()
            await expect(page.locator("#pick")).to_be_visible()  # which leaves the least room
            await until_seen(partial(is_name_whole, page))
            assert await broken_words(page) == []
            await page.locator(button).tap()
        await expect(page.locator("#join")).to_be_visible()


@pytest.mark.parametrize("language", ["de", "es", "fr", "pt"])
async def test_no_label_breaks_inside_a_word_on_a_narrow_phone(serve, browser, connect, language):
    server = serve("--size", "32x32")
    operator, phone = (
        await connect(server, "operator"),
        await browser.phone(server, locale=language),
    )
    *_, name = await longest_given_names(phone.page, language)
    await take_given_name(phone.page, language, name)
    await until_seen(partial(is_name_whole, phone.page))
    found = await broken_words(phone.page)
    await phone.page.locator("#join").tap()
    games = "blocks ricochet starlords pulse rally snake sprint swarm pong"
    for game in games.split():
        # The owner may pick only eight games in a burst, and then one every two seconds.
        await until_seen(partial(operator.pick, game), lambda answer: "code" not in answer)
        controls = loading.game_class(catalog.installed()[game]).controls
        await expect(phone.control([*controls][-1])).to_be_visible()
        await until_seen(partial(is_name_whole, phone.page))
        found += await broken_words(phone.page)
    assert found == []
