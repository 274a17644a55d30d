"""Ricochet's rules, controls, bots and picture, in small scenes and whole rounds."""

import subprocess
import sys
from itertools import combinations, product
from pathlib import Path
from random import Random

import msgspec
import numpy as np
import pytest

from wallcade import Playtest
from wallcade.arcade.flashes import FlashLimiter
from wallcade.games.ricochet import Ricochet, game
from wallcade.games.ricochet.arena import BARREL_RADIUS, TANK_RADIUS, Arena, Piece, Surface
from wallcade.games.ricochet.drawing import COLORS, aim_color
from wallcade.games.ricochet.rules import RESTOCK_S, SHIELD_S, WRECK_S, xy
from wallcade.games.ricochet.sprites import REDS
from wallcade.kit.colors import SEAT_COLORS

WINDOWS = ((16, 7, 10, 8), (35, 7, 10, 8), (12, 22, 10, 8), (31, 22, 10, 8))
UP, RIGHT, DOWN, UP_RIGHT = 0, 0.25, 0.5, 0.125


def wall(surface, start, end):
    return Piece(surface, start, end, BARREL_RADIUS if surface is Surface.BARRELS else 0.5)


@pytest.fixture
def scene(monkeypatch):
    """A 32x32 arena of just these pieces, with unshielded tanks at these places."""

    def build(places, *pieces, bots=0, **options):
        def bare(*args):
            arena = Arena(*args)
            arena.pieces = list(pieces)
            return arena

        monkeypatch.setattr(game, "Arena", bare)
        test = Playtest(Ricochet, people=len(places) - bots, bots=bots, **options)
        for tank, place in zip(test.game.duel.tanks.values(), places, strict=True):
            tank.body.center = xy(place)
            tank.asleep, tank.shielded_until = False, 0
        return test

    return build


def shoot(test, dial, seconds=1.2, seat=0):
    test.input(seat, "aim", dial)
    test.tap(seat, "fire")
    test.run(seconds)


def tank(test, seat=0):
    return test.game.duel.tanks[seat]


def scores(test):
    return [player.score for player in test.game.players]


@pytest.mark.parametrize("tick_ms", [4, 17, 200, 1000])
def test_a_straight_hit_scores_one(scene, tick_ms):
    test = scene([5 + 16j, 20 + 16j], tick_ms=tick_ms)
    shoot(test, RIGHT, 1)
    assert scores(test) == [1, 0]


@pytest.mark.parametrize("tick_ms", [4, 17, 200, 1000])
def test_a_bank_shot_scores_two(scene, tick_ms):
    test = scene([6 + 16j, 16 + 16j], wall(Surface.MIRROR, 8 + 10j, 14 + 10j), tick_ms=tick_ms)
    shoot(test, UP_RIGHT, 1)
    assert scores(test) == [2, 0]


@pytest.mark.parametrize(
    ("surface", "gain"), [(Surface.MIRROR, 1), (Surface.BOUNCY, 1.5), (Surface.KNOBBLY, 0.8)]
)
def test_each_wall_sends_a_shot_back_at_its_own_speed(scene, surface, gain):
    test = scene([5 + 16j, 28 + 28j], wall(surface, 14 + 10j, 14 + 22j))
    shoot(test, RIGHT, 0.55)
    (shot,) = test.game.duel.shots
    assert shot.heading.real < 0
    assert shot.speed == pytest.approx(test.game.duel.shot_speed * gain)
    assert (abs(shot.heading.imag) > 1e-6) == (surface is Surface.KNOBBLY)


def test_soft_cover_swallows_a_shot(scene):
    test = scene([5 + 16j, 20 + 16j], Piece(Surface.SOFT, 12 + 16j, 12 + 16j, 2))
    shoot(test, RIGHT, 0.5)
    assert test.game.duel.shots == []
    assert tank(test, 1).alive


def test_a_tank_is_safe_from_its_own_shot_but_not_from_its_own_barrel(scene):
    test = scene([5 + 16j, 28 + 28j], wall(Surface.BARRELS, 5 + 19j, 5 + 19j))
    shoot(test, 0.75)
    assert tank(test).alive
    shoot(test, DOWN, 0.3)
    assert not tank(test).alive
    assert scores(test) == [0, 0]


def test_barrels_set_each_other_off_for_whoever_shot_the_first_and_come_back(scene):
    test = scene([3 + 16j, 21 + 16j], wall(Surface.BARRELS, 12 + 16j, 18 + 16j))
    shoot(test, RIGHT)
    assert (test.game.stats["barrels"], scores(test)) == (4, [2, 0])
    duel = test.game.duel
    assert not any(barrel.body in duel.world for barrel in duel.barrels)
    test.run(RESTOCK_S)
    assert all(barrel.body in duel.world for barrel in duel.barrels)


def test_a_blast_kills_nearby_shoves_farther_off_and_stops_at_cover(scene):
    barrel, cover = (
        wall(Surface.BARRELS, 16 + 16j, 16 + 16j),
        wall(Surface.MIRROR, 14 + 18j, 18 + 18j),
    )
    test = scene([3 + 16j, 16 + 13j, 21.5 + 16j, 16 + 19.7j], barrel, cover)
    shoot(test, RIGHT)
    assert [tank(test, seat).alive for seat in range(4)] == [True, False, True, True]
    assert tank(test, 2).place.real > 22
    assert tank(test, 3).place == 16 + 19.7j


def test_a_wreck_comes_back_shielded_and_far_from_its_rival(scene):
    test = scene([5 + 5j, 9 + 5j])
    shoot(test, RIGHT, 0.3)
    assert not tank(test, 1).alive
    test.run(WRECK_S)
    assert test.game.duel.shielded(tank(test, 1))
    assert abs(tank(test, 1).place - tank(test).place) > 16


def test_a_newcomer_is_ringed_and_safe_until_they_have_touched_a_control(scene):
    test = scene([5 + 16j, 28 + 28j])
    test.run(1)
    test.join(1)
    tank(test, 1).body.center = (20, 16)
    shoot(test, RIGHT, 10)
    assert scores(test) == [0, 0]
    assert any(test.pixel(20, y)[0] > 80 for y in range(9, 15))
    test.input(1, "aim", UP)
    test.run(SHIELD_S + 0.1)
    shoot(test, RIGHT)
    assert scores(test) == [1, 0]


def test_a_leavers_shot_goes_with_them(scene):
    test = scene([5 + 16j, 25 + 16j])
    shoot(test, RIGHT, 0.2)
    test.join(0)
    test.run(1)
    assert tank(test, 1).alive
    assert scores(test) == [0, 0]


def test_with_a_knob_a_tap_fires_and_a_hold_drives_along_the_aim(scene):
    test = scene([5 + 16j, 28 + 28j])
    shoot(test, RIGHT)
    assert (test.game.stats["shots"], tank(test).place) == (1, 5 + 16j)
    test.input(0, "fire", True)
    test.run(2)
    assert tank(test).place == pytest.approx(17 + 16j, abs=1)
    assert test.game.stats["shots"] == 2


def test_with_a_stick_the_aim_follows_it_and_a_hold_keeps_firing(scene):
    test = scene([16 + 28j, 28 + 28j])
    test.input(0, "move", (0, -1))
    test.input(0, "fire", True)
    test.run(1)
    test.input(0, "move", (0, 0))
    test.run(1)
    assert tank(test).aim == pytest.approx(-1j)
    assert tank(test).place == pytest.approx(16 + 21j, abs=0.2)
    assert test.game.stats["shots"] == 3


def test_a_light_touch_turns_on_the_spot_and_finds_a_rival_in_plain_view(scene):
    for cover, aim in ([], 20 + 3j), ([wall(Surface.MIRROR, 15 + 10j, 15 + 22j)], 1):
        test = scene([5 + 16j, 25 + 19j], *cover)
        test.input(0, "move", (0.3, 0))
        test.run(0.5)
        assert (tank(test).place, tank(test).aim) == (5 + 16j, pytest.approx(aim / abs(aim)))


def test_the_dial_takes_the_aim_from_the_stick(scene):
    test = scene([5 + 16j, 28 + 28j])
    test.input(0, "move", (1, 0))
    test.run(0.2)
    test.input(0, "aim", UP)
    test.run(1)
    assert tank(test).aim == pytest.approx(-1j)
    assert tank(test).place.real > 10


def test_a_press_just_before_the_reload_ends_is_not_lost(scene):
    test = scene([5 + 16j, 28 + 28j])
    shoot(test, UP, 0.5)
    shoot(test, UP, 0.3)
    assert test.game.stats["shots"] == 2


def test_a_tank_slides_along_a_slanted_wall(scene):
    test = scene([5 + 10j, 28 + 3j], wall(Surface.SOFT, 8 + 8j, 14 + 14j))
    test.input(0, "move", (1, 0))
    test.run(4)
    assert tank(test).place.real > 20
    assert tank(test).place.imag == pytest.approx(15.5, abs=0.1)


def test_the_first_leg_of_a_shot_is_shown_and_no_more(scene):
    test = scene([5.5 + 16.5j, 28 + 28j], wall(Surface.MIRROR, 17.5 + 13.5j, 23.5 + 19.5j))
    test.input(0, "aim", RIGHT)
    test.run()
    line = aim_color(SEAT_COLORS[0])
    lit = [(x, y) for x, y in product(range(32), repeat=2) if test.pixel(x, y) == line]
    assert lit == [(x, 16) for x in range(9, 19, 2)]


def test_no_material_looks_like_another_or_like_a_player():
    def apart(a, b):
        return np.linalg.norm(np.subtract(a, b))

    materials = [*COLORS.values(), REDS["r"]]
    assert min(apart(*pair) for pair in combinations(materials, 2)) > 110
    players = SEAT_COLORS[: Ricochet.max_players]
    assert min(apart(*pair) for pair in product(materials, players)) > 95


def test_a_bot_banks_a_shot_round_cover(scene):
    cover = Piece(Surface.SOFT, 16 + 7j, 16 + 31j, 1)
    banked = 0
    for seed in range(8):
        test = scene([22 + 8j, 10 + 8j], cover, bots=1, seed=seed)
        test.game.duel.tank_speed = 0
        while not scores(test)[1] and test.game.time < 8:
            test.run()
        banked += test.game.stats["bank_hits"]
    assert banked >= 6


def test_a_bot_with_no_shot_holds_its_fire(scene):
    test = scene([22 + 8j, 10 + 8j], Piece(Surface.SOFT, 16 + 0j, 16 + 32j, 1), bots=1)
    test.run(5)
    assert test.game.stats["shots"] == 0


def test_the_leader_wins_on_time_and_a_tie_plays_on(scene):
    test = scene([5 + 16j, 20 + 16j], tick_ms=200)
    for player in test.game.players:
        player.score = 3
    test.run(game.ROUND_S + 2)
    assert not test.finished
    shoot(test, RIGHT)
    assert test.winner.seat == 0


@pytest.mark.parametrize("blocked", [(), ((0, 0, 32, 32),)], ids=["idle", "no floor"])
def test_a_round_in_which_nothing_happens_ends_with_no_winner(blocked):
    test = Playtest(Ricochet, people=2, bots=len(blocked), blocked=blocked, tick_ms=1000)
    test.run(game.ROUND_S)
    assert test.finished
    assert test.winner is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "blocked", "tick_ms"),
    [((16, 16), (), 50), ((52, 34), WINDOWS, 250), ((64, 64), (), 1000), ((200, 40), (), 500)],
)
def test_in_a_wild_round_nothing_enters_a_wall_or_leaves_the_arena(size, blocked, tick_ms):
    random, people = Random(1), Ricochet.seats(*size) // 2
    test = Playtest(
        Ricochet, size=size, blocked=blocked, people=people, bots=people, tick_ms=tick_ms
    )
    duel = test.game.duel
    while not test.finished:
        seat = random.randrange(people)
        test.input(seat, "move", (random.uniform(-1, 1), random.uniform(-1, 1)))
        test.input(
            seat, *random.choice([("aim", random.random()), ("fire", random.random() < 0.6)])
        )
        if random.random() < 0.01:
            test.join(seat)
        test.run()
        living = [tank for tank in duel.tanks.values() if tank.alive]
        for each in living:
            assert duel.world.touching(each.body.center, TANK_RADIUS - 1e-3) == [each.body]
        for x, y in (xy(thing.place * duel.arena.px) for thing in (*living, *duel.shots)):
            assert 0 < x < size[0]
            assert 0 < y < size[1]
            assert (int(x), int(y)) not in test.game.blocked
    assert test.game.time <= game.ROUND_S + game.OVERTIME_S + 1
    assert sum(scores(test)) > 0


def test_seats_follow_the_size_of_the_wall():
    sizes = [(16, 16), (18, 18), (32, 32), (48, 32), (52, 34), (64, 64), (256, 256)]
    assert [Ricochet.seats(*size) for size in sizes] == [2, 2, 4, 6, 8, 8, 8]


@pytest.mark.slow
def test_a_seed_gives_the_same_digest_in_a_new_process():
    command = [Path(sys.executable).with_name("wallcade"), "simulate", "ricochet", "--json"]
    command += ["--size", "32x32", "--tick-ms", "200", "--seed", "7"]
    first, second = (msgspec.json.decode(subprocess.check_output(command)) for _ in range(2))
    assert first["digest"] == second["digest"]
    assert first["stats"]["bank_hits"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("size", [(16, 16), (32, 32)])
def test_the_flash_limiter_finds_nothing_to_do_with_everyone_firing(size):
    random, seats = Random(0), Ricochet.seats(*size)
    test, limiter = Playtest(Ricochet, size=size, people=seats), FlashLimiter(*size, 1 / 60)
    for _ in range(900):
        if random.random() < 0.04 * seats:
            seat = random.randrange(seats)
            test.input(seat, "move", (random.uniform(-1, 1), random.uniform(-1, 1)))
            test.input(seat, "fire", True)
        test.run()
        frame = test._round.frame
        assert (limiter.limit(frame) == frame).all()
