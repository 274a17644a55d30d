"""The routes that change one display or one supply at a time."""

from typing import Any

import msgspec
from aiohttp import web
from msgspec.structs import replace

from wallcade.nodes import messages, node_tables
from wallcade.nodes.arrangement import Arrangement
from wallcade.nodes.displays import Display, Equipment, new_id
from wallcade.nodes.nodes import Nodes
from wallcade.web.api import Routes, answer, read_json
from wallcade_shared import node_link
from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import OutputTable, WledSettings


class DisplayRoutes:
    """Each handler computes its change after its last `await`, so it never undoes another's."""

    def __init__(self, nodes: Nodes, arrangement: Arrangement) -> None:
        self._nodes = nodes
        self._arrangement = arrangement

    def routes(self) -> Routes:
        return [
            web.post("/api/setup/displays", self._add),
            web.put("/api/setup/displays/{id}", self._replace),
            web.patch("/api/setup/displays/{id}", self._change),
            web.delete("/api/setup/displays/{id}", self._remove),
            web.post("/api/setup/move", self._move),
            web.post("/api/setup/fit", self._fit),
            web.post("/api/setup/supplies", self._add_supply),
            web.patch("/api/setup/supplies/{id}", self._change_supply),
            web.delete("/api/setup/supplies/{id}", self._remove_supply),
        ]

    async def _add(self, request: web.Request) -> web.Response:
        new = await node_tables.read(request, messages.NewDisplay)
        await self._check(new.node, new.output)
        told_size = new.size if isinstance(new.output, WledSettings) else None
        display = Display(new_id(), new.node, new.output, cautious=True, told_size=told_size)
        await self._save(self._arrangement.plan().adding(display), display.id)
        return answer(messages.Added(display.id))

    async def _replace(self, request: web.Request) -> web.Response:
        output = (await node_tables.read(request, messages.OneOutput)).output
        await self._check(self._display(request).node, output)
        return await self._set_output(request, output)

    async def _change(self, request: web.Request) -> web.Response:
        keys = (await read_json(request, messages.OutputKeys)).output

        def changed() -> OutputTable:
            table: dict[str, Any] = msgspec.to_builtins(self._display(request).output) | keys
            given = {key: value for key, value in table.items() if value is not None}
            return node_tables.parse({"output": given}, messages.OneOutput).output

        await self._check(self._display(request).node, changed())
        return await self._set_output(request, changed())

    async def _remove(self, request: web.Request) -> web.Response:
        return await self._save(self._arrangement.plan().removing(request.match_info["id"]))

    async def _move(self, request: web.Request) -> web.Response:
        places = (await read_json(request, messages.Move)).places
        return await self._save(self._arrangement.plan().moving(places))

    async def _fit(self, request: web.Request) -> web.Response:
        await self._arrangement.fit()
        return answer()

    async def _add_supply(self, request: web.Request) -> web.Response:
        new = await read_json(request, messages.NewSupply)
        equipment = self._nodes.equipment.with_supply(new.amps, new.displays)
        await self._save(equipment)
        return answer(messages.Added(equipment.supplies[-1].id))

    async def _change_supply(self, request: web.Request) -> web.Response:
        amps = (await read_json(request, messages.Rating)).amps
        return await self._save(self._nodes.equipment.with_amps(request.match_info["id"], amps))

    async def _remove_supply(self, request: web.Request) -> web.Response:
        return await self._save(self._nodes.equipment.without_supply(request.match_info["id"]))

    def _display(self, request: web.Request) -> Display:
        return self._arrangement.plan().changeable(request.match_info["id"])

    async def _check(self, name: str, output: OutputTable) -> None:
        """Have the node check a wiring. An offline node reports any problem when it connects."""
        node = self._nodes.named(name)
        if reason := self._nodes.locked(node):
            raise Mistake(reason, field="node", code="locked")
        if node.online:
            await node.ask(node_link.Check(output), object, "output")
        self._nodes.named(name)  # it may have been forgotten meanwhile

    async def _set_output(self, request: web.Request, output: OutputTable) -> web.Response:
        display = replace(self._display(request), output=output)
        if not display.receiver.shares_leds(self._display(request).receiver):
            display = replace(display, mac=None)  # the owner means another WLED
        return await self._save(self._arrangement.plan().changing(display), display.id)

    async def _save(self, equipment: Equipment, changed: str | None = None) -> web.Response:
        equipment.refuse_repeats(self._nodes.equipment, {changed: "output"} if changed else {})
        self._nodes.equip(equipment)
        await self._arrangement.follow()
        return answer()
