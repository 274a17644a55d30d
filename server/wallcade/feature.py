"""The interface between the server and its features, each of which has its own folder."""

from collections.abc import Iterable, Mapping
from contextlib import AsyncExitStack
from typing import BinaryIO, Literal, NamedTuple

from aiohttp import web
from msgspec import Struct

from wallcade.data.files import Trouble
from wallcade.web.api import Routes, add_public

# The owner's page lists problems in this order, which puts the most serious first.
ProblemKind = Literal[
    "node", "output", "sound", "station", "wall", "game", "disk", "clock", "relays", "input", "mqtt"
]


class Finding(NamedTuple):
    """A problem that a feature reports. Its kind and subject identify it from check to check."""

    kind: ProblemKind
    subject: str  # never an address or a path, because /metrics shows it without a key
    text: str
    grace_s: float = 0.0  # how long it must last before the owner is told


class Feature:
    """The base class of all features.

    A feature is constructed with the `LiveWall` before the wall starts, and subscribes to its
    signals.
    """

    def routes(self) -> Routes:
        """Return the routes that need the owner's key."""
        return []

    def public_routes(self) -> Routes:
        """Return the routes that anyone may call."""
        return []

    def state(self) -> Struct | None:
        """Return this feature's fields of the owner's state.

        It is called often, so it must not touch the disk.
        """
        return None

    def problems(self) -> Iterable[Finding]:
        return ()

    def mount(self, app: web.Application) -> None:
        app.add_routes(self.routes())
        add_public(app, self.public_routes())

    async def open_for_backup(self, stack: AsyncExitStack) -> Mapping[str, BinaryIO]:
        """Open the files that cannot simply be copied from the disk, and return them by name.

        The stack closes them when the backup is complete.
        """
        return {}

    async def run(self) -> None:
        """Do this feature's background work until it is cancelled."""

    async def close(self) -> None:
        """Release resources. The server calls this after the wall has ended its last round."""


def disk_problems(troubles: Iterable[Trouble]) -> Iterable[Finding]:
    for trouble in troubles:
        if cause := trouble.cause:
            yield Finding("disk", trouble.what, f"Cannot save {trouble.what}: {cause.rstrip('.')}.")
