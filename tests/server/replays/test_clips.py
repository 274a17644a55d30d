"""What is left of a replay once the owner has ruled on someone in it."""

import asyncio
import shutil
from pathlib import Path

import pytest

from tests.support.harness import SLIDER
from tests.support.owner import TO_WIN, owned_wall, play
from tests.support.skipping_clock import on_skipping_clock, until
from wallcade.commands.replay import replay as replay_command
from wallcade.replays import clips, replay_file
from wallcade.replays.replay_file import Replay
from wallcade.wall.censor import Censor
from wallcade_shared.mistakes import Mistake

RELEASED = Path(__file__).parents[2] / "released/0.1.0/data"
SLIDER_SOURCE = Path(SLIDER).read_text()


def first_replay(folder):
    return Replay(replay_file.listing(folder)[1])


def names(replay, censor):
    shows = (tick.show for tick, _ in clips.censored(replay, censor) if tick.show)
    return {row.name for show in shows for row in show.players}


async def two_sams(folder, game=SLIDER):
    """Records a round, resets its winner's name, and gives the censor."""
    async with owned_wall(folder, game) as owner:
        loser, winner = await owner.arrive("Sam"), await owner.arrive("Sam 2")
        await play({loser: 1, winner: TO_WIN})
        await until(lambda: loser.heard["show"]["phase"] == "countdown")
        await owner.moderate("unname", visitor=await owner.key_of(winner))
        return owner.wall.scores.keeper.censor


@on_skipping_clock
async def test_a_reset_name_leaves_the_shows_and_the_picture_of_the_results(tmp_path):
    censor, replay = await two_sams(tmp_path), first_replay(tmp_path)

    def pictures(censor):
        return len({frame.tobytes() for _, frame in clips.censored(replay, censor)})

    _, result = clips.clip(replay, censor).shows[-1]
    assert [row.name == "Sam" for row in result.players] == [True, False]
    assert pictures(censor) < 5 < 50 < pictures(Censor())
    assert "Sam" not in names(replay, Censor(names=False)) | names(
        replay, Censor(banned_words=("sam",))
    )


@on_skipping_clock
async def test_a_game_that_draws_names_has_its_replay_withheld(tmp_path):
    source = SLIDER_SOURCE + "            canvas.text(player.name, 0, 9, player.color)\n"
    (game := tmp_path / "slider.py").write_text(source)
    censor, replay = await two_sams(tmp_path, str(game)), first_replay(tmp_path)
    assert clips.clip(replay, Censor()).shows[-1][1].winner == 1
    with pytest.raises(Mistake, match="may show a name"):
        clips.clip(replay, censor)


@on_skipping_clock
async def test_a_replay_of_the_first_release_loses_a_removed_name(tmp_path):
    shutil.copytree(RELEASED, data := tmp_path / "data")
    async with owned_wall(data) as owner:
        await owner.wall.change_settings({"names": True})
        before = names(first_replay(data), Censor())
        [found] = [v for v in await owner.get("/api/visitors") if before & set(v["names"])][:1]
        await owner.moderate("remove", visitor=found["visitor"])
        assert before - names(first_replay(data), owner.wall.scores.keeper.censor) == set(
            found["names"]
        )


@pytest.mark.parametrize("change", [{"banned_words": ["sam"]}, {"names": False}])
@on_skipping_clock
async def test_the_replay_command_heeds_the_owners_rules_for_names(tmp_path, change):
    def gif():
        replay_command("1", gif=tmp_path / "round.gif", data_dir=tmp_path)
        return (tmp_path / "round.gif").read_bytes()

    async with owned_wall(tmp_path) as owner:
        await play({await owner.arrive("Sam"): TO_WIN})
        await asyncio.sleep(1)
    with_the_name = gif()
    async with owned_wall(tmp_path) as owner:
        await owner.wall.change_settings(change)
    assert len(gif()) < len(with_the_name)


def test_a_clip_that_would_be_too_large_keeps_its_end(monkeypatch):
    whole = clips.clip(first_replay(RELEASED), Censor())
    monkeypatch.setattr(clips, "MAX_CLIP_BYTES", sum(len(p) for _, p in whole.frames[-3:]))
    short = clips.clip(first_replay(RELEASED), Censor())
    assert [pixels for _, pixels in short.frames] == [pixels for _, pixels in whole.frames[-3:]]
    assert short.frames[0][0] == 0 < short.seconds < whole.seconds
