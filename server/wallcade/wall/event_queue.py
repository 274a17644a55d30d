"""Where events wait for the next tick. All that happens to a wall is posted here."""

import asyncio

from msgspec import Struct

from wallcade.arcade.events import Event
from wallcade.transport.peer import Peer
from wallcade_shared.mistakes import Mistake

MAX_WAITING = 50_000  # messages, which only a wall that has stopped ticking can gather


class Posted(Struct, gc=False):
    event: Event
    sender: Peer | None = None  # who gets the acknowledgement or the refusal
    ack: int | None = None


class EventQueue:
    """Owns the events for the next tick, and whether the tick loop is awake."""

    def __init__(self) -> None:
        self.awake = asyncio.Event()
        self._posted: list[Posted] = []

    def __len__(self) -> int:
        return len(self._posted)

    def post(self, event: Event, sender: Peer | None = None, ack: int | None = None) -> None:
        if not self._posted:  # or else it is awake already
            self.awake.set()
        elif sender and len(self._posted) >= MAX_WAITING:
            raise Mistake("the wall is busy: try again in a moment", code="busy")
        self._posted.append(Posted(event, sender, ack))

    def take(self) -> list[Posted]:
        posted, self._posted = self._posted, []
        return posted
