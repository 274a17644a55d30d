"""Light connections that send only what a benchmark tells them to, when it tells them."""

import select
import time
from collections.abc import Callable, Sequence
from typing import Any

from tests.support.harness import OPERATOR_KEY, PATIENCE_S
from wallcade.load.connection import CONNECT, OPEN, PHONE_FPS, Connection
from wallcade.load.websocket import Address, ConnectionLost
from wallcade_shared.protocol import VERSION

POLL_S = 0.005


class Puppet(Connection):
    """Keeps the latest of each event, and why it was cut off, if it was.

    A player joins when it is greeted, and watches at a phone's rate.
    """

    def __init__(self, address: Address, role: str, token: str | None = None) -> None:
        super().__init__(address, role, role == "watcher")
        self.address = address
        self.latest: dict[str, Any] = {}
        self.states: list[tuple[float, dict[str, Any]]] = []  # a watcher's, and when each came
        self.lost: str | None = None
        key = OPERATOR_KEY if role == "operator" else None
        self._auth = {"v": VERSION, "role": role, "token": token, "key": key}
        select.select([], [self.websocket.socket], [], PATIENCE_S)
        self.attempt(self.websocket.upgrade)

    @property
    def position(self) -> tuple[int | None, int | None]:
        """Its seat, and its place in the queue."""
        you = self.latest.get("you", {})
        return you.get("seat"), you.get("place")

    @property
    def joined(self) -> bool:
        return self.position != (None, None)

    def attempt(self, act: Callable[..., None], *args: object) -> None:
        """Read or write, unless the connection has been lost."""
        if not self.lost:
            try:
                act(*args)
            except ConnectionLost as lost:
                self.close(str(lost))

    def close(self, reason: str = "it hung up") -> None:
        self.lost = reason
        self.websocket.socket.close()

    def take(self, message: bytes, now: float) -> None:
        if message.startswith(OPEN):
            self._send({"type": CONNECT, "nsp": "/", "data": self._auth})
        else:
            super().take(message, now)

    def heard(self, event: str, payload: Any, now: float) -> None:
        self.latest[event] = self.latest.get(event, {}) | payload if event == "status" else payload
        if event == "state":
            self.states.append((now, payload))
        elif event == "hello" and not self.greeted:
            self.greeted = True
            if self.role == "player":
                self.emit("watch", {"fps": PHONE_FPS})
                self.emit("join", {})


def listen(puppets: Sequence[Puppet], timeout_s: float = POLL_S) -> None:
    """Wait so long at most for something to arrive, and read all that has."""
    by_socket = {puppet.websocket.socket: puppet for puppet in puppets if not puppet.lost}
    for ready in select.select(list(by_socket), [], [], max(timeout_s, 0))[0]:
        by_socket[ready].attempt(by_socket[ready].read)


def listen_until(
    puppets: Sequence[Puppet], condition: Callable[[], object], patience_s: float = PATIENCE_S
) -> bool:
    """Whether the condition came true in time."""
    deadline = time.monotonic() + patience_s
    while not (met := condition()) and time.monotonic() < deadline:
        listen(puppets)
    return bool(met)


def listen_for(puppets: Sequence[Puppet], seconds: float) -> None:
    listen_until(puppets, lambda: False, seconds)


def join_in_order(address: Address, count: int) -> list[Puppet]:
    """Players, of whom each has a seat or a place before the next arrives."""
    players: list[Puppet] = []
    for _ in range(count):
        players.append(Puppet(address, "player"))
        if not listen_until(players, lambda: players[-1].joined):
            raise TimeoutError(f"player {len(players)} did not get in: {players[-1].lost}")
    return players


def operator_status(address: Address) -> dict[str, Any]:
    operator = Puppet(address, "operator")
    if not listen_until([operator], lambda: "status" in operator.latest):
        raise TimeoutError(f"the operator did not get in: {operator.lost}")
    operator.close()
    return operator.latest["status"]
