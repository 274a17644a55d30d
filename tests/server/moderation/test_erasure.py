"""An erased name is in no byte of the data folder, or of a backup."""

import asyncio
import io
import shutil
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.support.disk import full_disk
from tests.support.harness import SLIDER
from tests.support.owner import TO_WIN, owned_wall, play
from tests.support.skipping_clock import on_skipping_clock, until
from wallcade.replays import replay_file
from wallcade.replays.replay_file import Replay

RELEASED = Path(__file__).parents[2] / "released"
NAME = "Rudolphine"
SLIDER_SOURCE = Path(SLIDER).read_text()


def files_with(folder, name=NAME):
    found = []
    for path in filter(Path.is_file, folder.rglob("*")):
        with suppress(FileNotFoundError):  # the snapshot's journal comes and goes
            if name.encode() in path.read_bytes():
                found.append(path.name)
    return found


def first_replay(folder):
    return list(Replay(replay_file.listing(folder)[1]).ticks())


@pytest.mark.parametrize("phase", ["results", "play"])
@on_skipping_clock
async def test_a_visitor_who_is_playing_is_erased_from_everything(tmp_path, phase):
    async with owned_wall(tmp_path) as owner:
        kim, rudy = await owner.arrive("Kim"), await owner.arrive(NAME)
        await play({kim: 2, rudy: TO_WIN})
        await asyncio.sleep(2)
        if phase == "play":
            await play({rudy: 3})
        key = await owner.key_of(rudy)
        score, *_ = await owner.get(f"/api/visitors/{key}")
        await owner.moderate("delete", visitor=key, score=score["id"])
        assert {"moderation.json", "000001-slider.replay"} <= set(files_with(tmp_path))
        revision = owner.wall.replays.state().replays_revision

        await owner.moderate("erase", visitor=key)
        assert files_with(tmp_path) == []
        assert owner.wall.replays.state().replays_revision != revision
        assert (rudy.heard["you"]["seat"], rudy.heard["you"]["name"] == NAME) == (None, False)
        await play({kim: TO_WIN})
        with ZipFile(io.BytesIO(await owner.get("/api/backup"))) as backup:
            assert not [name for name in backup.namelist() if NAME.encode() in backup.read(name)]
        assert await owner.board("/api/scores") == [("Kim", TO_WIN), ("Kim", 2)]
        assert await owner.get("/api/moderation") == []
    assert files_with(tmp_path) == []
    ticks = first_replay(tmp_path)
    results = [tick for tick, _ in ticks if tick.show and tick.show.phase == "results"]
    assert [row.name for row in results[0].show.players] == ["Kim"]
    assert results[0].pixels is None


async def test_a_clip_that_was_cached_is_rendered_again(tmp_path):
    async with owned_wall(tmp_path) as owner:
        await play({(rudy := await owner.arrive(NAME)): TO_WIN})
        await until(lambda: rudy.heard["you"]["replay"])
        assert NAME.encode() in await owner.get(path := rudy.heard["you"]["replay"])
        await owner.moderate("erase", visitor=await owner.key_of(rudy))
        assert NAME.encode() not in await owner.get(path)


@on_skipping_clock
async def test_a_ban_and_a_blocked_name_outlast_the_erasure(tmp_path):
    async with owned_wall(tmp_path) as owner:
        key = await owner.key_of(rudy := await owner.arrive(NAME))
        await owner.moderate("remove", visitor=key)
        await owner.moderate("unname", name=NAME)
        await owner.moderate("erase", visitor=key)
        assert files_with(tmp_path) == []
        assert "removed you" in (await rudy.call("join"))["reason"]
        assert "reason" in await (await owner.arrive()).call("name", name=f"{NAME} 2")


@on_skipping_clock
async def test_a_replay_whose_game_drew_the_name_is_deleted(tmp_path):
    drawing = "            canvas.text(player.name, int(self.time * 20) % 9, 9, player.color)\n"
    (game := tmp_path / "slider.py").write_text(SLIDER_SOURCE + drawing)
    async with owned_wall(data := tmp_path / "data", str(game)) as owner:
        await play({(rudy := await owner.arrive(NAME)): 1})
        await asyncio.sleep(3)
        await owner.moderate("erase", visitor=await owner.key_of(rudy))
    assert (1 in replay_file.listing(data), files_with(data)) == (False, [])


@on_skipping_clock
async def test_an_erasure_that_the_disk_refuses_is_finished_later(tmp_path):
    async with owned_wall(tmp_path) as owner:
        await play({(rudy := await owner.arrive(NAME)): TO_WIN})
        with full_disk():
            await owner.moderate("erase", 507, visitor=await owner.key_of(rudy))
        assert await owner.board() == []
        assert list(owner.wall.moderation.problems())
        await until(lambda: not list(owner.wall.moderation.problems()))
        assert files_with(tmp_path) == []


@pytest.mark.parametrize("release", ["0.1.0", "c86495a"])
@on_skipping_clock
async def test_visitors_of_an_earlier_release_can_be_erased(tmp_path, release):
    shutil.copytree(RELEASED / release / "data", data := tmp_path / "data")
    length = len(first_replay(data))
    async with owned_wall(data) as owner:
        for found in (everyone := await owner.get("/api/visitors")):
            await owner.moderate("erase", visitor=found["visitor"])
            assert not any(files_with(data, name) for name in found["names"])
        # The first release took one who changed their name for two, who share a given name.
        assert not any(files_with(data, found["given_name"]) for found in everyone)
    assert len(first_replay(data)) == length


@on_skipping_clock
async def test_erasing_a_visitor_of_the_first_release_leaves_the_others_in_its_replays(tmp_path):
    def names_in_replay():
        shows = (tick.show for tick, _ in first_replay(data) if tick.show)
        return {row.name for show in shows for row in show.players if not row.bot}

    shutil.copytree(RELEASED / "0.1.0" / "data", data := tmp_path / "data")
    before = names_in_replay()
    async with owned_wall(data) as owner:
        erased = (await owner.get("/api/visitors"))[0]
        await owner.moderate("erase", visitor=erased["visitor"])
    others = before - {erased["given_name"], *erased["names"]}
    assert others
    assert names_in_replay() == others


TYPING = """
from wallcade import Game, Text


class Typing(Game):
    controls = {"say": Text("Say")}

    def update(self, dt):
        for player, (_, line) in self.inputs():
            player.score += 1
            self.card(player, f"Card for {line[::-1]}")
        if sum(player.score for player in self.players) == 2:
            self.finish()
"""


async def test_typed_lines_and_cards_are_not_public_and_are_erased(tmp_path, caplog):
    (game := tmp_path / "typing_game.py").write_text(TYPING)
    async with owned_wall(data := tmp_path / "data", game=str(game)) as owner:
        kim, rudy = await owner.arrive("Kim"), await owner.arrive(NAME)
        await until(lambda: rudy.heard["show"]["phase"] == "play" and rudy.heard["you"]["seat"])
        kim.send("input", control="say", value="marmalade")
        rudy.send("input", control="say", value="rhubarb")
        await until(lambda: rudy.heard["you"]["replay"])
        public = await owner.get(rudy.heard["you"]["replay"])
        assert not [word for word in (b"rhubarb", b"brabuhr") if word in public]
        assert "rhubarb" not in repr(kim.heard) + caplog.text

        await owner.moderate("erase", visitor=await owner.key_of(rudy))
    assert files_with(data, "rhubarb") == files_with(data, "brabuhr") == []
    assert len(files_with(data, "marmalade")) == 1
