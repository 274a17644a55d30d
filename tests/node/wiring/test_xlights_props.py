"""The expected places follow from the geometry of xLights' models, with y up."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wallcade_node import Mistake
from wallcade_node.wiring.xlights_model import Model
from wallcade_node.wiring.xlights_props import PLACERS, place

TOP, RIGHT, BOTTOM, LEFT = (0, 2), (2, 0), (0, -2), (-2, 0)
CORNER = {"PointData": "0,0,0, 4,0,0, 4,4,0"}
PLACES = [
    ("Circle", {"parm2": 4}, [TOP, RIGHT, BOTTOM, LEFT]),
    ("Circle", {"parm2": 4, "Dir": "R"}, [TOP, LEFT, BOTTOM, RIGHT]),
    (
        "Circle",
        {"NumStrings": 2, "NodesPerString": 2, "StartSide": "B"},
        [BOTTOM, LEFT, TOP, RIGHT],
    ),
    ("Circle", {"parm2": 4, "RotateZ": 90}, [LEFT, TOP, RIGHT, BOTTOM]),
    ("Circle", {"parm2": 2, "ScaleY": 3, "WorldPosX": 5}, [(5, 3), (5, -3)]),
    ("Circle", {"parm2": 5, "LayerSizes": "1,4"}, [TOP, RIGHT, BOTTOM, LEFT, (0, 0)]),
    (
        "Circle",
        {"parm2": 6, "circleSizes": "4,2", "parm3": 50, "InsideOut": 1},
        [(0, 1), (0, -1), TOP, RIGHT, BOTTOM, LEFT],
    ),
    ("Arches", {"parm2": 3}, [(1, 0), (3, 3), (5, 0)]),
    ("Arches", {"parm2": 3, "X2": 10, "Height": 0.5}, [(2, 0), (6, 3), (10, 0)]),
    ("Arches", {"parm2": 3, "X2": -5}, [(-1, 0), (-3, 3), (-5, 0)]),
    ("Arches", {"parm2": 3, "Angle": 90}, [(1, 0), (0, 0), (5, 0)]),
    ("Arches", {"parm2": 3, "arc": 120}, [(3 - 3**0.5, 0), (3, 1.5), (3 + 3**0.5, 0)]),
    (
        "Arches",
        {"NumArches": 2, "NodesPerArch": 3, "Gap": 2, "Dir": "R"},
        [(12, 0), (10, 3), (8, 0), (5, 0), (3, 3), (1, 0)],
    ),
    (
        "Arches",
        {"parm2": 5, "LayerSizes": "2,3", "Hollow": 50, "ZigZag": "true"},
        [(1, 0), (3, 3), (5, 0), (4, 0), (2, 0)],
    ),
    ("Single Line", {"parm2": 3, "X2": 4, "Y2": 2}, [(0, 0), (2, 1), (4, 2)]),
    (
        "Single Line",
        {"parm1": 2, "parm2": 2, "X2": 3, "Dir": "R"},
        [(1, 0), (0, 0), (3, 0), (2, 0)],
    ),
    ("Poly Line", CORNER | {"parm2": 4}, [(0, 0), (2, 0), (4, 0), (4, 2)]),
    ("Poly Line", CORNER | {"Seg1": 2, "Seg2": 1}, [(1, 0), (3, 0), (4, 2)]),
    ("Poly Line", CORNER | {"Seg1": 2, "Seg2": 1, "Dir": "R"}, [(4, 2), (3, 0), (1, 0)]),
    (
        "Poly Line",
        CORNER
        | {"Seg1": 2, "Seg2": 0, "Corner1": "Trailing Segment", "Corner2": "Leading Segment"},
        [(0, 0), (4, 0)],
    ),
    ("Poly Line", {"PointData": "0,0,0,4,0,0", "cPointData": "0,0,4,0,4,4,0", "Seg1": 1}, [(2, 3)]),
    ("Tree Flat", {"parm1": 2, "parm2": 2}, [(-2, -2), (-0.45, 2), (2, -2), (0.45, 2)]),
    (
        "Tree",
        {"parm1": 2, "parm2": 2, "TreeDegrees": 180, "TreeRotation": 0, "TreeBottomTopRatio": 5},
        [(-5 / 3, -3), (-1 / 3, 3), (5 / 3, -3), (1 / 3, 3)],
    ),
]


def placed(kind, attributes):
    return place(Model({"DisplayAs": kind} | {key: str(v) for key, v in attributes.items()}))[:, :2]


def xml(kind, attributes):
    pairs = " ".join(f'{key}="{value}"' for key, value in attributes.items())
    return f'<model DisplayAs="{kind}" {pairs}/>'


@pytest.mark.parametrize(("kind", "attributes", "expected"), PLACES)
def test_each_led_is_where_xlights_draws_it(kind, attributes, expected):
    np.testing.assert_allclose(placed(kind, attributes), expected, atol=0.01)


@pytest.mark.parametrize(
    ("start", "bearings", "from_tip"),
    [
        ({}, [180, 216], False),
        ({"StartSide": "T", "Dir": "L"}, [0, 324], True),
        ({"StarStartLocation": "Top Ctr-CW"}, [0, 36], True),
        ({"StarStartLocation": "Bottom Ctr-CCW"}, [180, 144], False),
        ({"StarStartLocation": "Left Bottom-CW"}, [216, 252], True),
        ({"StarStartLocation": "Right Bottom-CCW"}, [144, 108], True),
    ],
)
def test_a_star_runs_from_its_starting_location(start, bearings, from_tip):
    x, y = placed("Star", {"parm2": 10, "starRatio": 2} | start)[:2].T
    assert (np.degrees(np.arctan2(x, y)).round() % 360).tolist() == bearings
    assert np.hypot(x, y) == pytest.approx([5.5, 2.75] if from_tip else [2.75, 5.5])


@pytest.mark.parametrize(
    ("start", "tips"), [("Top Ctr-CW", {0: 10.5, 20: 5.25}), ("Top Inside-CW", {0: 5.25, 10: 10.5})]
)
def test_a_stars_layers_are_wired_from_the_outside_or_the_inside(start, tips):
    places = placed("Star", {"parm2": 30, "LayerSizes": "10,20", "StarStartLocation": start})
    assert {led: places[led, 1] for led in tips} == pytest.approx(tips)


@given(st.sampled_from(["Circle", "Arches", "Single Line"]), st.integers(8, 500))
def test_each_led_of_a_prop_has_its_own_cell_beside_the_last(read, kind, count):
    places = read(xml(kind, {"parm2": count})).places()
    assert len(set(places)) == count
    assert all(np.abs(np.subtract(a, b)).max() == 1 for a, b in pairwise(places))


def test_a_ring_starts_at_the_top_of_the_picture_and_runs_clockwise(read):
    ring = '<circlemodel parm2="24" {}/>'
    for turn in ("", 'RotateX="-90"', 'RotateY="90"'):
        assert read(ring.format(turn)).places()[::6] == [(4, 0), (8, 4), (4, 8), (0, 4)]
    assert read(ring.format(""), width=21, height=11).places()[::6][:2] == [(10, 0), (20, 5)]


@pytest.mark.parametrize(
    ("ends", "places"),
    [
        ({"X2": -90, "Y2": 7}, [(2, 0), (1, 0), (0, 0)]),
        ({"X2": 7, "Y2": 90}, [(0, 2), (0, 1), (0, 0)]),
    ],
)
def test_a_crooked_single_line_is_a_straight_strip(read, ends, places):
    assert read(xml("Single Line", {"parm2": 3} | ends)).places() == places


def test_nodes_after_the_last_layer_are_dark(read):
    places = read(xml("Circle", {"parm2": 7, "LayerSizes": "1,4"})).places()
    assert [place is None for place in places] == [False] * 5 + [True] * 2


@pytest.mark.parametrize(
    ("kind", "attributes", "words"),
    [
        ("Circle", {"parm2": 5, "LayerSizes": "4,4"}, "hold 8 nodes, but it has only 5"),
        ("Circle", {"ScaleX": "1,5"}, "`ScaleX` should be a number"),
        ("Circle", {"StringType": "3 Channel RGB"}, "no single pixels"),
        ("Arches", {"parm1": 9999, "parm2": 9999}, "262,144"),
        ("Star", {"parm3": 10**9}, "limit of 1,000"),
        ("Poly Line", CORNER | {"DropPattern": "3,4"}, "icicle"),
        ("Poly Line", CORNER | {"NumPoints": 4}, "x, y and z"),
        ("Poly Line", CORNER | {"Seg1": 0}, "no LEDs"),
    ],
)
def test_a_prop_that_cannot_be_placed_is_refused_with_the_cause(read, kind, attributes, words):
    with pytest.raises(Mistake, match=words):
        read(xml(kind, attributes))


ODD_KEYS = sorted({key for _, attributes, _ in PLACES for key in attributes} - {"Dir"})
ODD_VALUES = ["", "0", "1", "-1", "3", "0.5", "nan", "1e9", "2,3", "x"]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(
    st.sampled_from(list(PLACERS)),
    st.dictionaries(st.sampled_from(ODD_KEYS), st.sampled_from(ODD_VALUES), max_size=4),
)
def test_odd_settings_give_a_layout_or_a_message(read, kind, attributes):
    model = xml(kind, CORNER | {"name": "A", "WorldPosX": 0, "parm2": 6} | attributes)
    for names in ("A", "A,B"):
        try:
            layout = read(f'<x>{model}<circlemodel name="B" WorldPosX="9"/></x>', model=names)
        except Mistake:
            continue
        assert -1 <= layout.cells.min() <= layout.cells.max() < layout.width * layout.height
