"""The one stream that carries the owner's state to every open page."""

import asyncio
from collections.abc import Callable
from typing import Any

from wallcade.owner.access import Access
from wallcade.transport import wire
from wallcade.transport.connection import Connection
from wallcade_shared.protocol import Auth
from wallcade_shared.waiting import wait_for_event

PERIOD_S = 0.5
# The wait after a command. It lets a tick act on the command, and merges a burst of commands into
# one message.
SETTLE_S = 0.04

State = dict[str, Any]


class StateStream:
    """Serves connections with the role `operator`, and remembers what each was last sent.

    The first `status` on a connection is the whole state. Later ones have only the fields that
    changed, because some fields are large. A browser that has been signed out is disconnected.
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
            await wait_for_event(self._changed, PERIOD_S - SETTLE_S)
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
