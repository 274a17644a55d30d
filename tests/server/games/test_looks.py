"""What every built-in game's picture must do."""

import numpy as np
import pytest

from wallcade import Effects, Playtest
from wallcade.arcade.flashes import FlashLimiter
from wallcade.arcade.screens.title import title_frame
from wallcade.games.blocks import Blocks
from wallcade.games.mural import Mural
from wallcade.games.pong import Pong
from wallcade.games.pulse import Pulse
from wallcade.games.rally import Rally
from wallcade.games.ricochet import Ricochet
from wallcade.games.snake import Snake
from wallcade.games.sprint import Sprint
from wallcade.games.starlords import StarLords
from wallcade.games.swarm import Swarm
from wallcade.kit.drawing.animation import title_card_of
from wallcade.kit.wall import Wall
from wallcade_node.render.levels import level_table

GAMES = [Snake, StarLords, Ricochet, Blocks, Pong, Rally, Pulse, Mural, Sprint, Swarm]
pytestmark = pytest.mark.parametrize("game", GAMES)


def played(game, seconds):
    test = Playtest(game, people=0, bots=min(game.seats(32, 32), 4), seed=1, tick_ms=50)
    test.run(seconds)
    return test


def test_the_ground_is_lit_at_a_third_of_full_brightness(game):
    levels = level_table(2.2, 0.3)[played(game, 3)._round.frame]
    assert levels.any(axis=2).mean() > 0.5


def test_the_picture_draws_under_a_tenth_of_the_current_of_white(game):
    assert level_table(2.2, 1)[played(game, 3)._round.frame].mean() < 25.5


@pytest.mark.parametrize("size", [(18, 18), (64, 64)])
def test_a_players_mark_is_on_their_piece(game, size):
    test = Playtest(game, size=size, people=1, bots=min(game.seats(*size), 4) - 1)
    if first_move := {Rally: ("bat", 0.3), Mural: ("spot", (9, 6))}.get(game):
        test.input(0, *first_move)
        test.run()
    x, y = test.mark(0)
    assert test._round.frame[max(y - 1, 0) : y + 1, max(x - 1, 0) : x + 1].max() > 200


def test_effects_show_and_do_not_change_the_play(game, monkeypatch):
    def story():
        test, light = played(game, 0), 0
        for _ in range(240):
            test.run()
            light += int(test._round.frame.sum())
        return (test.sounds, test.game.random.getstate()), light

    play, light = story()
    for effect in "sparks", "ripple", "flash", "shake":
        monkeypatch.setattr(Effects, effect, lambda *args, **kwargs: None)
    plain_play, plain_light = story()
    assert play == plain_play
    assert light > plain_light


@pytest.mark.parametrize("size", [(16, 16), (18, 18), (32, 32), (64, 64)])
def test_the_title_card_is_within_the_flash_limit(game, size):
    limiter, card = FlashLimiter(*size, 1 / 30), title_card_of(game)
    for tick in range(120):
        frame = title_frame(Wall(*size), card, game.title, tick / 30)
        assert np.array_equal(limiter.limit(frame), frame)
