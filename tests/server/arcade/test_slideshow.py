"""When the owner's slides are shown, and how text and backgrounds look."""

from itertools import groupby, pairwise

import numpy as np
import pytest

from tests.support.scene import Race, Scene
from wallcade.arcade.events import Configure, Hours, Slides
from wallcade.arcade.flashes import FlashLimiter
from wallcade.arcade.screens import slide as slides
from wallcade.arcade.screens.slide import Slide
from wallcade.arcade.slideshow import BETWEEN_ROUNDS_S, FADE_S
from wallcade.kit.colors import GOLD
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import Phrasebook
from wallcade.settings.model import OperatorSettings

TOMORROW = "2026-07-04T18:00:00+02:00"
INKS = {"A": (1, 201, 2), "B": (2, 1, 202), "C": (203, 2, 201)}
A, B, C = (Slide(text.lower() * 8, "text", 4, text, ink) for text, ink in INKS.items())


def with_slides(*shown, **settings):
    scene = Scene(Race, dt=0.1)
    scene.step(Slides(shown), Configure(OperatorSettings(**settings)))
    return scene


def showing(scene):
    frame = scene.last.frame
    return next((text for text, ink in INKS.items() if (frame == ink).all(axis=2).any()), "")


def watch(scene, seconds):
    """Which slides were at their full brightness in this time, in order."""
    seen = [scene.step() and showing(scene) for _ in range(round(seconds / scene.arcade.dt))]
    return "".join(text for text, _ in groupby(seen))


def wait_for_slide(scene):
    assert any(scene.step() and showing(scene) for _ in range(1000))


def test_the_idle_wall_shows_the_slides_in_turn():
    assert watch(with_slides(A, B, C), 60).startswith("ABCA")


def test_a_visitor_who_joins_during_a_slide_plays_at_once():
    scene = with_slides(A)
    wait_for_slide(scene)
    scene.join(1)
    assert (scene.show.phase, showing(scene), watch(scene, 20)) == ("play", "", "")


def test_the_message_keeps_off_a_slide():
    scene = with_slides(A, message="Last orders")
    wait_for_slide(scene)
    assert not (scene.last.frame == GOLD).all(axis=2).any()


def test_players_wait_for_one_slide_between_rounds_and_not_for_long():
    def wait_s(scene):
        scene.join(1)
        scene.win(1)
        scene.until("results")
        return scene.until("countdown")

    long = Slide(A.id, "text", 600, "A", A.color)
    usual_s = wait_s(with_slides())
    assert wait_s(with_slides(long, B)) - usual_s == pytest.approx(BETWEEN_ROUNDS_S, abs=0.2)
    assert wait_s(with_slides(long, B, slides_between_rounds=False)) == usual_s


def test_a_closed_wall_is_dark_unless_it_is_to_show_slides():
    scene = with_slides(A, B)
    scene.step(Hours(TOMORROW))
    assert watch(scene, 10) == ""
    scene.step(Configure(OperatorSettings(slides_closed=True)))
    assert (watch(scene, 15), scene.cues, scene.show.loop) == ("ABAB", [], None)
    assert not scene.step(Configure(OperatorSettings())).frame.any()


def test_a_blackout_hides_the_slides_of_a_closed_wall():
    scene = with_slides(A, slides_closed=True, blackout=True)
    scene.step(Hours(TOMORROW))
    assert watch(scene, 10) == ""


def test_the_only_slide_of_a_closed_wall_does_not_blink():
    scene = with_slides(A, slides_closed=True)
    scene.step(Hours(TOMORROW))
    scene.wait(2 * FADE_S)
    assert all(scene.step() and showing(scene) for _ in range(200))


def test_a_slide_that_is_removed_while_it_shows_gives_way_to_the_next():
    scene = with_slides(A, B, C, slides_closed=True)
    scene.step(Hours(TOMORROW))
    assert watch(scene, 6) == "AB"
    scene.step(Slides((A, C)))
    assert watch(scene, 7) == "CA"
    assert not scene.step(Slides(())).frame.any()


def test_words_stand_in_lines_if_they_fit_and_else_scroll_until_they_are_read():
    slide = Slide(A.id, "text", 2, "Bar open\nuntil two")
    large, small = Wall(64, 64), Wall(18, 18)
    assert (
        slides.draw(slide, large, 0, None, Phrasebook())
        == slides.draw(slide, large, 1, None, Phrasebook())
    ).all()
    lit_rows = slides.draw(slide, large, 0, None, Phrasebook()).any(axis=(1, 2))
    assert sum(lit for lit, _ in groupby(lit_rows)) >= 2
    assert (
        slides.draw(slide, small, 0, None, Phrasebook())
        != slides.draw(slide, small, 1, None, Phrasebook())
    ).any()
    scene = Scene(Race, size=(18, 18), dt=0.1)
    scene.step(Slides((slide, B)), Configure(OperatorSettings(slides_closed=True)), Hours(TOMORROW))
    assert (watch(scene, 4), watch(scene, 4)) == ("", "B")


@pytest.mark.parametrize("background", ["aurora", "sunset", "lava"])
@pytest.mark.parametrize("size", [(1, 1), (18, 18), (96, 8), (3, 40), (200, 100)])
def test_a_background_moves_calmly_on_any_wall_even_after_days(background, size):
    slide, limiter = Slide(A.id, "background", background=background), FlashLimiter(*size, 0.05)
    frames = [
        slides.draw(slide, Wall(*size), 300_000 + tick / 20, None, Phrasebook())
        for tick in range(30)
    ]
    assert frames[0].shape == (size[1], size[0], 3)
    assert (frames[0] != frames[-1]).any() or size == (1, 1)
    assert max(np.abs(a.astype(int) - b).mean() for a, b in pairwise(frames)) < 8
    assert all((limiter.limit(frame) == frame).all() for frame in frames)
