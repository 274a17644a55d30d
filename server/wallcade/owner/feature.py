"""The owner's one way in and one way out: it guards every private route, and streams the state."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Any

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler
from msgspec.structs import asdict
from prometheus_client import CollectorRegistry

from wallcade.data.keys import load_key
from wallcade.feature import Feature, Finding
from wallcade.owner.health import Health
from wallcade.owner.health_checks import wall_problems
from wallcade.owner.messages import Key, SignInCode, SignInLink
from wallcade.owner.metrics import Metrics
from wallcade.owner.recent_errors import RecentErrors
from wallcade.owner.sign_in import SignIn
from wallcade.owner.status import wall_status
from wallcade.owner.stream import StateStream
from wallcade.owner.wall_routes import WallRoutes
from wallcade.transport.keyring import Keyring
from wallcade.wall.live_wall import LiveWall
from wallcade.web import pages
from wallcade.web.api import OWNER_GUARD, Routes, answer, read_json
from wallcade.web.https import Https
from wallcade_shared.mistakes import Mistake

MAX_CODE_BODY_BYTES = 1000  # anyone may send one


class Owner(Feature):
    """It gathers the state and the problems of the `others`."""

    def __init__(
        self,
        wall: LiveWall,
        others: Sequence[Feature],
        https: Https,
        errors: RecentErrors,
        registry: CollectorRegistry,
    ) -> None:
        key = load_key("operator", wall.data)
        self._wall = wall
        self._others = tuple(others)
        self._errors = errors
        self._keyring = Keyring("operator", key)
        self._metrics = Metrics(wall, registry)
        self._stream = StateStream(self.whole_state, self._keyring.check)
        self.sign_in = SignIn(key, wall.data)
        self.health = Health(wall.clock, [feature.problems for feature in (self, *others)])
        self.registry = registry
        registry.register(self.health)
        wall.gateway.roles["operator"] = self._stream

    def routes(self) -> Routes:
        return [
            *WallRoutes(self._wall, self.whole_state).routes(),
            web.post("/api/setup/links", self._new_link),
        ]

    def public_routes(self) -> Routes:
        return [
            *(web.get(f"/{name}", pages.page(name)) for name in pages.OWNERS_PAGES),
            web.post("/api/setup/sign-in", self._sign_in),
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
        parts = [wall_status(self._wall, self.health.problems(), tick, errors)]
        return {
            name: value
            for part in (*parts, *(feature.state() for feature in self._others))
            if part
            for name, value in asdict(part).items()
        }

    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """A command is answered once what it has changed is on the disk."""
        scheme, _, key = request.headers.get(hdrs.AUTHORIZATION, "").partition(" ")
        if scheme.lower() != "bearer":
            reason = "send the header `Authorization: Bearer OPERATOR_KEY`."
            raise Mistake(reason, code="unauthorized")
        await self._keyring.check(key, request.remote or "")
        async with self._wall.data.confirming():
            response = await handler(request)
            if request.method != hdrs.METH_GET:
                self._stream.send_soon()
        return response

    async def _sign_in(self, request: web.Request) -> web.Response:
        code = (await read_json(request, SignInCode, MAX_CODE_BODY_BYTES)).code
        key = self.sign_in.redeem(code) or ""
        try:  # a code is a guess at the key, so it is slowed and logged like one
            await self._keyring.check(key, request.remote or "")
        except Mistake:
            reason = "this link has been used. Give the operator's key, or get a new link."
            raise Mistake(reason, field="code", code="unauthorized") from None
        return answer(Key(key))

    async def _new_link(self, request: web.Request) -> web.Response:
        return answer(SignInLink(self.sign_in.link(self._wall.join_url.removesuffix("/play"))))
