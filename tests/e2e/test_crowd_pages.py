"""Choices, points, teams and crowds on the pages, in Chromium, against a real server."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.probe import check_layout, reads

EASEL = '''
from wallcade import Button, Choice, Dial, Game, Point, Teams

INKS = [(n % 4 * 85, n // 4 * 85, n % 3 * 127) for n in range(16)]
NOTE = ("Every pixel that you place stays on the wall until somebody paints over it. " * 3)[:200]


class Easel(Game):
    """Pick a colour, then touch the wall."""

    max_players = 1000
    teams = Teams("Sun", "Moon")
    controls = CONTROLS

    def setup(self):
        self.painted, self.touches = {}, 0

    def on_join(self, player):
        player.note = "ready"

    def update(self, dt):
        for player, event in self.inputs():
            if event.control == "spot":
                self.touches += 1
                self.painted[event.value] = INKS[player.choice("ink") or 0]
                self.mark(player, *event.value)
                player.note = "touch {} at {},{}".format(self.touches, *event.value)
            elif event.control == "ink":
                player.note = f"ink {event.value}"
            elif event.control == "tell":
                player.note = NOTE
            elif event.control == "earn":
                player.score = round(event.value * 100)
                player.team.score += player.score
            elif event.control == "end":
                self.finish(winner=player.team, headline="What a picture")

    def draw(self, canvas):
        for (x, y), ink in self.painted.items():
            canvas.pixel(x, y, ink)
'''
PAINTING = '{"ink": Choice("Ink", INKS), "spot": Point("Touch the wall")}'
QUIZ = '{"ink": Choice("Throw", ["Rock", "Paper", "Scissors"])}'
TELLING = '{"spot": Point("Touch the wall"), "tell": Button("Tell", color=(255, 0, 0))}'
EARNING = '{"earn": Dial("Earn"), "end": Button("End")}'
GAMEPAD = """([button, axes]) => {
  const buttons = Array.from({ length: 16 }, (_, index) => ({ pressed: index === button }));
  navigator.getGamepads = () => [{ buttons, axes, timestamp: 1 }];
  dispatchEvent(new Event("gamepadconnected"));
  return new Promise(requestAnimationFrame);
}"""
# A key that moves the cursor repeats if it is held, so it goes down and up in one task of the page.
STEP = """(code) => {
  for (const type of ["keydown", "keyup"]) {
    document.activeElement.dispatchEvent(new KeyboardEvent(type, { code, bubbles: true }));
  }
}"""


@pytest.fixture
def easel(serve, tmp_path):
    def start(controls, size=(64, 64), side="bottom"):
        game, config = tmp_path / "easel.py", tmp_path / "wall.toml"
        game.write_text(EASEL.replace("CONTROLS", controls))
        config.write_text('[wall]\nwidth = {}\nheight = {}\nsides = ["{}"]'.format(*size, side))
        return serve("--game", game, "--config", config)

    return start


async def playing(browser, server, **device):
    phone = await browser.phone(server, **device)
    await phone.join()
    await expect(phone.page.locator("#message")).to_have_text("ready")
    await expect(phone.page.locator("body")).to_have_attribute("data-phase", "play")
    await expect(phone.page.locator("#call")).to_be_hidden()
    return phone


def picture_of(phone):
    return phone.control("spot").locator(".panel")


async def touch(phone, x, y):
    await phone.press(picture_of(phone), x, y)
    await phone.lift()


async def test_a_thumb_that_lands_wide_slides_to_one_pixel_of_4096(easel, browser):
    phone = await playing(browser, easel(PAINTING))
    await check_layout(phone)
    assert (await picture_of(phone).bounding_box())["width"] >= 290

    await phone.press(picture_of(phone), 20.5 / 64, 30.5 / 64)
    await phone.drag(36, -24)
    await phone.drag(-5, 5)  # it rolls by more than a pixel as it lifts
    await expect(phone.page.locator(".magnifier")).to_be_visible()
    await phone.lift()

    await reads(phone, "touch 1 at 23,28")


async def test_a_players_mark_is_ringed(easel, browser):
    phone = await playing(browser, easel(PAINTING))

    await touch(phone, 23.5 / 64, 28.5 / 64)

    mark = phone.control("spot").locator(".mark")
    await expect(mark).to_be_visible()
    ring, wall = await mark.bounding_box(), await picture_of(phone).bounding_box()
    centre = [
        (ring[start] + ring[span] / 2 - wall[start]) / wall[span] * 64
        for start, span in [("x", "width"), ("y", "height")]
    ]
    assert centre == pytest.approx([23.5, 28.5], abs=0.2)


async def test_only_a_thumb_that_lifts_from_the_picture_paints(easel, browser):
    phone = await playing(browser, easel(PAINTING))

    await phone.press(picture_of(phone))
    await phone.cancel()
    await phone.press(picture_of(phone))
    await phone.drag(0, -240)
    await phone.lift()
    await touch(phone, 63.5 / 64, 0.5 / 64)

    await reads(phone, "touch 1 at 63,0")


@pytest.mark.parametrize(
    ("side", "corner", "below"), [("left", "31,0", "30,0"), ("top", "31,15", "31,14")]
)
async def test_a_point_on_a_floor_wall_is_where_its_player_sees_it(
    easel, browser, side, corner, below
):
    phone = await playing(browser, easel(PAINTING, (32, 16), side))

    await touch(phone, 0.01, 0.01)
    await reads(phone, f"touch 1 at {corner}")
    await phone.page.evaluate(STEP, "ArrowDown")
    await phone.page.keyboard.press("Space")
    await reads(phone, f"touch 2 at {below}")


async def test_keys_and_a_gamepad_choose_a_colour_and_paint_with_it(easel, browser):
    phone = await playing(browser, easel(PAINTING))
    for key in ("Digit3", "KeyE"):
        await phone.page.keyboard.press(key)
    await reads(phone, "ink 3")
    for key in ("ArrowLeft", "KeyW", "ArrowUp"):
        await phone.page.evaluate(STEP, key)
    await phone.page.keyboard.press("Enter")
    await reads(phone, "touch 1 at 31,30")

    await phone.page.evaluate(GAMEPAD, [4, [0, 0]])
    await reads(phone, "ink 2")
    await phone.page.evaluate(GAMEPAD, [None, [1, 0]])
    await expect(phone.page.locator(".cursor")).to_have_css("--x", "63")
    await phone.page.evaluate(GAMEPAD, [0, [0, 0]])
    await reads(phone, "touch 2 at 63,30")


async def test_a_word_is_chosen_by_touch_or_by_arrows_and_outlasts_a_reload(easel, browser):
    phone = await playing(browser, easel(QUIZ))
    chosen = phone.page.get_by_role("radio", checked=True)

    await phone.press(phone.page.get_by_role("radio", name="Scissors"))
    await reads(phone, "ink 2")
    await phone.lift()
    await phone.page.keyboard.press("ArrowLeft")
    await expect(chosen).to_have_text("Scissors")
    await phone.page.keyboard.press("Space")
    await reads(phone, "ink 1")

    await phone.page.reload()
    await expect(chosen).to_have_text("Paper")


@pytest.mark.parametrize("path", ["/play", "/ar"])
async def test_a_note_of_200_characters_is_shown_whole_and_moves_no_control(easel, browser, path):
    phone = await playing(browser, easel(TELLING), path=path)
    if path == "/ar":  # its advice takes up room, and comes by a request of its own
        await expect(phone.page.locator("#hint")).to_contain_text("needs HTTPS")
    controls = [picture_of(phone), phone.control("tell")]
    await expect(phone.control("tell")).to_have_css("--accent", "255 0 0")
    before = [await control.bounding_box() for control in controls]

    await phone.control("tell").tap()

    await reads(phone, re.compile("^Every.{195}$"))
    assert [await control.bounding_box() for control in controls] == before
    await expect(phone.page.locator("#message")).to_be_in_viewport(ratio=1)


async def test_one_of_a_crowd_whom_no_list_names_sees_their_team_score_and_rank(
    easel, browser, connect
):
    server = easel(EARNING)
    phone = await playing(browser, server)
    crowd = await asyncio.gather(*(connect(server, "player") for _ in range(69)))
    await asyncio.gather(*(client.join() for client in crowd))
    await asyncio.gather(*(client.input("earn", 1) for client in crowd[:20]))
    screen = await browser.screen(server)

    await phone.control("earn").tap()

    await expect(phone.page.locator("#score")).to_have_text("50")
    await expect(phone.page.locator(".standing .name")).to_have_text("Sun")
    await expect(phone.page.locator(".standing .rank")).to_have_text("#21 of 70")
    await expect(screen.locator("#teams li")).to_contain_text(["Sun35 playing", "Moon35 playing"])
    await expect(screen.locator("#more")).to_have_text("62 more playing", use_inner_text=True)

    await phone.control("end").tap()

    await reads(phone, "What a picture")
    await expect(phone.page.locator("#instructions")).to_have_text(
        "You scored 50 and came #21 of 70"
    )
    await expect(phone.page.locator("#confetti i")).not_to_have_count(0)
    await expect(screen.locator("#message")).to_have_text("What a picture")
