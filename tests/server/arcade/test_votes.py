"""Whose votes count, what they earn, and the choice of one who is alone."""

import pytest

from tests.support.scene import Race, Scene
from wallcade.arcade.events import Leave, Vote
from wallcade.arcade.picks import PICKS, PICKS_PER_S


class Solo(Race):
    max_players = 1


def vote_for_solo(scene, voter):
    """Play the round out, and return who has the seat in the next."""
    scene.until("play")
    scene.win(scene.seated()[0])
    scene.step(Vote(voter, "solo"))
    scene.until("play")
    [seated] = scene.seated()
    return seated


@pytest.mark.parametrize("voter", [1, 2])
def test_with_nobody_waiting_the_only_voter_for_a_game_has_its_one_seat(voter):
    scene = Scene(Race, Solo)
    scene.join(1, 2)
    assert vote_for_solo(scene, voter) == voter


@pytest.mark.parametrize("voter", [1, 2, 3, 4])
def test_one_who_is_told_that_they_are_next_is_next_whoever_votes(voter):
    scene = Scene(Race, Solo)
    scene.join(1, 2, 3, 4)
    assert scene.you[3].place == 1
    assert vote_for_solo(scene, voter) == 3


def test_players_cannot_vote_themselves_past_those_who_wait():
    scene = Scene(Race, Solo)
    scene.join(1, 2, 3, 4)
    scene.win(1)
    scene.step(Vote(1, "race"), Vote(2, "race"))
    scene.until("play")
    assert scene.seated() == [3, 4]


def test_a_voter_goes_ahead_in_the_queue_and_whoever_they_pass_is_next():
    scene, turns = Scene(Race, Solo), []
    scene.join(*range(1, 8))
    for _ in range(3):
        scene.win(scene.seated()[0])
        scene.step(Vote(7, "race"))
        scene.until("play")
        turns.append(scene.seated())
    assert turns == [[3, 7], [4, 5], [1, 6]]


def test_the_votes_of_closed_tabs_do_not_count():
    scene = Scene(Race, Solo)
    scene.join(1, 2)
    scene.win(1)
    for tab in range(10, 30):
        scene.join(tab)
        scene.step(Vote(tab, "solo"))
        scene.drop(tab)
    scene.step(Vote(1, "race"))
    assert [(choice.votes, choice.seats) for choice in scene.show.ballot] == [(1, 2), (0, 1)]


def test_one_who_is_alone_starts_any_game_without_joining_first():
    scene = Scene(Race, Solo)
    scene.connect(1)
    assert [(pick.game, pick.seats) for pick in scene.you[1].picks] == [("race", 2), ("solo", 1)]
    scene.step(Vote(1, "solo"))
    assert (scene.show.game, scene.show.phase, scene.show.seats) == ("solo", "play", 1)
    assert scene.seated() == [1]


def test_one_who_is_alone_changes_the_game_in_play():
    scene = Scene(Race, Solo)
    scene.join(1)
    scene.step(Vote(1, "chess"), Vote(1, "solo"))
    assert (scene.show.game, scene.show.phase) == ("solo", "countdown")
    assert scene.refusals[1] == ["there is no game 'chess'"]


def test_nobody_picks_while_another_plays():
    scene = Scene(Race, Solo)
    scene.connect(2)
    scene.join(1)
    scene.wait(0.3)
    scene.step(Vote(2, "solo"))
    assert (scene.you[2].picks, scene.show.game) == ((), "race")


def test_a_flood_of_picks_builds_few_rounds_and_ends_with_the_last():
    scene = Scene(Race, Solo)
    scene.connect(1)
    for _ in range(160):
        scene.step(*[Leave(1), Vote(1, "race")] * 6)
    assert sum(not opening.demo for opening in scene.openings) <= PICKS + 8 * PICKS_PER_S
    scene.step(Vote(1, "solo"))
    scene.wait(1 / PICKS_PER_S)
    assert scene.show.game == "solo"


@pytest.mark.parametrize("voter", [1, 3])
def test_a_vote_outlasts_a_reload(voter):
    scene = Scene(Race, Solo)
    scene.join(1, 2, 3)
    scene.win(1)
    scene.step(Vote(voter, "race"))
    scene.drop(voter)
    scene.wait(1)
    scene.connect(voter)
    assert scene.you[voter].vote == "race"
    assert [choice.votes for choice in scene.show.ballot] == [1, 0]


def test_the_vote_of_a_player_who_is_away_counts_and_does_not_close_the_ballot_early():
    scene = Scene(Race, Solo)
    scene.join(1, 2)
    scene.win(1)
    scene.step(Vote(1, "race"))
    scene.drop(1)
    assert scene.until("countdown") > 9
    assert scene.show.game == "race"
