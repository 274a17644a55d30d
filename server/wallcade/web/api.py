"""What all routes share: access control, reading bodies and queries, and error responses.

A route needs the owner's key unless it was added with `add_public`. A handler refuses a request by
raising `Mistake`.
"""

import asyncio
from codecs import BOM_UTF8
from http import HTTPStatus
from typing import TypeVar

import msgspec
from aiohttp import hdrs, web
from aiohttp.typedefs import Handler, Middleware

from wallcade_shared import config
from wallcade_shared.mistakes import Code, Mistake
from wallcade_shared.protocol import Refused

MAX_BODY_BYTES = 2_000_000
SILENCE_S = 30.0  # the longest wait for a request, and for each piece of its body
MAX_FIELD_CHARS, MAX_REASON_CHARS = 100, 2000  # both may quote the request
PRIVATE = {"Cache-Control": "no-store"}
FRESH = {"Cache-Control": "no-cache"}
NUMBER = r"{number:\d{1,15}}"  # a pattern for a route's path
STATUSES: dict[Code, HTTPStatus] = {
    "invalid": HTTPStatus.BAD_REQUEST,
    "unauthorized": HTTPStatus.UNAUTHORIZED,
    "not_found": HTTPStatus.NOT_FOUND,
    "wrong_method": HTTPStatus.METHOD_NOT_ALLOWED,
    "locked": HTTPStatus.CONFLICT,
    "not_now": HTTPStatus.CONFLICT,
    "too_large": HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    "busy": HTTPStatus.TOO_MANY_REQUESTS,
    "unavailable": HTTPStatus.SERVICE_UNAVAILABLE,
    "not_stored": HTTPStatus.INSUFFICIENT_STORAGE,
}

PUBLIC_ROUTES = web.AppKey("public_routes", set[web.AbstractRoute])
# The middleware that checks every route that is not public. An application without it refuses them
# all.
OWNER_GUARD = web.AppKey[Middleware]("owner_guard")

Routes = list[web.AbstractRouteDef]

T = TypeVar("T")


def add_public(app: web.Application, routes: Routes) -> None:
    before = set(app.router.routes())
    # Its return value omits the HEAD route that comes with each GET, so compare the router's routes
    # instead.
    app.add_routes(routes)
    app[PUBLIC_ROUTES].update(set(app.router.routes()) - before)


@web.middleware
async def guard_and_refuse(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        if unknown := request.match_info.http_exception:
            return _no_route(request, unknown)
        if request.match_info.route in request.app[PUBLIC_ROUTES]:
            return await handler(request)
        if guard := request.app.get(OWNER_GUARD):
            return await guard(request, handler)
        raise Mistake("nobody can sign in here.", code="unauthorized")
    except Mistake as mistake:
        return _error_response(mistake)
    except web.HTTPBadRequest as error:  # raised by aiohttp, as for a bad WebSocket upgrade
        return _error_response(Mistake(" ".join((error.text or error.reason).split())))


def download_headers(file_name: str) -> dict[str, str]:
    return {**PRIVATE, hdrs.CONTENT_DISPOSITION: f'attachment; filename="{file_name}"'}


def answer(body: object = None, status: int = HTTPStatus.OK) -> web.Response:
    """Make a JSON response from a struct or plain values. With no body, it is `{}`."""
    content = msgspec.json.encode({} if body is None else body)
    return web.Response(
        body=content, status=status, content_type="application/json", headers=PRIVATE
    )


async def read_body(request: web.Request, max_bytes: int = MAX_BODY_BYTES) -> bytes:
    """Return the request's body. Raises Mistake, which gives status 413, if it is too large."""
    chunks, size = [], 0
    too_large = (request.content_length or 0) > max_bytes
    while not too_large and (chunk := await _next_piece(request)):
        chunks.append(chunk)
        size += len(chunk)
        too_large = size > max_bytes
    if too_large:
        reason = f"larger than the limit of {max_bytes / 1e6:g} MB."
        raise Mistake(reason, code="too_large")
    if size > MAX_BODY_BYTES:  # copying a photo in the event loop would delay a tick
        return await asyncio.to_thread(b"".join, chunks)
    return b"".join(chunks)


async def read_json(request: web.Request, kind: type[T], max_bytes: int = MAX_BODY_BYTES) -> T:
    """Parse the body as this type, or raise Mistake with the field at fault.

    Fields of type `Path` are never accepted, so a request cannot name a file on the server.
    """
    body = await read_body(request, max_bytes)
    try:
        return config.convert(msgspec.json.decode(body.removeprefix(BOM_UTF8)), kind, None)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Mistake(f"the body is not JSON in UTF-8 ({error}).") from None
    except RecursionError:
        raise Mistake("the body is nested too deeply.") from None


def read_query(request: web.Request, kind: type[T]) -> T:
    """Parse the query as this type. An empty value, as a form sends, counts as not given."""
    given = {key: value for key, value in request.query.items() if value}
    for key, value in given.items():
        try:
            config.convert({key: value}, kind, None, strict=False)
        except Mistake as mistake:
            raise Mistake(mistake.reason, field=key) from None
    return msgspec.convert(given, kind, strict=False)


async def _next_piece(request: web.Request) -> bytes:
    try:
        async with asyncio.timeout(SILENCE_S):
            return await request.content.readany()
    except TimeoutError:
        raise Mistake(f"nothing more of the body has come for {SILENCE_S:g} seconds.") from None


def _no_route(request: web.Request, unknown: web.HTTPException) -> web.Response:
    reason = f"the wall has no route {request.method} {request.path}."
    allowed = unknown.headers.get(hdrs.ALLOW)
    response = _error_response(Mistake(reason, code="wrong_method" if allowed else "not_found"))
    response.headers[hdrs.ALLOW] = allowed or ""
    return response


def _error_response(mistake: Mistake) -> web.Response:
    reason, field = mistake.on_page[:MAX_REASON_CHARS], mistake.field[:MAX_FIELD_CHARS]
    response = answer(Refused(reason, mistake.code, field), STATUSES[mistake.code])
    if mistake.code == "unauthorized":
        response.headers[hdrs.WWW_AUTHENTICATE] = "Bearer"
    return response
