"""One Socket.IO connection of the crowd, which watches, or queues and plays at random."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from time import perf_counter
from typing import Any

import msgspec

from wallcade.load.websocket import BINARY, TEXT, Address, ConnectionLost, WebSocket
from wallcade_shared.protocol import MAX_MESSAGES_PER_S, VERSION, Value

PHONE_FPS = 20  # what /play asks for
INPUT_HZ = 10  # or less, if the server asks
TYPING_S = 2.0  # for a line, which keeps within the wall's limit
TIMED_SEATS = 8  # the others send and ask for only what a phone does
PICTURE_MARK = re.compile(rb"\xa5state|\xa6change")  # the event's name in msgpack
PICTURE_MARK_WITHIN = 32  # bytes from the start

# Engine.IO's packets are text, and Socket.IO's are msgpack maps with these types.
OPEN, PING, PONG = b"0", b"2", b"3"
CONNECT, DISCONNECT, EVENT, ACK, CONNECT_ERROR = range(5)


@dataclass
class Trace:
    """What one connection has seen since the measuring began."""

    began: float
    received_bytes: int = 0
    states: int = 0
    refusals: Counter[str] = field(default_factory=Counter)
    arrivals: list[tuple[int, float]] = field(default_factory=list)  # tick and time, if timed
    inputs: list[tuple[int, float]] = field(default_factory=list)  # the tick used, and time sent


class Connection:
    """Speaks Wallcade's protocol over one WebSocket, and owns the trace of what it has seen."""

    fps = PHONE_FPS
    timed_seats = TIMED_SEATS
    changes = True  # as our pages ask

    def __init__(self, address: Address, role: str, timed: bool = False) -> None:
        self.role = role
        self.websocket = WebSocket(address, self.path(address))
        self.trace = Trace(perf_counter())
        self.greeted = False
        self.left = False
        self.timed = timed  # its states are decoded, and noted with the time that they came
        self.controls: Sequence[dict[str, Any]] = ()  # while seated
        self.input_hz = INPUT_HZ
        self.you: dict[str, Any] = {}
        self._wall = (1, 1)
        self._moves = 0
        self._types_at = 0.0
        self._sent_at: dict[int, float] = {}

    def path(self, address: Address) -> str:
        return "/socket.io/?EIO=4&transport=websocket"

    def read(self) -> None:
        """Handle what has arrived. Unless this connection is timed, states are only counted."""
        before = self.websocket.received_bytes
        messages, now = self.websocket.read(), perf_counter()
        self.trace.received_bytes += self.websocket.received_bytes - before
        for message in messages:
            if not self.timed and PICTURE_MARK.search(message, 0, PICTURE_MARK_WITHIN):
                self.trace.states += 1
                continue
            try:
                self.take(message, now)
            except (ValueError, LookupError, TypeError) as error:
                raise ConnectionLost("it does not speak Wallcade's protocol") from error

    def move(self, random: Random) -> None:
        control = random.choice(self.controls)
        if control["kind"] == "text":
            if perf_counter() < self._types_at:
                return
            self._types_at = perf_counter() + TYPING_S
        move = {"control": control["name"], "value": self._position(control, random)}
        self._moves += 1
        if self.timed:
            self._sent_at[self._moves] = perf_counter()
        self.emit("input", move, self._moves if self.timed else None)

    def leave(self) -> None:
        """Give up the seat or place, which the server would otherwise hold."""
        self.controls = ()
        self.emit("leave", {}, 0)

    def emit(self, event: str, payload: dict[str, Any], number: int | None = None) -> None:
        packet = {"type": EVENT, "nsp": "/", "data": [event, payload]}
        self._send(packet if number is None else {**packet, "id": number})

    def take(self, message: bytes, now: float) -> None:
        if message == PING:
            self.websocket.send(TEXT, PONG)
        elif message.startswith(OPEN):
            auth = {"v": VERSION, "role": self.role, "changes": self.changes}
            self._send({"type": CONNECT, "nsp": "/", "data": auth})
        else:
            packet = msgspec.msgpack.decode(message)
            if packet["type"] == EVENT:
                self.heard(packet["data"][0], packet["data"][1], now)
            elif packet["type"] == ACK:
                self.acknowledged(packet["id"], packet["data"][0])
            elif packet["type"] == CONNECT_ERROR:
                raise ConnectionLost(str(packet["data"]["message"]))
            elif packet["type"] == DISCONNECT:
                raise ConnectionLost("the server closed the connection")

    def heard(self, event: str, payload: Any, now: float) -> None:
        if event in ("state", "change"):
            self.trace.states += 1
            self.trace.arrivals.append((payload["tick"], now))
        elif event == "hello":
            self._wall = (payload.get("width", 1), payload.get("height", 1))
            if self.role == "player" and not self.greeted:
                self.emit("watch", {"fps": self.fps})
                self.emit("join", {})
            self.greeted = True
        elif event == "you":
            self.you |= payload
            seat = self.you["seat"]
            self.controls = () if seat is None else self.you["controls"]
            self.input_hz = min(self.you.get("input_hz", INPUT_HZ), INPUT_HZ)
            if self.timed != (timed := seat is not None and seat < self.timed_seats):
                self.timed = timed  # an input may show in any state, so ask for them all
                self.emit("watch", {"fps": MAX_MESSAGES_PER_S if timed else self.fps})
        elif event == "refused":
            self.trace.refusals[str(payload["reason"])] += 1

    def acknowledged(self, number: int, answer: Any) -> None:
        if number == 0:
            self.left = True
        elif (sent_at := self._sent_at.pop(number, None)) and "tick" in answer:
            self.trace.inputs.append((answer["tick"], sent_at))

    def _position(self, control: dict[str, Any], random: Random) -> Value | None:
        match control["kind"]:
            case "dial":
                return random.random()
            case "stick":
                return random.uniform(-1, 1), random.uniform(-1, 1)
            case "choice":
                return random.randrange(len(control["options"]))
            case "text":
                return str(random.randrange(1000))[: control["max_length"]]
            case "pen" if random.random() < 0.1:
                return None
            case "point" | "pen":
                return random.randrange(self._wall[0]), random.randrange(self._wall[1])
        return random.random() < 0.5

    def _send(self, packet: dict[str, Any]) -> None:
        self.websocket.send(BINARY, msgspec.msgpack.encode(packet))
