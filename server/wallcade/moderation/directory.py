"""Finds visitors: those whom the features have stored, and those who are here."""

import asyncio
from contextlib import suppress
from heapq import nlargest, nsmallest
from itertools import chain

from wallcade.wall.censor import searchable
from wallcade.wall.live_wall import LiveWall
from wallcade.wall.records import FoundVisitor, StoredScore
from wallcade.wall.visitors import KnownVisitor
from wallcade_shared.mistakes import Mistake


class Directory:
    """Looks visitors up.

    The names that it returns are uncensored, so only the owner may see them.
    """

    def __init__(self, wall: LiveWall) -> None:
        self._wall = wall

    async def chosen_names(self) -> list[tuple[str, str]]:
        """Return (visitor's key, name) for every name that was ever chosen."""
        stored = [await records.chosen_names() for records in self._wall.records]
        known = self._wall.visitors.by_number.values()
        return [*chain(*stored), *((v.key, v.names.chosen) for v in known if v.names.chosen)]

    async def find(self, part: str, limit: int) -> list[FoundVisitor]:
        """Return the visitors who have ever had a name that contains `part`, the latest first."""
        keys = await asyncio.to_thread(
            self._search_present, [*self._wall.visitors.by_number.values()], part, limit
        )
        for records in self._wall.records:
            keys |= await records.search(part, limit)
        found = self._with_present(await self._stored(keys), keys).values()
        return nlargest(limit, found, key=lambda visitor: visitor.last_seen)

    async def look_up(self, key: str) -> FoundVisitor:
        stored: dict[str, FoundVisitor] = {}
        with suppress(Mistake):  # a connected visitor can be removed even if the disk fails
            stored = await self._stored({key})
        if visitor := self._with_present(stored, {key}).get(key):
            return visitor
        raise Mistake(
            "there is no such visitor. Search by name to find their key.", code="not_found"
        )

    async def scores_of(self, key: str) -> list[StoredScore]:
        return [score for each in self._wall.records for score in await each.scores_of(key)]

    def _search_present(self, known: list[KnownVisitor], part: str, limit: int) -> set[str]:
        part = searchable(part)
        found = (
            visitor
            for visitor in known
            if part in searchable(visitor.names.given)
            or part in searchable(visitor.names.chosen or "")
        )
        return {visitor.key for visitor in nsmallest(limit, found, key=self._wall.visitors.gone_s)}

    async def _stored(self, keys: set[str]) -> dict[str, FoundVisitor]:
        found: dict[str, FoundVisitor] = {}
        for records in self._wall.records:
            found |= await records.visitors(keys)
        return found

    def _with_present(
        self, found: dict[str, FoundVisitor], keys: set[str]
    ) -> dict[str, FoundVisitor]:
        """Add those whom the server still knows, though they may never have joined."""
        now, visitors = self._wall.clock.time(), self._wall.visitors
        for visitor in visitors.by_number.values():
            if visitor.key in keys:
                stored = found.get(visitor.key)
                names = [*(stored.names if stored else ()), visitor.names.chosen]
                found[visitor.key] = FoundVisitor(
                    visitor.key,
                    visitor.names.given,
                    list(dict.fromkeys(filter(None, names))),
                    scores=stored.scores if stored else 0,
                    last_seen=now - visitors.gone_s(visitor),
                    here=visitor.number in visitors.connections,
                    removed=self._wall.censor.is_removed(visitor.key),
                )
        return found
