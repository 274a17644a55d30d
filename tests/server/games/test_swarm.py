from itertools import groupby

import pytest

from tests.support.ordinary_play import measure
from tests.support.shapes import RING, STRIP, TREE
from wallcade import Playtest, Shape
from wallcade.games.swarm import Swarm
from wallcade.games.swarm.enemies import Bullet, Diver, Drone, Gunner, Pebble, Rock
from wallcade.games.swarm.queen import PATIENCE_S, Move, Queen
from wallcade.games.swarm.rules import FULL_SHIELD, GUN_LASTS_S, SAFE_S, Gift, Pickup
from wallcade.games.swarm.waves import WAVES
from wallcade.kit.colors import SEAT_COLORS
from wallcade.kit.wall import Wall

LEFT, MIDDLE = 1.5, 8.0


def empty_sky(people=1, size=(16, 16)):
    """A round in which no wave comes, and the ships, in the middle, can already be hit."""
    test = Playtest(Swarm, size=size, people=people, tick_ms=33)
    test.game.battle.attack.wave_s = -1000
    test.run(SAFE_S + 0.1)
    return test, test.game.battle


def send(battle, kind, x, y=14):
    battle.enemies.append(enemy := kind(battle.field, x, y))
    return enemy


def send_queen(battle):
    battle.enemies.append(queen := Queen(battle.field))
    return queen


def run_until(test, condition):
    while not condition():
        assert not test.finished
        test.run()


def test_a_ship_shoots_by_itself_what_is_in_its_lane():
    test, battle = empty_sky()
    send(battle, Drone, MIDDLE)
    test.run(2)
    assert (battle.enemies, test.game.players[0].score) == ([], Drone.points)


def test_an_enemy_that_gets_past_costs_a_part_of_the_shield():
    test, battle = empty_sky()
    send(battle, Drone, LEFT)
    test.run(7)
    assert (battle.enemies, battle.shield) == ([], FULL_SHIELD - 1)


def test_a_rock_breaks_into_two_pebbles():
    test, battle = empty_sky()
    rock = send(battle, Rock, MIDDLE)
    run_until(test, lambda: rock not in battle.enemies)
    assert [type(enemy) for enemy in battle.enemies] == [Pebble, Pebble]


def test_a_diver_misses_a_ship_that_leaves_the_lane_that_it_shows():
    test, battle = empty_sky()
    diver = send(battle, Diver, 5)
    run_until(test, lambda: diver.warning)
    assert diver.x == MIDDLE
    test.input(0, "steer", 0)
    test.run(3)
    assert (battle.enemies, battle.shield) == ([], FULL_SHIELD)


def test_a_gunner_warns_before_it_fires():
    test, battle = empty_sky()
    gunner = send(battle, Gunner, LEFT)
    run_until(test, lambda: gunner.warning)
    lane = gunner.x
    assert battle.bullets == []
    test.run(0.6)
    assert [bullet.x for bullet in battle.bullets] == [lane]


def test_ships_that_are_hit_together_cost_the_shield_one_part():
    test, battle = empty_sky(people=2)
    battle.bullets.append(Bullet(MIDDLE, 5))
    test.run(1)
    assert (battle.shield, test.buzzes) == (FULL_SHIELD - 1, [0, 1])


def test_a_bomb_clears_the_whole_width_of_the_field():
    test, battle = empty_sky()
    send(battle, Drone, LEFT), send(battle, Gunner, 14)
    battle.bullets.append(Bullet(MIDDLE, 8))
    test.tap(0, "bomb")
    test.run(1.5)
    assert (battle.enemies, battle.shield) == ([], FULL_SHIELD)
    assert test.game.players[0].note == "Wave 1 of 5. Bombs: 0"


def test_of_two_bombs_pressed_together_one_is_kept():
    test, battle = empty_sky(people=2)
    test.tap(0, "bomb"), test.tap(1, "bomb")
    assert [ship.bombs for ship in battle.ships.values()] == [0, 1]


@pytest.mark.parametrize(
    ("gift", "after"), [(Gift.GUN, (1, 3, 1)), (Gift.REPAIR, (0, 5, 1)), (Gift.BOMB, (0, 3, 2))]
)
def test_each_pick_up_gives_its_own_gift(gift, after):
    test, battle = empty_sky()
    battle.shield = 3
    battle.pickups.append(Pickup(gift, MIDDLE, 6))
    test.run(1)
    assert (battle.ships[0].gun, battle.shield, battle.ships[0].bombs) == after


def test_a_better_gun_wears_off():
    test, battle = empty_sky()
    battle.pickups.append(Pickup(Gift.GUN, MIDDLE, 4))
    test.run(GUN_LASTS_S + 1)
    assert battle.ships[0].gun == 0


def test_ships_with_the_same_dial_each_show_their_nose():
    test, _ = empty_sky(people=4, size=(32, 8))
    assert len({test.pixel(*test.mark(seat)) for seat in range(4)}) == 4


@pytest.mark.parametrize(("size", "corner"), [((32, 8), (2, 7)), ((8, 32), (7, 30))])
def test_ships_fly_along_the_longer_side(size, corner):
    test, _ = empty_sky(size=size)
    test.input(0, "steer", 1)
    test.run(0.5)
    assert test.mark(0) == corner
    assert SEAT_COLORS[0] in (test.pixel(1, 7), test.pixel(7, 30 % size[1]))


def test_the_queen_repeats_her_moves_in_one_order():
    test, battle = empty_sky()
    queen, moves = send_queen(battle), []
    for _ in range(700):
        battle.shield, queen.health = FULL_SHIELD, queen.toughness
        test.run()
        moves.append(queen.move)
    assert [move for move, _ in groupby(moves)][:10] == [*Move, *Move]


@pytest.mark.parametrize(("dial", "lost"), [(0.5, 1), (0.1, 0)])
def test_the_beam_hits_only_a_ship_that_stays_under_the_queen(dial, lost):
    test, battle = empty_sky()
    queen = send_queen(battle)
    run_until(test, lambda: queen.move is Move.CHARGE)
    test.input(0, "steer", dial)
    run_until(test, lambda: queen.move is Move.CURTAIN)
    assert battle.shield == FULL_SHIELD - lost


def test_the_queens_wings_stop_shots():
    test, battle = empty_sky()
    queen = send_queen(battle)
    run_until(test, lambda: queen.move is Move.CHARGE)
    test.input(0, "steer", 0.7)
    test.run(0.7)
    health = queen.health
    test.run(1.3)
    assert queen.health == health < queen.toughness


def test_a_queen_that_is_left_alive_comes_down_on_the_shield():
    test, battle = empty_sky()
    queen = send_queen(battle)
    queen.age_s, battle.ships[0].safe_until = PATIENCE_S, 1000
    test.run(20)
    assert (test.finished, battle.shield) == (True, 0)


def test_all_win_when_the_queen_falls():
    test, battle = empty_sky(people=2)
    send_queen(battle).health = 0.1
    test.run(5)
    assert (test.winner, test.headline) == (test.game.players, "The queen is beaten!")


def test_not_even_the_leader_wins_when_the_shield_falls():
    test, battle = empty_sky(people=2)
    test.game.players[0].score, battle.shield = 500, 1
    send(battle, Drone, LEFT, 3)
    test.run(5)
    assert (test.winner, test.headline) == ([], "The swarm wins")


@pytest.mark.parametrize("size", [(32, 8), (16, 16)])
def test_the_swarm_grows_with_players_who_drop_in(size):
    def health_sent(newcomers):
        test = Playtest(Swarm, size=size, tick_ms=100)
        test.run(1)
        for seat in newcomers:
            test.join(seat)
        attack, crew = test.game.battle.attack, len(test.game.battle.ships)
        return sum(e.health for _ in range(120) for e in attack.advance(0.1, crew, False))

    assert health_sent(()) < health_sent([1]) < health_sent([1, 2, 3])


def test_the_shots_of_a_player_who_has_left_score_for_nobody():
    test, battle = empty_sky()
    run_until(test, lambda: battle.shots and battle.shots[0].y < 5)
    send(battle, Drone, MIDDLE, 8)
    test.join(0)
    test.run(0.2)
    assert (battle.enemies, test.game.players[0].score) == ([], 0)


@pytest.mark.parametrize("shape", [RING, STRIP, Shape(12, 12)])
def test_a_wall_with_no_room_for_a_field_is_refused(shape):
    assert "16x8 or 8x16" in Swarm.check_shape(shape)


def test_on_a_tree_nothing_is_drawn_where_there_is_no_led():
    test = Playtest(Swarm, shape=TREE, people=0, bots=2, tick_ms=100)
    test.run(8)
    assert test._round.frame.any()
    assert not test._round.frame[~TREE.mask].any()


@pytest.mark.slow
@pytest.mark.parametrize("size", [(32, 8), (16, 16)])
def test_a_bot_wins_where_an_idle_player_loses_early(size):
    idle = Playtest(Swarm, size=size, people=1, tick_ms=1000)
    bot = Playtest(Swarm, size=size, people=0, bots=1, tick_ms=100)
    idle.run(300), bot.run(300)
    assert (idle.winner, bot.winner) == ([], bot.game.players)
    assert idle.game.stats["waves"] < 3 < bot.game.stats["waves"] == len(WAVES)


@pytest.mark.slow
@pytest.mark.parametrize("size", [(32, 8), (16, 16)])
def test_four_ships_against_the_queen_stay_under_the_flash_limit(size):
    test = Playtest(Swarm, size=size, people=0, bots=4)
    test.game.battle.attack.wave = len(WAVES)
    for ship in test.game.battle.ships.values():
        ship.gun, ship.gun_drops_at, ship.bombs = 2, 1000, 3

    def frames():
        while not test.finished:
            test.run()
            yield test._round.frame

    assert measure(frames(), Wall(*size), seconds=30).touched == 0
