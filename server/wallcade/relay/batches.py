"""The batches in which a relay and its wall exchange everything about individual phones.

Redis may lose any message, so batches are numbered within a link. A relay that finds one missing,
or is told that the wall has, begins a new link, and announces its phones again. Nothing is ever
sent twice.
"""

import zlib
from typing import Annotated, Any, ClassVar

import msgspec
from msgspec import Meta, Struct

from wallcade_shared.protocol import MAX_MESSAGE_BYTES

BEAT_S = 0.25  # each end sends a batch at least this often
MAX_REPORTS = 2000  # in one of a relay's batches, so that the wall's tick never waits long for it

Short = Annotated[str, Meta(max_length=MAX_MESSAGE_BYTES)]
RelayName = Annotated[str, Meta(pattern="^[0-9a-f]{1,32}$")]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]
YouChanges = dict[int, dict[str, Any]]  # for each phone, the fields of its `you` that have changed


class _Report(Struct, array_like=True, gc=False):
    phone: int  # the relay's number for the connection


class Arrived(_Report, tag=0):
    token: Short | None
    is_resumed: bool = False  # this connection was let in over an earlier link


class MessageReport(_Report, tag=1):
    event: Short
    payload: Annotated[bytes, Meta(max_length=MAX_MESSAGE_BYTES)]  # in msgpack
    ack: int | None = None


class RoundTripReport(_Report, tag=2):
    round_trip_s: Seconds  # between the phone and the relay


class Left(_Report, tag=3):
    pass


Report = Arrived | MessageReport | RoundTripReport | Left


class RelayBatch(Struct):
    """What a relay's phones have done since its last batch, in order."""

    topic: ClassVar[str] = "players"

    relay: RelayName
    link: int
    serial: int  # 0 asks for the link, and is repeated until the wall answers
    # The `sent_at` of the wall's last batch, plus the time since that came. The wall's clock less
    # this is the round trip, and the two clocks need not agree.
    echo: Seconds = 0.0
    waited_s: Seconds = 0.0  # by the oldest report, at the relay
    reports: Annotated[list[Report], Meta(max_length=MAX_REPORTS)] = []


class WallBatch(Struct, omit_defaults=True):
    """What the wall has for one relay's phones. The relay acts on the fields in this order."""

    topic: ClassVar[str] = "answers"

    link: int
    serial: int = 0
    sent_at: float = 0.0
    is_lost: bool = False  # the wall does not have this link, or no longer
    tokens: dict[int, str] = {}  # of those who have been let in
    messages: list[tuple[int, bytes]] = []  # as the bytes to write to the phone
    yous: bytes = b""
    dismissed: list[int] = []
    turned_away: list[int] = []  # who may try again


def pack_yous(changes: YouChanges) -> bytes:
    """A crowd is told much the same, so compression spares the venue's uplink most of it."""
    return zlib.compress(msgspec.msgpack.encode(changes), 1) if changes else b""


def unpack_yous(packed: bytes) -> YouChanges:
    return msgspec.msgpack.decode(zlib.decompress(packed), type=YouChanges) if packed else {}
