"""The route at which a round's players get its replay, from a server or from a relay."""

from collections.abc import Awaitable, Callable

from aiohttp import web

from wallcade.replays.clips import Kind
from wallcade.web.api import PRIVATE

ENDING = r"{gif:(\.gif)?}"

RenderRound = Callable[[str, Kind], Awaitable[bytes]]  # by the round's id; it may raise Mistake


def round_route(render: RenderRound) -> web.RouteDef:
    async def get(request: web.Request) -> web.Response:
        kind = kind_asked_for(request)
        return replay_response(kind, await render(request.match_info["round_id"], kind))

    return web.get(f"/replays/{{round_id:[0-9a-f]+}}{ENDING}", get)


def kind_asked_for(request: web.Request) -> Kind:
    if request.match_info["gif"]:
        return "gif"
    return "clip of changes" if request.query.get("changes") == "true" else "clip"


def replay_response(kind: Kind, content: bytes) -> web.Response:
    content_type = "image/gif" if kind == "gif" else "application/msgpack"
    return web.Response(body=content, content_type=content_type, headers=PRIVATE)
