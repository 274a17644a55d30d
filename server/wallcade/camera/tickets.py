"""Carries a visitor from the plain http page to the HTTPS one, which shares no storage with it."""

import secrets
from typing import Annotated

from msgspec import Meta, Struct

MAX_TICKETS = 5000  # beyond this, the oldest is dropped

Text = Annotated[str, Meta(max_length=200)]


class Identity(Struct):
    token: Text
    name: Text


class Tickets:
    """The unused tickets. Each works once, so one in a browser's history is worthless."""

    def __init__(self) -> None:
        self._unused: dict[str, Identity] = {}

    def issue(self, identity: Identity) -> str:
        if len(self._unused) >= MAX_TICKETS:
            del self._unused[next(iter(self._unused))]
        ticket = secrets.token_urlsafe(16)
        self._unused[ticket] = identity
        return ticket

    def redeem(self, ticket: str) -> Identity | None:
        return self._unused.pop(ticket, None)
