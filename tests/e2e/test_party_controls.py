"""Typing, drawing, tilting, cards and lists on a 320 px phone, against a real server."""

import pytest
from playwright.async_api import expect

from tests.support.browser import barriers

PARLOUR = '''
from wallcade import Choice, Dial, Game, Pen, Text


class Parlour(Game):
    """Try it."""

    controls = CONTROLS

    def on_join(self, player):
        self.heard = []
        player.note = "ready"
        self.card(player, *CARD)

    def update(self, dt):
        for player, (_, value) in self.inputs():
            self.heard.append(f"{value:.1f}" if isinstance(value, float) else str(value))
            player.note = "\\n".join([self.heard[0], *self.heard[1:][-2:]])
            if value == "ring":
                self.buzz(player)
                self.play("blip", to=player)
'''
TEXT = '{"answer": Text("Your answer")}'
QUESTION = "Which of these would a tired host most like you to choose? " * 3
ANSWER = "The one that goes on for seventy-five characters, as the longest may do: no."


@pytest.fixture
def parlour(serve, tmp_path):
    def start(controls, card=("",)):
        game = tmp_path / "parlour.py"
        game.write_text(PARLOUR.replace("CONTROLS", controls).replace("CARD", repr(card)))
        return serve("--game", str(game), "--size", "16x16")

    return start


async def seated(browser, server):
    phone = await browser.phone(server)
    await phone.join()
    await heard(phone.page, "ready")
    # When the page hears that play has begun, it sends again whatever has been moved.
    await expect(phone.page.locator("body")).to_have_attribute("data-phase", "play")
    return phone


async def heard(page, *lines):
    """The lines are compared as they are laid out, so this also shows that a note keeps them."""
    await page.wait_for_function(
        "lines => document.querySelector('#message').innerText === lines", arg="\n".join(lines)
    )


async def test_a_typed_line_stays_text_and_a_refused_one_is_given_back(parlour, browser):
    page = (await seated(browser, parlour(TEXT, ("<i>Who</i>\nam I?", "Riddle")))).page
    field = page.get_by_role("textbox", name="Your answer")
    assert await page.locator("#card p").inner_text() == "<i>Who</i>\nam I?"

    await field.tap()
    await page.keyboard.type("<b>a wasd</b>")
    await page.get_by_role("button", name="Send").tap()
    await heard(page, "<b>a wasd</b>")
    await page.keyboard.type("oh shit\n")

    await expect(page.locator(".text .problem")).to_have_text("please use other words")
    await expect(field).to_have_value("oh shit")
    assert await barriers(page) == []


async def test_a_buzz_and_a_sound_come_once_and_not_again_after_a_reload(parlour, browser):
    page = await browser.screen(parlour(TEXT), "/play")
    await page.add_init_script(
        """window.felt = [];
        navigator.vibrate = () => felt.push("buzz");
        AudioBufferSourceNode.prototype.start = () => felt.push("sound");"""
    )
    await page.reload()
    await page.locator("#join").click()
    await expect(page.get_by_role("textbox", name="Your answer")).to_be_focused()
    await page.keyboard.type("ring\n")
    await page.wait_for_function("() => `${felt}` === 'buzz,sound'")

    await page.reload()
    await heard(page, "ring")
    assert await page.evaluate("felt") == []


async def test_a_secret_shows_only_while_it_is_held(parlour, browser):
    phone = await seated(browser, parlour(TEXT, ("walrus", "Your word", True)))
    card = phone.page.locator("#card")
    await expect(card).not_to_contain_text("walrus")

    await phone.press(card.get_by_role("button"))
    await expect(card.get_by_text("walrus")).to_be_visible()
    await phone.lift()
    await expect(card).not_to_contain_text("walrus")
    await phone.page.keyboard.down("h")
    await expect(card).to_contain_text("walrus")


async def test_a_finger_draws_to_where_it_lifts(parlour, browser):
    phone = await seated(browser, parlour('{"pen": Pen("Draw")}'))
    paper = phone.page.locator(".pen .panel")
    pitch = (await paper.bounding_box())["width"] / 16

    await phone.press(paper, 2.5 / 16, 3.5 / 16)
    for _ in range(4):
        await phone.drag(2 * pitch, pitch)
    await phone.lift()
    await heard(phone.page, "(2, 3)", "(10, 7)", "None")


async def test_the_keys_draw_too(parlour, browser):
    page = (await seated(browser, parlour('{"pen": Pen("Draw")}'))).page
    for key in ("ArrowUp", "Space", "ArrowRight", "Space"):
        await page.keyboard.press(key)
    await heard(page, "(8, 7)", "(9, 7)", "None")


async def test_tilting_turns_a_dial_that_still_slides(parlour, browser):
    phone = await seated(browser, parlour('{"steer": Dial("Steer", tilt=True)}'))
    await phone.page.evaluate(
        "dispatchEvent(Object.assign(new Event('deviceorientation'), { beta: 0, gamma: 17.5 }))"
    )
    await heard(phone.page, "0.8")
    await phone.press(phone.control("steer"), 0.03)
    await heard(phone.page, "0.8", "0.0")


async def test_four_long_answers_and_their_question_fit_without_scrolling(parlour, browser):
    controls = f'{{"answer": Choice("Answer", {[ANSWER] * 4})}}'
    page = (await seated(browser, parlour(controls, (QUESTION[:120], "1 of 10")))).page

    overflows = await page.locator("#card, .rows, .option").evaluate_all(
        """all => all.map((one) => one.scrollHeight > one.clientHeight
          || one.scrollWidth > one.clientWidth
          || one.getBoundingClientRect().bottom > innerHeight)"""
    )
    assert overflows == [False] * 6
    await page.get_by_role("radio").nth(2).tap()
    await heard(page, "2")


async def test_the_last_of_sixteen_sentences_can_be_reached(parlour, browser):
    controls = f'{{"answer": Choice("Answer", {[ANSWER] * 16})}}'
    page = (await seated(browser, parlour(controls, (QUESTION,)))).page
    await page.get_by_role("radio").last.tap()
    await heard(page, "15")
