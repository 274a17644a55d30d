"""Phones that play through real relays and a real Redis."""

import asyncio
import signal
from types import SimpleNamespace

import pytest
import socketio
from playwright.async_api import expect

from tests.support.bad_link import Conditions, bad_link
from tests.support.harness import PATIENCE_S, SLIDER, Client, until, until_seen
from tests.support.programs import redis_server
from wallcade.relay.relayed_players import LATE_S

TAPS = '''
from wallcade import Button, Game


class Taps(Game):
    """Tap away."""

    max_players = 8
    controls = {"tap": Button("Tap"), "end": Button("End")}

    def update(self, dt):
        for player in self.players:
            player.score += player.pressed("tap")
            player.note = "down" if player.held("tap") else "up"
            if player.pressed("end"):
                self.finish()

    def draw(self, canvas):
        canvas.pixel(int(self.time * 10) % self.width, 0, (255, 0, 0))
'''
# Run as the server starts. The arcade's process is given the same PYTHONPATH, and skips it.
SET_LATE_S = """
import sys
if "serve" in sys.orig_argv:
    from wallcade.relay import relayed_players
    relayed_players.LATE_S = {}
"""


@pytest.fixture
def late_s():
    """Input that is this late is dropped. A busy machine's delays must not count as a break."""
    return PATIENCE_S


@pytest.fixture
async def wall(serve, tmp_path, late_s):
    """A wall whose uplink to Redis can be stalled, and two relays."""
    (tmp_path / "taps.py").write_text(TAPS)
    (tmp_path / "taps.de.toml").write_text('"Tap away." = "Tipp drauflos."')
    (tmp_path / "sitecustomize.py").write_text(SET_LATE_S.format(late_s))
    uplink, env = Conditions(), {"PYTHONPATH": tmp_path}
    with redis_server() as redis:
        async with bad_link(redis.port, uplink) as link:
            flags = ("--redis", f"redis://127.0.0.1:{link.port}", "--relay-players")
            server, *relays = await asyncio.gather(
                asyncio.to_thread(
                    serve, "--game", tmp_path / "taps.py", "--size", "16x16", *flags, env=env
                ),
                *(
                    asyncio.to_thread(serve, "--redis", redis.url, verb="relay", data_dir=None)
                    for _ in "ab"
                ),
            )
            for relay in relays:
                await until_seen(lambda r=relay: call(r, "/play"), lambda got: got[0] == 200)
            yield SimpleNamespace(server=server, relays=relays, redis=redis, uplink=uplink)
    assert not any("Traceback" in each.output for each in (server, *relays))


def call(server, path, method="GET", body=None):
    return asyncio.to_thread(server.api, method, path, body)


async def playing(connect, server):
    phone = await (await connect(server, "player")).join()
    await until(lambda: phone.show.get("phase") == "play" and phone.you["note"] == "up")
    return phone


async def test_a_token_keeps_seat_name_and_score_at_any_relay_and_at_the_server(wall, connect):
    first, second = wall.relays
    local = await playing(connect, wall.server)
    phone = await playing(connect, first)
    assert "tick" in await phone.sio.call("name", {"name": "Zoë"})
    assert "already" in (await local.sio.call("name", {"name": "Zoë"}))["reason"]
    assert "bad input" in (await phone.sio.call("input", {"control": 7}))["reason"]
    assert "reason" in await phone.sio.call("input", {"control": "nothing", "value": True})
    await phone.tap("tap")
    token, seat = phone.hello["token"], phone.you["seat"]
    first.process.kill()
    for score, place in enumerate((second, wall.server, second), 1):
        before, phone = phone, await connect(place, "player", token=token)
        assert (phone.you["seat"], phone.you["name"], phone.you["score"]) == (seat, "Zoë", score)
        await phone.tap("tap")
        if score > 1:
            await until(lambda before=before: before.heard["replaced"] and not before.sio.connected)


@pytest.mark.parametrize("late_s", [LATE_S])
async def test_in_a_break_the_wall_plays_on_and_old_input_never_arrives(wall, connect):
    local, far = await playing(connect, wall.server), await playing(connect, wall.relays[0])
    seat = far.you["seat"]
    freeze = wall.redis.process.send_signal
    breaks = [
        (
            lambda: vars(wall.uplink).update(stalled=True),
            lambda: vars(wall.uplink).update(stalled=False),
        ),
        (lambda: freeze(signal.SIGSTOP), lambda: freeze(signal.SIGCONT)),
        (wall.redis.kill, wall.redis.start),
    ]
    for score, (begin, end) in enumerate(breaks, 1):
        await far.input("tap", True)
        await until(lambda: far.you["note"] == "down")
        begin()
        for value in (False, True, False, True, False):
            await far.sio.emit("input", {"control": "tap", "value": value})
        await until(lambda: far.stale.get("stale"))
        await local.tap("tap")
        await until(lambda score=score: local.you["score"] == score)
        end()
        await until(lambda: not far.stale["stale"] and far.you["note"] == "up")
        await until_seen(
            lambda: far.sio.call("input", {"control": "tap", "value": False}),
            lambda got: "tick" in got,
        )
        assert (far.you["seat"], far.you["score"], far.sio.connected) == (seat, score, True)


async def test_a_relays_phones_are_seated_again_by_a_server_that_has_restarted(wall, connect):
    phone = await playing(connect, wall.relays[0])
    token, name = phone.hello["token"], phone.you["name"]
    await asyncio.to_thread(wall.server.restart)
    await until(lambda: phone.hello["token"] != token and "you" in phone.since_hello())
    await until(lambda: phone.you["seat"] is not None and not phone.stale["stale"])
    assert phone.you["name"] == name


async def test_a_player_gets_their_replay_until_the_owner_deletes_it(wall, connect):
    relay, phone = wall.relays[0], await playing(connect, wall.relays[0])
    await phone.tap("tap")
    await phone.input("end", True)
    path = await until(lambda: phone.you["replay"])
    for ending in ("?changes=true", ".gif", ".gif"):
        copies = await asyncio.gather(*(call(relay, path + ending) for _ in range(3)))
        assert copies == [await call(wall.server, path + ending)] * 3
        assert copies[0][0] == 200
    *_, oldest = (await call(wall.server, "/api/replays"))[1]
    await call(wall.server, f"/api/replays/{oldest['id']}", "DELETE")
    status, refusal = await call(relay, f"{path}.gif")
    assert (status, refusal["code"]) == (404, "not_found")


async def test_a_relay_has_nothing_of_the_owners_even_with_the_key(wall):
    relay = wall.relays[0]
    for path in ("/operator", "/setup", "/api/settings", "/api/replays", "/api/playing"):
        assert ((await call(wall.server, path))[0], (await call(relay, path))[0]) == (200, 404)
    for role, auth in [("node", {}), ("operator", {}), ("player", {"seat": 0, "key": "any"})]:
        client = Client()
        with pytest.raises(socketio.exceptions.ConnectionError):
            await client.connect(relay.url, role, **auth)
        await client.close()
        assert client.connect_error["data"] == {"code": "unauthorized"}


async def test_the_page_plays_in_the_visitors_language_and_tells_of_a_break(wall, browser):
    phone = await browser.phone(wall.relays[0], locale="de")
    await expect(phone.page.locator("#instructions")).to_have_text("Tipp drauflos.")
    await expect(phone.page.locator("#to-camera")).to_be_hidden()
    await phone.page.locator("#join").tap()
    await expect(phone.page.locator("#message")).to_have_text("up")
    wall.uplink.stalled = True
    await expect(phone.page.locator("body")).to_have_attribute("data-connection", "stale")
    wall.uplink.stalled = False
    await expect(phone.page.locator("body")).to_have_attribute("data-connection", "live")


def test_the_flag_needs_redis(spawn, tmp_path):
    server = spawn("wallcade", "serve", "--game", SLIDER, "--data-dir", tmp_path, "--relay-players")
    assert server.wait() != 0
    assert "--relay-players needs --redis" in server.output
