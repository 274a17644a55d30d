"""The wall's own text: its language, its fonts, and the names that it shows."""

import numpy as np
import pytest

from tests.support.scene import Race, Scene
from wallcade import Canvas
from wallcade.arcade.events import Configure, Rename
from wallcade.arcade.flashes import FlashLimiter
from wallcade.arcade.player_updates import NOTICE_S
from wallcade.arcade.screens import wall_text
from wallcade.kit.colors import WHITE
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import TRANSLATED, Phrasebook
from wallcade.settings.model import OperatorSettings

SCREENS = ["Scan to play", "Best today {}", "Best ever {}", "Game over", "Paused", "Vote"]
SCREENS += ["{} wins", "Player {} wins", "Blocks", "Pong", "Ricochet", "Snake", "StarLords"]
SCREENS += ["Rally", "Pulse", "Mural", "Doodle", "Sprint", "Swarm"]


@pytest.mark.parametrize(
    ("text", "height", "lacking"),
    [
        ("¡Mañana! Bühne 5€ Привет Γειά", 5, ""),
        ("你好 こんにちは 안녕", 10, ""),
        ("Hi 你好", 8, "你好"),
        ("ไทย", 12, "ไทย"),
        ("ไทย", 16, ""),
        ("Party 🎉🎉", 64, "🎉"),
        ("你好 🎉", 64, "🎉"),
    ],
)
def test_what_can_be_written_depends_on_the_walls_height(text, height, lacking):
    wall = Wall(64, height)
    assert wall_text.unwritable(wall, text) == lacking
    assert len(wall_text.line(wall, text)) <= height


def test_han_characters_are_drawn_each_as_itself():
    lines = [wall_text.line(Wall(32, 32), text) for text in "蛇龙?"]
    assert len({line.tobytes() for line in lines}) == 3


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_wall_ten_high_writes_its_screens_in_every_language(language):
    words = Phrasebook(language)
    assert [text for text in SCREENS if wall_text.unwritable(Wall(32, 10), words.say(text))] == []


def test_a_wall_too_low_for_its_language_writes_english():
    assert wall_text.say(Wall(32, 8), Phrasebook("ja"), "{} wins", "Al") == "Al wins"


@pytest.mark.parametrize("text", ["Hi", "Odd", "Scan to play"])
def test_plain_text_scrolls_as_it_does_in_a_game(text):
    for seconds in np.arange(0, 6, 0.37):
        ours, games = Canvas(18, 18), Canvas(18, 18)
        wall_text.scroll(ours, Wall(18, 18), text, seconds, 3, WHITE)
        games.scroll(text, seconds, 3)
        assert np.array_equal(ours.pixels, games.pixels)


@pytest.mark.parametrize("size", [(18, 18), (32, 16), (32, 32)])
@pytest.mark.parametrize(
    "text", ["¡Mañana! Bühne 5€ ¿Qué? Français", "スキャンしてあそぼう 扫码开玩"]
)
def test_the_flash_limiter_leaves_tall_lines_alone(size, text):
    limiter = FlashLimiter(*size, 1 / 60)
    for tick in range(300):
        canvas = Canvas(*size)
        wall_text.scroll(canvas, Wall(*size), text, tick / 60, 1, WHITE)
        assert np.array_equal(limiter.limit(canvas.pixels), canvas.pixels)


@pytest.mark.parametrize(("height", "rows"), [(32, 8), (18, 7), (16, 5)])
def test_the_accents_of_a_scrolling_line_shrink_with_the_wall(height, rows):
    assert len(wall_text.line(Wall(18, height), "¡Mañana!")) == rows


def test_a_change_of_language_shows_at_once():
    def paused(**settings):
        step = Scene(Race, size=(48, 32)).step(Configure(OperatorSettings(paused=True, **settings)))
        return step.frame.any(axis=2)

    assert np.array_equal(paused(language="ja"), paused(message="一時停止"))
    assert not np.array_equal(paused(language="ja"), paused())


def test_a_visitor_is_told_for_a_moment_that_the_wall_cannot_show_their_name():
    scene = Scene(Race, size=(32, 8))
    scene.connect(1)
    scene.step(Rename(1, "Юля"))
    assert scene.you[1].note == ""
    scene.step(Rename(1, "小明"))
    assert scene.you[1].name == "小明"
    assert "not on the wall" in scene.you[1].note
    scene.wait(NOTICE_S + 0.1)
    assert scene.you[1].note == ""


def test_a_rude_name_is_refused():
    scene = Scene(Race)
    scene.join(1)
    scene.step(Rename(1, "Ada"), Rename(1, "sh1t"))
    assert (scene.you[1].name, scene.refusals[1]) == ("Ada", ["please choose another name"])


def test_a_newly_banned_word_takes_a_name_at_once_but_leaves_the_right_to_choose():
    scene = Scene(Race)
    scene.join(1)
    scene.step(Rename(1, "Lord V0ldemort"))
    scene.step(Configure(OperatorSettings(banned_words=("voldemort",))))
    assert scene.show.players[0].name == "Visitor 1"
    scene.step(Rename(1, "Tom"))
    assert scene.you[1].name == "Tom"
