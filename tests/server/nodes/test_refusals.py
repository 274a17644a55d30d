"""Whatever an owner's route is sent, its refusal is fit to show on a phone."""

import json
import re

import aiohttp
import pytest

from tests.support.harness import OPERATOR_KEY, free_port
from wallcade.settings.model import CHANGEABLE, TABLES
from wallcade.web.api import PUBLIC_ROUTES
from wallcade_shared import outputs

pytestmark = pytest.mark.slow

JARGON = re.compile(r"`|[Ee]xpected|[<>]=|Errno|(^|\s)--\w|::ffff|\w = |\[\w+\]|\ba table|\n|\$\.")
BAD = ("?", "x" * 400, -1, 1.5, 10**12, [], [[1]], {"odd": 1}, None, True)
DDP = {"type": "ddp", "host": "127.0.0.1", "port": 9, "width": 16, "height": 16}


@pytest.fixture
async def send(rig):
    """Sends a request, and returns its refusal, if it has one, after checking the wording."""

    async def request(method, path, body):
        content = body if isinstance(body, bytes) else json.dumps(body)
        async with http.request(method, path, data=content) as response:
            if response.status < 400:
                return None
            refused = await response.json()
        reason = refused["reason"]
        is_short = len(re.findall(r"[.?]( |$)", reason)) in (1, 2)  # the cause, and maybe a mend
        checked = reason.replace("the flag --", "") if refused["code"] == "locked" else reason
        if JARGON.search(checked) or not is_short:
            unfit.add(f"{method} {path} {refused['field']}: {reason}")
        return refused

    unfit = set()
    headers = {"Authorization": f"Bearer {OPERATOR_KEY}"}
    async with aiohttp.ClientSession(rig.url, headers=headers) as http:
        yield request
    assert not unfit, "\n".join(sorted(unfit))


async def test_every_route_and_every_key_that_it_names(rig, send):
    app = rig.wall.server.app
    routes = [r for r in app.router.routes() if r not in app[PUBLIC_ROUTES] and r.method != "HEAD"]
    assert len(routes) > 50
    for route in routes:
        path = re.sub(r"\{.*?\}", "1", route.resource.canonical)
        if path == "/api/setup/start":  # it takes no body, and would wait for a child
            continue
        for body in (b"{", b"\xff", [], {}, {"odd": 1}) if route.method != "GET" else [b""]:
            refused = await send(route.method, path, body)
            if body == {} and refused and refused["field"]:
                for value in BAD:
                    await send(route.method, path, {refused["field"]: value})


async def test_every_setting(send):
    keys = sorted({*CHANGEABLE} - {"seed", "flash_limiter"})  # a good value starts a session
    inner = [(table, key) for table, kind in TABLES.items() for key in kind.__struct_fields__]
    for value in BAD:
        for key in keys:
            if refused := await send("PATCH", "/api/settings", {key: value}):
                assert refused["field"].startswith(key)
        for table, key in inner:
            if refused := await send("PATCH", "/api/settings", {table: {key: value}}):
                assert refused["field"].startswith(table)


async def test_every_key_of_every_output(send):
    tried = set()
    for kind in outputs.OutputTable.__args__:
        keys = kind.__struct_fields__
        good = {key: DDP[key] for key in DDP if key in keys} | {"type": kind.__struct_config__.tag}
        new, tried = {*keys} - tried, tried | {*keys}
        for key in ("type", *new):
            for value in BAD:
                body = {"node": "nobody", "output": good | {key: value}}
                refused = await send("POST", "/api/setup/displays", body)
                assert refused["code"] == "not_found" or refused["field"].startswith("output.")


@pytest.mark.parametrize(
    ("body", "field", "reason"),
    [
        ({"tick_ms": 1}, "tick_ms", "give a number from 4 to 1000."),
        ({"wall": {"width": 2, "height": 2}}, "wall.width", "no game fits a wall of 2x2."),
        ({"wifi": {"name": "a", "password": "abc"}}, "wifi.password", "give 8 to 63 characters"),
        ({"wifi": {"name": "\u6f22" * 24}}, "wifi.name", "this is too long"),
    ],
)
async def test_the_sentence_says_what_would_do(open_rig, body, field, reason):
    async with open_rig(game=None, playlist=["snake", "pong"]) as rig:
        refused = await rig.call("PATCH", "settings", body, 400)
    assert (refused["field"], refused["reason"][: len(reason)]) == (field, reason)


async def test_what_a_node_refuses(rig, send):
    rig.start_node("local", child=True)
    await rig.node("local")
    path = "/api/setup/nodes/local"
    files = (
        b"",
        b"[0, 1, 2, 5]",
        b"[1, 0, -1]",
        b'{"hw": {}}',
        b'{"map": ["a"], "width": 2}',
        b"<a",
    )
    for file in (*files, b"[[0, 0, 0], [1, 1, 1], [0.37, 0.9, 2]]"):
        assert await send("POST", f"{path}/wiring", file)
    assert await send("POST", f"{path}/wiring?width=3", b'{"map": [0, 1], "width": 2}')
    assert (await send("POST", f"{path}/wiring?width=x", b"[]"))["field"] == "width"
    assert (await send("POST", f"{path}/search", {"host": "a b"}))["field"] == "host"
    for output in (DDP | {"panel_size": [5, 5]}, DDP | {"type": "opc", "port": free_port()}):
        assert await send("POST", f"{path}/identify", {"output": output})
    assert (await rig.node("local"))["address"] == "127.0.0.1"
