"""The Socket.IO server: python-socketio runs the handshakes, over our own WebSocket driver."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

import engineio
import socketio
from aiohttp import web

from wallcade.transport import messages
from wallcade.transport.websocket import (
    DRIVER,
    PING_INTERVAL_S,
    PING_TIMEOUT_S,
    TRANSPORT,
    Handler,
    WebSocketDriver,
)
from wallcade_shared.mistakes import Mistake

NO_TIMEOUT_S = 10**10
TIMEOUT_CHECK_S = 0.5
CUT_OFF_GAP_S = 0.0005  # between the connections that one check closes, to leave room for the tick


def use_driver(engine: engineio.AsyncServer, make: Callable[[Any], WebSocketDriver]) -> None:
    """Have Engine.IO wrap each WebSocket in `make(its handler)`.

    `_async` is the one private name of python-engineio that we use, so its version is bounded.
    """
    engine._async = {**engine._async, "websocket": lambda run, _: make(run)}


class SocketServer:
    """Owns every socket, from its handshake to its end, and tells the `Handler` what they say."""

    def __init__(self, handler: Handler) -> None:
        self._handler = handler
        self._drivers: set[WebSocketDriver] = set()
        self._admitted: set[WebSocketDriver] = set()
        self._is_checking = False
        self._sio = socketio.AsyncServer(
            async_mode="aiohttp",
            serializer="msgpack",
            transports=["websocket"],
            ping_interval=PING_INTERVAL_S,
            ping_timeout=NO_TIMEOUT_S,  # the driver answers for the timeout, and passes on no pongs
            monitor_clients=False,  # it uses the time of day, which can jump; see _check_timeouts
        )
        self._sio.on("connect", self._admit)
        driver = partial(WebSocketDriver, handler, self._drivers, asyncio.Lock())
        use_driver(self._sio.eio, driver)

    @property
    def admitted(self) -> int:
        """How many are in, counting those whose handshake has yet to end."""
        return len(self._admitted)

    def has_admitted(self, request: web.Request) -> bool:
        return request.get(DRIVER) in self._admitted

    def abort_all(self) -> None:
        for driver in self._drivers:
            driver.connection.abort()

    async def handle(self, request: web.Request) -> web.StreamResponse:
        upgrade = web.WebSocketResponse().can_prepare(request)
        if not upgrade or "sid" in request.query or request.transport is None:
            raise Mistake('connect with transports: ["websocket"].')
        request[TRANSPORT] = request.transport
        if not self._is_checking:
            self._is_checking = True
            asyncio.get_running_loop().call_later(TIMEOUT_CHECK_S, self._check_timeouts)
        try:
            response: web.StreamResponse = await self._sio.handle_request(request)
        finally:
            self._admitted.discard(request.pop(DRIVER, None))
        return response

    async def _admit(self, sid: str, environ: dict[str, Any], auth: None) -> None:
        driver: WebSocketDriver = environ["aiohttp.request"][DRIVER]
        try:
            claim = messages.parse_auth(driver.auth)
            await self._handler.admit(driver.connection, claim)
        except Mistake as refusal:
            details = {"code": refusal.code}
            raise socketio.exceptions.ConnectionRefusedError(refusal.reason, details) from None
        driver.auth, driver.claim = None, claim
        if driver in self._drivers:
            self._admitted.add(driver)

    def _check_timeouts(self) -> None:
        """Cut off those who leave a ping unanswered, or never get in.

        Checks are counted instead of seconds, so that neither a step of the clock nor a pause of
        our own process is held against a connection.
        """
        loop, delay_s = asyncio.get_running_loop(), 0.0
        for driver in self._drivers:
            if driver.overdue:
                driver.missed_checks += 1
                if driver.missed_checks * TIMEOUT_CHECK_S >= PING_TIMEOUT_S:
                    loop.call_later(delay_s, driver.connection.abort)
                    delay_s += CUT_OFF_GAP_S
        self._is_checking = bool(self._drivers)
        if self._is_checking:
            loop.call_later(TIMEOUT_CHECK_S, self._check_timeouts)
