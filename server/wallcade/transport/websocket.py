"""One WebSocket, as Engine.IO's driver. It counts and parses all that arrives on it.

Engine.IO is handed only well-formed handshakes. Events go straight to the `Handler`, in order and
with no task for each. Engine.IO sends the first ping and the driver all the others, since
Engine.IO's way takes several tasks for each, which comes to a sixth of a watcher's cost.
"""

import asyncio
import json
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from ipaddress import ip_address
from typing import Any, Literal, Protocol

import msgspec
from aiohttp import web
from socketio import packet

from wallcade.transport import wire
from wallcade.transport.connection import Connection
from wallcade.transport.reader import FrameReader
from wallcade_shared.allowance import Allowance
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import MAX_MESSAGES_PER_S, Auth, Input

PING_INTERVAL_S = 3
PING_TIMEOUT_S = 5
# Pings go out together at multiples of this, so that a crowd's seldom wake the loop. It is out of
# step with the ticks, at which a crowd's pongs are read, or else every round trip would seem long.
PING_GRID_S = 0.043
MAX_EXCESS_MESSAGES = 4 * MAX_MESSAGES_PER_S  # that are dropped before the sender is disconnected
EXCESS_RESET_S = 2.0  # in which a sender at half the limit earns its whole allowance again
MAX_EARLY_EVENTS = 8  # that are kept, of those sent between the handshake and its answer
UNSENT_LOW_WATER_BYTES = 4096  # or else the kernel would queue many seconds of stale frames
DRIVER = web.RequestKey["WebSocketDriver"]("driver")
TRANSPORT = web.RequestKey("transport", asyncio.Transport)  # which aiohttp drops when it closes

# Engine.IO's packets, which are text.
OPEN, CLOSE, PING, PONG = b"0", b"1", b"2", b"3"
PING_PACKET = wire.frame(PING, wire.TEXT_FRAME)
WRONG_PARSER = b'44{"message": "use the msgpack parser of Socket.IO"}'
NOT_A_PACKET = "a message must be a Socket.IO packet in msgpack"


class Handler(Protocol):
    """Decides who gets in, and what messages mean."""

    async def admit(self, connection: Connection, claim: Auth) -> None:
        """Raise Mistake to turn a connection away."""

    def opened(self, connection: Connection, claim: Auth) -> None:
        """The handshake is done, and `hello` is due."""

    def received(
        self, connection: Connection, event: str, payload: object, ack: int | None
    ) -> None:
        """Act on a message and see to its acknowledgement, or raise Mistake."""

    def closed(self, connection: Connection) -> None: ...


class Envelope(msgspec.Struct):
    type: int
    nsp: str
    data: Any = None
    id: int | None = None


class InputEnvelope(msgspec.Struct, gc=False):
    """Nearly all that a crowd sends. It is decoded in one pass, into its final form."""

    type: Literal[2]  # an event
    nsp: str
    data: tuple[Literal["input"], Input]
    id: int | None = None


_decode_input = msgspec.msgpack.Decoder(InputEnvelope).decode
# JavaScript's `undefined` and dates arrive as extension types.
_decode = msgspec.msgpack.Decoder(ext_hook=lambda code, data: None).decode
UNREADABLE = (ValueError, TypeError, RecursionError)


class WebSocketDriver:
    """Owns one WebSocket: its pings, its limit on messages, and its `Connection`."""

    def __init__(
        self,
        handler: Handler,
        drivers: set["WebSocketDriver"],
        closing_lock: asyncio.Lock,
        engine: Callable[["WebSocketDriver"], Awaitable[None]],
    ) -> None:
        self.auth: object = None  # as the client sent it
        self.claim: Auth | None = None  # once admitted
        self.missed_checks = 0
        self._handler = handler
        self._drivers = drivers
        self._closing_lock = closing_lock
        self._engine = engine
        self._reader: FrameReader | None = None  # once upgraded
        self._open = self._handshaken = self._ended = self._gone = False
        self._for_engine: bytes | None = None
        self._engine_waiter: asyncio.Future[None] | None = None  # an Event would take 1 KB
        self._early: list[Envelope] = []
        self._pinged_at: float | None = None
        self._sent_before_ping = 0  # bytes
        self._next_ping: asyncio.TimerHandle | None = None
        self._allowance = Allowance(MAX_MESSAGES_PER_S, MAX_MESSAGES_PER_S)
        self._excess, self._dropped_at = 0, 0.0
        self._now = asyncio.get_running_loop().time
        self._socket = web.WebSocketResponse(compress=False)  # states are compressed already

    @property
    def overdue(self) -> bool:
        """Whether we are waiting for the client: to get in, to answer a ping, or to go."""
        return not self._open or self._pinged_at is not None

    async def __call__(self, environ: dict[str, Any]) -> web.StreamResponse:
        request: web.Request = environ["aiohttp.request"]
        request[DRIVER] = self
        self.connection = Connection(request[TRANSPORT], _address(request), headers=request.headers)
        with suppress(AttributeError, OSError):  # Windows has no such option
            self.connection.transport.get_extra_info("socket").setsockopt(
                socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, UNSENT_LOW_WATER_BYTES
            )
        self._drivers.add(self)
        try:
            with suppress(ConnectionError):
                await self._socket.prepare(request)
                self._reader = FrameReader(self.connection.transport, self)
                self.connection.transport.write(self.connection.link.probe(self._now()))
            await self._engine(self)
        finally:
            self._disconnect()
            self._drivers.discard(self)
            self.connection.abort()
            if error := self._socket.exception():  # a cycle, which would keep the whole connection
                error.__traceback__ = error.__context__ = error.__cause__ = None
        return self._socket if self._reader else web.Response()

    # For Engine.IO.

    async def send(self, message: bytes | str) -> None:
        if isinstance(message, str):
            self._send_text(message.encode())
            return
        self.connection.send(wire.frame(message))
        if self.claim and not self._open and not self._ended:
            self._open, self.missed_checks = True, 0
            self._handler.opened(self.connection, self.claim)
            if self._reader and self.claim.role in ("player", "watcher"):
                self.connection.fd = self._reader.join_crowd()
            while self._early:
                self._dispatch(self._early.pop(0))

    async def close(self) -> None:
        self._disconnect()
        if self._reader:  # or else the client left before it was answered
            await self._socket.close()

    async def wait(self) -> bytes | None:
        """The next message for Engine.IO, or None when the client has gone."""
        if self._reader and not self._gone and not self._for_engine:
            self._engine_waiter = asyncio.get_running_loop().create_future()
            await self._engine_waiter
        if not self._gone and (handshake := self._for_engine):
            self._for_engine = None
            return handshake
        async with self._closing_lock:  # one at a time, or a crowd that leaves would delay the tick
            await asyncio.sleep(0)
        return None

    # For the reader.

    def on_message(self, kind: int, message: bytes) -> None:
        if kind == wire.PONG_FRAME and self._take_receipt(message):
            return
        if not self._allowance.take(now := self._now()):
            self._drop(now)
        elif kind == wire.BINARY_FRAME:
            self._read(message)
        elif kind == wire.TEXT_FRAME:
            self._read_text(message)
        elif kind == wire.PING_FRAME:  # and a pong that was not asked for needs no answer
            self.connection.send(wire.frame(message, wire.PONG_FRAME))

    def on_close(self) -> None:
        self.connection.fd = None  # the system will soon give its number to another file
        self._gone = True
        self._end()
        self._wake_engine()

    def _wake_engine(self) -> None:
        """The handshake has come, or the client has gone."""
        if self._engine_waiter and not self._engine_waiter.done():
            self._engine_waiter.set_result(None)

    def _send_text(self, text: bytes) -> None:
        if text.startswith(OPEN):  # Engine.IO does not know the timeout that we keep
            terms = json.loads(text[1:]) | {"pingTimeout": PING_TIMEOUT_S * 1000}
            text = OPEN + json.dumps(terms).encode()
        if text == PING:
            self._ping()
        else:
            self.connection.send(wire.frame(text, wire.TEXT_FRAME))

    def _ping(self) -> None:
        self._pinged_at, self._next_ping = self._now(), None
        self._sent_before_ping = self.connection.link.sent
        self.connection.send(PING_PACKET)

    def _take_receipt(self, payload: bytes) -> bool:
        if not self.connection.take_receipt(payload, self._now()):
            return False
        # A receipt for data ahead of our ping shows that the link is only slow. Later receipts do
        # not restart the timeout, since a browser sends them even for a page that has frozen.
        if self._open and self.connection.link.arrived <= self._sent_before_ping:
            self.missed_checks = 0
        return True

    def _take_pong(self) -> None:
        if self._pinged_at is not None and not self._ended:
            self.connection.take_round_trip(self._now() - self._pinged_at)
            self._pinged_at, self.missed_checks = None, 0
            due = (self._now() + PING_INTERVAL_S) // PING_GRID_S * PING_GRID_S
            self._next_ping = asyncio.get_running_loop().call_at(due, self._ping)

    def _read_text(self, text: bytes) -> None:
        if text == PONG:
            self._take_pong()
        elif text == CLOSE:
            self._disconnect()
        elif self._handshaken:
            self.connection.refuse(Mistake(NOT_A_PACKET))
        else:
            self._send_text(WRONG_PARSER)

    def _read(self, data: bytes) -> None:
        """Act on a Socket.IO packet, unless it is the handshake, which is for Engine.IO."""
        if self._open:
            try:
                sent = _decode_input(data)
            except UNREADABLE:
                pass
            else:
                try:
                    self._handler.received(self.connection, "input", sent.data[1], sent.id)
                except Mistake as refusal:
                    self.connection.refuse(refusal, sent.id)
                return
        try:
            envelope = msgspec.convert(_decode(data), Envelope)
        except UNREADABLE:
            self.connection.refuse(Mistake(NOT_A_PACKET))
            return
        if envelope.type == packet.EVENT:
            if self._open:
                self._dispatch(envelope)
            elif self._handshaken and len(self._early) < MAX_EARLY_EVENTS:
                self._early.append(envelope)
        elif envelope.type == packet.DISCONNECT:
            self._end()
        elif envelope.type == packet.CONNECT and not self._handshaken:
            self._handshaken = True
            self.auth = envelope.data
            self._for_engine = msgspec.msgpack.encode(Envelope(packet.CONNECT, envelope.nsp))
            self._wake_engine()

    def _dispatch(self, envelope: Envelope) -> None:
        try:
            match envelope.data:
                case [str(event)]:
                    self._handler.received(self.connection, event, {}, envelope.id)
                case [str(event), payload]:
                    self._handler.received(self.connection, event, payload, envelope.id)
                case _:
                    raise Mistake("a message must be an event's name and one map")
        except Mistake as refusal:
            self.connection.refuse(refusal, envelope.id)

    def _drop(self, now: float) -> None:
        """A message is over the limit. Earlier excess is forgiven after a time with none."""
        if now - self._dropped_at > EXCESS_RESET_S:
            self._excess = 0
        if self._excess % MAX_MESSAGES_PER_S == 0:
            reason = f"over {MAX_MESSAGES_PER_S} messages a second: some are dropped"
            self.connection.refuse(Mistake(reason, code="busy"))
        self._excess, self._dropped_at = self._excess + 1, now
        if self._excess > MAX_EXCESS_MESSAGES:
            self._disconnect()

    def _disconnect(self) -> None:
        if self._reader:
            self._reader.close()

    def _end(self) -> None:
        self._ended = True
        if self._next_ping:
            self._next_ping.cancel()
        if self._open:
            self._open = False
            self._handler.closed(self.connection)


def _address(request: web.Request) -> str:
    """For the owner to read. Anyone can claim to be a proxy, so nothing is decided by it."""
    forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
    remote = (request.remote or "").removeprefix("::ffff:")  # IPv4, as an IPv6 socket gives it
    with suppress(ValueError):
        return f"{ip_address(forwarded.partition('%')[0].removeprefix('::ffff:'))} via {remote}"
    return remote
