"""Has the wall obey the owner's rulings, and serves the routes by which they are made."""

from typing import Any

from aiohttp import web

from wallcade.feature import Feature
from wallcade.moderation.messages import Delete, ModerationState, Remove, Unname, VisitorQuery
from wallcade.moderation.rulings import Rulings
from wallcade.wall.live_wall import LiveWall
from wallcade.web.api import NUMBER, Routes, answer, read_json, read_query

ACTIONS: Any = Remove | Unname | Delete


class Moderation(Feature):
    def __init__(self, wall: LiveWall) -> None:
        self.rulings = rulings = Rulings(wall)
        wall.gateway.visitor_arrived.subscribe(rulings.greet)
        wall.gateway.checks.append(rulings.check)
        wall.ticked.subscribe(lambda result: rulings.vet(result.renamed))

    def routes(self) -> Routes:
        return [
            web.get("/api/visitors", self._visitors),
            web.get("/api/visitors/{key}", self._scores_of),
            web.get("/api/moderation", self._list),
            web.post("/api/moderation", self._act),
            web.delete(f"/api/moderation/{NUMBER}", self._undo),
        ]

    def state(self) -> ModerationState:
        return ModerationState(self.rulings.rulings)

    async def _visitors(self, request: web.Request) -> web.Response:
        query = read_query(request, VisitorQuery)
        return answer((await self.rulings.find(query.name))[: query.limit])

    async def _scores_of(self, request: web.Request) -> web.Response:
        return answer(await self.rulings.scores_of(request.match_info["key"]))

    async def _list(self, request: web.Request) -> web.Response:
        return answer(self.rulings.rulings[::-1])

    async def _act(self, request: web.Request) -> web.Response:
        return answer(await self.rulings.act(await read_json(request, ACTIONS)))

    async def _undo(self, request: web.Request) -> web.Response:
        await self.rulings.undo(int(request.match_info["number"]))
        return answer()
