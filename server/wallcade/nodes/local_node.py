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
from wallcade_shared.waiting import wait_for_event

START_S = 60.0  # a child that is not online for so long has hung
RESTART_S = 1.0
STOP_S = 2.0
COMMAND = (*NODE_ARGUMENTS, "run", "--child")
# The child does not inherit these, because it must not sign in as the owner, use Redis or talk to
# systemd.
PRIVATE_VARIABLES = {
    key_variable("operator"),
    REDIS_VARIABLE,
    "NOTIFY_SOCKET",
    "WATCHDOG_USEC",
    "WATCHDOG_PID",
}

log = logging.getLogger(__name__)


class LocalNode:
    """Runs the child process, starting when it has outputs or the set-up needs it.

    The child ends when its input closes, so it never outlives the server. If another node connects
    with the name LOCAL_NODE, such as a service that may use the pins, it replaces the child.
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
        """Start the child, and return when it is online or the time limit has passed."""
        self._wanted.set()
        await wait_for_event(self._online, START_S)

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
    """Stop the child, giving it time to turn the LEDs off."""
    assert child.stdin
    child.stdin.close()
    try:
        await asyncio.wait_for(child.wait(), STOP_S)
    except TimeoutError:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()
