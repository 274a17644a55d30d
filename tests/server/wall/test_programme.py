"""The owner's programme on a whole wall, with restarts and a clock of the test's own."""

import asyncio
import json
from datetime import datetime

import pytest

from tests.support.fake_system_clock import FakeSystemClock
from tests.support.harness import SLIDER
from tests.support.local_wall import Launcher, local_wall, seat
from tests.support.phone import Phone
from tests.support.skipping_clock import on_skipping_clock, until
from wallcade.wall.commands import RoundCommands
from wallcade_shared.mistakes import Mistake

FESTIVAL = {
    "hours": [{"days": ["thu", "fri", "sat"], "open": "18:00", "close": "04:00"}],
    "timezone": "Europe/Berlin",
}
SLOW = {"game": SLIDER, "tick_ms": 1000, "size": "12x8"}


def at(moment):
    return datetime.fromisoformat(moment).timestamp()


async def shown(wall):
    watcher = Phone(wall.gateway, "watcher")
    await until(lambda: watcher.heard["show"])
    watcher.drop()
    return watcher.heard["show"]


@on_skipping_clock
async def test_in_1970_the_wall_stays_open_until_it_is_given_the_time(tmp_path):
    system = FakeSystemClock("1970-01-01T12:00Z")
    async with local_wall(tmp_path, system=system, **SLOW) as wall:
        await wall.change_settings(FESTIVAL)
        assert not (await shown(wall))["closed"]
        wall.clock.set(at("2026-10-23T12:00+02:00"))
        assert wall.clock.opens()
    system.wind(3600)
    async with local_wall(tmp_path, system=system, **SLOW) as wall:
        assert (await shown(wall))["closed"]
        assert f"{wall.clock.now():%H:%M}" == "13:00"
    system.reboot("1970-01-01T12:00Z")
    async with local_wall(tmp_path, system=system, **SLOW) as wall:
        assert not wall.clock.is_set
        wall.clock.set(at("2026-10-23T12:00+02:00"))
        system.set("2026-10-23T19:00+02:00")  # the internet has come
        assert f"{wall.clock.now():%Y %H:%M}" == "2026 19:00"


@on_skipping_clock
async def test_a_node_is_told_of_a_blackout_no_later_than_it_is_sent_one(tmp_path):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        node = Phone(wall.gateway, "node")
        await asyncio.sleep(1)
        await wall.change_settings({"volume": 0.5})
        await until(lambda: node.heard["show"]["volume"] == 0.5)
        await wall.change_settings({"blackout": True})
        await until(lambda: not node.frame().any())
        assert node.heard["show"]["blackout"]


@on_skipping_clock
async def test_brightness_dims_the_leds_alone(tmp_path):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        [phone], node = await seat(wall, 1), Phone(wall.gateway, "node")
        await asyncio.sleep(1)
        full = phone.frame()
        await wall.change_settings({"brightness": 0.5})
        await asyncio.sleep(0.05)
        assert full.any()
        assert (node.frame() == full // 2).all()
        await asyncio.sleep(1)
        assert (phone.frame() == full).all()


@on_skipping_clock
async def test_the_playlist_the_picked_game_and_staying_on_one_outlast_a_restart(tmp_path):
    async with local_wall(tmp_path) as wall:
        await wall.change_settings({"playlist": ["pong", "snake"]})
        await RoundCommands(wall).pick("snake")
    async with local_wall(tmp_path) as wall:
        assert list(wall.supervisor.titles) == ["pong", "snake"]
        assert wall.game == (await shown(wall))["game"] == "snake"
        await wall.change_settings({"game": "pong"})
    async with local_wall(tmp_path) as wall:
        assert list(wall.supervisor.titles) == ["pong"]
        await wall.change_settings({"game": None, "picked": "snake"})
        assert list(wall.supervisor.titles) == ["pong", "snake"]
        assert (await shown(wall))["game"] == "snake"


@on_skipping_clock
async def test_an_edit_of_the_playlist_lets_the_round_finish_unless_its_game_is_dropped(tmp_path):
    async with local_wall(tmp_path, tick_ms=100) as wall:
        await wall.change_settings({"playlist": ["snake", "pong"]})
        [phone] = await seat(wall, 1)
        await until(lambda: phone.heard["show"].get("phase") == "play")
        greetings = len(phone.all("hello"))
        await wall.change_settings({"game": "snake"})
        await until(lambda: phone.heard["show"]["phase"] == "results", 200)
        assert len(phone.all("hello")) == greetings
        await until(lambda: phone.heard["show"]["phase"] == "play")
        assert (phone.heard["show"]["game"], len(phone.all("hello"))) == ("snake", greetings + 1)
        await wall.change_settings({"game": "pong"})
        await until(lambda: phone.heard["show"]["game"] == "pong", 0.5)


@on_skipping_clock
async def test_a_game_that_does_not_fit_cannot_be_added_or_picked(tmp_path):
    async with local_wall(tmp_path, launch := Launcher(), size="10x10") as wall:
        await wall.change_settings({"playlist": ["snake"]})
        await asyncio.sleep(1)
        for change in ({"playlist": ["snake", "starlords"]}, {"picked": "starlords"}):
            with pytest.raises(Mistake, match=f"(?i){next(iter(change))}: .*starlords"):
                await wall.change_settings(change)
        assert len(launch.alive) == 1


@on_skipping_clock
async def test_a_game_that_is_gone_keeps_its_place_in_the_stored_playlist(tmp_path):
    (file := tmp_path / "operator.json").write_text('{"playlist": ["pong", "gone", "snake"]}')
    async with local_wall(tmp_path) as wall:
        assert list(wall.supervisor.titles) == ["pong", "snake"]
        await wall.change_settings({"playlist": ["gone", "snake"]})
        with pytest.raises(Mistake, match="no game `gonee`"):
            await wall.change_settings({"playlist": ["gonee", "snake"]})
    assert json.loads(file.read_text()) == {"playlist": ["gone", "snake"]}


@on_skipping_clock
async def test_a_game_that_is_too_large_for_now_returns_when_the_wall_grows(tmp_path):
    async with local_wall(tmp_path) as wall:
        await wall.change_settings({"wall": {"width": 10, "height": 10}})
        await wall.change_settings({"playlist": ["starlords", "snake"]})
        assert list(wall.supervisor.titles) == ["snake"]
        await wall.change_settings({"wall": {"width": 32, "height": 32}})
        assert list(wall.supervisor.titles) == ["starlords", "snake"]


@on_skipping_clock
async def test_the_standing_message_returns_after_one_that_runs_once(tmp_path):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        Phone(wall.gateway, "watcher")
        await wall.change_settings({"message": "Bar open"})
        await wall.change_settings({"message": "Hi", "message_once": True})
        assert wall.settings.current.message == "Hi"
        await until(lambda: wall.settings.current.message == "Bar open")
        assert not wall.settings.current.message_once
