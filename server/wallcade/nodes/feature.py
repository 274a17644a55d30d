"""The nodes that light the wall: their connections and keys, their outputs, and their problems."""

import asyncio
from collections.abc import Iterator, Sequence

from wallcade.data.keys import load_key
from wallcade.feature import Feature, Finding
from wallcade.nodes.arrangement import Arrangement
from wallcade.nodes.connections import NodeConnections
from wallcade.nodes.display_routes import DisplayRoutes
from wallcade.nodes.local_node import LocalNode
from wallcade.nodes.messages import NodesState
from wallcade.nodes.nodes import Nodes
from wallcade.nodes.problems import node_problems
from wallcade.nodes.routes import NodeRoutes
from wallcade.nodes.wleds import WledFollower
from wallcade.wall.live_wall import LiveWall
from wallcade.web.addresses import own_url
from wallcade.web.api import Routes
from wallcade_shared import node_link
from wallcade_shared.outputs import WledSettings

LOOPBACKS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class NodesFeature(Feature):
    def __init__(self, wall: LiveWall, port: int, wleds: Sequence[WledSettings]) -> None:
        host, shared_key = wall.settings.current.host, load_key("node", wall.data)
        local_url = own_url(LOOPBACKS.get(host or "0.0.0.0", host), port)
        self.nodes = Nodes(wall.data, wleds)
        self.arrangement = Arrangement(self.nodes, wall)
        self._wleds = WledFollower(self.nodes, self.arrangement)
        self._local_node = LocalNode(self.nodes, local_url, shared_key, wall.data.path)
        connections = NodeConnections(self.nodes, shared_key, wall.gateway.check_room)
        self._routes = NodeRoutes(wall, self.nodes, connections, self._local_node, self.arrangement)
        wall.gateway.roles["node"] = connections
        wall.gateway.events[node_link.EVENT] = connections.received

    def routes(self) -> Routes:
        return [*self._routes.routes(), *DisplayRoutes(self.nodes, self.arrangement).routes()]

    def state(self) -> NodesState:
        return NodesState(self.nodes.statuses(), self._routes.setup_state())

    def problems(self) -> Iterator[Finding]:
        yield from node_problems(self.nodes)
        yield from (Finding("wall", "size", text) for text in self.arrangement.problems())

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:  # when cancelled, it waits for the child to end
            tasks.create_task(self._local_node.run())
            tasks.create_task(self.arrangement.run())
            tasks.create_task(self._wleds.run())
