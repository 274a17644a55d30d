"""A simulated round: its random moves, for a game that has no bot, and its winner."""

import pytest

from tests.support.scene import loaded
from wallcade import Button, Choice, Dial, Game, Pen, Point, Stick, Text
from wallcade.kit.wall import Wall
from wallcade.runner.simulation import simulate

CONTROLS = [
    Button("Go"),
    Choice("Pick", ["a", "b"]),
    Dial("Turn"),
    Pen("Draw"),
    Point("Tap"),
    Stick("Move"),
    Text("Say", max_length=2),
]


@pytest.mark.parametrize("control", CONTROLS, ids=lambda control: control.kind)
def test_a_random_move_is_one_that_a_phone_could_send(control):
    values = []

    class Listener(Game):
        controls = {"only": control}

        def update(self, dt):
            values.extend(event.value for _, event in self.inputs())
            if len(values) >= 30:
                self.finish()

    wall = Wall(8, 8)
    list(simulate(loaded(Listener, wall), wall, dt=0.1, rounds=1, seed=1))
    assert len(set(values)) > 1
    assert values == [control.fit(value) for value in values]


@pytest.mark.parametrize(
    ("scores", "lost", "winner"), [((1, 3), False, 1), ((3, 3), False, None), ((1, 3), True, None)]
)
def test_a_sole_leader_wins_as_on_a_wall(scores, lost, winner):
    class Unjudged(Game):
        def update(self, dt):
            for player, score in zip(self.players, scores, strict=True):
                player.score = score
            self.finish(lost=lost)

    wall = Wall(8, 8)
    [outcome] = simulate(loaded(Unjudged, wall), wall, dt=0.1, rounds=1, seed=1, players=2)
    assert (outcome.winner, outcome.winners) == (winner, [])
