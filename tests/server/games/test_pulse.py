from itertools import pairwise

import pytest

from wallcade import Playtest
from wallcade.games.pulse import Pulse
from wallcade.games.pulse.rules import COMEBACK_HITS, LIVES, VERSES

FIRST = 4  # the first beat after the practice


def pulse(people=2, tick_ms=10, size=(18, 18)):
    return Playtest(Pulse, people=people, size=size, tick_ms=tick_ms)


def run_to(test, beat, offset_s=0):
    """The next tick is the first at or after that time."""
    due = test.game.judge.beats[beat].at + offset_s - test._round.dt * 1.001
    while test.game.time < due and not test.finished:
        test.run()


def press(test, seat, beat, offset_s=0):
    run_to(test, beat, offset_s)
    test.tap(seat, "beat")


def lives(test):
    return [contestant.lives for contestant in test.game.judge.contestants.values()]


def scores(test):
    return [player.score for player in test.game.players]


def test_the_nearer_the_beat_the_more_points():
    test = pulse(3)
    for seat, offset_s in enumerate([-0.15, 0, 0.08]):
        press(test, seat, 0, offset_s)
    assert scores(test) == pytest.approx([62, 100, 80], abs=2)
    assert [player.note[:5] for player in test.game.players] == ["Early", "On th", "Late "]


def test_the_ring_is_on_the_mark_at_the_beat():
    test = pulse(size=(64, 64))
    run_to(test, 0)
    test.run()
    greens = [test.pixel(32, y)[1] for y in range(44, 64)]
    assert 44 + greens.index(max(greens)) == 64 - 1 - test.mark(0)[1]


def test_practice_costs_no_lives():
    test = pulse(tick_ms=50)
    run_to(test, FIRST)
    assert lives(test) == [LIVES, LIVES]


def test_a_silence_or_a_wild_press_costs_one_life():
    test = pulse(3, tick_ms=50)
    press(test, 0, FIRST, -0.3)
    press(test, 1, FIRST)
    run_to(test, FIRST + 1)
    assert lives(test) == [LIVES - 1, LIVES, LIVES - 1]


def test_hammering_the_button_earns_nothing():
    test = pulse(tick_ms=50)
    while test.game.time < 12:
        test.tap(0, "beat")
    assert scores(test) == [0, 0]


def test_one_who_is_out_plays_their_way_back_in():
    test = pulse(tick_ms=50)
    run_to(test, FIRST + LIVES, -0.1)
    player = test.game.players[0]
    assert player.out
    for beat in range(COMEBACK_HITS):
        assert player.note.endswith(f"to come back: {COMEBACK_HITS - beat}")
        press(test, 0, FIRST + LIVES + beat)
    assert (player.out, lives(test), player.score) == (False, [1, 0], 0)


def test_a_newcomer_loses_nothing_for_the_beats_before_they_could_look():
    test = pulse(tick_ms=50)
    run_to(test, FIRST + 2)
    test.join(2)
    test.run(2)
    assert lives(test)[2] == LIVES


def test_the_rhythm_only_gets_harder():
    for easier, harder in pairwise(VERSES):
        assert harder.window_s <= easier.window_s
        assert harder.travel_s <= easier.travel_s


@pytest.mark.parametrize("delay_s", [0.15, 0.3])
def test_a_far_phone_scores_as_a_near_one_over_a_whole_song(delay_s):
    """All three press at the same moments. Only the last one's delay is not known."""
    test = pulse(3, tick_ms=25, size=(12, 12))
    test.delay(1, delay_s)
    for beat in range(len(test.game.judge.beats)):
        error_s = (-0.05, 0, 0.05)[beat % 3]
        press(test, 0, beat, error_s)
        run_to(test, beat, error_s + delay_s)
        test.input(2, "beat", True)
        test.input(2, "beat", False)
        test.tap(1, "beat")
    test.run(2)
    near, far, unknown = scores(test)
    assert far == pytest.approx(near, abs=5)
    assert lives(test)[:2] == [LIVES, LIVES]
    assert unknown < near / 3
    assert test.finished


@pytest.mark.parametrize(("offset_s", "side"), [(-0.15, -1), (0.15, 1)])
def test_a_press_shows_inside_the_mark_if_early_and_outside_if_late(offset_s, side):
    pressed, silent = (pulse(100, size=(64, 64), tick_ms=50) for _ in "ab")
    press(pressed, 0, 0, offset_s)
    run_to(silent, 0, offset_s)
    silent.run()
    rows, _ = (pressed._round.frame != silent._round.frame).any(axis=2).nonzero()
    assert (pressed.mark(0)[1] - rows.mean()) * side > 3  # the first seat's bearing is straight up


def test_the_song_stops_early_once_nobody_is_left():
    test = pulse(tick_ms=100)
    test.run(35)
    assert (test.finished, test.winner) == (True, None)


def test_a_crowd_of_bots_thins_out():
    test = Playtest(Pulse, size=(12, 12), people=0, bots=40, tick_ms=50)
    test.run(90)
    assert 5 < len(test.game.judge.standing) < 30
    assert test.winner.score == max(scores(test))


@pytest.mark.parametrize("size", [(64, 32), (32, 64), (128, 16), (32, 32)])
def test_the_mark_fills_the_wall_and_every_seat_is_on_it(size):
    test = Playtest(Pulse, size=size, people=40)
    on_mark = test._round.frame[..., 1] > 20  # the ground has next to no green
    for axis, length in enumerate(size):
        reached = on_mark.any(axis=axis).nonzero()[0]
        assert max(reached[0], length - 1 - reached[-1]) <= min(size) * 0.16
    assert all(on_mark[y, x] for x, y in map(test.mark, range(40)))
