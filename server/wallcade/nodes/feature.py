"""The routes by which the owner sets nodes up."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any, TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler

from wallcade.data.keys import load_key
from wallcade.feature import Feature, Finding
from wallcade.nodes import messages, node_tables, wiring_quiz
from wallcade.nodes.admission import Admission
from wallcade.nodes.arrangement import Arrangement
from wallcade.nodes.link import NodeAway
from wallcade.nodes.local_node import LocalNode
from wallcade.nodes.messages import LOCAL_NODE, NodeSettings
from wallcade.nodes.nodes import KnownNode, Nodes
from wallcade.nodes.problems import list_nodes, node_problems
from wallcade.transport.connection import Connection
from wallcade.transport.keyring import Keyring
from wallcade.wall.live_wall import LiveWall
from wallcade.web.addresses import own_url
from wallcade.web.api import PRIVATE, Routes, answer, read_body, read_json
from wallcade_shared import config, node_link
from wallcade_shared.mistakes import Mistake
from wallcade_shared.node_reports import Found, ListedWiring
from wallcade_shared.outputs import StripSettings, WledSettings
from wallcade_shared.protocol import Auth

LOOPBACKS = {"0.0.0.0": "127.0.0.1", "::": "::1"}

T = TypeVar("T")


class NodesFeature(Feature):
    """Serves the role `node`, and owns the parts of the set-up. Each handler gives its answer."""

    def __init__(self, wall: LiveWall, port: int, wleds: Sequence[WledSettings]) -> None:
        host, node_key = wall.settings.current.host, load_key("node", wall.data)
        self._wall = wall
        self._keyring = Keyring("node", node_key)
        self.nodes = self._nodes = nodes = Nodes(wall.data, wleds)
        self._admission = Admission(nodes, self._keyring, node_key)
        self._local_node = LocalNode(nodes, _inner_url(host, port), node_key, wall.data.path)
        self.arrangement = Arrangement(nodes, wall.settings, wall.change_settings)
        wall.gateway.roles["node"] = self

    async def admit(self, connection: Connection, claim: Auth) -> None:
        await self._keyring.check(claim.key, connection.address)

    def opened(self, connection: Connection, claim: Auth) -> None:
        pass

    def closed(self, connection: Connection) -> None:
        pass

    async def run(self) -> None:
        await asyncio.gather(self._local_node.run(), self.arrangement.run())

    def problems(self) -> Iterator[Finding]:
        yield from node_problems(self._nodes)
        yield from (Finding("wall", "size", text) for text in self.arrangement.problems())

    def state(self) -> messages.NodesState:
        return messages.NodesState(
            list_nodes(self._nodes, self._wall.gateway.fanout.nodes), self._setup_state()
        )

    def public_routes(self) -> Routes:
        return [web.get(node_link.PATH, self._admission.serve_link)]

    def routes(self) -> Routes:
        whole = (self.start, self.done, self.card, self.resume)
        of_node = {
            "search": self.search,
            "identify": self.identify,
            "card": self.output_card,
            "quiz": self.quiz,
            "wiring": self.wiring,
            "sound": self.sound,
        }
        return [
            web.put("/api/nodes/{name}", _route(self.put_node)),
            web.delete("/api/nodes/{name}", _route(self.forget_node)),
            web.post("/api/setup/admit", _route(self.pair)),
            web.get("/api/setup/nodes/{name}/node.toml", self.node_toml),
            *(web.post(f"/api/setup/{each.__name__}", _route(each)) for each in whole),
            *(web.post(f"/api/setup/nodes/{{name}}/{w}", _route(h)) for w, h in of_node.items()),
        ]

    async def put_node(self, request: web.Request) -> NodeSettings:
        name, wanted = request.match_info["name"], await _read_outputs(request, NodeSettings)
        if node := self._nodes.known.get(name):
            wanted = self._within_locks(node, wanted)
            await self._check_wirings(node, wanted)
        self._nodes.choose(name, wanted)
        await self.arrangement.follow()
        return wanted

    async def forget_node(self, request: web.Request) -> None:
        name = request.match_info["name"]
        if not self._nodes.keyless.forget(name) or name in self._nodes.known:
            self._nodes.forget(self._node(request))
        await self.arrangement.follow()

    def _setup_state(self) -> messages.SetupState:
        wall, nodes = self._wall, self._nodes
        titles = wall.supervisor.session.titles
        return messages.SetupState(
            new=nodes.is_new,
            width=wall.settings.current.wall.width,
            height=wall.settings.current.wall.height,
            nodes=[nodes.state(node) for node in nodes.known.values()],
            waiting_nodes=self._admission.waiting(),
            locked=wall.settings.locked,
            games=[messages.GameName(game, title) for game, title in titles.items()],
        )

    async def start(self, request: web.Request) -> messages.SetupState:
        await self._local_node.start()
        if not self._nodes.known[LOCAL_NODE].online:
            raise _away(LOCAL_NODE)
        return self._setup_state()

    async def done(self, request: web.Request) -> None:
        self._nodes.finish_setup()

    async def pair(self, request: web.Request) -> None:
        if not self._admission.admit((await read_json(request, messages.Code)).code):
            raise Mistake("no node shows this code.", field="code", code="unauthorized")

    async def card(self, request: web.Request) -> None:
        await self._tell_all(node_link.ShowCard())

    async def resume(self, request: web.Request) -> None:
        await self._tell_all(node_link.Resume())

    async def search(self, request: web.Request) -> messages.SearchResult:
        host = (await read_json(request, messages.Search)).host
        found = await self._ask(self._node(request), node_link.Search(host), list[Found], "host")
        return messages.SearchResult(found)

    async def identify(self, request: web.Request) -> None:
        output = (await _read_outputs(request, messages.OneOutput)).output
        await self._try(request, node_link.Identify(output))

    async def output_card(self, request: web.Request) -> None:
        output = (await _read_outputs(request, messages.OneOutput)).output
        await self._try(request, node_link.ShowCard(output))

    async def quiz(self, request: web.Request) -> messages.QuizStep:
        given = await _read_outputs(request, messages.QuizAnswers)
        if not isinstance(given.output, StripSettings):
            raise Mistake("this kind of output has no wiring to find.", field="output.type")
        try:
            step = wiring_quiz.next_step(given.answers)
        except Mistake as mistake:
            raise Mistake(str(mistake), field="answers") from None
        if isinstance(step, wiring_quiz.Contradiction):
            return messages.QuizContradiction(step.text, step.keep)
        if isinstance(step, wiring_quiz.Wiring):
            return messages.QuizResult(node_tables.rewired(given.output, step.keys))
        lights = {led: (r, g, b) for led, (r, g, b) in step.lights.items()}
        await self._try(request, node_link.LightLeds(given.output, lights, step.rgbw))
        return messages.QuizQuestion(step.topic, step.text, list(step.choices))

    async def wiring(self, request: web.Request) -> ListedWiring:
        node = self._node(request)
        query = {
            key: int(text) if key != "model" and text.isdecimal() and len(text) < 10 else text
            for key, text in request.query.items()
            if text
        }
        hints = config.convert(query, messages.FileHints, None)
        content = await read_body(request, messages.MAX_WIRING_FILE_BYTES)
        file = node_link.ReadWiring(content, hints.width, hints.height, hints.model)
        return await self._ask(node, file, ListedWiring)

    async def sound(self, request: web.Request) -> None:
        await self._ask(self._node(request), node_link.Chime(), object, "sound_card")

    async def node_toml(self, request: web.Request) -> web.Response:
        node = self._node(request)
        if node.report and node.report.own_outputs:
            raise Mistake("this node has a file or flags of its own.", code="locked")
        server = self._wall.gateway.hello.join_url.removesuffix("/play")
        if node.name == LOCAL_NODE:
            server = self._local_node.server_url
        text = node_tables.as_toml(server, self._nodes.assignment(node), node.report)
        return web.Response(text=text, headers=PRIVATE)

    def _node(self, request: web.Request) -> KnownNode:
        if node := self._nodes.known.get(name := request.match_info["name"]):
            return node
        raise Mistake(f"there is no node called {name}.", code="not_found")

    def _within_locks(self, node: KnownNode, wanted: NodeSettings) -> NodeSettings:
        """A node whose outputs are fixed may still be given a sound card."""
        is_new_card = wanted.sound_card not in (None, node.settings.sound_card)
        if is_new_card and node.report and node.report.own_sound_card:
            raise Mistake("the node's own file sets this.", field="sound_card", code="locked")
        if not (reason := self._nodes.locked(node)):
            return wanted
        if wanted.output not in ((), self._nodes.assignment(node).outputs):
            raise Mistake(reason, field="output", code="locked")
        return NodeSettings(node.settings.output, wanted.sound_card)

    async def _check_wirings(self, node: KnownNode, wanted: NodeSettings) -> None:
        """Only a node can lay a wiring out. One that is away will report what is wrong."""
        for number, output in enumerate(wanted.output):
            if node.online and output not in node.settings.output:
                await self._ask(node, node_link.Check(output), object, f"output[{number}].wiring")

    async def _try(self, request: web.Request, trial: node_link.Request) -> None:
        node = self._node(request)
        if node.report and node.report.own_outputs:
            raise Mistake(self._nodes.locked(node) or "", field="output", code="locked")
        await self._ask(node, trial, object, "output")

    async def _tell_all(self, order: node_link.Request) -> None:
        links = [node.link for node in self._nodes.known.values() if node.link]
        await asyncio.gather(*(link.ask(order, object) for link in links), return_exceptions=True)

    async def _ask(
        self, node: KnownNode, question: node_link.Request, kind: type[T], field: str = ""
    ) -> T:
        """A refusal by the node is put down to `field`."""
        try:
            if node.link:
                return await node.link.ask(question, kind)
        except Mistake as mistake:
            raise Mistake(str(mistake), field=field) from None
        except NodeAway:
            pass
        raise _away(node.name)


def _route(handler: Callable[[web.Request], Awaitable[object]]) -> Handler:
    async def route(request: web.Request) -> web.Response:
        return answer(await handler(request))

    return route


async def _read_outputs(request: web.Request, kind: type[T]) -> T:
    return node_tables.parse(await read_json(request, dict[str, Any]), kind)


def _inner_url(host: str | None, port: int) -> str:
    """Where a program on this machine finds the server."""
    return own_url(LOOPBACKS.get(host or "0.0.0.0", host), port)


def _away(name: str) -> Mistake:
    reason = f"the node {name} does not answer. Check its power and the network."
    return Mistake(reason, code="unavailable")
