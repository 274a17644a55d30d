"""Runs a web application until its work fails or the process is told to stop."""

import asyncio
import gc
import signal
import socket
import sys
from collections.abc import Callable, Coroutine, Mapping
from ssl import SSLContext

from aiohttp import web

from wallcade.transport.sockets import SocketServer
from wallcade.web.connections import serving

# The event loop releases the GIL at each system call. While another thread is busy, the loop waits
# this long to get it back. With Python's default of 5 ms, sending one frame to 50 phones takes a
# quarter of a second.
THREAD_SWITCH_INTERVAL_S = 0.0001


async def run_until_stopped(
    app: web.Application,
    sockets: SocketServer,
    listeners: Mapping[socket.socket, SSLContext | None],
    work: Coroutine[None, None, None],
    on_ready: Callable[[], None],
) -> None:
    loop = asyncio.get_running_loop()
    task = asyncio.create_task(work)

    def stop(*_: object) -> None:
        loop.call_soon_threadsafe(task.cancel)

    # KeyboardInterrupt is not reliable here, because Engine.IO swallows whatever its handlers
    # raise.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    sys.setswitchinterval(THREAD_SWITCH_INTERVAL_S)
    async with serving(app, listeners, sockets.has_admitted):
        # Exempt everything loaded so far from garbage collection, which would otherwise scan it
        # during games.
        gc.freeze()
        on_ready()
        await asyncio.wait([task])
        sockets.abort_all()
    if not task.cancelled():
        task.result()
