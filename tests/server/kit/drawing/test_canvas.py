"""The canvas and sprites."""

from itertools import groupby

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from wallcade import Canvas, Sprite

RED, WHITE = (255, 0, 0), (255, 255, 255)
quick = settings(derandomize=True, deadline=None, max_examples=150, database=None)
eighths = st.integers(-64, 128).map(lambda n: n / 8)


def art(canvas):
    return " ".join("".join(".#"[int(dot.any())] for dot in row) for row in canvas.pixels)


def light(canvas):
    """What the LEDs give, in pixels of full red, at a gamma of 2."""
    return ((canvas.pixels[..., 0] / 255) ** 2).sum()


def test_a_pixel_is_the_square_that_holds_the_point():
    canvas = Canvas(3, 2)
    for x, y in [(2.9, 1.9), (-0.5, 0), (0, -1), (3, 0), (0, 2), (float("nan"), 0)]:
        canvas.pixel(x, y, RED)
    assert art(canvas) == "... ..#"


@pytest.mark.parametrize(
    "draw",
    [
        lambda canvas, color: canvas.fill(color),
        lambda canvas, color: canvas.pixel(0, 0, color),
        lambda canvas, color: canvas.line(0, 0, 0, 0, color),
        lambda canvas, color: canvas.rect(0, 0, 1, 1, color),
        lambda canvas, color: canvas.disc(0.5, 0.5, 0.5, color),
        lambda canvas, color: canvas.sprite(Sprite("#"), 0, 0, color),
        lambda canvas, color: canvas.text("E", 0, 0, color),
    ],
)
def test_every_shape_clamps_a_colour_and_explains_a_wrong_one(draw):
    canvas = Canvas(1, 1)
    draw(canvas, (300, -4, 12.7))
    assert canvas.pixels[0, 0].tolist() == [255, 0, 12]
    for wrong in ["red", (1, 2), None]:
        with pytest.raises(TypeError, match=r"A colour must be \(r, g, b\)"):
            draw(canvas, wrong)


def test_a_line_joins_its_ends():
    canvas = Canvas(4, 2)
    canvas.line(3, 1, 0, 0, RED)
    assert art(canvas) == "##.. ..##"


def test_an_enormous_shape_costs_only_what_shows():
    for shape, where in [
        (Canvas.line, (-1e12, 0, 1e12, 0)),
        (Canvas.rect, (-1e12, -1e12, 2e12, 2e12)),
        (Canvas.disc, (0, 0, 1e12)),
    ]:
        canvas = Canvas(4, 1)
        shape(canvas, *where, RED)
        assert art(canvas) == "####"


@quick
@given(eighths, eighths, eighths, eighths)
def test_clipping_changes_nothing_that_shows(x, y, a, b):
    for draw in [
        lambda canvas, at: canvas.line(x + at, y + at, a + at, b + at, RED),
        lambda canvas, at: canvas.rect(x + at, y + at, a, b, RED),
        lambda canvas, at: canvas.disc(x + at, y + at, a / 2, RED),
        lambda canvas, at: canvas.sprite(Sprite("##.\n.##"), x + at, y + at),
        lambda canvas, at: canvas.text("Hi", x + at, y + at),
    ]:
        small, large = Canvas(8, 6), Canvas(48, 48)
        draw(small, 0)
        draw(large, 16)
        assert np.array_equal(small.pixels, large.pixels[16:22, 16:24])


@quick
@given(st.floats(0, 4), st.floats(0, 4), st.floats(0, 4), st.floats(0, 4))
def test_a_rectangle_gives_the_same_light_wherever_it_is(x, y, width, height):
    canvas = Canvas(8, 8)
    canvas.rect(x, y, width, height, RED)
    assert light(canvas) == pytest.approx(width * height, abs=0.06)


def test_a_ball_stays_about_as_bright_between_pixels():
    for x, y in [(3.5, 3.5), (3.75, 3.5), (4, 3.5), (3.8, 3.8), (4, 4)]:
        canvas = Canvas(8, 8)
        canvas.disc(x, y, 0.5, RED)
        assert light(canvas) == pytest.approx(1, abs=0.2)


def test_text_is_aligned_and_scaled():
    for align, columns in [("left", [6, 7, 8]), ("center", [4, 5, 6]), ("right", [3, 4, 5])]:
        canvas = Canvas(12, 5)
        canvas.text(8, 6, 0, align=align)
        assert canvas.pixels.any(axis=(0, 2)).nonzero()[0].tolist() == columns
    assert canvas.text_width(88, scale=2) == 14


def test_only_text_that_does_not_fit_scrolls():
    def at(text, seconds):
        canvas = Canvas(9, 5)
        canvas.scroll(text, seconds, 0)
        return art(canvas)

    assert at("HI", 0) == at("HI", 1)
    assert at("HELLO", 0) != at("HELLO", 1)
    assert all("#" in at("HELLO", tenths / 10) for tenths in range(50))


def test_a_sprite_is_tinted_and_lets_the_background_through():
    canvas = Canvas(3, 1)
    canvas.fill((0, 0, 9))
    canvas.sprite(Sprite("r.#", {"r": RED}), 0, 0, (100, 200, 0))
    assert canvas.pixels[0].tolist() == [[100, 0, 0], [0, 0, 9], [100, 200, 0]]


def test_the_indentation_round_a_sprite_is_not_part_of_it():
    sprite = Sprite("""
        .#.
        ###
    """)
    assert (sprite.width, sprite.height) == (3, 2)


def test_a_sprite_from_a_png_keeps_its_transparency(tmp_path):
    Image.new("RGBA", (1, 1), (255, 0, 0, 51)).save(tmp_path / "ghost.png")
    canvas = Canvas(1, 1)
    canvas.fill((0, 0, 100))
    canvas.sprite(Sprite.load(tmp_path / "ghost.png"), 0, 0)
    assert canvas.pixels[0, 0].tolist() == [51, 0, 80]


def test_a_sprite_clamps_its_colours_as_the_canvas_does():
    canvas = Canvas(1, 1)
    canvas.sprite(Sprite("r", {"r": (300, -4, 12.7)}), 0, 0, WHITE)
    assert canvas.pixels[0, 0].tolist() == [255, 0, 12]


@pytest.mark.parametrize(
    ("x", "options", "rows"),
    [
        (0, {"flip": True}, "###. ..#. .... ...."),
        (0, {"turns": 1}, "##.. .#.. .#.. ...."),
        (0, {"turns": -1}, "#... #... ##.. ...."),
        (0, {"turns": 2, "flip": True}, "#... ###. .... ...."),
        (-1, {"scale": 2}, "#### #### #... #..."),
        (0, {"scale": 10**6}, "#### #### #### ####"),
        (9, {"scale": 2}, ".... .... .... ...."),
        (-9, {"scale": 2.0}, ".... .... .... ...."),
    ],
)
def test_a_sprite_scales_flips_and_turns(x, options, rows):
    canvas = Canvas(4, 4)
    canvas.sprite(Sprite("###\n#.."), x, 0, **options)
    assert ["".join(".#"[int(p.any())] for p in row) for row in canvas.pixels] == rows.split()


@pytest.mark.parametrize("scale", [0, -1, 1.5])
def test_a_scale_that_is_not_a_whole_number_from_one_is_explained(scale):
    with pytest.raises(ValueError, match="whole number, 1 or more"):
        Canvas(4, 4).sprite(Sprite("#"), 0, 0, scale=scale)
    with pytest.raises(ValueError, match="whole number, 1 or more"):
        Canvas(4, 4).text("A", 0, 0, scale=scale)


@pytest.mark.parametrize(
    ("box", "rows"),
    [
        ((0, 0, 4, 3), "#### #..# ####"),
        ((1, 0, 1, 3), ".#.. .#.. .#.."),
        ((0, 1, 3, 1), ".... ###. ...."),
        ((1, 1, 0, 2), ".... .... ...."),
    ],
)
def test_an_outline_is_the_edge_of_a_rectangle(box, rows):
    canvas = Canvas(4, 3)
    canvas.outline(*box, RED)
    assert art(canvas) == rows


def test_a_ring_is_hollow():
    canvas = Canvas(7, 7)
    canvas.ring(3.5, 3.5, 3, RED)
    assert canvas.pixels[3, :, 0].tolist() == [255, 0, 0, 0, 0, 0, 255]


def test_a_fading_ring_does_not_darken_the_ground():
    canvas = Canvas(7, 7)
    canvas.fill((90, 90, 90))
    canvas.ring(3.5, 3.5, 3, (20, 0, 0))
    assert (canvas.pixels == 90).all()


def test_glows_add_up_without_wrapping_round():
    canvas = Canvas(5, 1)
    for _ in range(2):
        canvas.glow(2.5, 0.5, 2, (200, 0, 0))
    assert canvas.pixels[0, :, 0].tolist() == [0, 198, 255, 198, 0]


def test_a_gradient_runs_from_one_colour_to_the_other():
    down, across = Canvas(3, 3), Canvas(3, 3)
    down.gradient(0, 0, 3, 3, (0, 0, 0), (200, 0, 0))
    across.gradient(0, 0, 3, 3, (0, 0, 0), (200, 0, 0), across=True)
    assert down.pixels[:, 1, 0].tolist() == across.pixels[1, :, 0].tolist() == [0, 100, 200]


@quick
@given(eighths, eighths, eighths, eighths)
def test_clipping_changes_no_light_that_shows(x, y, a, b):
    for draw in [
        lambda canvas, at: canvas.ring(x + at, y + at, a, RED, width=b / 4),
        lambda canvas, at: canvas.glow(x + at, y + at, a, RED),
        lambda canvas, at: canvas.gradient(x + at, y + at, a, b, RED, WHITE),
        lambda canvas, at: canvas.paragraph("A B", x + at, y + at, a, b),
    ]:
        small, large = Canvas(8, 6), Canvas(48, 48)
        draw(small, 0)
        draw(large, 16)
        assert np.array_equal(small.pixels, large.pixels[16:22, 16:24])


@pytest.mark.parametrize(
    ("size", "rows"),
    [((7, 4), ".##.... .##.... ...##.. ...##.."), ((2, 3), "#. .# .."), ((1, 1), "#")],
)
def test_a_small_canvas_is_fitted_in_whole_steps(size, rows):
    small, canvas = Canvas(2, 2), Canvas(*size)
    small.line(0, 0, 1, 1, RED)
    canvas.fit(small)
    assert art(canvas) == rows


def written(text, width, height, **options):
    canvas = Canvas(width, height)
    canvas.paragraph(text, 0, 0, width, height, **options)
    return canvas


def test_a_paragraph_breaks_at_spaces():
    lines = Canvas(9, 11)
    lines.text("GO", 0, 0)
    lines.text("UP", 0, 6)
    assert art(written("go up", 9, 11, align="left")) == art(lines)


@pytest.mark.parametrize(("side", "height"), [(8, 5), (11, 7), (15, 10), (22, 15)])
def test_a_paragraph_takes_the_tallest_letters_that_fit(side, height):
    assert written("GO", side, side).pixels.any(axis=(1, 2)).sum() == height


@pytest.mark.parametrize(
    ("text", "size", "pages"),
    [
        (
            "What has many keys but cannot open a single lock, and is heavy to carry?",
            (64, 17),
            ["What has many keys but cannot open a single", "lock, and is heavy to carry?"],
        ),
        ("a hippopotamus sat", (32, 11), ["a hippopo-", "tamus sat"]),
    ],
)
def test_a_long_paragraph_turns_pages_and_starts_again(text, size, pages):
    def lit(words, seconds=0):
        canvas = Canvas(*size)
        canvas.paragraph(words, 0, 0, *size, seconds=seconds)
        return canvas.pixels.tobytes()

    shown = [picture for picture, _ in groupby(lit(text, step / 4) for step in range(48))]
    assert shown[:3] == [*map(lit, pages), lit(pages[0])]


def test_a_paragraph_that_cannot_fit_scrolls_inside_its_box():
    frames = []
    for seconds in (0.5, 1):
        canvas = Canvas(20, 9)
        canvas.paragraph("Unbreakable", 5, 2, 10, 5, seconds=seconds)
        assert canvas.pixels.sum() == canvas.pixels[2:7, 5:15].sum() > 0
        frames.append(art(canvas))
    assert frames[0] != frames[1]


def test_the_large_face_tells_every_character_apart():
    def large(character):
        canvas = Canvas(12, 7)
        canvas.text(character, 0, 0, large=True)
        return art(canvas)

    characters = "ABCDEFGHIJKLMNPQRSTUVWXYZ0123456789 .,:!?+-♥"
    assert len({large(character) for character in characters}) == len(characters)
    assert large("e") == large("E")


@pytest.mark.parametrize(("x", "y"), [(20.3, 14.9), (-2.5, 3.1), (39.5, 29.5)])
@pytest.mark.parametrize("radius", [4.0, 9.37, 60])
def test_a_large_disc_has_the_pixels_that_a_loop_would_give_it(monkeypatch, x, y, radius):
    pictures = []
    for largest_looped in (0, 10**6):
        monkeypatch.setattr("wallcade.kit.drawing.canvas.SMALL_DISC_PX2", largest_looped)
        canvas = Canvas(40, 30)
        canvas.gradient(0, 0, 40, 30, (255, 0, 90), (0, 255, 91))
        canvas.disc(x, y, radius, (200, 10, 255))
        pictures.append(canvas.pixels.tobytes())
    assert pictures[0] == pictures[1]
