"""Every game that is offered on a tree, a ring, a strip, an L and a front, played by bots."""

from math import inf

import numpy as np
import pytest

from tests.support.shapes import SHAPES
from wallcade import Game
from wallcade.kit.bots import bot_name
from wallcade.kit.round import Round
from wallcade.kit.wall import Wall
from wallcade.runner import catalog, loading
from wallcade.runner.simulation import verdict_of
from wallcade.runner.sound_library import SoundLibrary
from wallcade_shared.mistakes import Mistake

DT = 0.1
PLAYERS = 4
LONGEST_ROUND_S = 300
# Bots play Blocks for longer than that on any wall, so its time is called, as a wall would.
CALLED_AFTER_S = {"blocks": 60}
PIECE_LEVEL = 160  # of 255: pieces and goals are brighter than this, and the ground is dimmer
REST_S = 1.0  # a ball may pass behind a window, but nothing may stay there for this long


def offered(shape):
    games = {}
    for name, source in catalog.installed().items():
        try:
            games[name] = loading.load(source, Wall.of_shape(shape), SoundLibrary())
        except Mistake as mistake:
            if mistake.code != "too_large":
                raise
    return games


OFFERED = {name: offered(shape) for name, shape in SHAPES.items()}


def play(kind, shape, players, called_after_s=inf):
    """The finished round, and the cells without an LED on which something came to rest."""
    round_ = Round(kind, Wall.of_shape(shape), DT, seed=1)
    for seat in range(players):
        round_.seat(seat, bot_name(seat), True)
    round_.rehearse()
    round_.start()
    held_s, hidden = np.zeros(shape.mask.shape), set()
    while not round_.over and round_.seconds < LONGEST_ROUND_S:
        round_.tick()
        if round_.seconds >= called_after_s:
            round_.call_time()
        matters = round_.frame.max(axis=2) > PIECE_LEVEL
        for x, y in filter(None, (copy.mark for copy in round_.roster.copies.values())):
            matters[y, x] = True
        held_s = (held_s + DT) * (matters & ~shape.mask)
        if held_s.max() >= REST_S:
            hidden |= {(x, y) for y, x in np.argwhere(held_s >= REST_S).tolist()}
    round_.check()
    return round_, hidden


@pytest.mark.parametrize(
    ("shape", "name"), [(shape, name) for shape, games in OFFERED.items() for name in games]
)
def test_bots_win_a_round_with_nothing_resting_on_a_missing_led(shape, name):
    game = OFFERED[shape][name]
    players = max(min(game.seats, PLAYERS), game.min_players)
    round_, hidden = play(game.kind, SHAPES[shape], players, CALLED_AFTER_S.get(name, inf))
    assert hidden == set()
    assert round_.over
    # A player who is alone has no rival to beat, and plays for the score.
    winners = verdict_of(round_).seats if players > 1 else [0]
    assert max((round_.row(seat).score for seat in winners), default=0) > 0


def test_a_goal_that_rests_on_a_missing_led_would_be_found():
    class Careless(Game):
        def update(self, dt):
            if self.time > 2 * REST_S:
                self.finish()

        def draw(self, canvas):
            canvas.pixel(*min(self.blocked), (255, 0, 0))

    assert play(Careless, SHAPES["tree"], 1)[1] == {(0, 0)}


@pytest.mark.parametrize("shape", ["ring", "strip"])
def test_only_the_race_is_offered_on_a_line_of_leds(shape):
    assert list(OFFERED[shape]) == ["sprint"]


@pytest.mark.parametrize("shape", ["tree", "L", "front"])
def test_a_shape_with_room_is_offered_the_usual_games(shape):
    assert {"snake", "pong", "sprint", "swarm", "quiz"} <= OFFERED[shape].keys()
