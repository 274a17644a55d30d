"""Admits nodes and their stations by key, and pairs a node when the owner types its code."""

import logging
import re
import secrets
from collections.abc import Callable

from wallcade.nodes.known_node import KnownNode
from wallcade.nodes.link import NodeLink
from wallcade.nodes.messages import CODE_DIGITS
from wallcade.nodes.nodes import Nodes
from wallcade.transport.connection import Connection
from wallcade.transport.keyring import Keyring
from wallcade.transport.messages import MAX_REASON_CHARS
from wallcade_shared import node_link
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import Auth

SPARE_PLACES = 16  # for nodes that ask to be paired while the wall is full

log = logging.getLogger(__name__)


class NodeConnections:
    """Keeps a link for each node's or station's connection, and the codes that nodes show.

    A connection without a key is an ordinary watcher. It may be given one code, and nothing that it
    sends is shown or stored until the owner has typed that code. There is no separate limit on the
    number of codes, because strangers could use it up.
    """

    def __init__(self, nodes: Nodes, shared_key: str, check_room: Callable[[], None]) -> None:
        self._nodes = nodes
        self._shared_key = shared_key
        self._keyring = Keyring("node", shared_key)
        self._check_room = check_room
        self._links: dict[Connection, NodeLink] = {}
        self._watching: dict[NodeLink, str | None] = {}  # with its code, once it has asked
        self._waiting: dict[str, tuple[NodeLink, node_link.Introduce]] = {}  # by code

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    async def admit(self, connection: Connection, claim: Auth) -> None:
        if claim.role == "watcher":
            if len(self._watching) >= SPARE_PLACES:
                self._check_room()
        elif not self._nodes.with_key(claim.key):
            await self._keyring.check(claim.key, connection.address)
            if self._nodes.is_forgotten(claim.node):
                raise Mistake("the owner has forgotten this node", code="unauthorized")

    def opened(self, connection: Connection, claim: Auth) -> None:
        link = self._links[connection] = NodeLink(connection, claim)
        if link.has_key:
            self._disconnect_revoked()  # it may have been forgotten during its handshake
        else:
            self._watching[link] = None

    def closed(self, connection: Connection) -> None:
        if link := self._links.pop(connection, None):
            link.stop()
            if link.has_key:
                self._nodes.leave(link)
            elif code := self._watching.pop(link):
                del self._waiting[code]

    def received(self, connection: Connection, part: object) -> None:
        link = self._links.get(connection)
        if link is None or link.claim.node is None or link.claim.role == "player":
            raise Mistake(f"only a node may send {node_link.EVENT}")
        try:
            message = link.read(part)
        except (ValueError, RecursionError) as error:
            raise Mistake(f"bad {node_link.EVENT}: {error}"[:MAX_REASON_CHARS]) from None
        match message:
            case node_link.Introduce() if link.has_key:
                self._introduce(link, message)
            case node_link.Introduce():
                self._give_code(link, message)
            case node_link.Status(report) if link.has_key:
                self._nodes.take_report(link, report)
            case node_link.Answer(number):
                link.settle(number, message)

    def pair(self, typed: str) -> None:
        """Give a key of its own to the node that shows this code."""
        if (code := re.sub(r"[\s-]", "", typed)) not in self._waiting:
            reason = "no node shows this code. Check the digits, and that the node is running."
            raise Mistake(reason, field="code", code="unauthorized")
        link, introduction = self._waiting[code]
        link.send(node_link.GiveKey(self._nodes.pair(link.claim, introduction)))
        log.info("Paired the node %s, at %s.", introduction.name, link.connection.address)
        del self._waiting[code]
        self._watching[link] = None
        self._disconnect_revoked()  # the stations of a node that it replaces

    def forget(self, node: KnownNode) -> None:
        self._nodes.forget(node)
        self._disconnect_revoked()

    def _introduce(self, link: NodeLink, introduction: node_link.Introduce) -> None:
        try:
            if self._nodes.recognize_forgotten(link.claim, introduction.name):
                self._disconnect_revoked()
                return
            if introduction.wants_own_key and not self._nodes.with_key(link.claim.key):
                link.send(node_link.GiveKey(self._nodes.pair(link.claim, introduction)))
            self._nodes.arrive(link, introduction)
        except Mistake as mistake:
            link.send(node_link.Dismiss(mistake.reason))

    def _give_code(self, link: NodeLink, introduction: node_link.Introduce) -> None:
        if self._watching[link] is None:
            while (code := f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}") in self._waiting:
                pass
            self._watching[link], self._waiting[code] = code, (link, introduction)
            link.send(node_link.ShowCode(code))

    def _disconnect_revoked(self) -> None:
        for link in [each for each in self._links.values() if self._is_revoked(each)]:
            if link.claim.role == "node":
                link.send_last(node_link.Assign())  # so that it stops lighting the LEDs we gave it
            link.connection.dismiss()
            self.closed(link.connection)

    def _is_revoked(self, link: NodeLink) -> bool:
        key = link.claim.key
        if not link.has_key or self._nodes.with_key(key):
            return False
        return (key or "").strip() != self._shared_key or self._nodes.is_forgotten(link.claim.node)
