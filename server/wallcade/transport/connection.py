"""One connection, and what it has been sent so far."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from wallcade.transport import wire
from wallcade.transport.budget import Budget
from wallcade.transport.link import Link
from wallcade.transport.peer import Peer
from wallcade.transport.pictures import Picture
from wallcade_shared.protocol import Role, Show, You

MAX_BACKLOG_BYTES = 1_000_000  # above the largest state, since a state waits for an empty buffer
GOODBYE_S = 1.0  # for a connection to read why it is being closed


@dataclass(eq=False, slots=True)
class Connection(Peer):
    """One socket of any role. `Fanout` records in it what has been sent."""

    transport: asyncio.Transport
    address: str
    role: Role = "watcher"
    round_trip_s: float | None = None
    visitor: int | None = None
    station: bool = False  # a player at a node's knobs, and so not a phone
    takes_changes: bool = False
    link: Link = field(default_factory=Link)
    headers: Mapping[str, str] = field(default_factory=dict)  # of the request that opened it

    fd: int | None = None  # of its socket, if that may be written to without the transport

    # Given by the fan-out.
    budget: Budget | None = None  # if it is a phone
    on_you: Callable[["Connection"], None] | None = None
    on_receipt: Callable[["Connection"], None] | None = None

    on_round_trip: Callable[[Peer, float], None] | None = None

    # The serial numbers of what it was last sent, and the times at which it may be sent more.
    state_sent: int = 0
    show_sent: int = 0
    cue_sent: int = 0
    state_due: float = 0.0
    show_due: float = 0.0
    state_interval_s: float = 0.0
    you: You | None = None  # the newest, while it waits to be sent

    # What its client holds, if it takes changes.
    held_picture: Picture | None = None
    held_show: Show | None = None
    held_you: You | None = None

    def tell(self, you: You | None) -> None:
        self.you = you
        if you and self.on_you:
            self.on_you(self)

    @property
    def wants_every_picture(self) -> bool:
        """Whether it has had its first picture, and is to be sent each new one and no `you`."""
        has_picture = self.held_picture is not None if self.takes_changes else self.state_sent > 0
        return has_picture and not self.state_interval_s and not self.station

    @property
    def is_drained(self) -> bool:
        """Whether it is open, and the system has taken all that was written to it."""
        return not (self.transport.is_closing() or self.transport.get_write_buffer_size())

    def is_free(self, now: float) -> bool:
        """Whether what is written now would arrive in good time."""
        return self.is_drained and self.link.has_room(now)

    def finish_write(self, rest: bytes) -> None:
        """Give the transport the part of a counted message that was not written to `fd`."""
        if not self.transport.is_closing():
            self.transport.write(rest)
        if not self.is_drained:
            self.link.clear_until = 0.0

    def send(self, data: bytes) -> None:
        """Send what may not be skipped. A connection that reads none of it is cut off."""
        if self.transport.is_closing():  # asked first, as a closed TLS transport can answer no more
            return
        if self.transport.get_write_buffer_size() > MAX_BACKLOG_BYTES:
            self.abort()
        else:
            data = self.link.count(data, asyncio.get_running_loop().time())
            self.transport.write(data)
            if self.budget:
                self.budget.charge(len(data))

    def take_receipt(self, payload: bytes, now: float) -> bool:
        """Take a WebSocket pong, and say whether it was asked for."""
        was_poor = self.link.poor
        if not self.link.answered(payload, now):
            return False
        if self.budget and self.link.poor != was_poor:
            self.report_link()
        if self.on_receipt:
            self.on_receipt(self)
        return True

    def take_round_trip(self, seconds: float) -> None:
        self.round_trip_s = seconds
        if self.on_round_trip:
            # On a poor link every ping waits behind pictures. Input goes the other way.
            self.on_round_trip(self, self.link.quickest_s if self.link.poor else seconds)

    def report_link(self) -> None:
        """Tell a phone how its link is. It is small, so it also serves as a heartbeat."""
        self.send(wire.event("link", {"poor": self.link.poor}))

    def dismiss(self) -> None:
        self.send(wire.GOODBYE)
        asyncio.get_running_loop().call_later(GOODBYE_S, self.abort)

    def abort(self) -> None:
        """Close at once, if it is still open."""
        with suppress(AttributeError):  # from a TLS transport that has closed, in Python 3.11
            self.transport.abort()
