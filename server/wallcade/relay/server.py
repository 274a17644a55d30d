"""Puts `wallcade relay` together."""

import asyncio
from collections.abc import Callable

from aiohttp import web

from wallcade.relay.relay_handler import RelayHandler
from wallcade.relay.replay_copies import ReplayCopies
from wallcade.replays.clips import Kind
from wallcade.replays.round_route import round_route
from wallcade.scores.leaderboard_routes import leaderboard_routes
from wallcade.slides.feature import logo_route
from wallcade.web import addresses, pages
from wallcade.web.api import add_public
from wallcade.web.app import spectator_app
from wallcade.web.lifetime import run_until_stopped
from wallcade.web.metrics import registry_for
from wallcade_shared.mistakes import Mistake


async def relay(
    url: str,
    host: str | None,
    port: int,
    max_connections: int,
    phone_megabits: float,
    on_ready: Callable[[str], None],
) -> None:
    source = RelayHandler(url, max_connections, phone_megabits)
    replays = ReplayCopies(url)
    play_page = pages.page("play", without="to-camera")
    listener = addresses.listen(host, port)

    def join_url() -> str:
        if source.source is None:
            raise Mistake("there is no word from the wall yet.", code="unavailable")
        return source.hello.join_url

    async def play(request: web.Request) -> web.StreamResponse:
        if not source.takes_players:
            raise web.HTTPFound(join_url())
        return await play_page(request)

    async def camera(request: web.Request) -> web.Response:
        """The camera view is served only by the wall, but a poster's code may lead here."""
        raise web.HTTPFound("play")

    async def replay(round_id: str, kind: Kind) -> bytes:
        if source.is_stale:
            raise Mistake("there is no word from the wall.", code="unavailable")
        if not source.takes_players:
            raise Mistake("this relay has no replays.", code="not_found")
        return await replays.get(round_id, kind)

    async def work() -> None:
        await asyncio.gather(source.run(), replays.run())

    registry = registry_for(source.fanout)
    app = spectator_app(source.sockets, source.sounds, join_url, lambda: True, registry)
    app[pages.GAME_TRANSLATIONS] = lambda: source.translations
    add_public(app, [web.get("/play", play), web.get("/ar", camera), round_route(replay)])
    add_public(app, [logo_route(lambda: source.logo), *leaderboard_routes(source.best)])
    own_url = addresses.own_url(*listener.getsockname()[:2])
    await run_until_stopped(
        app, source.sockets, {listener: None}, work(), lambda: on_ready(own_url)
    )
