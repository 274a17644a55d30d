"""Displays and supplies, changed one at a time, and all that the server derives from them."""

import asyncio
import json
import random
from itertools import combinations

import pytest
from msgspec.structs import replace

from tests.support.harness import OPERATOR_KEY, Client, free_port, until
from tests.support.setup_owner import stand_in_wled
from wallcade.nodes import tiles
from wallcade.nodes.displays import Display, Equipment
from wallcade_node.config.node_file import read_config
from wallcade_node.discovery import find_wled
from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import SacnSettings, WledSettings

pytestmark = pytest.mark.slow


def ddp(port, width=16, height=32, **keys):
    return {
        "type": "ddp",
        "host": "127.0.0.1",
        "port": port,
        "width": width,
        "height": height,
        **keys,
    }


async def add(rig, output, node="local", **keys):
    return (await rig.post("displays", {"node": node, "output": output, **keys}))["id"]


async def size(rig):
    state = await rig.state()
    return state["width"], state["height"]


async def limits(rig):
    nodes = (await rig.state())["nodes"]
    return [each.get("max_milliamps") for node in nodes for each in node["settings"]["output"]]


@pytest.fixture
def quick_wleds(monkeypatch):
    monkeypatch.setattr("wallcade_node.config.wled.CHECK_S", 0.05)
    monkeypatch.setattr("wallcade_node.config.wled.RETRY_S", 0.05)
    monkeypatch.setattr("wallcade.nodes.wleds.SEARCH_AGAIN_S", 0.05)


async def test_the_wall_shrinks_past_a_window_which_is_kept_until_it_is_cleared(open_rig):
    windows = [[14, 0, 4, 4], [22, 8, 4, 4]]
    async with open_rig() as rig:
        await add(rig, ddp(1))
        narrow = await add(rig, ddp(2, 12))
        await rig.call("PATCH", "settings", {"wall": {"blocked": windows}})
        await rig.call("DELETE", f"setup/displays/{narrow}")
        assert await size(rig) == (16, 32)
        assert rig.wall.supervisor.newest.settings.shape().blocked == ((14, 0, 2, 4),)
        refused = await rig.call("PATCH", "settings", {"wall": {"blocked": windows}}, 400)
        assert refused["field"] == "wall.blocked[0]"
        assert "22" not in await rig.call("GET", "setup/wall.toml")
    async with open_rig() as rig:
        assert await size(rig) == (16, 32)
        await add(rig, ddp(2, 12))
        assert (await rig.call("GET", "setup/camera"))["blocked"] == windows
        assert (await rig.call("DELETE", "setup/camera/windows"))["blocked"] == []


async def test_a_chosen_size_holds_until_the_displays_change(open_rig):
    async with open_rig() as rig:
        await add(rig, ddp(1))
        await rig.call("PATCH", "settings", {"wall": {"width": 64}})
    async with open_rig() as rig:
        await rig.post("supplies", {"amps": 4})
        assert (await size(rig), (await rig.state())["size_from"]) == ((64, 32), "chosen")
        second = await add(rig, ddp(2))
        assert (await size(rig), (await rig.state())["size_from"]) == ((32, 32), "displays")
        await rig.call("DELETE", f"setup/displays/{second}")
        assert await size(rig) == (16, 32)
        await rig.call("PATCH", "settings", {"wall": {"width": 64}})
        await rig.post("fit")
        assert await size(rig) == (16, 32)


async def test_a_flag_fixes_the_size_only_while_it_is_given(open_rig):
    async with open_rig(size="40x40") as rig:
        await add(rig, ddp(1))
        assert (await size(rig), (await rig.state())["size_from"]) == ((40, 40), "given")
        assert (await rig.post("fit", status=409))["code"] == "locked"
    async with open_rig() as rig:
        await rig.state(lambda state: (state["width"], state["height"]) == (16, 32))


async def test_a_node_with_its_own_outputs_keeps_its_room_while_it_is_away(open_rig, leds):
    own = f'[[output]]\ntype = "ddp"\nhost = "127.0.0.1"\nport = {leds.port}\nregion = [0,0,20,32]'
    async with open_rig() as rig:
        rig.start_node("shed", own)
        await rig.state(lambda state: state["displays"])
    async with open_rig() as rig:
        await add(rig, ddp(1))
        fixed, added = (await rig.state())["displays"]
        assert (added["tile"], await size(rig)) == ([20, 0, 16, 32], (36, 32))
        await rig.call("DELETE", f"setup/displays/{fixed['id']}", status=409)


async def test_two_pages_change_one_display_without_undoing_each_other(rig, leds):
    rig.start_node("local", child=True)
    await rig.node("local")
    first, second = await asyncio.gather(add(rig, ddp(leds.port)), add(rig, ddp(free_port())))
    changes = ({"rotation": 90}, {"mirror": True})
    path = f"setup/displays/{first}"
    await asyncio.gather(*(rig.call("PATCH", path, {"output": keys}) for keys in changes))
    displays = {each["id"]: each for each in (await rig.state())["displays"]}
    assert displays[first]["output"].items() >= {"rotation": 90, "mirror": True}.items()
    assert (displays[first]["tile"][2:], await size(rig)) == ([32, 16], (48, 32))
    covering = {"places": {second: displays[first]["tile"][:2]}}
    assert (await rig.post("move", covering, 409))["field"] == "places"


@pytest.mark.parametrize(
    ("first", "same", "field", "other"),
    [
        (ddp(4048), ddp(4048, host="LOCALHOST"), "host", ddp(4049)),
        (ddp(4048), {"type": "wled", "host": "http://127.0.0.1/"}, "host", ddp(4049)),
        (
            ddp(1, type="artnet"),
            ddp(1, type="artnet", start_universe=3),
            "start_universe",
            ddp(1, type="artnet", start_universe=4),
        ),
        *(
            (
                ddp(1, type=kind, width=5, height=10),
                ddp(1, type=kind, start_channel=150),
                "start_channel",
                ddp(1, type=kind, start_channel=151),
            )
            for kind in ("ddp", "artnet", "sacn")
        ),
        (
            ddp(1, width=5, height=10, holes=[[3, 0, 9, 5]], skip=[0, [4, 6], [5, 7], 900]),
            ddp(1, start_channel=135),
            "start_channel",
            ddp(1, start_channel=136),
        ),
        (
            {"type": "wled", "host": "127.0.0.1:9"},
            ddp(4048, start_channel=90_001),
            "start_channel",
            ddp(4049),
        ),
        (
            ddp(1, type="opc", channel=1),
            ddp(1, type="opc"),
            "channel",
            ddp(1, type="opc", channel=2),
        ),
    ],
)
async def test_the_same_leds_cannot_be_added_twice(rig, first, same, field, other):
    await add(rig, first)
    refused = await rig.post("displays", {"node": "local", "output": same}, 400)
    assert refused["field"] == f"output.{field}"
    assert (await rig.put("local", first, same, status=400))["field"] == f"output[1].{field}"
    second = await add(rig, other)
    await rig.call("PUT", f"setup/displays/{second}", {"output": same}, 400)


def test_two_nodes_cannot_share_a_universe():
    def add_to(node, **keys):
        size = {"host": "192.0.2.1", "width": 5, "height": 10}
        first = Display("a", "porch", SacnSettings(**size))
        second = Display("b", node, SacnSettings(**size, **keys))
        Equipment((first, second)).refuse_repeats(Equipment((first,)), {"b": "output"})

    add_to("porch", start_channel=151)
    add_to("shed", start_universe=2)
    with pytest.raises(Mistake, match="porch sends this universe"):
        add_to("shed", start_channel=151)


async def test_one_supply_is_shared_with_whatever_is_added(open_rig, tmp_path):
    async with open_rig() as rig:
        await rig.put("porch")
        await add(rig, ddp(1))
        assert await limits(rig) == [1600]
        supply = (await rig.post("supplies", {"amps": 4}))["id"]
        assert await limits(rig) == [3200]
    async with open_rig() as rig:
        await add(rig, ddp(2, 48), "porch")
        assert await limits(rig) == [800, 2400]
        (file := tmp_path / "saved.toml").write_text(
            await rig.call("GET", "setup/nodes/porch/node.toml")
        )
        assert read_config(file).outputs[0].settings.max_milliamps == 2400
        await rig.put("porch", *(await rig.state())["nodes"][1]["settings"]["output"])
        await rig.call("PATCH", f"setup/supplies/{supply}", {"amps": 8})
        assert await limits(rig) == [1600, 4800]


async def test_no_history_passes_a_supply_or_differs_after_a_restart(open_rig):
    chance = random.Random(1)
    async with open_rig(size="32x32") as rig:
        for port in range(1, 50):
            state = await rig.state()
            ids = [each["id"] for each in state["displays"]]
            match chance.randrange(6) if ids else 0:
                case 0 | 1:
                    await add(rig, ddp(port, chance.randint(1, 20), chance.randint(1, 20)))
                case 2:
                    await rig.call("DELETE", f"setup/displays/{chance.choice(ids)}")
                case 3:
                    keys = {"width": chance.randint(1, 30), "rotation": chance.choice((0, 90))}
                    await rig.call(
                        "PATCH", f"setup/displays/{chance.choice(ids)}", {"output": keys}
                    )
                case _:
                    fed = chance.choice([None, chance.sample(ids, chance.randint(1, len(ids)))])
                    await rig.post("supplies", {"amps": chance.uniform(0.1, 9), "displays": fed})
            state = await rig.state()
            for supply in state["supplies"]:
                fed = [each for each in state["displays"] if each["supply"] == supply["id"]]
                assert sum(each["milliamps"] for each in fed) <= supply["amps"] * 800
            assert await limits(rig) == [each["milliamps"] for each in state["displays"]]
            places = [each["tile"] for each in state["displays"]]
            assert not any(tiles.overlap(*pair) for pair in combinations(places, 2))
    async with open_rig(size="32x32") as rig:
        assert await rig.state() == state


async def test_a_released_file_opens_with_its_limits_and_its_chosen_size(open_rig, tmp_path):
    outputs = [ddp(n, region=[16 * n - 16, 0, 16, 32], max_milliamps=1600.0) for n in (1, 2, 3)]
    del outputs[2]["max_milliamps"]
    (tmp_path / "data").mkdir()
    stored = {"done": True, "nodes": {"porch": {"output": outputs, "sound_card": "usb"}}}
    (tmp_path / "data" / "nodes.json").write_text(json.dumps(stored))
    (tmp_path / "data" / "operator.json").write_text('{"wall": {"width": 64, "height": 32}}')
    states = []
    for _ in range(2):
        async with open_rig() as rig:
            await rig.post("done")
            assert (await limits(rig), await size(rig)) == ([1600, 1600, None], (64, 32))
            states.append(await rig.state())
    assert states[0] == states[1]
    assert states[0]["nodes"][1]["settings"] == {"output": outputs, "sound_card": "usb"}


def _is(state):
    return lambda setup: (setup["displays"][0]["report"] or {}).get("state") == state


async def test_a_wled_is_followed_in_size_and_is_not_lit_while_overridden(rig, leds, quick_wleds):
    rig.start_node("local", child=True)
    async with stand_in_wled(16, 16) as wled:
        await add(rig, {"type": "wled", "host": wled.address}, size=[16, 16])
        await add(rig, ddp(leds.port, 16, 16))
        await rig.state(_is("lit"))
        wled.matrix = {"w": 24, "h": 20}
        state = await rig.state(lambda state: (state["width"], state["height"]) == (40, 20))
        assert [each["tile"] for each in state["displays"]] == [[0, 0, 24, 20], [24, 0, 16, 16]]
        wled.live_override = 2
        state = await rig.state(_is("failed"))
        assert "live override" in state["displays"][0]["report"]["problem"]
        wled.live_override = 0
        await rig.state(_is("lit"))
    await rig.state(_is("waiting"))


async def test_a_wled_is_followed_to_its_new_address(monkeypatch, rig, quick_wleds):
    """`monkeypatch` comes first, so that the real search is not put back while the node runs."""

    async def announced(found):  # in place of mDNS, which would leave this machine
        found[new.address] = await find_wled(WledSettings(host=new.address))

    monkeypatch.setattr("wallcade_node.discovery._browse_wleds", announced)
    rig.start_node("local", child=True)
    async with stand_in_wled(16, 16) as new:
        async with stand_in_wled(16, 16) as old:
            old.mac = new.mac = "a0b1c2d3e4f5"
            display = await add(rig, {"type": "wled", "host": old.address})
            await until(lambda: rig.nodes.equipment.display(display).mac)
            assert not new.frames
        await until(lambda: new.frames)
        (shown,) = (await rig.state(_is("lit")))["displays"]
        assert (shown["id"], shown["output"]["host"]) == (display, new.address)


async def test_a_report_without_a_mac_does_not_make_the_wall_forget_it(
    monkeypatch, rig, quick_wleds
):
    """A node can report that the MAC is gone just before it reports that the WLED is silent."""

    async def nothing_announced(found):  # in place of mDNS, which would leave this machine
        pass

    monkeypatch.setattr("wallcade_node.discovery._browse_wleds", nothing_announced)
    rig.start_node("local", child=True)
    async with stand_in_wled(16, 16) as wled:
        wled.mac = "a0b1c2d3e4f5"
        display = await add(rig, {"type": "wled", "host": wled.address})
        await until(lambda: rig.nodes.equipment.display(display).mac)
        node = rig.nodes.local
        nameless = replace(node.report.outputs[0], mac=None, problem=None, size=(24, 20))
        macs = {}

        def note_mac():
            stored = rig.nodes.equipment.display(display)
            macs.setdefault(stored.told_size, stored.mac)

        def report_until_heard():
            rig.nodes.take_report(node.link, replace(node.report, outputs=(nameless,)))
            return (24, 20) in macs

        rig.nodes.followers.append(note_mac)
        await until(report_until_heard)
        assert macs[24, 20] == wled.mac


@pytest.mark.parametrize("ending", ["its page goes", "the set-up is finished"])
async def test_a_test_pattern_ends(rig, leds, ending):
    rig.start_node("local", child=True)
    await rig.node("local")
    page, other = [
        await Client().connect(rig.url, "operator", key=OPERATOR_KEY, token=token) for token in "ab"
    ]
    try:
        await rig.post("nodes/local/card?page=a", {"output": leds.table})
        await until(lambda: leds.frames and leds.frames[-1].any())
        await rig.post("resume?page=b")
        await other.close()
        await until(lambda: "b" not in rig.wall.gateway.pages.values())
        await rig.post("card?page=b", status=409)
        seen = len(leds.frames)
        await until(lambda: len(leds.frames) > seen + 2)
        assert leds.frames[-1].any()
        await (page.close() if ending == "its page goes" else rig.post("done"))
        await until(lambda: not leds.frames[-1].any())
    finally:
        await page.close()
