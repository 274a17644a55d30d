"""Chooses a bot's way: towards food, and not into a corner.

It can be beaten because it takes a moment to notice new food, and longer when it leads the people;
never tries to cut a rival off; and looks only about once a move, so that it sometimes overshoots.
"""

from itertools import islice
from random import Random

from wallcade.games.snake.grid import DIRECTIONS, Direction, opposite
from wallcade.games.snake.rules import Board, Body
from wallcade.kit.wall import Cell

Distances = dict[Cell, int]  # the moves from each cell to one piece of food

NOTICE_S = 1.5  # a person's head start on new food
MERCY_S = 1.0  # and this much more for each point that the bot leads by
SEARCH_CELLS = 900  # the search for ways to a piece of food stops after this many cells
ROOM_CELLS = 40  # a space this large is taken to have a way out

# What a way costs, in moves further from the food.
NO_WAY_COST = 100
TURN_COST = 0.5
BLIND_ALLEY_COST = 1.2  # the next look may come too late; below 2, or no narrow gap is ever taken
HEAD_ON_COST = 6
MEAN_WHIM_COST = 0.17  # breaks ties, and now and then a straight line


class Pilot:
    """Steers all the bots of a round, so that they share what is known of the food."""

    def __init__(self, board: Board, random: Random) -> None:
        self._board = board
        self._random = random
        self._seen_at: dict[Cell, float] = {}
        self._distance_maps: dict[Cell, Distances] = {}

    def choose(self, snake: Body, now: float, lead: int = 0) -> Direction | None:
        """The best way to go, if any is open, for a bot `lead` points ahead of the best person."""
        self._trace_food(now)
        noticed = now - NOTICE_S - MERCY_S * max(lead, 0)
        distance_maps = [
            distance_map
            for food, distance_map in self._distance_maps.items()
            if self._seen_at[food] <= noticed
        ]
        board = self._board
        ways = [
            way
            for way in DIRECTIONS
            if opposite(way) != snake.heading and board.runway(snake.head, way, 1)
        ]
        ways.sort(key=lambda way: self._cost(snake, way, distance_maps))
        needed = min(2 * len(snake.cells), ROOM_CELLS)
        best, most = None, 0
        for way in ways:
            space = board.grid.flood(board.grid.step(snake.head, way), board.free)
            room = len(list(islice(space, needed)))
            if room == needed:
                return way
            if room > most:
                best, most = way, room
        return best

    def _trace_food(self, now: float) -> None:
        grid = self._board.grid
        self._seen_at = {food: self._seen_at.get(food, now) for food in self._board.food}
        self._distance_maps = {
            food: self._distance_maps[food] for food in self._seen_at if food in self._distance_maps
        }
        for food in self._seen_at:
            if food not in self._distance_maps:
                self._distance_maps[food] = dict(islice(grid.flood(food, grid.open), SEARCH_CELLS))
                break  # searching for one piece at each look spreads the work over ticks

    def _cost(self, snake: Body, way: Direction, distance_maps: list[Distances]) -> float:
        board = self._board
        cell = board.grid.step(snake.head, way)
        distances = [distance_map[cell] for distance_map in distance_maps if cell in distance_map]
        contested = any(
            rival is not snake and rival.heading and board.grid.distance(rival.head, cell) == 1
            for rival in board.snakes.values()
        )
        return (
            min(distances, default=NO_WAY_COST)
            + TURN_COST * (way != snake.heading)
            + BLIND_ALLEY_COST * (cell not in board.food and not board.runway(cell, way, 1))
            + HEAD_ON_COST * contested
            + self._random.expovariate(1 / MEAN_WHIM_COST)
        )
