"""What the owner is told of real nodes."""

import socket

from tests.support.harness import free_port, until
from tests.support.phone import Phone
from wallcade_shared.node_reports import Report, StationReport


def problems(rig):
    return {(each.kind, each.subject): each.text for each in rig.wall.owner.health.problems()}


def nodes(rig):
    return [(node.name, node.online) for node in rig.wall.status().nodes]


def own(leds):
    return f'[[output]]\ntype = "ddp"\nhost = "127.0.0.1"\nport = {leds.port}'


async def test_a_lost_node_is_missed_across_a_restart_until_it_is_forgotten(open_rig, leds):
    async with open_rig() as rig:
        task = rig.start_node("porch", own(leds))
        await until(lambda: rig.wall.gateway.fanout.nodes and nodes(rig) == [("porch", True)])
        assert problems(rig) == {}
        task.cancel()
        assert "is lost" in (await until(lambda: problems(rig)))["node", "porch"]
        assert nodes(rig) == [("porch", False)]
    async with open_rig() as rig:
        assert "has not connected" in problems(rig)["node", "porch"]
        await rig.call("DELETE", "nodes/porch")
    async with open_rig() as rig:
        assert (problems(rig), nodes(rig)) == ({}, [])


async def test_an_output_that_refuses_connections_is_a_problem_until_it_listens(rig):
    rig.start_node("porch")
    await rig.put("porch", {"type": "opc", "host": "127.0.0.1", "port": (port := free_port())})
    text = await until(lambda: problems(rig).get(("output", "porch output 1")))
    assert text.startswith("Output 1 (opc at 127.0.0.1) on porch: It fails")
    with socket.create_server(("127.0.0.1", port)):
        await until(lambda: not problems(rig))


async def test_a_node_without_a_key_is_listed_and_is_missed_too(rig, leds, monkeypatch):
    monkeypatch.delenv("WALLCADE_NODE_KEY")
    task = rig.start_node("porch", own(leds))
    assert "no key. It shows the wall" in (await until(lambda: problems(rig)))["key", "porch"]
    assert nodes(rig) == [("porch", True)]
    task.cancel()
    await until(lambda: list(problems(rig)) == [("node", "porch")])
    await rig.call("DELETE", "nodes/porch")
    assert problems(rig) == {}


async def test_a_wrong_key_is_a_problem_until_it_is_mended(rig, leds, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("WALLCADE_NODE_KEY", "not the node key")
        rig.start_node("porch", own(leds))
        assert "wrong key" in (await until(lambda: problems(rig)))["key", "porch"]
    await until(lambda: not problems(rig))


async def test_sound_and_stations_are_problems_of_their_node(rig):
    rig.start_node("porch")
    node = await until(lambda: rig.nodes.known.get("porch"))
    stations = (StationReport("Station 1", True), StationReport("Station 2", True, "No pad."))
    rig.nodes.take_report(node, node.link, Report(sound_problem="No card.", stations=stations))
    assert problems(rig) == {
        ("sound", "porch"): "Sound on porch: No card.",
        ("station", "porch station 2"): "Station 2 on porch: No pad.",
    }


async def test_a_node_with_no_link_goes_by_its_address(rig):
    Phone(rig.wall.gateway, "node")
    assert nodes(rig) == [("127.0.0.1", True)]
