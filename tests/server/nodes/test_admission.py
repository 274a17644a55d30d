"""Who is let onto the set-up link, and under which name."""

from contextlib import AsyncExitStack

import aiohttp
import msgspec
import pytest

from tests.support.harness import NODE_KEY, until
from wallcade.nodes.admission import MAX_WAITING_AT_ADDRESS
from wallcade_shared import node_link
from wallcade_shared.node_link import Admit, Assign, Dismiss, Introduce, ShowCode
from wallcade_shared.node_reports import Report

pytestmark = pytest.mark.slow


async def heard(socket):
    return msgspec.msgpack.decode(await socket.receive_bytes(), type=node_link.ToNode)


@pytest.fixture
async def knock(rig):
    """Opens a link, and gives the first that it hears, and the socket."""
    async with aiohttp.ClientSession() as http, AsyncExitStack() as stack:

        async def knock(name="porch", origin="flag", instance="1", key=NODE_KEY, may_ask_in=True):
            socket = await stack.enter_async_context(http.ws_connect(rig.url + node_link.PATH))
            introduction = Introduce(name, origin, instance, Report(), key, may_ask_in)
            await socket.send_bytes(msgspec.msgpack.encode(introduction))
            return await heard(socket), socket

        yield knock


@pytest.mark.parametrize("key", [None, "another wall's key"])
async def test_only_the_node_whose_code_is_typed_gets_the_key(rig, knock, key):
    (other, _), (shown, socket) = await knock(key=key), await knock(key=key)
    assert list(rig.nodes.known) == ["local"]
    await rig.post("admit", {"code": "1234567"}, status=401)
    await rig.post("admit", {"code": f" {shown.code[:3]}-{shown.code[3:]}"})
    assert await heard(socket) == Admit(NODE_KEY)
    assert (type(other), len((await rig.state())["waiting_nodes"])) == (ShowCode, 1)


async def test_waiting_nodes_never_keep_out_one_with_the_key(knock):
    answers = [(await knock(key=None))[0] for _ in range(MAX_WAITING_AT_ADDRESS + 1)]
    assert list(map(type, answers)) == [ShowCode] * MAX_WAITING_AT_ADDRESS + [Dismiss]
    assert (await knock())[0] == Assign()


async def test_a_node_that_could_not_keep_a_key_is_told_that_its_own_is_wrong(knock):
    assert (await knock(key="wrong", may_ask_in=False))[0] == Dismiss("its key is wrong")


async def test_a_second_node_of_a_name_is_turned_away(knock):
    await knock(instance="1")
    assert "another --name" in (await knock(instance="2"))[0].reason


async def test_a_node_that_reconnects_takes_over_from_its_dead_link(rig, knock):
    _, old = await knock()
    assert (await knock())[0] == Assign()
    assert (await old.receive()).type == aiohttp.WSMsgType.CLOSE
    assert (await rig.node("porch", lambda node: True))["online"]


async def test_unnamed_nodes_of_one_machine_are_numbered(rig, knock):
    for instance in "121":
        await knock("pi", "machine", instance)
    assert list(rig.nodes.known) == ["local", "pi", "pi 2"]


async def test_a_service_called_local_takes_the_place_of_the_servers_child(rig, knock):
    await knock("local", "server", "1")
    assert (await knock("local", "flag", "2"))[0] == Assign()
    assert type((await knock("local", "server", "1"))[0]) is Dismiss


async def test_nonsense_on_the_link_harms_nothing(rig, knock, caplog):
    _, socket = await knock()
    for nonsense in (b"", b"\xc1", b"\x91" * 100_000, msgspec.msgpack.encode(node_link.Answer(7))):
        await socket.send_bytes(nonsense)
        async with (
            aiohttp.ClientSession() as http,
            http.ws_connect(rig.url + node_link.PATH) as new,
        ):
            await new.send_bytes(nonsense)
            assert (await new.receive()).type == aiohttp.WSMsgType.CLOSE
    await socket.send_str("text")
    await socket.send_bytes(msgspec.msgpack.encode(node_link.Status(Report(sound=True))))
    await until(lambda: rig.nodes.known["porch"].report.sound)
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
