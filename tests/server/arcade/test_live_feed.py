"""When the live input's picture shows, and how it comes and goes."""

from itertools import pairwise

import numpy as np
import pytest
from msgspec.structs import replace

from tests.support.scene import Race, Scene
from wallcade.arcade.events import Configure, Hours, LivePicture
from wallcade.arcade.live_feed import FADE_S

SIZE, DT = (16, 16), 0.05
BLUE, BLACK, WHITE = (0, 0, 200), (0, 0, 0), (255, 255, 255)
STOPPED = LivePicture(SIZE, None)


class Green(Race):
    def draw(self, canvas):
        canvas.pixels[:] = 0, 200, 0


def live(color):
    return LivePicture(SIZE, bytes(color) * SIZE[0] * SIZE[1])


def colors(scene, seconds, *events):
    """That of the bottom right pixel, in each step."""
    steps = (scene.step(*(() if count else events)) for count in range(round(seconds / DT)))
    return [tuple(map(int, scene.last.frame[-1, -1])) for _ in steps]


def configure(scene, **changes):
    scene.step(Configure(replace(scene.settings, **changes)))


def is_all(scene, color):
    return bool((scene.last.frame == color).all())


@pytest.fixture
def scene():
    scene = Scene(Green, size=SIZE, dt=DT)
    colors(scene, FADE_S + DT, live(BLUE))
    assert is_all(scene, BLUE)
    return scene


def test_each_picture_shows_in_the_step_that_brings_it(scene):
    pixels = np.random.default_rng(1).integers(0, 256, (16, 16, 3), np.uint8)
    scene.step(LivePicture(SIZE, pixels.tobytes()))
    assert (scene.last.frame == pixels).all()
    assert (scene.last.show.loop, scene.last.show.players) == (None, ())


@pytest.mark.parametrize("share_leds", ["never", "idle"])
def test_it_fades_to_the_game_and_back(scene, share_leds):
    configure(scene, share_leds=share_leds)
    scene.join(1)
    to_game = colors(scene, FADE_S)
    assert to_game[-1] == (0, 200, 0)
    scene.leave(1)
    back = colors(scene, FADE_S + DT)
    assert back[-1] == BLUE
    for fade, rising in ((to_game, 1), (back, 2)):
        levels = [color[rising] for color in fade]
        assert levels == sorted(levels)
        assert len(set(levels)) > 5
        assert all(abs(sum(color) - 200) <= 1 for color in fade)  # nothing else shows between


def test_it_gives_way_to_the_idle_picture_when_it_stops(scene):
    colors(scene, FADE_S + DT, STOPPED)
    assert not (scene.last.frame == BLUE).all(axis=2).any()
    assert scene.last.frame.any()


def test_a_strobe_is_limited_to_three_flashes_a_second(scene):
    shown = [colors(scene, DT, live(color))[0] for color in (WHITE, BLACK) * 10]
    assert 0 < sum(a != b for a, b in pairwise(shown)) <= 6


def test_shared_leds_are_taken_for_as_long_as_it_runs(scene):
    configure(scene, share_leds="idle")
    colors(scene, 3)
    assert is_all(scene, BLUE)
    assert not (scene.last.show.released or scene.last.is_unseen)
    colors(scene, 1.2, STOPPED)
    assert scene.last.show.released and scene.last.is_unseen
    assert colors(scene, DT, live(BLUE)) == [(0, 0, 25)]  # from black, and not from a hidden demo
    assert not scene.last.show.released


def test_it_shows_on_a_wall_without_demos(scene):
    configure(scene, demos=False)
    colors(scene, 3)
    assert is_all(scene, BLUE)
    assert not scene.last.is_unseen


def test_a_blackout_ends_it_at_once(scene):
    configure(scene, blackout=True)
    assert is_all(scene, BLACK)


def test_a_closed_wall_stays_dark(scene):
    colors(scene, 1, Hours("2030-01-01T18:00:00+00:00"))
    assert is_all(scene, BLACK)


def test_the_owners_message_runs_over_it(scene):
    configure(scene, message="Hello", message_once=True)
    assert colors(scene, 0.5)[-1] == BLUE
    assert not is_all(scene, BLUE)


def test_a_picture_of_the_walls_old_size_is_not_shown(scene):
    colors(scene, 1, LivePicture((8, 8), bytes(BLUE) * 64))
    assert not (scene.last.frame == BLUE).all(axis=2).any()
