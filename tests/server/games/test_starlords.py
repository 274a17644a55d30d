import json
import os
import subprocess
import sys
from math import atan2, degrees, hypot
from pathlib import Path
from random import Random

import numpy as np
import pytest
from pytest import approx

from tests.support.starlords_rounds import WINDOWS, play, trial
from wallcade import Playtest, Shape
from wallcade.arcade.flashes import FlashLimiter
from wallcade.games.starlords import StarLords, rules
from wallcade.games.starlords.court import court_for, whole_wall
from wallcade.games.starlords.rules import Battle, EventKind
from wallcade.kit.colors import GOLD, SEAT_COLORS
from wallcade.kit.round import Round
from wallcade.kit.wall import Wall


def served(at, velocity, *, people=4, size=(18, 18)):
    """A round in which the ball has been served, and then put where the scene needs it."""
    test = Playtest(StarLords, size=size, people=people, bots=4 - people)
    test.run(rules.SERVE_S + 0.05)
    throw(test, at, velocity)
    return test


def throw(test, at, velocity):
    ball = test.game.battle.ball
    ball.center, ball.velocity = at, velocity


def fell(test, seat):
    """Throw the ball at a core from inside its castle."""
    castle = test.game.battle.castles[seat]
    throw(
        test, castle.corner.to_wall(2.4, 2.4), (-8 * castle.corner.way_x, -7 * castle.corner.way_y)
    )
    test.run(0.1)
    assert not castle.standing


def speed(test):
    return hypot(*test.game.battle.ball.velocity)


def lobby(wall, people=1):
    round_ = Round(StarLords, wall, 1 / 60, 0)
    for seat in range(people):
        round_.seat(seat, "Someone", False)
    round_.fill_with_bots(4)
    return round_


def cells(rect):
    x, y, width, height = rect
    return {(x + dx, y + dy) for dx in range(width) for dy in range(height)}


def test_at_18x18_the_castles_are_the_originals_and_seats_go_clockwise():
    test = Playtest(StarLords, size=(18, 18), people=0, bots=4)
    rows = ["".join(".#"[max(test.pixel(x, y)) > 135] for x in range(18)) for y in range(18)]
    top = [
        "...#..........#...",
        ".#.#..........#.#.",
        "...#..........#...",
        "####..........####",
        ".....#......#.....",
        "....##......##....",
        "..................",
        "..................",
        "........##........",
    ]
    assert rows == top + top[::-1]
    cores = [castle.core.center for castle in test.game.battle.castles]
    assert cores == [(1.5, 1.5), (16.5, 1.5), (16.5, 16.5), (1.5, 16.5)]


@pytest.mark.parametrize("size", [(16, 16), (19, 23), (31, 64), (48, 24), (64, 64), (200, 16)])
def test_every_wall_is_the_same_from_each_corner(size):
    lit = lobby(Wall(*size), people=0)
    lit.wait(None)
    shape = lit.frame.max(axis=2) > 135
    for corner in (castle.corner for castle in lit.game.battle.castles):
        x, y, px, _ = corner.core
        shape[y - 1 : y + px + 1, x - 1 : x + px + 1] = True  # every crown stands upright
        for x, y, px, _ in corner.bricks:
            shape[y : y + px, x : x + px] = shape[y, x]  # and all mortar is on the same sides
    assert (shape == shape[::-1]).all() and (shape == shape[:, ::-1]).all()


def test_at_every_size_the_ball_fits_between_two_castles():
    for side in range(16, 300):
        plan = whole_wall(side, side).plan
        assert side - 2 * plan.reach_px >= 3 * plan.shield_px >= 3


@pytest.mark.parametrize("blocked", [WINDOWS, ((0, 0, 9, 6), (43, 0, 9, 6)), ((0, 24, 7, 10),)])
def test_castles_stand_clear_of_blocked_cells(blocked):
    solid = Wall(52, 34, blocked).shape.blocked
    court = court_for(Shape(52, 34, solid))
    px = court.plan.reach_px
    for corner in map(court.corner, range(4)):
        x, y = map(min, corner.to_wall(0, 0), corner.to_wall(px, px))
        assert not cells((x, y, px, px)) & solid
    assert court.width * court.height > 52 * 34 * 0.7


def test_a_ball_behind_a_window_lights_its_rim():
    test = Playtest(StarLords, size=(32, 32), blocked=[(13, 14, 6, 8)], people=4)
    assert test.pixel(15, 13)[0] > 200 > test.pixel(15, 22)[0] > 0


def test_a_shield_chases_the_dial_along_its_rail_at_15_px_a_second():
    test = Playtest(StarLords, size=(18, 18), people=4)
    shield = test.game.battle.castles[0].shield
    test.input(0, "shield", 1)
    test.run(0.2)
    assert shield.center == approx((5.5, 2.5))
    test.run(0.2)
    assert shield.center == approx((5.5, 0.5))
    test.input(0, "shield", 0)
    test.run(0.7)
    assert shield.center == approx((0.5, 5.5))


@pytest.mark.parametrize(("side", "axis"), [("bottom", 0), ("top", 0), ("left", 1), ("right", 1)])
def test_every_shield_goes_the_way_its_dial_does_even_in_the_lobby(side, axis):
    round_ = lobby(Wall(18, 18, sides=(side,)), people=4)
    for seat, castle in enumerate(round_.game.battle.castles):
        places = []
        for dial in 0.0, 1.0:
            round_.move(seat, "shield", dial)
            round_.wait(0)
            places.append(castle.shield.center[axis])
        assert places[1] - places[0] == 5


@pytest.mark.parametrize(("side", "corner"), [("bottom", "top left"), ("left", "bottom left")])
def test_the_phone_names_the_corner_as_its_player_sees_it(side, corner):
    assert corner in lobby(Wall(18, 18, sides=(side,))).note(0)


def test_a_press_lights_a_castle_and_the_announcer_calls_it():
    round_ = lobby(Wall(18, 18), people=2)
    round_.wait(0)
    before = round_.frame[1, 16].sum()
    assert round_.music == "idle"
    assert round_.frame[0, 12].max() > 1.5 * round_.frame[17, 12].max(), "a person's rail is lit"
    round_.ready(1)
    round_.ready(0)
    round_.wait(0)
    assert round_.frame[1, 16].sum() > 1.5 * before
    round_.start()
    assert round_.take_cues() == [("ready-2", "queue"), ("ready-1", "queue"), ("begins", "queue")]
    assert round_.music is None


def test_walls_speed_the_ball_up_to_30_and_a_brick_slows_it_to_8():
    test = served((9, 1), (1, -10))
    test.run(0.1)
    assert speed(test) == approx(hypot(1, 10) * 1.07)
    throw(test, (9, 1), (3, -29))
    test.run(0.1)
    assert speed(test) == approx(30)
    throw(test, (1.5, 6), (1, -20))
    test.run(0.1)
    assert speed(test) == approx(8)
    assert len(test.game.battle.castles[0].bricks) == 6
    assert test.sounds[-1] == "break"


def catch(test):
    throw(test, (7.5, 5.6), (-8, -0.5))
    test.input(0, "catch", True)
    test.run(0.3)
    assert test.game.battle.holder is test.game.battle.castles[0]


def test_a_caught_ball_rides_the_shield_and_is_fired_away_from_the_corner():
    test = served((9, 9), (8, 1))
    catch(test)
    assert test.game.players[0].note == "Aim, and let go to fire"
    test.input(0, "shield", 0.8)
    test.run(1)
    ball = test.game.battle.ball
    assert ball.center == approx((6.5, 2.5 + 2.5 / 5.5), abs=0.01)
    test.input(0, "catch", False)
    test.run()
    assert ball.velocity[1] / ball.velocity[0] == approx(2.5 / 5.5)
    assert ball.velocity[0] > 0


def test_a_shot_takes_the_shields_velocity():
    test = served((9, 9), (8, 1))
    catch(test)
    test.input(0, "shield", 1)
    test.run(0.1)
    test.input(0, "catch", False)
    test.run()
    assert test.game.battle.ball.velocity[1] < -8


def test_a_held_button_fires_by_itself_and_not_along_the_diagonal():
    test = served((9, 9), (8, 1))
    catch(test)
    test.run(rules.HOLD_S)
    vx, vy = test.game.battle.ball.velocity
    assert test.game.battle.holder is None
    assert abs(degrees(atan2(vy, vx)) - 45) == approx(2.25)


def test_letting_go_and_pressing_again_within_a_tick_still_fires():
    test = served((9, 9), (8, 1))
    catch(test)
    test.input(0, "catch", False)
    test.input(0, "catch", True)
    test.run(0.1)
    assert test.game.battle.holder is None


def test_a_ball_pinched_against_the_edge_slips_out():
    test = served((5.5, 0.5), (0, 0.01))
    test.input(0, "shield", 1)
    test.game.battle.castles[0].goal = 0.85
    test.game.battle.castles[0].snap()
    test.run(0.5)
    assert test.game.battle.castles[0].shield.center == approx((5.5, 0.5))
    assert test.game.battle.ball.center[0] > 7


@pytest.mark.parametrize("size", [(18, 18), (300, 16), (16, 120)])
def test_a_ball_in_the_lane_between_fallen_neighbours_curves_back_to_a_castle(size):
    battle = Battle(whole_wall(*size), Random(0))
    for seat in 0, 1:
        battle.castles[seat].fall()
        battle.standing.remove(battle.castles[seat])
    battle.advance(rules.SERVE_S + 0.1)
    battle.ball.center, battle.ball.velocity = (8, 1), (8, 0)
    assert {event.kind for event in battle.advance(6.9)} & {EventKind.SAVE, EventKind.BRICK}
    assert rules.PULL_AFTER_S < battle.longest_lull_s < 8


def test_a_core_puts_its_player_out_and_scores_for_the_striker_and_the_survivors():
    test = served((7.5, 5.6), (-8, -0.5))
    test.run(0.3)
    fell(test, 2)
    assert [player.score for player in test.game.players] == [5 + 100 + 50, 50, 0, 50]
    assert [player.out for player in test.game.players] == [False, False, True, False]
    assert all(body.data is not test.game.battle.castles[2] for body in test.game.battle.world)


def test_the_last_blast_plays_and_the_winner_turns_gold_before_the_round_ends():
    test = served((9, 9), (8, 1))
    for seat in 1, 2, 3:
        fell(test, seat)
    test.run(3)
    assert not test.finished
    red, green, blue = test.pixel(1, 1)
    assert red > green > blue and SEAT_COLORS[0][0] == 0
    test.run(1)
    assert test.winner.seat == 0


def test_the_bots_settle_it_quickly_once_the_people_are_out():
    test = served((9, 9), (8, 1), people=1)
    fell(test, 0)
    test.run(18)
    assert test.winner.bot


def test_in_the_siege_bricks_crumble_and_then_shields_melt():
    test = served((9, 9), (8, 1))
    battle = test.game.battle
    battle.world.remove(battle.ball)
    battle.siege_s = rules.CRUMBLE_S / 2
    test.run()
    assert [len(castle.bricks) for castle in battle.castles] == [3] * 4
    battle.siege_s = rules.CRUMBLE_S
    test.run()
    assert all(castle.shield in battle.world and not castle.bricks for castle in battle.castles)
    battle.siege_s = rules.MELT_S
    test.run()
    assert not any(castle.shield in battle.world for castle in battle.castles)
    assert test.game.players[0].note == "The shields have melted!"


def test_a_bot_takes_over_a_leavers_castle_and_fires_the_ball_that_they_held():
    test = served((9, 9), (8, 1))
    catch(test)
    castle = test.game.battle.castles[0]
    test.leave(0)
    test.join(0, bot=True)
    places = set()
    for _ in range(10):
        test.run(1)
        places.add(castle.place)
    assert "shoot" in test.sounds and len(places) > 1


@pytest.mark.slow
def test_bots_beat_idle_seats():
    winners = [play(Wall(18, 18), 200, ["bot", "idle"] * 2, seed).winner for seed in range(6)]
    assert sum(winner in (0, 2) for winner in winners) >= 5


@pytest.mark.slow
@pytest.mark.parametrize("number", range(12))
def test_a_sample_of_the_benchmarks_rounds_keep_the_limits(number):
    _, result = trial(number)
    assert 1 < result.lull_s <= 8
    assert result.seconds <= 300
    assert result.escapes == 0
    assert result.winner is not None


@pytest.mark.slow
@pytest.mark.parametrize("size", [(16, 16), (18, 18), (40, 32)])
def test_the_flash_limiter_finds_nothing_to_do(size):
    round_, limiter = lobby(Wall(*size)), FlashLimiter(*size, 1 / 60)
    for tick in range(180):
        round_.wait(tick / 60)
        assert np.array_equal(limiter.limit(round_.frame), round_.frame)
    round_.start()
    while not round_.over:
        round_.tick()
        assert np.array_equal(limiter.limit(round_.frame), round_.frame)
    assert round_.winner


@pytest.mark.slow
def test_a_seed_gives_the_same_digest_in_a_new_process():
    def digest(seed, hash_seed):
        command = [Path(sys.executable).with_name("wallcade"), "simulate", "starlords", "--json"]
        command += ["--size", "18x18", "--tick-ms", "250", "--rounds", "1", "--seed", seed]
        env = os.environ | {"PYTHONHASHSEED": hash_seed}
        return json.loads(subprocess.check_output(command, env=env))["digest"]

    assert digest("1", "1") == digest("1", "2") != digest("2", "1")


def test_nobody_is_asked_to_get_ready_once_the_countdown_has_begun():
    round_ = Round(StarLords, Wall(18, 18), 1 / 60, seed=0)
    round_.seat(0, "Nimble Crab", False)
    round_.wait(0.0)
    assert round_.note(0) == "Your castle is top left. Press Catch when ready"
    round_.wait(None)
    assert round_.note(0) == "Your castle is top left"


def test_the_lobbys_title_loses_no_letter_in_the_gap_between_two_displays():
    wall = Wall(52, 16, ((16, 0, 4, 16),))
    round_ = lobby(wall)
    for seconds in range(6):
        round_.wait(float(seconds))
        title = (round_.frame == GOLD).all(axis=2)
        assert title[6:10, 20:].any()
        assert not title[6:10, :20].any()
