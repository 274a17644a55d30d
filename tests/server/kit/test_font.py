"""The pixel font."""

import string

import numpy as np
import pytest

from wallcade import Canvas
from wallcade.kit.font import GLYPHS, HEIGHT, can_write, render, render_tall


def test_letters_stand_one_pixel_apart():
    rows = ["".join(".#"[int(dot)] for dot in row) for row in render("Hi!")]
    assert rows == [
        "#.#.###.#",
        "#.#..#..#",
        "###..#..#",
        "#.#..#...",
        "#.#.###.#",
    ]


def test_no_two_characters_look_alike():
    assert len({glyph.tobytes() for glyph in GLYPHS.values()}) == len(GLYPHS)
    assert {len(glyph) for glyph in GLYPHS.values()} == {HEIGHT}


def test_digits_share_a_width_so_that_a_score_does_not_jiggle():
    assert {render(digit).shape[1] for digit in string.digits} == {3}


def test_it_writes_what_a_notice_needs():
    assert can_write(string.ascii_letters + string.digits + " .,:;!?'\"-+=/()%&@#")


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("Zoe\u0308 søren", "ZOË SØREN"),
        ("Straße", "STRASSE"),
        ("it\u2019s \u2013 so\u2026", "IT'S - SO..."),
        ("a\tb\nc\u00a0d", "A B C D"),
        ("\u2764\ufe0f", "♥"),
        ("\ufeffa\u200bb\u00ad", "AB"),
        ("Æble œuf", "AEBLE OEUF"),
    ],
)
def test_text_as_people_type_it_is_written_plainly(typed, plain):
    assert can_write(typed)
    assert np.array_equal(render(typed), render(plain))


def test_an_unknown_character_is_a_question_mark():
    assert not can_write("蛇")
    assert np.array_equal(render("蛇"), render("?"))


def test_scale_enlarges_each_pixel():
    assert np.array_equal(render("K", 3), np.kron(render("K"), np.ones((3, 3))))
    assert render("", 2).shape == (2 * HEIGHT, 0)


def test_it_writes_greek_cyrillic_and_money():
    alphabets = [*range(0x3B1, 0x3CA), *range(0x430, 0x460), 0x491]
    assert can_write("".join(map(chr, alphabets)) + "¡¿$€£¥¢₹₽₩₺₴")


def test_accents_stand_clear_of_letters_that_keep_their_shapes():
    rows = ["".join(".#"[int(dot)] for dot in row) for row in render_tall("üéç")]
    assert rows == [
        "......#....",
        "#.#..#.....",
        "...........",
        "#.#.###..##",
        "#.#.#...#..",
        "#.#.##..#..",
        "#.#.#...#..",
        "###.###..##",
        ".........#.",
        "........##.",
    ]


@pytest.mark.parametrize("text", ["", "...", "Plain text, 123!", "Γειά"])
def test_text_that_needs_no_accents_is_five_rows_high(text):
    assert np.array_equal(render_tall(text), render(text))


def test_a_letter_is_shortened_so_that_its_accent_fits_the_line():
    rows = ["".join(".#"[int(dot)] for dot in row) for row in render("añoüç")]
    assert rows == [
        ".#...###...#..#.#..##",
        "#.#.......#.#.....#..",
        "###.####..#.#.#.#.#..",
        "#.#.#...#.#.#.#.#..##",
        "#.#.#...#..#..###..#.",
    ]


ALPHABETS = {  # the accented letters of each
    "Czech and Slovak": "áäčďéěíĺľňóôŕřšťúůýž",
    "French": "àâçéèêëîïôùûüÿ",
    "Hungarian": "áéíóöőúüű",
    "Latvian and Lithuanian": "āąčēęėģīįķļņšūųž",
    "Nordic": "åäöøðáéíóúý",
    "Polish": "ąćęłńóśźż",
    "Portuguese and Spanish": "áàâãçéêíñóôõúü",
    "Romanian": "ăâîșț",
    "Romanian, as it is often typed": "ăâîşţ",
    "Turkish and Maltese": "çğİöşüċġħż",
    "Cyrillic": "иуйёїўѓќ",
}
WAYS_TO_WRITE = {
    "text": lambda canvas, text: canvas.text(text, 0, 0),
    "large": lambda canvas, text: canvas.text(text, 0, 0, large=True),
    "scroll": lambda canvas, text: canvas.scroll(text, 0, 0),
    "paragraph": lambda canvas, text: canvas.paragraph(text, 0, 0, 16, 5),
    "large paragraph": lambda canvas, text: canvas.paragraph(text, 0, 0, 16, 7),
    "paragraph that scrolls": lambda canvas, text: canvas.paragraph(text * 9, 0, 0, 16, 5),
}


@pytest.mark.parametrize("way", WAYS_TO_WRITE)
@pytest.mark.parametrize("language", ALPHABETS)
def test_no_two_letters_of_an_alphabet_look_alike_even_at_the_top_of_a_wall(language, way):
    drawn = {}
    for letter in string.ascii_lowercase + ALPHABETS[language]:
        canvas = Canvas(16, 7)
        WAYS_TO_WRITE[way](canvas, letter)
        drawn.setdefault(canvas.pixels.tobytes(), []).append(letter)
    alike = [letters for letters in drawn.values() if len(letters) > 1]
    assert alike == []


@pytest.mark.parametrize("large", [False, True])
def test_accents_take_no_more_room_than_their_letters(large):
    canvas, height = Canvas(120, 20), 14 if large else 10
    canvas.text("Ñüçí", 0, 3, scale=2, large=large)
    rows, columns = np.nonzero(canvas.pixels.any(axis=2))
    assert (rows.min(), rows.max()) == (3, 3 + height - 1)
    assert columns.max() < canvas.text_width("Ñüçí", scale=2, large=large)
    assert canvas.text_width("Ñüç", large=large) == canvas.text_width("Nuc", large=large)


def test_flat_accents_keep_a_cedilla():
    assert np.array_equal(render_tall("ç", flat=True), render("ç"))
