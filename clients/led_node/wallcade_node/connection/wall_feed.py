"""Receives the wall's frames, shows and cues, reconnecting for as long as the node runs."""

import asyncio
import logging
from contextlib import nullcontext
from typing import Protocol
from urllib.parse import urlsplit

import msgspec
from msgspec.structs import replace

from wallcade_node.connection.auth import Credentials, key_mend
from wallcade_node.connection.connection import CHECK_S, REFUSED_RETRY_S, RETRY_S, Connection
from wallcade_node.connection.setup_link import SetupLink
from wallcade_shared import frames, node_link
from wallcade_shared.partial_show import merged_show
from wallcade_shared.protocol import Change, Cue, Hello, Refused, Show, State

THIS_MACHINE = ("localhost", "127.0.0.1", "::1")

log = logging.getLogger(__name__)


class WallListener(Protocol):
    """What a WallFeed calls, on the event loop."""

    def on_frame(self, frame: frames.Frame) -> None: ...
    def on_show(self, show: Show) -> None: ...
    def on_cue(self, cue: Cue) -> None: ...
    def on_lost(self) -> None: ...


class WallFeed:
    """Owns the node's connection, and replaces it whenever it ends.

    It tries the node's own key, then the shared key, and then connects as a watcher. It decodes
    the wall for its listener, passes the rest to `setup`, and logs each kind of failure only once.
    """

    def __init__(self, server: str, credentials: Credentials, listener: WallListener) -> None:
        self.is_dimmed = False  # the server applies the owner's brightness, but only for a node
        self._server = server
        self._credentials = credentials
        self._listener = listener
        self._setup: SetupLink | None = None
        self._logged: set[str] = set()
        self._has_watched = False
        self._hello: Hello | None = None
        self._frame: frames.Frame | None = None
        self._show: Show | None = None
        # On the server's own machine, bandwidth is free, and encoding changes would only add delay.
        self._wants_changes = urlsplit(server).hostname not in THIS_MACHINE

    async def run(self, setup: SetupLink | None = None) -> None:
        self._setup, credentials = setup, self._credentials
        while True:
            key = credentials.key()
            self.is_dimmed = key is not None
            connection = Connection(self._on_message)
            self._frame = self._show = None
            auth = replace(credentials.auth(key), changes=self._wants_changes)
            try:
                await connection.open(self._server, auth)
                if connection.hello:
                    await self._follow(connection, connection.hello, key)
                else:
                    self._explain(connection.refusal, key)
            finally:
                await connection.close()
            refusal = connection.refusal
            if key and refusal and refusal.code == "unauthorized":
                credentials.refused.add(key)
            else:
                credentials.refused.clear()  # the next server to answer may accept those keys
                await asyncio.sleep(REFUSED_RETRY_S if refusal else RETRY_S)

    async def _follow(self, connection: Connection, hello: Hello, key: str | None) -> None:
        self._logged.clear()
        role, size = "node" if key else "watcher", f"{hello.width}x{hello.height}"
        log.info("Connected to %s as a %s. The wall is %s.", self._server, role, size)
        if key is None and not self._has_watched and not self._credentials.refused:
            self._has_watched = True
            mend = key_mend(self._credentials.data_dir)
            log.warning(
                "No node key was found, so this node only watches: it shows the wall, but is "
                "served after the phones. %s",
                mend,
            )
        with self._setup.using(connection, key) if self._setup else nullcontext():
            while connection.is_alive():
                if key is None and self._credentials.key():
                    log.info("Found the node key.")
                    break
                await connection.wait(CHECK_S)
            else:
                log.warning("Lost the server. Reconnecting.")
                self._logged.add(self._no_answer())
        self._listener.on_lost()

    def _explain(self, refusal: Refused | None, key: str | None) -> None:
        message = self._no_answer()
        if refusal:
            is_key_wrong = key and refusal.code == "unauthorized"
            mend = key_mend(self._credentials.data_dir) if is_key_wrong else "Still trying."
            message = f"The server refused this node: {refusal.reason.rstrip('.')}. {mend}"
        if message not in self._logged:
            self._logged.add(message)
            log.warning("%s", message)

    def _no_answer(self) -> str:
        message = (
            f"No answer from {self._server}. The node will keep trying. If the server is "
            "elsewhere, give its address with --server."
        )
        if self._server.startswith("https:"):
            message += (
                " A node does not trust the certificate that the wall makes for itself, so unless"
                " yours is from an authority, use the wall's http:// address."
            )
        return message

    def _on_message(self, event: str, payload: object) -> None:
        match event:
            case "hello":
                self._hello = msgspec.convert(payload, Hello)
            case "state" if self._hello:
                self._frame = None  # in case this one cannot be read
                pixels, wall = msgspec.convert(payload, State).pixels, self._hello
                self._frame = frames.decode(pixels, wall.width, wall.height)
                self._listener.on_frame(self._frame)
            case "change":
                # After one bad change, no later one can be applied. The connection then counts as
                # silent, so the node reconnects and gets a whole picture.
                before, self._frame = self._frame, None
                if before is None:
                    raise ValueError("there is no picture to change")
                self._frame = frames.changed(before, msgspec.convert(payload, Change).diff)
                self._listener.on_frame(self._frame)
            case "show":
                self._show = merged_show(self._show if self._wants_changes else None, payload)
                self._listener.on_show(self._show)
            case "cue":
                self._listener.on_cue(msgspec.convert(payload, Cue))
            case node_link.EVENT if self._setup:
                self._setup.on_part(payload)
