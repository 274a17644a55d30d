import pytest

from wallcade import Playtest
from wallcade.games.rally import Rally
from wallcade.games.rally.game import GOALS, TIE_BREAK_S, TIME_LIMIT_S
from wallcade.games.rally.rules import IDLE_S, MAX_POINTS

MOON, SUN = 0, 1  # even seats are the Moon's, and odd ones the Sun's


def rally(people, tick_ms=50, **options):
    test = Playtest(Rally, people=people, tick_ms=tick_ms, **options)
    test.game.court.pause_s = 1000  # the ball waits for `shoot`
    return test


def slide(test, dials):
    for seat, dial in dials.items():
        test.input(seat, "bat", dial)
    test.run()


def shoot(test, side, x):
    """The ball reaches that side's line at `x`."""
    court = test.game.court
    court.x, court.y, court.vx, court.vy = x, 0.99 if side else 0.01, 0, 1 if side else -1
    court.pause_s = 0
    test.run()


def bats(test):
    return [pytest.approx(bat.x) for bat in test.game.court.bats]


def goals(test):
    return [team.score for team in test.game.teams]


def test_a_bat_stands_at_the_mean_of_its_teams_dials():
    test = rally(6)
    slide(test, {0: 0.1, 2: 0.2, 4: 0.6, 1: 0.9, 3: 0.7, 5: 0.8})
    assert bats(test) == [0.3, 0.8]


def test_those_who_never_slide_do_not_drag_the_bat():
    test = rally(500)
    slide(test, {0: 0.2})
    assert bats(test) == [0.2, 0.5]


def test_one_who_stops_sliding_stops_counting_until_they_slide_again():
    test = rally(4)
    slide(test, {0: 0.2, 2: 0.8})
    test.run(IDLE_S - 1)
    slide(test, {2: 0.7})
    assert bats(test)[MOON] == 0.45
    test.run(1)
    assert (bats(test)[MOON], test.mark(0)) == (0.7, None)
    assert test.game.players[0].note.startswith("Keep sliding")
    slide(test, {0: 0.3})
    assert bats(test)[MOON] == 0.5


def test_one_who_plays_alone_may_hold_still():
    test = rally(2)
    slide(test, {0: 0.2})
    test.run(IDLE_S + 1)
    shoot(test, MOON, 0.2)
    assert test.game.players[0].score == MAX_POINTS


def test_a_leaver_takes_their_dial_with_them():
    test = rally(4)
    slide(test, {0: 0.2, 2: 0.8})
    test.leave(2)
    test.run()
    assert bats(test)[MOON] == 0.2


def test_one_who_is_moved_to_even_the_teams_steers_the_other_bat():
    test = rally(4)
    slide(test, {0: 0.2, 2: 0.8})
    test.leave(1)
    test.leave(3)
    slide(test, {2: 0.7})
    assert bats(test) == [0.2, 0.7]
    assert "bottom" in test.game.players[1].note


def test_each_scores_by_how_near_their_own_dial_was():
    test = rally(8)
    slide(test, {0: 0.5, 2: 0.65, 4: 0.1, 1: 0.5})
    shoot(test, MOON, 0.5)
    assert [player.score for player in test.game.players] == [10, 0, 5, 0, 0, 0, 0, 0]
    assert (goals(test), test.sounds) == ([0, 0], ["bounce"])


def test_one_who_was_right_scores_though_their_team_missed():
    test = rally(4)
    slide(test, {1: 0.1, 3: 0.9})
    shoot(test, SUN, 0.1)
    assert (test.game.players[1].score, goals(test)) == (MAX_POINTS, [1, 0])


def test_the_last_goal_is_paid_to_all_of_a_team_of_five_hundred():
    test = rally(1000)
    test.game.teams[MOON].score = GOALS - 1
    slide(test, dict.fromkeys(range(1, 1000, 2), 0.2))
    shoot(test, SUN, 0.41)
    test.run(2)
    assert (test.winner.name, test.headline) == ("Moon", "Moon wins 5 to 0")
    assert {player.score for player in test.game.teams[SUN].players} == {3}


def test_level_teams_play_on_for_a_while():
    test = rally(2, size=(16, 8), tick_ms=250)
    test.run(TIME_LIMIT_S + TIE_BREAK_S - 1)
    assert not test.finished
    test.run(3)
    assert (test.finished, test.winner) == (True, None)


@pytest.mark.parametrize("size", [(16, 8), (18, 18), (64, 32), (64, 64), (100, 100)])
@pytest.mark.parametrize("dial", [0, 0.3, 1])
def test_a_dial_shows_as_a_spark_at_its_mark(size, dial):
    test = rally(2, size=size)
    slide(test, {0: dial, 1: dial})
    moon, sun = (test.pixel(*test.mark(seat)) for seat in (MOON, SUN))
    assert min(moon[2], sun[0]) > 200


def test_a_crowd_of_bots_both_returns_and_misses():
    test = Playtest(Rally, size=(18, 18), people=0, bots=60, seed=1, tick_ms=100)
    test.run(120)
    assert test.finished
    assert test.game.stats["returns"] > 2 * test.game.stats["goals"] > 0


@pytest.mark.parametrize("size", [(16, 16), (18, 18), (32, 32), (32, 8)])
def test_on_a_small_wall_a_crowds_dials_are_dots_and_never_a_bar(size):
    test = Playtest(Rally, size=size, people=40)
    for seat in range(40):
        test.input(seat, "bat", seat / 39)
    test.run()
    frame = test._round.frame
    edge = (frame[:, 0] if size == (32, 8) else frame[0]).max(axis=1) > 120
    assert edge.sum() == len(edge) // 2
    assert not (edge[1:] & edge[:-1]).any()
