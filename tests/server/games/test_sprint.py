from itertools import pairwise
from random import Random

import pytest

from tests.support.props import camera_tree, prop
from tests.support.shapes import SHAPES
from tests.support.sprint_races import STYLES, finishing_times
from wallcade import Playtest, Shape
from wallcade.arcade.flashes import FlashLimiter
from wallcade.games.sprint import Sprint
from wallcade.games.sprint.drawing import scenery
from wallcade.games.sprint.game import STRAGGLERS_S, TIME_LIMIT_S
from wallcade.games.sprint.rules import BEND_SPEED, SPIN_S, Incident, Race
from wallcade.games.sprint.track import RUN_UP, Bend, Course, Hill, Track, lay_track
from wallcade.kit.round import Round
from wallcade.kit.wall import Wall

BEND, HILL = Bend(3, 3.8), Hill(6)
TRACK = Track(lap=10, laps=3, bends=(BEND,), hills=(HILL,))
WALLS = SHAPES | {
    "30 LEDs": Shape(30, 1),
    "1,000 LEDs": Shape(1000, 1),
    "16x16": Shape(16, 16),
    "128x128": Shape(128, 128),
    "star": prop("Star", parm2=50, parm3=5)[0],
    "camera": camera_tree(200, seed=1),
}


def race_with(distance, speed, held):
    race = Race(TRACK)
    race.join(0)
    car = race.cars[0]
    car.distance, car.speed, car.held = distance, speed, held
    return race, car


def incidents(race, seconds):
    return [incident for _, incident in race.advance(seconds)]


def strip(people=2, bots=0, leds=60):
    return Playtest(Sprint, size=(leds, 1), people=people, bots=bots, tick_ms=50)


def put(test, seat, distance, speed=0.0):
    car = test.game.race.cars[seat]
    car.distance, car.speed = distance, speed


def test_a_car_that_enters_a_bend_at_full_speed_spins():
    race, car = race_with(BEND.start, 1.4, held=False)
    assert incidents(race, 0.2) == [Incident.SPUN]
    spun_at = car.distance
    race.drive(0, True)
    race.advance(SPIN_S - 0.2)
    assert car.distance == spun_at


def test_a_car_that_is_a_little_too_fast_slides_but_keeps_going():
    race, car = race_with(BEND.start, BEND_SPEED + 0.15, held=False)
    race.advance(0.05)
    assert car.is_sliding
    assert incidents(race, 1) == []


def test_a_car_spins_only_once_in_a_bend():
    race, car = race_with(BEND.start, 1.4, held=True)
    assert incidents(race, 3.5) == [Incident.SPUN]
    assert car.distance > BEND.end


def test_a_run_up_carries_a_car_over_a_hill():
    race, _ = race_with(HILL.foot - RUN_UP, BEND_SPEED, held=True)
    assert incidents(race, 2.5) == [Incident.CRESTED]


def test_a_car_with_no_run_up_stalls_and_then_crawls_over():
    race, car = race_with(HILL.foot, 0.6, held=True)
    assert incidents(race, 2) == [Incident.STALLED]
    assert car.distance < HILL.crest
    race.advance(2)
    assert car.distance > HILL.crest


def test_a_car_close_behind_another_is_towed():
    race, follower = race_with(0, 1, held=True)
    race.join(1)
    leader = race.cars[1]
    leader.distance, leader.speed, leader.held = 0.6, 1, True
    race.advance(1)
    assert follower.speed > leader.speed


def test_a_slow_tick_gives_the_same_race():
    (quick, one), (slow, other) = race_with(0, 0, held=True), race_with(0, 0, held=True)
    for _ in range(600):
        quick.advance(1 / 60)
    for _ in range(10):
        slow.advance(1)
    assert one.distance == pytest.approx(other.distance)


@pytest.mark.parametrize("name", WALLS)
def test_a_thoughtful_driver_beats_mashing_and_holding_in_about_a_minute(name):
    bot, *others = finishing_times(WALLS[name], STYLES, seed=0)
    assert 40 < bot < min(*others, 75)
    assert max(others) < TIME_LIMIT_S


def test_every_seat_finishes_together_with_the_same_driving():
    assert len(set(finishing_times(Shape(60, 1), ["masher"] * 8, seed=0))) == 1


@pytest.mark.parametrize("shape", [Shape(24, 1), Shape(8, 8), *WALLS.values()])
def test_every_track_has_a_bend_and_a_hill_with_a_run_up(shape):
    course = Course(shape.route())
    for seed in range(10):
        track = lay_track(course, Random(seed))
        assert track.bends and track.hills
        stretches = sorted([*track.bends, *((hill.foot, hill.end) for hill in track.hills)])
        assert all(one[1] < other[0] for one, other in pairwise([(0, 0), *stretches, (track.lap,)]))
        for hill in track.hills:
            assert not any(hill.foot - RUN_UP < bend.end < hill.foot for bend in track.bends)


def test_the_corner_of_an_l_is_a_bend():
    shape = Wall(60, 50, ((1, 0, 59, 49),)).shape
    course = Course(shape.route())
    track = lay_track(course, Random(0))
    corner = (course.route.cells.index((0, 49)) - course.line) / len(shape.lit) * track.lap
    assert track.next_bend(corner).start < corner


def test_too_few_leds_are_refused_with_the_reason():
    assert "has 23" in Sprint.check_shape(Shape(23, 1))
    assert Sprint.check_shape(Shape(24, 1)) is None


def test_a_tap_that_is_over_within_a_tick_still_drives():
    test = strip()
    test.tap(0, "drive")
    assert test.game.race.cars[0].speed > test.game.race.cars[1].speed == 0


def test_the_phone_warns_once_before_a_bend_and_again_at_a_spin():
    test = strip()
    bend = test.game.race.track.bends[0]
    put(test, 0, bend.start - 0.7, speed=1.4)
    test.input(0, "drive", True)
    test.run(0.3)
    assert test.game.players[0].note.startswith("Bend ahead! Let go\nLap 1 of")
    assert test.buzzes == [0]
    test.run(0.5)
    assert test.game.players[0].note.startswith("Too fast! You spun")
    assert (test.buzzes, test.sounds) == ([0, 0], ["break"])


def test_the_first_over_the_line_wins_though_both_cross_in_one_tick():
    test = strip()
    finish = test.game.race.track.finish
    put(test, 0, finish - 0.03, speed=1)
    put(test, 1, finish - 0.01, speed=1)
    test.run(3)
    assert test.winner.seat == 1
    assert test.game.players[0].note.endswith("Place 2 of 2")
    assert test.game.players[1].score > test.game.players[0].score


def test_the_race_does_not_wait_long_for_a_car_that_stands():
    test = strip()
    put(test, 0, test.game.race.track.finish - 0.01, speed=1)
    test.run(STRAGGLERS_S - 1)
    assert not test.finished
    test.run(2)
    assert test.winner.seat == 0


def test_nobody_wins_a_race_in_which_nobody_moves():
    test = Playtest(Sprint, size=(30, 1), people=2, tick_ms=1000)
    test.run(TIME_LIMIT_S + 1)
    assert (test.finished, test.winner) == (True, None)


def test_a_bot_that_fills_an_empty_seat_starts_level_with_the_last_car():
    test = strip(people=3)
    for seat, distance in enumerate((9, 7, 1)):
        put(test, seat, distance)
    test.leave(2)
    test.join(2, bot=True)
    assert test.game.race.cars[2].distance == 7


@pytest.mark.parametrize("name", ["30 LEDs", "strip", "ring"])
def test_every_car_has_an_led_of_its_own_all_through_a_race_that_never_flashes(name):
    shape = WALLS[name]
    test = Playtest(Sprint, shape=shape, people=0, bots=8, tick_ms=50)
    limiter = FlashLimiter(shape.width, shape.height, 0.05, Wall.of_shape(shape).missing)
    while not test.finished:
        assert all(test.pixel(*test.mark(each.seat)) == each.color for each in test.game.players)
        assert limiter.limit(frame := test._round.frame) is frame
        test.run()
    assert test.game.race.cars[test.winner.seat].has_finished


def test_eight_cars_that_finish_together_on_a_small_panel_do_not_flash():
    test = Playtest(Sprint, size=(16, 8), people=0, bots=8, tick_ms=1000 / 30)
    limiter = FlashLimiter(16, 8, 1 / 30)
    for seat in range(8):
        put(test, seat, test.game.race.track.finish - 0.5 - 0.1 * seat, speed=BEND_SPEED)
    while not test.finished:
        test.run()
        assert limiter.limit(frame := test._round.frame) is frame


@pytest.mark.parametrize("name", ["tree", "front", "camera"])
def test_cars_stay_on_lit_cells_for_a_lap(name):
    test = Playtest(Sprint, shape=WALLS[name], people=0, bots=3, tick_ms=100)
    while test.game.race.leading_lap == 1:
        assert {test.mark(seat) for seat in range(3)} <= WALLS[name].lit
        test.run()


def test_a_strip_shows_its_line_its_bends_and_its_hills():
    test = strip(people=1)
    test.run(1)  # for the light of the start to fade
    track = test.game.race.track

    def color_at(distance):
        return test.pixel((8 + int(distance / track.lap * 60)) % 60, 0)

    hill = track.hills[0]
    assert color_at(0) == scenery.LINE
    assert color_at(track.bends[0].start + 0.3) in (scenery.BEND, scenery.BEND_STRIPE)
    assert color_at(hill.crest)[1] > color_at(hill.foot + 0.25)[1] > color_at(hill.crest)[0]


def test_the_road_turns_gold_when_the_leader_begins_the_last_lap():
    def colors():
        return {test.pixel(x, 0) for x in range(60)}

    test = strip()
    track = test.game.race.track
    assert scenery.LAST_LAP_ROAD not in colors()
    put(test, 0, track.finish - track.lap - 0.01, speed=0.5)
    test.run(2)
    assert scenery.LAST_LAP_ROAD in colors() and scenery.ROAD not in colors()
    assert (test.sounds, test.phone_sounds) == (["clear"], [(0, "eat")])
    assert "Last lap!" in test.game.players[0].note


def test_in_the_lobby_a_car_is_dim_until_its_player_is_ready():
    lobby = Round(Sprint, Wall(60, 1), 1 / 60, seed=0)
    lobby.seat(0, "Ann", False)
    lobby.seat(1, "Ben", False)
    lobby.ready(0)
    lobby.wait(2.0)
    lobby.check()
    assert tuple(lobby.frame[0, 7]) == lobby.players[0].color
    assert 60 < lobby.frame[0, 6].max() < 160
