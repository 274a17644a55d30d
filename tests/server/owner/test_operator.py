"""The owner's commands, and the stream of state that answers them."""

import asyncio
from itertools import pairwise
from unittest.mock import patch

import pytest
from msgspec.structs import fields

from tests.support.harness import SLIDER
from tests.support.local_wall import Launcher, seat
from tests.support.owner import OWNER, owned_wall
from tests.support.phone import Phone
from tests.support.skipping_clock import on_skipping_clock, until
from wallcade.owner.messages import Status
from wallcade.owner.stream import PERIOD_S
from wallcade.wall.commands import COMMANDS, COMMANDS_PER_S


def change(owner, status=200, **settings):
    return owner.ask("PATCH", "/api/settings", settings, status)


@on_skipping_clock
async def test_pick_and_skip_change_the_game(tmp_path):
    async with owned_wall(tmp_path, None, playlist=[SLIDER, "snake"]) as owner:
        operator = Phone(owner.wall.gateway, "operator")
        await owner.ask("POST", "/api/playing", {"pick": "snake"})
        await until(lambda: operator.heard["show"].get("game") == "snake", 1)
        playing = await owner.get("/api/playing")
        await owner.ask("POST", "/api/playing", {"skip": playing["round"]})
        await until(lambda: operator.heard["show"]["game"] == "slider", 1)


@on_skipping_clock
async def test_remove_gives_a_seat_to_the_next_in_the_queue(tmp_path):
    async with owned_wall(tmp_path) as owner:
        phones, operator = await seat(owner.wall, 5), Phone(owner.wall.gateway, "operator")
        listed = operator.heard["status"]["visitors"]
        assert [row["name"] for row in listed] == [phone.heard["you"]["name"] for phone in phones]
        await owner.moderate("remove", visitor=listed[1]["key"])
        await asyncio.sleep(0.3)
        assert [phone.heard["you"]["seat"] for phone in phones] == [0, None, 2, 3, 1]


@on_skipping_clock
async def test_a_setting_takes_effect_at_once_and_outlasts_a_crash(tmp_path):
    async with owned_wall(tmp_path, launch=(launch := Launcher())) as owner:
        operator = Phone(owner.wall.gateway, "operator")
        await until(lambda: operator.heard["state"] and operator.frame().any())
        await change(owner, blackout=True)
        await until(lambda: not operator.frame().any(), 0.1)
        await until(lambda: operator.heard["status"]["settings"]["blackout"], 0.1)
        assert len(launch.runners) == 1
        launch.runners[0].crash()
        await asyncio.sleep(2)
        assert not operator.frame().any()
        assert "crashed its process" in operator.heard["status"]["errors"][0]["text"]


@on_skipping_clock
async def test_a_volume_change_does_not_wait_for_a_session_that_is_being_built(tmp_path):
    async with owned_wall(tmp_path, launch=(launch := Launcher())) as owner:
        operator, supervisor = Phone(owner.wall.gateway, "operator"), owner.wall.supervisor
        launch.launch_s = 20
        resizing = asyncio.create_task(owner.wall.change_settings({"wall": {"width": 40}}))
        await asyncio.sleep(1)
        with patch.object(supervisor, "rebuild", wraps=supervisor.rebuild) as rebuild:
            await change(owner, volume=0.25)
        await until(lambda: operator.heard["show"]["volume"] == 0.25, 1)
        assert (resizing.done(), rebuild.called) == (False, False)
        await resizing
        await until(lambda: operator.heard["hello"]["width"] == 40)
        await asyncio.sleep(1)
        assert operator.heard["show"]["volume"] == owner.wall.settings.current.volume == 0.25


@pytest.mark.parametrize(
    ("method", "route", "body", "words"),
    [
        ("POST", "playing", {"dance": 1}, "dance"),
        ("POST", "playing", {}, "one of “skip”, “pick” and “action”"),
        ("POST", "playing", {"pick": "chess"}, "no game 'chess'"),
        ("DELETE", "saved/chess", None, "no game 'chess'"),
        ("PATCH", "settings", {"volume": 0.5, "brightness": 2}, "brightness"),
        ("PATCH", "settings", {"https_port": 80}, "cannot be changed"),
        ("PATCH", "settings", {"wall": 7}, "wall"),
    ],
)
async def test_a_bad_command_is_refused_with_its_reason(tmp_path, method, route, body, words):
    async with owned_wall(tmp_path) as owner:
        before = owner.wall.settings.current
        response = await owner.client.request(method, f"/api/{route}", json=body, headers=OWNER)
        assert not response.ok
        assert words in "{field}: {reason}".format(**await response.json())
        assert owner.wall.settings.current == before


@pytest.mark.parametrize(
    ("method", "route", "body"),
    [
        ("POST", "playing", {"skip": 1}),
        ("POST", "playing", {"pick": "slider"}),
        ("DELETE", "saved/slider", None),
    ],
)
@on_skipping_clock
async def test_costly_commands_are_limited_for_all_operators_together(
    tmp_path, method, route, body
):
    async with owned_wall(tmp_path) as owner:

        async def send():
            url = f"/api/{route}"
            response = await owner.client.request(method, url, json=body, headers=OWNER)
            return (await response.json()).get("code", "done")

        answers = await asyncio.gather(*(send() for _ in range(COMMANDS + 2)))
        assert sorted(answers) == ["busy"] * 2 + ["done"] * COMMANDS
        await change(owner, brightness=0.5)
        await asyncio.sleep(1.1 / COMMANDS_PER_S)
        assert await send() == "done"


@on_skipping_clock
async def test_the_stream_has_the_whole_state_first_and_then_only_changes(tmp_path):
    async with owned_wall(tmp_path) as owner:
        operator = Phone(owner.wall.gateway, "operator")
        parts = [Status, *filter(None, (each.state() for each in owner.wall.server.features))]
        names = [field.name for part in parts for field in fields(part)]
        assert sorted(operator.all("status")[0]) == sorted(names)  # so no two share a name
        assert {"nodes", "setup", "replay"} <= (await owner.get("/api/state")).keys() == {*names}

        await change(owner, volume=0.5)
        await asyncio.sleep(3 * PERIOD_S)
        later = operator.all("status")[1:]
        assert [each["settings"]["volume"] for each in later if "settings" in each] == [0.5]
        assert not any("languages" in each or "games" in each for each in later)
        assert Phone(owner.wall.gateway, "operator").all("status")[0].keys() == {*names}


@on_skipping_clock
async def test_a_run_of_commands_neither_starves_nor_floods_the_stream(tmp_path):
    async with owned_wall(tmp_path, tick_ms=20) as owner:
        operator = Phone(owner.wall.gateway, "operator")
        for _ in range(200):
            await owner.ask("POST", "/api/setup/links")
            await asyncio.sleep(0.005)
        gaps = [later - earlier for earlier, later in pairwise(operator.times("status"))]
        assert len(gaps) > 15
        assert min(gaps) > 0.02


@on_skipping_clock
async def test_the_stream_keeps_coming_while_a_game_is_stuck(tmp_path):
    async with owned_wall(tmp_path, launch=(launch := Launcher())) as owner:
        launch.runners[0].tick_s = 1000
        operator = Phone(owner.wall.gateway, "operator")
        await asyncio.sleep(2.5 * PERIOD_S)
        assert len(operator.all("status")) == 3
