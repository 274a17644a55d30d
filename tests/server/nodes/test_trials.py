"""What the set-up page has a node light, read and play."""

import json

import pytest

from tests.support.harness import until
from tests.support.looking_owner import LookingOwner, built
from tests.support.setup_owner import stand_in_wled
from wallcade.nodes import messages, wiring_quiz

pytestmark = pytest.mark.slow

HIDDEN = {
    "color_order": "BRG",
    "width": 8,
    "height": 6,
    "panel_size": [4, 3],
    "panel_wiring": "serpentine-columns",
    "panel_start": "bottom-right",
    "wiring": "serpentine",
    "start": ["top-right", "bottom-left"],
}


@pytest.fixture
async def porch(rig):
    rig.start_node("porch")
    await rig.node("porch")
    return lambda what, body=None, status=200: rig.post(f"nodes/porch/{what}", body, status)


def lit(leds):
    last = leds.frames[-1].tolist() if leds.frames else []
    return {number: tuple(led) for number, led in enumerate(last) if any(led)}


def is_card(picture):
    corners = () if picture is None else (picture[0, 0], picture[0, -1], picture[-1, 0])
    return [corner.nonzero()[0].tolist() for corner in corners] == [[0], [1], [2]]


async def test_the_quiz_finds_a_wiring_from_what_reaches_the_leds(porch, leds):
    owner, answers = LookingOwner(HIDDEN), []
    output = leds.table | {"wiring": "columns", "rotation": 90, "region": [3, 0, 1, 1]}
    while (step := await porch("quiz", {"output": output, "answers": answers}))["step"] != "result":
        question = wiring_quiz.next_step(answers)
        await until(lambda: lit(leds) == question.lights)  # noqa: B023
        assert step["text"] == question.text
        answers.append(owner.answer(question))
    assert built(step["output"]) == built(HIDDEN)
    assert ("rotation" not in step["output"], step["output"]["region"]) == (True, [3, 0, 8, 6])


async def test_an_answer_that_was_not_offered_is_refused(porch, leds):
    refused = await porch("quiz", {"output": leds.table, "answers": ["mauve"]}, 400)
    assert refused["field"] == "answers"


async def test_an_unsaved_output_blinks(porch, leds):
    await porch("identify", {"output": leds.table})
    await until(lambda: any(frame.any() for frame in leds.frames.copy()))
    await until(lambda: not lit(leds))


async def test_an_output_that_cannot_be_lit_says_why(porch):
    refused = await porch("identify", {"output": {"type": "wled", "host": "127.0.0.1:1"}}, 400)
    assert "does not answer" in refused["reason"]


@pytest.mark.parametrize("whole", [True, False])
async def test_the_card_stays_until_the_wall_is_resumed(rig, porch, leds, whole):
    table = leds.table | {"width": 32, "height": 32}
    await rig.put("porch", table)
    await (rig.post("card") if whole else porch("card", {"output": table}))
    await until(lambda: is_card(leds.picture(32, 32)))
    await rig.post("resume")
    await until(lambda: lit(leds) and not is_card(leds.picture(32, 32)))


async def test_a_typed_address_is_asked_whether_it_is_a_wled(porch):
    async with stand_in_wled(16, 8) as wled:
        [found] = (await porch("search", {"host": f" http://{wled.address}/ "}))["found"]
    assert (found["host"], found["name"], found["size"]) == (wled.address, "Porch", [16, 8])
    assert await porch("search", {"host": wled.address}) == {"found": []}
    assert (await porch("search", {"host": "two words"}, 400))["field"] == "host"


async def test_a_wiring_file_becomes_keys_that_can_be_saved(rig, porch, leds):
    file = b"\xef\xbb\xbf" + json.dumps({"map": [2, -1, -1, 0]}).encode()
    refused = await porch("wiring", file, 400)
    assert (refused["field"], "width" in refused["reason"]) == ("file", True)
    assert (await porch("wiring?width=two", file, 400))["field"] == "width"
    keys = await porch("wiring?width=2", file)
    assert keys == {"width": 2, "height": 2, "wiring": [3, -1, 0]}
    await rig.put("porch", leds.table | keys)
    await until(lambda: leds.picture(3, 1) is not None)


async def test_several_props_of_an_uploaded_show_become_one_wiring(porch):
    show = b"""<xrgb>
      <model name="Big ring" DisplayAs="Circle" parm2="24" WorldPosX="0" StartChannel="13"/>
      <model name="Post" DisplayAs="Single Line" parm2="3" WorldPosX="30" Y2="6" StartChannel="1"/>
    </xrgb>"""
    assert "Big ring" in (await porch("wiring", show, 400))["reason"]
    keys = await porch("wiring?model=Big ring, Post", show)
    assert [cell >= 0 for cell in keys["wiring"]] == [True] * 3 + [False] + [True] * 24
    assert {cell % keys["width"] for cell in keys["wiring"][:3]} == {keys["width"] - 1}


async def test_a_wiring_file_is_refused_past_its_limit(porch):
    assert (
        "5 MB" in (await porch("wiring", bytes(messages.MAX_WIRING_FILE_BYTES + 1), 413))["reason"]
    )
    await porch("wiring", bytes(messages.MAX_WIRING_FILE_BYTES), 400)


async def test_the_largest_wiring_goes_there_and_back_on_the_same_connection(rig, porch):
    link, cells = rig.nodes.known["porch"].link, list(range(messages.MAX_LISTED_LEDS))
    file = json.dumps({"map": cells}).encode().ljust(messages.MAX_WIRING_FILE_BYTES)
    assert (await porch("wiring?width=256", file))["wiring"] == cells
    assert rig.nodes.known["porch"].link is link


async def test_a_silent_node_says_so_when_its_sound_is_tested(porch):
    assert "No sound device" in (await porch("sound", status=400))["reason"]


async def test_a_node_that_is_away_or_unknown_cannot_be_asked(rig):
    await rig.post("nodes/local/sound", status=503)
    await rig.post("nodes/nobody/sound", status=404)
