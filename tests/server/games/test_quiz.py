import json
from collections import Counter

import numpy as np
import pytest
from openpyxl import Workbook

from tests.support.scene import Scene
from wallcade import Answers, Playtest
from wallcade.arcade.events import SetOptions
from wallcade.arcade.flashes import FlashLimiter
from wallcade.arcade.player_updates import CHANGED_PER_S
from wallcade.games.quiz import Quiz
from wallcade.games.quiz.game import HOST_PATIENCE_S, TOLD_PER_S, Stage
from wallcade.games.quiz.questions import parse
from wallcade_shared.mistakes import Mistake

SKY = {"question": "Sky?", "answer 1": "Red", "answer 2": "Blue", "correct": 2, "time": 10}
POET = {"question": "Hamlet?", "answer": "Shakespeare|The Bard"}
KAHOOT_HEADER = [
    "Question - max 120 characters",
    *(f"Answer {number} - max 75 characters" for number in range(1, 5)),
    "Time limit (sec) - 5, 10, 20, 30, 60, 90, 120, or 240 secs",
    "Correct answer(s) - choose at least one",
]


def quiz(rows=(SKY, POET), people=2, size=(32, 32), **options):
    options = {"questions": list(rows), "in_order": True, **options}
    test = Playtest(Quiz, people=people, size=size, tick_ms=50, options=options)
    test.run()
    return test


def run_until(test, stage):
    while test.game.stage is not stage:
        assert not test.finished
        test.run()


def scores(test):
    return [player.score for player in test.game.players]


def questions_in(path):
    return [parse(row) for row in Playtest(Quiz, options={"questions": path}).game.questions]


def test_kahoots_sheet_is_read_unchanged(tmp_path):
    book = Workbook()
    sheet = book.active
    sheet["B2"], sheet["B3"] = "Quiz template", "Questions need two answers and a time limit."
    rows = [
        KAHOOT_HEADER,
        ["Even?", 4, 3, 2, 1, 20, 1.3],
        ["True?", "Yes", "No", None, None, 5, 2],
        ["Gap?", "a", None, "c", "d", 240, "3, 4"],
        [None, None, None, None, None, 20],
        *[[]] * 96,
    ]
    for number, row in enumerate(rows):
        for column, value in enumerate([number or None, *row], 1):
            sheet.cell(8 + number, column, value)
    book.save(tmp_path / "kahoot.xlsx")
    assert [(q.text, q.solutions, q.seconds) for q in questions_in(tmp_path / "kahoot.xlsx")] == [
        ("Even?", ["A · 4", "C · 2"], 20),
        ("True?", ["B · No"], 5),
        ("Gap?", ["B · c", "C · d"], 240),
    ]


@pytest.mark.parametrize(
    ("sheet", "solutions"),
    [
        ("Questions,Answers\nSky?,Blue", ["Blue"]),
        ("Question,Correct answer\nSky?,Blue", ["Blue"]),
        ("Question,Answer,Wrong answer 1\nSky?,Blue,Red", ["A · Blue"]),
        ("Question,Answer 1,Answer 2,Correct\nSky?,Red,Blue,b", ["B · Blue"]),
        ("Question,Answer 1,Answer 2,Correct\nSky?,Red,Blue,blue", ["B · Blue"]),
        ("Question,Answer 1,Answer 2,Correct\nSum?,2,1,2", ["B · 1"]),
        ("Question,Answer 1,Answer 2,Correct\nSky?,Red,Blue,\uff12", ["B · Blue"]),
        ("Question,Answer 1,Answer 2,Answer\nSum?,2,1,2", ["A · 2"]),
    ],
)
def test_a_plain_sheet_is_read(tmp_path, sheet, solutions):
    (tmp_path / "plain.csv").write_text(sheet, encoding="utf-8")
    assert questions_in(tmp_path / "plain.csv")[0].solutions == solutions


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (SKY | {"correct": 3}, "one or more of 1, 2"),
        (SKY | {"correct": ""}, "one or more of 1, 2"),
        (SKY | {"time": "soon"}, "from 5 to 240 seconds"),
        (SKY | {"question": ""}, "“question” is empty"),
        ({"question": "Sky?"}, "has no answer"),
        ({"question": "Sky?", "correct": 2}, "has no “Answer 1”"),
        (POET | {"answer": "x" * 61}, "at most 60"),
        (POET | {"answer": "Sex Pistols"}, "the filter for rude words"),
    ],
)
def test_a_row_that_makes_no_question_is_named(row, reason):
    with pytest.raises(Mistake, match=f"row 2: .*{reason}"):
        quiz([POET, row])


@pytest.mark.parametrize(
    "other", [{"answer": "Iceland"}, {"answer": "Iceland", "wrong 1": "Ireland"}]
)
def test_a_slip_is_forgiven_unless_it_is_another_questions_answer(other):
    rows = [{"question": "Dublin?", "answer": "Ireland"}, {"question": "Reykjavik?", **other}]
    test = quiz(rows, people=3)
    for seat, typed in enumerate(["ireland", "Irelnad", "iceland!"]):
        test.input(seat, "typed", typed)
    test.run()
    assert [score > 0 for score in scores(test)] == [True, True, False]


def test_the_sooner_of_two_right_answers_scores_more_and_wins():
    test = quiz([SKY], people=3)
    assert (test.card(0).title, test.card(0).text) == ("Question 1 of 1", "Sky?")
    test.run(0.95)
    test.input(0, "answer1", 1)
    test.run(4)
    assert scores(test) == [0, 0, 0]  # which would give the answer away
    test.input(1, "answer1", 1)
    test.input(2, "answer1", 0)
    test.run()
    assert (scores(test), test.game.votes) == ([950, 750, 0], [1, 2])
    assert (test.card(0).title, test.card(2).text) == ("Right! +950", "B · Blue")
    test.run(10)
    assert test.winner is test.game.players[0]


@pytest.mark.parametrize("answer", ["Uranus", "Hitler|The dictator"])
def test_a_question_is_kept_if_one_of_its_answers_passes_the_filter(answer):
    assert quiz([POET | {"answer": answer}]).game.question.is_typed


def test_only_the_first_answer_counts():
    test = quiz([POET])
    test.input(0, "typed", "Marlowe")
    test.input(0, "typed", "Shakespeare")
    test.input(1, "typed", "bard")
    test.run()
    assert [score > 0 for score in scores(test)] == [False, True]


@pytest.mark.parametrize("thinks_s", [2, 9.9])
def test_a_slow_link_costs_nothing(thinks_s):
    test = quiz([SKY])
    test.delay(1, 0.4)
    test.run(thinks_s)
    test.input(0, "answer1", 1)
    test.run(0.8)
    test.input(1, "answer1", 1)
    test.run()
    assert scores(test)[0] == scores(test)[1] > 0


def test_a_fast_link_gets_no_time_after_the_clock():
    test = quiz([SKY])
    test.run(10.2)
    test.input(0, "answer1", 1)
    run_until(test, Stage.SOLUTION)
    assert (scores(test), test.card(0).title) == ([0, 0], "Time is up. The answer was")


def test_in_a_crowd_each_is_timed_from_when_their_phone_was_asked():
    assert TOLD_PER_S < CHANGED_PER_S
    test, last = quiz([SKY], people=1200), 1199
    test.input(0, "answer1", 1)
    while "Sky?" not in getattr(test.card(last), "text", ""):
        test.run()
    test.input(last, "answer1", 1)
    assert test.game.time > 0.9
    test.run(14)
    assert scores(test)[0] == scores(test)[last] > 990


def test_a_host_sets_the_pace():
    test = quiz(hosted=True)
    test.run(60)
    assert test.game.stage is Stage.WELCOME
    test.act("next")
    test.act("next")  # a double tap
    test.input(0, "answer1", 1)
    test.run(1)
    assert test.game.stage is Stage.QUESTION
    test.act("next")
    test.run(60)
    assert test.game.stage is Stage.SOLUTION
    test.act("next")
    assert test.game.stage is Stage.LEADERS
    test.game.time += HOST_PATIENCE_S
    test.run()
    assert test.card(0).text == "Hamlet?"


@pytest.mark.parametrize("hosted", [True, False])
def test_only_a_hosted_quiz_holds_the_seat_of_a_locked_phone(hosted):
    scene = Scene(Quiz, dt=0.25)
    scene.step(SetOptions("quiz", {"hosted": json.dumps(hosted).encode()}))
    scene.join(1, 2)
    scene.until("play")
    scene.drop(1)
    scene.wait(30)
    assert scene.seated() == ([1, 2] if hosted else [2])


def test_a_host_can_begin_at_once():
    test = quiz(hosted=True)
    test.act("next")
    assert test.game.stage is Stage.QUESTION


def test_no_question_comes_again_until_all_are_used():
    rows = [{"question": f"Number {number}?", "answer": number} for number in range(10)]
    saved, asked = {}, []
    for seed in range(5):
        options = {"questions": rows, "length": 6}
        test = Playtest(Quiz, seed=seed, tick_ms=1000, saved=saved, options=options)
        in_round = {}
        while not test.finished:
            test.run()
            in_round[test.game.question.text] = None
        saved, asked = test.saved, [*asked, *in_round]
    assert [set(Counter(asked[:count]).values()) for count in (10, 20, 30)] == [{1}, {2}, {3}]


def test_it_comes_with_a_hundred_questions_whose_answers_count():
    questions = [parse(row) for row in Playtest(Quiz).game.questions]
    assert len({question.text for question in questions}) == 100
    assert all(q.answers[0].upper() in Answers(q.answers) for q in questions if q.is_typed)


def test_a_demo_waits_for_no_host_and_gives_away_no_words():
    def film(row):
        options = {"questions": [row], "hosted": True}
        test = Playtest(Quiz, size=(64, 32), people=0, bots=3, tick_ms=200, options=options)
        while not test.finished:
            test.run()
            yield test._round.frame

    other = SKY | {"question": "Grass?", "answer 2": "Green"}
    assert np.array_equal([*film(SKY)], [*film(other)])


@pytest.mark.parametrize("size", [(12, 12), (16, 16), (32, 32), (64, 32), (65, 97)])
def test_a_round_with_words_is_within_the_flash_limit(size):
    test = Playtest(Quiz, size=size, people=1, bots=8, tick_ms=50, options={"length": 2})
    limiter = FlashLimiter(*size, 0.05)
    while not test.finished:
        test.run()
        assert limiter.limit(test._round.frame) is test._round.frame, test.game.time


def test_watchers_get_the_question_and_only_afterwards_its_answer():
    test = quiz()
    test.run(0.2)
    assert test.announcement == "Sky?"
    run_until(test, Stage.SOLUTION)
    assert test.announcement == "Blue"


def test_a_question_that_is_too_long_to_announce_is_cut_without_a_complaint():
    test = quiz([SKY | {"question": "Why? " * 60}])
    test.run(0.2)
    assert (len(test.announcement), test.announcement[-1]) == (200, "…")
