from itertools import product
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.looking_owner import LookingOwner, built
from wallcade.nodes.wiring_quiz import Contradiction, Question, Wiring, next_step
from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import PATTERNS, ColorOrder, Corner

CORNERS = get_args(Corner)
ORDERS = get_args(ColorOrder)
STRIP = {"color_order": "GRB", "width": 18, "height": 18, "wiring": "serpentine"}
U_OF_PANELS = {
    "color_order": "GRB",
    "width": 32,
    "height": 32,
    "wiring": "serpentine",
    "start": ["top-left", "top-left", "bottom-right", "bottom-right"],
    "panel_size": [16, 16],
    "panel_wiring": "serpentine",
    "panel_start": "top-left",
}
COUNTED = ["green", "red", 1, 4, 3]  # GRB, and one panel of 4x3


def wall(panel, grid, wiring, start, panel_wiring, panel_start, order="RGB"):
    size = {"width": panel[0] * grid[0], "height": panel[1] * grid[1], "panel_size": list(panel)}
    panels = {"panel_wiring": panel_wiring, "panel_start": panel_start}
    return {"color_order": order, "wiring": wiring, "start": start} | size | panels


def walls(least_side=1):
    sides, counts = st.integers(least_side, 7), st.integers(1, 4)
    patterns, corners = st.sampled_from(PATTERNS), st.sampled_from(CORNERS)
    starts = st.lists(corners, min_size=1, max_size=16)
    shape = (st.tuples(sides, sides), st.tuples(counts, counts))
    return st.builds(wall, *shape, patterns, starts, patterns, corners, st.sampled_from(ORDERS))


def taps_to_find(keys):
    step, answers = LookingOwner(keys).finish()
    assert isinstance(step, Wiring), (step, answers, keys)
    assert built(step.keys) == built(keys)
    return len(answers)


def test_every_wiring_of_one_panel_is_found_in_nine_or_ten_taps():
    taps = {
        taps_to_find({"width": 5, "height": 4, "color_order": o, "wiring": w, "start": s})
        for o, w, s in product(ORDERS, PATTERNS, CORNERS)
    }
    assert taps == {9, 10}


def test_every_order_of_panels_that_are_mounted_alike_is_found_in_thirteen_taps():
    paths = product(PATTERNS, CORNERS, PATTERNS, CORNERS)
    assert {taps_to_find(wall((4, 3), (3, 4), *path)) for path in paths} == {13}


def test_every_way_to_mount_four_panels_is_found_within_nineteen_taps():
    taps = {
        taps_to_find(wall((3, 2), (2, 2), "serpentine", starts, "serpentine", "bottom-left"))
        for starts in product(CORNERS, repeat=4)
    }
    assert (min(taps), max(taps)) == (13, 19)


@pytest.mark.slow
def test_walls_and_panels_that_are_a_single_line_or_place_are_found():
    sizes = list(product((1, 2), repeat=2))
    for panel, grid, path in product(sizes, sizes, product(PATTERNS, CORNERS)):
        taps_to_find(wall(panel, grid, *path, *path))


@given(walls())
def test_any_wall_of_equal_panels_is_found(keys):
    taps_to_find(keys)


def test_the_keys_are_those_that_an_owner_would_write():
    assert LookingOwner(STRIP).finish()[0].keys == STRIP | {"start": "top-left"}
    assert LookingOwner(U_OF_PANELS).finish()[0].keys == U_OF_PANELS


def test_every_second_row_of_panels_upside_down_costs_two_more_taps():
    starts = ["top-left"] * 4 + ["bottom-right"] * 4
    assert taps_to_find(wall((8, 8), (4, 4), "serpentine", starts, "serpentine", "top-left")) == 15


@pytest.mark.slow
@given(walls(least_side=3), st.data())
def test_one_slip_on_panels_of_3x3_or_more_never_ends_in_a_wrong_wiring(keys, data):
    owner = LookingOwner(keys)
    _, answers = owner.finish()
    at = data.draw(st.integers(0, len(answers) - 2))
    for slip in next_step(answers[:at]).choices[:9]:
        step, given_answers = owner.finish([*answers[:at], slip])
        if isinstance(step, Wiring):
            found, real = built(step.keys), built(keys)
            assert found == real, given_answers


@pytest.mark.parametrize(
    ("answers", "words", "keep"),
    [
        (["nothing is lit"], "power", 0),
        (["red", "red"], "colours", 0),
        (["white or several colours"] * 2, "colours", 0),
        ([*COUNTED, "top-left", "up"], "cannot be up", 5),
        ([*COUNTED, "bottom-right", "right"], "cannot be right", 5),
        ([*COUNTED, "top-left", "right", "neither"], "Count again", 2),
        ([*COUNTED, "top-left", "right", "left", "the shape is wrong"], "wiring file", 2),
        ([*COUNTED, "top-left", "right", "left", "the colours are wrong"], "colours", 0),
        (["red", "blue", 4, 2, 8, 8, "top-left", "left"], "next panel", 6),
        (["red", "blue", 2, 2, 8, 8, "left", "they differ", "top-left", "top-left"], "alike", 7),
    ],
)
def test_answers_that_fit_no_wiring_lead_back_to_the_first_in_doubt(answers, words, keep):
    step = next_step(answers)
    assert isinstance(step, Contradiction)
    assert (words in step.text, step.keep) == (True, keep)


def test_going_back_asks_the_same_question_with_the_same_lights():
    asked = next_step(COUNTED)
    assert isinstance(asked, Question)
    assert asked.lights == {0: (0, 64, 0)}  # red, on LEDs that take green first
    assert next_step([*COUNTED, "top-left"]) != asked
    assert next_step(COUNTED) == asked


@pytest.mark.parametrize(
    "answers",
    [["pink"], [None], [[]], ["red", "red", "red"]]
    + [["red", "blue", *counts] for counts in ([0], [True], ["1"], [6, 4], [2, 2, 513])],
    ids=str,
)
def test_an_answer_that_was_not_offered_is_refused(answers):
    with pytest.raises(Mistake):
        next_step(answers)
