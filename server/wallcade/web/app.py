"""The application that a server, a relay and `wallcade replay` all start from."""

import io
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path

import segno
from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, generate_latest

from wallcade.runner.sound_library import CONTENT_TYPES
from wallcade.transport.sockets import SocketServer
from wallcade.web.api import FRESH, PUBLIC_ROUTES, add_public, guard_and_refuse
from wallcade.web.https import add_scheme_header
from wallcade.web.pages import page, static_file
from wallcade_shared.mistakes import Mistake

FOREVER = {"Cache-Control": "public, max-age=31536000, immutable"}
_normalize_path = web.normalize_path_middleware(append_slash=False, remove_slash=True)


@web.middleware
async def without_slash(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Redirect /play/ to /play. The address is relative, so it also works under a proxy's path."""
    try:
        return await _normalize_path(request, handler)
    except web.HTTPPermanentRedirect as redirect:
        to_root = "./" + "../" * (request.rel_url.raw_path.count("/") - 1)
        raise web.HTTPPermanentRedirect(to_root + str(redirect.location).lstrip("/")) from None


@lru_cache(maxsize=4)  # a code takes several milliseconds to make
def qr_svg(text: str) -> bytes:
    svg = io.BytesIO()
    segno.make(text, micro=False).save(svg, kind="svg", omitsize=True, light="#fff", border=3)
    return svg.getvalue()


def spectator_app(
    sockets: SocketServer,
    sounds: Mapping[str, bytes],
    join_url: Callable[[], str],
    healthy: Callable[[], bool],
    registry: CollectorRegistry,
) -> web.Application:
    """Build an application with all the routes that a spectator needs."""

    async def health(request: web.Request) -> web.Response:
        if not healthy():
            raise Mistake("the tick loop is stuck.", code="unavailable")
        return web.Response(text="ok\n")

    async def qr(request: web.Request) -> web.Response:
        return web.Response(body=qr_svg(join_url()), content_type="image/svg+xml", headers=FRESH)

    async def sound(request: web.Request) -> web.Response:
        name = request.match_info["name"]
        if name not in sounds:
            raise Mistake("there is no such sound.", code="not_found")
        kind = CONTENT_TYPES.get(Path(name).suffix)
        return web.Response(body=sounds[name], content_type=kind, headers=FOREVER)

    async def metrics(request: web.Request) -> web.Response:
        headers = {"Content-Type": CONTENT_TYPE_PLAIN_0_0_4}
        return web.Response(body=generate_latest(registry), headers=headers)

    app = web.Application(middlewares=[without_slash, guard_and_refuse, add_scheme_header])
    app[PUBLIC_ROUTES] = set()
    add_public(
        app,
        [
            web.get("/socket.io/", sockets.handle),
            web.get("/", page("watch")),
            web.get("/healthz", health),
            web.get("/metrics", metrics),
            web.get("/qr.svg", qr),
            web.get("/sounds/{name}", sound),
            web.get("/static/{name}", static_file),
        ],
    )
    return app
