import asyncio

import pytest
from openpyxl import Workbook

from tests.support import riddles
from tests.support.harness import until
from tests.support.owner import owned_wall
from wallcade.replays import replay_file
from wallcade.runner import catalog, loading
from wallcade.wall.reloader import Reloader

pytestmark = pytest.mark.slow

OPTIONS = "/api/games/riddles/options"
TABLE = f"{OPTIONS}/riddles"
MINE = b"Riddle;Answer\nMine?;A great secret\nAnd this?;Too\n"


@pytest.fixture
def game(tmp_path):
    return str(riddles.write(tmp_path / "code"))


@pytest.fixture
async def owner(tmp_path, game):
    async with owned_wall(tmp_path / "data", game) as owner:
        yield owner


async def reads(phone, note):
    await until(lambda: phone.heard["you"].get("note") == note)


async def next_round(owner):
    await owner.ask("POST", "/api/playing", {"skip": (await owner.get("/api/playing"))["round"]})


async def test_a_change_applies_from_the_next_round(owner):
    phone = await owner.arrive()
    assert await owner.ask("PATCH", OPTIONS, {"points": 5}) == {"points": 5, "hints": False}
    await owner.ask("PUT", TABLE, data=MINE)
    await owner.ask("POST", "/api/playing", {"action": "skip"})
    await reads(phone, "Second? 10 False")
    await next_round(owner)
    await reads(phone, "Mine? 5 False")


async def test_options_outlast_a_restart_until_they_are_taken_back(tmp_path, game):
    async with owned_wall(tmp_path / "data", game) as owner:
        await owner.ask("PATCH", OPTIONS, {"points": 5, "hints": True})
        await owner.ask("PUT", TABLE, data=MINE)
    async with owned_wall(tmp_path / "data", game) as owner:
        await reads(await owner.arrive(), "Mine? 5 True")
        assert await owner.ask("PATCH", OPTIONS, {"points": None}) == {"points": 10, "hints": True}
        table = await owner.ask("DELETE", TABLE)
        assert (table["rows"][0]["riddle"], table["is_set"]) == ("First?", False)


async def test_a_mistake_changes_nothing(owner):
    await owner.ask("PUT", TABLE, data=MINE)
    refusal = await owner.ask("PUT", TABLE, data=MINE + b"\nWhy?;\n", status=400)
    assert "row 5" in refusal["reason"].lower()
    await owner.ask("PUT", TABLE, data=b"x" * 5_000_001, status=413)
    for key, value in ("points", 0), ("points", "5"), ("skip", True), ("riddles", None), ("x", 1):
        refusal = await owner.ask("PATCH", OPTIONS, {"hints": True, key: value}, status=400)
        assert refusal["field"] == key
    await owner.ask("PUT", f"{OPTIONS}/points", data=MINE, status=404)
    await owner.get("/api/games/nothing/options", status=404)
    await owner.ask("POST", "/api/playing", {"action": "points"}, status=400)
    assert await owner.get(OPTIONS) == {"points": 10, "hints": False}
    assert [row["riddle"] for row in (await owner.get(TABLE))["rows"]] == ["Mine?", "And this?"]


async def test_a_sheet_with_a_cell_far_away_is_refused_within_the_memory_limit(owner, tmp_path):
    book = Workbook()
    book.active.append(["riddle", "answer"])
    book.active["CV500000"] = "stray"
    book.save(tmp_path / "vast.xlsx")
    refusal = await owner.ask("PUT", TABLE, data=(tmp_path / "vast.xlsx").read_bytes(), status=400)
    assert "Copy only the table's cells" in refusal["reason"]


async def test_a_choice_that_a_new_version_cannot_use_is_kept_and_reported(tmp_path, game):
    async with owned_wall(tmp_path / "data", game) as owner:
        await owner.ask("PATCH", OPTIONS, {"points": 50})
    riddles.write(tmp_path / "code", riddles.CODE.replace("high=100", "high=20"))
    async with owned_wall(tmp_path / "data", game) as owner:
        await reads(await owner.arrive(), "First? 10 False")
        await owner.ask("PATCH", OPTIONS, {"hints": True})
        [problem] = owner.wall.options.problems()
        assert "“Points” no longer fits" in problem.text
    assert b'"points":50' in (tmp_path / "data/options.json").read_bytes()


async def test_a_game_can_be_got_ready_before_it_is_played(tmp_path, game):
    async with owned_wall(tmp_path / "data", "snake", games=tmp_path / "code") as owner:
        assert await owner.ask("PATCH", OPTIONS, {"points": 7}) == {"points": 7, "hints": False}
        assert (await owner.ask("PUT", TABLE, data=MINE))["columns"] == ["riddle", "answer"]


async def test_a_replay_holds_its_options_but_its_clip_gives_none_away(owner, tmp_path, game):
    await owner.ask("PATCH", OPTIONS, {"points": 5})
    await owner.ask("PUT", TABLE, data=MINE)
    phone = await owner.arrive()
    await owner.ask("POST", "/api/playing", {"action": "skip"})
    await reads(phone, "And this? 5 False")
    round_id = owner.wall.rounds.current.id
    await owner.ask("DELETE", TABLE)
    await next_round(owner)
    await until(lambda: replay_file.listing(tmp_path / "data"))
    await reads(phone, "First? 5 False")
    await owner.get(f"/replays/{round_id}", headers={}, status=409)  # since a part was skipped
    assert b"secret" not in await owner.get("/api/replays/1")  # the clip that players would get
    replay = replay_file.Replay(replay_file.listing(tmp_path / "data")[1])
    kind = loading.game_class(catalog.find(game, {}))
    assert [*replay.rerun(kind)][-1][0, 0].tolist() == [5, 50, len("A great secret")]


async def test_a_game_that_appears_in_the_folder_can_be_picked_at_once(tmp_path):
    (tmp_path / "code").mkdir()
    async with owned_wall(tmp_path / "data", None, games=tmp_path / "code") as owner:
        phone = await owner.arrive()
        await asyncio.to_thread(riddles.write, tmp_path / "code", "import nothing_of_the_kind")
        refusal = await owner.ask("POST", "/api/playing", {"pick": "riddles"}, status=400)
        assert "nothing_of_the_kind" in refusal["reason"]
        await asyncio.to_thread(riddles.write, tmp_path / "code")
        await owner.ask("POST", "/api/playing", {"pick": "riddles"})
        await reads(phone, "First? 10 False")


async def test_reload_watches_a_games_table(tmp_path, game):
    async with owned_wall(tmp_path / "data", game) as owner:
        phone, supervisor = await owner.arrive(), owner.wall.supervisor
        reloader = Reloader(owner.wall.settings.current, supervisor.reload)
        supervisor.on_files = reloader.watch
        await supervisor.reload(supervisor.newest.sources[0])
        watching = asyncio.create_task(reloader.run())
        (tmp_path / "code/riddles.csv").write_bytes(MINE)
        try:
            await reads(phone, "Mine? 10 False")
        finally:
            watching.cancel()
