"""Giving a node its outputs, and what the wall does about them."""

import tomllib

import pytest

from tests.support.harness import until
from tests.support.setup_owner import SetupOwner, stand_in_wled
from wallcade.nodes.messages import NodeSettings
from wallcade.nodes.node_tables import parse
from wallcade_node.config.node_file import read_config
from wallcade_shared.outputs import wled_flags

pytestmark = pytest.mark.slow

TERMINAL = {"type": "terminal"}
DDP = {"type": "ddp", "host": "127.0.0.1", "port": 1}  # for nodes that never come


def size(state):
    return state["width"], state["height"]


def as_file(table):
    return "[[output]]\n" + "".join(f"{key} = {value!r}\n" for key, value in table.items())


async def test_each_change_reaches_the_leds_at_once(rig, leds):
    rig.start_node("porch")
    await rig.node("porch")
    for width in (8, 5):
        await rig.put("porch", leds.table | {"width": width, "height": 4})
        await until(lambda: leds.picture(width, 4) is not None)  # noqa: B023
    await rig.call("DELETE", "nodes/porch")
    await until(lambda: not leds.frames[-1].any())


async def test_outputs_wait_over_a_restart_for_a_node_that_is_yet_to_come(open_rig, leds):
    async with open_rig() as rig:
        await rig.put("porch", leds.table | {"width": 3, "height": 4})
    async with open_rig() as rig:
        assert not (await rig.state())["new"]
        rig.start_node("porch")
        await until(lambda: leds.picture(3, 4) is not None)


async def test_a_bad_output_is_refused_by_its_field_and_changes_nothing(rig, leds):
    rig.start_node("porch")
    await rig.node("porch")
    before = await rig.put("porch", leds.table)
    panels = {"width": 10, "height": 8, "panel_size": [4, 4]}
    for keys, field in [
        ({"type": "my_package"}, "type"),
        ({"host": "not a host"}, "host"),
        ({"host": "255.255.255.255"}, "host"),
        ({"width": 0, "height": 1}, "width"),
        ({"width": 8}, "width"),
        ({"command": "reboot"}, "command"),
        ({"wiring": "map.json"}, "wiring"),
        ({"gaps": "gaps.json"}, "gaps"),
        ({"model": "Tree"}, "model"),
        ({"width": 2, "height": 1, "wiring": [0, 2]}, "wiring"),
        (panels, "wiring"),
    ]:
        refused = await rig.put("porch", leds.table, leds.table | keys, status=400)
        assert refused["field"] == f"output[1].{field}", refused
    assert (await rig.node("porch"))["settings"] == before


async def test_a_name_that_could_be_a_path_is_refused(rig):
    await rig.put("..%2Fkey", DDP, status=400)
    assert list(rig.nodes.known) == ["local"]


async def test_every_route_needs_the_key(rig):
    stranger = SetupOwner(rig.url, key="")
    stranger._headers.clear()
    for method, paths in {
        "PUT": ["nodes/local"],
        "DELETE": ["nodes/local"],
        "GET": ["state", "setup/nodes/local/node.toml"],
        "POST": [f"setup/{each}" for each in ("start", "done", "admit", "card", "resume")]
        + [f"setup/nodes/local/{each}" for each in ("identify", "card", "quiz", "wiring", "sound")],
    }.items():
        for path in paths:
            await stranger.call(method, path, {}, status=401)
    await stranger.post("nodes/local/search", {"host": "127.0.0.1:1"}, status=401)


async def test_a_node_with_outputs_of_its_own_takes_no_others(rig, leds):
    rig.start_node("porch", as_file(leds.table))
    assert "out of its file" in (await rig.node("porch"))["locked"]
    assert (await rig.put("porch", TERMINAL, status=409))["field"] == "output"
    await rig.post("nodes/porch/identify", {"output": leds.table}, status=409)
    assert await rig.put("porch", sound_card="USB") == {"output": [], "sound_card": "USB"}


async def test_the_wall_becomes_the_box_around_all_regions(rig):
    await rig.put("a", DDP | {"region": [0, 0, 20, 16]})
    await rig.put("b", DDP | {"region": [20, 4, 16, 16]})
    assert size(await rig.state()) == (36, 20)
    await rig.call("DELETE", "nodes/b")
    assert size(await rig.state()) == (20, 16)


async def test_a_size_chosen_afterwards_outlasts_other_changes(rig):
    await rig.put("a", DDP | {"region": [0, 0, 20, 16]})
    await rig.wall.change_settings({"wall": {"width": 40}})
    await rig.put("a", DDP | {"region": [0, 0, 20, 16], "max_milliamps": 900})
    assert size(await rig.state()) == (40, 16)


async def test_a_size_given_by_a_flag_stays(open_rig):
    async with open_rig(size="24x24") as rig:
        await rig.put("a", DDP | {"region": [0, 0, 20, 16]})
        assert size(state := await rig.state()) == (24, 24)
        assert "--size" in state["locked"]["wall.width"]


async def test_an_arrangement_that_fits_no_game_is_a_problem_until_mended(rig):
    def is_told():
        return any("fits this 2x2 wall" in p.text for p in rig.wall.owner.health.problems())

    await rig.put("a", DDP | {"region": [0, 0, 2, 2]})
    assert is_told()
    assert size(await rig.state()) == (2, 2)
    await rig.put("a", DDP | {"region": [0, 0, 32, 32]})
    assert not is_told()


async def test_the_wall_follows_wleds_that_answer_late(open_rig):
    async with (
        stand_in_wled(16, 16) as left,
        stand_in_wled(8, 20) as right,
        open_rig(wleds=wled_flags([left.address, right.address])) as rig,
    ):
        rig.start_node("local", child=True)
        await rig.state(lambda state: size(state) == (24, 20))
        assert "--wled" in (await rig.put("local", TERMINAL, status=409))["reason"]
        text = await rig.call("GET", "setup/nodes/local/node.toml")
    regions = [table["region"] for table in tomllib.loads(text)["output"]]
    assert regions == [[0, 0, 16, 16], [16, 0, 8, 20]]


async def test_a_nodes_own_wleds_stand_from_left_to_right(rig):
    async with stand_in_wled(16, 32) as left, stand_in_wled(16, 32) as right:
        rig.start_node("porch", wleds=[left.address, right.address])
        await until(lambda: left.frames and right.frames)
        node = await rig.node("porch", lambda n: all(o["region"] for o in n["report"]["outputs"]))
    assert [each["region"][0] for each in node["report"]["outputs"]] == [0, 16]


async def test_the_exported_file_gives_a_node_the_same_outputs(rig, tmp_path):
    listed = DDP | {"width": 2, "height": 2, "wiring": [3, -1, 0], "skip": [1, [4, 5]]}
    wled = {"type": "wled", "host": "127.0.0.1:1", "mirror": True, "max_milliamps": 1e21}
    card = 'a "card"\n\x7f\U0001f50a'
    await rig.put("a", listed, wled, {"type": "hub75", "rows": 16}, sound_card=card)
    text = await rig.call("GET", "setup/nodes/a/node.toml")
    (path := tmp_path / "exported.toml").write_text(text, "utf-8")
    config = read_config(path)
    assert (
        tuple(each.settings for each in config.outputs)
        == rig.nodes.assignment(rig.nodes.known["a"]).outputs
    )
    assert config.sound_card == card


async def test_a_limit_that_dims_the_wall_is_reported(rig, leds):
    rig.start_node("porch")
    await rig.put("porch", leds.table | {"max_milliamps": 32 * 32 + 20})
    await rig.node("porch", lambda n: n["report"] and 0 < _limited_to(n) < 0.5)
    await rig.put("porch", leds.table | {"max_milliamps": 32 * 32})
    await until(lambda: "stays dark" in str(list(rig.wall.nodes.problems())))


def _limited_to(node):
    return min((output["limited_to"] for output in node["report"]["outputs"]), default=1)


async def test_a_station_without_its_pad_is_reported(rig):
    rig.start_node("porch", '[[station]]\nseat = 0\npad = "no pad has this name"')
    node = await rig.node("porch", lambda n: n["online"] and n["report"]["stations"][0]["online"])
    assert node["report"]["stations"][0]["problem"] == "Its pad is not plugged in."


async def test_released_leds_can_be_identified_and_are_then_left_alone_again(rig, leds):
    await rig.wall.change_settings({"released": True})
    rig.start_node("local", child=True)
    await rig.put("local", leds.table)
    await rig.node("local", lambda node: node["report"] and node["report"]["outputs"])
    assert leds.packets == 0
    await rig.post("nodes/local/card", {"output": leds.table})
    await until(lambda: leds.frames and leds.frames[-1].any())
    await rig.post("resume")
    await until(lambda: not leds.frames[-1].any())
    await rig.node("local", lambda node: node["report"]["outputs"][0]["state"] == "waiting")


async def test_a_change_too_large_to_read_back_changes_nothing(open_rig, monkeypatch):
    monkeypatch.setattr("wallcade.data.folder.MAX_FILE_BYTES", 3000)
    listed = DDP | {"width": 20, "height": 20, "wiring": list(range(400))}
    async with open_rig() as rig:
        await rig.put("a", listed)
        before = (await rig.state())["nodes"]
        for name, outputs in (("a", [listed, listed | {"port": 9}]), ("b", [listed])):
            assert (await rig.put(name, *outputs, status=413))["code"] == "too_large"
        assert (await rig.state())["nodes"] == before
        await rig.post("done")
    async with open_rig() as rig:
        assert (await rig.state())["nodes"] == before


async def test_an_assignment_of_over_a_megabyte_arrives_whole(rig, leds):
    rig.start_node("porch")
    await rig.node("porch")
    listed = leds.table | {"width": 256, "height": 256, "wiring": list(range(65_536))}
    link = rig.nodes.known["porch"].link
    outputs = parse({"output": [listed] * 7}, NodeSettings).output
    rig.nodes.equip(rig.nodes.equipment.with_outputs("porch", outputs))
    await rig.node("porch", lambda node: len(node["report"]["outputs"]) == 7)
    assert rig.nodes.known["porch"].link is link
