"""Walks the router: who may call each route, and the form of its refusals."""

import re
from typing import get_args

from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from tests.support.harness import SLIDER
from tests.support.local_wall import local_wall
from tests.support.owner import OWNER, owned_wall
from tests.support.skipping_clock import on_skipping_clock
from wallcade.web.api import answer
from wallcade_shared.mistakes import Code

PUBLIC = {
    "GET /",
    "GET /play",
    "GET /ar",
    "GET /operator",
    "GET /setup",
    "GET /sign",
    "GET /static/{name}",
    "GET /sounds/{name}",
    "GET /qr.svg",
    "GET /logo.png",
    "GET /socket.io/",
    "GET /healthz",
    "GET /metrics",
    "GET /ar/target.json",
    "GET /ar/target.jpg",
    "GET /ar/qr.svg",
    "GET /api/scores",
    "GET /api/leaders",
    "GET /api/sign-in",
    "GET /replays/{round_id}{gif}",
    "GET /generate_204",
    "GET /gen_204",
    "GET /hotspot-detect.html",
    "GET /library/test/success.html",
    "GET /connecttest.txt",
    "GET /ncsi.txt",
    "GET /canonical.html",
    "GET /success.txt",
    "POST /api/sign-in",
    "POST /ar/tickets",
    "DELETE /ar/tickets/{ticket}",
}


def routes(app):
    """The name of each route, its method, and a path that leads to it."""
    for route in app.router.routes():
        pattern = route.resource.canonical
        name = f"{route.method.replace('HEAD', 'GET')} {pattern}"
        yield name, route.method, re.sub(r"\{\w+\}", "1", pattern.replace("{gif}", ""))


async def refusal_code(response):
    assert response.content_type == "application/json", (response.url, await response.text())
    body = await response.json()
    assert body.keys() == {"code", "field", "reason"}, response.url
    assert body["code"] in get_args(Code)
    assert body["reason"]
    return body["code"]


async def test_every_route_needs_the_key_unless_it_is_listed_here(tmp_path):
    async with owned_wall(tmp_path) as owner:
        open_to_all = set()
        for name, method, path in routes(owner.wall.server.app):
            for headers in ({}, {"Authorization": "Bearer wallcade-token-forged"}):
                response = await owner.client.request(
                    method, path, headers=headers, allow_redirects=False
                )
                if response.status != 401:
                    open_to_all.add(name)
                elif method != "HEAD":
                    assert await refusal_code(response) == "unauthorized"
        assert (open_to_all - PUBLIC, PUBLIC - open_to_all) == (set(), set())


async def test_a_route_that_is_added_with_no_declaration_needs_the_key(tmp_path):
    async def new(request):
        return answer()

    async with local_wall(tmp_path, game=SLIDER) as wall:
        wall.server.app.add_routes([web.get("/new", new), web.post("/play", new)])
        async with TestClient(TestServer(wall.server.app)) as client:
            for method, path in (("GET", "/new"), ("POST", "/play")):
                assert (await client.request(method, path)).status == 401
                assert (await client.request(method, path, headers=OWNER)).status == 200


@on_skipping_clock
async def test_every_refusal_has_a_code_a_field_and_a_reason(tmp_path):
    async with owned_wall(tmp_path) as owner:
        codes = set()
        requests = [(method, path) for _, method, path in routes(owner.wall.server.app)]
        requests += [("TRACE", "/api/status"), ("GET", "/api/nothing"), ("GET", "/static/")]
        for method, path in requests:
            for body in (b"{", b'{"nonsense": 1}') if method != "HEAD" else ():
                response = await owner.client.request(
                    method, f"{path}?limit=x", data=body, headers=OWNER, allow_redirects=False
                )
                await response.read()
                if not response.ok:
                    codes.add(await refusal_code(response))
        assert codes >= {"invalid", "not_found", "wrong_method"}
