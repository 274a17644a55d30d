"""What games save, and players' delays, from the phone to the disk."""

import asyncio
import json

import pytest

from tests.support import flags
from tests.support.flags import INKS, Flags
from tests.support.local_wall import Launcher, local_wall, seat
from tests.support.phone import Phone, unframe
from tests.support.skipping_clock import now, on_skipping_clock, until
from wallcade.replays import replay_file
from wallcade.replays.replay_file import Replay
from wallcade.wall.commands import RoundCommands
from wallcade_shared.mistakes import Mistake

OLD = b'{"spots":[[1,1,1]]}'
WALL = {"game": flags.__file__, "size": "16x16"}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "saved").mkdir()
    (path := tmp_path / "saved" / "flags.json").write_bytes(OLD)
    return path


async def paint(wall):
    [phone] = await seat(wall, 1)
    phone.send("input", control="spot", value=[5, 6])
    await until(lambda: wall.saved.by_game["flags"] != OLD, 1.5)
    return phone


@on_skipping_clock
async def test_a_rerun_starts_from_what_was_saved_then(tmp_path, file):
    async with local_wall(tmp_path, **WALL) as wall:
        phone = await paint(wall)
        shown = phone.frame()
    assert json.loads(file.read_bytes()) == {"spots": [[1, 1, 1], [5, 6, 0]]}
    *_, rerun = Replay(replay_file.listing(tmp_path)[1]).rerun(Flags)
    assert (rerun == shown).all()
    assert (tuple(rerun[1, 1]), tuple(rerun[6, 5])) == (INKS[1], INKS[0])


@pytest.mark.parametrize("how", ["raises", "crashes"])
@on_skipping_clock
async def test_a_round_that_fails_is_undone(tmp_path, file, how):
    async with local_wall(tmp_path, launch := Launcher(), **WALL) as wall:
        phone = await paint(wall)
        if how == "raises":
            phone.send("input", control="fail", value=True)
        else:
            launch.runners[0].crash()
        await until(lambda: phone.heard["show"]["phase"] == "results")
        await until(lambda: phone.heard["show"]["phase"] == "play")
        await asyncio.sleep(2)
        assert [tuple(phone.frame()[y, x]) for x, y in [(1, 1), (5, 6)]] == [INKS[1], (0, 0, 0)]
    assert file.read_bytes() == OLD


@pytest.mark.parametrize("ending", ["end", "leave"])
@on_skipping_clock
async def test_a_rounds_last_moment_is_saved_and_a_later_crash_keeps_it(tmp_path, file, ending):
    async with local_wall(tmp_path, launch := Launcher(), **WALL) as wall:
        phone = await paint(wall)
        await phone.call("input", control="spot", value=[7, 7])
        if ending == "end":
            phone.send("input", control="end", value=True)
        else:
            phone.send("leave")
        await until(lambda: phone.heard["show"]["phase"] != "play")
        launch.runners[0].crash()
        await asyncio.sleep(1)
    assert len(json.loads(file.read_bytes())["spots"]) == 3


@on_skipping_clock
async def test_a_demos_changes_are_thrown_away(tmp_path, file):
    async with local_wall(tmp_path, launch := Launcher(), game="mural", size="16x16") as wall:
        Phone(wall.gateway, "watcher")
        await asyncio.sleep(0.1)
        await until(lambda: launch.runners[0].worker.arcade.phases.current.round.saved)
        await asyncio.sleep(0.1)
        assert wall.saved.by_game == {"flags": OLD}


@on_skipping_clock
async def test_the_owner_wipes_a_game_that_is_on(tmp_path, file):
    async with local_wall(tmp_path, **WALL) as wall:
        phone, owner = await paint(wall), Phone(wall.gateway, "operator")
        assert owner.heard["status"]["saved"] == [{"game": "flags", "title": "Flags", "size": 27}]
        await phone.call("input", control="spot", value=[7, 7])
        with pytest.raises(Mistake, match="no game"):
            RoundCommands(wall).wipe("../x")
        RoundCommands(wall).wipe("flags")
        await asyncio.sleep(6)
        assert (phone.heard["show"]["phase"], phone.frame().any()) == ("play", False)
        assert owner.heard["status"]["saved"] == []
    assert file.read_bytes() == b"{}"


@on_skipping_clock
async def test_a_game_that_has_left_the_playlist_can_still_be_wiped(tmp_path, file):
    async with local_wall(tmp_path, game="pong") as wall:
        RoundCommands(wall).wipe("flags")
    assert file.read_bytes() == b"{}"


@pytest.mark.parametrize(
    "damage", [OLD[:-3], b"[1]", b"\xff\xfe", b'{"a":' * 5000 + b"1" + b"}" * 5000], ids=range(4)
)
@on_skipping_clock
async def test_a_damaged_file_is_set_aside_once(tmp_path, file, damage):
    file.write_bytes(damage)
    for _ in range(2):
        async with local_wall(tmp_path, **WALL) as wall:
            assert wall.saved.by_game == {}
    assert [(p.name, p.read_bytes()) for p in file.parent.iterdir()] == [
        ("flags.damaged-1.json", damage)
    ]


@on_skipping_clock
async def test_a_file_that_an_editor_has_saved_is_read_as_a_clean_one(tmp_path, file):
    file.write_bytes(b'\xef\xbb\xbf{\r\n  "spots": [[1, 1, 1]]\r\n}\r\n')
    async with local_wall(tmp_path, **WALL) as wall:
        assert wall.saved.by_game == {"flags": OLD}


@on_skipping_clock
async def test_a_games_name_may_be_anything(tmp_path):
    names = {"v1.2": OLD, "../up": OLD, "壁 50%": OLD}
    async with local_wall(tmp_path, **WALL) as wall:
        wall.saved.update(names)
    async with local_wall(tmp_path, **WALL) as wall:
        assert wall.saved.by_game == names


@pytest.mark.parametrize(
    ("round_trips", "delay"),
    [([0.3], "0.150"), ([0.1, 0.5, 2], "0.050"), ([0.02] + [0.2] * 5, "0.100"), ([9], "0.500")],
)
@on_skipping_clock
async def test_a_delay_is_half_the_quickest_of_the_latest_round_trips(tmp_path, round_trips, delay):
    async with local_wall(tmp_path, **WALL) as wall:
        [phone] = await seat(wall, 1)
        for seconds in round_trips:
            phone.connection.take_round_trip(seconds)
        phone.send("input", control="delay", value=True)
        await until(lambda: phone.heard["you"]["note"] == delay, 1)


@on_skipping_clock
async def test_a_ping_that_waits_behind_pictures_adds_nothing_to_a_delay(tmp_path):
    async with local_wall(tmp_path, **WALL) as wall:
        [phone] = await seat(wall, 1)
        link = phone.connection.link
        for seconds in [0.15] + [0.45] * 20:
            _, payload, _ = unframe(link.probe(now()))
            link.answered(payload, now() + seconds)
        phone.connection.take_round_trip(0.45)
        phone.send("input", control="delay", value=True)
        await asyncio.sleep(0.1)
        assert phone.heard["you"]["note"] == "0.075"


@on_skipping_clock
async def test_a_crowd_behind_one_address_is_seated_and_keeps_its_points_at_a_stop(tmp_path):
    async with local_wall(tmp_path, **WALL, tick_ms=100) as wall:
        phones = await seat(wall, 300)
        await until(lambda: all(phone.heard["you"]["seat"] is not None for phone in phones))
        await until(lambda: phones[0].heard["show"]["phase"] == "play")
        await asyncio.gather(*(p.call("input", control="spot", value=[1, 1]) for p in phones[50:]))
        listed = Phone(wall.gateway, "operator").heard["status"]["visitors"]
        assert [row["seat"] for row in listed] == list(range(50, 150))
    async with local_wall(tmp_path, **WALL) as wall:
        assert len(await wall.scores.keeper.best("all")) == 250
