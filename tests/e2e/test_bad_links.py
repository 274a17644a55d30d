"""Links that are slow or stall, and clients that vanish, flood or talk nonsense."""

import asyncio
from contextlib import ExitStack, suppress

import aiohttp
import msgpack
import psutil
import pytest
from playwright.async_api import expect

from tests.support.bad_link import Conditions, bad_link
from tests.support.harness import ROOT, SLIDER, free_port, until
from tests.support.programs import Program, nginx
from wallcade.transport.websocket import PING_INTERVAL_S

NOISE = """
import numpy as np
from wallcade import Game

class Noise(Game):
    def draw(self, canvas):
        canvas.pixels[:] = np.random.default_rng().integers(0, 40, canvas.pixels.shape)
"""
SECOND_AT_100_KBITS = 12_500  # bytes


def event(name, payload):
    return msgpack.packb({"type": 2, "nsp": "/", "data": [name, payload]})


@pytest.fixture
def noisy(serve, tmp_path):
    """Starts a wall whose every frame is new."""
    (tmp_path / "noise.py").write_text(NOISE)
    return lambda *flags: serve("--game", tmp_path / "noise.py", *flags)


@pytest.fixture
def behind(tmp_path):
    """Puts a reverse proxy before a server, and gives its port."""

    def start(name, server):
        port = free_port()
        if name == "nginx":
            config = (ROOT / "deploy" / "relay-proxy.conf").read_text()
            config = config.replace("8081", f"127.0.0.1:{port}").replace("/tmp/", f"{tmp_path}/")
            config = config.replace("relay:8080", f"127.0.0.1:{server.port}")  # which may be 18081
            stack.enter_context(nginx(tmp_path, config, port))
        else:
            (tmp_path / "Caddyfile").write_text(
                "{\nadmin off\n}\n"
                f"http://:{port} {{\nbind 127.0.0.1\nreverse_proxy 127.0.0.1:{server.port}\n}}\n"
            )
            home = [f"XDG_{kind}_HOME={tmp_path}" for kind in ("CONFIG", "DATA")]
            stack.enter_context(Program(port, "env", *home, "caddy", "run", cwd=tmp_path))
        return port

    with ExitStack() as stack:
        yield start


@pytest.fixture
async def bare():
    """Opens sockets that answer no ping and read only when told to."""
    async with aiohttp.ClientSession() as session:

        async def open_socket(server, role="watcher", **options):
            url = f"{server.url}/socket.io/?EIO=4&transport=websocket"
            socket = await session.ws_connect(url, **options)
            await socket.receive()
            if role:
                auth = {"v": 1, "role": role}
                await socket.send_bytes(msgpack.packb({"type": 0, "nsp": "/", "data": auth}))
            return socket

        yield open_socket


async def hear(socket, name):
    """The payload of the next such event, or None if the socket closes first."""
    with suppress(ConnectionError):  # from answering a ping that was read after the close
        async for message in socket:
            binary = isinstance(message.data, bytes)
            data = msgpack.unpackb(message.data).get("data") if binary else None
            if isinstance(data, list) and data[0] == name:
                return data[1]
    return None


async def test_a_client_that_answers_no_ping_or_never_says_who_it_is_is_cut_off(serve, bare):
    server = serve("--game", SLIDER)
    silent, anonymous = await bare(server, "player"), await bare(server, None)
    assert await hear(silent, "hello")
    assert await hear(silent, "nothing") is None
    assert await hear(anonymous, "nothing") is None


async def test_a_client_that_is_behind_skips_to_the_newest_frame(noisy, bare, connect):
    server = noisy("--size", "200x200")
    player = await (await connect(server, "player")).join()
    stalled = await bare(server)
    first = (await hear(stalled, "state"))["tick"]
    await until(lambda: player.state["tick"] > first + 40)
    newest, frames = player.state["tick"], 0
    while (await hear(stalled, "state"))["tick"] < newest:
        frames += 1
    assert frames < 10


@pytest.mark.parametrize("proxy", ["nginx", "caddy"])
async def test_a_slow_link_behind_a_proxy_holds_under_a_second(noisy, behind, connect, proxy):
    server = noisy()
    await (await connect(server, "player")).join()
    async with bad_link(behind(proxy, server), Conditions(100, 0.15, 0.05)) as link:
        node, phone = await connect(link, "node"), await connect(link, "player")
        await until(lambda: len(node.heard["state"]) > 40 and phone.link.get("poor"))
        assert link.most_in_flight < SECOND_AT_100_KBITS


async def test_a_client_whose_ping_waits_behind_frames_is_not_cut_off(noisy, bare, connect):
    """The link collapses under a full stream, so that the next ping is over 5 s on its way."""
    server = noisy("--size", "32x32")
    await (await connect(server, "player")).join()
    async with bad_link(server.port, conditions := Conditions(round_trip_s=0.02)) as link:
        socket = await bare(link)

        async def answer_ping():
            await anext(message async for message in socket if message.data == "2")
            await socket.send_str("3")

        await answer_ping()
        asyncio.get_running_loop().call_later(
            PING_INTERVAL_S - 1, setattr, conditions, "kbits", 100
        )
        await answer_ping()
        conditions.kbits = 10_000
        for _ in range(60):
            assert await hear(socket, "state")


async def test_a_phone_says_that_its_link_is_poor_and_keeps_its_seat_through_a_stall(
    noisy, connect, browser
):
    server = noisy()
    watcher = await connect(server)
    async with bad_link(server.port, conditions := Conditions()) as link:
        phone = await browser.phone(link)
        page = phone.page
        await phone.join()
        await until(lambda: watcher.show.get("phase") == "play" and watcher.show["players"])
        seated, shows = watcher.show["players"], len(watcher.heard["show"])
        conditions.kbits, conditions.round_trip_s = 60, 0.15
        await expect(page.locator("#notice")).to_have_text("Poor connection")
        await expect(page.locator("body")).to_have_attribute("data-connection", "live")
        conditions.stalled, conditions.kbits = True, 10_000
        await expect(page.locator("#notice")).to_contain_text("Connection lost")
        await asyncio.sleep(8.5)  # which makes 10 s
        conditions.stalled = False
        await expect(page.locator("body")).to_have_attribute("data-connection", "live")
        await expect(page.locator("#notice")).to_be_empty()
        await expect(page.get_by_role("button", name="Leave")).to_be_visible()
        assert all(show["players"] == seated for show in watcher.heard["show"][shows - 1 :])


async def test_a_client_need_not_wait_for_hello_to_join(serve, bare):
    socket = await bare(serve("--game", SLIDER), "player")
    await socket.send_bytes(event("join", {}))
    while (await hear(socket, "you"))["seat"] is None:
        pass


async def test_a_clients_own_websocket_ping_is_answered(serve, bare):
    socket = await bare(serve("--game", SLIDER), autoping=False)
    await socket.pong(b"unasked")
    await socket.ping(b"there?")
    pongs = (message.data async for message in socket if message.type is aiohttp.WSMsgType.PONG)
    assert await anext(pongs) == b"there?"


async def test_a_flood_or_a_huge_message_hurts_the_sender_alone(serve, bare, connect):
    server = serve("--game", SLIDER)
    player = await (await connect(server, "player")).join()
    flooder, giant = await bare(server, "player"), await bare(server, "player")
    await hear(flooder, "hello")
    for _ in range(1000):  # over the limit even if it takes seconds, but too few to be cut off
        await flooder.send_bytes(event("watch", {"fps": 1}))
    assert "250 messages a second" in (await hear(flooder, "refused"))["reason"]
    with pytest.raises(ConnectionError):
        for _ in range(1_000_000):
            await flooder.send_bytes(event("watch", {"fps": 1}))
            await asyncio.sleep(0)
    await giant.send_bytes(event("input", {"control": "x" * 5000, "value": 1}))
    assert await hear(giant, "refused") is None
    await player.tap("tap")
    await until(lambda: player.show["players"] and player.show["players"][0]["score"] == 1)
    assert "Traceback" not in server.output


async def test_nonsense_is_refused_without_a_traceback(serve, bare):
    server = serve("--game", SLIDER)
    socket = await bare(server, "player")
    await hear(socket, "hello")
    for nonsense in (b"\xc1", b"\x91" * 4000, msgpack.packb([1]), msgpack.packb({"type": 2})):
        await socket.send_bytes(nonsense)
        assert await hear(socket, "refused")
    for text in ("", "x", "9", "b%%", "4{"):
        await (await bare(server, "player")).send_str(text)
    await socket.send_bytes(msgpack.packb({"type": 0}))
    await socket.send_bytes(event("join", {}))
    while (await hear(socket, "you"))["seat"] is None:
        pass
    assert server.stop() == 0
    assert "Traceback" not in server.output


async def test_compression_is_not_agreed_to(serve, bare):
    socket = await bare(serve("--game", SLIDER), compress=15)
    assert await hear(socket, "hello")
    assert not socket.compress


async def test_closed_connections_leave_no_sockets_behind(serve, bare):
    server = serve("--game", SLIDER)
    process = psutil.Process(server.process.pid)
    sockets = [await bare(server) for _ in range(20)]
    for socket in sockets:
        await socket.close()
    await until(lambda: all(each.status == "LISTEN" for each in process.net_connections()))
