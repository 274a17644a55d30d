"""The routes by which the owner sets nodes up."""

from collections.abc import Awaitable, Callable
from functools import partial

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec.structs import replace

from wallcade.nodes import messages, node_tables, wiring_quiz
from wallcade.nodes.arrangement import Arrangement
from wallcade.nodes.connections import NodeConnections
from wallcade.nodes.displays import Display, new_id
from wallcade.nodes.known_node import KnownNode, no_answer
from wallcade.nodes.local_node import LocalNode
from wallcade.nodes.messages import LOCAL_NODE, NodeSettings
from wallcade.nodes.nodes import Nodes
from wallcade.nodes.patterns import Patterns
from wallcade.wall.live_wall import LiveWall
from wallcade.web.api import PRIVATE, Routes, answer, read_body, read_json, read_query
from wallcade_shared import node_link
from wallcade_shared.mistakes import Mistake
from wallcade_shared.node_reports import Found, ListedWiring
from wallcade_shared.outputs import OutputTable, StripSettings


class NodeRoutes:
    """The routes for nodes. Each handler returns its response's body, or raises Mistake."""

    def __init__(
        self,
        wall: LiveWall,
        nodes: Nodes,
        connections: NodeConnections,
        local_node: LocalNode,
        arrangement: Arrangement,
    ) -> None:
        self._wall = wall
        self._nodes = nodes
        self._connections = connections
        self._local_node = local_node
        self._arrangement = arrangement
        self._patterns = Patterns(nodes, wall.gateway)

    def routes(self) -> Routes:
        node = "/api/setup/nodes/{name}"
        return [
            web.put("/api/nodes/{name}", _route(self.put_node)),
            web.delete("/api/nodes/{name}", _route(self.forget_node)),
            web.post("/api/setup/admit", _route(self.pair)),
            web.post("/api/setup/start", _route(self.start)),
            web.post("/api/setup/done", _route(self.done)),
            web.post("/api/setup/card", _route(self.card)),
            web.post("/api/setup/resume", _route(self.resume)),
            web.post(f"{node}/search", _route(self.search)),
            web.post(f"{node}/identify", _route(self.identify)),
            web.post(f"{node}/card", _route(self.output_card)),
            web.post(f"{node}/quiz", _route(self.quiz)),
            web.post(f"{node}/wiring", _route(self.wiring)),
            web.post(f"{node}/sound", _route(self.sound)),
            web.put(f"{node}/sound", _route(self.choose_sound)),
            web.get(f"{node}/node.toml", self.node_toml),
        ]

    async def put_node(self, request: web.Request) -> NodeSettings:
        name, wanted = request.match_info["name"], await node_tables.read(request, NodeSettings)
        is_locked = False
        if node := self._nodes.known.get(name):
            self._check_locks(node, wanted)
            if not (is_locked := bool(self._nodes.locked(node))):
                await self._check_wirings(node, wanted)
        equipment = before = self._nodes.equipment
        if not is_locked:
            equipment = before.with_outputs(name, wanted.output)
            fields = {each.id: f"output[{n}]" for n, each in enumerate(equipment.on(name))}
            equipment.refuse_repeats(before, fields)
        self._nodes.choose(name, wanted.sound_card, equipment)
        await self._arrangement.follow()
        return NodeSettings(tuple(map(equipment.limited, equipment.on(name))), wanted.sound_card)

    async def forget_node(self, request: web.Request) -> None:
        self._connections.forget(self._node(request))
        await self._arrangement.follow()

    def setup_state(self) -> messages.SetupState:
        wall, nodes = self._wall, self._nodes
        titles, plan = wall.supervisor.session.titles, self._arrangement.plan()
        return messages.SetupState(
            new=nodes.is_new,
            width=wall.settings.current.wall.width,
            height=wall.settings.current.wall.height,
            size_from=self._arrangement.size_from,
            displays=plan.displays(),
            supplies=plan.supplies(),
            nodes=[nodes.state(node) for node in nodes.known.values()],
            waiting_nodes=self._connections.waiting,
            server_url=wall.server_url,
            patterns_revision=self._patterns.revision,
            displaced_pages=sorted(self._patterns.displaced),
            locked=wall.settings.locked,
            games=[messages.GameName(game, title) for game, title in titles.items()],
        )

    async def start(self, request: web.Request) -> messages.SetupState:
        await self._local_node.start()
        if not self._nodes.local.online:
            raise no_answer(LOCAL_NODE)
        return self.setup_state()

    async def done(self, request: web.Request) -> None:
        self._nodes.finish_setup()
        await self._patterns.end()

    async def pair(self, request: web.Request) -> None:
        self._connections.pair((await read_json(request, messages.Code)).code)

    async def card(self, request: web.Request) -> messages.CardShown:
        return messages.CardShown(await self._patterns.show_card(_page(request)))

    async def resume(self, request: web.Request) -> None:
        await self._patterns.end(_page(request))

    async def search(self, request: web.Request) -> messages.SearchResult:
        host = (await read_json(request, messages.Search)).host
        found = await self._node(request).ask(node_link.Search(host), list[Found], "host")
        return messages.SearchResult(found)

    async def identify(self, request: web.Request) -> None:
        output = (await node_tables.read(request, messages.OneOutput)).output
        await self._try(request, node_link.Identify, output)

    async def output_card(self, request: web.Request) -> None:
        output = (await node_tables.read(request, messages.OneOutput)).output
        await self._try(request, node_link.ShowCard, output)

    async def quiz(self, request: web.Request) -> messages.QuizStep:
        given = await node_tables.read(request, messages.QuizAnswers)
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
        pattern = partial(node_link.LightLeds, lights=lights, rgbw=step.rgbw)
        await self._try(request, pattern, given.output, max(lights, default=0) + 1)
        return messages.QuizQuestion(step.topic, step.text, list(step.choices))

    async def wiring(self, request: web.Request) -> ListedWiring:
        node = self._node(request)
        hints = read_query(request, messages.FileHints)
        content = await read_body(request, messages.MAX_WIRING_FILE_BYTES)
        file = node_link.ReadWiring(content, hints.width, hints.height, hints.model)
        return await node.ask(file, ListedWiring, "file")

    async def sound(self, request: web.Request) -> None:
        await self._node(request).ask(node_link.Chime(), object, "sound_card")

    async def choose_sound(self, request: web.Request) -> None:
        sound_card = (await read_json(request, messages.SoundChoice)).sound_card
        self._check_locks(node := self._node(request), NodeSettings((), sound_card))
        self._nodes.choose(node.name, sound_card, self._nodes.equipment)

    async def node_toml(self, request: web.Request) -> web.Response:
        node = self._node(request)
        if node.report and node.report.own_outputs:
            raise Mistake("this node has a file or flags of its own.", code="locked")
        server = self._wall.server_url
        if node.name == LOCAL_NODE:
            server = self._local_node.server_url
        text = node_tables.as_toml(server, self._nodes.assignment(node), node.report)
        return web.Response(text=text, headers=PRIVATE)

    def _node(self, request: web.Request) -> KnownNode:
        return self._nodes.named(request.match_info["name"])

    def _check_locks(self, node: KnownNode, wanted: NodeSettings) -> None:
        """Refuse changes to what is locked.

        A node with fixed outputs can still be given a sound card.
        """
        is_new_card = wanted.sound_card not in (None, self._nodes.sound_card(node))
        if is_new_card and node.report and node.report.own_sound_card:
            raise Mistake(
                "the node's own file sets this. Change it there.", field="sound_card", code="locked"
            )
        reason = self._nodes.locked(node)
        if reason and wanted.output not in ((), self._nodes.assignment(node).outputs):
            raise Mistake(reason, field="output", code="locked")

    async def _check_wirings(self, node: KnownNode, wanted: NodeSettings) -> None:
        """Have the node check new wirings. An offline node reports any problem when it connects."""
        for number, output in enumerate(wanted.output):
            if node.online and output not in self._nodes.assignment(node).outputs:
                await node.ask(node_link.Check(output), object, f"output[{number}]")

    async def _try(
        self,
        request: web.Request,
        pattern: Callable[[OutputTable], node_link.Request],
        output: OutputTable,
        leds: int = 0,
    ) -> None:
        node = self._node(request)
        if node.report and node.report.own_outputs:
            raise Mistake(self._nodes.locked(node) or "", field="output", code="locked")
        limit = self._nodes.equipment.trial_limit(Display(new_id(), node.name, output), leds)
        limited = replace(output, max_milliamps=limit)
        await self._patterns.show(node, pattern(limited), _page(request))


def _page(request: web.Request) -> str | None:
    return request.query.get("page") or None


def _route(handler: Callable[[web.Request], Awaitable[object]]) -> Handler:
    async def route(request: web.Request) -> web.Response:
        return answer(await handler(request))

    return route
