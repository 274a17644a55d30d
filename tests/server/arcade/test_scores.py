import pytest

from tests.support.scene import BotRace, Race, Scene
from wallcade.arcade.events import Bests, Rename, Saved
from wallcade.arcade.recent_scores import RENAME_WITHIN_S
from wallcade.arcade.screens.attract import Best
from wallcade.arcade.seated_round import Score
from wallcade.arcade.seating.names import Names

ROUND = "2"  # the first is the demo


def test_results_wait_until_their_scores_are_saved_and_bots_have_none():
    scene = Scene(BotRace)
    scene.disk_answers = False
    scene.join(1)
    for _ in range(3):
        scene.tap(1)
    ended = scene.last.tick
    assert scene.scores == [
        Score("botrace", Names("Visitor 1"), 3, visitor=1, won=True, round=ROUND)
    ]
    scene.step(Saved(ended - 1))
    scene.wait(2)
    assert (scene.show.phase, scene.show.winner) == ("play", None)
    assert scene.step(Saved(ended)).show.phase == "results"


def test_a_disk_that_never_answers_does_not_stop_the_wall():
    scene = Scene(Race)
    scene.disk_answers = False
    scene.join(1)
    scene.win(1)
    assert scene.show.phase == "results"


def test_one_who_leaves_in_play_keeps_their_score_once():
    scene = Scene(Race)
    scene.join(1, 2)
    scene.tap(1)
    scene.tap(2)
    scene.leave(1)
    scene.leave(2)
    assert scene.scores == [Score("race", Names(f"Visitor {n}"), 1, n, round=ROUND) for n in (1, 2)]


@pytest.mark.parametrize(
    ("ever", "today", "best"), [(2, 2, "all"), (3, 2, "today"), (9, None, "today"), (3, 3, None)]
)
def test_a_score_that_beats_the_board_is_a_new_best(ever, today, best):
    scene = Scene(Race)
    scene.step(Bests({"race": Best(("Ada", ever), today and ("Bo", today))}))
    scene.join(1, 2)
    scene.tap(2)
    scene.win(1)
    scene.step(Bests({"race": Best(("Visitor 1", 9), ("Visitor 1", 9))}))
    assert (scene.you[1].best, scene.you[2].best) == (best, None)
    scene.until("countdown")
    assert scene.you[1].best is None


@pytest.mark.parametrize(("taps", "winners"), [((1, 1), (0, 1)), ((0, 0), ()), ((0, 3), (1,))])
def test_those_who_tie_for_the_lead_are_all_winners(taps, winners):
    scene = Scene(Race)
    scene.join(1, 2)
    for visitor in [1] * taps[0] + [2] * taps[1]:
        scene.tap(visitor)
    scene.arcade.phases.current.round.call_time()
    scene.until("results")
    assert scene.show.winners == winners


@pytest.mark.parametrize(
    ("earlier", "after_s", "signs"),
    [
        ("", 0, True),
        ("Bo", 0, True),
        ("", 30, True),
        ("Bo", 30, False),
        ("", RENAME_WITHIN_S, False),
    ],
)
def test_a_late_name_reaches_only_a_recent_score_that_had_none(earlier, after_s, signs):
    scene = Scene(Race, dt=0.5)
    scene.join(1)
    scene.step(Rename(1, earlier))
    scene.win(1)
    scene.wait(after_s)
    signed = scene.step(Rename(1, "Ada")).renamed_scores
    assert signed == [Score("race", Names("Visitor 1", "Ada"), 3, 1, won=True, round=ROUND)] * signs
