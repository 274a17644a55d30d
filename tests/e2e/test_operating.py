"""The operator's commands, against a real server."""

import asyncio
import json
import time

import pytest
import socketio

from tests.support.harness import NODE_KEY, OPERATOR_KEY, PATIENCE_S, SLIDER, Client, until
from wallcade.transport.keyring import GUESS_S


async def test_the_operator_sees_everyone_and_runs_the_wall(serve, connect):
    server = serve()
    operator, node = await connect(server, "operator"), await connect(server, "node", node="1")
    await node.introduce("porch")
    player = await (await connect(server, "player")).join()
    await until(lambda: operator.status["nodes"] and operator.status["nodes"][0]["round_trip_ms"])
    [visitor] = await until(lambda: operator.status["visitors"])
    assert (visitor["name"], visitor["seat"]) == (player.you["name"], 0)
    await operator.pick("pong")
    await until(lambda: node.show["game"] == "pong")
    server.api("POST", "/api/moderation", {"do": "remove", "visitor": visitor["key"]})
    await until(lambda: player.you["seat"] is None)
    assert (await operator.pick("chess"))["code"] == "invalid"
    assert (await operator.set(brightness=float("nan")))["code"] == "invalid"
    assert server.api("POST", "/api/playing", {"skip": 1}, key=NODE_KEY)[0] == 401
    for client in (player, operator):
        assert "reason" in await client.sio.call("command", {"do": "skip"})
    metrics = server.get("/metrics").decode()
    assert 'wallcade_clients{role="node"} 1.0' in metrics
    for name in ("tick_seconds_count", "tick_lateness_seconds_count", "skipped_frames_total"):
        assert f"wallcade_{name}" in metrics


async def test_settings_survive_a_restart(serve, connect):
    server = serve("--game", SLIDER)
    settings = {
        "brightness": 0.5,
        "volume": 0.25,
        "blackout": True,
        "names": False,
        "message": "Hi",
        "language": "de",
        "banned_words": ["blobby"],
    }
    await (await connect(server, "operator")).set(**settings)
    server.restart()
    operator = await connect(server, "operator")
    await until(lambda: operator.state and operator.status)
    assert settings.items() <= operator.status["settings"].items()
    assert operator.show["volume"] == 0.25
    assert not operator.frame().any()


async def test_a_new_size_keeps_everyone_where_they_were(serve, connect):
    server = serve("--game", SLIDER)
    operator = await connect(server, "operator")
    first, second = [await (await connect(server, "player")).join() for _ in range(2)]
    await first.sio.call("leave", {})
    assert (await operator.set(wall={"width": 20, "height": 10}))["wall"]["width"] == 20
    await until(lambda: second.hello["width"] == 20 and {"you", "state"} <= {*second.since_hello()})
    assert (second.you["seat"], second.frame().shape) == (1, (10, 20, 3))
    await asyncio.to_thread(server.restart)
    assert (await connect(server)).hello["width"] == 20


async def test_a_name_can_be_hidden_or_removed_everywhere(serve, connect):
    server = serve("--game", SLIDER)
    operator = await connect(server, "operator")
    player = await (await connect(server, "player")).join()
    given = player.you["name"]

    def names():
        scores = json.loads(server.get("/api/scores"))
        return {player.you["name"], player.show["players"][0]["name"], scores[0]["name"]}

    await player.sio.call("name", {"name": "Rude"})
    async with asyncio.timeout(PATIENCE_S):
        while player.show["phase"] != "results":
            await player.tap("tap")
    assert names() == {"Rude"}
    for allowed, shown in [(False, given), (True, "Rude")]:
        await operator.set(names=allowed)
        await until(lambda shown=shown: names() == {shown})
    server.api("POST", "/api/moderation", {"do": "unname", "name": "Rude"})
    await until(lambda: names() == {given})
    assert "reason" in await player.sio.call("name", {"name": "Ruder"})


async def test_guessing_is_slowed_but_locks_nobody_out_and_shows_no_key(serve, connect, tmp_path):
    (tmp_path / "wall.toml").write_text('[wifi]\nname = "Fest;val"\npassword = "hush-hush"')
    server = serve("--game", SLIDER, "--config", tmp_path / "wall.toml")

    async def guess(number):
        client = Client()
        with pytest.raises(socketio.exceptions.ConnectionError):
            await client.connect(server.url, "operator", key=f"guess-{number}")
        await client.close()
        return client.connect_error["data"]["code"]

    answers = await asyncio.gather(*map(guess, range(40)))
    assert set(answers) == {"unauthorized"}
    began = time.monotonic()
    await guess(40)
    assert time.monotonic() - began >= GUESS_S
    await connect(server, "node")
    operator = await connect(server, "operator")
    await until(lambda: operator.status)
    logged = "A wrong operator key came from 127.0.0.1"
    assert server.output.count(logged) == 1
    assert logged in operator.status["errors"][0]["text"]
    assert operator.status["wifi"] == "Fest;val"
    pages = b"".join(map(server.get, ["/", "/play", "/operator", "/sign", "/metrics"])).decode()
    for secret in (NODE_KEY, OPERATOR_KEY, "guess-", "hush-hush"):
        assert secret not in pages + server.output
