"""Another arcade carries on with the same visitors, in the same order."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import msgpack

from tests.support.scene import BotRace, LobbyRace, Race, Scene, arrival, lined_up
from wallcade.arcade.events import Configure, Drop, Eject, Join, Leave, Move, Switch
from wallcade.arcade.handover import Standing
from wallcade.arcade.seating.seats import HOLD_S, QUICK_LEAVES
from wallcade.settings.model import OperatorSettings
from wallcade_shared.protocol import Input

HOOKS = ("setup", "on_join", "on_leave", "controls_for", "on_start", "bot", "update", "draw")


class Roomy(Race):
    @classmethod
    def seats(cls, width, height):
        return width // 8


def line_up(scene):
    """Who has which seat, the longest seated first, and who waits."""
    return list(scene.standing.seated), list(scene.standing.queue)


@pytest.mark.parametrize("crash", [False, True])
def test_seats_and_queue_keep_their_order(crash):
    scene = Scene(Race)
    scene.join(9, 4, 7, 2, 8, 1)
    scene.leave(9)
    scene.you.clear()
    scene.hand_over(crash=crash)
    scene.until("play")
    assert line_up(scene) == ([(4, 1), (7, 0)], [2, 8, 1])
    told = [(scene.you[n].seat, scene.you[n].place) for n in (9, 4, 7, 2, 8, 1)]
    assert told == [(None, None), (1, None), (0, None), (None, 1), (None, 2), (None, 3)]


def test_those_who_are_away_keep_their_place_or_for_the_rest_of_its_time_their_seat():
    scene = Scene(Race)
    scene.join(1, 2, 3, 4, 5)
    scene.step(Drop(2), Drop(3), Drop(4))
    scene.wait(HOLD_S - 5)
    scene.hand_over()
    scene.wait(4)
    assert line_up(scene) == ([(1, 0), (2, 1)], [3, 4, 5])
    scene.connect(4)
    scene.wait(1)
    assert line_up(scene) == ([(1, 0), (4, 1)], [3, 5])


@pytest.mark.parametrize(
    ("side", "seated", "queue"),
    [(8, [1], [2, 3, 4, 5]), (24, [1, 2, 3], [4, 5]), (32, [1, 2, 3, 4], [5])],
)
def test_a_wall_of_another_size_seats_as_many_as_fit_in_order(side, seated, queue):
    scene = Scene(Roomy, size=(24, 24))
    scene.join(1, 2, 3, 4, 5)
    assert scene.hand_over(size=(side, side)).frame.shape == (side, side, 3)
    assert line_up(scene) == ([(visitor, visitor - 1) for visitor in seated], queue)


def test_those_whose_turn_was_over_make_way_once_however_often_they_are_handed_over():
    scene = Scene(Race)
    scene.join(1, 2, 3, 4, 5)
    scene.win(1)
    for crash in (False, True, False):
        scene.hand_over(crash=crash)
        assert line_up(scene) == ([(3, 0), (4, 1)], [5, 1, 2])


def test_one_who_has_asked_to_leave_is_not_seated_again():
    scene = Scene(Race)
    scene.join(1, 2)
    scene.step(*[Leave(2), Join(2)] * QUICK_LEAVES, Leave(2))
    assert scene.seated() == [1, 2]
    scene.hand_over()
    assert scene.seated() == [1]


@pytest.mark.parametrize("visitors", [(), (1, 2)])
def test_the_events_lost_with_a_crash_run_none_of_the_games_code(visitors):
    ran = []
    hooks = {hook: lambda *_, hook=hook: ran.append(hook) for hook in HOOKS}
    scene = Scene(BotRace)
    scene.join(*visitors)
    lost = [Move(1, Input("tap", True)), Leave(2), arrival(3), Join(3), Switch("botrace")]
    step = scene.hand_over(*lost, games=[type("BotRace", (BotRace,), hooks)], crash=True)
    assert (ran, step.report.rounds, step.report.scores) == ([], [], [])
    assert (step.show.phase, step.refusals.keys() - {0}) == ("results", set())
    assert 3 in scene.seated()


def test_a_game_that_crashes_three_times_is_benched_until_it_is_saved_again():
    scene = Scene(Race, BotRace)
    scene.join(1)
    for _ in range(3):
        assert not scene.benched
        scene.step(Switch("race"))
        scene.hand_over(crash=True)
    scene.hand_over()
    assert (scene.benched, scene.show.game) == ({"race"}, "botrace")
    scene.hand_over(pick="race")
    assert (scene.benched, scene.show.game) == (set(), "race")


def test_the_same_game_goes_on_unless_it_is_gone():
    scene = Scene(Race, BotRace, LobbyRace)
    scene.step(Switch("botrace"))
    assert scene.hand_over().show.game == "botrace"
    assert scene.hand_over(games=[LobbyRace], crash=True).show.game == "lobbyrace"


def test_the_owners_settings_hold_from_the_first_frame():
    scene = Scene(BotRace)
    scene.step(Configure(OperatorSettings(blackout=True, volume=0.25)))
    step = scene.hand_over()
    assert (step.frame.any(), step.show.volume) == (False, 0.25)


def test_points_are_handed_on_only_until_they_are_reported_as_scores():
    scene = Scene(Race)
    scene.join(1, 2)
    scene.tap(2)
    [score] = scene.points.values()
    assert (score.names.given, score.points) == ("Visitor 2", 1)
    scene.win(2)
    assert scene.points == {}


def acts(visitor):
    tap = [Move(visitor, Input("tap", down)) for down in (True, False)]
    arrive = [arrival(visitor), Join(visitor)]
    return st.sampled_from(
        [arrive, arrive, tap, [Leave(visitor)], [Drop(visitor)], [Eject(visitor)]]
    )


@settings(max_examples=150)
@given(
    history=st.lists(st.tuples(st.integers(1, 8).flatmap(acts), st.integers(0, 6)), max_size=30),
    crash=st.booleans(),
    side=st.sampled_from([8, 16, 32]),
)
def test_nobody_is_lost_or_overtaken_wherever_the_handover_falls(history, crash, side):
    scene = Scene(Roomy, LobbyRace, dt=0.5)
    scene.join(1, 2, 3, 4)
    for events, ticks in history:
        scene.step(*events)
        scene.wait(ticks * 0.5)
    before = scene.standing
    assert msgpack.decode(msgpack.encode(before), type=Standing) == before
    dropped_at = {n: visitor.dropped_at for n, visitor in scene.arcade.seats.visitors.items()}
    away = {n for n, at in dropped_at.items() if at is not None}
    held = away & dict(before.seated).keys()
    expiring = {n for n in held if scene.arcade.now + 0.5 - dropped_at[n] >= HOLD_S}

    scene.hand_over(crash=crash, size=(side, side))
    after = scene.standing

    assert set(lined_up(before)) - expiring <= set(lined_up(after)) <= set(lined_up(before))
    order = [n for n in lined_up(after) if n not in away]
    if before.had_turn:  # the seated go to the back, as they would have done
        assert [n for n in order if n in before.queue] == [n for n in before.queue if n not in away]
    else:
        assert order == [n for n in lined_up(before) if n not in away]
        assert [n for n in after.queue if n in before.queue] == [
            n for n in before.queue if n in after.queue
        ]
        seats = scene.arcade.phases.current.game.seats
        for visitor, seat in set(before.seated) - set(after.seated):
            assert seat >= seats or visitor in {*after.queue, *expiring}
