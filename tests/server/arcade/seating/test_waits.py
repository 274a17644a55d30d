"""What those in the queue are told, and what becomes of a phone that sleeps there."""

import pytest

from tests.support.scene import Race, Scene, arrival
from wallcade.arcade.events import Join
from wallcade.arcade.seating import seats
from wallcade.arcade.seating.seats import FRONT_S


class Minute(Race):
    def controls_for(self, player):
        return {}  # so that nobody is idle

    def update(self, dt):
        if self.time >= 60:
            self.finish()


def test_those_who_wait_are_told_why_and_for_what():
    scene = Scene(Race, dt=0.25)
    scene.join(1, 2, 3, 4, 5)
    assert scene.you[4].note == "Every seat is taken. You are in line for the next round"
    assert scene.you[5].note == "Others were here first. Your turn is in about 2 rounds"
    assert scene.you[1].wait_s is None


def test_the_likely_wait_is_near_the_real_one_once_the_game_has_been_timed():
    scene = Scene(Minute, dt=0.5)
    scene.join(*range(1, 9))
    scene.until("results", patience=61)
    scene.until("play")
    scene.wait(22)
    told_s, began = scene.you[1].wait_s, scene.arcade.now
    while scene.you[1].seat is None or scene.show.phase != "play":
        scene.step()
    assert told_s == pytest.approx(scene.arcade.now - began, rel=0.1)


def test_a_sleeping_phone_keeps_its_place_for_as_long_as_the_wait_lasts():
    scene = Scene(Minute, dt=0.5)
    scene.join(*range(1, 11))
    scene.drop(9)
    scene.wait(240)
    scene.connect(9)
    assert scene.you[9].place == 1


@pytest.mark.parametrize(("away_s", "place"), [(FRONT_S - 1, 1), (FRONT_S + 1, None)])
def test_one_who_is_passed_over_stays_at_the_front_for_a_while(away_s, place):
    scene = Scene(Minute, dt=0.5)
    scene.join(*range(1, 9))
    scene.drop(3)
    scene.until("countdown", patience=70)
    assert scene.seated() == [4, 5]
    scene.wait(away_s)
    scene.connect(3)
    assert scene.you[3].place == place


def test_a_wall_whose_only_visitors_are_away_shows_demos_until_one_is_back():
    scene = Scene(Race)
    scene.join(1, 2, 3)
    scene.drop(3)
    scene.leave(1)
    scene.leave(2)
    assert scene.show.phase == "attract"
    scene.connect(3)
    assert (scene.show.phase, scene.you[3].seat) == ("play", 0)


def test_only_so_many_places_are_held(monkeypatch):
    monkeypatch.setattr(seats, "MAX_AWAY", 2)
    scene = Scene(Race)
    scene.join(*range(1, 7))
    for visitor in 4, 3, 6:
        scene.drop(visitor)
    assert scene.standing.queue == (3, 5, 6)


def test_all_of_a_long_queue_hear_that_it_has_moved():
    scene = Scene(Race)
    scene.step(*[event for n in range(1, 351) for event in (arrival(n), Join(n))])
    scene.leave(3)
    scene.wait(0.5)
    assert [scene.you[n].place for n in range(4, 351)] == list(range(1, 348))
