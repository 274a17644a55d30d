"""A real server, heard through the official Python client."""

import asyncio
import hashlib
import math
import time

import pytest
import socketio

from tests.support.harness import NODE_KEY, OPERATOR_KEY, PATIENCE_S, SLIDER, Client, Server, until
from wallcade.transport.publisher import REPEAT_S


@pytest.fixture
def slider(serve):
    return serve("--game", SLIDER, "--size", "18x12")


async def test_a_player_joins_moves_and_wins_while_a_watcher_sees_it(slider, connect):
    watcher = await connect(slider)
    player = await connect(slider, "player")
    assert watcher.order[0] == player.order[0] == "hello"
    assert watcher.hello == {
        "v": 1,
        "width": 18,
        "height": 12,
        "tick_ms": 1000 / 60,
        "join_url": f"{slider.url}/play",
    }
    await player.join()
    assert player.you["controls"] == [
        {"name": "slide", "kind": "dial", "label": "Slide"},
        {"name": "tap", "kind": "button", "label": "Tap"},
    ]
    tick = await player.input("slide", 1)
    await until(lambda: watcher.state.get("tick", 0) >= tick)
    assert watcher.frame()[0, 17].tolist() == player.you["color"]
    assert not any(
        watcher.frame(s)[0, 17].tolist() == player.you["color"]
        for s in watcher.heard["state"]
        if tick - 5 < s["tick"] < tick
    )
    for _ in range(10):
        await player.tap("tap")
    await until(lambda: watcher.show["phase"] == "results")
    assert (watcher.show["game"], watcher.show["winner"]) == ("slider", 0)
    await until(lambda: watcher.cue.get("sound", "").startswith("win-"))
    assert watcher.cue["sound"] in watcher.show["sounds"]
    assert (
        hashlib.sha256(slider.get(f"/sounds/{watcher.cue['sound']}")).hexdigest()[:10]
        in watcher.cue["sound"]
    )
    assert not player.heard["cue"]


async def test_a_still_picture_is_repeated_but_not_at_every_tick(slider, connect):
    player = await (await connect(slider, "player")).join()
    began = time.monotonic()
    tick = await player.input("slide", 0)
    await until(lambda: player.state.get("tick", 0) > tick + 70)
    ticks = {state["tick"] for state in player.heard["state"] if state["tick"] >= tick}
    # Repeats go by the clock, and 70 ticks take longer on a busy machine.
    repeats = (time.monotonic() - began) / (REPEAT_S - player.hello["tick_ms"] / 1000)
    assert 3 <= len(ticks) <= 2 + repeats


async def test_a_token_gets_its_seat_back_and_replaces_the_older_connection(slider, connect):
    await (await connect(slider, "player")).join()
    first = await (await connect(slider, "player")).join()
    token, you = first.hello["token"], first.you
    await first.close()
    second = await connect(slider, "player", token=token)
    assert (second.hello["token"], second.you) == (token, you)
    third = await connect(slider, "player", token=token)
    await until(lambda: second.heard["replaced"] and not second.sio.connected)
    assert third.you["seat"] == 1
    stranger = await connect(slider, "player", token="made up")
    assert stranger.hello["token"] not in (token, "made up")
    assert stranger.you["name"] != you["name"]


async def test_watch_limits_the_states_and_zero_stops_them(serve, connect):
    server = serve("--game", "snake")
    everything, some, none = [await connect(server) for _ in range(3)]
    await none.sio.call("watch", {"fps": 0})
    began = time.monotonic()
    await some.sio.call("watch", {"fps": 5})
    had_some, had_none = len(some.heard["state"]), len(none.heard["state"])
    await until(lambda: len(some.heard["state"]) >= had_some + 6)
    assert time.monotonic() - began > 0.8
    await until(
        lambda: len(everything.heard["state"]) > 3.5 * (len(some.heard["state"]) - had_some)
    )
    assert len(none.heard["state"]) == had_none


async def test_shows_come_five_a_second_at_most_and_the_last_is_true(slider, connect):
    began = time.monotonic()
    player = await connect(slider, "player")
    for _ in range(15):
        for event in ("join", "leave"):
            await player.sio.call(event, {})
            await asyncio.sleep(0.02)
    await player.join()
    await until(lambda: player.show["phase"] == "play")
    assert len(player.heard["show"]) <= 1 + 5 * (time.monotonic() - began)


async def test_with_nobody_there_it_resets_and_sleeps(slider, connect):
    first = await connect(slider)
    await until(lambda: first.state.get("tick", 0) > 40)
    await first.close()
    while True:
        await asyncio.sleep(0.1)
        assert slider.get("/healthz") == b"ok\n"
        second = await connect(slider)
        await until(lambda second=second: second.state)
        await second.close()
        if second.heard["state"][0]["tick"] == 1:
            break


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    server = Server("--game", SLIDER, data_dir=tmp_path_factory.mktemp("data"))
    yield server
    assert server.stop() == 0
    assert "Traceback" not in server.output


@pytest.mark.parametrize(
    ("auth", "words"),
    [
        (None, "auth"),
        ({"v": 2, "role": "watcher"}, "version 1"),
        ({"v": 1, "role": "king"}, "watcher, player"),
        ({"v": 1, "role": "player", "token": 7}, "token"),
        ({"v": 1, "role": "node"}, "wrong node key"),
        ({"v": 1, "role": "node", "key": OPERATOR_KEY}, "wrong node key"),
        ({"v": 1, "role": "operator", "key": NODE_KEY}, "wrong operator key"),
        ({"v": 1, "role": "operator", "key": "clé"}, "wrong operator key"),
        ({"v": 1, "role": "player", "seat": 0}, "wrong node key"),
    ],
)
async def test_a_wrong_handshake_is_a_readable_connect_error(shared_server, auth, words):
    client = Client()
    with pytest.raises(socketio.exceptions.ConnectionError):
        await client.sio.connect(
            shared_server.url, auth=auth, transports=["websocket"], wait_timeout=PATIENCE_S
        )
    await client.close()
    assert words in client.connect_error["message"]


async def test_bad_messages_are_refused_and_change_nothing(shared_server, connect):
    player = await (await connect(shared_server, "player")).join()
    watcher = await connect(shared_server)
    tick = await player.input("slide", 0.25)
    await until(lambda: watcher.state.get("tick", 0) >= tick)
    picture = watcher.state["pixels"]
    bad = [
        ("input", "left"),
        ("input", [1, 2]),
        ("input", {"control": "slide"}),
        ("input", {"control": "slide", "value": math.nan}),
        ("input", {"control": "slide", "delta": math.nan}),
        ("input", {"control": "slide", "value": "1"}),
        ("input", {"control": "slide", "value": 1, "delta": 1}),
        ("input", {"control": "slide", "value": True}),
        ("input", {"control": ["slide"], "value": 1}),
        ("input", {"control": "wheel", "value": 1}),
        ("input", ({"control": "slide", "value": 1}, "and more")),
        ("leave", "now"),
        ("watch", {"fps": "all"}),
        ("watch", {"fps": math.nan}),
        ("connect", {}),
        ("dance", {}),
    ]
    for count, (event, payload) in enumerate(bad, 1):
        await player.sio.emit(event, payload)
        await until(lambda count=count: len(player.heard["refused"]) == count)
    assert "wheel" in (await player.sio.call("input", {"control": "wheel", "value": 1}))["reason"]
    await watcher.sio.emit("input", {"control": "slide", "value": 1})
    await until(lambda: "only a player" in watcher.refused.get("reason", ""))
    seen = watcher.state["tick"]
    await until(lambda: watcher.state["tick"] > seen)
    assert watcher.state["pixels"] == picture
    assert player.you["seat"] == 0


async def test_keys_are_made_once_and_kept(serve, connect):
    server = serve(env={"WALLCADE_NODE_KEY": None, "WALLCADE_OPERATOR_KEY": None})
    key = (server.data_dir / "node.key").read_text().strip()
    server.restart()
    await connect(server, "node", key=key)
    assert key not in server.output
