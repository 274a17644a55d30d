"""A server, a real Redis and relays."""

import asyncio
import json
import re
import signal
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import socketio
import yaml
from aiohttp import ClientSession
from playwright.async_api import expect

from tests.support.harness import PATIENCE_S, ROOT, SLIDER, Client, free_port, until
from tests.support.owner import OWNER
from tests.support.pictures import quarters, saved
from tests.support.programs import nginx, redis_server
from wallcade.relay import feed
from wallcade.relay.channel import RedisChannel, WallUpdate
from wallcade.relay.relay_handler import RelayHandler
from wallcade.settings.model import Settings
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import Hello


@pytest.fixture
def redis():
    with redis_server() as program:
        yield program


@pytest.fixture
def relay(serve):
    # Started from a thread, so that clients go on answering pings meanwhile.
    return lambda url: asyncio.to_thread(serve, "--redis", url, verb="relay", data_dir=None)


async def advances(client):
    """Wait for a picture that is newer than the one showing."""
    await until(lambda: client.state)
    tick = client.state["tick"]
    await until(lambda: client.state["tick"] > tick + 5)


async def test_a_late_relay_shows_the_game_its_sounds_and_its_scores(redis, serve, relay, connect):
    server = serve("--game", SLIDER, "--redis", redis.url)
    player = await (await connect(server, "player")).join()
    await player.input("slide", 1)
    late = await relay(redis.url)
    watcher = await connect(late)
    await until(lambda: watcher.state and watcher.show)
    assert watcher.hello["join_url"] == f"{server.url}/play"
    assert late.get("/qr.svg") == server.get("/qr.svg")
    assert (watcher.show["phase"], watcher.frame()[0, 31].tolist()) == ("play", player.you["color"])
    async with asyncio.timeout(PATIENCE_S):
        while watcher.show["phase"] != "results":
            await player.tap("tap")
    # Sounds reach a relay a part at a time, and its show lists those that have come.
    await until(lambda: watcher.cue.get("sound") in watcher.show["sounds"])
    assert late.get(f"/sounds/{watcher.cue['sound']}").startswith(b"RIFF")
    assert await until(lambda: json.loads(late.get("/api/scores"))) == json.loads(
        server.get("/api/scores")
    )
    for role in ("player", "node", "operator"):
        client = Client()
        with pytest.raises(socketio.exceptions.ConnectionError):
            await client.connect(late.url, role)
        await client.close()
        assert server.url in client.connect_error["message"]


async def test_a_relay_has_the_logo_when_it_starts_and_when_that_changes(
    redis, serve, relay, connect
):
    server = serve("--game", SLIDER, "--redis", redis.url)

    async def upload(size):
        async with ClientSession(headers=OWNER, raise_for_status=True) as session:
            response = await session.put(f"{server.url}/api/logo", data=saved(quarters(size)))
            return (await response.json())["logo"]

    logo = await upload((40, 20))
    late = await relay(redis.url)
    watcher = await connect(late)
    await until(lambda: watcher.show and watcher.show["logo"] == logo)
    assert late.get("/logo.png") == server.get("/logo.png")
    logo = await upload((20, 40))
    await until(lambda: watcher.show["logo"] == logo)
    assert late.get("/logo.png") == server.get("/logo.png")


async def test_walls_share_a_redis_and_play_for_relays_alone(
    redis, serve, relay, connect, tmp_path
):
    for number, size in [(0, "16x16"), (99, "20x10")]:
        flags = ("--game", "snake", "--size", size, "--redis", f"{redis.url}/{number}")
        serve(*flags, data_dir=tmp_path / size)
    first, second = (
        await connect(await relay(redis.url)),
        await connect(await relay(f"{redis.url}/99")),
    )
    await until(lambda: min(client.state.get("tick", 0) for client in (first, second)) > 250)
    assert all(first.frame(state).shape == (16, 16, 3) for state in first.heard["state"])
    assert all(second.frame(state).shape == (10, 20, 3) for state in second.heard["state"])


async def test_a_relay_follows_the_wall_to_a_new_size(redis, serve, relay, connect):
    server = serve("--game", "snake", "--redis", redis.url)
    watcher, operator = await connect(await relay(redis.url)), await connect(server, "operator")
    await advances(watcher)
    await operator.set(wall={"width": 20, "height": 10})
    await until(lambda: watcher.hello["width"] == 20 and "state" in watcher.since_hello())
    await advances(watcher)
    states = watcher.heard["state"][-watcher.since_hello().count("state") :]
    assert all(watcher.frame(state).shape == (10, 20, 3) for state in states)


async def test_a_relays_watchers_get_a_heartbeat_while_a_game_is_stuck(
    redis, serve, relay, connect, tmp_path
):
    (tmp_path / "stuck.py").write_text(
        "import time, wallcade\nclass Stuck(wallcade.Game):\n  def update(self, dt):\n"
        "    time.sleep(999 * any(not player.bot for player in self.players))"
    )
    server = serve("--game", tmp_path / "stuck.py", "--redis", redis.url)
    watcher = await connect(await relay(redis.url))
    await advances(watcher)
    await (await connect(server, "player")).sio.emit("join", {})
    await until(lambda: len(watcher.heard["hello"]) == 2)
    before = watcher.heard["state"][: -watcher.since_hello().count("state") or None]
    assert before[-3:] == [before[-1]] * 3
    await advances(watcher)


@pytest.mark.parametrize(("ending", "words"), [("/roof", "not a name"), ("?ssl=true", "'ssl'")])
def test_an_address_that_would_be_misread_is_refused(ending, words):
    with pytest.raises(Mistake, match=words):
        RedisChannel(f"redis://127.0.0.1:{free_port()}{ending}", WallUpdate)


async def test_a_relay_that_has_never_heard_the_wall_says_so(redis, serve, relay, browser):
    page = await browser.screen(await relay(redis.url), connection="lost")
    await expect(page.locator("#notice")).to_have_text("Waiting for the wall…")
    await expect(page.locator("#invitation")).to_be_hidden()
    await asyncio.to_thread(serve, "--game", "snake", "--redis", redis.url)
    await expect(page.locator("body")).to_have_attribute("data-connection", "live")
    await expect(page.locator("#qr")).to_be_visible()


async def test_redis_absent_frozen_or_killed_stops_only_the_relays_and_they_resume(
    redis, serve, relay, connect
):
    redis.kill()
    server = serve("--game", "snake", "--size", "16x16", "--redis", redis.url)
    near, mirror = await connect(server, "node"), await relay(redis.url)
    operator = await connect(server, "operator")

    def problems():
        return [problem["subject"] for problem in operator.status.get("problems", ())]

    await advances(near)
    await until(lambda: problems() == ["redis"])
    redis.start()
    far = await connect(mirror)
    outages = [
        (
            lambda: redis.process.send_signal(signal.SIGSTOP),
            lambda: redis.process.send_signal(signal.SIGCONT),
        ),
        (redis.kill, redis.start),
    ]
    for begin, end in outages:
        await advances(far)
        begin()
        await until(lambda: far.stale.get("stale"))
        await advances(near)
        end()
        await until(lambda: not far.stale["stale"])
    await advances(far)
    await until(lambda: not problems())
    await asyncio.to_thread(server.restart)
    await until(lambda: len(far.heard["hello"]) > 1)
    assert (server.stop(), mirror.stop()) == (0, 0)
    assert "Traceback" not in server.output + mirror.output


async def test_the_compose_files_commands_and_proxy_work_as_plain_processes(
    serve, spawn, browser, tmp_path
):
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    assert [name for name, service in services.items() if "profiles" not in service] == [
        "server",
        "node",
    ]

    def command(service, **swaps):
        line = "\n".join(services[service]["command"])
        line = re.sub(r"\$\{\w+:-(.*?)\}", r"\1", line).replace("=/data", f"={tmp_path}/data")
        for host, url in swaps.items():
            line = re.sub(rf"\w+://{host}:\d+", url, line)
        return line.split("\n")

    no_keys = {"env": {"WALLCADE_NODE_KEY": None}}
    with redis_server(*command("redis")[1:]) as redis:
        (variable,) = (k for k, v in services["server"]["environment"].items() if "REDIS_URL" in v)
        env = no_keys["env"] | {variable: redis.url}
        server = serve(*command("server")[2:], data_dir=None, env=env)
        node = spawn(*command("node", server=server.url), **no_keys)
        relays = [
            serve(*command("relay", redis=redis.url)[2:], verb="relay", data_dir=None) for _ in "ab"
        ]
        check = services["server"]["healthcheck"]["test"][-1].replace("8080", str(server.port))
        assert subprocess.call([sys.executable, "-c", check]) == 0  # noqa: ASYNC221
        proxy = SimpleNamespace(port=free_port())
        config = (ROOT / "deploy/relay-proxy.conf").read_text().replace("/tmp/", f"{tmp_path}/")
        config = config.replace(
            "server relay:8080;", "".join(f"server 127.0.0.1:{r.port};" for r in relays)
        )
        with nginx(tmp_path, config.replace("8081", f"127.0.0.1:{proxy.port}"), proxy.port):
            pages = [await browser.screen(proxy)]
            # The proxy chooses by open connections, and would count a download among them.
            await expect(pages[0].locator("#qr")).to_have_js_property("complete", True)
            pages.append(await browser.screen(proxy))
            assert all(b'role="watcher"} 1.0' in relay.get("/metrics") for relay in relays)
            await until(lambda: "as a node" in node.output)
            redis.kill()
            await expect(
                pages[0].get_by_text(re.compile("stale|out of date", re.I))
            ).to_be_visible()


async def test_more_sounds_than_redis_will_hold_all_reach_a_late_relay(redis):
    sounds = {f"{number}.wav": bytes([number]) * 3_000_000 for number in range(12)}
    wall = SimpleNamespace(
        sounds=sounds,
        publisher=SimpleNamespace(sinks=[]),
        settings=SimpleNamespace(current=Settings()),
        supervisor=SimpleNamespace(session=SimpleNamespace(translations={})),
        gateway=SimpleNamespace(hello=Hello(1, 1, 1, 16, "")),
    )
    source = feed.RelayFeed(redis.url, wall, SimpleNamespace(ranks={}), SimpleNamespace(logo=b""))
    late = RelayHandler(redis.url, 10)
    with patch.object(feed, "SOUND_BYTES_PER_S", 20_000_000):
        running = asyncio.gather(source.run(), late.run())
        await until(lambda: len(late.sounds) == len(sounds))
    running.cancel()
    await asyncio.gather(running, return_exceptions=True)
    assert late.sounds == sounds
