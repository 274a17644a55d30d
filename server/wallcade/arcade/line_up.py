"""The server's copy of who is seated and who waits, and the changes that keep it up to date."""

from collections import OrderedDict

from msgspec import Struct

from wallcade.arcade.handover import Standing
from wallcade.arcade.playlist import PlaylistState
from wallcade.arcade.seating.seats import BACK, FRONT, OUT


class LineUpChanges(Struct, frozen=True):
    """The changes of one step. A field that has not changed is None."""

    moves: list[tuple[int, int]] = []  # in order: a visitor, and their seat, BACK, FRONT or OUT
    had_turn: list[int] | None = None
    playlist: PlaylistState | None = None


class LineUp:
    """Follows the arcade's changes, at a cost that does not depend on how many are lined up."""

    def __init__(self) -> None:
        self.seated: dict[int, int] = {}  # by visitor, the longest seated first
        self.queue: OrderedDict[int, None] = OrderedDict()
        self.playlist = PlaylistState()
        self._had_turn: set[int] = set()

    def __contains__(self, visitor: int) -> bool:
        return visitor in self.seated or visitor in self.queue

    def follow(self, changes: LineUpChanges) -> None:
        for visitor, to in changes.moves:
            if to not in (BACK, FRONT, OUT):
                self.queue.pop(visitor, None)
                self.seated[visitor] = to
                continue
            self.seated.pop(visitor, None)
            self._had_turn.discard(visitor)
            if to == OUT:
                self.queue.pop(visitor, None)
            else:
                self.queue[visitor] = None
                self.queue.move_to_end(visitor, last=to == BACK)
        if changes.had_turn is not None:
            self._had_turn = set(changes.had_turn)
        self.playlist = changes.playlist or self.playlist

    def standing(self) -> Standing:
        """Return the whole line-up, to hand over to the next arcade."""
        had_turn = tuple(visitor for visitor in self.seated if visitor in self._had_turn)
        return Standing(tuple(self.seated.items()), tuple(self.queue), had_turn, self.playlist)
