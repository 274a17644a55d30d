"""Teams, choices, points, marks and what is saved, as an author meets them."""

from random import Random

import numpy as np
import pytest

from tests.support.flags import INKS, Flags
from tests.support.scene import loaded
from wallcade import Choice, Game, Playtest, Saved, Teams
from wallcade.kit.controls import BadInput
from wallcade.kit.saved import MAX_SAVED_BYTES
from wallcade.kit.wall import Wall
from wallcade.runner.simulation import simulate


class BotFlags(Flags):
    def bot(self, player):
        return {"ink": 1, "spot": (player.seat % 32, 3), "end": self.time > 0.5}


def test_a_touch_is_seen_with_the_latest_choice():
    test = Playtest(Flags, people=2)
    player = test.game.players[1]
    assert (player.choice("ink"), player.point("spot"), test.mark(1)) == (None, None, None)
    test.input(1, "ink", 1)
    test.input(1, "spot", (4.9, 99))
    test.run()
    assert player.point("spot") == test.mark(1) == (4, 31)
    assert test.pixel(4, 31) == INKS[1]


@pytest.mark.parametrize(
    ("control", "value"),
    [("ink", True), ("ink", 0.5), ("ink", float("nan")), ("spot", 3), ("spot", (float("inf"), 0))],
)
def test_a_value_of_the_wrong_kind_is_refused(control, value):
    with pytest.raises(BadInput):
        Playtest(Flags).input(0, control, value)


@pytest.mark.parametrize("options", ["ab", ["one"], list("abcdefghijklmnopq"), [1, 2]])
def test_a_choice_needs_two_to_sixteen_words_or_colours(options):
    with pytest.raises(ValueError, match="2 to 16"):
        Choice("Pick", options)


def test_inputs_come_in_order_of_arrival_for_one_tick():
    test = Playtest(Flags, people=3)
    for seat in (2, 0, 2, 1):
        test.input(seat, "spot", (seat, 0))
    test.run(0.1)
    assert [x for x, _, _ in test.saved["spots"]] == [2, 0, 2, 1]


def test_teams_stay_even_as_people_and_bots_come_and_go():
    class Three(BotFlags):
        teams = Teams("A", "B", "C")

    test, random = Playtest(Three, people=0), Random(1)
    for _ in range(600):
        seat = random.randrange(100)
        if any(player.seat == seat for player in test.game.players) and random.random() < 0.6:
            test.leave(seat)
        else:
            test.join(seat, bot=random.random() < 0.3)
        sizes = [len(team.players) for team in test.game.teams]
        assert max(sizes) - min(sizes) <= 1
        assert sum(sizes) == len(test.game.players)
    assert all(p in p.team.players and p.color == p.team.color for p in test.game.players)


def test_a_round_leaves_nothing_on_the_class():
    test = Playtest(Flags, saved={"spots": [[1, 1, 0]]})
    test.input(0, "spot", (2, 2))
    test.tap(0, "end")
    assert (test.winner, test.headline) == (test.game.teams[0], "Sun takes the wall")
    assert test.saved == {"spots": [[1, 1, 0], [2, 2, 0]]}
    assert (Flags.saved, Flags.teams[0].score, Flags.teams[0].players) == ({}, 0, [])


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ({1, 2}, "only what JSON has"),
        (float("nan"), "finite"),
        ({1: 2}, "keys in Saved must be strings"),
        ("x" * MAX_SAVED_BYTES, "at most 1,000,000 bytes"),
    ],
    ids=["set", "nan", "key", "size"],
)
def test_what_cannot_be_saved_fails_the_round_within_a_second(value, words):
    test = Playtest(Flags)
    test.game.saved["odd"] = value
    with pytest.raises((TypeError, ValueError), match=words):
        test.run(1)


def test_numpy_and_tuples_come_back_as_lists():
    test = Playtest(Flags)
    test.game.saved.update(row=np.arange(2), pair=(np.uint8(1), 2.5))
    assert test.saved == {"row": [0, 1], "pair": [1, 2.5]}


def test_a_note_of_over_200_characters_is_the_authors_error():
    test = Playtest(Flags)
    test.game.players[0].note = "x" * 200
    test.run()
    test.game.players[0].note += "x"
    with pytest.raises(ValueError, match="at most 200 characters, but this has 201"):
        test.run()


def test_a_playtest_can_give_a_player_a_delay():
    test = Playtest(Flags, people=2)
    test.delay(1, 0.15)
    assert [test.game.link_delay(player) for player in test.game.players] == [0, 0.15]


def test_simulated_bots_choose_and_touch_and_their_rounds_share_what_is_saved():
    class Counting(BotFlags):
        def setup(self):
            self.stats["before"] = len(self.saved.get("spots", []))

    wall, frames = Wall(32, 32), []
    first, second = simulate(loaded(Counting, wall), wall, 0.05, 2, 1, frames.append, players=100)
    assert (first.stats["before"], first.headline) == (0, f"{first.team} takes the wall")
    assert second.stats["before"] >= 100
    assert (frames[-1][3] == INKS[1]).all()


def test_a_game_with_no_bot_is_simulated_with_random_choices_and_touches():
    class Aimless(Flags):
        controls = {name: Flags.controls[name] for name in ("ink", "spot")}

        def update(self, dt):
            super().update(dt)
            if self.time > 1:
                self.stats["inks"] = len({ink for _, _, ink in self.saved["spots"]})
                self.finish()

    wall = Wall(16, 16)
    [outcome] = simulate(loaded(Aimless, wall), wall, 0.05, 1, 1)
    assert outcome.stats == {"inks": 2}


def test_teams_and_saved_may_have_any_name():
    class Renamed(Game):
        sides, memory = Teams("A", "B"), Saved()

        def on_join(self, player):
            self.memory[player.team.name] = len(self.sides[player.team.index].players)

    assert Playtest(Renamed, people=3).saved == {"A": 2, "B": 1}
