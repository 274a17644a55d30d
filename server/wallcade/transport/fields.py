"""Sends only the fields of `you` and `show` that differ from those which a client holds."""

from itertools import compress
from operator import ne
from typing import TypeVar

from msgspec.structs import astuple, replace

from wallcade.transport import wire
from wallcade_shared.protocol import Seated, Show, You

T = TypeVar("T", Show, You)


def changed_fields(held: T, new: T) -> dict[str, object]:
    names = compress(new.__struct_fields__, map(ne, astuple(held), astuple(new)))
    return {name: getattr(new, name) for name in names}


def can_wait(held: You, new: You) -> bool:
    """Whether only fields have changed that may wait to go with a picture."""
    return replace(held, score=new.score, rank=new.rank, mark=new.mark) == new


def you_message(held: You | None, new: You) -> bytes:
    if held is None:
        return wire.event("you", new)
    changed = changed_fields(held, new)
    return wire.event("you", changed) if changed else b""


class ShowStream:
    """Owns the newest show, and its message for each earlier one that a client holds."""

    def __init__(self) -> None:
        self.newest: Show | None = None
        # By the id of the held show, which is kept here too so that its id is not used again.
        self._made: dict[int, tuple[bytes, Show | None]] = {}

    def show(self, show: Show | None) -> None:
        self.newest = show
        self._made.clear()

    def message(self, held: Show | None) -> bytes:
        if (newest := self.newest) is None:
            return b""
        if id(held) not in self._made:
            payload = newest if held is None else _show_change(held, newest)
            self._made[id(held)] = wire.event("show", payload), held
        return self._made[id(held)][0]


def _show_change(held: Show, new: Show) -> dict[str, object]:
    changed = changed_fields(held, new)
    if "players" in changed:
        by_seat = {row.seat: row for row in held.players}
        changed["players"] = [_shortened(row, by_seat.get(row.seat)) for row in new.players]
    return changed


def _shortened(row: Seated, held: Seated | None) -> Seated | tuple[int, int]:
    return (row.seat, row.score) if held and replace(held, score=row.score) == row else row
