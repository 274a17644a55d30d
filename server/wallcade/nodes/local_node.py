"""Runs a node as the server's child, so that one command lights the wall."""

import asyncio
import logging
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from wallcade.nodes.messages import LOCAL_NODE
from wallcade.nodes.nodes import Nodes
from wallcade_shared.keys import REDIS_VARIABLE, key_variable
from wallcade_shared.launch import NODE_ARGUMENTS

START_S = 60.0  # a child that is not online for so long has hung
RESTART_S = 1.0
STOP_S = 2.0
COMMAND = (*NODE_ARGUMENTS, "run", "--child")
# What is the server's alone: a child must neither sign in as the owner, nor talk to systemd.
PRIVATE_VARIABLES = {
    key_variable("operator"),
    REDIS_VARIABLE,
    "NOTIFY_SOCKET",
    "WATCHDOG_USEC",
    "WATCHDOG_PID",
}

log = logging.getLogger(__name__)


class LocalNode:
    """Owns the child process, from when it has outputs or the set-up needs it, until cancelled.

    The child ends when its input does, so it never outlives the server. A node that someone else
    starts with the name LOCAL_NODE, such as a service that may use the pins, takes its place.
    """

    def __init__(self, nodes: Nodes, server_url: str, node_key: str, data_dir: Path) -> None:
        self.server_url = server_url
        self._nodes = nodes
        self._node = nodes.local
        self._flags = ("--name", LOCAL_NODE, "--server", server_url, f"--data-dir={data_dir}")
        self._node_key = node_key
        self._wanted = asyncio.Event()
        self._online = asyncio.Event()
        self._replaced = False
        nodes.followers.append(self._follow)
        self._follow()

    async def start(self) -> None:
        """Return once it is online, or has had its time."""
        self._wanted.set()
        with suppress(TimeoutError):
            async with asyncio.timeout(START_S):
                await self._online.wait()

    async def run(self) -> None:
        await self._wanted.wait()
        while not self._replaced:
            try:
                await self._run_child()
            except OSError as error:
                log.warning("Cannot start a node for the LEDs: %s.", error.strerror)
            await asyncio.sleep(RESTART_S)

    def _follow(self) -> None:
        (self._online.set if self._node.online else self._online.clear)()
        if self._node.online and self._node.origin == "flag":
            self._replaced = True
        if self._nodes.assignment(self._node).outputs:
            self._wanted.set()

    async def _run_child(self) -> None:
        env = {name: value for name, value in os.environ.items() if name not in PRIVATE_VARIABLES}
        child = await asyncio.create_subprocess_exec(
            sys.executable,
            *COMMAND,
            *self._flags,
            stdin=asyncio.subprocess.PIPE,
            env=env | {key_variable("node"): self._node_key},
            start_new_session=True,  # Ctrl-C is for the server, which then ends it
        )
        try:
            began = time.monotonic()
            while child.returncode is None and not self._replaced and not self._has_hung(began):
                with suppress(TimeoutError):
                    await asyncio.wait_for(child.wait(), RESTART_S)
            if not self._replaced:
                log.warning("The node for the LEDs has stopped. Starting it again.")
        finally:
            await _end(child)

    def _has_hung(self, began: float) -> bool:
        return not self._node.online and time.monotonic() - max(began, self._node.since) > START_S


async def _end(child: asyncio.subprocess.Process) -> None:
    """Give it time to darken the LEDs."""
    assert child.stdin
    child.stdin.close()
    try:
        await asyncio.wait_for(child.wait(), STOP_S)
    except TimeoutError:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()
