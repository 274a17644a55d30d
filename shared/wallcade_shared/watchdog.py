"""Tells systemd that a service has started and is still working, so that a hung one is replaced."""

import asyncio
import os
import socket
from collections.abc import Callable
from contextlib import suppress

BEATS_PER_TIMEOUT = 5  # frequent beats let a stall last most of the timeout without a restart


async def keep_alive(healthy: Callable[[], bool]) -> None:
    """Feed systemd's watchdog until cancelled. Outside systemd this does nothing.

    The beats come from the event loop on purpose: whatever blocks the loop stops them.
    """
    if address := os.environ.get("NOTIFY_SOCKET"):
        _notify(address, b"READY=1")
        timeout_s = int(os.environ.get("WATCHDOG_USEC", 0)) / 1e6
        ours = os.environ.get("WATCHDOG_PID") in (None, str(os.getpid()))
        while timeout_s and ours:
            if healthy():
                _notify(address, b"WATCHDOG=1")
            await asyncio.sleep(timeout_s / BEATS_PER_TIMEOUT)
    await asyncio.Event().wait()


def _notify(address: str, message: bytes) -> None:
    """A message that cannot be sent is dropped: the wall must never wait for systemd."""
    if address.startswith("@"):  # an abstract socket
        address = "\0" + address[1:]
    with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
        sender.setblocking(False)
        sender.sendto(message, address)
