"""Who is let in as a node, under which name, and how its key is given and revoked."""

import asyncio
import re
from collections import defaultdict

import msgspec
import pytest

from tests.support.harness import NODE_KEY, until
from wallcade.nodes.connections import SPARE_PLACES
from wallcade_node.connection.connection import Connection
from wallcade_shared import node_link
from wallcade_shared.node_link import Assign, Dismiss, GiveKey, Introduce, ShowCode, Status
from wallcade_shared.node_reports import Report
from wallcade_shared.protocol import VERSION, Auth

pytestmark = pytest.mark.slow

STATION = '[[station]]\nseat = 0\npad = "no pad has this name"'


class Client(Connection):
    """A node's connection, over which the test speaks for the node."""

    def __init__(self):
        super().__init__(lambda event, payload: self.events[event].append(payload))
        self.events = defaultdict(list)

    async def say(self, message):
        for part in node_link.split(message, 4000):
            await self.send(node_link.EVENT, part)

    async def heard(self):
        parts = await until(lambda: self.events[node_link.EVENT])
        return msgspec.msgpack.decode(parts.pop(0)["content"], type=node_link.ToNode)


@pytest.fixture
async def connect(rig):
    clients = []

    async def connect(key, node=None, role=None):
        clients.append(client := Client())
        role = role or ("node" if key else "watcher")
        await client.open(rig.url, Auth(VERSION, role, key=key, node=node))
        return client

    yield connect
    await asyncio.gather(*(client.close() for client in clients))


@pytest.fixture
def introduce(connect):
    """Connects a node, and gives the first that it hears, and its client."""

    async def introduce(name="porch", origin="flag", instance="1", key=NODE_KEY, node=None):
        client = await connect(key, node or f"{name} {origin} {instance}")
        await client.say(Introduce(name, origin, instance))
        return await client.heard(), client

    return introduce


@pytest.fixture
def pair(rig, introduce):
    async def pair(name):
        shown, client = await introduce(name, key=None)
        await rig.post("admit", {"code": shown.code})
        return (await client.heard()).key

    return pair


async def shown_code(caplog):
    code = (await until(lambda: re.search(r"type (\d+ \d+)", caplog.text)))[1]
    caplog.clear()
    return {"code": code}


async def test_only_the_node_whose_code_is_typed_gets_a_key(rig, introduce):
    (other, _), (shown, client) = await introduce(key=None), await introduce(key=None)
    assert list(rig.nodes.known) == ["local"]
    await rig.post("admit", {"code": "1234567"}, status=401)
    await rig.post("admit", {"code": f" {shown.code[:3]}-{shown.code[3:]}"})
    assert type(await client.heard()) is GiveKey
    assert (type(other), (await rig.state())["waiting_nodes"]) == (ShowCode, 1)


async def test_each_node_has_a_key_of_its_own_that_is_not_stored(rig, pair):
    keys = {await pair("porch"), await pair("shed"), NODE_KEY}
    stored = (rig.folder / "data" / "nodes.json").read_text()
    assert len(keys) == 3
    assert "shed" in stored
    assert not any(key in stored for key in keys)


async def test_a_paired_node_cannot_take_the_name_of_another(rig, pair, introduce):
    await pair("shed")
    await introduce("shed", key=await pair("porch"))
    assert [name for name, node in rig.nodes.known.items() if node.online] == ["porch"]


async def test_forget_revokes_one_key_and_disconnects_all_who_hold_it(
    rig, pair, introduce, connect
):
    key, other_key = await pair("porch"), await pair("shed")
    (_, node), station = await introduce(key=key), await connect(key, role="player")
    _, other = await introduce("shed", key=other_key)
    assert station.hello
    await rig.call("DELETE", "nodes/porch")
    assert list(rig.nodes.known) == ["local", "shed"]
    await until(lambda: not (node.is_alive() or station.is_alive()))
    for role in ("node", "player"):
        assert (await connect(key, role=role)).refusal.code == "unauthorized"
    assert other.is_alive()


async def test_a_copy_of_the_shared_key_is_exchanged_for_one_that_can_be_revoked(
    open_rig, monkeypatch, caplog, tmp_path
):
    (tmp_path / "far").mkdir()
    (tmp_path / "far" / "node.key").write_text(NODE_KEY)
    async with open_rig() as rig:
        monkeypatch.delenv("WALLCADE_NODE_KEY")
        rig.start_node("porch", STATION)
        await until((tmp_path / "far" / "node-porch.key").exists)
        await until(lambda: rig.wall.gateway.fanout.counts["player"])
        await rig.call("DELETE", "nodes/porch")
        await shown_code(caplog)
        await until(lambda: not rig.wall.gateway.fanout.counts["player"])
    async with open_rig() as rig:
        monkeypatch.delenv("WALLCADE_NODE_KEY")
        rig.start_node("porch", STATION)
        code = await shown_code(caplog)
        assert list(rig.nodes.known) == ["local"]
        await rig.post("admit", code)
        await rig.node("porch", lambda n: n["online"] and n["report"]["stations"][0]["online"])


async def test_a_node_beside_the_server_keeps_the_shared_key_and_is_not_locked_out_by_forget(
    open_rig, monkeypatch, tmp_path
):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "node.key").write_text(NODE_KEY)
    (tmp_path / "far").symlink_to(tmp_path / "data")
    async with open_rig() as rig:
        assert not (tmp_path / "data" / "operator.key").exists()  # the environment gives it
        rig.start_node("local", child=True)
        await rig.node("local")
        assert rig.nodes.known["local"].link.claim.key == NODE_KEY
        await rig.call("DELETE", "nodes/local")
        assert rig.nodes.known["local"].online


async def test_nodes_that_share_a_folder_are_paired_one_by_one(rig, monkeypatch, caplog):
    monkeypatch.delenv("WALLCADE_NODE_KEY")
    for name in ("porch", "shed"):
        rig.start_node(name)
        await rig.post("admit", await shown_code(caplog))
        await rig.node(name)
    assert rig.wall.gateway.fanout.counts["node"] == len(rig.wall.gateway.connections) == 2


async def test_a_node_that_cannot_save_its_key_uses_it_all_the_same(rig, monkeypatch, caplog):
    monkeypatch.delenv("WALLCADE_NODE_KEY")
    (rig.folder / "far").write_text("a file in place of the folder")
    rig.start_node("porch")
    await rig.post("admit", await shown_code(caplog))
    await rig.node("porch")
    assert "will be lost when it stops" in caplog.text


async def test_strangers_at_the_same_address_do_not_block_pairing(rig, introduce, pair):
    await asyncio.gather(*(introduce(key=None) for _ in range(3 * SPARE_PLACES)))
    assert (await introduce(key=await pair("porch")))[0] == Assign()


async def test_a_node_can_be_paired_while_the_wall_is_full(rig, connect, pair):
    rig.wall.gateway.make_room(1)
    await connect(None)
    assert (await connect(None)).refusal.code == "busy"
    assert await pair("porch")


async def test_a_connection_without_a_key_can_neither_report_nor_send_long_messages(rig, introduce):
    await introduce()
    _, stranger = await introduce(key=None)
    await stranger.say(Status(Report(sound_problem="False.", own_outputs=True)))
    await stranger.say(Status(Report(sound_problem="False." * 1000)))
    assert "larger than 4,096" in (await until(lambda: stranger.events["refused"]))[0]["reason"]
    assert list(rig.wall.nodes.problems()) == []


async def test_a_stock_client_with_the_shared_key_gets_the_wall_and_nothing_private(connect):
    client = await connect(NODE_KEY)
    await until(lambda: len(client.events["state"]) > 1)
    assert node_link.EVENT not in client.events


async def test_a_second_node_of_a_name_is_not_set_up(introduce):
    await introduce(instance="1")
    assert "another --name" in (await introduce(instance="2"))[0].reason


async def test_a_node_that_reconnects_takes_over_from_its_dead_connection(rig, introduce):
    _, old = await introduce()
    assert (await introduce())[0] == Assign()
    await until(lambda: not old.is_alive())
    assert (await rig.node("porch", lambda node: True))["online"]


async def test_unnamed_nodes_of_one_machine_are_numbered(rig, introduce):
    for instance in "121":
        await introduce("pi", "machine", instance)
    assert list(rig.nodes.known) == ["local", "pi", "pi 2"]


async def test_an_unnamed_node_keeps_its_name_whichever_starts_first(rig, introduce):
    for node in "ab":
        await introduce("pi", "machine", node, node=node)
    rig.wall.gateway.sockets.abort_all()
    await until(lambda: not rig.nodes.statuses())
    await introduce("pi", "machine", "restarted", node="b")
    assert [status.name for status in rig.nodes.statuses()] == ["pi 2"]


async def test_a_service_called_local_takes_the_place_of_the_servers_child(introduce):
    await introduce("local", "server", "1")
    assert (await introduce("local", "flag", "2"))[0] == Assign()
    assert type((await introduce("local", "server", "1"))[0]) is Dismiss


async def test_nonsense_from_a_node_harms_nothing(rig, introduce, caplog):
    _, client = await introduce()
    for nonsense in (b"", b"\xc1", b"\x91" * 3000, "text"):
        await client.send(node_link.EVENT, {"content": nonsense, "first": True, "last": True})
    await client.say(node_link.Answer(7))
    await client.say(Status(Report(sound=True)))
    await until(lambda: rig.nodes.known["porch"].report.sound)
    await until(lambda: len(client.events["refused"]) == 4)
    assert [each for each in caplog.records if each.levelname == "ERROR"] == []


@pytest.mark.parametrize(
    "keys", [{"wiring": "/map.json"}, {"gaps": "/gaps.json"}, {"type": "my_package"}, {"run": "sh"}]
)
def test_a_node_cannot_even_read_an_order_that_names_a_file_or_code(keys):
    def read(order):
        return msgspec.msgpack.decode(msgspec.msgpack.encode(order), type=node_link.ToNode)

    good = {"type": "ddp", "host": "127.0.0.1", "width": 2, "height": 2}
    for order in (
        lambda table: {"is": "Assign", "outputs": [table]},
        lambda table: {"is": "Ask", "number": 1, "request": {"is": "Identify", "output": table}},
        lambda table: {"is": "Ask", "number": 1, "request": {"is": "ShowCard", "output": table}},
    ):
        assert read(order(good))
        with pytest.raises(msgspec.ValidationError):
            read(order(good | keys))


async def test_a_node_is_forgotten_even_if_its_id_was_never_heard(open_rig, caplog, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "nodes.json").write_text('{"equipped": ["porch"]}')  # as a release kept it
    async with open_rig() as rig:
        await rig.call("DELETE", "nodes/porch")
    async with open_rig() as rig:
        rig.start_node("porch")
        code = await shown_code(caplog)
        assert list(rig.nodes.known) == ["local"]
        await rig.post("admit", code)
        await rig.node("porch")


async def test_the_copy_of_the_shared_key_goes_once_no_node_needs_it(rig, monkeypatch, tmp_path):
    (far := tmp_path / "far").mkdir()
    (far / "node.key").write_text(NODE_KEY)
    (far / "node-shed.json").write_text('{"is": "Assign"}')
    monkeypatch.delenv("WALLCADE_NODE_KEY")
    rig.start_node("porch")
    await until((far / "node-porch.key").exists)
    await rig.node("porch")
    assert (far / "node.key").exists()
    rig.start_node("shed")
    await until(lambda: not (far / "node.key").exists())
    assert (far / "node-shed.key").exists()
