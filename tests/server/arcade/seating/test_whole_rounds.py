"""What counts as a turn, and who may sit down during play."""

import pytest

from tests.support.scene import BotRace, LobbyRace, Race, Scene, lined_up
from wallcade.arcade.events import Switch
from wallcade.arcade.phases import JUST_BEGUN_S
from wallcade.games.blocks import Blocks
from wallcade.games.pong import Pong
from wallcade.games.starlords import StarLords
from wallcade.games.starlords.game import TAKE_OVER_S

TOO_LATE = "It is too late to join this round. You are in line for the next"


def test_one_who_sits_down_late_also_has_the_next_round():
    scene = Scene(Race)
    scene.join(1, 2, 3, 4, 5)
    scene.wait(10)
    scene.leave(1)
    scene.join(1)
    scene.win(2)
    assert [bool(scene.you[visitor].note) for visitor in (2, 3)] == [False, True]
    scene.until("play")
    assert (scene.seated(), scene.standing.queue) == ([3, 4], (5, 1, 2))


def test_a_round_that_the_owner_cuts_short_is_nobodys_turn():
    scene = Scene(Race, BotRace)
    scene.join(1, 2, 3)
    scene.wait(10)
    scene.step(Switch())
    assert scene.seated() == [1, 2]


def test_when_the_player_leaves_the_ending_of_blocks_the_next_has_a_round_of_their_own():
    scene = Scene(Blocks, dt=0.25)
    scene.join(1, 2, 3)
    while not scene.players[0].out:
        scene.tap(1, "drop")
    scene.leave(1)
    assert (scene.show.phase, scene.seated()) == ("countdown", [2])
    scene.wait(15)
    assert (scene.show.phase, scene.seated()) == ("play", [2])


def test_a_friend_takes_a_bots_castle_early_in_starlords():
    scene = Scene(StarLords, dt=0.1)
    scene.join(1)
    scene.until("play")
    scene.wait(3)
    scene.join(2)
    assert (scene.show.phase, scene.seated()) == ("play", [1, 2])
    assert scene.you[2].note.startswith("Your castle is")


def test_nobody_is_given_a_fallen_castle():
    scene = Scene(StarLords, dt=0.1)
    scene.join(1)
    scene.until("play")
    battle = scene.arcade.phases.current.round.game.battle
    battle.standing.remove(battle.castles[1])
    scene.step()
    scene.join(2)
    assert scene.you[2].seat == 2


def test_one_who_is_too_late_for_starlords_is_told_so():
    scene = Scene(StarLords, dt=0.1)
    scene.join(1)
    scene.until("play")
    scene.wait(JUST_BEGUN_S)
    scene.arcade.phases.current.round.game.time = TAKE_OVER_S
    scene.step()
    scene.join(2)
    assert (scene.you[2].place, scene.you[2].note) == (1, TOO_LATE)


def test_nobody_inherits_a_lost_game_of_pong():
    scene = Scene(Pong)
    scene.join(1, 2, 3)
    scene.move(1, "bat", 0.0)
    scene.move(2, "bat", 0.0)
    while max(row.score for row in scene.show.players) < 2:
        scene.step()
    scene.leave(1)
    scene.join(1)
    scene.wait(0.3)
    assert (scene.seated(), scene.you[3].note) == ([2], TOO_LATE)
    scene.until("countdown")
    assert lined_up(scene.standing) == [3, 1, 2]


def test_a_game_that_has_its_own_open_seats_is_seated_as_before():
    class Theatre(LobbyRace):
        def setup(self):
            self.open_seats = [0, 1]

    scene = Scene(Theatre)
    scene.join(1)
    scene.until("play")
    scene.wait(JUST_BEGUN_S + 1)
    scene.join(2)
    assert (scene.you[2].place, scene.faults) == (1, [])


@pytest.mark.parametrize("late_s", [5, 10])
@pytest.mark.parametrize("seed", range(6))
def test_a_friend_who_taps_late_plays_pong_in_place_of_the_bot(seed, late_s):
    scene = Scene(Pong, seed=seed, dt=0.1)
    scene.join(1)
    scene.wait(late_s)
    scene.join(2)
    assert (scene.show.game, scene.seated()) == ("pong", [1, 2])


def test_a_round_starts_again_for_a_friend_only_once():
    scene = Scene(LobbyRace)
    scene.join(1)
    scene.until("play")
    scene.join(2)
    assert (scene.show.phase, scene.seated()) == ("lobby", [1, 2])
    scene.until("play")
    scene.leave(2)
    scene.join(2)
    assert (scene.show.phase, scene.you[2].note) == ("play", TOO_LATE)
