import numpy as np
import pytest

from wallcade import Sprite, TitleCard
from wallcade.arcade import results
from wallcade.arcade.results import RESULTS_S
from wallcade.arcade.screens import countdown, overlays, title, wall_text
from wallcade.arcade.screens.wipe import WIPE_S, wipe
from wallcade.games.cards import PONG
from wallcade.kit.colors import GOLD, SEAT_COLORS, WHITE, dim
from wallcade.kit.drawing.canvas import Canvas
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import Phrasebook
from wallcade_shared.protocol import Seated

BLUE = SEAT_COLORS[0]


def winner(name):
    return Seated(0, name, BLUE, 5, False)


def white(frame):
    return (frame == WHITE).all(axis=-1)


@pytest.mark.parametrize("size", [(4, 5), (8, 8), (32, 8), (18, 18), (32, 32)])
def test_the_countdown_hides_no_player_wherever_they_start(size):
    for x, y in np.ndindex(size):
        canvas = Canvas(*size)
        canvas.pixel(x, y, BLUE)
        shown = countdown.draw(canvas.pixels, Wall(canvas.width, canvas.height), 3)
        assert shown[y, x].tolist() == list(BLUE)
        assert white(shown).any()


def test_the_rings_round_a_player_are_seen_beside_the_digit_and_do_not_break_it():
    canvas = Canvas(18, 18)
    alone = white(countdown.draw(canvas.pixels, Wall(canvas.width, canvas.height), 3))
    canvas.fill(dim(BLUE, 0.5))
    shown = countdown.draw(canvas.pixels, Wall(canvas.width, canvas.height), 3)
    assert np.array_equal(white(shown), alone)
    assert (shown[~alone] == shown[0, 0]).all()


@pytest.mark.parametrize("size", [(8, 8), (18, 18), (32, 32), (64, 64)])
@pytest.mark.parametrize("name", ["Al", "Nimble Crab", "Wilhelmina Mumms", "W" * 16, "ليلى"])
def test_the_last_letter_about_the_winner_is_seen_before_the_results_end(size, name):
    wall = Wall(*size)
    text = results.winner_text(wall, Phrasebook(), winner(name))

    def film(words):
        for seconds in np.arange(0, RESULTS_S, 0.1):
            canvas = Canvas(*size)
            overlays.caption(canvas, wall, words, seconds, BLUE)
            yield canvas.pixels

    assert not wall_text.unwritable(wall, text)
    assert not all(map(np.array_equal, film(text), film(text[:-1] + "8")))


def test_a_long_name_is_kept_at_the_cost_of_the_verb():
    said = [
        results.winner_text(Wall(18, 18), Phrasebook(), winner(name))
        for name in ("Nimble Crab", "Alexandra Petrov", "W" * 16)
    ]
    assert said == ["Nimble Crab wins", "Alexandra Petrov", "Player 1 wins"]


def test_every_seats_colour_shows_through_the_digit_and_a_red_ball_does_not():
    def covers(color):
        canvas = Canvas(18, 18)
        canvas.fill(color)
        return not white(countdown.draw(canvas.pixels, Wall(canvas.width, canvas.height), 3)).any()

    assert [color for color in SEAT_COLORS if not covers(color)] == []
    assert not covers((255, 0, 0))


@pytest.mark.parametrize(("size", "cup"), [((8, 8), False), ((32, 8), False), ((18, 18), True)])
def test_the_winner_gets_a_cup_where_it_fits_over_their_name(size, cup):
    frame = results.draw(Canvas(*size).pixels, Wall(*size), "Al wins", [BLUE], 2)
    assert ((frame == GOLD).all(axis=-1).sum() > 20) == cup


def test_in_a_tie_each_side_of_the_cup_glows_in_one_winners_colour():
    frame = results.draw(Canvas(32, 32).pixels, Wall(32, 32), "Tie", [(0, 0, 255), (0, 255, 0)], 2)
    left, right = (frame[:20, side].sum(axis=(0, 1)) for side in (slice(8), slice(24, 32)))
    assert (left.argmax(), right.argmax()) == (2, 1)


@pytest.mark.parametrize(
    ("size", "scale"), [((16, 16), 1), ((18, 18), 1), ((32, 32), 2), ((64, 32), 2), ((32, 64), 2)]
)
@pytest.mark.parametrize("name", ["Pong", "A very long name", "Überall"])
def test_a_title_card_shows_all_its_art_above_its_name(size, scale, name):
    card = TitleCard(Sprite.from_array(np.ones((11, 16))), GOLD)
    frame = title.title_frame(Wall(*size), card, name, 0.5)
    art_rows, name_rows = (np.argwhere((frame == c).all(axis=-1))[:, 0] for c in (WHITE, GOLD))
    assert art_rows.max() < name_rows.min()
    assert len(art_rows) == 11 * 16 * scale**2 or name == "Überall"  # its accent takes rows


def test_a_title_cards_art_moves():
    first, second = (title.title_frame(Wall(32, 32), PONG, "Pong", at) for at in (0, 1))
    assert not np.array_equal(first, second)


def test_a_low_wall_has_no_room_for_art():
    assert title.art_rows(Wall(32, 8), "Pong") == 0


def test_a_wipe_uncovers_the_next_game_from_the_left():
    old, new = Canvas(18, 18), Canvas(18, 18)
    new.fill(WHITE)
    shown = [white(wipe(old.pixels, new.pixels, WIPE_S * part)) for part in (0, 0.5, 1)]
    assert [(each[9, 0], each[9, 17]) for each in shown] == [(0, 0), (1, 0), (1, 1)]
