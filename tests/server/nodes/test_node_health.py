"""What the owner is told of real nodes."""

import socket

from tests.support.harness import free_port, until
from wallcade_shared.node_reports import Report, StationReport


def problems(rig):
    return {(each.kind, each.subject): each.text for each in rig.wall.owner.health.problems()}


def nodes(rig):
    return [(node.name, node.online) for node in rig.wall.nodes.state().nodes]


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


async def test_a_node_without_a_key_shows_the_wall_but_is_neither_listed_nor_missed(
    rig, leds, monkeypatch
):
    monkeypatch.delenv("WALLCADE_NODE_KEY")
    task = rig.start_node("porch", own(leds))
    await rig.state(lambda state: state["waiting_nodes"] == 1)
    await until(lambda: leds.frames)
    assert (problems(rig), nodes(rig), list(rig.nodes.known)) == ({}, [], ["local"])
    task.cancel()
    await rig.state(lambda state: state["waiting_nodes"] == 0)
    assert (problems(rig), nodes(rig)) == ({}, [])


async def test_a_node_with_a_wrong_key_is_missed_until_that_is_mended(rig, leds, monkeypatch):
    await rig.put("porch", leds.table)
    with monkeypatch.context() as patch:
        patch.setenv("WALLCADE_NODE_KEY", "not the node key")
        rig.start_node("porch")
        await rig.state(lambda state: state["waiting_nodes"] == 1)
        assert "its key" in problems(rig)["node", "porch"]
    await until(lambda: not problems(rig))


async def test_sound_and_stations_are_problems_of_their_node(rig):
    rig.start_node("porch")
    node = await until(lambda: rig.nodes.known.get("porch"))
    stations = (StationReport("Station 1", True), StationReport("Station 2", True, "No pad."))
    rig.nodes.take_report(node.link, Report(sound_problem="No card.", stations=stations))
    assert problems(rig) == {
        ("sound", "porch"): "Sound on porch: No card.",
        ("station", "porch station 2"): "Station 2 on porch: No pad.",
    }
