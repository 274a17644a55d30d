"""Accepts connections, and closes spare ones before they use up memory or file descriptors.

A connection is in use while it is an admitted WebSocket, or carries a request from the owner. Any
other connection is spare: it may be idle, in its TLS handshake, or halfway through a public
request. When there are too many spare connections, the address that has the most loses its least
recently used ones.

Nothing is closed while new connections are still waiting to be read. Otherwise, the members of a
crowd that arrives all at once would push each other out.
"""

import asyncio
import socket
import sys
from asyncio.sslproto import SSLProtocol
from collections import Counter
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import count
from math import inf
from ssl import SSLContext
from time import monotonic

from aiohttp import web
from aiohttp.typedefs import Handler

from wallcade.runner.memory import CROWD, garbage
from wallcade.transport.pacing import ACCEPTS_PER_TURN, PacedLoop
from wallcade.web.api import PUBLIC_ROUTES, SILENCE_S

MAX_SPARE = 1000
MIN_SPARE = 8  # allowed even when descriptors are short, so the owner and nodes get in
RESERVED_FILES = 64  # for the database, replays, pipes and all else that is not a connection
GRACE_S = 0.5  # a new connection is safe for this long, so that a crowd can arrive together
CLOSED_AT_ONCE = 0.1  # as a share of the limit
RETRY_S = 0.01
RECOUNT_S = 0.5  # how often to count a crowd, to notice when it has gone
SHUTDOWN_S = 0.3
MAX_HEADERS = 64  # a browser behind a proxy sends about 30

# asyncio gives each TLS connection a buffer of 256 KB, though a TLS record has at most 16 KB.
SSLProtocol.max_size = 17 * 1024


@asynccontextmanager
async def serving(
    app: web.Application,
    listeners: Mapping[socket.socket, SSLContext | None],
    is_admitted: Callable[[web.Request], bool],
) -> AsyncIterator[None]:
    """Serve the application on these sockets, and close them afterwards."""
    connections = Connections(
        lambda request: request.match_info.route not in app[PUBLIC_ROUTES] or is_admitted(request)
    )
    app.middlewares.append(connections.follow)
    runner = web.AppRunner(
        app,
        access_log=None,
        shutdown_timeout=SHUTDOWN_S,
        keepalive_timeout=SILENCE_S,  # until the next request's headers are complete
        max_headers=MAX_HEADERS,
    )
    await runner.setup()
    assert runner.server
    accepting = [
        asyncio.create_task(connections.accept(listener, tls, runner.server))
        for listener, tls in listeners.items()
    ]
    try:
        yield
    finally:
        for task in accepting:
            task.cancel()
        await asyncio.wait(accepting)
        for listener in listeners:
            listener.close()
        await runner.cleanup()


@dataclass(slots=True)
class Accepted:
    socket: socket.socket
    address: str
    used_at: float
    request: web.Request | None = None  # while one is being answered


class Connections:
    """Tracks open connections. `is_in_use` says whether a request makes its connection in use."""

    def __init__(self, is_in_use: Callable[[web.Request], bool]) -> None:
        self._is_in_use = is_in_use
        # Both are keyed by file descriptor. Connections start as spare, and are reclassified only
        # when there seem to be many.
        self._spare: dict[int, Accepted] = {}
        self._in_use: dict[int, Accepted] = {}
        self._handshakes: set[asyncio.Task[None]] = set()
        self._is_recounting = False

    async def accept(
        self, listener: socket.socket, tls: SSLContext | None, server: web.Server
    ) -> None:
        """Hand each new connection to aiohttp, until cancelled."""
        loop = asyncio.get_running_loop()
        listener.setblocking(False)
        for number in count():
            if len(self._spare) >= self._limit() and not self._make_room():
                await asyncio.sleep(RETRY_S)
                continue
            try:
                new, (address, *_) = await loop.sock_accept(listener)
            except OSError:  # the client has gone, or the system is out of descriptors
                await asyncio.sleep(RETRY_S)
                continue
            self._spare[new.fileno()] = Accepted(new, address, monotonic())
            handshake = asyncio.create_task(_hand_over(new, tls, server))
            self._handshakes.add(handshake)
            handshake.add_done_callback(self._handshakes.discard)
            if not self._is_recounting and len(self._spare) + len(self._in_use) >= CROWD:
                self._recount()
            if number % ACCEPTS_PER_TURN == 0:
                await asyncio.sleep(0)

    @web.middleware
    async def follow(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """The innermost middleware, which notes the request that each connection carries."""
        open_socket = request.get_extra_info("socket")
        fd = open_socket.fileno() if open_socket else -1
        if not (accepted := self._spare.get(fd)):  # it has just been closed
            return await handler(request)
        accepted.request, accepted.used_at = request, monotonic()
        try:
            return await handler(request)
        finally:
            accepted.request, accepted.used_at = None, monotonic()
            if self._in_use.get(fd) is accepted:
                del self._in_use[fd]
                self._spare.setdefault(fd, accepted)

    def _limit(self) -> float:
        """Return how many may be spare. Each counts twice, as it may be downloading a file."""
        files_left = _max_files() - RESERVED_FILES - len(self._in_use)
        return max(MIN_SPARE, min(MAX_SPARE, files_left / 2))

    def _recount(self) -> None:
        """Report the number of connections, spare ones too, to the garbage collection policy."""
        self._reclassify()
        garbage.suit(total := len(self._spare) + len(self._in_use))
        self._is_recounting = total > CROWD // 2
        if self._is_recounting:
            asyncio.get_running_loop().call_later(RECOUNT_S, self._recount)

    def _reclassify(self) -> None:
        for fd, accepted in list(self._spare.items()):
            if accepted.socket.fileno() != fd:  # it has been closed
                del self._spare[fd]
            elif accepted.request is not None and self._is_in_use(accepted.request):
                self._in_use[fd] = self._spare.pop(fd)

    def _make_room(self) -> bool:
        """Return whether there is room now. If not, start closing some, which takes a few turns."""
        self._reclassify()
        limit, now = self._limit(), monotonic()
        if len(self._spare) < limit:
            return True
        if unread := self._unread():
            for accepted in unread:
                accepted.used_at = now
            return False
        spare = sorted(self._spare.values(), key=lambda accepted: accepted.used_at)
        [(busiest, _)] = Counter(accepted.address for accepted in spare).most_common(1)
        old = [each for each in spare if each.address == busiest and now - each.used_at > GRACE_S]
        for accepted in old[: 1 + int(limit * CLOSED_AT_ONCE)]:
            accepted.used_at = now
            with suppress(OSError):
                accepted.socket.shutdown(socket.SHUT_RDWR)  # asyncio sees the end, and closes it
        return False

    def _unread(self) -> list[Accepted]:
        """Return the new connections whose first bytes have not been read yet."""
        loop = asyncio.get_running_loop()
        line = loop.ready_newcomers if isinstance(loop, PacedLoop) else ()
        return [each for fd in line if (each := self._spare.get(fd)) and each.request is None]


async def _hand_over(new: socket.socket, tls: SSLContext | None, server: web.Server) -> None:
    handler = server()
    try:
        await asyncio.get_running_loop().connect_accepted_socket(
            lambda: handler, new, ssl=tls, ssl_handshake_timeout=SILENCE_S if tls else None
        )
    except OSError as error:  # the handshake has failed, and asyncio has closed the socket
        # Both are in reference cycles, which would keep 70 KB until a full garbage collection.
        error.__traceback__ = None
        handler.connection_lost(None)


def _max_files() -> float:
    if sys.platform == "win32":
        return inf
    import resource

    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return inf if soft == resource.RLIM_INFINITY else soft
