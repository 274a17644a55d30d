import pytest

from wallcade import Action, Game, Number, Playtest, Switch, Table
from wallcade_shared.mistakes import Mistake


def only_short(row):
    if len(row["riddle"]) > 20:
        raise ValueError("that is too long a riddle.")
    return row["riddle"] != "To do"


class Riddles(Game):
    points = Number("Points", 10, low=1, high=100)
    pace = Number("Pace", 1, low=0.5, high=2)
    hints = Switch("Hints", True)
    riddles = Table("Riddles", columns=["riddle", "answer"], optional=["hint"], check=only_short)
    skip = Action("Next riddle")

    def setup(self):
        self.at_first = self.points
        self.skips = []

    def update(self, dt):
        self.skips.append(self.skip)


def test_options_read_as_their_defaults_from_setup_on():
    game = Playtest(Riddles).game
    assert (game.at_first, game.pace, game.hints, game.riddles) == (10, 1.0, True, [])


def test_a_test_can_set_options():
    given = {"points": 5.0, "hints": False, "riddles": [{"riddle": "1 + 1", "answer": 2}]}
    game = Playtest(Riddles, options=given).game
    assert (repr(game.points), game.hints) == ("5", False)
    assert game.riddles == [{"riddle": "1 + 1", "answer": "2", "hint": ""}]


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"points": 101}, "whole number from 1 to 100"),
        ({"points": 1.5}, "whole number"),
        ({"points": True}, "whole number"),
        ({"pace": float("nan")}, "a number from 0.5 to 2"),
        ({"hints": 1}, "true or false"),
        ({"skip": True}, "neither a number nor a switch"),
        ({"pionts": 1}, "points"),
        ({"riddles": [{"riddle": "Why?"}]}, "row 1: “answer” is empty"),
        ({"riddles": [{"riddle": "To do"}, {"riddle": "?" * 21}]}, "row 2: that is too long"),
        ({"riddles": "nowhere.csv"}, "Check the path"),
    ],
)
def test_a_value_that_does_not_fit_is_refused(given, reason):
    with pytest.raises(Mistake, match=reason):
        Playtest(Riddles, options=given)


def test_an_action_reads_true_for_one_tick():
    test = Playtest(Riddles)
    test.run()
    test.act("skip")
    test.run()
    assert test.game.skips == [False, True, False]


def test_an_option_cannot_take_a_name_of_games():
    with pytest.raises(AttributeError, match="`time` belongs to Game"):
        type("Timed", (Game,), {"time": Number("Time", 1, low=1, high=9)})


def test_an_option_must_be_declared_on_the_class():
    with pytest.raises(AttributeError, match="Declare `lives` on the class"):
        Riddles().lives = Number("Lives", 3, low=1, high=9)


def test_a_default_must_lie_between_the_limits():
    with pytest.raises(ValueError, match="between its limits"):
        Number("Lives", 0, low=1, high=9)
