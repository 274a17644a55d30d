"""The operator's commands, and the status that answers them."""

import asyncio
from itertools import pairwise

import pytest
from wallcade.owner.state import STATUS_S

from tests.support.harness import SLIDER
from tests.support.local_wall import Launcher, local_wall, seat
from tests.support.phone import Phone
from tests.support.skipping_clock import on_skipping_clock, until
from wallcade.moderation.messages import Remove
from wallcade.owner.commands import COSTLY_COMMANDS, COSTLY_COMMANDS_PER_S


@on_skipping_clock
async def test_pick_and_skip_change_the_game(tmp_path):
    async with local_wall(tmp_path, playlist=[SLIDER, "snake"]) as wall:
        operator = Phone(wall.gateway, "operator")
        await operator.call("command", do="pick", game="snake")
        await until(lambda: operator.heard["show"].get("game") == "snake", 1)
        await operator.call("command", do="skip")
        await until(lambda: operator.heard["show"]["game"] == "slider", 1)


@on_skipping_clock
async def test_remove_gives_a_seat_to_the_next_in_the_queue(tmp_path):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        phones, operator = await seat(wall, 5), Phone(wall.gateway, "operator")
        listed = operator.heard["status"]["visitors"]
        assert [row["name"] for row in listed] == [phone.heard["you"]["name"] for phone in phones]
        await wall.moderation.rulings.act(Remove(listed[1]["key"]))
        await asyncio.sleep(0.3)
        assert [phone.heard["you"]["seat"] for phone in phones] == [0, None, 2, 3, 1]


@on_skipping_clock
async def test_a_setting_takes_effect_at_once_and_outlasts_a_crash(tmp_path):
    async with local_wall(tmp_path, launch := Launcher(), game=SLIDER) as wall:
        operator = Phone(wall.gateway, "operator")
        await until(lambda: operator.heard["state"] and operator.frame().any())
        assert await operator.call("command", do="set", blackout=True) == {}
        await until(lambda: not operator.frame().any(), 0.1)
        await until(lambda: operator.heard["status"]["settings"]["blackout"], 0.1)
        assert len(launch.runners) == 1
        launch.runners[0].crash()
        await asyncio.sleep(2)
        assert not operator.frame().any()
        assert "crashed its process" in operator.heard["status"]["errors"][0]["text"]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ({"do": "dance"}, "bad command"),
        ({"do": "pick", "game": "chess"}, "no game 'chess'"),
        ({"do": "set", "volume": 0.5, "brightness": 2}, "brightness"),
        ({"do": "set", "port": 80}, "cannot be changed"),
        ({"do": "set", "wall": 7}, "wall"),
    ],
)
@on_skipping_clock
async def test_a_bad_command_is_refused_with_its_reason(tmp_path, command, words):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        operator, before = Phone(wall.gateway, "operator"), wall.settings.current
        assert words in (await operator.call("command", **command))["reason"]
        assert wall.settings.current == before


@pytest.mark.parametrize(
    "command",
    [
        {"do": "skip"},
        {"do": "pick", "game": "slider"},
        {"do": "wipe", "game": "slider"},
        {"do": "set", "tick_ms": 50},
    ],
)
@on_skipping_clock
async def test_costly_commands_are_limited_for_all_operators_together(tmp_path, command):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        operators = [Phone(wall.gateway, "operator") for _ in range(COSTLY_COMMANDS + 2)]
        answers = await asyncio.gather(*(one.call("command", **command) for one in operators))
        assert ["reason" in answer for answer in answers] == [False] * COSTLY_COMMANDS + [True] * 2
        assert await operators[0].call("command", do="set", brightness=0.5) == {}
        await asyncio.sleep(1.1 / COSTLY_COMMANDS_PER_S)
        assert "reason" not in await operators[0].call("command", **command)


@on_skipping_clock
async def test_a_run_of_commands_neither_starves_nor_floods_the_status(tmp_path):
    async with local_wall(tmp_path, game=SLIDER, tick_ms=20) as wall:
        operator = Phone(wall.gateway, "operator")
        for step in range(200):
            operator.send("command", do="set", volume=step / 200)
            await asyncio.sleep(0.005)
        gaps = [later - earlier for earlier, later in pairwise(operator.times("status"))]
        assert len(gaps) > 15
        assert min(gaps) > 0.02


@on_skipping_clock
async def test_status_keeps_coming_while_a_game_is_stuck(tmp_path):
    async with local_wall(tmp_path, launch := Launcher(), game=SLIDER) as wall:
        launch.runners[0].tick_s = 1000
        operator = Phone(wall.gateway, "operator")
        await asyncio.sleep(2.5 * STATUS_S)
        assert len(operator.all("status")) == 3
