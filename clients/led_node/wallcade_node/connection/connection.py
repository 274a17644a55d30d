"""One Socket.IO connection to the server. The wall feed has one, and so has each station."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import msgspec
import socketio

from wallcade_shared.protocol import HEARTBEAT_S, Auth, Hello, Refused

RETRY_S = 0.25
REFUSED_RETRY_S = 1.0
TCP_CONNECT_S = 1.5  # after this, a new attempt is quicker than TCP's own retries
HANDSHAKE_S = 10.0  # long enough for a slow name look-up, or for a server that is paused
SILENT_HEARTBEATS = 5
CHECK_S = 0.25
CLOSE_S = 0.25

log = logging.getLogger(__name__)
# The Socket.IO client would log each retry, and each packet that it sends, key included.
client_log = logging.getLogger(f"{__name__}.client")
client_log.setLevel(logging.ERROR)


class Connection:
    """Owns one socket, from the handshake until the server closes it or stops sending.

    It never reconnects. To reconnect, make a new Connection.
    """

    def __init__(self, on_message: Callable[[str, object], None]) -> None:
        self.hello: Hello | None = None
        self.refusal: Refused | None = None
        self._on_message = on_message
        self._heard_at = time.monotonic()
        self._answered = asyncio.Event()
        self._ended = asyncio.Event()
        self._warned = False
        self._http = aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(sock_connect=TCP_CONNECT_S)
        )
        self._client = socketio.AsyncClient(
            serializer="msgpack",
            reconnection=False,
            handle_sigint=False,
            http_session=self._http,
            logger=client_log,
            engineio_logger=client_log,
        )
        self._client.on("*", self._on_event)
        self._client.on("connect_error", self._on_connect_error)
        self._client.on("disconnect", self._on_end)

    async def open(self, server: str, auth: Auth) -> None:
        """Return once there is a `hello` or a `refusal`, or the attempt has failed."""
        payload = msgspec.to_builtins(auth)
        path = f"{urlsplit(server).path}/socket.io"  # the client drops the address's own path
        try:
            async with asyncio.timeout(HANDSHAKE_S):
                await self._client.connect(
                    server, auth=payload, transports=["websocket"], socketio_path=path, wait=False
                )
                await self._answered.wait()
        except Exception:
            # Anything may be listening at that address, so any error is possible. Callers retry.
            log.debug("Could not connect.", exc_info=True)

    async def send(
        self, event: str, payload: object, on_answer: Callable[..., None] | None = None
    ) -> None:
        data = msgspec.to_builtins(payload, builtin_types=[bytes])
        with suppress(socketio.exceptions.BadNamespaceError):  # `is_alive` reports a closed socket
            await self._client.emit(event, data, callback=on_answer)

    def is_alive(self) -> bool:
        heartbeat_s = max(HEARTBEAT_S, self.hello.tick_ms / 1000 if self.hello else 0)
        silent = time.monotonic() - self._heard_at > SILENT_HEARTBEATS * heartbeat_s
        return not (silent or self._ended.is_set())

    async def wait(self, seconds: float) -> None:
        """Sleep for this long, or until the connection ends."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._ended.wait()

    async def close(self) -> None:
        self._ended.set()
        # Skip the closing handshake, which a stuck server would not answer.
        await self._http.close()
        if reader := self._client.eio.read_loop_task:
            await asyncio.wait([reader], timeout=CLOSE_S)

    def _on_connect_error(self, error: object = None) -> None:
        if isinstance(error, dict):  # a refusal; the library's own errors are strings
            reason = str(error.get("message", "no reason given"))
            match error.get("data"):
                case {"code": str(code)}:
                    self.refusal = Refused(reason, code)
                case _:
                    self.refusal = Refused(reason)
        self._on_end()

    def _on_end(self, reason: object = None) -> None:
        self._ended.set()
        self._answered.set()

    def _on_event(self, event: str, payload: Any = None, *_: object) -> None:
        if self._ended.is_set():
            return
        try:
            self._handle(event, payload)
        except (msgspec.ValidationError, ValueError) as error:
            if not self._warned:
                self._warned = True
                log.warning("Ignoring a `%s` that cannot be read: %s", event, error)

    def _handle(self, event: str, payload: object) -> None:
        if event == "hello":
            self.hello = msgspec.convert(payload, Hello)
            self._answered.set()
        self._on_message(event, payload)
        if event in ("hello", "state", "change"):
            self._heard_at = time.monotonic()
