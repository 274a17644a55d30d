"""Scores on their way from a round to the disk and the boards."""

import asyncio
import sqlite3
import time
from contextlib import AsyncExitStack, closing

import pytest

from tests.support.disk import wait_until
from tests.support.harness import SLIDER
from tests.support.local_wall import Launcher, local_wall, seat
from tests.support.phone import Phone
from tests.support.skipping_clock import now, on_skipping_clock, until
from wallcade.data.rows import Entry, digest
from wallcade.moderation.messages import Unname
from wallcade.scores.scorekeeper import UPKEEP_S
from wallcade.scores.store import ScoreStore

TO_WIN = 10


async def tap(phone, times):
    for pressed in (True, False) * times:
        await phone.call("input", control="tap", value=pressed)


def on_disk(folder, name="scores.db"):
    with closing(sqlite3.connect(folder / name)) as database:
        return [score for (score,) in database.execute("SELECT score FROM scores")]


async def names(wall):
    return [rank.name for rank in await wall.scores.keeper.best("all")]


@pytest.mark.parametrize("disk_s", [0, 3])
@on_skipping_clock
async def test_results_show_as_soon_as_their_scores_are_on_the_disk(tmp_path, disk_s):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        [phone] = await seat(wall, 1)
        asyncio.get_running_loop().thread_s = disk_s
        await tap(phone, TO_WIN)
        won_at = now()
        await until(lambda: phone.heard["show"]["phase"] == "results")
        assert on_disk(tmp_path) == [TO_WIN]
        assert now() - won_at == pytest.approx(disk_s, abs=0.3)


@pytest.mark.parametrize("taps", [3, TO_WIN])
@pytest.mark.parametrize("end", ["crash", "new size", "shutdown"])
@on_skipping_clock
async def test_points_are_saved_once_however_a_session_ends(tmp_path, end, taps):
    async with local_wall(tmp_path, launch := Launcher(), game=SLIDER) as wall:
        [phone] = await seat(wall, 1)
        await tap(phone, taps)
        if end == "crash":
            launch.runners[0].crash()
        elif end == "new size":
            await wall.change_settings({"wall": {"width": 48}})
        await until(lambda: end == "shutdown" or len(phone.all("hello")) == 2)
    assert on_disk(tmp_path) == [taps]


@on_skipping_clock
async def test_todays_bests_leave_out_earlier_days(tmp_path):
    old, new = time.time() - 2 * 86400, time.time() + 60
    ScoreStore(tmp_path).add(
        [Entry("race", 9, "Owl", None, old), Entry("race", 2, "Newt", None, new)]
    )
    async with local_wall(tmp_path, game=SLIDER) as wall:
        assert [rank.score for rank in await wall.scores.keeper.best("all")] == [9, 2]
        assert [rank.score for rank in await wall.scores.keeper.best("today")] == [2]


@on_skipping_clock
async def test_chosen_names_are_hidden_while_names_are_off(tmp_path):
    ScoreStore(tmp_path).add([Entry("race", 9, "Owl", "Ada", 0)])
    async with local_wall(tmp_path, game=SLIDER) as wall:
        shown = wall.scores.keeper.ranks
        await wall.change_settings({"names": False})
        assert await names(wall) == ["Owl"]
        await wall.change_settings({"names": True})
        assert await names(wall) == ["Ada"]
        assert wall.scores.keeper.ranks is shown, "a switch should not rebuild the boards each time"


@on_skipping_clock
async def test_a_removed_name_leaves_its_player_and_the_boards(tmp_path):
    ScoreStore(tmp_path).add([Entry("race", 9, "Owl", "Ada", 0)])
    async with local_wall(tmp_path, game=SLIDER) as wall:
        [phone] = await seat(wall, 1)
        phone.send("name", name="Ada")
        await until(lambda: phone.heard["you"]["name"] == "Ada")
        operator = Phone(wall.gateway, "operator")
        assert operator.heard["status"]["score_names"] == ["Ada"]
        await wall.moderation.actions.act(Unname(name="Ada"))
        assert await names(wall) == ["Owl"]
        await until(lambda: phone.heard["you"]["name"] != "Ada", 1)


@pytest.mark.parametrize("locked", [False, True])
@on_skipping_clock
async def test_a_name_sent_in_the_results_reaches_that_rounds_score_alone(tmp_path, locked):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        [phone] = await seat(wall, 1)
        given = phone.heard["you"]["name"]
        ScoreStore(tmp_path).add([Entry(phone.heard["show"]["game"], TO_WIN, given, None, 0)])
        with closing(sqlite3.connect(tmp_path / "scores.db")) as other:
            other.execute("BEGIN IMMEDIATE" if locked else "SELECT 1")
            await tap(phone, TO_WIN)
            await until(lambda: phone.heard["show"]["phase"] == "results")
            await phone.call("name", name="Ad")
            await phone.call("name", name="Ada")
            assert await names(wall) == [given, "Ada"]
    [board] = ScoreStore(tmp_path).best(0).values()
    assert [entry.chosen_name for entry in board] == [None, "Ada"]


@on_skipping_clock
async def test_a_banned_word_leaves_the_boards_for_as_long_as_it_is_banned(tmp_path):
    ScoreStore(tmp_path).add([Entry("slider", 5, "Calm Owl", "Mr Blobby", time.time())])
    async with local_wall(tmp_path, game=SLIDER) as wall:
        await wall.change_settings({"banned_words": ["blobby"]})
        assert await names(wall) == ["Calm Owl"]
        await wall.change_settings({"banned_words": []})
        assert await names(wall) == ["Mr Blobby"]


@on_skipping_clock
async def test_a_name_reaches_its_owners_score_when_another_has_the_same_name_and_points(tmp_path):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        # Both tokens are from before a restart. The first is away when the second arrives.
        first, second = (f"Calm-Owl.{letter * 22}" for letter in "ab")
        Phone(wall.gateway, token=first).drop()
        twins = [Phone(wall.gateway, token=token) for token in (second, first)]
        for phone in twins:
            await phone.call("join")
        [winner] = await seat(wall, 1)
        await until(lambda: all(phone.heard["you"]["seat"] is not None for phone in twins))
        for phone in twins:
            await tap(phone, 3)
        await tap(winner, TO_WIN)
        await until(lambda: winner.heard["show"]["phase"] == "results")
        await twins[0].call("name", name="Ada")
        await until(lambda: twins[0].heard["you"]["name"] == "Ada")
        keys = [digest(letter * 22) for letter in "ba"]
    [board] = ScoreStore(tmp_path).best(0).values()
    assert {(e.visitor, e.given_name, e.score, e.chosen_name) for e in board[1:]} == {
        (keys[0], "Calm Owl", 3, "Ada"),
        (keys[1], "Calm Owl", 3, None),
    }


@on_skipping_clock
async def test_the_snapshot_follows_while_the_wall_runs(tmp_path):
    async with local_wall(tmp_path, game=SLIDER, tick_ms=100) as wall:
        [phone] = await seat(wall, 1)
        await tap(phone, TO_WIN)
        await asyncio.sleep(UPKEEP_S + 5)
        wait_until(lambda: on_disk(tmp_path, "scores.snapshot.db")[:1] == [TO_WIN])


@on_skipping_clock
async def test_the_owner_is_answered_from_the_snapshot_when_a_score_has_been_changed(tmp_path):
    ScoreStore(tmp_path).add([Entry("race", 9, "Owl", None, 0, "key")])
    async with local_wall(tmp_path, game=SLIDER) as wall:
        async with AsyncExitStack() as stack:
            await wall.scores.open_for_backup(stack)  # which waits for the first snapshot
        with closing(sqlite3.connect(tmp_path / "scores.db")) as other, other:
            other.execute("UPDATE scores SET score = 8")
        assert [stored.score for stored in await wall.scores.scores_of("key")] == [9]


@on_skipping_clock
async def test_an_erased_visitor_has_left_the_boards_when_erase_returns(tmp_path):
    ScoreStore(tmp_path).add([Entry("race", 9, name, None, 0, name) for name in ("Owl", "Fox")])
    async with local_wall(tmp_path, game=SLIDER) as wall:
        await wall.scores.erase("Owl")
        assert [rank.name for rank in wall.scores.keeper.ranks["all"]] == ["Fox"]
        assert list(await wall.scores.visitors({"Owl", "Fox"})) == ["Fox"]
