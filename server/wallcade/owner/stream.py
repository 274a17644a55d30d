"""The one stream that carries the owner's state to every open page."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from wallcade.owner.access import Access
from wallcade.transport import wire
from wallcade.transport.connection import Connection
from wallcade_shared.protocol import Auth

PERIOD_S = 0.5
SETTLE_S = 0.04  # after a command, so that a tick can act on it and a run of them is one message

State = dict[str, Any]


class StateStream:
    """Serves the role `operator`. Owns those connections, and what each was last sent.

    The first `status` on a connection is the whole state. Each later one has only the fields that
    have changed, as some are large. A browser that is signed out is sent no more.
    """

    def __init__(self, state: Callable[[], State], access: Access) -> None:
        self._state = state
        self._access = access
        self._secrets: dict[Connection, str] = {}
        self._sent: dict[Connection, State] = {}
        self._changed = asyncio.Event()

    async def admit(self, connection: Connection, claim: Auth) -> None:
        await self._access.check_connection(connection, claim.key or "")

    def opened(self, connection: Connection, claim: Auth) -> None:
        self._secrets[connection], self._sent[connection] = claim.key or "", {}
        self._send(connection, self._state())

    def closed(self, connection: Connection) -> None:
        self._secrets.pop(connection, None)
        self._sent.pop(connection, None)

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
            for connection, secret in list(self._secrets.items()):
                transport = connection.transport
                if self._access.is_revoked(secret):
                    self.closed(connection)
                    connection.dismiss()
                elif not (transport.is_closing() or transport.get_write_buffer_size()):
                    self._send(connection, state)

    def _send(self, connection: Connection, state: State) -> None:
        sent, self._sent[connection] = self._sent[connection], state
        changes = {
            key: value for key, value in state.items() if key not in sent or sent[key] != value
        }
        connection.send(wire.event("status", changes))
