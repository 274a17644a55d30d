"""Carries the messages of `wallcade_shared.node_link` over one node's connection."""

import asyncio
from collections import deque
from itertools import count

import msgspec

from wallcade.transport import wire
from wallcade.transport.connection import Connection
from wallcade_shared import node_link
from wallcade_shared.protocol import MAX_MESSAGE_BYTES, Auth

ANSWER_S = 20.0  # the time limit for an answer; a Pi takes seconds to read a large wiring file
MAX_UNSENT = 100
MAX_KEYED_MESSAGE_BYTES = 1_000_000  # from a node that has a key
PART_BYTES = 16_000
PART_GAP_S = 0.002

_decoder = msgspec.msgpack.Decoder(node_link.ToServer)


class NodeLink:
    """Queues the messages to one node, and matches its answers to their requests."""

    def __init__(self, connection: Connection, claim: Auth) -> None:
        self.connection = connection
        self.claim = claim
        self.has_key = claim.role != "watcher"
        limit = MAX_KEYED_MESSAGE_BYTES if self.has_key else MAX_MESSAGE_BYTES
        self._parts = node_link.PartBuffer(limit)
        self._unsent: deque[node_link.ToNode] = deque()
        self._sending: asyncio.Task[None] | None = None
        self._numbers = count()
        self._asked: dict[int, asyncio.Future[node_link.Answer | None]] = {}

    def read(self, part: object) -> node_link.ToServer | None:
        """Return the message that this part completes, if any. Raises ValueError if it is bad."""
        content = self._parts.add(part)
        return None if content is None else _decoder.decode(content)

    def send(self, message: node_link.ToNode) -> None:
        """Queue a message. A node that has stopped reading them is cut off."""
        self._unsent.append(message)
        if len(self._unsent) > MAX_UNSENT:
            self.connection.abort()
        elif self._sending is None or self._sending.done():
            self._sending = asyncio.create_task(self._send_all())

    async def ask(self, request: node_link.Request) -> node_link.Answer | None:
        """Send a request. Return the answer, or None if the node leaves or takes too long."""
        number = next(self._numbers)
        self._asked[number] = asyncio.get_running_loop().create_future()
        self.send(node_link.Ask(number, request))
        try:
            return await self._asked[number]
        finally:
            del self._asked[number]

    def tell(self, request: node_link.Request) -> None:
        """Ask, without waiting for the answer."""
        self.send(node_link.Ask(next(self._numbers), request))

    def settle(self, number: int, answer: node_link.Answer | None) -> None:
        if (future := self._asked.get(number)) and not future.done():
            future.set_result(answer)

    def send_last(self, message: node_link.ToNode) -> None:
        """Send a short message at once, in place of all that is unsent."""
        self.stop()
        for part in node_link.split(message, PART_BYTES):
            self.connection.send(wire.event(node_link.EVENT, part))

    def stop(self) -> None:
        self._unsent.clear()
        if self._sending:
            self._sending.cancel()
        for number in self._asked:
            self.settle(number, None)

    async def _send_all(self) -> None:
        connection, loop, sent = self.connection, asyncio.get_running_loop(), 0
        while self._unsent:
            message = self._unsent.popleft()
            for part in node_link.split(message, PART_BYTES):
                while not self._has_room(sent):  # noqa: ASYNC110 (a transport has no such event)
                    await asyncio.sleep(PART_GAP_S)
                connection.send(wire.event(node_link.EVENT, part))
                sent = connection.link.sent
                await asyncio.sleep(PART_GAP_S)
            if isinstance(message, node_link.Ask):
                loop.call_later(ANSWER_S, self.settle, message.number, None)

    def _has_room(self, end_of_last_part: int) -> bool:
        """Whether another part can be sent now.

        Frames have priority, because the fan-out fills any room as soon as a receipt frees it. But
        one part may always be in flight, so that frames cannot starve the set-up.
        """
        connection, now = self.connection, asyncio.get_running_loop().time()
        return connection.link.arrived >= end_of_last_part or connection.is_free(now)
