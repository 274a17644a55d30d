import numpy as np
import pytest

from wallcade import Playtest
from wallcade.games.pong import Pong


def rally(bat):
    test = Playtest(Pong, size=(32, 16), people=2)
    test.input(0, "bat", bat)
    test.game.vx, test.game.vy = -15, 0
    test.run(2.5)
    return test


def test_a_bat_returns_the_ball_faster():
    test = rally(bat=0.5)
    assert test.game.vx > 15
    assert test.sounds == ["bounce"]


def test_each_player_is_told_which_bat_is_theirs_and_which_way_it_goes():
    test = rally(bat=1)
    left, right = test.game.players
    assert left.note == "You are on the left. Slide right to go down"
    assert "on the right" in right.note
    assert test.game.bat_y(left) > test.game.bat_y(right)


def test_a_miss_scores_for_the_other_side():
    assert [player.score for player in rally(bat=0).game.players] == [0, 1]


def test_the_winner_gains_a_point_for_each_return():
    test = rally(bat=0.5)
    test.input(1, "bat", 0)
    test.game.players[0].score = 4
    test.run(3)
    assert (test.winner.seat, test.winner.score) == (0, 6)


def test_a_newcomer_has_time_to_find_their_bat():
    test = rally(bat=0.5)
    test.join(1)
    test.run(2.5)
    assert (test.game.x, test.game.y) == (16, 8)


@pytest.mark.slow
@pytest.mark.parametrize("size", [(16, 8), (32, 8), (18, 18), (32, 64), (128, 128)])
@pytest.mark.parametrize(("people", "tick_ms"), [(0, 33), (2, 33), (0, 1000)])
def test_bots_or_idle_people_finish_a_round(size, people, tick_ms):
    test = Playtest(Pong, size=size, people=people, bots=2 - people, tick_ms=tick_ms)
    test.run(300)
    assert test.winner.score == 5 + test.game.returns


@pytest.mark.parametrize("size", [(16, 16), (16, 8), (32, 8), (64, 64)])
def test_the_score_sinks_into_the_table_while_the_ball_is_in_play(size):
    test = Playtest(Pong, size=size, people=2)
    test.game.vx, test.game.vy = 1, 0
    left_half = np.s_[:, 2 : size[0] // 2 - 3]
    assert test._round.frame[left_half].max() == 255
    test.run(1.5)
    assert test._round.frame[left_half].max() < 110
