"""When the wall leaves its LEDs to something else, and what it shows while nobody plays."""

import numpy as np
import pytest

from tests.support.scene import BotRace, Race, Scene
from wallcade.arcade.events import Configure, Hours, Slides, TimeOfDay
from wallcade.arcade.programme import HAND_BACK_S
from wallcade.arcade.screens import clock, overlays
from wallcade.arcade.screens.interludes import LEAST_MESSAGE_S
from wallcade.arcade.screens.slide import Slide
from wallcade.kit.colors import GOLD
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import LANGUAGES, Phrasebook
from wallcade.settings.model import OperatorSettings

TOMORROW = "2026-07-04T18:00:00+02:00"
EVENING = clock.LocalTime(day=27, weekday=2, hour=18, minute=41, second=20)
CLOCK = Slide("0000000c", "clock")


class Loud(BotRace):
    def update(self, dt):
        self.play("count")

    def draw(self, canvas):
        canvas.fill((0, 0, 200))


def scene_with(game=Loud, size=(16, 16), **settings):
    scene = Scene(game, size=size, flash_limiter=False)
    scene.step(Configure(OperatorSettings(**settings)))
    scene.wait(HAND_BACK_S + 0.1)
    scene.cues.clear()
    return scene


def test_shared_leds_are_taken_in_the_step_in_which_someone_joins():
    scene = scene_with(share_leds="idle")
    scene.connect(1)
    assert (scene.show.released, scene.show.shared) == (True, True)
    scene.join(1)
    assert (scene.show.released, scene.show.phase) == (False, "play")


def test_the_last_picture_fades_before_the_leds_are_handed_back():
    scene = scene_with(share_leds="idle")
    scene.join(1)
    scene.wait(3)
    scene.leave(1)
    levels = []
    while not scene.show.released:
        levels.append(scene.last.frame.max())
        scene.step()
    assert len(levels) == pytest.approx(HAND_BACK_S / scene.arcade.dt, abs=1)
    assert levels == sorted(levels, reverse=True)
    assert levels[0] > 180
    assert levels[-1] < 20


def test_leds_shared_while_closed_are_kept_until_the_last_round_is_over():
    scene = scene_with(Race, share_leds="closed")
    assert (scene.show.released, scene.show.shared) == (False, False)
    scene.join(1)
    scene.step(Hours(TOMORROW))
    scene.wait(3)
    assert not scene.show.released
    scene.win(1)
    scene.until("attract")
    scene.wait(HAND_BACK_S + 0.1)
    assert scene.show.released
    scene.step(Hours(None))
    assert not scene.show.released


def test_a_message_for_once_borrows_shared_leds():
    scene = scene_with(share_leds="idle")
    scene.step(Configure(OperatorSettings(share_leds="idle", message="Hi", message_once=True)))
    assert not scene.show.released
    scene.wait(LEAST_MESSAGE_S + 0.1)
    assert scene.last.message_ran == "Hi"


def test_nobody_joins_a_wall_that_the_owner_has_released():
    scene = scene_with(share_leds="idle", released=True)
    scene.join(1)
    assert scene.refusals[1] == ["the wall is showing something else just now"]
    assert (scene.show.released, scene.show.shared) == (True, False)


@pytest.mark.parametrize(
    ("settings", "is_unseen"),
    [
        ({}, False),
        ({"share_leds": "closed"}, False),
        ({"share_leds": "idle"}, True),
        ({"released": True}, True),
        ({"blackout": True}, True),
        ({"demos": False}, True),
    ],
)
def test_a_demo_that_is_not_on_the_leds_makes_no_sound_and_needs_no_ticks(settings, is_unseen):
    scene = scene_with(**settings)
    scene.wait(1)
    assert scene.last.is_unseen == is_unseen
    assert bool(scene.cues) == bool(scene.show.loop) == (not is_unseen)


def test_without_demos_the_clock_stays_up_until_someone_joins():
    scene = scene_with(demos=False)
    assert (scene.last.frame.any(), scene.show.players) == (False, ())
    scene.step(Slides((CLOCK,)), TimeOfDay(EVENING))
    scene.wait(1)
    for _ in range(10):
        scene.wait(3.3)
        assert (scene.last.frame == face((16, 16))).all()
        assert not scene.last.is_unseen
    scene.join(1)
    scene.wait(1)
    assert tuple(scene.last.frame[8, 8]) == (0, 0, 200)


@pytest.mark.parametrize(
    ("size", "banner", "lines"),
    [
        ((64, 32), None, {"Scan to play"}),
        ((32, 8), None, {"Play at 192.168.4.1:8080"}),
        ((64, 32), "Free\ngames", {"Free games"}),
        ((32, 8), "Free games", {"Free games", "Play at 192.168.4.1:8080"}),
        ((64, 32), "", set()),
    ],
)
def test_the_idle_wall_writes_the_banner_and_a_way_in(monkeypatch, size, banner, lines):
    scene, written = scene_with(size=size, banner=banner), set()
    monkeypatch.setattr(overlays, "caption", lambda _, __, text, *a, **k: written.add(text))
    scene.wait(55)
    assert written - {scene.show.title} == lines


def face(size, now=EVENING, language="en", twelve_hour=False, blocked=()):
    return clock.draw(Wall(*size, blocked), now, Phrasebook(language), GOLD, twelve_hour, 0)


@pytest.mark.parametrize("size", [(16, 16), (32, 8), (8, 32), (32, 16), (32, 32), (128, 64)])
def test_every_minute_of_the_day_has_a_face_of_its_own(size):
    times = (EVENING._replace(hour=hour, minute=hour * 7 % 60) for hour in range(24))
    times = {*times, *(EVENING._replace(minute=minute) for minute in range(60))}
    assert len({face(size, now).tobytes() for now in times}) == len(times)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_clock_names_the_day_in_the_walls_language(language):
    week = [EVENING._replace(weekday=weekday) for weekday in range(7)]
    assert len({face((64, 32), day, language).tobytes() for day in week}) == 7
    assert (face((64, 32), language=language) == face((64, 32))).all() == (language == "en")


def test_a_twelve_hour_clock_shows_evening_as_morning_and_midnight_as_noon():
    morning, noon = EVENING._replace(hour=6), EVENING._replace(hour=12)
    assert (face((32, 8), twelve_hour=True) == face((32, 8), morning, twelve_hour=True)).all()
    assert (face((32, 8), noon._replace(hour=0), twelve_hour=True) == face((32, 8), noon)).all()


@pytest.mark.parametrize("now", [EVENING, None])
def test_the_clock_can_be_drawn_on_a_wall_of_any_size(now):
    for size in np.random.default_rng(1).integers(1, 70, (200, 2)).tolist():
        assert face(size, now).shape == (size[1], size[0], 3)


def test_the_clock_keeps_clear_of_a_window():
    assert not face((32, 64), blocked=((0, 26, 32, 10),))[26:36].any()
