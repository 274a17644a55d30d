"""Guards every private route, and streams the owner's state to their pages."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Any

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler
from msgspec.structs import asdict
from prometheus_client import CollectorRegistry

from wallcade.feature import Feature, Finding
from wallcade.owner.access import Access
from wallcade.owner.health import Health
from wallcade.owner.health_checks import wall_problems
from wallcade.owner.metrics import Metrics
from wallcade.owner.recent_errors import RecentErrors
from wallcade.owner.status import wall_status
from wallcade.owner.stream import StateStream
from wallcade.owner.wall_routes import WallRoutes
from wallcade.wall.commands import RoundCommands
from wallcade.wall.live_wall import LiveWall
from wallcade.web import pages
from wallcade.web.api import OWNER_GUARD, Routes
from wallcade.web.https import Https


class Owner(Feature):
    """Collects the state and the problems of the other features, and serves them to the owner."""

    def __init__(
        self,
        wall: LiveWall,
        rounds: RoundCommands,
        others: Sequence[Feature],
        https: Https,
        errors: RecentErrors,
        registry: CollectorRegistry,
    ) -> None:
        self._wall = wall
        self._rounds = rounds
        self._others = tuple(others)
        self._errors = errors
        self._commands = 0
        self.access = Access(wall, https)
        self._metrics = Metrics(wall, registry)
        self._stream = StateStream(self.whole_state, self.access)
        self.health = Health(wall.clock, [feature.problems for feature in (self, *others)])
        self.registry = registry
        registry.register(self.health)
        wall.gateway.roles["operator"] = self._stream

    def routes(self) -> Routes:
        return [
            *WallRoutes(self._wall, self._rounds, self.whole_state).routes(),
            *self.access.routes(),
        ]

    def public_routes(self) -> Routes:
        return [
            *(web.get(f"/{name}", pages.page(name)) for name in pages.OWNERS_PAGES),
            *self.access.public_routes(),
        ]

    def problems(self) -> Iterable[Finding]:
        return wall_problems(self._wall, self._metrics.tick_status())

    def mount(self, app: web.Application) -> None:
        super().mount(app)
        app[OWNER_GUARD] = self._guard

    async def run(self) -> None:
        await asyncio.gather(self.health.run(), self._stream.run())

    def whole_state(self) -> dict[str, Any]:
        tick, errors = self._metrics.tick_status(), self._errors.listing()
        parts = [wall_status(self._wall, self.health.problems(), tick, errors, self._commands)]
        return {
            name: value
            for part in (*parts, *(feature.state() for feature in self._others))
            if part
            for name, value in asdict(part).items()
        }

    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Check that a request is the owner's, and answer only when its changes are on the disk."""
        await self.access.check_request(request)
        async with self._wall.data.confirming():
            response = await handler(request)
        if request.method != hdrs.METH_GET:
            self._commands += 1
            self._stream.send_soon()
        return response
