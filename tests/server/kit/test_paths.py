from itertools import pairwise
from math import cos, dist, sin, tau

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.props import camera_tree, of_cells, prop
from tests.support.shapes import FRONT, RING, TREE, L, drawn
from wallcade import Shape
from wallcade.kit.paths import find_route

seeded = settings(derandomize=True, max_examples=25, deadline=None)


def steps(route):
    return [dist(*pair) for pair in pairwise(route.cells + route.cells[: route.closed])]


def area(route):
    """What a loop encloses. It is positive if the loop runs clockwise."""
    pairs = pairwise(route.cells + route.cells[:1])
    return sum(x * to_y - to_x * y for (x, y), (to_x, to_y) in pairs) / 2


def furthest_slip(route, wire):
    """The most places along the wire that one step of a route skips, or goes back."""
    numbers = [wire.index(cell) for cell in route.cells]
    moves = [abs(after - before) for before, after in pairwise(numbers)]
    return max(min(move, len(wire) - move) if route.closed else move for move in moves)


@seeded
@given(st.integers(1, 40), st.integers(1, 40), st.floats(0, 1), st.integers(0, 1000))
def test_any_route_has_only_lit_cells_and_none_twice(width, height, density, seed):
    shape = Shape.from_mask(np.random.default_rng(seed).random((height, width)) < density)
    route = shape.route()
    assert set(route.cells) <= shape.lit
    assert len(set(route.cells)) == len(route.cells) >= min(len(shape.lit), 2)
    assert find_route(shape.mask.copy()) == route


@pytest.mark.parametrize("length", [1, 2, 3, 30, 1000])
def test_a_strip_is_followed_from_the_left_or_from_the_bottom(length):
    assert Shape(length, 1).route().cells == tuple((x, 0) for x in range(length))
    assert Shape(1, length).route().cells == tuple((0, y) for y in range(length))[::-1]
    assert not Shape(length, 1).route().closed


def test_a_thin_l_keeps_its_corner():
    route = drawn("#... #... ####").route()
    assert route.cells == ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (3, 2))


def test_an_outline_is_a_clockwise_loop_from_the_middle_of_its_lowest_side():
    route = drawn("##### #...# #...# #####").route()
    assert route.closed
    assert route.cells[:4] == ((2, 3), (1, 3), (0, 3), (0, 2))
    assert len(route.cells) == 14


def test_a_stray_led_is_left_out():
    shape = of_cells([(39, 20), *((x, 0) for x in range(40))], 40, 21)
    assert shape.route().cells == tuple((x, 0) for x in range(40))


def test_a_strip_of_two_rows_is_one_wide_road():
    route = Shape(80, 2).route()
    assert (route.closed, route.width) == (False, 2)
    assert [x for x, _ in route.cells] == sorted(x for x, _ in route.cells)
    assert {x for x, _ in route.cells} == set(range(80))


def test_a_ring_of_more_leds_than_cells_is_followed_all_the_way_round():
    route = RING.route()
    assert route.closed
    assert set(route.cells) == RING.lit
    assert max(steps(route)) < 1.5


@seeded
@given(st.integers(12, 90), st.floats(1.5, 7), st.floats(0, 1))
def test_a_ring_whose_leds_lie_apart_is_followed_in_order(leds, gap, phase):
    radius = leds * gap / tau
    turns = [tau * (number + phase) / leds for number in range(leds)]
    wire = [(round(radius * (1 + cos(at))), round(radius * (1 + sin(at)))) for at in turns]
    route = of_cells(wire, round(2 * radius) + 1, round(2 * radius) + 1).route()
    assert route.closed
    assert set(route.cells) == set(wire)
    assert furthest_slip(route, wire) == 1
    assert area(route) > 0


def test_a_ring_with_a_piece_missing_is_a_path():
    route = Shape(32, 32, RING.blocked | {(x, y) for x, y in RING.lit if y > 27}).route()
    assert not route.closed
    assert route.cells[0][1] == route.cells[-1][1] == 27


HOUSE = "0,0,0, 0,4,0, 3,7,0, 6,4,0, 10,4,0, 10,0,0"
PROPS = {
    "circle": (prop("Circle", parm2=50), True),
    "wide circle": (prop("Circle", 48, 48, parm2=30), True),
    "star": (prop("Star", parm2=50, parm3=5), True),
    "wide star": (prop("Star", 40, 40, parm2=30, parm3=5), True),
    "large star": (prop("Star", parm2=200, parm3=5), True),
    "arches": (prop("Arches", parm1=3, parm2=25), False),
    "arches apart": (prop("Arches", parm1=4, parm2=50, Gap=15), False),
    "wide arches": (prop("Arches", 128, 24, parm1=3, parm2=15, Gap=4), False),
    "poly line": (prop("Poly Line", parm2=120, PointData=HOUSE), False),
}


@pytest.mark.parametrize("name", PROPS)
def test_an_xlights_prop_is_followed_along_its_wire(name):
    (shape, wire), closed = PROPS[name]
    route = shape.route()
    assert route.closed == closed
    assert set(route.cells) == shape.lit
    # Where LEDs are crowded, as where two legs touch, the shape does not say which comes first.
    is_crowded = name in ("circle", "arches", "star", "large star")
    assert furthest_slip(route, wire) <= (5 if is_crowded else 1)


def test_a_circle_of_several_layers_is_followed_round_the_outermost():
    shape, wire = prop("Circle", parm2=96, LayerSizes="16,32,48", parm3=40)
    assert set(shape.route().cells) == set(wire[:48])


@pytest.mark.parametrize("leds", [100, 250, 600])
@pytest.mark.parametrize("seed", range(3))
def test_a_camera_mapped_tree_is_circled_in_short_steps(leds, seed):
    shape = camera_tree(leds, seed)
    route = shape.route()
    assert route.closed
    assert len(route.cells) >= 30
    assert area(route) > 0.25 * shape.width * shape.height  # the tree covers about 0.4
    assert max(steps(route)) < 15


@seeded
@given(st.integers(3, 200), st.integers(3, 200))
def test_a_matrix_has_an_unbroken_circuit_whose_road_never_meets_itself(width, height):
    route = Shape(width, height).route()
    cells, half = np.array(route.cells), route.width // 2
    assert route.closed
    assert max(steps(route)) < 1.5
    assert cells.min() >= half
    assert (cells.max(axis=0) < (width - half, height - half)).all()
    assert len(cells) > width + height
    apart = np.hypot(*(cells[:, None] - cells).T)
    along = np.abs(np.arange(len(cells))[:, None] - np.arange(len(cells)))
    assert (apart[np.minimum(along, len(cells) - along) > 4 * route.width] > route.width).all()


@pytest.mark.parametrize("size", [(18, 18), (32, 32), (64, 32), (32, 64), (128, 128), (512, 512)])
def test_a_matrix_of_some_size_has_a_long_straight_and_turns_both_ways(size):
    route = Shape(*size).route()
    places = np.array(route.cells) @ (1, 1j)
    headings = np.roll(places, -2 * route.width) - places
    turns = np.angle(np.roll(headings, -2 * route.width) / headings)
    assert turns.min() < -0.5 < 0.5 < turns.max()
    assert max(np.bincount(axis).max() for axis in np.array(route.cells).T) > max(size) / 2


@pytest.mark.parametrize("shape", [TREE, L, FRONT], ids=["tree", "L", "front"])
def test_the_whole_road_round_an_area_is_lit(shape):
    route = shape.route()
    half = route.width // 2
    assert route.closed and half >= 1
    assert max(steps(route)) < 1.5
    assert area(route) > 0.45 * len(shape.lit)
    beside = [(0, half), (0, -half), (half, 0), (-half, 0)]
    assert all(shape.is_lit(x + dx, y + dy) for x, y in route.cells for dx, dy in beside)


def test_a_road_crosses_the_seam_between_two_panels():
    route = Shape(66, 32, [(x, y) for x in (32, 33) for y in range(32)]).route()
    assert min(route.cells)[0] < 8 < 58 < max(route.cells)[0]


def test_a_long_spiral_is_followed_from_end_to_end():
    turns = np.linspace(1, 12, 40_000)
    places = 250 + 250j + 20 * turns * np.exp(1j * tau * turns)
    wire = [(round(place.real), round(place.imag)) for place in places]
    route = of_cells(wire, 512, 512).route()
    assert dist(route.cells[0], wire[0]) < 10 and dist(route.cells[-1], wire[-1]) < 10
    assert max(steps(route)) < 4
