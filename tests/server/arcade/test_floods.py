"""However fast one visitor sends, little of a game's code runs for it."""

import pytest

from tests.support.scene import BotRace, LobbyRace, Race, Scene, arrival
from wallcade.arcade.events import Drop, Join, Leave, Rename
from wallcade.arcade.seating.seats import MIN_STAY_S, QUICK_LEAVES

FLOODS = {
    "join and leave": [Join(1), Leave(1)],
    "leave and join": [Leave(1), Join(1)],
    "join and drop": [arrival(1), Join(1), Drop(1)],
    "join, leave and drop": [arrival(1), Join(1), Leave(1), Drop(1)],
    "rename": [Join(1), Rename(1, "Ada"), Rename(1, "Bo")],
}


def flood(scene, events):
    """Eight seconds of the events, over and over. Returns how often a seat was taken."""
    scene.connect(1)
    rounds = [each for _ in range(160) for each in scene.step(*events * 6).report.rounds]
    return sum(name == "seat" for each in rounds for name, _ in each.calls)


@pytest.mark.parametrize("game", [Race, BotRace, LobbyRace])
@pytest.mark.parametrize("events", FLOODS.values(), ids=FLOODS)
def test_one_who_floods_an_idle_wall_builds_few_rounds(game, events):
    scene = Scene(game)
    flood(scene, events)
    assert 1 <= sum(not opening.demo for opening in scene.openings) <= QUICK_LEAVES + 2
    assert len(scene.openings) <= 2 * (QUICK_LEAVES + 2)


@pytest.mark.parametrize("events", FLOODS.values(), ids=FLOODS)
def test_one_who_floods_anothers_round_seldom_sits_down(events):
    scene = Scene(Race)
    scene.join(2)
    assert 1 <= flood(scene, events) <= QUICK_LEAVES + 2
    assert (scene.show.phase, scene.you[2].seat) == ("play", 0)


@pytest.mark.parametrize("events", FLOODS.values(), ids=FLOODS)
def test_no_step_of_a_flood_builds_more_than_a_demo_and_a_round(events):
    scene = Scene(BotRace)
    scene.connect(1)
    for _ in range(5):
        before = len(scene.openings)
        scene.step(*events * 6)
        assert len(scene.openings) - before <= 2


def test_a_leave_that_is_held_back_takes_effect_soon():
    scene = Scene(BotRace)
    flood(scene, FLOODS["join and leave"])
    assert scene.until("attract") <= MIN_STAY_S
    assert scene.you[1].seat is None


def test_one_who_has_played_a_while_leaves_at_once_during_a_flood():
    scene = Scene(Race)
    scene.join(2)
    flood(scene, FLOODS["join and leave"])
    scene.leave(2)
    assert scene.you[2].seat is None
