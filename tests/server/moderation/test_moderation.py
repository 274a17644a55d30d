"""What the owner does about a visitor, a name or a score, through the API."""

import asyncio
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from tests.support.disk import full_disk
from tests.support.fake_system_clock import FakeSystemClock
from tests.support.harness import SLIDER
from tests.support.owner import TO_WIN, owned_wall, play
from tests.support.phone import Phone
from tests.support.skipping_clock import on_skipping_clock, until
from wallcade.arcade import events
from wallcade.moderation.messages import Unname
from wallcade.wall.commands import DOUBLE_TAP_S

RELEASED = Path(__file__).parents[2] / "released/0.1.0/data"
LISTS = ("scores", "scores?period=today", "leaders", "rounds", "rounds.csv", "scores.csv")
EVENING = datetime(2026, 7, 31, 22)


def at(**later):
    return FakeSystemClock((EVENING + timedelta(**later)).isoformat())


def token(phone):
    return phone.heard["hello"]["token"]


def names(phone):
    return [row["name"] for row in phone.heard["show"]["players"]]


async def namesakes(owner, *names):
    """Players with one name. The arcade has no two such at once, so the owner's event gives it."""
    phones = [await owner.arrive() for _ in names]
    for phone, name in zip(phones, names, strict=True):
        visitor = owner.wall.visitors.by_phone[await owner.key_of(phone)]
        owner.wall.queue.post(events.Moderate(visitor.number, name))
        await until(lambda phone=phone, name=name: phone.heard["you"]["name"] == name)
    return phones


async def everything(owner):
    return str([await owner.get(f"/api/{path}") for path in LISTS])


@on_skipping_clock
async def test_one_action_takes_a_winner_off_everything_and_an_undo_puts_them_back(tmp_path):
    async with owned_wall(tmp_path) as owner:
        kind, rude = await owner.arrive("Kim"), await owner.arrive("Rudy")
        await play({kind: 2, rude: TO_WIN})
        before, boards = await everything(owner), kind.heard["show"]["boards"]
        assert owner.wall.scores.keeper.bests["slider"].ever == ("Rudy", TO_WIN)

        ruling = await owner.moderate("remove", visitor=(key := await owner.key_of(rude)))
        after = await everything(owner)
        assert ("Kim" in after, "Rudy" in after, key in after) == (True, False, False)
        await until(lambda: kind.heard["show"]["boards"] != boards, 0.5)
        assert (names(kind), kind.heard["show"]["winner"]) == (["Kim"], None)
        assert owner.wall.scores.keeper.bests["slider"].ever == ("Kim", 2)
        assert (rude.heard["you"]["seat"], rude.heard["you"]["kept_out"]) == (None, True)
        assert "removed you" in (await rude.call("join"))["reason"]
        assert await owner.moderate("remove", visitor=key) == ruling
        assert await owner.get("/api/moderation") == [ruling]

        await owner.ask("DELETE", f"/api/moderation/{ruling['id']}")
        await owner.ask("DELETE", f"/api/moderation/{ruling['id']}", status=404)
        assert await everything(owner) == before
        assert "reason" not in await rude.call("join")
        await until(lambda: rude.heard["you"]["name"] == "Rudy", 1)
        assert not rude.heard["you"]["kept_out"]


@on_skipping_clock
async def test_the_pages_remove_leaves_no_score_from_the_round_in_play(tmp_path):
    async with owned_wall(tmp_path) as owner:
        await play({await owner.arrive("Rudy"): 3})
        operator = Phone(owner.wall.gateway, "operator")
        [listed] = operator.heard["status"]["visitors"]
        await owner.moderate("remove", visitor=listed["key"])
        await asyncio.sleep(1)
    async with owned_wall(tmp_path) as owner:
        assert await owner.board("/api/scores") == []
        [found] = await owner.get("/api/visitors?name=rudy")
        assert (found["visitor"], found["scores"], found["removed"]) == (listed["key"], 1, True)


@on_skipping_clock
async def test_rulings_on_one_name_share_the_memory_of_its_other_holders(tmp_path):
    async with owned_wall(tmp_path, system=at()) as owner:
        good, bad = await namesakes(owner, "Sam", "Sam")
        await play({good: 4, bad: TO_WIN})
        await owner.moderate("unname", visitor=await owner.key_of(bad))
        await owner.moderate("remove", visitor=await owner.key_of(bad))
        [first], [second] = (each.namesakes for each in owner.wall.moderation.rulings.standing)
        assert first == await owner.key_of(good)
        assert first is second


@on_skipping_clock
async def test_one_sam_is_out_for_the_night_over_restarts_and_the_other_stays(tmp_path):
    async with owned_wall(tmp_path, system=at()) as owner:
        good, bad = await namesakes(owner, "Sam", "Sam")
        await play({good: 4, bad: TO_WIN})
        with full_disk() as refusals:
            await owner.moderate("remove", 507, visitor=await owner.key_of(bad))
            assert await owner.board() == [("Sam", 4)]
        assert refusals

    for hours in (1, 7):  # each time with the token that the last server gave
        async with owned_wall(tmp_path, system=at(hours=hours)) as owner:
            good, bad = [await owner.arrive("Sam", token(phone)) for phone in (good, bad)]
            await asyncio.sleep(1)
            assert (names(good), bad.heard["you"]["kept_out"]) == (["Sam"], True)
            assert await owner.board("/api/leaders?period=today") == [("Sam", 4)]

    async with owned_wall(tmp_path, system=at(days=1)) as owner:
        bad = await owner.arrive("SAM", token(bad))
        assert "removed this name" in bad.heard["refused"]["reason"]
        await bad.call("name", name="Sorry")
        await play({bad: TO_WIN})
        assert await owner.board() == [("Sorry", TO_WIN), ("Sam", 4)]


@on_skipping_clock
async def test_one_removed_on_two_nights_stays_out_when_the_first_is_undone(tmp_path):
    async with owned_wall(tmp_path, system=(system := at())) as owner:
        rude, rulings = await owner.arrive(), []
        for days in (0, 1):
            system.wind(days * 86_400)
            assert "reason" not in await rude.call("join")
            [found] = [each for each in await owner.get("/api/visitors") if each["here"]]
            rulings.append(await owner.moderate("remove", visitor=found["visitor"]))
            await until(lambda: rude.heard["you"]["seat"] is None)
        first, second = (f"/api/moderation/{ruling['id']}" for ruling in rulings)
        await owner.ask("DELETE", first)
        assert "removed you" in (await rude.call("join")).get("reason", "")
        await owner.ask("DELETE", second)
        assert "reason" not in await rude.call("join")


@on_skipping_clock
async def test_a_name_to_reset_is_read_as_a_visitors_would_be(tmp_path):
    async with owned_wall(tmp_path) as owner:
        phone = await owner.arrive(typed := "Zoe\u0308  B")
        await until(lambda: phone.heard["you"]["name"] == "Zoë B")
        await owner.moderate("unname", name=typed)
        await until(lambda: phone.heard["you"]["name"] != "Zoë B", 1)


@on_skipping_clock
async def test_one_removed_in_1970_stays_out_when_the_clock_is_set(tmp_path):
    system = FakeSystemClock("1970-01-01T05:50")
    async with owned_wall(tmp_path, system=system) as owner:
        rude = await owner.arrive("Rudy")
        await owner.moderate("remove", visitor=await owner.key_of(rude))
        system.wind(3600)
        assert "removed you" in (await rude.call("join"))["reason"]
        system.set(EVENING.isoformat())
        assert "removed you" in (await rude.call("join"))["reason"]
        await asyncio.sleep(1)
    async with owned_wall(tmp_path, system=at(hours=8.1)) as owner:
        assert "reason" not in (await owner.arrive(token=token(rude))).answer


@pytest.mark.parametrize("of_all", [False, True])
@on_skipping_clock
async def test_a_reset_name_stays_reset_whatever_the_phone_remembers(tmp_path, of_all):
    async with owned_wall(tmp_path, system=at()) as owner:
        other, phone = await namesakes(owner, "ZOË", "Zoë")
        await play({other: 1, phone: TO_WIN})
        whose = {"name": "zoë"} if of_all else {"visitor": await owner.key_of(phone)}
        await owner.moderate("unname", **whose)
        await until(lambda: "Zoë" not in names(other), 0.5)
        assert "reason" in await phone.call("name", name="Zoe2")
        assert "Zoë" not in await everything(owner)
        assert ("ZOË" in names(other)) == ("ZOË" in await everything(owner)) == (not of_all)
    async with owned_wall(tmp_path, system=at(days=9)) as owner:
        phone = await owner.arrive("Zoë", token(phone))
        assert (await owner.board())[0] == (phone.heard["you"]["name"], TO_WIN) != ("Zoë", TO_WIN)


@on_skipping_clock
async def test_a_name_that_is_on_its_way_when_it_is_reset_does_not_stay(tmp_path):
    async with owned_wall(tmp_path, tick_ms=500) as owner:
        phone = await owner.arrive()
        named = phone.call("name", name="Rudy")
        await owner.wall.moderation.actions.act(Unname(name="Rudy"))
        assert "reason" not in await named
        await asyncio.sleep(2)
        assert "Rudy" not in (phone.heard["you"]["name"], *names(phone))


@on_skipping_clock
async def test_one_score_can_be_deleted(tmp_path):
    async with owned_wall(tmp_path) as owner:
        phone = await owner.arrive("Ada")
        await play({phone: TO_WIN})
        await play({phone: 3})
        await phone.call("leave")
        key = await owner.key_of(phone)
        _, best = await owner.get(f"/api/visitors/{key}")
        ruling = await owner.moderate("delete", visitor=key, score=best["id"])
        assert await owner.moderate("delete", visitor=key, score=best["id"]) == ruling
    async with owned_wall(tmp_path) as owner:
        assert await owner.board() == await owner.board("/api/scores") == [("Ada", 3)]
        assert [len(played["players"]) for played in await owner.get("/api/rounds")] == [1, 0]


@on_skipping_clock
async def test_a_name_is_found_though_it_never_had_a_score(tmp_path):
    async with owned_wall(tmp_path) as owner:
        phone = await owner.arrive("Ørjan Müller")
        await phone.call("name", name="Straße")
        await phone.call("name", name="")
        await Phone(owner.wall.gateway).call("name", name="Onlooker")
        assert [found["here"] for found in await owner.get("/api/visitors?name=LOOK")] == [True]
    async with owned_wall(tmp_path) as owner:
        for part in ("ørjan MULL", "STRASSE"):
            [found] = await owner.get(f"/api/visitors?name={part}")
            assert (set(found["names"]), found["scores"]) == ({"Ørjan Müller", "Straße"}, 0)


@on_skipping_clock
async def test_a_visitor_from_the_first_release_can_be_removed(tmp_path):
    shutil.copytree(RELEASED, tmp_path / "data")
    async with owned_wall(tmp_path / "data") as owner:
        await owner.wall.change_settings({"names": True})
        before = await owner.board("/api/scores")
        found = next(found for found in await owner.get("/api/visitors") if found["names"])
        await owner.moderate("remove", visitor=found["visitor"])
        after = await owner.board("/api/scores")
        assert after == [row for row in before if row[0] not in found["names"]] != before


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "field"),
    [
        ("POST", "moderation", {"do": "ban"}, 400, "do"),
        ("POST", "moderation", {"do": "unname"}, 400, "name"),
        ("POST", "moderation", {"do": "unname", "name": " "}, 400, "name"),
        ("POST", "moderation", {"do": "remove", "visitor": ""}, 404, ""),
        ("POST", "moderation", {"do": "delete", "visitor": "a", "score": "b"}, 404, ""),
        ("POST", "playing", {}, 400, "skip"),
        ("POST", "playing", {"pick": "chess"}, 400, "pick"),
        ("GET", "rounds?limit=0", None, 400, "limit"),
        ("GET", "rounds?since=nan", None, 400, "since"),
        ("GET", "figures?sinse=1", None, 400, "sinse"),
        ("GET", "replays/7.gif", None, 404, ""),
    ],
)
@on_skipping_clock
async def test_a_bad_request_is_refused_by_field(tmp_path, method, path, body, status, field):
    async with owned_wall(tmp_path) as owner:
        assert (await owner.ask(method, f"/api/{path}", body, status))["field"] == field
        assert await owner.get("/api/moderation") == []


@pytest.mark.parametrize("do", ["remove", "unname"])
@on_skipping_clock
async def test_a_name_that_was_taken_away_is_refused_to_a_private_tab(tmp_path, do):
    async with owned_wall(tmp_path) as owner:
        ruling = await owner.moderate(do, visitor=await owner.key_of(await owner.arrive("Rudy")))
    async with owned_wall(tmp_path) as owner:
        tab = await owner.arrive()
        for name in ("Rudy", "rUDY", "R u.d y", "R\u00fbdyy", "Rud\u0443", "Rudy2", "Rudy!"):
            assert "removed this name" in (await tab.call("name", name=name))["reason"], name
            await asyncio.sleep(1)
        assert "reason" not in await tab.call("name", name="Trudy")
        await owner.ask("DELETE", f"/api/moderation/{ruling['id']}")
        assert "reason" not in await tab.call("name", name="Rudy")


@on_skipping_clock
async def test_a_double_tap_skips_one_game(tmp_path):
    async with owned_wall(tmp_path, game=None, playlist=[SLIDER, "snake", "pong"]) as owner:
        await owner.arrive()
        first = await owner.get("/api/playing")
        await owner.ask("POST", "/api/playing", {"skip": first["round"]})
        await asyncio.sleep(DOUBLE_TAP_S / 3)
        second = await owner.get("/api/playing")
        await owner.ask("POST", "/api/playing", {"skip": second["round"]})
        await asyncio.sleep(DOUBLE_TAP_S)
        await owner.ask("POST", "/api/playing", {"skip": first["round"]})
        await asyncio.sleep(DOUBLE_TAP_S)
        assert await owner.get("/api/playing") == second
        assert (first["game"], second["game"]) == ("slider", "snake")


@on_skipping_clock
async def test_picking_the_game_in_play_does_not_restart_it(tmp_path):
    async with owned_wall(tmp_path) as owner:
        await play({(phone := await owner.arrive()): 3})
        await owner.ask("POST", "/api/playing", {"pick": "slider"})
        await asyncio.sleep(1)
        assert (phone.heard["show"]["phase"], phone.heard["you"]["score"]) == ("play", 3)
        assert (await owner.get("/api/settings"))["picked"] == "slider"


@pytest.mark.parametrize("phase", ["results", "attract"])
@on_skipping_clock
async def test_a_pause_does_not_keep_a_removed_name_on_the_wall(tmp_path, phase):
    async with owned_wall(tmp_path, tick_ms=50) as owner:
        node, rude = Phone(owner.wall.gateway, "watcher"), await owner.arrive("Rudy")
        await play({rude: TO_WIN})
        if phase == "attract":
            await rude.call("leave")
        else:
            await owner.arrive("Kim")  # or the results would end with the removal
        await asyncio.sleep(1)
        await owner.ask("PATCH", "/api/settings", {"paused": True})
        await asyncio.sleep(1)
        assert node.heard["show"]["phase"] == phase
        behind_the_notice = node.frame().max(axis=2)
        assert ((behind_the_notice > 0) & (behind_the_notice < 255)).any()
        await owner.moderate("remove", visitor=await owner.key_of(rude))
        await asyncio.sleep(1)
        assert set(node.frame().flat) == {0, 255}
