import pytest

from tests.support.shapes import FRONT, TREE, L, drawn
from wallcade import Playtest, Shape
from wallcade.games.blocks.layout import booths
from wallcade.games.mural.outlines import outline_square
from wallcade.games.overlays import bar_area, countdown_area
from wallcade.games.ricochet import Ricochet
from wallcade.games.snake import Snake

DIAMOND = drawn("""
    ...##...
    ..####..
    ########
    ..####..
    ...##...
""")


@pytest.mark.parametrize(
    ("shape", "area"),
    [
        (Shape(16, 16), (0, 0, 16, 1)),
        (TREE, (0, 31, 32, 1)),
        (L, (0, 0, 24, 1)),
        (DIAMOND, (2, 1, 4, 1)),
    ],
)
def test_a_bar_lies_on_a_long_row_of_leds_near_an_edge(shape, area):
    assert bar_area(shape, 1) == area


@pytest.mark.parametrize("shape", [Shape(8, 8), TREE, L, FRONT])
def test_the_countdown_is_wholly_on_leds(shape):
    assert shape.is_lit(*countdown_area(shape))


@pytest.mark.parametrize("game", [Snake, Ricochet])
def test_on_a_tree_the_scores_run_along_the_foot(game):
    level, leading = (Playtest(game, shape=TREE, people=2) for _ in range(2))
    leading.game.players[0].score = 10
    level.run(), leading.run()
    rows, _ = (level._round.frame != leading._round.frame).any(axis=2).nonzero()
    assert set(rows) == {31}
    assert len(rows) > 12


@pytest.mark.parametrize("shape", [TREE, L])
def test_the_previews_and_the_score_of_blocks_are_on_leds(shape):
    assert all(shape.is_lit(*extra) for booth in booths(shape) for extra in booth.extras)


def test_murals_outline_shrinks_to_fit_a_tree_and_fills_a_front():
    left, top, side = outline_square(TREE)
    assert TREE.is_lit(left, top, side, side)
    assert outline_square(FRONT) == (9, 0, 34)
