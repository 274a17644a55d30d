"""Remembers whether the LEDs were dimmed, dark or released, for when the server is away."""

import asyncio
import logging
from pathlib import Path

import msgspec

from wallcade_node.kept_files import read_kept, write_whole
from wallcade_shared.protocol import Show

WRITE_INTERVAL_S = 1.0  # a slider that is dragged must not wear an SD card out
RELEASED = "The LEDs are released. The node sends them nothing until the owner takes them back."
SHARED = "The LEDs are shared, and are sent nothing while nobody plays."

log = logging.getLogger(__name__)


class Programme(msgspec.Struct, frozen=True):
    dark: bool = False  # blacked out, or outside the opening hours
    released: bool = False  # released by the owner, or shared (nobody can play without a server)
    brightness: float = 1.0


class KeptProgramme:
    """Owns the latest `Programme`, and the file that keeps it over the node's own restart."""

    def __init__(self, path: Path | None) -> None:
        """With no file, the LEDs are left alone until the server has spoken."""
        self.current = read_kept(path, Programme()) if path else Programme(released=True)
        self._path = path
        self._changed = asyncio.Event()

    def follow(self, show: Show) -> None:
        dark = show.blackout or show.closed or show.opens is not None
        if (
            latest := Programme(dark, show.released or show.shared, show.brightness)
        ) != self.current:
            if latest.released and not self.current.released:
                log.info(SHARED if show.shared else RELEASED)
            self.current = latest
            self._changed.set()

    async def run(self) -> None:
        has_warned = False
        while self._path and await self._changed.wait():
            self._changed.clear()
            try:
                await asyncio.to_thread(write_whole, self._path, msgspec.json.encode(self.current))
            except OSError as error:
                if not has_warned:
                    log.warning("Cannot save %s: %s. Still trying.", self._path, error.strerror)
                has_warned = True
                self._changed.set()
            await asyncio.sleep(WRITE_INTERVAL_S)
