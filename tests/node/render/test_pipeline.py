import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wallcade_node import OutputSettings, StripSettings
from wallcade_node.render.pipeline import Pipeline

sides = st.integers(1, 70)
seeded = settings(derandomize=True, deadline=None, max_examples=60)


def drawn(*rows):
    values = [[0 if cell == "." else int(cell) for cell in row] for row in rows]
    return np.array(values, np.uint8)[:, :, None].repeat(3, axis=2)


def through(output_settings, frame):
    pipeline = Pipeline(output_settings, frame.shape[1], frame.shape[0])
    pixels = pipeline.pixels(frame)
    assert (pixels.shape, pixels.dtype) == (pipeline.shape, np.uint8)
    return pixels


@pytest.mark.parametrize(("wiring", "order"), [("rows", "123456789"), ("serpentine", "123654789")])
def test_the_wire_starts_at_the_top_left(wiring, order):
    leds = through(StripSettings(wiring=wiring, gamma=1), drawn("123", "456", "789"))
    assert "".join(map(str, leds[:, 0])) == order


@pytest.mark.parametrize(
    ("keys", "rows"),
    [
        ({"region": (1, 0, 2, 2)}, ["23", "56"]),
        ({"region": (2, 1, 2, 2)}, ["6.", ".."]),
        ({"region": (7, 7, 1, 1)}, ["."]),
        ({"rotation": 90}, ["41", "52", "63"]),
        ({"rotation": 270}, ["36", "25", "14"]),
        ({"mirror": True}, ["321", "654"]),
    ],
)
def test_an_output_shows_its_region_turned_its_way(keys, rows):
    assert np.array_equal(through(OutputSettings(**keys), drawn("123", "456")), drawn(*rows))


def test_skipped_leds_stay_dark():
    leds = through(StripSettings(skip=(0, (2, 3)), gamma=1), drawn("12"))
    assert leds[:, 0].tolist() == [0, 1, 0, 0, 2]


def test_a_small_wall_grows_by_a_whole_factor_and_is_centred():
    pixels = through(OutputSettings(width=5, height=4), drawn("12"))
    assert np.array_equal(pixels, drawn(".....", "1122.", "1122.", "....."))


def test_a_large_wall_shrinks_in_proportion():
    pixels = through(OutputSettings(width=2, height=3), drawn("1..3", "...2"))
    assert np.array_equal(pixels, drawn("..", "13", ".."))


@seeded
@given(sides, sides, sides, sides, st.integers(0))
def test_no_fitting_loses_a_lone_pixel(width, height, out_width, out_height, cell):
    frame = np.zeros((height, width, 3), np.uint8)
    frame.reshape(-1, 3)[cell % (width * height)] = (255, 0, 9)
    pixels = through(OutputSettings(width=out_width, height=out_height), frame)
    assert pixels.max(axis=(0, 1)).tolist() == [255, 0, 9]


def test_strips_get_gamma_and_then_brightness():
    frame = np.array([[[0, 128, 255]]], np.uint8)
    assert through(StripSettings(), frame).tolist() == [[0, 56, 255]]
    assert through(StripSettings(brightness=0.25), frame).tolist() == [[0, 14, 64]]


@seeded
@given(st.integers(324, 25_000), st.integers(0, 1000))
def test_the_current_stays_under_the_limit_and_is_not_wasted(limit, seed):
    frame = np.random.default_rng(seed).integers(0, 256, (18, 18, 3), np.uint8)
    free = through(StripSettings(), frame)
    limited = through(StripSettings(max_milliamps=limit), frame)
    free_ma, limited_ma = (324 + int(leds.sum()) * 20 / 255 for leds in (free, limited))
    assert min(limit, free_ma) - 324 * 3 * 20 / 255 <= limited_ma <= limit
    assert free_ma > limit or np.array_equal(free, limited)


@pytest.mark.parametrize("kind", [OutputSettings, StripSettings])
def test_white_balance_scales_each_colour_after_gamma(kind):
    frame = np.array([[[255, 255, 255], [51, 153, 255]]], np.uint8)
    pixels = through(kind(gamma=2, brightness=0.8, white_balance=(1, 0.5, 0.25)), frame)
    assert pixels.reshape(-1, 3).tolist() == [[204, 102, 51], [8, 37, 51]]
