import pytest

from wallcade import Playtest, Shape
from wallcade.games.mural import Mural
from wallcade.games.mural.drawing import PALETTE
from wallcade.games.mural.game import PAINT_S, READY, REWIND_S, TIME_LAPSE_S
from wallcade.games.mural.outlines import OUTLINES, plan
from wallcade.games.mural.rules import MAX_WAIT_S, Ink, wait_s
from wallcade.runner import catalog
from wallcade.settings.model import Settings

RED, WHITE = PALETTE[Ink.RED], PALETTE[Ink.WHITE]


def mural(people=1, size=(8, 8), **options):
    return Playtest(Mural, people=people, size=size, tick_ms=50, **options)


def paint(test, seat, x, y, ink=Ink.RED):
    test.input(seat, "ink", int(ink))
    test.input(seat, "spot", (x, y))
    test.run()


def test_a_touch_paints_its_pixel_in_the_chosen_colour():
    test = mural()
    paint(test, 0, 2, 5)
    test.run(2)
    assert (test.pixel(2, 5), test.mark(0), test.game.players[0].score) == (RED, (2, 5), 1)


def test_with_no_colour_chosen_a_touch_colours_in_the_outline():
    test = mural(size=(18, 18), saved={"outline": "flower"})
    test.input(0, "spot", (9, 6))
    test.run(2)
    assert test.pixel(9, 6) == PALETTE[Ink.YELLOW]


def test_a_painter_must_wait_and_is_told_how_long():
    test = mural(people=4)
    player = test.game.players[0]
    paint(test, 0, 0, 0)
    paint(test, 0, 1, 0)
    assert (player.score, player.note) == (1, "Your next pixel is in 3 s")
    test.run(wait_s(4, 64))
    assert player.note == READY
    paint(test, 0, 1, 0)
    assert player.score == 2


def test_leaving_and_coming_back_skips_no_wait():
    test = mural(people=4)
    paint(test, 0, 0, 0)
    test.leave(0)
    test.join(0)
    paint(test, 0, 1, 0)
    assert test.game.stats["strokes"] == 1


@pytest.mark.parametrize("pixels", [18 * 18, 64 * 64])
def test_the_wait_grows_with_the_crowd(pixels):
    two, thirty, many = (wait_s(painters, pixels) for painters in (2, 30, 500))
    assert two < 0.5 < thirty < many <= MAX_WAIT_S


def test_a_touch_that_would_show_nothing_costs_no_turn():
    test = mural(people=2, blocked=[(0, 0, 1, 1)])
    paint(test, 0, 3, 3)
    for spot in (0, 0), (3, 3), (4, 4):
        paint(test, 1, *spot)
    assert (test.game.players[1].score, test.mark(1)) == (1, (4, 4))


def test_the_next_round_starts_from_the_picture_and_its_outline():
    first = mural(seed=1)
    paint(first, 0, 2, 1, Ink.WHITE)
    first.run(2)
    assert first.saved["rows"][:3] == ["........", "..d.....", "........"]
    for seed in range(4):
        assert (mural(seed=seed, saved=first.saved)._round.frame == first._round.frame).all()


def test_a_smaller_wall_shows_the_middle_and_loses_nothing():
    large = mural(people=2, size=(16, 16))
    paint(large, 0, 0, 0)
    paint(large, 1, 8, 8)
    small = mural(saved=large.saved)
    assert small.pixel(4, 4) == RED
    paint(small, 0, 0, 0, Ink.WHITE)
    again = mural(size=(16, 16), saved=small.saved)
    assert [again.pixel(at, at) for at in (0, 4, 8)] == [RED, WHITE, RED]


def test_a_round_ends_with_its_strokes_played_again_in_order():
    test = mural(people=3)
    bare = test.pixel(1, 1)
    paint(test, 0, 1, 1, Ink.WHITE)
    paint(test, 1, 1, 1, Ink.RED)
    test.run(PAINT_S + REWIND_S - test.game.time)
    seen = [test.pixel(1, 1)]
    for _ in range(2):
        test.run(TIME_LAPSE_S / 2)
        seen.append(test.pixel(1, 1))
    assert seen == [bare, WHITE, RED]
    test.run(5)
    assert (test.winner, test.headline) == (test.game.players[:2], "Pixels painted: 2")


def test_nobody_paints_during_the_time_lapse():
    test = mural(people=2)
    paint(test, 0, 1, 1)
    test.run(PAINT_S)
    paint(test, 1, 2, 2)
    assert test.game.stats["strokes"] == 1


def test_bots_colour_in_the_outline_and_spare_what_people_painted():
    test = mural(bots=3)
    paint(test, 0, 4, 4, Ink.BLACK)
    test.run(PAINT_S)
    assert (test.game.picture.inks != test.game.plan).sum() == 1
    assert test.game.picture.inks[4, 4] == Ink.BLACK


@pytest.mark.parametrize("name", OUTLINES)
def test_an_outline_keeps_all_its_colours_on_a_small_wall(name):
    assert set(plan(name, Shape(18, 18)).flat) == set(plan(name, Shape(128, 128)).flat)


def test_it_joins_the_playlist_only_by_choice():
    assert "mural" not in [source.name for source in catalog.chosen(Settings())]
    assert [source.name for source in catalog.chosen(Settings(playlist=["mural"]))] == ["mural"]
