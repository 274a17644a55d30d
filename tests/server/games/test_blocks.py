"""Blocks as it is played: buttons, versus, the bot and the wall."""

from itertools import combinations, pairwise
from random import Random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from wallcade import Playtest, Shape, dim
from wallcade.arcade.flashes import FlashLimiter
from wallcade.games.blocks import Blocks, drawing
from wallcade.games.blocks.layout import booths
from wallcade.kit import font
from wallcade.kit.wall import Wall

PANEL, WIDE = (32, 64), (64, 32)
WINDOWS = ((16, 7, 10, 8), (35, 7, 10, 8), (12, 22, 10, 8), (31, 22, 10, 8))


def start(size=PANEL, **options):
    test = Playtest(Blocks, size=size, **options)
    well = test.game.seated[0].well
    well.enter("T")
    return test, well


def clear_four_lines(test, seat=0):
    well = test.game.seated[seat].well
    well.restack({(x, y): "#" for x in range(10) for y in range(4) if x != 5})
    well.enter("I")
    test.tap(seat, "turn")
    test.tap(seat, "drop")


def top_out(test, seat):
    while not test.game.seated[seat].well.topped_out:
        test.tap(seat, "drop")
        test.run(0.35)


def test_presses_that_arrive_in_one_tick_all_count_in_their_order():
    test, well = start()
    for name in ["left", "left", "turn", "left", "right", "down", "drop", "right"]:
        test.input(0, name, True)
        test.input(0, name, False)
    test.run()
    assert set(well.stack) == {(2, 0), (2, 1), (2, 2), (3, 1)}
    assert well.piece.x == well.entrance(well.piece.kind).x + 1


@pytest.mark.parametrize("tick_ms", [4, 1000 / 60, 50])
def test_a_held_button_moves_once_then_repeats_until_it_is_let_go(tick_ms):
    test, well = start(tick_ms=tick_ms)
    test.input(0, "right", True)
    test.run(0.15)
    assert well.piece.x == 4
    test.run(0.25)
    assert well.piece.x == 7
    test.input(0, "right", False)
    test.tap(0, "left")
    test.run(0.5)
    assert well.piece.x == 6


def test_of_two_directions_held_the_newer_wins_and_the_older_then_resumes():
    test, well = start()
    test.input(0, "right", True)
    test.run(0.5)
    test.input(0, "left", True)
    test.run(0.6)
    assert (well.piece.x, well.held) == (0, None)
    test.input(0, "left", False)
    test.run(0.6)
    assert well.piece.x == 7


def test_down_is_a_row_a_tap_and_twenty_a_second_when_held():
    test, well = start()
    top = well.piece.y
    test.tap(0, "down")
    assert well.piece.y == top - 1
    test.input(0, "down", True)
    test.run(0.52)
    assert well.piece.y == top - 12


@pytest.mark.parametrize("tick_ms", [4, 1000 / 60, 500])
@pytest.mark.parametrize("gap_s", [None, 0, 0.1, 0.25])
def test_a_bounced_or_doubled_press_drops_one_piece(tick_ms, gap_s):
    test, _ = start(tick_ms=tick_ms)
    test.input(0, "drop", True)
    test.input(0, "drop", False)
    if gap_s is not None:
        test.run(gap_s)
    test.tap(0, "drop")
    assert test.game.stats["pieces"] == 1
    test.run(0.5)
    test.tap(0, "drop")
    assert test.game.stats["pieces"] == 2


def test_a_long_press_that_bounces_as_it_ends_drops_one_piece():
    test, _ = start()
    test.input(0, "drop", True)
    test.run(1)
    test.input(0, "drop", False)
    test.run()
    test.tap(0, "drop")
    assert test.game.stats["pieces"] == 1


def test_a_drop_that_comes_just_after_the_lock_spares_the_next_piece():
    test, well = start()
    well.lower(20)
    test.run(0.6)
    test.tap(0, "drop")
    assert test.game.stats["pieces"] == 1


def test_the_first_five_buttons_reach_hold_by_left_and_right_together():
    assert list(Blocks.controls)[:5] == ["left", "right", "turn", "drop", "down"]
    test, well = start()
    test.input(0, "left", True)
    test.run(0.05)
    test.input(0, "right", True)
    test.run(0.5)
    assert well.held == "T"
    assert well.piece.x == well.entrance(well.piece.kind).x


def test_a_press_while_lines_clear_goes_to_the_next_piece():
    test, well = start()
    clear_four_lines(test)
    test.tap(0, "back")
    test.run(0.5)
    assert well.piece.facing == 3
    assert (test.game.players[0].score, test.game.stats["lines"]) == (1200, 4)


def test_garbage_goes_to_each_rival_in_turn_and_shows_on_their_well():
    test, _ = start((96, 32), people=3)
    for expected in ([[], [4], []], [[], [4], [4]]):
        clear_four_lines(test)
        test.run(0.5)
        assert [seat.well.incoming for seat in test.game.seated.values()] == expected
    x, y, _, height = test.game.booths[1].well
    assert test.pixel(x - 1, y + height - 1) == drawing.THREAT


def test_one_who_drops_in_gets_the_same_pieces_and_the_last_standing_wins():
    test = Playtest(Blocks, size=WIDE)
    first = list(test.game.seated[0].well.next)
    test.tap(0, "drop")
    test.join(1)
    assert list(test.game.seated[1].well.next) == first
    top_out(test, 0)
    assert test.game.players[0].out
    test.run(3)
    assert test.winner.seat == 1


def test_the_game_goes_on_when_a_rival_leaves_and_ends_with_no_winner():
    test, _ = start(WIDE, people=2)
    test.leave(1)
    test.run(5)
    assert not test.finished
    top_out(test, 0)
    test.run(3)
    assert (test.finished, test.winner) == (True, None)


@pytest.mark.parametrize("tick_ms", [100, 1000])
@pytest.mark.parametrize("presses", [0, 2])
@pytest.mark.parametrize("size", [(16, 12), PANEL, WIDE])
def test_idle_or_random_players_top_out_within_five_minutes(size, presses, tick_ms):
    people, random = Blocks.seats(*size), Random(1)
    test = Playtest(Blocks, size=size, people=people, tick_ms=tick_ms)
    while not test.finished:
        assert test.game.time < 300
        for name in random.sample(list(Blocks.controls), presses):
            test.input(random.randrange(people), name, random.random() < 0.5)
        test.run()


@pytest.mark.slow
def test_the_bot_clears_over_a_hundred_lines_at_a_human_pace_until_speed_beats_it():
    taps = []

    class Watched(Blocks):
        def update(self, dt):
            if any(event.value for event in self.players[0].events):
                taps.append(self.time)
            super().update(dt)

        def draw(self, canvas):
            pass

    test = Playtest(Watched, size=PANEL, people=0, bots=1)
    test.run(15 * 60)
    assert test.finished
    assert test.game.stats["lines"] > 100
    assert min(later - tap for tap, later in zip(taps, taps[8:], strict=False)) > 1


def test_two_bots_trade_garbage_and_a_seed_replays_their_game():
    def play():
        test = Playtest(Blocks, size=WIDE, people=0, bots=2, tick_ms=50)
        test.run(40)
        assert test.game.stats["garbage"] > 0
        return [seat.well.stack for seat in test.game.seated.values()]

    first, second = play()
    assert first != second
    assert play() == [first, second]


@pytest.mark.parametrize(
    ("size", "wells", "cell", "rows"),
    [
        ((16, 16), 1, 1, 15),
        ((18, 18), 1, 1, 17),
        ((32, 16), 2, 1, 15),
        ((32, 32), 1, 2, 15),
        (PANEL, 1, 2, 20),
        (WIDE, 2, 2, 15),
        ((64, 64), 2, 2, 20),
        ((256, 32), 4, 2, 15),
    ],
)
def test_wells_suit_the_wall(size, wells, cell, rows):
    assert Blocks.seats(*size) == wells
    assert [(b.cell, b.rows) for b in booths(Shape(*size))] == [(cell, rows)] * wells


@given(st.integers(16, 200), st.integers(12, 130), st.lists(st.tuples(*[st.integers(0, 30)] * 4)))
def test_on_any_wall_booths_are_whole_apart_and_can_be_drawn(width, height, blocked):
    shape = Wall(width, height, tuple(blocked[:3])).shape
    assume(Blocks.check_shape(shape) is None)
    test = Playtest(Blocks, shape=shape, people=Blocks.seats_on(shape))
    for booth in test.game.booths:
        assert shape.is_lit(*booth.well)
        assert 0 <= booth.x <= width - booth.width
        assert 0 <= booth.y <= height - booth.height
    assert all(abs(a.x - b.x) >= a.width for a, b in combinations(test.game.booths, 2))


def test_there_is_no_seat_for_a_well_that_a_window_would_hide():
    assert (Blocks.seats(52, 34), Blocks.seats_on(Wall(52, 34, WINDOWS).shape)) == (3, 2)


@pytest.mark.parametrize("score", [0, 980, 3420, 14_600, 246_000, 1_200_000])
def test_scores_side_by_side_do_not_run_together(score):
    test = Playtest(Blocks, size=(48, 32), people=3)
    for seat in test.game.seated.values():
        seat.well.score = score
    test.run()
    top = test.game.booths[0].y
    lit = [x for x in range(48) if any(max(test.pixel(x, top + y)) > 200 for y in range(7))]
    assert sum(right - left > drawing.SCORE_GAP for left, right in pairwise(lit)) == 2


def test_the_wall_shows_the_piece_its_ghost_and_the_score():
    test, _ = start()
    x, y, _, height = test.game.booths[0].well
    test.run()
    assert test.pixel(x + 8, y) == test.pixel(x + 9, y) == drawing.COLORS["T"]
    assert test.pixel(x + 6, y + height - 1) == dim(drawing.COLORS["T"], drawing.GHOST_BRIGHTNESS)
    clear_four_lines(test)
    header = [[max(test.pixel(x, y)) > 200 for x in range(8, 23)] for y in range(y - 6, y - 1)]
    assert header == font.render("1200").tolist()


@pytest.mark.slow
@pytest.mark.parametrize("size", [(16, 16), (32, 32)])
def test_the_flash_limiter_finds_nothing_to_do_in_a_game_or_its_ending(size):
    limiter = FlashLimiter(*size, 1 / 30)

    class Limited(Blocks):
        def draw(self, canvas):
            super().draw(canvas)
            assert (limiter.limit(canvas.pixels) == canvas.pixels).all()

    test = Playtest(Limited, size=size, people=0, bots=1, tick_ms=1000 / 30)
    test.run(40)
    test.game.seated[0].well.incoming.append(20)
    test.run(30)
    assert test.finished
