import asyncio
import gc
import resource
import socket
import ssl
import struct
import sys
import time
import weakref
from contextlib import AsyncExitStack, ExitStack

import pytest
from aiohttp import web

from tests.support.harness import until
from wallcade.runner.memory import CROWD, GarbagePolicy
from wallcade.transport import pacing
from wallcade.web import api, connections

pytestmark = pytest.mark.slow

GET = b"GET /public HTTP/1.1\r\nHost: wall\r\n\r\n"
POST = b"POST /%s HTTP/1.1\r\nHost: wall\r\nContent-Length: 6\r\n\r\n"
SILENCE_S = 0.5


@pytest.fixture
async def dial(monkeypatch):
    """Opens connections to an application that has room for eight spare ones."""
    monkeypatch.setattr(connections, "MAX_SPARE", 8)
    monkeypatch.setattr(connections, "GRACE_S", 0.05)

    async def echo(request):
        return web.Response(body=await api.read_body(request) + b"<end>")

    app = web.Application(middlewares=[api.guard_and_refuse])
    app[api.PUBLIC_ROUTES], app[api.OWNER_GUARD] = set(), lambda request, handler: handler(request)
    api.add_public(app, [web.route("*", "/public", echo)])
    app.add_routes([web.post("/owners", echo)])
    listener = socket.create_server(("127.0.0.1", 0))

    async def open_one(start=b"", source="127.0.0.1"):
        if not app.frozen:
            await stack.enter_async_context(
                connections.serving(app, {listener: None}, lambda request: False)
            )
        reader, writer = await asyncio.open_connection(
            *listener.getsockname(), local_addr=(source, 0)
        )
        stack.callback(writer.close)
        writer.write(start)
        return reader, writer

    async with AsyncExitStack() as stack:
        yield open_one


@pytest.fixture
async def impatient(monkeypatch):
    """The loop's clock counts its turns, since on the real one a stall would be a silence."""
    for module in (api, connections):
        monkeypatch.setattr(module, "SILENCE_S", SILENCE_S)
    loop = asyncio.get_running_loop()
    now = loop.time()

    async def count_turns():
        nonlocal now
        while True:
            now += SILENCE_S / 200
            await asyncio.sleep(0)

    monkeypatch.setattr(loop, "time", lambda: now)
    counting = asyncio.create_task(count_turns())
    yield
    counting.cancel()


async def crowd_out(dial):
    """Open idle connections, until well after the first of them have been closed."""
    idle = [await dial() for _ in range(30)]
    await until(lambda: sum(reader.at_eof() for reader, _ in idle) >= 22)
    return idle


@pytest.mark.parametrize("start", [b"", GET[:20], GET])
async def test_a_connection_that_falls_silent_is_closed(impatient, dial, start):
    reader, _ = await dial(start)
    assert (b"200 OK" in await asyncio.wait_for(reader.read(), 10)) == (start == GET)


async def test_a_body_that_stops_coming_is_refused(impatient, dial):
    reader, _ = await dial(POST % b"public" + b"ab")
    assert b"400" in await reader.readline()


async def test_an_upload_may_take_longer_than_the_timeout(impatient, dial):
    reader, writer = await dial(POST % b"owners")
    for byte in b"slowly":
        await asyncio.sleep(SILENCE_S / 4)
        writer.write(bytes([byte]))
    assert b"200 OK" in await reader.readuntil(b"slowly<end>")


async def test_a_connection_is_kept_alive_between_requests(dial):
    reader, writer = await dial()
    for _ in range(3):
        writer.write(GET)
        assert b"200 OK" in await reader.readuntil(b"<end>")


@pytest.mark.parametrize("accept_fails", [False, True])
async def test_a_client_that_resets_while_it_is_accepted_does_not_end_listening(
    dial, monkeypatch, accept_fails
):
    """Linux hands over the dead connection. On Windows, accepting it raises an error."""
    loop, accepted = asyncio.get_running_loop(), []
    accept = loop.sock_accept

    async def accept_after_a_reset(listener):
        if not accepted:
            with socket.create_connection(listener.getsockname()) as client:
                client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        accepted.append(await accept(listener))
        if accept_fails and len(accepted) == 2:
            accepted[-1][0].close()
            raise OSError(22, "The specified network name is no longer available")
        return accepted[-1]

    monkeypatch.setattr(loop, "sock_accept", accept_after_a_reset)
    await dial()
    await until(lambda: len(accepted) == 2)
    reader, _ = await dial(GET)
    assert b"200 OK" in await asyncio.wait_for(reader.readuntil(b"<end>"), 10)


async def test_the_oldest_spare_connections_make_way(dial):
    half_sent, _ = await dial(POST % b"public")
    idle = await crowd_out(dial)
    assert half_sent.at_eof()
    assert not idle[-1][0].at_eof()


async def test_the_owners_upload_does_not_make_way(dial):
    reader, writer = await dial(POST % b"owners" + b"slo")
    await crowd_out(dial)
    writer.write(b"wly")
    assert b"200 OK" in await reader.readuntil(b"slowly<end>")


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a second loopback address")
async def test_the_address_with_the_most_connections_makes_way(dial):
    reader, writer = await dial(source="127.0.0.2")
    await crowd_out(dial)
    writer.write(GET)
    assert b"200 OK" in await reader.readuntil(b"<end>")


@pytest.mark.skipif(sys.platform == "win32", reason="it has asyncio's own loop")
def test_a_crowd_that_waits_for_a_slow_server_does_not_make_way(monkeypatch):
    monkeypatch.setattr(connections, "MAX_SPARE", 16)
    monkeypatch.setattr(connections, "GRACE_S", 0.05)
    answered = []
    # Only the answers take time, so that no stall ends the grace of those just accepted.
    monkeypatch.setattr(connections, "monotonic", lambda: len(answered) * 0.01)

    async def answer_slowly(request):
        time.sleep(0.01)  # noqa: ASYNC251 - since a TLS handshake holds up a Pi as long
        await asyncio.sleep(0.01)
        answered.append(request)
        return web.Response()

    async def crowd_arrives():
        app, listener = web.Application(), socket.create_server(("127.0.0.1", 0))
        app[api.PUBLIC_ROUTES] = set()
        app.add_routes([web.get("/public", answer_slowly)])
        with ExitStack() as stack:
            address = listener.getsockname()
            crowd = [stack.enter_context(socket.create_connection(address)) for _ in range(40)]
            for phone in crowd:
                phone.sendall(GET)
            async with connections.serving(app, {listener: None}, lambda request: False):
                await until(lambda: len(answered) == len(crowd), patience=10)
            assert all(b"200 OK" in phone.recv(100) for phone in crowd)

    pacing.run(crowd_arrives())


async def test_spare_connections_put_off_a_full_garbage_collection(dial, monkeypatch):
    monkeypatch.setattr(connections, "MAX_SPARE", 1000)
    monkeypatch.setattr(connections, "garbage", GarbagePolicy())
    usual = gc.get_threshold()
    idle = [await dial() for _ in range(CROWD + 10)]
    await until(lambda: gc.get_threshold() != usual)
    for _, writer in idle:
        writer.close()
    await until(lambda: gc.get_threshold() == usual)


@pytest.mark.parametrize("start", [b"", GET])
async def test_a_failed_tls_handshake_is_freed_without_the_garbage_collector(start):
    listener = socket.create_server(("127.0.0.1", 0))
    tls, made = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []

    class Followed(ssl.SSLObject):
        def do_handshake(self):
            made.append(weakref.ref(self))
            super().do_handshake()

    tls.sslobject_class = Followed
    with ExitStack() as stack:
        gc.disable()
        stack.callback(gc.enable)
        async with connections.serving(web.Application(), {listener: tls}, lambda request: False):
            with socket.create_connection(listener.getsockname()) as client:
                await until(lambda: made)
                client.sendall(start)
            await until(lambda: made[0]() is None, patience=5)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs prlimit")
async def test_idle_connections_leave_files_for_players_and_for_saving(serve, connect):
    server = serve()
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (250, 250))
    first = await connect(server, "player")
    with ExitStack() as stack:
        for _ in range(300):
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        await connect(server, "player")
        assert server.api("PATCH", "/api/settings", {"names": False})[0] == 200
    assert first.sio.connected
    assert "Too many open files" not in server.output
