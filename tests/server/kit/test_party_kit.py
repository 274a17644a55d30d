"""Text, pens, cards and buzzes, for bots, in `Playtest` and in a round's journal."""

import msgspec
import pytest

from wallcade import Dial, Game, Pen, Playtest, Text
from wallcade.kit import journal
from wallcade.kit.controls import describe
from wallcade.kit.round import Round
from wallcade.kit.wall import Wall


class Echo(Game):
    controls = {"say": Text("Say"), "pen": Pen("Draw")}

    def setup(self):
        self.heard = []
        self.script = [{"say": " hi ", "pen": (1, 2)}, {"say": "hi", "pen": None}, {"say": None}]

    def update(self, dt):
        for player, (control, value) in self.inputs():
            self.heard.append(value)
            if control == "say":
                self.card(player, "" if value == "clear" else f"{value}\n{value}", title="Echo")
                self.buzz(player)
                self.play("blip", to=player)

    def bot(self, player):
        return self.script.pop(0) if self.script else {}


def test_a_bot_types_draws_and_lifts_its_pen():
    test = Playtest(Echo, people=0, bots=1)
    test.run(2)
    assert test.game.heard == ["hi", (1, 2), "hi", None]


def test_a_playtest_shows_what_one_phone_is_given():
    test = Playtest(Echo, people=2)
    test.input(1, "say", "hello")
    test.run()

    assert (test.card(0), test.card(1).title, test.card(1).text) == (None, "Echo", "hello\nhello")
    assert (test.buzzes, test.phone_sounds, test.sounds) == ([1], [(1, "blip")], [])
    assert test.game.players[1].text("say") == "hello"


def test_empty_text_removes_a_card():
    test = Playtest(Echo)
    for line in ("hello", "clear"):
        test.input(0, "say", line)
        test.run()
    assert test.card(0) is None


def test_the_complaint_about_a_long_card_does_not_quote_it():
    test = Playtest(Echo)
    test.game.card(test.game.players[0], "secret " * 100)
    with pytest.raises(
        ValueError, match=r"card may have at most 600 characters, but this has 700\.$"
    ):
        test.run()
    assert len(test.card(0).text) == 600


@pytest.mark.parametrize("length", [0, 201, "40", 4.5])
def test_a_text_has_a_sensible_length(length):
    with pytest.raises(ValueError, match="from 1 to 200"):
        Text("Say", max_length=length)


def test_phones_are_told_of_tilt_and_of_the_length():
    dial, text = describe({"dial": Dial("Steer", tilt=True), "text": Text("Say", max_length=9)})
    assert (dial.tilt, text.kind, text.max_length) == (True, "text", 9)


def test_stored_calls_repeat_lines_and_strokes():
    first, second = (Round(Echo, Wall(8, 8), 0.1, 1, journal=[]) for _ in range(2))
    first.seat(0, "Ann", False)
    for control, value in [("say", "hé"), ("pen", (1, 2)), ("pen", None)]:
        first.move(0, control, value)
    first.tick()

    stored = msgspec.msgpack.encode([*map(journal.stored, first.take_journal())])
    for call in msgspec.msgpack.decode(stored):
        journal.repeat(call, second)
    assert second.game.heard == ["hé", (1, 2), None]
