"""Real processes and the official Python client, for the end-to-end tests and the benchmarks."""

import asyncio
import json
import os
import random
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import aiohttp
import msgspec
import socketio

from wallcade_shared import frames, node_link

ROOT = Path(__file__).parents[2]
BIN_DIR = Path(sys.executable).parent
SLIDER = str(ROOT / "examples" / "slider.py")
NODE_KEY = "node-key-for-tests"
OPERATOR_KEY = "operator-key-for-tests"
PATIENCE_S = 30


async def until(condition, patience=PATIENCE_S):
    """Wait until `condition()` is true, and return what it gave."""
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still false after {patience} s"
        await asyncio.sleep(0.01)
    return result


async def until_seen(look, condition=bool, patience=PATIENCE_S):
    """Await `look()` again and again until what it gives meets `condition`, and return that."""
    deadline = time.monotonic() + patience
    while not condition(seen := await look()):
        assert time.monotonic() < deadline, f"after {patience} s, still {seen}"
    return seen


def _own_ports():
    """Below those that the system hands out, and apart from those of pytest's other workers."""
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    ports = range(11_000 + worker, 32_000, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1")))
    yield from random.SystemRandom().sample(ports, len(ports))


_ports = _own_ports()


def free_port():
    """One that no other test can take before it is used."""
    while True:
        port = next(_ports)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


class Command:
    """One of our commands, running in the background. A variable set to None is left out."""

    def __init__(self, name, *args, env=None, cwd=None, bin_dir=BIN_DIR):
        self.argv = [str(bin_dir / name), *map(str, args)]
        keys = {"WALLCADE_NODE_KEY": NODE_KEY, "WALLCADE_OPERATOR_KEY": OPERATOR_KEY}
        merged = {**os.environ, **keys, **(env or {})}
        self._env = {name: str(value) for name, value in merged.items() if value is not None}
        self._cwd = cwd
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name) / "output"
        self.start()

    def start(self):
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                self.argv,
                env=self._env,
                cwd=self._cwd,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    @property
    def output(self):
        return self._log.read_text(errors="replace")

    def wait(self):
        return self.process.wait(PATIENCE_S * 4)

    def stop(self):
        """End it as a service manager would, and return its exit status."""
        self.process.terminate()
        try:
            return self.process.wait(10)
        finally:
            self.process.kill()


class Server(Command):
    def __init__(self, *args, data_dir, port=None, verb="serve", **options):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.data_dir = data_dir
        where = ["--host", "127.0.0.1", "--port", self.port]
        if data_dir is not None:
            where += ["--data-dir", data_dir]
        super().__init__("wallcade", verb, *where, *args, **options)

    def start(self):
        super().start()
        deadline = time.monotonic() + PATIENCE_S
        while True:
            assert self.process.poll() is None, self.output
            try:
                self.get("/qr.svg")
                return
            except urllib.error.HTTPError:
                return
            except OSError:
                if time.monotonic() > deadline:
                    self.process.kill()  # no fixture knows of it yet
                    raise TimeoutError(self.output) from None
                time.sleep(0.03)

    def restart(self):
        self.stop()
        self.start()

    def get(self, path):
        with urllib.request.urlopen(self.url + path, timeout=PATIENCE_S) as response:
            return response.read()

    def api(self, method, path, body=None, key=OPERATOR_KEY):
        """The status and the body of the answer. Both bodies are bytes, or else go as JSON."""
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        request = urllib.request.Request(self.url + path, content, headers, method=method)
        try:
            response = urllib.request.urlopen(request, timeout=PATIENCE_S)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            is_json = response.headers.get_content_type() == "application/json"
            return response.status, json.load(response) if is_json else response.read()


class Client:
    """The official client. It keeps all that it hears: `heard["state"]`, or the last as `state`."""

    def __init__(self):
        self.sio = socketio.AsyncClient(
            serializer="msgpack", reconnection=False, handle_sigint=False
        )
        self.heard = defaultdict(list)
        self.order = []
        self.sio.on("*", self._hear)
        self.sio.on("connect_error", lambda error: self._hear("connect_error", error))

    def _hear(self, event, payload):
        self.heard[event].append(self.status | payload if event == "status" else payload)
        self.order.append(event)

    def __getattr__(self, event):
        return self.heard[event][-1] if self.heard[event] else {}

    def since_hello(self):
        """The names of the events that the newest session has sent."""
        return self.order[len(self.order) - self.order[::-1].index("hello") :]

    async def connect(self, url, role="watcher", **auth):
        keys = {"node": NODE_KEY, "operator": OPERATOR_KEY}
        auth = {"v": 1, "role": role, **({"key": keys[role]} if role in keys else {}), **auth}
        self.url = url
        await self.sio.connect(url, auth=auth, transports=["websocket"], wait_timeout=PATIENCE_S)
        await until(lambda: self.hello and (self.you or role != "player"))
        return self

    async def command(self, method, path, body=None):
        """Call the owner's API of the same server, and return the answer."""
        headers = {"Authorization": f"Bearer {OPERATOR_KEY}"}
        url = f"{self.url}/api/{path}"
        async with aiohttp.request(method, url, json=body, headers=headers) as response:
            return await response.json()

    async def set(self, **settings):
        return await self.command("PATCH", "settings", settings)

    async def pick(self, game):
        return await self.command("POST", "playing", {"pick": game})

    async def skip(self):
        playing = await self.command("GET", "playing")
        return await self.command("POST", "playing", {"skip": playing["round"]})

    async def introduce(self, name):
        """As a node that has connected with an id, be listed on the owner's page."""
        for part in node_link.split(node_link.Introduce(name, "flag", "1"), 4000):
            await self.sio.emit(node_link.EVENT, msgspec.to_builtins(part, builtin_types=[bytes]))

    async def join(self):
        """Join, and wait for a seat or a place in the queue."""
        await self.sio.emit("join", {})
        await until(lambda: self.you["seat"] is not None or self.you["place"])
        return self

    async def input(self, control, value):
        """Move a control, and return the tick that used the move."""
        return (await self.sio.call("input", {"control": control, "value": value}))["tick"]

    async def tap(self, control):
        await self.input(control, True)
        return await self.input(control, False)

    def frame(self, state=None):
        pixels = (state or self.state)["pixels"]
        return frames.decode(pixels, self.hello["width"], self.hello["height"])

    async def close(self):
        await self.sio.disconnect()
        await self.sio.eio.disconnect(abort=True)
        if self.sio.eio.http:
            await self.sio.eio.http.close()
