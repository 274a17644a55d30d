"""When more wait than a small game can seat, a large one comes next."""

from itertools import pairwise
from random import Random

import pytest

from tests.support.evening import share_seated, wait_behind_pockets
from tests.support.scene import URL, Race, Scene, arrival
from wallcade.arcade.arcade import Arcade
from wallcade.arcade.events import Join, Move, Saved, Switch, Vote
from wallcade.kit.wall import Wall
from wallcade.runner import catalog, loading
from wallcade.runner.sound_library import SoundLibrary
from wallcade.settings import sources
from wallcade_shared.protocol import Input


def race(name, seats):
    return type(name, (Race,), {"max_players": seats})


GAMES = race("Duel", 2), race("Four", 4), race("Field", 1000), race("Park", 1000)


def play_round(scene):
    scene.until("play")
    scene.wait(0.5)
    game, waiting = scene.show.game, scene.show.waiting
    scene.win(next(iter(scene.arcade.seats.seated)).id)
    scene.until("results")
    return game, waiting


def test_with_no_votes_a_crowd_gets_the_games_that_seat_it_in_turn():
    scene = Scene(*GAMES, dt=0.1)
    scene.join(*range(1, 31))
    assert [play_round(scene)[0] for _ in range(5)] == ["duel", "field", "park", "field", "park"]


def test_a_crowd_that_votes_for_a_small_game_gets_it_every_other_round():
    scene, rounds = Scene(*GAMES, dt=0.1), []
    scene.join(*range(1, 31))
    for _ in range(5):
        rounds.append(play_round(scene))
        scene.step(Vote(9, "four"))
    assert all(0 in (one[1], next_[1]) for one, next_ in pairwise(rounds))
    assert [game for game, _ in rounds] == ["duel", "field", "four", "park", "four"]


def test_the_small_games_return_when_the_crowd_has_gone():
    scene = Scene(*GAMES, dt=0.1)
    scene.join(*range(1, 31))
    play_round(scene)
    play_round(scene)
    for visitor in range(3, 31):
        scene.leave(visitor)
    assert {play_round(scene)[0] for _ in range(4)} == {"duel", "four", "field", "park"}


def test_a_crowd_that_comes_before_play_begins_gets_a_game_that_seats_it():
    scene = Scene(*GAMES)
    scene.join(1)
    scene.step(Switch("four"))
    scene.join(*range(2, 31))
    assert play_round(scene) == ("field", 0)


def test_with_no_game_for_all_a_crowd_gets_the_largest():
    scene = Scene(race("Duel", 2), race("Dozen", 12), race("Four", 3), dt=0.1)
    scene.join(*range(1, 31))
    assert [play_round(scene)[0] for _ in range(3)] == ["duel", "dozen", "dozen"]


@pytest.mark.slow
def test_a_hundred_who_come_to_a_game_of_snake_are_seated_most_of_the_time():
    assert share_seated(100, seed=0, arriving_s=5) >= 0.85


@pytest.mark.slow
def test_phones_in_pockets_do_not_keep_a_newcomer_waiting_longer_than_they_are_told():
    told_s, real_s = wait_behind_pockets(200, seed=0, after_s=2)
    assert real_s < 60
    assert told_s == pytest.approx(real_s, abs=10)


def test_the_ballot_and_the_forecast_leave_out_games_that_are_too_small_for_the_queue():
    scene = Scene(*GAMES)
    scene.join(*range(1, 31))
    scene.wait(0.5)
    assert scene.you[30].note == "Every seat is taken. You are in line for the next round"
    play_round(scene)
    assert [choice.game for choice in scene.show.ballot] == ["field", "park"]


def test_a_crowd_that_comes_during_the_vote_overrules_it():
    scene = Scene(*GAMES)
    scene.join(1, 2)
    play_round(scene)
    scene.step(Vote(1, "four"), Vote(2, "four"))
    scene.join(*range(3, 31))
    assert play_round(scene) == ("field", 0)


def test_a_short_queue_leaves_the_choice_free():
    scene = Scene(*GAMES)
    scene.join(1, 2, 3, 4)
    play_round(scene)
    assert len(scene.show.ballot) == len(GAMES)


@pytest.mark.slow
def test_of_a_hundred_who_vote_for_the_smallest_game_nobody_waits_three_minutes():
    wall, dt, random = Wall(18, 18), 0.1, Random(1)
    chosen = catalog.chosen(sources.load(None, "18x18"))
    games = [loading.load(source, wall, SoundLibrary()) for source in chosen]
    assert "mural" not in [game.name for game in games]
    arcade, events, longest_s = Arcade(wall, dt, games, URL, 1, flash_limiter=False), [], 0
    seats, played_at, played = arcade.seats, {}, []
    while len(played) < 11:
        if len(played_at) < 100 and arcade.tick % 5 == 0:
            played_at[visitor := len(played_at)] = arcade.now
            events += [arrival(visitor), Join(visitor)]
        step, events = arcade.step(events), []
        assert not step.report.faults
        if step.report.scores:
            events.append(Saved(step.tick))
        if step.show.phase == "play":
            played_at |= {visitor.id: arcade.now for visitor in seats.seated}
            played += [arcade.phases.current] * (arcade.phases.current not in played)
            for visitor in seats.seated if arcade.tick % 50 == 0 else ():
                for control in arcade.phases.current.game.controls[:1]:
                    value = {"stick": (0, 1), "dial": random.random()}.get(control.kind, False)
                    events.append(Move(visitor.id, Input(control.name, value)))
        elif step.show.ballot and arcade.tick % 20 == 0:
            least = min(step.show.ballot, key=lambda choice: choice.seats).game
            least = least if len(played) < 5 else random.choice(step.show.ballot).game
            events += [Vote(visitor, least) for visitor in range(0, 100, 2)]
        longest_s = max(longest_s, arcade.now - min(played_at.values()))
    print(longest_s, [(each.game.name, round(each.round.seconds)) for each in played])
    assert len(seats.seated) + len(seats.queue) == 100
    assert 30 < longest_s < 180


@pytest.mark.parametrize(
    ("people", "picked", "seconds"), [(12, False, 120), (30, False, 30), (30, True, 120)]
)
def test_a_long_queue_ends_a_round_early_and_a_crowd_that_comes_later_sooner_still(
    people, picked, seconds
):
    scene = Scene(*GAMES, dt=0.5)
    scene.join(*range(1, people + 1))
    if picked:
        scene.step(Switch("duel"))
        scene.until("play")
    while scene.show.phase == "play":
        scene.step(Move(1, Input("slide", 0.1)), Move(2, Input("slide", 0.1)))
    assert scene.arcade.phases.current.round.seconds == pytest.approx(seconds, abs=3)
