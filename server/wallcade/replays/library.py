"""Finds replays, and has them made into clips and GIFs, in a process that no tick waits for."""

import asyncio
from collections import OrderedDict
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from wallcade.media import side_process
from wallcade.replays import clips, replay_file
from wallcade.replays.clips import Job
from wallcade.replays.recorder import Recorder
from wallcade.replays.replay_file import Header, Replay
from wallcade.wall.live_wall import LiveWall
from wallcade_shared.allowance import Allowance
from wallcade_shared.mistakes import Mistake

MAKINGS, MAKINGS_PER_S = 6, 1 / 5  # for the owner, and as many again for all players together
SEARCHES, SEARCHES_PER_S = 10, 1  # of the folder, for a tag that is not known
KEPT_BYTES = 40_000_000  # of those made last, since all of a round's players want the same


class Stored(NamedTuple):
    number: int
    path: Path
    header: Header


class ReplayLibrary:
    """Owns the headers of the replays, what was last made of them, and the limits on making."""

    def __init__(self, wall: LiveWall, recorder: Recorder) -> None:
        self._wall = wall
        self._recorder = recorder
        self._loop = asyncio.get_running_loop()
        self._stored: dict[int, Stored] = {}
        self._by_tag: dict[str, Stored] = {}
        self._searches = Allowance(SEARCHES, SEARCHES_PER_S)
        self._searching = asyncio.Lock()
        self._makings = {by: Allowance(MAKINGS, MAKINGS_PER_S) for by in (True, False)}
        self._making = {by: asyncio.Lock() for by in (True, False)}  # by whether for the owner
        self._made: OrderedDict[Job, asyncio.Task[bytes]] = OrderedDict()

    async def listing(self) -> dict[int, Stored]:
        """By number, the oldest first."""
        self._stored = await self._loop.run_in_executor(None, self._read, self._stored)
        self._by_tag = {s.header.tag: s for s in self._stored.values() if s.header.tag}
        return self._stored

    async def tagged(self, tag: str) -> Stored | None:
        async with self._searching:
            if tag not in self._by_tag:
                if not self._searches.take(self._loop.time()):
                    raise Mistake(
                        "too many requests for replays. Try again in a moment.", code="busy"
                    )
                await self.listing()
        return self._by_tag.get(tag)

    async def make(self, stored: Stored, kind: Literal["film", "gif"], for_owner: bool) -> bytes:
        """Raises Busy, or Mistake with the reason why this replay cannot be had."""
        if (
            stored.header.tag == self._wall.rounds.current.id
            and not self._wall.rounds.current.is_over
        ):
            raise Mistake("this round is still being played.", code="not_now")
        job = Job(str(stored.path), kind, self._wall.censor)
        if job not in self._made:
            if not self._makings[for_owner].take(self._loop.time()):
                raise Mistake(
                    "too many replays are being made. Try again in a moment.", code="busy"
                )
            self._made[job] = asyncio.create_task(self._run(job, for_owner))
            self._made[job].add_done_callback(lambda _: self._trim())
        self._made.move_to_end(job)
        content = await asyncio.shield(self._made[job])
        is_stale = job.censor != self._wall.censor
        return await self.make(stored, kind, for_owner) if is_stale else content

    async def delete(self, stored: Stored) -> None:
        if stored.header.tag == self._wall.rounds.current.id:
            self._recorder.end()
        await self._loop.run_in_executor(None, self._recorder.wait)
        data = self._wall.data
        data.save(stored.path.relative_to(data.path).as_posix(), None, "the deletion of a replay")
        await data.flush()
        await self.listing()

    async def close(self) -> None:
        for task in (tasks := list(self._made.values())):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _read(self, known: dict[int, Stored]) -> dict[int, Stored]:
        self._recorder.wait()
        stored = {}
        for number, path in replay_file.listing(self._wall.data.path).items():
            with suppress(Mistake):
                is_known = number in known and known[number].path == path
                header = known[number].header if is_known else Replay(path).header
                stored[number] = Stored(number, path, header)
        return stored

    async def _run(self, job: Job, for_owner: bool) -> bytes:
        async with self._making[for_owner]:
            await self._loop.run_in_executor(None, self._recorder.wait)
            try:
                return await side_process.run(clips, job, "this replay")
            except Mistake as mistake:
                raise Mistake(str(mistake), code="not_now") from None

    def _trim(self) -> None:
        """Keep the newest that have been made, and no failure."""
        room = KEPT_BYTES
        for job, task in reversed(list(self._made.items())):
            if task.done():
                has_failed = task.cancelled() or task.exception()
                room -= 0 if has_failed else len(task.result())
                if has_failed or room < 0:
                    del self._made[job]
