"""The wall's own screens, on walls that are no full rectangle."""

import numpy as np
import pytest

from tests.support.scene import URL, LobbyRace, Race, Scene
from tests.support.shapes import SHAPES
from wallcade.arcade import results
from wallcade.arcade.flashes import FlashLimiter
from wallcade.arcade.screens import countdown, light_signs, overlays, slide
from wallcade.arcade.screens.clock import LocalTime
from wallcade.arcade.screens.qr import qr_frame
from wallcade.arcade.screens.title import title_frame
from wallcade.games.pong import Pong
from wallcade.kit.colors import GOLD, SEAT_COLORS, WHITE
from wallcade.kit.drawing.animation import title_card_of
from wallcade.kit.drawing.canvas import Canvas
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import Phrasebook

BLUE = SEAT_COLORS[0]


def black(wall):
    return Canvas(wall.width, wall.height).pixels


def caption(wall):
    canvas = Canvas(wall.width, wall.height)
    overlays.caption(canvas, wall, "A line that has to scroll", 2, WHITE, at=0)
    return canvas.pixels


def shown(kind, **fields):
    made, now = slide.Slide("00000000", kind, **fields), LocalTime(3, 2, 14, 40, 20)
    return lambda wall: slide.draw(made, wall, 1, now, Phrasebook())


def only(frame, color):
    return (frame == color).all(axis=-1)


SCREENS = {
    "caption": caption,
    "title": lambda wall: title_frame(wall, title_card_of(Pong), "Pong", 0),
    "digit": lambda wall: only(countdown.draw(black(wall), wall, 3), WHITE)[..., None],
    "winner": lambda wall: only(results.draw(black(wall), wall, "Al", [], 2), WHITE)[..., None],
    "clock": shown("clock"),
    "words": shown("text", text="Hi all"),
}


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("shape", ["tree", "L", "front"])
def test_text_and_art_fall_wholly_on_leds(shape, screen):
    lit = SCREENS[screen](Wall.of_shape(SHAPES[shape])).any(axis=-1)
    assert lit.sum() >= 7
    assert not lit[~SHAPES[shape].mask].any()


def test_the_qr_code_moves_to_where_there_are_leds():
    wall = Wall(64, 64, ((0, 0, 64, 30), (30, 30, 34, 34)))
    assert qr_frame(wall, URL)[30:, :30].any(axis=-1).sum() > 27 * 27 / 3


class Anywhere(LobbyRace):
    @classmethod
    def check_shape(cls, shape):
        return None

    def draw(self, canvas):
        pass


@pytest.mark.parametrize("name", ["ring", "strip"])
def test_a_line_of_leds_tells_every_phase_in_light(name):
    shape = SHAPES[name]
    scene = Scene(Anywhere, Race, shape=shape, flash_limiter=False)

    def share(is_of):
        assert not scene.last.frame[~shape.mask].any()
        return is_of(*scene.last.frame[shape.mask].T.astype(int)).mean()

    def is_blue(red, green, blue):
        return (red == 0) & (blue > green)

    scene.join(1)
    scene.wait(0.5)
    assert share(lambda *rgb: is_blue(*rgb) & (rgb[2] < 128)) > 0.4
    scene.tap(1)
    scene.wait(0.1)
    assert share(lambda *rgb: is_blue(*rgb) & (rgb[2] == 255)) > 0.4
    scene.until("countdown")
    scene.wait(0.5)
    assert share(lambda red, green, blue: (red > 0) & (green == 0)) == 1
    scene.wait(2)
    assert share(lambda red, green, blue: green > red) == pytest.approx(1 / 3, abs=0.01)
    scene.win(1)
    scene.wait(2)
    assert share(is_blue) == 1
    scene.wait(4)
    assert 0 < share(lambda *rgb: np.minimum.reduce(rgb) == 255) < 0.5  # the leading game


@pytest.mark.parametrize("name", ["ring", "strip"])
def test_the_signs_in_light_do_not_flash(name):
    wall = Wall.of_shape(SHAPES[name])
    for sign in (
        lambda seconds: light_signs.comets(wall, seconds),
        lambda seconds: results.draw(black(wall), wall, "", [BLUE, GOLD], seconds),
    ):
        limiter = FlashLimiter(wall.width, wall.height, 0.05, wall.missing)
        frames = [sign(tick * 0.05) for tick in range(100)]
        assert frames[-1].any()
        assert all(np.array_equal(limiter.limit(frame), frame) for frame in frames)
