"""A server and its nodes in the test's own process, with real sockets between them."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from aiohttp.test_utils import TestServer

from tests.support.harness import NODE_KEY
from tests.support.local_wall import local_wall
from tests.support.receivers import DdpReceiver
from tests.support.setup_owner import SetupOwner
from wallcade_node.config.node_file import read_config
from wallcade_node.node import Node


class Rig(SetupOwner):
    """The owner, with the server's parts at hand. No child is run: start "local" like any node."""

    def __init__(self, url, wall, folder):
        super().__init__(url)
        self.wall, self.nodes, self.folder = wall, wall.nodes.nodes, folder
        self.tasks = []

    def start_node(self, name=None, config="", wleds=(), child=False):
        (path := self.folder / "node.toml").write_text(f"volume = 0\n{config}")
        found = read_config(path, self.url, wleds=wleds, named=name is not None)
        self.tasks.append(asyncio.create_task(Node(found, self.folder / "far", name, child).run()))
        return self.tasks[-1]


@asynccontextmanager
async def running_rig(folder, wleds=(), **flags):
    async with (
        local_wall(folder / "data", wleds=wleds, **({"game": "snake"} | flags)) as wall,
        TestServer(wall.server.app) as server,
    ):
        rig = Rig(f"http://127.0.0.1:{server.port}", wall, folder)
        try:
            yield rig
        finally:
            for task in rig.tasks:
                task.cancel()
            await asyncio.gather(*rig.tasks, return_exceptions=True)
            wall.gateway.sockets.abort_all()
            for task in rig.tasks:
                assert task.cancelled() or task.result()


@pytest.fixture
def open_rig(tmp_path, monkeypatch):
    monkeypatch.setenv("WALLCADE_NODE_KEY", NODE_KEY)
    # The nodes share the server's event loop, and would take a stall of it for a lost server.
    monkeypatch.setattr("wallcade_node.connection.connection.SILENT_HEARTBEATS", 100)
    return lambda **options: running_rig(tmp_path, **options)


@pytest.fixture
async def rig(open_rig):
    async with open_rig() as rig:
        yield rig


@pytest.fixture
def leds():
    """A receiver, with the `table` of an output that sends to it."""
    with DdpReceiver() as receiver:
        receiver.table = {"type": "ddp", "host": "127.0.0.1", "port": receiver.port}
        yield receiver
    assert receiver.faults == []
