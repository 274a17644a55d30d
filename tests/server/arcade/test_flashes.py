"""The limiter, judged by a checker written from the WCAG rule, which shares no code with it."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.ordinary_play import measure, scenes
from tests.support.scene import Scene
from wallcade import Game
from wallcade.arcade.flashes import FlashLimiter
from wallcade.arcade.screens import overlays
from wallcade.kit.colors import SEAT_COLORS
from wallcade.kit.drawing.canvas import Canvas
from wallcade.kit.wall import Wall
from wallcade.runner import catalog, loading
from wallcade.runner.sound_library import SoundLibrary

DT = 1 / 60
JITTERY_SECOND = 1.1  # what a display may squeeze into one second
BLACK, WHITE, RED = (0, 0, 0), (255, 255, 255), (255, 0, 0)
SRGB_TO_XYZ = np.array(
    [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
)
seeded = settings(derandomize=True, deadline=None, max_examples=25)


def light(film):
    value = np.asarray(film) / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def changes(values, threshold):
    """[time, place]: where a value has come `threshold` back from its last peak or valley."""
    found = np.zeros(values.shape, bool)
    peak, valley, way = values[0], values[0], np.zeros(values.shape[1:])
    for tick, value in enumerate(values):
        peak, valley = np.maximum(peak, value), np.minimum(valley, value)
        up = (way <= 0) & (value - valley >= threshold)
        down = (way >= 0) & (peak - value >= threshold)
        found[tick] = up | down
        way = np.where(up, 1, np.where(down, -1, way))
        peak, valley = np.where(up, value, peak), np.where(down, value, valley)
    return found


def hue_changes(rgb):
    """[time, place]: jumps of over 0.2 in u'v' to or from a saturated red, between lit states."""
    x, y, z = np.moveaxis(rgb @ SRGB_TO_XYZ.T, -1, 0)
    uv = np.stack([4 * x, 9 * y], -1) / (x + 15 * y + 3 * z + 1e-12)[..., None]
    lit = rgb.sum(-1) > 0.02
    red = rgb[..., 0] >= 0.8 * rgb.sum(-1)
    far = np.linalg.norm(np.diff(uv, axis=0), axis=-1) > 0.2
    return far & lit[1:] & lit[:-1] & (red[1:] | red[:-1])


def flashes(rgb, dt, hue=False):
    """For each place of [time, place, rgb], the most general or red flashes in any second."""
    kinds = [
        changes(rgb @ SRGB_TO_XYZ[1], 0.1),
        changes(np.maximum(rgb[..., 0] - rgb[..., 1] - rgb[..., 2], 0) * 320, 20),
        *([hue_changes(rgb)] if hue else []),
    ]
    span = int(JITTERY_SECOND / dt) + 1
    totals = [np.cumsum(np.pad(kind, ((span, 0), (0, 0))), axis=0) for kind in kinds]
    return np.max([(total[span:] - total[:-span]).max(axis=0) for total in totals], axis=0) // 2


def wall_flashes(film, dt=DT):
    return flashes(light(film).mean(axis=(1, 2))[:, None], dt).max()


def quarter_flashes(film, dt=DT):
    halves = np.split(light(film), 2, axis=1)
    quarters = [quarter for half in halves for quarter in np.split(half, 2, axis=2)]
    return flashes(np.stack([quarter.mean(axis=(1, 2)) for quarter in quarters], 1), dt).max()


def flashing_share(film, dt=DT):
    """The share of the wall's pixels that ever flash more than 3 times in a second."""
    return (flashes(light(film).reshape(len(film), -1, 3), dt, hue=True) > 3).mean()


def limited(film, dt=DT):
    limiter = FlashLimiter(film[0].shape[1], film[0].shape[0], dt)
    return [limiter.limit(frame) for frame in film]


def untouched(film, dt=DT):
    return all(shown is frame for shown, frame in zip(limited(film, dt), film, strict=True))


def picture(mask, on=WHITE, off=BLACK):
    return np.where(mask[..., None], on, off).astype(np.uint8)


def strobe(one, other, hz=10, duty=0.5, seconds=3, dt=DT):
    return [one if tick * dt * hz % 1 < duty else other for tick in range(round(seconds / dt))]


def plain(color, size=(18, 18)):
    return np.full((size[1], size[0], 3), color, np.uint8)


def drawn(size, draw, seconds=4, dt=DT):
    film = []
    for tick in range(round(seconds / dt)):
        canvas = Canvas(*size)
        draw(canvas, tick * dt)
        film.append(canvas.pixels)
    return film


def assert_tamed(film, dt=DT, share=0.0):
    assert flashing_share(film, dt) > share or wall_flashes(film, dt) > 3, "nothing to tame"
    shown = limited(film, dt)
    assert wall_flashes(shown, dt) <= 3
    assert flashing_share(shown, dt) <= share


@pytest.mark.parametrize("hz", [1, 2, 3, 4, 10])
def test_the_checker_counts_the_flashes_of_a_strobe(hz):
    assert wall_flashes(strobe(plain(WHITE), plain(BLACK), hz)) == int(hz * JITTERY_SECOND)
    assert wall_flashes(strobe(plain((70, 70, 70)), plain(BLACK), hz)) == 0


@pytest.mark.parametrize("dt", [0.004, DT, 0.05, 0.1])
@pytest.mark.parametrize(("hz", "duty"), [(4, 0.5), (5, 0.5), (4.7, 0.48)])
def test_a_strobe_just_over_the_limit_is_held_at_any_tick(dt, hz, duty):
    assert_tamed(strobe(plain(WHITE, (6, 6)), plain(BLACK, (6, 6)), hz, duty, dt=dt), dt)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ((120, 120, 120), (150, 150, 150)),
        ((228, 228, 228), WHITE),
        (RED, (0, 148, 0)),  # these three pairs are of equal luminance
        ((157, 0, 0), (0, 0, 255)),
        (RED, (127, 127, 127)),
        ((50, 0, 0), (0, 0, 50)),
        ((90, 0, 0), BLACK),
    ],
)
def test_greys_and_reds_flash_too(one, other):
    assert_tamed(strobe(plain(one), plain(other)))


@pytest.mark.parametrize("hz", [4, 7, 13])
def test_a_sine_with_slow_edges_is_held(hz):
    greys = 140 + 25 * np.sin(np.arange(750) * 0.004 * hz * 2 * np.pi)
    assert_tamed([plain(round(grey), (8, 8)) for grey in greys], 0.004)


PATTERNS = {
    "halves": lambda x, y: x < x.max() / 2,
    "checks": lambda x, y: (x + y) % 2 == 0,
    "big checks": lambda x, y: (x // 3 + y // 3) % 2 == 0,
    "columns": lambda x, y: x % 2 == 0,
    "wide columns": lambda x, y: x // 2 % 2 == 0,
    "rows": lambda x, y: y % 2 == 0,
}


@pytest.mark.parametrize("size", [(18, 18), (32, 8), (32, 5)])
@pytest.mark.parametrize("name", PATTERNS)
def test_a_pattern_that_blinks_or_reverses_is_held_in_every_pixel(name, size):
    mask = PATTERNS[name](*np.meshgrid(range(size[0]), range(size[1])))
    assert_tamed(strobe(picture(mask), plain(BLACK, size), seconds=2))
    assert_tamed(strobe(picture(mask), picture(~mask), seconds=2))


@pytest.mark.parametrize("size", [(18, 18), (32, 8)])
def test_stripes_that_race_across_the_whole_wall_are_not_taken_for_text(size):
    x, _ = np.meshgrid(range(size[0]), range(size[1]))
    assert_tamed([picture((x + tick) % 6 < 3) for tick in range(150)])


@pytest.mark.parametrize("size", [(16, 16), (32, 8), (32, 32)])
@pytest.mark.parametrize("kind", ["colour", "black and white"])
def test_noise_is_held_in_all_but_a_speck(kind, size):
    random = np.random.default_rng(1)
    film = list(random.integers(0, 256, (240, size[1], size[0], 3), np.uint8))
    if kind == "black and white":
        film = [picture(frame[..., 0] > 127) for frame in film]
    assert_tamed(film, share=0.04)


def test_pixels_that_flash_out_of_step_are_held_once_they_litter_the_wall():
    phases = np.random.default_rng(1).random((18, 18))
    film = [picture((phases + tick * 0.004 * 5) % 1 < 0.5) for tick in range(750)]
    assert_tamed(film, 0.004, share=0.25)


def test_a_strobing_block_is_held_while_the_rest_of_the_game_goes_on():
    def draw(canvas, seconds):
        canvas.rect(3, 3, 7, 7, WHITE if seconds * 10 % 1 < 0.5 else BLACK)  # under 5%
        canvas.pixel(seconds * 8, 20, RED)

    film = drawn((32, 32), draw)
    assert_tamed(film)
    assert np.array_equal(np.array(limited(film))[:, 10:], np.array(film)[:, 10:])


def test_pixels_that_take_turns_cannot_make_the_wall_or_a_quarter_flash():
    x, y = np.meshgrid(range(32), range(32))
    for area, count in ((x >= 0, wall_flashes), ((x < 16) & (y < 16), quarter_flashes)):
        turns = [picture(area & ((x + 2 * y) % 5 == turn)) for turn in range(5)]
        film = [turns[tick // 6 % 5] * (tick % 6 < 3) for tick in range(180)]
        assert flashing_share(film) == 0
        assert count(film) > 3
        assert count(limited(film)) <= 3


colors = st.tuples(*[st.sampled_from([0, 40, 110, 180, 255])] * 3)
spans = st.tuples(st.integers(0, 24), st.integers(1, 32))


@seeded
@given(colors, colors, st.floats(0.5, 60), st.floats(0.05, 0.95), st.floats(0.004, 1))
def test_no_strobe_gets_through(one, other, hz, duty, dt):
    for tick in (dt, DT):
        film = strobe(plain(one, (4, 4)), plain(other, (4, 4)), hz, duty, dt=tick)
        assert flashing_share(limited(film, tick), tick) == 0


@seeded
@given(st.lists(st.tuples(spans, spans, colors, st.floats(1, 30)), min_size=1, max_size=6))
def test_no_heap_of_strobing_blocks_makes_the_wall_or_a_quarter_flash(blocks):
    def draw(canvas, seconds):
        for (x, width), (y, height), color, hz in blocks:
            if seconds * hz % 1 < 0.5:
                canvas.rect(x, y, width, height, color)

    shown = limited(drawn((32, 32), draw, seconds=2.5, dt=1 / 30), 1 / 30)
    assert wall_flashes(shown, 1 / 30) <= 3
    assert quarter_flashes(shown, 1 / 30) <= 3


@pytest.mark.parametrize("stop", [7, 8, 30, 75, 100])
def test_the_true_picture_is_back_soon_after_the_flashing_stops(stop):
    still = np.random.default_rng(stop).integers(0, 256, (18, 18, 3), np.uint8)
    film = strobe(plain(WHITE), plain(BLACK), hz=30)[:stop] + [still] * 120
    assert all(frame is still for frame in limited(film)[stop + round(1.2 / DT) :])


def test_frames_are_neither_changed_nor_kept():
    film = strobe(plain(WHITE), plain(BLACK))
    limiter, reused, shown = FlashLimiter(18, 18, DT), plain(BLACK), []
    for frame in film:
        reused[:] = frame
        result = limiter.limit(reused)
        assert np.array_equal(reused, frame)
        shown.append(result.copy())
        result[:] = 99
    assert np.array_equal(shown, limited(film))


@pytest.mark.parametrize("size", [(1, 1), (2, 3), (60, 1), (1, 60), (512, 512)])
def test_a_wall_of_any_size_is_limited(size):
    shown = limited([plain(WHITE, size), plain(BLACK, size)] * 5)
    assert sum(not np.array_equal(*pair) for pair in pairwise(shown)) == 5  # after the first


@pytest.mark.parametrize("dt", [0.004, DT, 0.1, 1])
@pytest.mark.parametrize("hz", [0.2, 2, 2.4])
def test_cuts_and_slow_blinking_are_untouched(dt, hz):
    assert untouched(strobe(plain(RED), plain(WHITE), hz, seconds=4, dt=dt), dt)


@pytest.mark.parametrize("size", [(8, 8), (16, 16), (32, 8), (64, 64)])
def test_dots_balls_and_snakes_are_untouched(size):
    def bounce(distance, side):
        return abs(distance % (2 * side) - side)

    def draw(canvas, seconds):
        width, height = size
        canvas.disc(bounce(seconds * 17, width), bounce(seconds * 11, height), width / 16, WHITE)
        for part in range(width):
            y, x = divmod(int(seconds * 12) + part, width)
            canvas.pixel(width - 1 - x if y % 2 else x, y % height, RED)

    assert untouched(drawn(size, draw))


@pytest.mark.parametrize(("side", "ball"), [(8, 1), (16, 1), (16, 2), (18, 2)])
@pytest.mark.parametrize("slope", [0, 1])
def test_a_dot_that_laps_the_wall_several_times_a_second_is_untouched(side, ball, slope):
    def draw(canvas, seconds):
        x = round(seconds / DT) % side
        canvas.rect(x, x * slope, ball, ball, WHITE)

    film = drawn((side, side), draw)
    assert flashing_share(film) > 0.04
    assert untouched(film)


@pytest.mark.parametrize("dt", [DT, 0.05, 0.1])
@pytest.mark.parametrize("size", [(12, 12), (16, 16), (18, 18), (32, 8), (64, 48)])
@pytest.mark.parametrize("color", [WHITE, RED, SEAT_COLORS[0]])
def test_captions_are_untouched(size, color, dt):
    def draw(canvas, seconds):
        text = "Scan to play. Best today 1080 Mohammed wins! Game over"
        overlays.caption(canvas, Wall(*size), text, seconds, color)

    film = drawn(size, draw, seconds=15, dt=dt)
    assert untouched(film, dt)


def test_a_cut_from_a_large_caption_is_untouched():
    def draw(canvas, seconds):
        if seconds % 2 < 1.9:
            overlays.caption(canvas, Wall(128, 128), "Scan to play", seconds, WHITE)
        else:
            canvas.fill(WHITE)

    assert untouched(drawn((128, 128), draw))


@pytest.mark.parametrize("name", catalog.installed())
def test_the_built_in_games_and_the_arcades_screens_are_untouched(name):
    wall = Wall(18, 18)
    game = loading.load(catalog.installed()[name], wall, SoundLibrary())
    films = scenes(game, wall, seed=0)
    touched = {scene: measure(film, wall, seconds=20).touched for scene, film in films.items()}
    assert touched == {"bots": 0, "attract": 0, "visitors": 0}


def test_the_cup_that_drops_on_a_win_is_untouched_where_it_is_drawn_large():
    wall = Wall(32, 32)
    game = loading.load(catalog.installed()["pong"], wall, SoundLibrary())
    assert measure(scenes(game, wall, seed=0)["visitors"], wall, seconds=20).touched == 0


def test_a_thin_outline_of_leds_on_a_large_grid_cannot_strobe():
    outline = Wall(128, 128, ((1, 1, 126, 126),)).shape

    class Strobe(Game):
        def draw(self, canvas):
            canvas.pixels[self.wall_shape().mask] = 255 * (round(self.time / 0.05) % 2)

    scene = Scene(Strobe, shape=outline)
    scene.join("ann")
    scene.until("play")
    levels = []
    for _ in range(20):
        levels.append(scene.step().frame[0, 0, 0] > 127)
    assert 0 < np.count_nonzero(np.diff(levels)) <= 6
