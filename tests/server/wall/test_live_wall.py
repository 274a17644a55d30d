"""The way from a connection to the arcade and back, and who is let in."""

import asyncio
from itertools import pairwise

import pytest

from tests.support.harness import NODE_KEY, OPERATOR_KEY, SLIDER
from tests.support.local_wall import Launcher, local_wall, seat
from tests.support.phone import Phone
from tests.support.skipping_clock import on_skipping_clock, until
from wallcade.transport.connection import Connection
from wallcade.wall import event_queue
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import HEARTBEAT_S, Auth


@on_skipping_clock
async def test_an_input_reaches_the_node_in_the_tick_that_acknowledges_it(tmp_path):
    async with local_wall(tmp_path, game=SLIDER, size="16x16") as wall:
        node, [phone] = Phone(wall.gateway, "node"), await seat(wall, 1)
        await asyncio.sleep(2)
        assert not node.frame()[0, 15].any()
        answer = await phone.call("input", control="slide", value=1)
        assert node.heard["state"]["tick"] == answer["tick"]
        assert node.frame()[0, 15].any()


@on_skipping_clock
async def test_the_node_is_written_to_before_any_player_is_answered(tmp_path):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        node, [phone] = Phone(wall.gateway, "node"), await seat(wall, 1)
        await asyncio.sleep(2)
        written = []
        node.write, phone.write = lambda _: written.append(node), lambda _: written.append(phone)
        phone.call("input", control="slide", value=1)
        await until(lambda: written)
        assert written[:2] == [node, phone]


@pytest.mark.parametrize(
    ("role", "event", "payload", "words"),
    [
        ("player", "input", {"control": "tap", "value": True}, "only a seated player"),
        ("player", "input", {"control": "slide", "value": float("nan")}, "not a finite number"),
        ("player", "vote", {"game": "slider"}, "no vote just now"),
        ("player", "command", {"do": "skip"}, "no event 'command'"),
        ("node", "command", {"do": "skip"}, "no event 'command'"),
        ("watcher", "join", {}, "only a player"),
    ],
)
@on_skipping_clock
async def test_a_refusal_goes_to_its_sender_alone(tmp_path, role, event, payload, words):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        other, sender = Phone(wall.gateway), Phone(wall.gateway, role)
        joined, refused = other.call("join"), sender.call(event, **payload)
        assert words in (await refused)["reason"]
        assert words in sender.heard["refused"]["reason"]
        assert "tick" in await joined
        assert not other.all("refused")


@on_skipping_clock
async def test_a_second_connection_with_a_token_takes_over_its_seat(tmp_path):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        _, old = await seat(wall, 2)
        new = Phone(wall.gateway, token=old.heard["hello"]["token"])
        assert old.all("replaced") and old.dismissed
        old.drop()
        await asyncio.sleep(25)
        assert new.heard["you"]["seat"] == 1


@pytest.mark.parametrize("tick_s", [0, 0.03, 0.09, 2.5])
@on_skipping_clock
async def test_a_still_picture_is_repeated_in_time_however_slow_the_game(tmp_path, tick_s):
    async with local_wall(tmp_path, launch := Launcher(), game=SLIDER) as wall:
        node = Phone(wall.gateway, "node")
        await seat(wall, 1)
        launch.runners[0].tick_s = tick_s
        await asyncio.sleep(6)
        gaps = [later - earlier for earlier, later in pairwise(node.times("state"))]
        assert HEARTBEAT_S / 2 < max(gaps) <= HEARTBEAT_S


@on_skipping_clock
async def test_messages_do_not_pile_up_without_end_while_the_wall_stands(tmp_path, monkeypatch):
    monkeypatch.setattr(event_queue, "MAX_WAITING", 10)
    async with local_wall(tmp_path, game=SLIDER) as wall:
        [phone] = await seat(wall, 1)
        await asyncio.sleep(1)
        calls = [phone.call("input", control="slide", value=0) for _ in range(12)]
        assert ["tick" in await call for call in calls] == [True] * 10 + [False] * 2


@on_skipping_clock
async def test_a_full_wall_lets_in_only_keys_and_those_who_have_a_seat(tmp_path, monkeypatch):
    async def admits(role, **auth):
        try:
            await wall.gateway.admit(Connection(None, "127.0.0.1"), Auth(1, role, **auth))
        except Mistake:
            return False
        return True

    async with local_wall(tmp_path, game=SLIDER, max_connections=3) as wall:
        [phone] = await seat(wall, 1)
        phone.drop()
        assert await admits("watcher") and await admits("player")
        assert not await admits("player", seat=0)
        monkeypatch.setattr(type(wall.gateway.sockets), "admitted", 3)
        assert not await admits("watcher") and not await admits("player", token="made up")
        assert await admits("player", token=phone.heard["hello"]["token"])
        assert await admits("node", key=NODE_KEY) and await admits("player", key=NODE_KEY, seat=0)
        assert await admits("operator", key=OPERATOR_KEY)
        assert not await admits("operator", key=NODE_KEY)
