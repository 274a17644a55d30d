"""Lets connections in by their role, and turns what they send into events."""

from collections.abc import Callable
from typing import Protocol

from msgspec.structs import replace

from wallcade.arcade import events
from wallcade.transport import messages
from wallcade.transport.connection import Connection
from wallcade.transport.fanout import Fanout
from wallcade.transport.peer import Peer
from wallcade.transport.watcher_handler import WatcherHandler
from wallcade.wall.event_queue import EventQueue
from wallcade.wall.signal import Signal
from wallcade.wall.visitors import KnownVisitor, Visitors
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import Auth, Hello, Role, Vote


class RoleHandler(Protocol):
    """The feature that lets in and serves the connections of one role."""

    async def admit(self, connection: Connection, claim: Auth) -> None:
        """Raise Mistake to refuse it."""

    def opened(self, connection: Connection, claim: Auth) -> None: ...

    def closed(self, connection: Connection) -> None: ...


class Gateway(WatcherHandler):
    """Owns the server's connections, which outlast any session. `SocketServer` calls it.

    It serves watchers and phones itself, and the other roles through `roles`. The handler of the
    role `node` also gets stations, and nodes that watch. `events` has the features' own events.
    Each of `checks` may refuse what a visitor asks for, by raising Mistake.
    """

    def __init__(
        self,
        hello: Hello,
        fanout: Fanout,
        max_connections: int,
        queue: EventQueue,
        visitors: Visitors,
    ) -> None:
        super().__init__(hello, fanout, max_connections)
        self.roles: dict[Role, RoleHandler] = {}
        self.events: dict[str, Callable[[Connection, object], None]] = {}
        self.checks: list[Callable[[events.VisitorEvent], None]] = []
        self.visitor_arrived: Signal[[KnownVisitor]] = Signal()
        # The owner's open pages, each by the token that it has made up for its stream.
        self.pages: dict[Connection, str] = {}
        self.page_closed: Signal[[str]] = Signal()
        self._queue = queue
        self._visitors = visitors
        self._handlers: dict[Connection, RoleHandler] = {}

    async def admit(self, connection: Connection, claim: Auth) -> None:
        role = _handling_role(claim)
        if role in self.roles:
            await self.roles[role].admit(connection, claim)
        elif role not in ("watcher", "player"):
            raise Mistake(f"this wall takes no {role}", code="unauthorized")
        elif not (role == "player" and self._visitors.is_expected(claim.token)):
            self.check_room()

    def opened(self, connection: Connection, claim: Auth) -> None:
        if claim.role == "player":
            self.player_arrived(connection, claim)
        elif claim.role == "operator" and claim.token:
            self.pages[connection] = claim.token
        super().opened(connection, claim)
        if handler := self.roles.get(_handling_role(claim)):
            self._handlers[connection] = handler
            handler.opened(connection, claim)
        self._queue.awake.set()

    def greeting(self, connection: Connection) -> Hello:
        if connection.visitor is None:
            return self.hello
        return replace(self.hello, token=self._visitors.by_number[connection.visitor].token)

    def received(
        self, connection: Connection, event: str, payload: object, ack: int | None
    ) -> None:
        if connection.visitor is not None and event in messages.PLAYERS_EVENTS:
            self.heard_from_player(connection, event, payload, ack)
        elif receive := self.events.get(event):
            receive(connection, payload)
        else:
            super().received(connection, event, payload, ack)

    def closed(self, connection: Connection) -> None:
        super().closed(connection)
        if handler := self._handlers.pop(connection, None):
            handler.closed(connection)
        if page := self.pages.pop(connection, None):
            self.page_closed.emit(page)
        self._visitors.depart(connection)

    # For any player, whether their socket is here or at a relay.

    def player_arrived(self, peer: Peer, claim: Auth) -> KnownVisitor:
        visitor = self._visitors.arrive(peer, claim)
        self.visitor_arrived.emit(visitor)
        return visitor

    def heard_from_player(self, peer: Peer, event: str, payload: object, ack: int | None) -> None:
        """Take one of `PLAYERS_EVENTS`, or raise Mistake."""
        if (visitor := peer.visitor) is None:
            raise Mistake(f"only a player may send {event}")
        if event == "input":
            self._queue.post(events.Move(visitor, messages.parse_input(payload)), peer, ack)
        elif happening := _visitor_event(visitor, event, payload):
            for check in self.checks:
                check(happening)
            self._queue.post(happening, peer, ack)


def _handling_role(claim: Auth) -> Role:
    is_station = claim.role == "player" and (claim.seat is not None or claim.key is not None)
    is_watching_node = claim.role == "watcher" and claim.node is not None
    return "node" if is_station or is_watching_node else claim.role


def _visitor_event(visitor: int, event: str, payload: object) -> events.VisitorEvent | None:
    match event:
        case "join" | "leave":
            messages.parse(event, payload, messages.Empty)
            return events.Join(visitor) if event == "join" else events.Leave(visitor)
        case "vote":
            return events.Vote(visitor, messages.parse(event, payload, Vote).game)
        case "name":
            return events.Rename(visitor, messages.parse_name(payload))
    return None
