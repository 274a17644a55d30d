"""The ground that snakes move on: a wall cut into cells, with its opposite edges joined."""

from collections import deque
from collections.abc import Container, Iterator
from functools import lru_cache

from wallcade.kit.wall import Cell

Direction = tuple[int, int]

DIRECTIONS: tuple[Direction, ...] = ((1, 0), (0, 1), (-1, 0), (0, -1))
SHORT_SIDE_CELLS = 32  # cells grow for as long as the wall's shorter side holds this many


def opposite(direction: Direction) -> Direction:
    return -direction[0], -direction[1]


def cell_px(width: int, height: int) -> int:
    return max(1, min(width, height) // SHORT_SIDE_CELLS)


class Grid:
    """Never changes once built, so rounds on one wall share it."""

    def __init__(self, width: int, height: int, blocked: frozenset[Cell]) -> None:
        self.cell_px = px = cell_px(width, height)
        self.columns, self.rows = width // px, height // px
        solid = {(x // px, y // px) for x, y in blocked}
        clear = {(x, y) for y in range(self.rows) for x in range(self.columns)} - solid
        self._around = {
            cell: [self.step(cell, way) for way in DIRECTIONS] for cell in sorted(clear)
        }
        self.open = self._largest_region(clear)  # a sealed pocket counts as blocked
        self.sites = self._without_dead_ends(self.open)  # where food and snakes may appear

    def step(self, cell: Cell, direction: Direction, cells: int = 1) -> Cell:
        return (
            (cell[0] + direction[0] * cells) % self.columns,
            (cell[1] + direction[1] * cells) % self.rows,
        )

    def direction(self, start: Cell, neighbour: Cell) -> Direction:
        return (
            (neighbour[0] - start[0] + 1) % self.columns - 1,
            (neighbour[1] - start[1] + 1) % self.rows - 1,
        )

    def distance(self, a: Cell, b: Cell) -> int:
        """Moves from one cell to another, were nothing in the way."""
        across, down = abs(a[0] - b[0]), abs(a[1] - b[1])
        return min(across, self.columns - across) + min(down, self.rows - down)

    def flood(self, start: Cell, passable: Container[Cell]) -> Iterator[tuple[Cell, int]]:
        """Each cell that can be reached, with the moves it takes, nearest first."""
        seen = {start}
        frontier = deque([(start, 0)])
        while frontier:
            cell, moves = frontier.popleft()
            yield cell, moves
            for neighbour in self._around[cell]:
                if neighbour not in seen and neighbour in passable:
                    seen.add(neighbour)
                    frontier.append((neighbour, moves + 1))

    def crossroads(self) -> int:
        """How many open cells offer a choice of ways, not counting ways that wrap round."""
        return sum(
            sum((x + dx, y + dy) in self.open for dx, dy in DIRECTIONS) >= 3 for x, y in self.open
        )

    def _largest_region(self, clear: set[Cell]) -> frozenset[Cell]:
        unvisited = set(clear)
        regions = []
        for start in self._around:
            if start in unvisited:
                regions.append(frozenset(cell for cell, _ in self.flood(start, clear)))
                unvisited -= regions[-1]
        return max(regions, key=len, default=frozenset())

    def _without_dead_ends(self, region: frozenset[Cell]) -> list[Cell]:
        """A snake cannot back out, so food at the end of an alley would be a trap."""
        kept = set(region)
        suspects = list(region)
        while suspects:
            cell = suspects.pop()
            exits = kept.intersection(self._around[cell])
            if cell in kept and len(exits) < 2:
                kept.remove(cell)
                suspects += exits
        return sorted(kept)


grid_for = lru_cache(maxsize=4)(Grid)
