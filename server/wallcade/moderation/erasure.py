"""Deletes a visitor's names and scores for good, from every feature and from the rulings.

An `erase` ruling exists only until the erasure is complete. Meanwhile it hides the visitor as a
removal would, and it lets the work resume after a restart or a disk failure.
"""

import asyncio
from collections.abc import Iterator

from msgspec.structs import replace

from wallcade.moderation import ruling_file
from wallcade.moderation.enforcer import Enforcer
from wallcade.moderation.messages import Ruling
from wallcade.moderation.rulings import Rulings, fingerprints
from wallcade.wall.censor import EVERYONE, name_digest, phone_of
from wallcade.wall.live_wall import LiveWall
from wallcade_shared.mistakes import Mistake
from wallcade_shared.waiting import wait_for_event

SETTLING_TICKS = 2  # the current tick, and the one that unseats them and reports their score
MAX_TICK_WAIT_S = 5.0


class Eraser:
    """Carries out erasures. `failure` says why one is unfinished, if it is."""

    def __init__(self, wall: LiveWall, rulings: Rulings, enforcer: Enforcer) -> None:
        self.failure: str | None = None
        self._wall = wall
        self._rulings = rulings
        self._enforcer = enforcer
        self._working = asyncio.Lock()
        self._ticked = asyncio.Event()
        wall.ticked.subscribe(lambda _: self._ticked.set())

    async def finish_all(self) -> None:
        """Carry out the `erase` rulings. If this raises Mistake, the unfinished ones remain."""
        async with self._working:
            try:
                for ruling in self._rulings.standing:
                    if ruling.do == "erase":
                        await self._finish(ruling)
            except Mistake as mistake:
                self.failure = mistake.reason
                raise
            self.failure = None

    async def _finish(self, erasure: Ruling) -> None:
        data = self._wall.data
        await self._wait_for_last_score()
        for records in self._wall.records:
            await records.erase(erasure.visitor)
        async with data.confirming():
            self._rulings.save(self._without(erasure))
            self._enforcer.lift(erasure)
        # Delete the damaged copies last. While there is no good copy, they are the only sign that
        # rulings were lost.
        for path in ruling_file.damaged_files(data):
            data.save(path.name, None, "the deletion of a damaged file")

    async def _wait_for_last_score(self) -> None:
        for _ in range(SETTLING_TICKS if self._wall.show else 0):
            self._ticked.clear()
            await wait_for_event(self._ticked, MAX_TICK_WAIT_S)

    def _without(self, erasure: Ruling) -> Iterator[Ruling]:
        """Yield the rulings without this visitor's names. Bans and blocked names stay in force."""
        theirs = {name.casefold() for name in erasure.names}
        for ruling in self._rulings.standing:
            is_theirs = ruling.visitor == erasure.visitor
            if is_theirs and ruling.do in ("erase", "delete"):
                continue
            gone = list(ruling.names) if is_theirs else []
            if phone_of(ruling.visitor) in (EVERYONE, phone_of(erasure.visitor)) and not is_theirs:
                gone = [name for name in ruling.names if name.casefold() in theirs]
            digests = {*ruling.erased_names, *map(name_digest, gone), *fingerprints(gone)}
            yield replace(
                ruling,
                given_name="" if is_theirs else ruling.given_name,
                names=tuple(name for name in ruling.names if name not in gone),
                erased_names=tuple(sorted(digests)),
            )
