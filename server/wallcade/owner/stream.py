"""The one stream that carries the owner's state to every open page."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from wallcade.transport import wire
from wallcade.transport.connection import Connection
from wallcade_shared.protocol import Auth

PERIOD_S = 0.5
SETTLE_S = 0.04  # after a command, so that a tick can act on it and a run of them is one message

State = dict[str, Any]


class StateStream:
    """Serves the role `operator`. Owns those connections, and what each was last sent.

    The first `status` on a connection is the whole state. Each later one has only the fields that
    have changed, as some are large.
    """

    def __init__(
        self, state: Callable[[], State], check_key: Callable[[str | None, str], Awaitable[None]]
    ) -> None:
        self._state = state
        self._check_key = check_key
        self._sent: dict[Connection, State] = {}
        self._changed = asyncio.Event()

    async def admit(self, connection: Connection, claim: Auth) -> None:
        await self._check_key(claim.key, connection.address)

    def opened(self, connection: Connection, claim: Auth) -> None:
        self._sent[connection] = {}
        self._send(connection, self._state())

    def closed(self, connection: Connection) -> None:
        del self._sent[connection]

    def send_soon(self) -> None:
        self._changed.set()

    async def run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(PERIOD_S - SETTLE_S):
                    await self._changed.wait()
            await asyncio.sleep(SETTLE_S)
            self._changed.clear()
            state = self._state() if self._sent else {}
            for connection in self._sent:
                if not connection.transport.get_write_buffer_size():
                    self._send(connection, state)

    def _send(self, connection: Connection, state: State) -> None:
        sent, self._sent[connection] = self._sent[connection], state
        changes = {
            key: value for key, value in state.items() if key not in sent or sent[key] != value
        }
        connection.send(wire.event("status", changes))
