"""Typed lines, pens, cards, and the buzzes and sounds for one phone, as a wall handles them."""

import pytest

from tests.support.scene import Race, Scene
from wallcade import Game, Pen, Text
from wallcade.arcade.events import Configure, Move, Switch
from wallcade.arcade.typed_lines import LINES_AT_ONCE
from wallcade.settings.model import OperatorSettings
from wallcade_shared.protocol import Card, Input


class Parlour(Game):
    max_players = 200
    controls = {"say": Text("Say", max_length=20), "pen": Pen("Draw")}

    def setup(self):
        self.heard = []

    def update(self, dt):
        for player, (_, value) in self.inputs():
            self.heard.append(value)
            if value == "end":
                self.finish()
            elif isinstance(value, str):
                self.card(player, value, "You said", secret=True)
                self.buzz(player)
                self.play("blip", to=player)


def parlour(visitors=2, **options):
    scene = Scene(Parlour, **options)
    scene.join(*range(1, visitors + 1))
    scene.until("play")
    scene.wait(1)
    return scene, scene.arcade.phases.current.round.game.heard


def test_a_line_is_cleaned_as_a_name_is():
    scene, heard = parlour()
    scene.move(1, "say", "  cafe\u0301\n\u202eau   lait ")
    assert heard == ["café au lait"]


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ("oh sh1t", "please use other words"),
        ("oh s\u200bhit", "please use other words"),
        ("a Turnip", "please use other words"),
        ("x" * 21, "type at most 20 characters"),
        (" \u200b ", "type something first"),
        (None, "a text's value must be a string"),
        (1.0, "a text's value must be a string"),
    ],
)
def test_a_line_that_is_refused_never_reaches_the_game(value, reason):
    scene, heard = parlour()
    scene.step(Configure(OperatorSettings(banned_words=("turnip",))))
    scene.move(1, "say", value)
    assert (heard, scene.refusals[1]) == ([], [reason])


def test_each_visitor_may_send_only_a_few_lines_at_once():
    scene, heard = parlour()
    scene.step(*[Move(1, Input("say", "one"))] * 20, Move(2, Input("say", "two")))
    scene.wait(1.1)
    scene.move(1, "say", "later")
    assert heard == ["one"] * LINES_AT_ONCE + ["two", "later"]


@pytest.mark.parametrize("visitors", [2, 100])
def test_a_card_a_buzz_and_a_sound_reach_only_their_own_phone(visitors):
    scene, _ = parlour(visitors)
    scene.move(1, "say", "hush")

    mine, others = scene.you[1], [you for number, you in scene.you.items() if number != 1]
    assert mine.card == Card("You said", "hush", secret=True)
    assert mine.buzzed == scene.last.tick
    assert [(cue.tick, cue.sound) for cue in mine.cues] == [(scene.last.tick, "blip")]
    assert {(you.card, you.buzzed, you.cues) for you in others} == {(None, None, ())}
    assert "blip" not in scene.cues
    assert "hush" not in repr(scene.show)


def test_a_card_is_gone_in_the_results():
    scene, _ = parlour()
    scene.move(1, "say", "hush")
    scene.move(1, "say", "end")
    scene.until("results")
    assert scene.you[1].card is None


def test_a_card_is_not_left_for_the_next_in_that_seat():
    scene, _ = parlour()
    scene.move(1, "say", "hush")
    scene.wait(3)
    scene.leave(1)
    scene.join(3)
    assert (scene.you[3].seat, scene.you[3].card) == (0, None)


def test_a_pen_stays_on_the_wall_from_any_side_and_lifts_once():
    scene, heard = parlour(sides=("top", "left"))
    for value in [None, (2.5, 3.5), (99, -4), None, None]:
        scene.move(1, "pen", value)
    assert heard == [(2, 3), (15, 0), None]


def test_a_pen_lifts_when_its_phone_drops():
    scene, heard = parlour()
    scene.move(1, "pen", (2, 3))
    scene.drop(1)
    assert heard == [(2, 3), None]


def test_a_station_cannot_join_a_round_that_needs_a_phone():
    scene, _ = parlour()
    scene.join(9, station=3)
    assert (scene.seated(), scene.refusals[9]) == ([1, 2], ["this game needs a phone"])


def test_a_station_gives_up_its_seat_when_such_a_game_begins():
    scene = Scene(Race, Parlour)
    scene.join(1)
    scene.join(9, station=1)
    scene.step(Switch("parlour"))
    scene.wait(1)
    assert (scene.seated(), scene.you[9].note) == ([1], "This game needs a phone")
    assert [player.name for player in scene.players.values()] == ["Visitor 1"]


def test_a_station_alone_gets_only_games_that_it_can_work():
    scene = Scene(Parlour, Race)
    scene.join(9, station=0)
    assert (scene.show.game, scene.seated()) == ("race", [9])
    scene.win(9)
    scene.until("play")
    assert (scene.show.game, scene.seated()) == ("race", [9])
