"""Replays, fetched and shown while the wall plays on. They are made in a real process."""

import asyncio
import errno
import io
import shutil
from pathlib import Path
from unittest.mock import patch

import msgspec
from PIL import Image

from tests.support.owner import TO_WIN, owned_wall, play
from tests.support.phone import Phone
from tests.support.skipping_clock import until
from wallcade.kit.colors import GOLD
from wallcade.replays import library
from wallcade.replays.messages import ReplayClip
from wallcade_shared import frames

RELEASED = Path(__file__).parents[2] / "released/0.1.0/data"


def as_clip(content):
    return msgspec.msgpack.decode(content, type=ReplayClip)


async def test_a_player_gets_their_own_round_with_no_key_less_whoever_is_removed(tmp_path):
    async with owned_wall(tmp_path) as owner:
        kim, rudy = await owner.arrive("Kim"), await owner.arrive("Rudy")
        await kim.call("input", control="slide", value=1.0)
        await play({kim: 2, rudy: TO_WIN})
        await until(lambda: kim.heard["you"]["replay"])
        path = kim.heard["you"]["replay"]
        content, gif = await asyncio.gather(
            owner.get(path, headers={}), owner.get(f"{path}.gif", headers={})
        )
        clip = as_clip(content)
        _, result = clip.shows[-1]
        assert (result.phase, result.winner, result.players[1].name) == ("results", 1, "Rudy")
        assert frames.decode(clip.frames[-1][1], clip.width, clip.height)[0, 31].any()
        assert Image.open(io.BytesIO(gif)).size == (384, 384)
        await owner.get(path[:-1], status=404)

        await owner.moderate("remove", visitor=await owner.key_of(rudy))
        [played] = await owner.get("/api/rounds?name=kim&game=slider")
        content = await owner.get(f"/api/replays/{played['replay']}")
        assert (b"Kim" in content, b"Rudy" in content) == (True, False)
        assert await owner.get(path) == content


async def test_a_round_with_a_skipped_drawing_is_only_for_the_owner(tmp_path):
    async def assert_only_for_owner(owner):
        for ending in ("", ".gif"):
            assert await owner.get(f"/api/replays/1{ending}")  # which must not fill their cache
            refused = await owner.get(f"/replays/{round_id}{ending}", headers={}, status=409)
            assert "not public" in refused["reason"]

    async with owned_wall(tmp_path, game="doodle") as owner:
        phones = [await owner.arrive("Kim"), await owner.arrive("Rudy")]
        await until(lambda: phones[0].heard["show"]["phase"] == "play")
        played = owner.wall.rounds.current
        round_id = played.id
        for _ in phones:  # after which nobody is left to draw
            await owner.ask("POST", "/api/playing", {"action": "skip"})
            later = played.seconds + 0.2
            await until(lambda later=later: played.is_over or played.seconds > later)
        await until(lambda: played.is_over)
        await assert_only_for_owner(owner)
        assert played.players
        assert [phone.heard["you"]["replay"] for phone in phones] == [None, None]
    async with owned_wall(tmp_path, game="doodle") as owner:
        await assert_only_for_owner(owner)


async def test_rendering_is_limited_but_the_cache_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(library, "RENDERS", 1)
    monkeypatch.setattr(library, "RENDERS_PER_S", 1e-6)
    shutil.copytree(RELEASED, tmp_path / "data")
    async with owned_wall(tmp_path / "data") as owner:
        assert [found["id"] for found in await owner.get("/api/replays")] == [2, 1]
        [content] = set(await asyncio.gather(*(owner.get("/api/replays/1.gif") for _ in range(20))))
        assert Image.open(io.BytesIO(content)).n_frames > 5
        await owner.get("/api/replays/2.gif", status=429)
        await owner.ask("DELETE", "/api/replays/1")
        await owner.get("/api/replays/1.gif", status=404)


async def test_a_replay_waits_for_the_round_and_is_shown_marked_under_the_settings(tmp_path):
    async with owned_wall(tmp_path) as owner:
        phone, screen = await owner.arrive("Kim"), Phone(owner.wall.gateway, "watcher")
        await play({phone: TO_WIN})
        await owner.ask("POST", "/api/playing", {"pick": "slider"})
        await owner.ask("POST", "/api/replays/1/show")
        await until(lambda: screen.heard["show"]["phase"] == "play")
        assert (await owner.get("/api/playing"))["replay"] == 1
        assert "still being played" in (await owner.get("/api/replays/2", status=409))["reason"]

        await owner.wall.change_settings({"volume": 0.25})
        await phone.call("leave")
        await until(lambda: screen.heard["show"]["phase"] == "replay")
        await until(lambda: tuple(screen.frame()[3, 3]) == GOLD, 2)
        show = screen.heard["show"]
        assert (show["volume"], show["players"][0]["name"]) == (0.25, "Kim")
        await owner.wall.change_settings({"blackout": True})
        await until(lambda: not screen.frame().any(), 2)
        await owner.wall.change_settings({"blackout": False})
        await until(lambda: screen.heard["show"]["phase"] == "attract")
        assert (await owner.get("/api/playing"))["replay"] is None
        assert len(await owner.get("/api/rounds")) == 1


async def test_a_disk_that_will_not_delete_a_replay_is_named_as_the_cause(tmp_path):
    shutil.copytree(RELEASED, data := tmp_path / "data")
    async with owned_wall(data) as owner:
        with patch.object(Path, "unlink", side_effect=OSError(errno.EROFS, "Read-only disk")):
            refused = await owner.ask("DELETE", "/api/replays/1", status=507)
        assert "Read-only disk" in refused["reason"]
