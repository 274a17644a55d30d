"""The seven pieces, and how they move by the Super Rotation System. As in its tables, y is up.

The cells that a piece cannot enter are kept in one integer, `solid`, with a bit for each cell of
the stack, the walls and the floor. Testing a position is then a single AND, which lets the bot test
many in a tick.
"""

from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

from wallcade.kit.wall import Cell

COLUMNS = 10
WALL_BITS = 3  # thicker than any kick is long
ROW_BITS = COLUMNS + 2 * WALL_BITS
FLOOR_ROWS = 5
WALL_ROWS = 40  # higher than any piece can get

# Each piece as it enters, in the square box that it turns in.
ART = {
    "I": ".... #### .... ....",
    "J": "#.. ### ...",
    "L": "..# ### ...",
    "O": "## ##",
    "S": ".## ##. ...",
    "T": ".#. ### ...",
    "Z": "##. .## ...",
}

# The shifts to try when a piece cannot turn in place, for a clockwise turn from each facing.
# Turning back tries the opposite shifts.
KICKS = (
    ((-1, 0), (-1, 1), (0, -2), (-1, -2)),
    ((1, 0), (1, -1), (0, 2), (1, 2)),
    ((1, 0), (1, 1), (0, -2), (1, -2)),
    ((-1, 0), (-1, -1), (0, 2), (-1, 2)),
)
I_KICKS = (
    ((-2, 0), (1, 0), (-2, -1), (1, 2)),
    ((-1, 0), (2, 0), (-1, 2), (2, -1)),
    ((2, 0), (-1, 0), (2, 1), (-1, -2)),
    ((1, 0), (-2, 0), (1, -2), (-2, 1)),
)


def bit_index(x: int, y: int) -> int:
    return (y + FLOOR_ROWS) * ROW_BITS + x + WALL_BITS


def bits_of(cells: Iterable[Cell]) -> int:
    return sum(1 << bit_index(x, y) for x, y in cells)


INSIDE = bits_of((x, y) for x in range(COLUMNS) for y in range(WALL_ROWS))
WALLS = (1 << bit_index(-WALL_BITS, WALL_ROWS)) - 1 - INSIDE


def _facings(art: str) -> Iterator[list[Cell]]:
    rows = art.split()[::-1]
    cells = [(x, y) for y, row in enumerate(rows) for x, dot in enumerate(row) if dot == "#"]
    for _ in range(4):
        yield cells
        cells = [(y, len(rows) - 1 - x) for x, y in cells]


SHAPES = {kind: list(_facings(art)) for kind, art in ART.items()}
_SHAPE_BITS = {
    kind: [sum(1 << y * ROW_BITS + x for x, y in cells) for cells in facings]
    for kind, facings in SHAPES.items()
}


class Piece(NamedTuple):
    kind: str
    facing: int  # quarter turns clockwise
    x: int  # of its box's bottom left corner
    y: int

    @classmethod
    def entering(cls, kind: str, top: int) -> "Piece":
        """A new piece in the middle of a well, with its highest cells in the row `top`."""
        box = len(ART[kind].split())
        return cls(kind, 0, (COLUMNS - box) // 2, top - max(y for _, y in SHAPES[kind][0]))

    @property
    def cells(self) -> list[Cell]:
        return [(self.x + x, self.y + y) for x, y in SHAPES[self.kind][self.facing]]

    @property
    def bottom(self) -> int:
        return min(y for _, y in self.cells)

    @property
    def bits(self) -> int:
        return _SHAPE_BITS[self.kind][self.facing] << bit_index(self.x, self.y)

    def shifted(self, solid: int, dx: int, dy: int = 0) -> "Piece | None":
        piece = Piece(self.kind, self.facing, self.x + dx, self.y + dy)
        return None if piece.bits & solid else piece

    def turned(self, solid: int, way: int) -> "Piece | None":
        """A quarter turn clockwise (1) or back (-1), with the first kick that fits."""
        piece = Piece(self.kind, (self.facing + way) % 4, self.x, self.y)
        kicks = (I_KICKS if self.kind == "I" else KICKS)[self.facing if way > 0 else piece.facing]
        tries = (piece.shifted(solid, dx * way, dy * way) for dx, dy in ((0, 0), *kicks))
        return next(filter(None, tries), None)

    def fallen(self, solid: int, most: int = WALL_ROWS) -> "Piece":
        """Where it is after falling `most` rows, or as far as it can."""
        rows, below = 0, self.bits >> ROW_BITS
        while rows < most and not below & solid:
            rows, below = rows + 1, below >> ROW_BITS
        return Piece(self.kind, self.facing, self.x, self.y - rows)


def bags(random: Random) -> Iterator[str]:
    """All seven in a random order, again and again."""
    while True:
        yield from random.sample(list(ART), len(ART))
