"""The feed against a stock Socket.IO server, which can say what ours never would."""

import asyncio
import zlib
from types import SimpleNamespace

import pytest
import socketio
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.support.harness import until
from wallcade_node.connection import connection, wall_feed
from wallcade_node.connection.auth import Credentials

pytestmark = pytest.mark.slow


def hello(width, tick_ms=10):
    return {"v": 1, "width": width, "height": 1, "tick_ms": tick_ms, "join_url": "", "new": 1}


def state(width):
    return {"tick": 0, "pixels": zlib.compress(bytes(3 * width))}


@pytest.fixture
async def wall(tmp_path, monkeypatch):
    monkeypatch.delenv("WALLCADE_NODE_KEY", raising=False)
    monkeypatch.setattr(wall_feed, "REFUSED_RETRY_S", 0.01)
    monkeypatch.setattr(connection, "SILENT_HEARTBEATS", 100)
    sio = socketio.AsyncServer(serializer="msgpack", async_mode="aiohttp", always_connect=False)
    wall = SimpleNamespace(auths=[], heard=[], emit=sio.emit, key_file=tmp_path / "node.key")

    @sio.event
    async def connect(sid, environ, auth):
        assert auth.pop("node") == Credentials(tmp_path).id
        wall.auths.append(auth)
        if auth.get("key", "right") != "right":
            raise socketio.exceptions.ConnectionRefusedError("No.", {"code": "unauthorized"})
        await sio.emit("hello", hello(2), to=sid)
        await sio.emit("state", state(2), to=sid)

    listener = SimpleNamespace(
        on_frame=lambda frame: wall.heard.append(frame.shape[1]),
        on_show=lambda show: wall.heard.append(show.phase),
        on_cue=lambda cue: wall.heard.append(cue.sound),
        on_lost=lambda: wall.heard.append("lost"),
    )
    sio.attach(app := web.Application())
    async with TestServer(app) as server:
        url = f"http://127.0.0.1:{server.port}"
        running = asyncio.create_task(
            wall_feed.WallFeed(url, Credentials(tmp_path), listener).run()
        )
        await until(lambda: wall.heard == [2])
        yield wall
        running.cancel()
        await asyncio.wait([running])
        await sio.shutdown()


async def test_with_no_key_the_node_watches_until_one_turns_up(wall):
    wall.key_file.write_text("right\n")
    await until(lambda: wall.heard == [2, "lost", 2])
    assert wall.auths == [{"v": 1, "role": "watcher"}, {"v": 1, "role": "node", "key": "right"}]


async def test_with_a_wrong_key_the_node_says_so_once_and_watches_until_it_is_mended(wall, caplog):
    wall.key_file.write_text("mistyped")
    await until(lambda: wall.heard == [2, "lost", 2])
    wall.key_file.write_text("right")
    await until(lambda: wall.heard == [2, "lost", 2, "lost", 2])
    assert [auth.get("key") for auth in wall.auths] == [None, "mistyped", None, "right"]
    assert caplog.text.count("refused this node: No. Type the node's code") == 1
    assert "mistyped" not in caplog.text


async def test_a_new_hello_changes_the_size_and_nonsense_changes_nothing(wall):
    for event, payload in [
        ("state", state(9)),
        ("state", None),
        ("hello", hello(0)),
        ("cue", {"sound": 3}),
        ("unheard-of", {}),
        ("hello", hello(3)),
        ("state", state(3)),
        ("show", {"game": "x", "phase": "interval"}),
        ("cue", {"tick": 1, "sound": "beep", "mode": "mix"}),
    ]:
        await wall.emit(event, payload)
    await until(lambda: "beep" in wall.heard)
    assert wall.heard == [2, 3, "interval", "beep"]


@pytest.fixture
def afar(monkeypatch):
    monkeypatch.setattr(wall_feed, "THIS_MACHINE", ())


async def test_a_node_afar_takes_changes_until_one_does_not_fit(afar, wall):
    assert wall.auths[0]["changes"]
    for event, payload in [
        ("change", {"tick": 1, "diff": zlib.compress(b"\x80abc", wbits=-15)}),
        ("show", {"game": "x", "phase": "play"}),
        ("show", {"waiting": 1}),
        ("change", {"tick": 2, "diff": b"nonsense"}),
        ("change", {"tick": 3, "diff": b""}),
        ("cue", {"tick": 1, "sound": "beep", "mode": "mix"}),
    ]:
        await wall.emit(event, payload)
    await until(lambda: "beep" in wall.heard)
    assert wall.heard == [2, 2, "play", "play", "beep"]


async def test_a_silent_server_is_given_up_and_tried_again(wall, monkeypatch, caplog):
    monkeypatch.setattr(connection, "SILENT_HEARTBEATS", 0.5)
    await until(lambda: wall.heard[:3] == [2, "lost", 2])
    assert "No node key" not in caplog.text, "it was said at the first connection"
