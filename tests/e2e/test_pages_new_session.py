"""The pages when the server replaces its session and their sockets stay open.

A scripted server plays the messages, so that each test chooses what comes and when.
"""

import asyncio
from importlib.resources import files

import msgspec
import numpy as np
import pytest
import socketio
from aiohttp import web
from playwright.async_api import expect

from tests.support.browser import SIGNED_IN, picture
from tests.support.harness import free_port, until, until_seen
from wallcade_shared import frames
from wallcade_shared.protocol import VERSION, ControlInfo, Hello, Show, State, You

STATIC = files("wallcade_web") / "static"
PAGES = ["/watch", "/play", "/ar"]
RED = (255, 0, 0)
REPEAT_S = 0.4
SHOW = Show("probe", "play")
CONTROLS = (ControlInfo("slide", "dial", "Slide"), ControlInfo("grab", "button", "Grab"))
SEATED = You(seat=0, controls=CONTROLS, name="Zoë", color=RED)


class ScriptedServer:
    """Serves the built pages, seats whoever connects, and repeats one state. It keeps `heard`."""

    def __init__(self):
        self.port = free_port()
        self.size = (20, 16)
        self.heard = []
        self.connections = 0
        self.sio = socketio.AsyncServer(serializer="msgpack", always_connect=True)
        self.sio.on("connect", self._welcome)
        self.sio.on("*", lambda event, sid, payload: self.heard.append((event, payload)))
        self.app = web.Application()
        self.sio.attach(self.app)
        self.app.router.add_static("/static", STATIC)
        self.app.router.add_get("/ar/target.json", self._no_photo)
        self.app.router.add_get("/{page}", self._page)

    async def start_session(self, size):
        self.size = size
        await self.send("hello", Hello(VERSION, *size, 16.0, "http://wall.test/play", "token"))
        await self.send("show", SHOW)
        await self.send("you", SEATED)

    async def send(self, event, message):
        await self.sio.emit(event, msgspec.to_builtins(message, builtin_types=[bytes]))

    async def send_state(self):
        """Light the bottom right corner."""
        width, height = self.size
        frame = np.zeros((height, width, 3), np.uint8)
        frame[-1, -1] = RED
        await self.send("state", State(1, frames.encode(frame)))

    async def repeat_state(self):
        while True:
            await self.send_state()
            await asyncio.sleep(REPEAT_S)

    async def _welcome(self, sid, environ, auth):
        self.connections += 1
        await self.start_session(self.size)

    async def _page(self, request):
        return web.FileResponse(STATIC / f"{request.match_info['page']}.html")

    async def _no_photo(self, request):
        return web.json_response({"image": None, "corners": None, "secure_url": None})


@pytest.fixture
async def server():
    server = ScriptedServer()
    runner = web.AppRunner(server.app, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", server.port).start()
    repeating = asyncio.create_task(server.repeat_state())
    yield server
    repeating.cancel()
    await server.sio.shutdown()
    await runner.cleanup()


async def shows_a_wall_of(page, width, height):
    await page.wait_for_function(
        """([width, height]) => {
          const leds = document.querySelector("canvas.leds");
          const [red] = leds?.getContext("2d").getImageData(width - 1, height - 1, 1, 1).data ?? [];
          return red && leds.width === width && leds.height === height;
        }""",
        arg=[width, height],
        polling=50,
    )
    assert await picture(page) == {(width - 1, height - 1): RED}


@pytest.mark.parametrize("path", PAGES)
async def test_a_page_takes_the_new_size_on_the_same_socket(server, browser, path):
    page = await browser.screen(server, path)
    await shows_a_wall_of(page, 20, 16)

    await server.start_session((12, 30))

    await shows_a_wall_of(page, 12, 30)
    assert server.connections == 1
    box = await page.locator(".panel, #overlay").bounding_box()
    assert box["width"] / box["height"] == pytest.approx(12 / 30, rel=0.02)


async def test_the_operators_page_takes_the_new_size_on_the_same_socket(serve, browser):
    """It draws nothing without the owner's whole state, so its server is a real one."""
    server = serve("--game", "snake", "--tick-ms", 200)
    page, sockets = await browser.screen(server, SIGNED_IN), []
    page.on("websocket", lambda socket: sockets.append(socket))
    wall = page.get_by_role("img", name="The wall, live")
    await expect(wall.locator("canvas.leds")).to_have_js_property("width", 32)

    server.api("PATCH", "/api/settings", {"wall": {"width": 20, "height": 30}})

    await expect(wall.locator("canvas.leds")).to_have_js_property("width", 20)
    await expect(wall.locator("canvas.leds")).to_have_js_property("height", 30)
    await until_seen(lambda: picture(wall), bool)
    assert sockets == []


async def test_a_phone_sends_the_new_session_only_the_controls_that_are_held(server, browser):
    phone = await browser.phone(server)
    await phone.page.evaluate("localStorage.setItem('wallcade.name', 'Zoë')")
    await phone.page.reload()
    await phone.press(phone.control("grab"))
    held = ("input", {"control": "grab", "value": True})
    await until(lambda: held in server.heard)
    server.heard.clear()

    await server.start_session(server.size)

    await until(lambda: held in server.heard)
    await phone.lift()
    released = ("input", {"control": "grab", "value": False})
    await until(lambda: released in server.heard)
    assert server.heard == [("watch", {"fps": 20}), held, released]
    await expect(phone.page.locator("#call")).to_be_hidden()
