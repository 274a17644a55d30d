"""Lets nodes in: at once with the key, or else when the owner types the code that one shows."""

import asyncio
import logging
import re
import secrets
from functools import partial

import msgspec
from aiohttp import web

from wallcade.nodes.link import NodeLink
from wallcade.nodes.messages import CODE_DIGITS, WaitingNode
from wallcade.nodes.nodes import Nodes
from wallcade.transport.keyring import Keyring
from wallcade_shared import node_link
from wallcade_shared.mistakes import Mistake

INTRODUCE_S = 10.0
CLOSE_S = 0.25
MAX_MESSAGE_BYTES = 1_000_000
MAX_WAITING, MAX_WAITING_AT_ADDRESS = 16, 4

log = logging.getLogger(__name__)


class Admission:
    """Owns the nodes that wait to be let in. Until then, they are told nothing but their code."""

    def __init__(self, nodes: Nodes, keyring: Keyring, node_key: str) -> None:
        self._nodes = nodes
        self._keyring = keyring
        self._node_key = node_key
        self._waiting: dict[str, NodeLink] = {}  # by code

    def waiting(self) -> list[WaitingNode]:
        return [
            WaitingNode(each.introduction.name, each.address) for each in self._waiting.values()
        ]

    def admit(self, typed: str) -> bool:
        """Give the key to the node that shows this code, and say whether there is one."""
        link = self._waiting.pop(re.sub(r"[\s-]", "", typed), None)
        if link:
            log.info("Letting in the node %s, at %s.", link.introduction.name, link.address)
            self._nodes.keyless.has_key_now(link)
            link.send(node_link.Admit(self._node_key))
            link.close()
        return link is not None

    async def serve_link(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(
            timeout=CLOSE_S,
            heartbeat=node_link.HEARTBEAT_S,
            compress=False,
            max_msg_size=MAX_MESSAGE_BYTES,
        )
        await socket.prepare(request)
        try:
            async with asyncio.timeout(INTRODUCE_S):
                first = await socket.receive_bytes()
            introduction = msgspec.msgpack.decode(first, type=node_link.Introduce)
        except (TimeoutError, TypeError, ValueError, msgspec.DecodeError, RecursionError):
            return socket
        link = NodeLink(introduction, request.remote or "")
        try:
            await (self._follow if await self._has_key(link) else self._keep_waiting)(link, socket)
        except Mistake as mistake:
            link.send(node_link.Dismiss(str(mistake)))
            link.close()
            await link.run(socket)
        finally:
            self._nodes.keyless.leave(link)
        return socket

    async def _has_key(self, link: NodeLink) -> bool:
        if link.introduction.key is None:
            return False
        try:
            await self._keyring.check(link.introduction.key, link.address)
        except Mistake:
            return False
        return True

    async def _follow(self, link: NodeLink, socket: web.WebSocketResponse) -> None:
        node = self._nodes.arrive(link)
        link.on_report = partial(self._nodes.take_report, node, link)
        try:
            await link.run(socket)
        finally:
            self._nodes.leave(node, link)

    async def _keep_waiting(self, link: NodeLink, socket: web.WebSocketResponse) -> None:
        self._nodes.keyless.arrive(link)
        if not link.introduction.may_ask_in:
            raise Mistake("its key is wrong")
        if not node_link.is_node_name(link.introduction.name):
            raise Mistake(node_link.NAME_RULE)
        beside = sum(other.address == link.address for other in self._waiting.values())
        if len(self._waiting) >= MAX_WAITING or beside >= MAX_WAITING_AT_ADDRESS:
            raise Mistake("too many nodes are waiting to be let in")
        while (code := f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}") in self._waiting:
            pass
        self._waiting[code] = link
        link.send(node_link.ShowCode(code))
        try:
            await link.run(socket)
        finally:
            if self._waiting.get(code) is link:
                del self._waiting[code]
