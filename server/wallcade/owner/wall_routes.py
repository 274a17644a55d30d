"""The routes for the wall itself: its state, its settings, its clock and what is playing."""

import asyncio
from collections.abc import Callable
from typing import Any

from aiohttp import web

from wallcade.owner.messages import Change, NodePresence, Playing, Time, WallStatus
from wallcade.owner.stream import State
from wallcade.runner import catalog
from wallcade.settings.export import as_toml
from wallcade.settings.live import as_table
from wallcade.wall.clock import stamp
from wallcade.wall.commands import RoundCommands
from wallcade.wall.live_wall import LiveWall
from wallcade.web.api import PRIVATE, Routes, answer, read_json
from wallcade_shared.mistakes import Mistake


class WallRoutes:
    def __init__(self, wall: LiveWall, commands: RoundCommands, state: Callable[[], State]) -> None:
        self._wall = wall
        self._state = state
        self._commands = commands

    def routes(self) -> Routes:
        return [
            web.get("/api/state", self._whole_state),
            web.get("/api/status", self._status),
            web.put("/api/time", self._set_time),
            web.get("/api/settings", self._settings),
            web.patch("/api/settings", self._change_settings),
            web.get("/api/setup/wall.toml", self._wall_toml),
            web.get("/api/games", self._games),
            web.get("/api/playing", self._playing),
            web.post("/api/playing", self._change_playing),
            web.delete("/api/saved/{game}", self._wipe),
        ]

    async def _whole_state(self, request: web.Request) -> web.Response:
        return answer(self._state())

    async def _status(self, request: web.Request) -> web.Response:
        wall, state = self._wall, self._state()
        status = WallStatus(
            problems=[f"{problem.text} {problem.since}." for problem in state["problems"]],
            open=wall.clock.opens() is None,
            opens=wall.clock.opens(),
            time=stamp(wall.clock.now()),
            game=wall.game,
            phase=wall.show.phase if wall.show else "attract",
            playing=state["playing"],
            waiting=state["waiting"],
            nodes=[NodePresence(node.name, node.online) for node in state.get("nodes", ())],
        )
        return answer(status)

    async def _set_time(self, request: web.Request) -> web.Response:
        self._wall.clock.set((await read_json(request, Time)).time)
        return await self._status(request)

    async def _settings(self, request: web.Request) -> web.Response:
        return answer(as_table(self._wall.settings.current))

    async def _change_settings(self, request: web.Request) -> web.Response:
        changes = await read_json(request, dict[str, Any])
        was = changes.pop("was", {})
        if not isinstance(was, dict):
            raise Mistake("give the settings as you last read them, in an object.", field="was")
        await self._wall.change_settings(changes, was)
        return await self._settings(request)

    async def _wall_toml(self, request: web.Request) -> web.Response:
        return web.Response(text=as_toml(self._wall.settings.current), headers=PRIVATE)

    async def _games(self, request: web.Request) -> web.Response:
        return answer(list(await asyncio.to_thread(catalog.known, self._wall.settings.current)))

    async def _playing(self, request: web.Request) -> web.Response:
        current = self._wall.rounds.current
        return answer(Playing(current.number, current.game, self._state().get("replay")))

    async def _change_playing(self, request: web.Request) -> web.Response:
        match await read_json(request, Change):
            case Change(skip=int(number), pick=None, action=None):
                self._commands.skip(number)
            case Change(skip=None, pick=str(game), action=None):
                await self._commands.pick(game)
            case Change(skip=None, pick=None, action=str(action)):
                self._commands.act(action)
            case _:
                raise Mistake("give one of `skip`, `pick` and `action`.", field="skip")
        return answer()

    async def _wipe(self, request: web.Request) -> web.Response:
        self._commands.wipe(request.match_info["game"])
        return answer()
