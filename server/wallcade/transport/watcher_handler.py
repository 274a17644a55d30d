"""Serves connections that only watch. The server's `Gateway` adds the other roles."""

import sys

from wallcade.transport import messages, wire
from wallcade.transport.connection import Connection
from wallcade.transport.fanout import Fanout
from wallcade.transport.sockets import SocketServer
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import Auth, Hello

SPARE_FILES = 100  # for the node, the operator, pages being fetched, and saying no


class WatcherHandler:
    """Owns the open connections, their `hello`, and the fan-out that serves them."""

    def __init__(self, hello: Hello, fanout: Fanout, max_connections: int) -> None:
        self.hello = hello
        self.connections: set[Connection] = set()
        self.sockets = SocketServer(self)
        self.fanout = fanout
        self.make_room(max_connections)

    def make_room(self, max_connections: int) -> None:
        self._room = _room_for(max_connections)

    async def admit(self, connection: Connection, claim: Auth) -> None:
        if claim.role != "watcher":
            raise Mistake(f"only watchers connect here; play at {self.hello.join_url}")
        self.check_room()

    def check_room(self) -> None:
        if self.sockets.admitted >= self._room:
            raise Mistake(
                f"the wall is full, with {self._room} connections: try again soon", code="busy"
            )

    def opened(self, connection: Connection, claim: Auth) -> None:
        connection.role = claim.role
        connection.station = claim.role == "player" and claim.key is not None
        connection.takes_changes = claim.changes
        connection.send(wire.event("hello", self.greeting(connection)))
        self.connections.add(connection)
        self.fanout.add(connection)

    def greeting(self, connection: Connection) -> Hello:
        return self.hello

    def greet_again(self, hello: Hello) -> None:
        self.hello = hello
        for connection in self.connections:
            connection.send(wire.event("hello", self.greeting(connection)))

    def received(
        self, connection: Connection, event: str, payload: object, ack: int | None
    ) -> None:
        if event in messages.PLAYERS_EVENTS:
            raise Mistake(f"only a player may send {event}")
        if event != "watch":
            raise Mistake(f"there is no event {event[:40]!r}")
        self.fanout.watch(connection, messages.parse_watch(payload))
        connection.acknowledge(ack, {})

    def closed(self, connection: Connection) -> None:
        self.connections.remove(connection)
        self.fanout.remove(connection)


def _room_for(connections: int) -> int:
    """Raise the limit on open files to suit, and return how many connections it allows."""
    if sys.platform == "win32":
        return connections
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * connections + SPARE_FILES  # a browser keeps another open for its page
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, allowed), hard))
    return min(connections, max(soft, allowed) - SPARE_FILES)
