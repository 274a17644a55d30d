"""Puts `wallcade relay` together."""

from collections.abc import Callable

from aiohttp import web

from wallcade.relay.relay_handler import RelayHandler
from wallcade.scores.leaderboard_routes import leaderboard_routes
from wallcade.slides.feature import logo_route
from wallcade.web import addresses
from wallcade.web.api import add_public
from wallcade.web.app import spectator_app
from wallcade.web.lifetime import run_until_stopped
from wallcade.web.metrics import registry_for
from wallcade_shared.mistakes import Mistake


async def relay(
    url: str, host: str | None, port: int, max_connections: int, on_ready: Callable[[str], None]
) -> None:
    source = RelayHandler(url, max_connections)
    listener = addresses.listen(host, port)

    def join_url() -> str:
        if source.source is None:
            raise Mistake("there is no word from the wall yet.", code="unavailable")
        return source.hello.join_url

    async def to_the_wall(request: web.Request) -> web.Response:
        raise web.HTTPFound(join_url())

    registry = registry_for(source.fanout)
    app = spectator_app(source.sockets, source.sounds, join_url, lambda: True, registry)
    add_public(app, [web.get("/play", to_the_wall), logo_route(lambda: source.logo)])
    add_public(app, leaderboard_routes(source.best))
    own_url = addresses.own_url(*listener.getsockname()[:2])
    await run_until_stopped(
        app, source.sockets, {listener: None}, source.run(), lambda: on_ready(own_url)
    )
