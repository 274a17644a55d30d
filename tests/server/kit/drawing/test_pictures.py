"""Sprites from arrays and sheets, tile maps, animations and title cards."""

import numpy as np
import pytest
from PIL import Image

from wallcade import Animation, Canvas, Game, Sprite, TileMap, TitleCard
from wallcade.kit.drawing.animation import title_card_of

RED = (255, 0, 0)


def drawn(sprite, ground=(0, 0, 0)):
    canvas = Canvas(sprite.width, sprite.height)
    canvas.fill(ground)
    canvas.sprite(sprite, 0, 0)
    return canvas.pixels


def art(sprite):
    return " ".join("".join(".#"[int(dot.any())] for dot in row) for row in drawn(sprite))


@pytest.mark.parametrize(
    ("pixels", "shown"),
    [
        ([[True, False]], [[255, 255, 255], [0, 0, 100]]),
        ([[(300, 0, 0), (0, 0, 0)]], [[255, 0, 0], [0, 0, 100]]),
        ([[(255, 0, 0, 51), (0, 0, 0, 255)]], [[51, 0, 80], [0, 0, 0]]),
    ],
)
def test_an_array_may_be_a_mask_or_colours_with_or_without_alpha(pixels, shown):
    assert drawn(Sprite.from_array(pixels), (0, 0, 100))[0].tolist() == shown


def test_a_character_may_be_partly_clear():
    assert drawn(Sprite("r", {"r": (*RED, 51)}), (0, 0, 100))[0, 0].tolist() == [51, 0, 80]


def test_a_sheet_splits_in_reading_order():
    assert [art(sprite) for sprite in Sprite("#..#\n##..").split(2, 1)] == ["#.", ".#", "##", ".."]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Sprite("..\n.r", {"r": "red"}), r"Row 2 has 'r'.*'red'.*Make that \(r, g, b\)"),
        (lambda: Sprite("r", {"r": (1, 2)}), "Row 1 has 'r'"),
        (lambda: Sprite(["##", "##"]), "Join rows"),
        (lambda: Sprite("###").split(2, 1), "3x1 does not split into 2x1"),
        (lambda: Sprite.from_array(np.zeros(4)), r"not \(4,\)"),
        (lambda: TileMap("#\nx", {"#": RED}), "Row 2 has 'x', which is not a tile. Add it"),
        (lambda: TileMap("ab", {"a": Sprite("#"), "b": Sprite("##")}), "'b'.*Make it 1x1"),
        (lambda: TileMap("#", {"#": RED}).__setitem__((-1, 0), "#"), "off the map"),
        (lambda: Animation([]), "a list of sprites"),
        (lambda: Animation([Sprite("#")], 0), "above 0"),
        (lambda: TitleCard("###"), "a Sprite or an Animation"),
    ],
)
def test_a_mistake_says_where_it_is_and_how_to_mend_it(make, words):
    with pytest.raises((TypeError, ValueError, IndexError), match=words):
        make()


def test_a_tile_map_draws_a_tile_for_each_character():
    assert art(TileMap("a.\nba", {"a": Sprite("#.\n.#"), "b": RED})) == "#... .#.. ###. ##.#"


def test_a_changed_tile_shows_at_the_next_drawing():
    maze = TileMap("##", {"#": RED})
    assert art(maze) == "##"
    maze[0, 0] = "."
    assert art(maze) == ".#"
    assert [maze[x, 0] for x in range(-1, 3)] == ["", ".", "#", ""]


def test_an_animation_goes_round():
    animation = Animation(Sprite("#..#").split(2, 1), 0.5)
    assert [art(animation.at(at)) for at in (0, 0.6, 1.1, -0.1)] == ["#.", ".#", "#.", ".#"]


def test_a_gif_keeps_its_timing_and_transparency(tmp_path):
    first, second = (Image.new("RGBA", (2, 1)) for _ in range(2))
    first.putpixel((0, 0), (*RED, 255))
    second.putpixel((1, 0), (*RED, 255))
    path = tmp_path / "blink.gif"
    first.save(path, save_all=True, append_images=[second], duration=[100, 400], disposal=2)
    animation = Animation.load(path)
    assert animation.seconds == 0.5
    assert drawn(animation.at(0.05), (0, 0, 9)).tolist() == [[[255, 0, 0], [0, 0, 9]]]
    assert drawn(animation.at(0.45), (0, 0, 9)).tolist() == [[[0, 0, 9], [255, 0, 0]]]


def test_an_animation_can_be_filmed_from_a_function():
    animation = Animation.drawn(lambda canvas, seconds: canvas.pixel(seconds, 0, RED), 2, 1, 2)
    assert [art(animation.at(seconds)) for seconds in (0.5, 1.5)] == ["#.", ".#"]


def test_a_title_card_is_found_by_its_type_and_not_by_its_name():
    class Old(Game):
        card = title_card = "ace of spades"

    class New(Old):
        anything = TitleCard(Sprite("#"))

    assert title_card_of(Old) is None
    assert title_card_of(type("Child", (New,), {})) is New.anything
