"""The owner's API, over HTTP to a wall in this process."""

import asyncio
import json
import shutil
import tomllib
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.support.disk import full_disk
from tests.support.harness import OPERATOR_KEY, SLIDER, until
from tests.support.local_wall import seat
from tests.support.owner import OWNER, owned_wall
from wallcade.settings.export import as_toml
from wallcade.settings.model import Settings
from wallcade.web.api import MAX_BODY_BYTES
from wallcade_shared import config


@asynccontextmanager
async def api(data_dir, game=None, **flags):
    async with owned_wall(data_dir, game, **flags) as owner:

        async def ask(method="GET", path="/api/settings", headers=OWNER, **body):
            response = await owner.client.request(method, path, headers=headers, **body)
            is_json = response.content_type == "application/json"
            return response.status, await (response.json() if is_json else response.text())

        yield owner.wall, ask


async def test_only_the_operators_key_is_let_in(tmp_path):
    async with api(tmp_path, game=SLIDER) as (wall, ask):
        for header in ("", "Bearer", "Bearer wrong", f"Basic {OPERATOR_KEY}"):
            status, body = await ask("PATCH", headers={"Authorization": header}, json={"volume": 0})
            assert (status, body["code"]) == (401, "unauthorized")
        assert wall.settings.current.volume == 1


async def test_the_time_is_taken_only_from_the_owner_and_only_if_it_could_be_now(tmp_path):
    async with api(tmp_path, game=SLIDER) as (_, ask):
        assert (await ask("PUT", "/api/time", headers={}, json={"time": 4e9}))[0] == 401
        for time in (0, 1.8e12, "soon", None):
            status, body = await ask("PUT", "/api/time", json={"time": time})
            assert (status, body["field"]) == (400, "time")
        assert (await ask("PUT", "/api/time", json={"time": 4e9}))[1]["time"].startswith("2096")


async def test_the_games_that_can_be_named_include_optional_ones_and_the_owners(tmp_path):
    (games := tmp_path / "games").mkdir()
    (games / "mine.py").touch()
    async with api(tmp_path, game="snake", games=games) as (_, ask):
        assert {"snake", "mural", "mine"} <= set((await ask(path="/api/games"))[1])


async def test_a_refusal_names_its_field_and_changes_nothing(tmp_path):
    refusals = [
        ({"wall": {"width": 0}}, 400, "wall.width"),
        ({"wall": {"width": 2}}, 400, "wall.width"),  # no game fits
        ({"wall": {"widht": 20}}, 400, "wall.widht"),
        ({"brihgtness": 1}, 400, "brihgtness"),
        ({"phone_megabits": 0}, 400, "phone_megabits"),
        ({"playlist": ["chess"]}, 400, "playlist"),
        ({"playlist": [SLIDER]}, 400, "playlist"),
        ({"game": SLIDER}, 400, "game"),
        ({"games": "/tmp"}, 400, "games"),
        ({"ar": {"target": "photo.jpg"}}, 400, "ar.target"),
        ({"redis": "redis://127.0.0.1"}, 400, "redis"),
        ({"public_url": "wall"}, 400, "public_url"),
        ({"timezone": "../Mars"}, 400, "timezone"),
        ({"hours": [{"open": "6pm", "close": "02:00"}]}, 400, "hours[0].open"),
        ({"tick_ms": 30}, 409, "tick_ms"),
    ]
    async with api(tmp_path, tick_ms=50) as (_, ask):
        await ask("PATCH", json={"playlist": ["snake"]})
        before = await ask()
        for change, status, field in refusals:
            got, body = await ask("PATCH", json={"volume": 0.5} | change)
            assert (got, body["field"]) == (status, field), body
        for content in (b"", b"[]", b"{volume: 0}", b'{"message": "\xff"}', b"[" * 100_000):
            assert (await ask("PATCH", data=content))[0] == 400
        assert (await ask("PATCH", data=b" " * (MAX_BODY_BYTES + 1)))[0] == 413
        assert await ask() == before


async def test_changes_take_effect_with_a_phone_seated_and_outlast_a_restart(tmp_path):
    changes = {
        "wall": {"width": 40},
        "playlist": ["snake"],
        "phone_megabits": 2.5,
        "public_url": "http://wall.test",
        "wifi": {"name": "Wall"},
    }
    async with api(tmp_path) as (wall, ask):
        [phone] = await seat(wall, 1)
        status, settings = await ask("PATCH", json=changes)
        assert (status, settings["wall"]["width"], settings["wall"]["height"]) == (200, 40, 32)
        await until(lambda: phone.heard["hello"]["width"] == 40)
        assert phone.heard["hello"]["join_url"] == "http://wall.test/play"
        assert wall.gateway.fanout.phone_megabits == 2.5
        _, told = await ask(path="/api/status")
        assert (told["game"], told["playing"], told["waiting"]) == ("snake", 1, 0)
    async with api(tmp_path) as (_, ask):
        assert await ask("PATCH", json=settings) == (200, settings) == await ask()


async def test_the_exported_file_gives_the_same_wall(tmp_path):
    changes = {
        "wall": {"height": 20, "blocked": [[1, 2, 3, 4]]},
        "wifi": {"name": 'The "Wall"\\', "password": "pässwörd\x7f"},
        "hours": [{"days": ["fri"], "open": "18:00", "close": "02:00"}],
        "timezone": "Europe/Berlin",
        "banned_words": ["darn"],
    }
    async with api(tmp_path / "first", game="snake") as (_, ask):
        _, settings = await ask("PATCH", json=changes | {"volume": 0.5})
        _, text = await ask(path="/api/setup/wall.toml")
    assert "pässwörd" not in text
    assert "wifi" not in tomllib.loads(text)
    (config := tmp_path / "wall.toml").write_text(text, encoding="utf-8")
    async with api(tmp_path / "second", config=config) as (_, ask):
        assert await ask() == (200, settings | {"volume": 1, "wifi": None})


async def test_the_exported_file_starts_with_corners_own_games_and_odd_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "games").mkdir()
    shutil.copy(SLIDER, "games/mine.py")
    changes = {
        "playlist": ["mine", "snake"],
        "event_name": 'a\x1b\x7f"\\é😀',
        "wall": {"sides": ["left"]},
        "ar": {"corners": [[0, 0], [90, 0], [90, 90], [0, 90]]},
    }
    settings = replace(config.convert(changes, Settings, None), games=Path("games"))
    (tmp_path / "elsewhere").mkdir()
    (file := tmp_path / "elsewhere/wall.toml").write_text(as_toml(settings), encoding="utf-8")
    async with api(tmp_path / "fresh", config=file) as (wall, _):
        assert list(wall.supervisor.titles) == ["mine", "snake"]
        assert wall.settings.current.event_name == changes["event_name"]


async def test_of_two_saves_from_one_reading_only_the_first_is_made(tmp_path):
    async with api(tmp_path) as (_, ask):
        for key, values in {
            "playlist": (["snake"], ["pong"]),
            "banned_words": (["darn"], ["drat"]),
            "hours": ([{"open": "1:00", "close": "2:00"}], [{"open": "3:00", "close": "4:00"}]),
        }.items():
            was = {key: (await ask())[1][key]}
            answers = await asyncio.gather(
                *(ask("PATCH", json={key: value, "was": was}) for value in values)
            )
            (made, settings), (refused, why) = sorted(answers, key=lambda answer: answer[0])
            assert (made, refused, why["field"]) == (200, 409, key)
            assert (await ask())[1] == settings
        assert (await ask("PATCH", json={"was": []}))[0] == 400


@pytest.mark.parametrize(
    ("wifi", "field"),
    [
        ({"name": "広" * 24}, "wifi.name"),
        ({"name": "Wall", "password": "abc"}, "wifi.password"),
        ({"name": "Wall", "password": "z" * 64}, "wifi.password"),
    ],
)
async def test_a_wifi_that_cannot_exist_is_refused_unless_it_is_stored(tmp_path, wifi, field):
    async with api(tmp_path / "new", game="snake") as (_, ask):
        status, why = await ask("PATCH", json={"wifi": wifi})
        assert (status, why["field"]) == (400, field)
        assert (await ask("PATCH", json={"wifi": {"name": "é" * 16, "password": "f" * 64}}))[
            0
        ] == 200
    (tmp_path / "operator.json").write_text(json.dumps({"wifi": wifi}))
    async with api(tmp_path, game="snake") as (_, ask):
        _, settings = await ask("PATCH", json={"volume": 0.5, "wifi": wifi})
        assert settings["wifi"] == {"password": ""} | wifi


def test_the_exported_file_has_no_address_of_redis_which_may_hold_a_password():
    assert "secret" not in as_toml(Settings(redis="redis://:secret@127.0.0.1"))


async def test_a_change_that_the_disk_refuses_is_in_effect_and_is_stored_later(tmp_path):
    async with api(tmp_path, game=SLIDER) as (wall, ask):
        with full_disk():
            status, body = await ask("PATCH", json={"blackout": True})
        assert (status, body["code"]) == (507, "not_stored")
        assert wall.settings.current.blackout
    async with api(tmp_path, game=SLIDER) as (wall, _):
        assert wall.settings.current.blackout
