"""Applies the owner's rulings to the wall, and serves the routes that make and undo them."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from aiohttp import web

from wallcade.feature import Feature, Finding
from wallcade.moderation.actions import Actions
from wallcade.moderation.directory import Directory
from wallcade.moderation.messages import (
    Delete,
    Erase,
    ModerationState,
    Remove,
    Unname,
    VisitorQuery,
)
from wallcade.moderation.rulings import Rulings
from wallcade.wall.live_wall import LiveWall
from wallcade.web.api import NUMBER, Routes, answer, read_json, read_query
from wallcade_shared.mistakes import Mistake

ACTIONS: Any = Remove | Unname | Delete | Erase
RETRY_S = 30.0
RULINGS_LOST = (
    "The list of who was removed is damaged, so all chosen names are hidden. Under People, remove "
    "again whoever should stay off, and then undo \u201cHid all chosen names\u201d."
)


class Moderation(Feature):
    def __init__(self, wall: LiveWall) -> None:
        self._wall = wall
        self.rulings = Rulings(wall)
        self.directory = Directory(wall)
        self.actions = Actions(wall, self.rulings, self.directory)

    def routes(self) -> Routes:
        return [
            web.get("/api/visitors", self._visitors),
            web.get("/api/visitors/{key}", self._scores_of),
            web.get("/api/moderation", self._list),
            web.post("/api/moderation", self._act),
            web.delete(f"/api/moderation/{NUMBER}", self._undo),
        ]

    def state(self) -> ModerationState:
        return ModerationState(self.rulings.standing, self.rulings.revision)

    def problems(self) -> Iterable[Finding]:
        if self._wall.censor.hides_all_names:
            yield Finding("disk", "rulings", RULINGS_LOST)
        if failure := self.actions.eraser.failure:
            text = f"A visitor is hidden, but has not been erased yet: {failure}"
            yield Finding("disk", "erasure", text)

    async def run(self) -> None:
        """Retry work that a restart or a disk failure has interrupted."""
        while True:
            await self.actions.note_namesakes()
            with suppress(Mistake):  # it is listed as a problem
                await self.actions.eraser.finish_all()
            await asyncio.sleep(RETRY_S)

    async def _visitors(self, request: web.Request) -> web.Response:
        query = read_query(request, VisitorQuery)
        return answer(await self.directory.find(query.name, query.limit))

    async def _scores_of(self, request: web.Request) -> web.Response:
        return answer(await self.directory.scores_of(request.match_info["key"]))

    async def _list(self, request: web.Request) -> web.Response:
        return answer(self.rulings.standing[::-1])

    async def _act(self, request: web.Request) -> web.Response:
        return answer(await self.actions.act(await read_json(request, ACTIONS)))

    async def _undo(self, request: web.Request) -> web.Response:
        await self.actions.undo(int(request.match_info["number"]))
        return answer()
