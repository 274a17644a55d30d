"""What a wall needs of a client, whether its socket is here or at a relay."""

from collections.abc import Callable
from typing import Protocol

from wallcade.transport import wire
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import Refused, You


class Peer(Protocol):
    """`Connection` is one, and so is the wall's end of a phone that a relay carries."""

    visitor: int | None  # the arcade's number for them, if the role is player
    round_trip_s: float | None
    # Told of each new measurement, with the round trip as input would find it.
    on_round_trip: Callable[["Peer", float], None] | None

    def tell(self, you: You | None) -> None:
        """Have this `you` sent, in place of any that still waits."""

    def send(self, data: bytes) -> None:
        """Send what may not be skipped."""

    def dismiss(self) -> None:
        """Disconnect in such a way that the official clients do not reconnect."""

    @property
    def round_trip_ms(self) -> float | None:
        return None if self.round_trip_s is None else round(self.round_trip_s * 1000, 1)

    def acknowledge(self, ack: int | None, answer: object) -> None:
        """Answer the message that asked for it by this number."""
        if ack is not None:
            self.send(wire.ack(ack, answer))

    def refuse(self, mistake: Mistake, ack: int | None = None) -> None:
        refused = Refused(mistake.reason, mistake.code, mistake.field)
        self.send(wire.event("refused", refused))
        self.acknowledge(ack, refused)

    def close_as_replaced(self) -> None:
        """Close this connection, since another has come with the same token."""
        self.tell(None)
        self.send(wire.event("replaced", {}))
        self.dismiss()
