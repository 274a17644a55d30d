"""Knows each visitor by their token, from one connection and one session to the next."""

import asyncio
import re
import secrets
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count

from msgspec.structs import replace

from wallcade.arcade import events
from wallcade.arcade.line_up import LineUp, LineUpChanges
from wallcade.arcade.seated_round import Score
from wallcade.arcade.seating.names import Names
from wallcade.data.rows import digest
from wallcade.transport.peer import Peer
from wallcade.wall.event_queue import EventQueue
from wallcade.wall.given_names import GivenNames
from wallcade_shared.protocol import Auth, You

MAX_VISITORS = 30_000  # remembered; beyond this, those away the longest are forgotten
ROUND_TRIPS = 5  # the latest, of which the quickest counts, since waiting only ever adds
MAX_DELAY_S = 0.5
DELAY_STEP_S = 0.004  # a smaller change is not worth an event
TOKEN = re.compile(r"[^.]*\.([\w-]{22})(\.[\w-]*)?", re.ASCII)


@dataclass(slots=True)
class KnownVisitor:
    number: int
    token: str
    names: Names  # as the arcade last gave them
    phone: str  # made from the part of the token that outlasts a restart
    key: str  # under which they are stored: `phone`, unless that has been removed
    you: You | None = None  # as the arcade last gave it to this connection
    added: dict[str, object] = field(default_factory=dict)  # to `you`, by the server
    renames: int = 0
    station: int | None = None
    left_at: float = 0.0
    round_trips_s: tuple[float, ...] = ()  # of this connection
    delay_s: float = 0.0  # as the arcade was last told


class Visitors:
    """Owns the tokens, each visitor's connection, and the record of who is seated and who waits.

    The arcade decides names and seats. This is the copy from which another arcade can carry on.
    """

    def __init__(self, queue: EventQueue) -> None:
        self.by_number: OrderedDict[int, KnownVisitor] = OrderedDict()  # longest away first
        self.by_phone: dict[str, KnownVisitor] = {}
        self.line_up = LineUp()
        self.connections: dict[int, Peer] = {}
        self.points: dict[int, Score] = {}  # to be kept if the round goes no further
        self._queue = queue
        self._now = asyncio.get_running_loop().time
        self._numbers = count(1)
        self._given_names = GivenNames(self._is_here)

    def is_expected(self, token: str | None) -> bool:
        """Whether this token's holder is connected, or has a seat or place waiting."""
        visitor = self._holder(token)
        return visitor is not None and self._is_here(visitor.number)

    def connection_of(self, token: str | None) -> Peer | None:
        visitor = self._holder(token)
        return self.connections.get(visitor.number) if visitor else None

    def arrive(self, connection: Peer, claim: Auth) -> KnownVisitor:
        """Give the connection to its token's visitor, or else to a new one."""
        visitor = self._holder(claim.token) or self._new_visitor(claim.token or "")
        self.by_number.move_to_end(visitor.number)
        if older := self.connections.get(visitor.number):
            older.visitor = None
            older.close_as_replaced()
        connection.visitor, visitor.station = visitor.number, claim.seat
        connection.on_round_trip, visitor.round_trips_s = self._time_link, ()
        self.connections[visitor.number], visitor.you = connection, None
        self._queue.post(_connect(visitor))
        return visitor

    def let_go(self, connection: Peer) -> None:
        """Put their controls at rest, as for a new connection, since some input has been lost."""
        if connection.visitor is not None:
            self._queue.post(_connect(self.by_number[connection.visitor]))

    def depart(self, connection: Peer) -> None:
        if connection.visitor is not None:
            del self.connections[connection.visitor]
            self.by_number.move_to_end(connection.visitor)
            visitor = self.by_number[connection.visitor]
            visitor.left_at, visitor.you = self._now(), None
            self._queue.post(events.Drop(connection.visitor))

    def record(self, renamed: Mapping[int, Names], changes: LineUpChanges | None) -> None:
        """Note what a tick has changed."""
        for number, names in renamed.items():
            if visitor := self.by_number.get(number):
                visitor.names = names
        if changes:
            self.line_up.follow(changes)

    def record_points(self, changes: Mapping[int, Score | None]) -> None:
        for number, score in changes.items():
            if score:
                self.points[number] = score
            else:
                self.points.pop(number, None)

    def tell(self, number: int, you: You) -> None:
        if connection := self.connections.get(number):
            visitor = self.by_number[number]
            visitor.you = you
            connection.tell(replace(you, **visitor.added) if visitor.added else you)

    def add_to_you(self, number: int, **fields: object) -> None:
        """Set fields of a visitor's `you` of which the arcade knows nothing."""
        if visitor := self.by_number.get(number):
            before, visitor.added = visitor.added, visitor.added | fields
            if visitor.you and replace(visitor.you, **before) != replace(
                visitor.you, **visitor.added
            ):
                self.tell(number, visitor.you)

    def key_of(self, number: int) -> str:
        return visitor.key if (visitor := self.by_number.get(number)) else ""

    def is_lined_up(self, number: int) -> bool:
        return number in self.line_up

    def gone_s(self, visitor: KnownVisitor) -> float:
        return 0 if visitor.number in self.connections else self._now() - visitor.left_at

    def present(self) -> tuple[events.Connect, ...]:
        """All who are connected, seated or waiting."""
        numbers = {*self.connections, *self.line_up.seated, *self.line_up.queue}
        return tuple(_connect(self.by_number[number]) for number in numbers)

    def away_s(self) -> dict[int, float]:
        """For each who has a seat or place but no connection, the time since they had one."""
        away = {*self.line_up.seated, *self.line_up.queue} - self.connections.keys()
        return {number: self._now() - self.by_number[number].left_at for number in away}

    def _time_link(self, connection: Peer, trip_s: float) -> None:
        if connection.visitor is None:
            return
        visitor = self.by_number[connection.visitor]
        visitor.round_trips_s = (*visitor.round_trips_s, trip_s)[-ROUND_TRIPS:]
        delay_s = min(min(visitor.round_trips_s) / 2, MAX_DELAY_S)
        if abs(delay_s - visitor.delay_s) >= DELAY_STEP_S:
            visitor.delay_s = delay_s
            self._queue.post(events.Delay(visitor.number, delay_s))

    def _holder(self, token: str | None) -> KnownVisitor | None:
        return self.by_phone.get(digest(_secret(token or "")))

    def _is_here(self, number: int) -> bool:
        return number in self.connections or number in self.line_up

    def _new_visitor(self, old_token: str) -> KnownVisitor:
        """A token holds the given name and a secret, which so outlast a server that forgets it."""
        if len(self.by_number) >= MAX_VISITORS:
            self._forget_one()
        number = next(self._numbers)
        name = self._given_names.give(number, old_token.partition(".")[0].replace("-", " "))
        # The last part is new, which tells the page to send its chosen name again.
        secret = _secret(old_token) or secrets.token_urlsafe(16)
        token = f"{name.replace(' ', '-')}.{secret}.{secrets.token_urlsafe(3)}"
        visitor = KnownVisitor(number, token, Names(name), digest(secret), digest(secret))
        self.by_number[number] = self.by_phone[visitor.phone] = visitor
        return visitor

    def _forget_one(self) -> None:
        """Those who are here go to the back, so that the next search need not pass them again."""
        for _ in range(len(self.by_number)):
            visitor = next(iter(self.by_number.values()))
            if not self._is_here(visitor.number):
                del self.by_number[visitor.number], self.by_phone[visitor.phone]
                return
            self.by_number.move_to_end(visitor.number)


def _secret(token: str) -> str:
    return found[1] if (found := TOKEN.fullmatch(token)) else ""


def _connect(visitor: KnownVisitor) -> events.Connect:
    return events.Connect(visitor.number, visitor.names, visitor.station, visitor.delay_s)
