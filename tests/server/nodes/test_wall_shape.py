"""The wall's shape follows its displays."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.harness import until
from tests.support.phone import Phone
from tests.support.setup_owner import stand_in_wled
from tests.support.shapes import RING, RING_FILE, TREE, TREE_FILE, drawn
from wallcade import Shape
from wallcade_node.config.output_table import built_in_output
from wallcade_node.render.output_config import OutputConfig
from wallcade_shared.outputs import DdpSettings, WledSettings

DDP = {"type": "ddp", "host": "127.0.0.1", "port": 9}
SIDES = st.integers(1, 7)
SIZES = st.tuples(SIDES, SIDES)


def shape_of(rig):
    return rig.wall.supervisor.newest.wall.shape


def own_output(leds, keys):
    return f'[[output]]\ntype = "ddp"\nhost = "127.0.0.1"\nport = {leds.port}\n{keys}\n'


@given(
    wall=SIZES,
    size=SIZES,
    canvas=st.none() | SIZES,
    region=st.none() | st.tuples(st.integers(0, 3), st.integers(0, 3), SIDES, SIDES),
    rotation=st.sampled_from([0, 90, 180, 270]),
    mirror=st.booleans(),
    data=st.data(),
)
def test_a_cell_is_covered_just_if_lighting_it_lights_an_led(wall, size, canvas, data, **keys):
    cells = data.draw(st.sets(st.integers(0, size[0] * size[1] - 1), min_size=1))
    table = DdpSettings(host="127.0.0.1", width=size[0], height=size[1], wiring=(*cells,), **keys)
    plain = built_in_output("", table)
    output = OutputConfig("", plain.kind, plain.settings, plain.layout, canvas)
    pipeline, covered = output.pipeline(*wall), output.coverage().on_wall(*wall)
    for y, x in np.ndindex(covered.shape):
        frame = np.zeros((*covered.shape, 3), np.uint8)
        frame[y, x] = 255
        assert pipeline.pixels(frame).any() == covered[y, x]


async def test_the_gap_between_displays_is_blocked_but_is_no_setting(rig):
    await rig.put("a", DDP | {"region": [0, 0, 10, 16]})
    await rig.put("b", DDP | {"port": 10, "region": [12, 0, 10, 16]})
    assert shape_of(rig).blocked == {(x, y) for x in (10, 11) for y in range(16)}
    assert (await rig.call("GET", "settings"))["wall"]["blocked"] == []


async def test_the_owners_windows_join_the_missing_leds(rig):
    await rig.put("a", DDP | {"region": [0, 0, 10, 16]})
    await rig.put("b", DDP | {"port": 10, "region": [11, 0, 10, 16]})
    await rig.call("PATCH", "settings", {"wall": {"blocked": [[0, 0, 1, 1]]}})
    assert shape_of(rig).blocked == {(0, 0), *((10, y) for y in range(16))}


async def test_a_displays_holes_stay_while_its_node_is_away_and_over_a_restart(open_rig, leds):
    table = leds.table | {"width": 16, "height": 16, "holes": [[0, 0, 2, 1]]}
    async with open_rig() as rig:
        await rig.put("porch", table | {"region": [0, 0, 16, 16]})
        node = rig.start_node("porch")
        await until(lambda: shape_of(rig).blocked == {(0, 0), (1, 0)})
        node.cancel()
        await rig.node("porch", lambda node: not node["online"])
        await rig.put("porch", table | {"region": [0, 0, 16, 16], "mirror": True})
        assert shape_of(rig).blocked == {(14, 0), (15, 0)}
    async with open_rig() as rig:
        assert shape_of(rig).blocked == {(14, 0), (15, 0)}
        await rig.call("DELETE", "nodes/porch")
        assert not shape_of(rig).blocked


async def test_a_second_display_of_the_whole_wall_fills_the_firsts_holes(rig, leds):
    rig.start_node("tree", own_output(leds, f"wiring = '{TREE_FILE}'"))
    await until(lambda: shape_of(rig) == TREE)
    rig.start_node("panel", own_output(leds, "width = 16\nheight = 16"))
    await until(lambda: shape_of(rig) == Shape(32, 32))


async def test_a_terminal_beside_the_leds_does_not_fill_their_holes(rig, leds):
    terminal = '[[output]]\ntype = "terminal"\n'
    rig.start_node("tree", own_output(leds, f"wiring = '{TREE_FILE}'") + terminal)
    await until(lambda: shape_of(rig) == TREE)


async def test_a_wleds_gaps_are_blocked_even_if_it_is_off_at_the_next_start(open_rig):
    cut = drawn(" ".join([".#######"] + ["########"] * 7))
    async with stand_in_wled(8, 8) as wled:
        wled.ledmap, wleds = {"map": [-1, *range(63)]}, [WledSettings(host=wled.address)]
        async with open_rig(wleds=wleds, size="8x8") as rig:
            rig.start_node("local", child=True)
            await until(lambda: shape_of(rig) == cut)
    async with open_rig(wleds=wleds, size="8x8") as rig:
        assert shape_of(rig) == cut
        rig.start_node("local", child=True)
        await rig.node("local", lambda node: node["online"] and node["report"]["outputs"])
        await rig.wall.nodes.arrangement.follow()
        assert shape_of(rig) == cut


async def test_a_wall_that_no_game_fits_runs_and_says_why(open_rig, leds):
    async with open_rig(game="pong") as rig:
        rig.start_node("ring", own_output(leds, f"wiring = '{RING_FILE}'\nwidth = 32\nheight = 32"))
        await until(lambda: rig.wall.supervisor.session.wall.shape == RING)
        await until(lambda: rig.wall.show and rig.wall.show.game == "")
        state = await rig.call("GET", "state")
        assert any("No game in the playlist fits" in each["text"] for each in state["problems"])
        assert "pong cannot be played on this wall" in state["games"][0]["problem"]
        refused = await rig.call("POST", "playing", {"pick": "pong"}, 400)
        assert refused["reason"] == state["games"][0]["problem"]
        phone = Phone(rig.wall.gateway)
        phone.send("join")
        await until(lambda: phone.all("refused"))
        assert not rig.wall.visitors.line_up.seated


@pytest.mark.parametrize("size", [[1000, 1], [1, 1000]])
async def test_a_long_strip_becomes_the_wall(open_rig, leds, size):
    async with open_rig(game=None, playlist=["snake", "sprint"]) as rig:
        await rig.put(
            "porch", leds.table | {"width": size[0], "height": size[1], "region": [0, 0, *size]}
        )
        rig.start_node("porch")
        await until(lambda: rig.wall.show and rig.wall.show.game == "sprint")
        assert shape_of(rig) == Shape(*size)
        await until(lambda: leds.frames and len(leds.frames[-1]) == 1000 and leds.frames[-1].any())
