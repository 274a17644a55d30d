"""A `Shape`, and the part of it that each kind of game is given."""

import functools
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tests.support.shapes import RING, TREE, L, drawn
from wallcade import Game, Playtest, Point, Shape
from wallcade.kit.shape_aware import is_shape_aware
from wallcade.kit.wall import Wall

MASKS = arrays(bool, st.tuples(st.integers(1, 6), st.integers(1, 7)), fill=st.nothing())
SIDES = st.integers(1, 3)
STEPS = drawn("""
    #.....
    #.####
    #.####
    ######
""")


def lit_rectangles(mask):
    rows, columns = mask.shape
    every = product(range(columns), range(rows), range(1, columns + 1), range(1, rows + 1))
    return [(x, y, w, h) for x, y, w, h in every if mask[y : y + h, x : x + w].sum() == w * h]


@given(MASKS, SIDES, SIDES)
def test_the_largest_rectangle_is_as_large_as_any_that_a_search_finds(mask, width, height):
    large_enough = [r for r in lit_rectangles(mask) if r[2] >= width and r[3] >= height]
    found = Shape.from_mask(mask).largest_rectangle(width, height)
    assert found in (large_enough or [None])
    assert not found or found[2] * found[3] == max(w * h for _, _, w, h in large_enough)


@given(MASKS, SIDES, SIDES, st.integers(-2, 8), st.integers(-2, 8))
def test_a_place_is_as_near_as_any_that_a_search_finds(mask, width, height, x, y):
    corners = {
        r[:2]: (r[0] - x) ** 2 + (r[1] - y) ** 2
        for r in lit_rectangles(mask)
        if r[2:] == (width, height)
    }
    found = Shape.from_mask(mask).place(width, height, x, y)
    assert corners[found] == min(corners.values()) if corners else found is None


def test_shapes_with_the_same_cells_are_equal():
    assert {Shape(2, 1, [(0, 0), (5, 5)]), drawn(".#"), Wall(2, 1, ((0, 0, 1, 1),)).shape} == {
        drawn(".#")
    }
    assert (drawn(".#").blocked, drawn(".#").lit) == ({(0, 0)}, {(1, 0)})


def test_a_shape_cannot_be_changed():
    with pytest.raises(AttributeError):
        STEPS.width = 3
    with pytest.raises(ValueError, match="read-only"):
        STEPS.mask[0, 0] = False


class Dabs(Game):
    """It knows nothing of shapes."""

    min_size = (2, 2)
    controls = {"dab": Point("Dab")}

    def bot(self, player):
        return {"dab": (1, 0)}

    def draw(self, canvas):
        canvas.fill((9, 9, 9))
        for player in self.players:
            self.mark(player, *(player.point("dab") or ()))


def test_of_two_equal_arms_the_largest_rectangle_is_the_wide_one():
    assert L.largest_rectangle() == (0, 24, 48, 24)


def test_a_game_that_knows_nothing_of_shapes_fills_the_largest_rectangle():
    test = Playtest(Dabs, shape=STEPS)
    lit = np.array([[any(test.pixel(x, y)) for x in range(6)] for y in range(4)])
    assert Shape.from_mask(lit) == drawn("...... ..#### ..#### ..####")
    assert (test.game.width, test.game.height, test.game.blocked) == (4, 3, set())


@pytest.mark.parametrize(
    ("touched", "seen", "ringed"), [((3, 2), (1, 1), (3, 2)), ((0, 0), (0, 0), (2, 1))]
)
def test_touches_and_marks_are_moved_to_and_from_the_rectangle(touched, seen, ringed):
    test = Playtest(Dabs, shape=STEPS)
    test.input(0, "dab", touched)
    test.run()
    assert (test.game.players[0].point("dab"), test.mark(0)) == (seen, ringed)


def test_a_bot_points_in_the_games_own_cells():
    test = Playtest(Dabs, shape=STEPS, people=0, bots=1)
    test.run(1)
    assert (test.game.players[0].point("dab"), test.mark(0)) == ((1, 0), (3, 1))


def test_a_game_that_reads_blocked_gets_the_whole_wall():
    class Careful(Dabs):
        def setup(self):
            self.holes = len(self.blocked)

    game = Playtest(Careful, shape=TREE).game
    assert (game.width, game.height, game.holes, game.wall_shape()) == (32, 32, 480, TREE)


def test_a_game_with_no_room_is_left_out_with_a_reason():
    class Large(Dabs):
        min_size = (8, 8)

    with pytest.raises(ValueError, match="full rectangle of at least 8x8"):
        Playtest(Large, shape=RING)


def test_a_games_own_reason_is_passed_on():
    class Picky(Game):
        @classmethod
        def check_shape(cls, shape):
            return None if shape.is_lit(16, 16) else "It needs an LED in the middle."

    assert Playtest(Picky, shape=TREE).game.width == 32
    with pytest.raises(ValueError, match="It needs an LED in the middle"):
        Playtest(Picky, shape=RING)


def test_a_games_own_things_may_have_the_names_of_the_hooks_for_shapes():
    class Tiles(Dabs):
        def check_shape(self, piece, x, y):
            return "never asked"

    assert Playtest(Tiles, shape=STEPS).game.width == 4


def free_cells(game):
    return game.width * game.height - len(game.blocked)


class Board:
    def __init__(self, game):
        self.free = free_cells(game)


def logged(method):
    return lambda self: method(self)


LEVELS = {"first": free_cells}


@pytest.mark.parametrize(
    ("setup", "is_aware"),
    [
        (lambda self: self.wall_shape(), True),
        (lambda self: [x for x in range(3) if (x, 0) in self.blocked], True),
        (lambda self: getattr(self, "blocked", ()), True),
        (lambda self: Board(self), True),
        (lambda self: LEVELS["first"](self), True),
        (logged(lambda self: self.blocked), True),
        (functools.cache(lambda self: self.blocked), True),
        (property(lambda self: self.blocked), True),
        (lambda self: self.announce("blocked"), False),
        (lambda self: Playtest(Dabs, shape=Shape(2, 2)), False),
        (lambda self: np.zeros(self.width), False),
    ],
)
def test_a_game_knows_shapes_if_its_own_code_reads_them_however_far_down(setup, is_aware):
    base = type("Base", (Game,), {"prepare": setup})
    assert is_shape_aware(type("Child", (base,), {})) == is_aware
