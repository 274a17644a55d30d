"""Turns input from a player's own view into the wall's, for a wall that lies on the floor."""

from typing import get_args

from msgspec.structs import replace

from wallcade.kit.wall import Side
from wallcade_shared.protocol import ControlInfo, Input


def orient(move: Input, control: ControlInfo, side: Side) -> Input:
    if control.kind in ("choice", "point", "pen", "text"):  # these mean the same from every side
        return move
    quarter_turns = get_args(Side).index(side)
    if isinstance(move.value, tuple):
        x, y = move.value
        for _ in range(quarter_turns):
            x, y = -y, x
        return replace(move, value=(x, y))
    number = move.value if isinstance(move.value, float) else None
    if control.wraps and number is not None and quarter_turns:
        return replace(move, value=(min(max(number, 0), 1) + quarter_turns / 4) % 1)
    # From the top or the right, both the player's right and their forward run against the axes.
    if not control.wraps and side in ("top", "right"):
        if move.delta is not None:
            return replace(move, delta=-move.delta)
        if number is not None:
            return replace(move, value=1 - number)
    return move
