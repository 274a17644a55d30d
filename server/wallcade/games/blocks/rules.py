"""One player's well: its stack, its falling piece and its score. Knows no buttons or colours."""

from collections import deque
from itertools import islice
from random import Random

from wallcade.games.blocks.pieces import COLUMNS, WALLS, Piece, bags, bits_of
from wallcade.kit.wall import Cell

GARBAGE = "#"  # in the stack, beside the pieces' letters
PREVIEWS = 3
POINTS = (0, 40, 100, 300, 1200)  # by lines cleared at once
GARBAGE_SENT = (0, 0, 1, 2, 4)
MAX_RISE_ROWS = 8  # the most garbage that rises after one piece; the rest waits for the next
HEADROOM_ROWS = 2  # above the well, where a piece may still enter
LINES_PER_LEVEL = 10
FASTEST_LEVEL = 20  # the gravity formula is not valid beyond this level
SOFT_DROP_FACTOR = 20
CLEAR_S = 0.35
LOCK_DELAY_S = 0.5
LOCK_RESETS = 15

# Pieces land at once by this level, so from then on it is the lock delay that gets faster.
RUSH_LEVEL = 15
RUSH_FACTOR = 0.85  # of the lock delay, at each level


class Well:
    def __init__(self, rows: int, seed: int) -> None:
        """Wells with the same seed get the same pieces."""
        self.rows = rows
        self.stack: dict[Cell, str] = {}  # row 0 is the lowest
        self.solid = WALLS
        self.piece: Piece | None = None  # none while lines clear, and after topping out
        self.held: str | None = None
        self.may_hold = True
        self.clearing: list[int] = []
        self.clearing_s = 0.0
        self.incoming: list[int] = []  # batches of garbage, in rows
        self.topped_out = False
        self.score = 0
        self.lines = 0
        self.entered = 0  # how many pieces have entered, from the bag or the hold
        self.locked: list[int] = []  # the lines that each piece cleared, until the game takes them
        self.outgoing = 0  # rows of garbage, which the game takes too
        self._bags = bags(Random(seed))
        self._gaps = Random(seed + 1)
        self.next = deque(islice(self._bags, PREVIEWS))
        self.enter(self._deal())

    @property
    def level(self) -> int:
        return 1 + self.lines // LINES_PER_LEVEL

    @property
    def row_s(self) -> float:
        """How long a piece takes to fall one row."""
        steps = min(self.level, FASTEST_LEVEL) - 1
        return (0.8 - 0.007 * steps) ** steps

    @property
    def lock_delay_s(self) -> float:
        return LOCK_DELAY_S * RUSH_FACTOR ** max(self.level - RUSH_LEVEL, 0)

    @property
    def height(self) -> int:
        return max((y + 1 for _, y in self.stack), default=0)

    def restack(self, stack: dict[Cell, str]) -> None:
        self.stack = stack
        self.solid = WALLS | bits_of(stack)

    def entrance(self, kind: str) -> Piece | None:
        """Return where a piece would enter: fully in view if there is room, or else higher."""
        piece = Piece.entering(kind, self.rows - 1)
        tries = (piece.shifted(self.solid, 0, lift) for lift in range(HEADROOM_ROWS + 1))
        return next(filter(None, tries), None)

    def enter(self, kind: str) -> None:
        self.piece = self.entrance(kind)
        self.topped_out = self.piece is None
        self.entered += 1
        self.rested_s = 0.0
        self._fall = 0.0  # the fraction of a row that the piece has fallen so far
        self._resets = LOCK_RESETS
        self._lowest = self.piece.bottom if self.piece else 0

    def shift(self, dx: int) -> bool:
        return self.piece is not None and self._steer(self.piece.shifted(self.solid, dx))

    def turn(self, way: int) -> bool:
        return self.piece is not None and self._steer(self.piece.turned(self.solid, way))

    def lower(self, rows: int = 1) -> None:
        if self.piece:
            self._put(self.piece.fallen(self.solid, rows))

    def drop(self) -> None:
        if self.piece:
            self._lock(self.piece.fallen(self.solid))

    def hold(self) -> None:
        if self.piece and self.may_hold:
            kind, self.held = self.held or self._deal(), self.piece.kind
            self.may_hold = False
            self.enter(kind)

    def advance(self, dt: float, soft: bool = False) -> None:
        if self.clearing:
            self.clearing_s += dt
            if self.clearing_s >= CLEAR_S:
                self._collapse()
        elif self.piece and self._resting:
            self._fall = 0.0
            self.rested_s += dt
            if self.rested_s >= self.lock_delay_s:
                self._lock(self.piece)
        else:
            rows, self._fall = divmod(
                self._fall + dt / self.row_s * (SOFT_DROP_FACTOR if soft else 1), 1
            )
            if rows:
                self.lower(int(rows))

    @property
    def _resting(self) -> bool:
        return self.piece is not None and not self.piece.shifted(self.solid, 0, -1)

    def _deal(self) -> str:
        self.next.append(next(self._bags))
        return self.next.popleft()

    def _steer(self, piece: Piece | None) -> bool:
        if piece is None:
            return False
        if self._resets and (self._resting or self.rested_s):
            self._resets -= 1
            self.rested_s = 0.0
        self._put(piece)
        return True

    def _put(self, piece: Piece) -> None:
        self.piece = piece
        if piece.bottom < self._lowest:
            self._lowest = piece.bottom
            self._resets = LOCK_RESETS
            self.rested_s = 0.0

    def _lock(self, piece: Piece) -> None:
        self.piece = None
        self.may_hold = True
        self.stack = self.stack | dict.fromkeys(piece.cells, piece.kind)
        self.solid |= piece.bits
        touched = sorted({y for _, y in piece.cells})
        full = [y for y in touched if all((x, y) in self.stack for x in range(COLUMNS))]
        self.locked.append(len(full))
        if full:
            self.clearing, self.clearing_s = full, 0.0
            self.score += POINTS[len(full)]
            self.lines += len(full)
            self._attack(GARBAGE_SENT[len(full)])
        elif piece.bottom >= self.rows or not self._take_garbage():
            self.topped_out = True
        else:
            self.enter(self._deal())

    def _collapse(self) -> None:
        gone, self.clearing = self.clearing, []
        kept = [y for y in range(self.height) if y not in gone]
        lowered = {y: new_y for new_y, y in enumerate(kept)}
        self.restack({(x, lowered[y]): kind for (x, y), kind in self.stack.items() if y in lowered})
        self.enter(self._deal())

    def _attack(self, rows: int) -> None:
        while rows and self.incoming:
            rows -= 1
            self._use_incoming(1)
        self.outgoing += rows

    def _take_garbage(self) -> bool:
        """Raise the stack, with one gap right through each batch. Says whether it still fits."""
        room = MAX_RISE_ROWS
        while room and self.incoming:
            rows = min(self.incoming[0], room)
            room -= rows
            self._use_incoming(rows)
            gap = self._gaps.randrange(COLUMNS)
            raised = {(x, y + rows): kind for (x, y), kind in self.stack.items()}
            under = {(x, y): GARBAGE for x in range(COLUMNS) if x != gap for y in range(rows)}
            self.restack(raised | under)
        return room == MAX_RISE_ROWS or self.height <= self.rows + HEADROOM_ROWS

    def _use_incoming(self, rows: int) -> None:
        self.incoming[0] -= rows
        if not self.incoming[0]:
            del self.incoming[0]
