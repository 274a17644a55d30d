"""Snake: its rules as small scenes, and whole rounds through the controls."""

from collections import deque
from math import ceil
from random import Random

import pytest

from wallcade import Canvas, Playtest
from wallcade.games.snake import Snake
from wallcade.games.snake.bot import NOTICE_S, Pilot
from wallcade.games.snake.drawing import BLOCKED_RIM, CORPSE, LAWN
from wallcade.games.snake.game import REVIVE_PAUSE_S, TARGET_SCORE, TIME_LIMIT_S
from wallcade.games.snake.grid import DIRECTIONS, Grid
from wallcade.games.snake.rules import Board, Body
from wallcade.games.snake.steering import Steering
from wallcade.kit.wall import Wall

RIGHT, DOWN, LEFT, UP = DIRECTIONS
WINDOWS = [(16, 7, 10, 8), (35, 7, 10, 8), (12, 22, 10, 8), (31, 22, 10, 8)]


def scene(art):
    """`#` is blocked and `*` is food. `A` and `B` are heads, and `a` and `b` their bodies."""
    rows = art.split()
    marks = {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
    grid = Grid(len(rows[0]), len(rows), frozenset(c for c in marks if marks[c] == "#"))
    board = Board(grid, Random(0))
    board.food = [cell for cell in marks if marks[cell] == "*"]
    for head in (cell for cell in marks if marks[cell] in "AB"):
        body = {cell for cell in marks if marks[cell] == marks[head].lower()}
        cells = deque([head])
        while body:
            cells.append(next(c for way in DIRECTIONS if (c := grid.step(cells[-1], way)) in body))
            body.remove(cells[-1])
        heading = grid.direction(cells[1], head)
        board.place("AB".index(marks[head]), Body(cells, heading, growing=0))
    return board


def picture(board):
    marks = dict.fromkeys(board.grid.open, ".") | dict.fromkeys(board.food, "*")
    for corpse in board.corpses:
        marks |= dict.fromkeys(corpse.cells, "x")
    for seat, snake in board.snakes.items():
        marks |= dict.fromkeys(snake.cells, "ab"[seat]) | {snake.head: "AB"[seat]}
    columns, rows = range(board.grid.columns), range(board.grid.rows)
    return " ".join("".join(marks.get((x, y), "#") for x in columns) for y in rows)


def until(test, condition):
    while not condition():
        assert not test.finished
        test.run()


def move(test, count=1):
    moves = test.game.stats["moves"] + count
    until(test, lambda: test.game.stats["moves"] == moves)


def frame(test):
    canvas = Canvas(test.game.width, test.game.height)
    test.game.draw(canvas)
    return canvas.pixels


def off_the_lawn(test):
    return ~(frame(test)[:, :, None] == LAWN).all(axis=3).any(axis=2)


def crashed():
    """A lone player who has just run into a wall."""
    test = Playtest(Snake, size=(16, 16), blocked=[(0, 0, 1, 16)])
    test.input(0, "steer", LEFT)
    until(test, lambda: test.game.stats["crashes"])
    return test


def feed(test, seat):
    board = test.game.board
    board.food[:] = [board.grid.step(board.snakes[seat].head, RIGHT)]
    test.input(seat, "steer", RIGHT)


@pytest.mark.parametrize(
    ("before", "moves", "after"),
    [
        pytest.param("..aaA ..... .....", 1, "A..aa ..... .....", id="edges wrap"),
        pytest.param("aaA*..... #########", 5, "..aaaaaA. #########", id="food adds three"),
        pytest.param("aaA#. ..... .....", 1, ".xx#. ..... .....", id="blocked cells kill"),
        pytest.param("aaA#. ..... .....", 2, "..x#. ..... .....", id="bodies decay from the tail"),
        pytest.param("aaAbbB.. ########", 1, ".aaAbbB. ########", id="tails move before heads"),
        pytest.param("aaA*Bbb. ########", 1, ".xx*xx.. ########", id="a shared cell kills both"),
        pytest.param("aaABbb.. ########", 1, ".xxxx... ########", id="heads cannot swap places"),
    ],
)
def test_the_board_follows_the_rules(before, moves, after):
    board = scene(before)
    for _ in range(moves):
        board.move()
    assert picture(board) == after


@pytest.mark.parametrize(("length", "added"), [(13, 3), (15, 2), (29, 2), (30, 1)])
def test_food_adds_less_to_a_long_snake(length, added):
    board = scene("a" * (length - 1) + "A*...... " + "#" * (length + 7))
    for _ in range(5):
        board.move()
    assert len(board.snakes[0].cells) == length + added


def test_a_dead_body_is_solid():
    board = scene("....B. aaA.b. ....b. ....b. ....b. ######")
    board.kill(1)
    assert [board.move() for _ in range(2)] == [([], {}), ([], {0: (4, 1)})]


def test_nothing_appears_in_a_sealed_pocket_or_a_dead_end():
    board = scene("######### #...#..## #...#..## #...##### #......## #########")
    board.stock(100)
    assert picture(board) == "######### #***##### #***##### #***##### #***...## #########"
    assert not board.spawn(0)


def test_a_stick_that_wobbles_about_a_diagonal_pushes_once():
    steering = Steering()
    wobble = [(0.75, 0.65), (0.65, 0.75), (0.7, 0.7), (0.62, 0.78), (0.78, 0.62)]
    assert [steering.push(*stick) for stick in wobble] == [RIGHT, None, None, None, None]
    assert steering.push(0.4, 0.9) == DOWN


def test_a_second_arrow_key_turns_while_the_first_is_held():
    steering = Steering()
    keys = [(1, 0), (1, -1), (0, -1), (-1, -1), (0.1, 0.1)]
    assert [steering.push(*stick) for stick in keys] == [RIGHT, UP, None, LEFT, None]


def test_a_new_snake_waits_for_a_direction_and_then_grows_to_three():
    test = Playtest(Snake)
    snake = test.game.board.snakes[0]
    start = snake.head
    test.input(0, "steer", (0, 0))
    move(test, 5)
    assert list(snake.cells) == [start]
    assert "Steer to start" in test.game.players[0].note
    test.game.board.food[:] = [test.game.board.grid.step(start, DOWN)]
    test.input(0, "steer", RIGHT)
    move(test, 4)
    assert list(snake.cells) == [test.game.board.grid.step(start, RIGHT, n) for n in (4, 3, 2)]


@pytest.mark.parametrize("tick_ms", [4, 1000 / 60, 500])
def test_two_turns_inside_one_move_both_count(tick_ms):
    test = Playtest(Snake, tick_ms=tick_ms)
    snake, grid = test.game.board.snakes[0], test.game.board.grid
    test.input(0, "steer", RIGHT)
    move(test, 2)
    corner = grid.step(snake.head, UP)
    test.input(0, "steer", UP)
    test.input(0, "steer", LEFT)
    move(test, 2)
    assert list(snake.cells)[:2] == [grid.step(corner, LEFT), corner]


def test_reversing_is_ignored():
    test = Playtest(Snake)
    test.input(0, "steer", RIGHT)
    move(test, 3)
    test.input(0, "steer", LEFT)
    move(test, 2)
    assert test.game.board.snakes[0].heading == RIGHT


def test_a_tap_brings_a_player_back_but_lifting_the_finger_at_the_crash_does_not():
    test = crashed()
    player = test.game.players[0]
    assert (player.note, test.sounds[-1]) == ("Crashed!", "die")
    test.input(0, "steer", (0, 0))
    test.run(REVIVE_PAUSE_S + 1)
    assert not test.game.board.snakes
    assert player.note == "Tap to come back"
    test.input(0, "steer", (0, 0))
    test.run()
    assert test.game.board.snakes[0].course is None


def test_a_newcomer_does_not_inherit_a_crash():
    test = crashed()
    test.join(0)
    assert "Steer to start" in test.game.players[0].note


def test_a_player_who_leaves_leaves_a_grey_body():
    test = Playtest(Snake, people=2)
    test.input(0, "steer", RIGHT)
    move(test, 3)
    head = test.game.board.snakes[0].head
    test.leave(0)
    test.run()
    assert test.pixel(*head) == CORPSE
    move(test, 3)
    assert head in test.game.board.free


def test_a_waiting_snake_has_a_beacon_that_goes_with_the_first_input():
    test = Playtest(Snake, size=(18, 18))
    test.run(0.3)
    ringed = off_the_lawn(test).sum()
    test.input(0, "steer", UP)
    test.run(0.7)
    assert ringed > 2 * off_the_lawn(test).sum()


def test_among_bots_a_persons_head_is_the_only_pale_pixel():
    test = Playtest(Snake, people=1, bots=15, seed=3)
    test.input(0, "steer", UP)
    move(test, 4)
    test.run(0.1)
    y, x = (frame(test).min(axis=2) > 170).nonzero()
    assert list(zip(x, y, strict=True)) == [test.game.board.snakes[0].head]


def test_a_head_fades_into_its_cell_over_the_move():
    test = Playtest(Snake)
    test.input(0, "steer", RIGHT)
    move(test, 3)
    head, blues = test.game.board.snakes[0].head, []
    while test.game.board.snakes[0].head == head:
        blues.append(test.pixel(*head)[2])
        test.run()
    assert len(set(blues)) > 3
    assert blues == sorted(blues)
    assert blues[-1] == 255


def test_blocked_cells_are_marked():
    test = Playtest(Snake, size=(52, 34), blocked=WINDOWS, people=0)
    assert test.pixel(16, 7) == BLOCKED_RIM
    assert {(x, y) for y, x in zip(*off_the_lawn(test).nonzero(), strict=True)} == (
        test.game.blocked
    )


def test_the_top_edge_shows_the_race():
    test = Playtest(Snake, size=(30, 30), bots=1, people=0)
    test.game.board.food.clear()
    test.game.players[0].score = TARGET_SCORE // 3
    assert off_the_lawn(test)[0].tolist() == [True] * 10 + [False] * 20


def test_the_first_to_the_target_wins():
    test = Playtest(Snake, people=2)
    test.game.players[1].score = TARGET_SCORE - 1
    feed(test, 1)
    move(test)
    assert test.winner.seat == 1


def test_the_winner_gains_a_point_for_each_second_left():
    test = Playtest(Snake, people=2, tick_ms=100)
    test.run(20.5)
    test.game.players[1].score = TARGET_SCORE
    test.run()
    assert [player.score for player in test.game.players] == [0, TARGET_SCORE + TIME_LIMIT_S - 20]


def test_a_tie_at_the_target_plays_on():
    test = Playtest(Snake, people=2)
    for player in test.game.players:
        player.score = TARGET_SCORE
    move(test)
    assert not test.finished
    feed(test, 0)
    move(test)
    assert test.winner.seat == 0


@pytest.mark.parametrize(("score", "winner"), [(0, None), (1, 0)])
def test_the_time_limit_ends_a_round_of_idle_players(score, winner):
    test = Playtest(Snake, people=2, tick_ms=500)
    test.game.players[0].score = score
    test.run(TIME_LIMIT_S)
    assert test.finished
    assert (test.winner and test.winner.seat) == winner


def test_seats_suit_the_wall():
    sizes = [(8, 8), (16, 16), (18, 18), (32, 8), (52, 34), (128, 128)]
    assert [Snake.seats(*size) for size in sizes] == [2, 4, 5, 4, 16, 16]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "blocked", "tick_ms"),
    [
        ((8, 8), [], 100),
        ((16, 16), [], 50),
        ((18, 18), [], 1000),
        ((32, 8), [], 100),
        ((64, 16), [], 100),
        ((52, 34), WINDOWS, 500),
        ((101, 67), [(5, 5, 7, 7)], 100),
        ((128, 128), [(9, 9, 30, 21)], 100),
    ],
)
def test_bots_play_a_sound_round_on_any_wall(size, blocked, tick_ms):
    bots = Snake.seats(*size)
    test = Playtest(Snake, size=size, blocked=blocked, people=0, bots=bots, tick_ms=tick_ms)
    board = test.game.board
    while not test.finished:
        test.run(1)
        taken = [cell for body in [*board.snakes.values(), *board.corpses] for cell in body.cells]
        assert sorted([*taken, *board.free]) == sorted(board.grid.open)
        assert board.free.issuperset(board.food)
    assert test.game.time <= TIME_LIMIT_S
    bonus = ceil(TIME_LIMIT_S - test.game.time) if test.winner else 0
    assert test.game.stats["eaten"] + bonus == sum(player.score for player in test.game.players)
    assert test.game.stats["eaten"] > max(test.game.stats["crashes"], 10)


@pytest.mark.parametrize("blocked", [[(0, 0, 16, 16)], [(0, 2, 16, 14), (2, 0, 14, 2)]])
def test_a_board_with_no_room_still_finishes(blocked):
    test = Playtest(Snake, size=(16, 16), blocked=blocked, people=2, bots=2, tick_ms=250)
    assert test.game.players[3].note == "Waiting for room on the wall"
    test.run(TIME_LIMIT_S)
    assert test.finished


def test_a_player_with_no_room_starts_when_there_is_some():
    test = Playtest(Snake, size=(16, 16), blocked=[(0, 2, 16, 14), (2, 0, 14, 2)], people=3)
    assert 2 not in test.game.board.snakes
    test.leave(0)
    move(test, 2)
    assert 2 in test.game.board.snakes


def test_a_seed_repeats_a_round():
    def play(seed):
        test = Playtest(Snake, people=0, bots=4, seed=seed, tick_ms=50)
        test.run(10)
        return frame(test).tobytes()

    assert play(1) == play(1) != play(2)


def test_a_bot_goes_round_a_wall_to_food_once_it_has_noticed():
    board = scene("########## #....#*..# #aaA.#...# #....#...# #........# ##########")
    pilot, snake = Pilot(board, Random(0)), board.snakes[0]
    pilot.choose(snake, 0)
    for _ in range(12):
        snake.turn(pilot.choose(snake, NOTICE_S))
        if board.move()[0]:
            break
    assert not board.food


def test_a_bot_leaves_food_that_lies_in_a_trap():
    board = scene("####### #...### #aaA*.# #...### #...### #######")
    pilot = Pilot(board, Random(0))
    pilot.choose(board.snakes[0], 0)
    assert pilot.choose(board.snakes[0], NOTICE_S) in (UP, DOWN)


def test_a_bot_that_leads_the_people_is_slower_to_notice_food():
    board = scene("....... ..*.... aaA.... ....... .......")
    pilot, snake = Pilot(board, Random(0)), board.snakes[0]
    pilot.choose(snake, 0)
    assert [pilot.choose(snake, NOTICE_S, lead) for lead in (0, 2)] == [UP, RIGHT]


@pytest.mark.slow
def test_a_person_who_heads_straight_for_new_food_usually_beats_a_bot():
    def winner(seed):
        test = Playtest(Snake, size=(18, 18), bots=1, seed=seed, tick_ms=50)
        board = test.game.board
        pilot, now = Pilot(board, Random(seed)), 0
        while not test.finished:
            now += NOTICE_S
            way = 0 in board.snakes and pilot.choose(board.snakes[0], now)
            test.input(0, "steer", way or (0, 0))
            move(test)
        return test.winner.seat

    assert [winner(seed) for seed in range(7)].count(0) >= 5


def test_a_display_that_no_snake_can_reach_adds_no_seats():
    islands = Wall(32, 32, ((16, 0, 16, 16), (0, 16, 16, 16))).shape
    assert Snake.seats_on(islands) == Snake.seats(16, 16) == 4
