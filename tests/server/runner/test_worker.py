"""A game's file is played as in the arcade's process, with each reply read as the server would."""

import pytest

from tests.support.scene import URL, arrival
from wallcade.arcade.events import Join, Move
from wallcade.arcade.handover import Handover
from wallcade.kit.wall import Wall
from wallcade.runner import catalog, messages
from wallcade.runner.worker import Worker
from wallcade_shared import frames
from wallcade_shared.protocol import Input

WALL = Wall(8, 8)
HEAD = "from wallcade import *; import numpy as np"
JOIN = (arrival(1), Join(1))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.py"


@pytest.fixture
def play(path):
    def start(source):
        """Load a game whose source begins at line 2. Returns a function that runs ticks."""
        path.write_text(HEAD + source)
        worker = Worker(messages.pack)

        def ask(request):
            return messages.read_answer(
                messages.pack(worker.answer(request))[messages.HEADER.size :]
            )

        assert ask(messages.LoadGame(1, catalog.from_file(path), WALL)).title == "Mine"
        ask(messages.Begin(1, WALL, 0.05, URL, "1", False, Handover()))
        return lambda *events: ask(messages.Tick(1, list(events)))

    return start


def faults_in_a_second(tick):
    return [fault for _ in range(20) for fault in tick().faults]


def test_a_dial_whose_fit_raises_ends_only_the_round(play, path):
    tick = play("""
class Notched(Dial):
    def fit(self, value):
        return 1 / value
class G(Game):
    controls = {"knob": Notched("Knob")}
""")
    tick(*JOIN)
    result = tick(Move(1, Input("knob", 0.0)), Move(1, Input("knob", 0.0)))
    [fault] = result.faults
    assert (fault.what, fault.where) == ("failed with ZeroDivisionError", f"{path}, line 4")
    assert result.refusals == {}
    assert [score.points for score in result.scores] == [0]


@pytest.mark.parametrize(
    "value", ["np.float32(value)", "np.array([value])", "2**70", "'\\ud800'", "{value}", "Mute()"]
)
def test_a_control_may_give_its_game_any_value(play, value):
    tick = play(f"""
class Mute:
    def __str__(self):
        raise RuntimeError
class Odd(Dial):
    def fit(self, value):
        return {value}
class G(Game):
    controls = {{"knob": Odd("Knob")}}
    def update(self, dt):
        for player in self.players:
            player.score += len(player.events)
""")
    tick(*JOIN)
    result = tick(Move(1, Input("knob", 0.25)))
    assert (result.faults, result.show.players[0].score) == ([], 1)


def test_a_control_of_an_odd_kind_can_still_be_sent(play):
    tick = play("""
class Odd(Dial):
    kind = 7
class G(Game):
    controls = {"knob": Odd("Knob")}
""")
    assert tick(*JOIN).yous[1].controls[0].kind == "7"


@pytest.mark.parametrize("dtype", ["uint8", "int64", "float32"])
def test_a_players_colour_may_be_a_numpy_array(play, dtype):
    tick = play(f"""
class G(Game):
    def update(self, dt):
        self.players[0].color = np.array([10, 20, 250], "{dtype}")
    def draw(self, canvas):
        canvas.pixel(0, 0, self.players[0].color)
""")
    first, second = tick(*JOIN), tick()
    assert first.faults == second.faults == []
    assert second.show.players[0].color == first.yous[1].color == (10, 20, 250)
    assert frames.decode(second.pixels, 8, 8)[0, 0].tolist() == [10, 20, 250]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    "change", ["shape = (-1, 3)", "dtype = np.int8", "flags.writeable = False"]
)
def test_a_game_that_reshapes_its_canvas_is_still_shown(play, change):
    tick = play(f"""
class G(Game):
    def draw(self, canvas):
        canvas.pixel(1, 2, (200, 0, 0))
        canvas.pixels.{change}
    def bot(self, player):
        return {{}}
""")
    assert faults_in_a_second(tick) == []
    result = tick(*JOIN)
    assert (result.faults, frames.decode(result.pixels, 8, 8)[2, 1].tolist()) == ([], [200, 0, 0])


def test_a_bot_that_presses_a_withdrawn_control_presses_nothing(play):
    tick = play("""
class G(Game):
    controls = {"fire": Button("Fire")}
    def controls_for(self, player):
        return {} if player.score else self.controls
    def bot(self, player):
        return {"fire": True}
    def update(self, dt):
        for player in self.players:
            player.score += player.held("fire")
""")
    assert faults_in_a_second(tick) == []
    assert [player.score for player in tick().show.players] == [1] * 4


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        ("{'fier': True}", "there is no control 'fier'"),
        ("{'fire': 1}", "true or false"),
        ("{'move': (None, 0)}", "[x, y]"),
        ("{0: True}", "there is no control"),
        ("['fire']", "not ['fire']"),
    ],
)
def test_a_bots_bad_move_is_traced_to_its_method_in_a_few_lines(play, path, moves, words):
    tick = play(f"""
class G(Game):
    controls = {{"fire": Button("Fire"), "move": Stick("Move")}}
    def bot(self, player):
        return {moves}
""")
    [fault] = faults_in_a_second(tick)
    assert fault.where == f"{path}, line 4"
    assert words in fault.trace
    assert len(fault.trace.splitlines()) <= 3


def test_endless_recursion_has_a_short_trace(play, path):
    tick = play("""
class G(Game):
    def update(self, dt):
        self.again(dt)
    def again(self, dt):
        self.update(dt)
""")
    [fault] = tick(*JOIN).faults
    assert fault.where in (f"{path}, line 4", f"{path}, line 6")
    assert len(fault.trace.splitlines()) < 45


NUMBER_GAME = """
class G(Game):
    controls = {{"say": Text("Say"), "go": Button("Go")}}
    def update(self, dt):
        for player, (_, line) in self.inputs():
            try:
                float(str(line))
            except ValueError:
                {failure}
"""


@pytest.mark.parametrize(
    "failure",
    ["raise", "{}[line.upper()]", "raise ExceptionGroup('', [OSError(line)])", "eval(line)"],
)
def test_a_fault_never_quotes_what_a_player_typed(play, path, failure):
    tick = play(NUMBER_GAME.format(failure=failure))
    tick(*JOIN)
    while tick().show.phase != "play":
        pass
    [fault] = tick(Move(1, Input("say", "rhubarb pie"))).faults
    assert "rhubarb" not in repr(fault).lower()
    assert fault.where.startswith(f"{path}, line ")
    assert f'File "{path}"' in fault.trace
    assert "--rerun" in fault.trace


def test_a_fault_keeps_its_message_if_nobody_has_typed(play):
    tick = play(NUMBER_GAME.format(failure="raise"))
    tick(*JOIN)
    while tick().show.phase != "play":
        pass
    [fault] = tick(Move(1, Input("go", True))).faults
    assert "could not convert string to float: 'True'" in fault.trace
