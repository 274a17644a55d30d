"""An owner who sets a wall up through its API, and WLEDs for them to find."""

import asyncio
import random
import time
from contextlib import asynccontextmanager

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.support.harness import OPERATOR_KEY, PATIENCE_S
from tests.support.receivers import DdpReceiver
from wallcade_shared.outputs import DDP_PORT


class SetupOwner:
    def __init__(self, url, key=OPERATOR_KEY):
        self.url = url
        self._headers = {"Authorization": f"Bearer {key}"}

    async def call(self, method, path, body=None, status=200):
        """The answer, which must have this status. A body of bytes is sent as it is."""
        content = {"data" if isinstance(body, bytes) else "json": body}
        async with aiohttp.request(
            method, f"{self.url}/api/{path}", headers=self._headers, **content
        ) as response:
            assert response.status == status, await response.text()
            is_json = response.content_type == "application/json"
            return await (response.json() if is_json else response.text())

    async def post(self, path, body=None, status=200):
        return await self.call("POST", f"setup/{path}", body, status)

    async def put(self, name, *outputs, status=200, **keys):
        return await self.call("PUT", f"nodes/{name}", {"output": outputs, **keys}, status)

    async def state(self, condition=lambda state: True):
        """The set-up's state, once it meets the condition."""
        deadline = time.monotonic() + PATIENCE_S
        while not condition(state := (await self.call("GET", "state"))["setup"]):
            assert time.monotonic() < deadline, state
            await asyncio.sleep(0.03)
        return state

    async def node(self, name, condition=lambda node: node["online"]):
        def find(state):
            return next((n for n in state["nodes"] if n["name"] == name and condition(n)), None)

        return find(await self.state(find))


@asynccontextmanager
async def stand_in_wled(width, height):
    """A DDP receiver with a WLED's web side at `address`, and whose `matrix` may be changed.

    DDP's port is fixed, so each has a loopback address of its own.
    """
    host = "127." + ".".join(str(random.SystemRandom().randrange(1, 255)) for _ in range(3))

    async def info(request):
        count = leds.matrix["w"] * leds.matrix["h"]
        return web.json_response(
            {"name": leds.name, "mac": leds.mac, "leds": {"count": count, "matrix": leds.matrix}}
        )

    async def state(request):
        return web.json_response({"lor": leds.live_override})

    async def set_state(request):
        if (await request.json()).get("live") is False:
            leds.end_live()
        return web.json_response({"success": True})

    async def ledmap(request):
        return web.json_response(leds.ledmap, status=200 if leds.ledmap else 404)

    app = web.Application()
    app.router.add_get("/ledmap.json", ledmap)
    app.router.add_get("/json/state", state)
    app.router.add_post("/json/state", set_state)
    app.router.add_get("/json/info", info)
    with DdpReceiver(DDP_PORT, host) as leds:
        leds.name, leds.matrix = "Porch", {"w": width, "h": height}
        leds.ledmap = None
        leds.mac, leds.live_override = "", 0  # one with a MAC is searched for when it goes
        async with TestServer(app, host=host) as server:
            leds.address = f"{host}:{server.port}"
            yield leds
