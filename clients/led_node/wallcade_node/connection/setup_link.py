"""The node's end of the set-up's messages, which `wallcade_shared.node_link` describes."""

import asyncio
import logging
import secrets
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Protocol

import msgspec

from wallcade_node.connection.auth import Credentials
from wallcade_node.connection.connection import Connection
from wallcade_shared import node_link
from wallcade_shared.mistakes import Mistake
from wallcade_shared.node_reports import Report

DISMISSED_RETRY_S = 2.0
REPORT_S = 0.5
MAX_MESSAGE_BYTES = 4 * node_link.MAX_WIRING_FILE_BYTES
# These keep a long message within the server's limits of 4 KB and 250 messages a second.
PART_BYTES, PART_GAP_S = 4000, 0.01

log = logging.getLogger(__name__)
_decoder = msgspec.msgpack.Decoder(node_link.ToNode)


class LinkListener(Protocol):
    changed: asyncio.Event  # set when a report should go out sooner than usual

    async def assign(self, assignment: node_link.Assign) -> None: ...
    async def carry_out(self, request: node_link.Request) -> object: ...
    async def report(self) -> Report: ...


class SetupLink:
    """Introduces the node on each connection, reports on it, and obeys what the server sends."""

    def __init__(
        self,
        server: str,
        name: str,
        origin: node_link.Origin,
        credentials: Credentials,
        listener: LinkListener,
    ) -> None:
        self._server = server
        self._identity = (name, origin, secrets.token_hex(8))
        self._credentials = credentials
        self._listener = listener
        self._parts = node_link.PartBuffer(MAX_MESSAGE_BYTES)
        self._orders: asyncio.Queue[node_link.ToNode] = asyncio.Queue()
        self._connection: Connection | None = None
        self._key: str | None = None  # the key that the connection was made with
        self._tasks: set[asyncio.Task[None]] = set()  # these are cancelled when the connection ends
        self._sending = asyncio.Lock()
        self._reported: Report | None = None  # None until the node has introduced itself
        self._warned = ""

    async def run(self) -> None:
        """Handle the server's messages in order, even those whose connection has since ended."""
        while True:
            match order := await self._orders.get():
                case node_link.Assign():
                    await self._listener.assign(order)
                case node_link.GiveKey(key):
                    await self._credentials.keep_own_key(key)
                case node_link.ShowCode(code):
                    spaced = f"{code[:3]} {code[3:]}"
                    self._warn(f"To let this node in, type {spaced} at {self._server}/setup")
                case node_link.Dismiss(reason):
                    self._warn(f"The server will not set this node up: {reason.rstrip('.')}.")
                    self._start(self._introduce(DISMISSED_RETRY_S))
                case node_link.Ask():
                    self._start(self._answer(order))

    @contextmanager
    def using(self, connection: Connection, key: str | None) -> Iterator[None]:
        self._connection, self._key, self._reported = connection, key, None
        self._start(self._introduce())
        if key:
            self._start(self._keep_reporting())
        try:
            yield
        finally:
            self._connection = None
            for task in self._tasks:
                task.cancel()

    def on_part(self, part: object) -> None:
        """Take one part of a message from the server. Raises ValueError if it cannot be read."""
        if (content := self._parts.add(part)) is not None:
            self._orders.put_nowait(_decoder.decode(content))

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _introduce(self, after_s: float = 0.0) -> None:
        await asyncio.sleep(after_s)
        self._reported = await self._listener.report() if self._key else Report()
        wants_own_key = self._credentials.is_copy_of_shared_key(self._key)
        await self._send(node_link.Introduce(*self._identity, self._reported, wants_own_key))

    async def _answer(self, ask: node_link.Ask) -> None:
        result, refusal = None, None
        try:
            result = await self._listener.carry_out(ask.request)
        except Mistake as mistake:
            refusal = node_link.ReportedMistake(mistake.on_page, mistake.code, mistake.field)
        except Exception:  # the wall must stay lit
            log.exception("A request of the set-up page failed.")
            refusal = node_link.ReportedMistake(
                "The node could not do that. See its log for the reason.", "unavailable"
            )
        await self._send(node_link.Answer(ask.number, result, refusal))

    async def _keep_reporting(self) -> None:
        while True:
            self._listener.changed.clear()
            if self._reported and (report := await self._listener.report()) != self._reported:
                self._reported = report
                await self._send(node_link.Status(report))
            with suppress(TimeoutError):
                await asyncio.wait_for(self._listener.changed.wait(), REPORT_S)

    async def _send(self, message: node_link.ToServer) -> None:
        async with self._sending:
            for part in node_link.split(message, PART_BYTES):
                if self._connection:
                    await self._connection.send(node_link.EVENT, part)
                await asyncio.sleep(PART_GAP_S)

    def _warn(self, text: str) -> None:
        if text != self._warned:
            self._warned = text
            log.warning("%s", text)
