"""The server's end of one node's set-up link, which `wallcade_shared.node_link` describes."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import TypeVar

import msgspec
from aiohttp import web

from wallcade_shared import node_link
from wallcade_shared.mistakes import Mistake
from wallcade_shared.node_reports import Report

ANSWER_S = 20.0  # a Pi takes seconds over a large wiring file
MAX_UNSENT = 100

T = TypeVar("T")

_decoder = msgspec.msgpack.Decoder(node_link.ToServer)


class NodeAway(Exception):
    """The node cannot be asked, or has not answered."""


class NodeLink:
    """Owns the messages that are on their way to one node, and the questions it has to answer."""

    def __init__(self, introduction: node_link.Introduce, address: str) -> None:
        self.introduction = introduction
        self.address = address
        self.on_report: Callable[[Report], None] = lambda report: None
        self._unsent: asyncio.Queue[node_link.ToNode | None] = asyncio.Queue()
        self._numbers = count()
        self._asked: dict[int, asyncio.Future[node_link.Answer | None]] = {}

    def send(self, message: node_link.ToNode) -> None:
        """Never waits. A node that takes nothing is cut off by the heartbeat."""
        self._unsent.put_nowait(message)

    def close(self) -> None:
        """End the link, after what has been sent."""
        self._unsent.put_nowait(None)

    async def ask(self, request: node_link.Request, kind: type[T]) -> T:
        """The node's answer. Raises Mistake if it refuses, or NodeAway."""
        if self._unsent.qsize() > MAX_UNSENT:
            raise NodeAway
        number, answer = next(self._numbers), None
        self._asked[number] = asyncio.get_running_loop().create_future()
        try:
            self.send(node_link.Ask(number, request))
            with suppress(TimeoutError):
                answer = await asyncio.wait_for(self._asked[number], ANSWER_S)
        finally:
            del self._asked[number]
        if answer is None:
            raise NodeAway
        if answer.refusal is not None:
            raise Mistake(answer.refusal)
        try:
            return msgspec.convert(answer.result, kind)
        except msgspec.ValidationError as error:
            raise Mistake(f"the node's answer cannot be read ({error}). Upgrade it.") from None

    async def run(self, socket: web.WebSocketResponse) -> None:
        """Carry messages both ways, until either end closes."""
        sending = asyncio.create_task(self._send_all(socket))
        try:
            async for message in socket:
                with suppress(msgspec.DecodeError, TypeError, UnicodeError, RecursionError):
                    self._take(_decoder.decode(message.data))
        finally:
            sending.cancel()
            for number in self._asked:
                self._settle(number, None)

    def _take(self, message: node_link.ToServer) -> None:
        if isinstance(message, node_link.Status):
            self.on_report(message.report)
        else:
            self._settle(message.number, message)

    def _settle(self, number: int, answer: node_link.Answer | None) -> None:
        if (future := self._asked.get(number)) and not future.done():
            future.set_result(answer)

    async def _send_all(self, socket: web.WebSocketResponse) -> None:
        with suppress(ConnectionError):  # the reading end sees that it has closed
            while message := await self._unsent.get():
                await socket.send_bytes(msgspec.msgpack.encode(message))
        await socket.close()
