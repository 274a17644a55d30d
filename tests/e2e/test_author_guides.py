"""The guides that follow the tutorial are followed as they are printed."""

import re

from tests.support.guides import Reader
from tests.support.harness import until


def controls(phone):
    return [control["name"] for control in phone.you["controls"]]


async def test_the_guide_to_party_games_works_as_printed(tmp_path, spawn, serve, connect):
    reader = Reader("party-games", tmp_path, spawn, serve, game="charades")
    await reader.follow_step()
    pair = [await (await connect(reader.server, "player")).join() for _ in range(2)]
    actor = await until(lambda: next((one for one in pair if one.you["card"]), None))
    (guesser,) = (one for one in pair if one is not actor)
    assert (actor.you["card"]["secret"], guesser.you["card"]) == (True, None)
    word = actor.you["card"]["text"]
    await guesser.sio.call("input", {"control": "guess", "value": word.upper()})
    await until(lambda: guesser.you["score"] == 1 and guesser.you["card"] and guesser.you["cues"])

    await reader.follow_step()
    await reader.follow_step()
    await until(lambda: sorted(map(controls, pair)) == [["guess"], ["pen"]])
    (actor,) = (one for one in pair if controls(one) == ["pen"])
    for point in [2, 2], [12, 2]:
        await actor.sio.call("input", {"control": "pen", "value": point})
    await until(lambda: actor.frame().any(axis=2).sum() == 11 and actor.frame()[2, 2:13].any())
    assert "Traceback" not in reader.server.output

    (tested,) = await reader.follow_step()
    assert "2 passed" in tested

    await reader.follow_step()
    _, _, listing, _ = await reader.follow_step()
    assert re.search(r"^charades +20 ", listing, re.M)
    assert not reader.steps


async def test_the_guide_to_shapes_works_as_printed(tmp_path, spawn, serve):
    reader = Reader("shapes", tmp_path, spawn, serve)
    (listing,) = await reader.follow_step()
    assert re.search(r"^snake +does not fit", listing, re.M)
    assert re.search(r"^sprint +8 ", listing, re.M)

    _, stars = await reader.follow_step()
    assert re.search(r"seat \d won", stars)

    (listing,) = await reader.follow_step()
    assert re.search(r"^gems +does not fit.*It needs an open", listing, re.M)

    assert len(re.findall(r"seat \d won", "".join(await reader.follow_step()))) == 3

    (tested,) = await reader.follow_step()
    assert "3 passed" in tested
    assert not reader.steps


async def test_the_guide_to_crowds_works_as_printed(tmp_path, spawn, serve, connect):
    reader = Reader("crowd-games", tmp_path, spawn, serve)
    await reader.follow_step()
    phone = await (await connect(reader.server, "player")).join()
    await until(lambda: phone.show.get("phase") == "play" and phone.you["seat"] is not None)
    await phone.input("spot", [3, 4])
    await until(lambda: phone.you["score"] == 1)

    (played,) = await reader.follow_step()
    assert re.search("(Moon|Sun) won", played)
    assert not reader.steps
