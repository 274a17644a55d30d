"""What a feature gives the server. Each feature has a folder, and one line in `server.py`."""

from collections.abc import Iterable, Mapping
from contextlib import AsyncExitStack
from typing import BinaryIO, Literal, NamedTuple

from aiohttp import web
from msgspec import Struct

from wallcade.data.files import Trouble
from wallcade.web.api import Routes, add_public

# The gravest first.
ProblemKind = Literal[
    "node", "output", "sound", "station", "wall", "game", "disk", "clock", "relays", "input", "mqtt"
]


class Finding(NamedTuple):
    """Something that is wrong just now. It is the same problem while kind and subject are."""

    kind: ProblemKind
    subject: str  # /metrics needs no key, so this is never an address or a path
    text: str
    grace_s: float = 0.0  # for what is often so for a moment


class Feature:
    """It is built with the `LiveWall`, to whose signals it subscribes, before that has started."""

    def routes(self) -> Routes:
        """Those that need the owner's key."""
        return []

    def public_routes(self) -> Routes:
        """Those that anyone may call."""
        return []

    def state(self) -> Struct | None:
        """Its fields of the owner's state. It is asked often, so it must not touch the disk."""
        return None

    def problems(self) -> Iterable[Finding]:
        return ()

    def mount(self, app: web.Application) -> None:
        app.add_routes(self.routes())
        add_public(app, self.public_routes())

    async def open_for_backup(self, stack: AsyncExitStack) -> Mapping[str, BinaryIO]:
        """By name, its files that cannot be copied as they lie. The stack closes them."""
        return {}

    async def run(self) -> None:
        """Its work in the background, until it is cancelled."""

    async def close(self) -> None:
        """Called after the wall has ended its last round."""


def disk_problems(troubles: Iterable[Trouble]) -> Iterable[Finding]:
    for trouble in troubles:
        if cause := trouble.cause:
            yield Finding("disk", trouble.what, f"Cannot save {trouble.what}: {cause.rstrip('.')}.")
