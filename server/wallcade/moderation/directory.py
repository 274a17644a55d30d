"""Finds visitors: those whom the features have stored, and those who are here."""

from contextlib import suppress

from wallcade.wall.censor import searchable
from wallcade.wall.live_wall import LiveWall
from wallcade.wall.records import FoundVisitor, StoredScore
from wallcade_shared.mistakes import Mistake


class Directory:
    """Owns nothing. The names that it gives are uncensored, so they are for the owner alone."""

    def __init__(self, wall: LiveWall) -> None:
        self._wall = wall

    async def everyone(self) -> list[FoundVisitor]:
        return list(self._with_present(await self._stored()).values())

    async def find(self, part: str) -> list[FoundVisitor]:
        """All who have or had a name with this in it, the last seen first."""
        found = [
            visitor
            for visitor in await self.everyone()
            if any(searchable(part) in searchable(n) for n in (visitor.given_name, *visitor.names))
        ]
        return sorted(found, key=lambda visitor: -visitor.last_seen)

    async def look_up(self, key: str) -> FoundVisitor:
        stored: dict[str, FoundVisitor] = {}
        with suppress(Mistake):  # a visitor who is here can be removed, whatever the disk does
            stored = await self._stored(key)
        if visitor := self._with_present(stored, key).get(key):
            return visitor
        raise Mistake("there is no such visitor.", code="not_found")

    async def scores_of(self, key: str) -> list[StoredScore]:
        return [score for each in self._wall.records for score in await each.scores_of(key)]

    async def _stored(self, only: str | None = None) -> dict[str, FoundVisitor]:
        found: dict[str, FoundVisitor] = {}
        for records in self._wall.records:
            found |= await records.visitors(only)
        return found

    def _with_present(
        self, found: dict[str, FoundVisitor], only: str | None = None
    ) -> dict[str, FoundVisitor]:
        """Add those whom the server still knows, though they may never have joined."""
        now, visitors = self._wall.clock.time(), self._wall.visitors
        for visitor in visitors.by_number.values():
            if only in (None, visitor.key):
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
