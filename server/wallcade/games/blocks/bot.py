"""Plays a well through its buttons, with two thumbs that each tap about six times a second.

It considers only the places that it can reach in time, so it loses at high speed, as a person does.
A place costs more for each edge, hole and shaft that it leaves in the stack.
"""

from collections.abc import Iterator
from itertools import zip_longest
from math import ceil, inf
from random import Random
from typing import NamedTuple

from wallcade import Moves, Player
from wallcade.games.blocks.buttons import CONTROLS, SHIFTS, TURNS
from wallcade.games.blocks.pieces import COLUMNS, INSIDE, ROW_BITS, WALLS, Piece, bit_index, bits_of
from wallcade.games.blocks.rules import Well

LOOK_S = 0.075  # a button is pressed on one call of `bot`, and released on the next
TAP_S = 0.18  # what a plan allows for each tap, with a little to spare
ROUTES_PER_S = 600  # routes tried each second by all bots together, to keep every tick short
WAIT_SHARE = 0.3  # the wait before it moves, as a share of the time to fall one row
PIECE_S = 0.7  # it drops no piece sooner than this
SPINS = ((), ("turn",), ("back",), ("turn", "turn"))

# What a place costs.
HEIGHT_COST = 4.5
ROW_EDGE_COST = 3.2
COLUMN_EDGE_COST = 9.3
HOLE_COST = 7.9
SHAFT_COST = 3.4
TAP_COST = 0.3
HOLD_COST = 3.0
RANDOM_COST = 3.0  # the most random cost; without it, bots with the same pieces play alike
LINE_COSTS = (0, -3.4, -6.8, -10.2, -13.6)

# While it is safe, the bot keeps the last column open to clear several lines at once.
BOLD_ROW_S = 0.12
BOLD_SHARE = 0.4  # of the well's height
BOLD_LINE_COSTS = (0, 14, 0, -20, -60)
PLUG_COST = 25

FULL_ROW = (1 << ROW_BITS) - 1
LAST_COLUMN = INSIDE & WALLS >> 1
FLOOR = bits_of((x, -1) for x in range(COLUMNS))


class Step(NamedTuple):
    start: Piece  # where the plan expects the piece to be
    buttons: tuple[str, ...]


class Pilot:
    def __init__(self, well: Well, random: Random) -> None:
        self._well = well
        self._random = random
        self._entered = 0
        self._spent_s = 0.0  # on this piece
        self._search: Iterator[None] = iter(())
        self._plan: list[Step] | None = None

    def think(self, dt: float, bots: int) -> None:
        """Do one tick's share of the search for a place for the current piece."""
        if self._entered != self._well.entered:
            self._start_again()
        self._spent_s += dt
        for _ in range(ceil(ROUTES_PER_S * dt / bots)):
            next(self._search, None)

    def moves(self, player: Player) -> Moves:
        lifted = dict.fromkeys(CONTROLS, False)
        piece = self._well.piece
        ready = self._entered == self._well.entered and not any(map(player.held, CONTROLS))
        if piece is None or self._plan is None or not ready:
            return lifted
        if self._spent_s < (WAIT_SHARE * self._well.row_s if self._plan else PIECE_S):
            return lifted
        start, buttons = self._plan.pop(0) if self._plan else Step(piece, ("drop",))
        if (piece.x, piece.facing) != (start.x, start.facing):
            self._start_again()
            return lifted
        return dict.fromkeys(buttons, True)

    def _start_again(self) -> None:
        self._entered = self._well.entered
        self._spent_s = 0.0
        self._plan = None
        self._search = self._choose()

    def _choose(self) -> Iterator[None]:
        """Set the plan, pausing after each route."""
        well, piece = self._well, self._well.piece
        if piece is None:
            return
        bold = (
            well.row_s > BOLD_ROW_S
            and well.height + sum(well.incoming) <= well.rows * BOLD_SHARE
            and not _holes(well.solid)
        )
        spare = well.entrance(well.held or well.next[0]) if well.may_hold else None
        best, least = [], inf
        for start in filter(None, (piece, spare)):
            for steps, end in _routes(start, well.solid, TAP_S / well.row_s):
                cost = _cost(end, well.solid, bold) + TAP_COST * len(steps)
                cost += RANDOM_COST * self._random.random()
                if start is spare:
                    cost, steps = cost + HOLD_COST, [Step(piece, ("hold",))]
                if cost < least:
                    best, least = steps, cost
                yield
        self._plan = best


def _routes(start: Piece, solid: int, rows_per_tap: float) -> Iterator[tuple[list[Step], Piece]]:
    """Each way to turn and shift a piece as it falls, and where it then lands."""
    for spin in SPINS[:1] if start.kind == "O" else SPINS:
        for way, fewest in (("left", 0), ("right", 1)):
            for shifts in range(fewest, COLUMNS):
                taps = [tuple(filter(None, pair)) for pair in zip_longest(spin, [way] * shifts)]
                route = _follow(start, solid, taps, ceil(rows_per_tap))
                if route is None:
                    break
                yield route


def _follow(
    piece: Piece, solid: int, taps: list[tuple[str, ...]], rows_per_tap: int
) -> tuple[list[Step], Piece] | None:
    steps = []
    for buttons in taps:
        piece = piece.fallen(solid, rows_per_tap)
        steps.append(Step(piece, buttons))
        for name in buttons:
            if name in TURNS:
                moved = piece.turned(solid, TURNS[name])
            else:
                moved = piece.shifted(solid, SHIFTS[name])
            if moved is None:
                return None
            piece = moved
    return steps, piece.fallen(solid)


def _cost(piece: Piece, solid: int, bold: bool) -> float:
    solid |= piece.bits
    rows = sorted({y for _, y in piece.cells}, reverse=True)
    lines = 0
    for y in rows:
        at = bit_index(0, y) // ROW_BITS * ROW_BITS
        if solid >> at & FULL_ROW == FULL_ROW:
            solid = WALLS | solid >> at + ROW_BITS << at | solid & (1 << at) - 1
            lines += 1
    cost = HEIGHT_COST * (rows[0] + rows[-1]) / 2 + HOLE_COST * _holes(solid)
    cost += COLUMN_EDGE_COST * ((solid ^ solid >> ROW_BITS) & (INSIDE | FLOOR)).bit_count()
    cost += (BOLD_LINE_COSTS if bold else LINE_COSTS)[lines]
    if bold:
        cost += PLUG_COST * bool(piece.bits & LAST_COLUMN and not lines)
        solid |= LAST_COLUMN
    cost += ROW_EDGE_COST * (solid ^ solid >> 1).bit_count()
    shafts = ~solid & solid << 1 & solid >> 1
    while shafts:  # a cell of a shaft costs more the deeper it lies
        cost += SHAFT_COST * shafts.bit_count()
        shafts &= shafts >> ROW_BITS
    return cost


def _holes(solid: int) -> int:
    """The empty cells with something above them."""
    shade = solid & INSIDE
    for rows in (1, 2, 4, 8, 16):
        shade |= shade >> rows * ROW_BITS
    return (shade & ~solid).bit_count()
