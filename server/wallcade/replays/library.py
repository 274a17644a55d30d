"""Finds and deletes replays, and renders them in a side process."""

import asyncio
from collections import OrderedDict
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from wallcade.data.files import cause_of
from wallcade.media import side_process
from wallcade.replays import clips, erasing, replay_file
from wallcade.replays.archive import Archive
from wallcade.replays.clips import Job, Kind
from wallcade.replays.erasing import ErasedVisitor
from wallcade.replays.recorder import Recorder
from wallcade.replays.replay_file import Header, Replay
from wallcade.wall.live_wall import LiveWall
from wallcade_shared.allowance import Allowance
from wallcade_shared.mistakes import Mistake

# A burst of renders, and the rate after it. The owner has one such allowance, and all players share
# another.
RENDERS, RENDERS_PER_S = 6, 1 / 5
# The same for searches of the folder, which an unknown round id causes.
SEARCHES, SEARCHES_PER_S = 10, 1
SEARCHED_AT_ONCE = 100  # files to search in one step while a visitor is being erased
# The size of the cache, since all of a round's players want the same replay.
KEPT_BYTES = 40_000_000


class Stored(NamedTuple):
    number: int
    path: Path
    header: Header


class ReplayLibrary:
    """Holds the replays' headers, the cache of clips and GIFs, and the limits on rendering."""

    def __init__(self, wall: LiveWall, recorder: Recorder, archive: Archive) -> None:
        self._wall = wall
        self._recorder = recorder
        self._archive = archive
        self._erasures = 0
        self._loop = asyncio.get_running_loop()
        self._stored: dict[int, Stored] = {}
        self._by_round: dict[str, Stored] = {}
        self._searches = Allowance(SEARCHES, SEARCHES_PER_S)
        self._searching = asyncio.Lock()
        self._renders = {by: Allowance(RENDERS, RENDERS_PER_S) for by in (True, False)}
        self._rendering = {by: asyncio.Lock() for by in (True, False)}  # keyed by `for_owner`
        self._cache: OrderedDict[Job, asyncio.Task[bytes]] = OrderedDict()

    async def listing(self) -> dict[int, Stored]:
        """Return the stored replays by number, with the oldest first."""
        self._stored = await self._loop.run_in_executor(None, self._read, self._stored)
        self._by_round = {s.header.round_id: s for s in self._stored.values() if s.header.round_id}
        return self._stored

    async def of_round(self, round_id: str) -> Stored | None:
        async with self._searching:
            if round_id not in self._by_round:
                if not self._searches.take(self._loop.time()):
                    raise Mistake(
                        "too many requests for replays. Try again in a moment.", code="busy"
                    )
                await self.listing()
        return self._by_round.get(round_id)

    async def render(self, stored: Stored, kind: Kind, for_owner: bool) -> bytes:
        """Return a replay as a clip or a GIF. Raises Mistake if it is not available."""
        if (
            stored.header.round_id == self._wall.rounds.current.id
            and not self._wall.rounds.current.is_over
        ):
            raise Mistake(
                "this round is still being played. Try again when it has ended.", code="not_now"
            )
        job = Job(str(stored.path), kind, self._wall.censor, self._erasures, for_owner)
        if job not in self._cache:
            if not self._renders[for_owner].take(self._loop.time()):
                raise Mistake(
                    "too many replays are being made. Try again in a moment.", code="busy"
                )
            self._cache[job] = asyncio.create_task(self._run(job, for_owner))
            self._cache[job].add_done_callback(lambda _: self._trim())
        self._cache.move_to_end(job)
        content = await asyncio.shield(self._cache[job])
        return await self.render(stored, kind, for_owner) if self._is_stale(job) else content

    async def delete(self, stored: Stored) -> None:
        if stored.header.round_id == self._wall.rounds.current.id:
            self._recorder.end()
        try:
            await self._recorder.after_writes(partial(self._archive.replace, stored.path, None))
        except OSError as error:
            reason = f"the disk will not delete this replay ({cause_of(error)})."
            raise Mistake(reason, code="not_stored") from None
        await self.listing()

    async def erase(self, visitor: ErasedVisitor) -> None:
        """Take a visitor out of every replay. Raises Mistake if the disk refuses."""
        self._recorder.note_erasure(visitor.key)
        after_writes = self._recorder.after_writes
        try:
            paths = await after_writes(partial(replay_file.listing, self._wall.data.path))
            left = iter(paths.values())
            # A few are searched, or one is rewritten, at a time, so that the recording goes on.
            while some := list(islice(left, SEARCHED_AT_ONCE)):
                for path in await after_writes(partial(erasing.mentioning, some, visitor)):
                    await after_writes(partial(self._erase_from, path, visitor))
        except OSError as error:
            reason = f"the disk will not rewrite a replay ({cause_of(error)})."
            raise Mistake(reason, code="not_stored") from None
        finally:
            self._erasures += 1
            self._trim()
        await self.listing()

    async def close(self) -> None:
        for task in (tasks := list(self._cache.values())):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _read(self, known: dict[int, Stored]) -> dict[int, Stored]:
        self._recorder.wait()
        stored = {}
        for number, name in replay_file.names(data_dir := self._wall.data.path).items():
            if number in known and known[number].path.name == name:
                stored[number] = known[number]
            else:
                path = replay_file.folder(data_dir) / name
                with suppress(Mistake):
                    stored[number] = Stored(number, path, Replay(path).header)
        return stored

    async def _run(self, job: Job, for_owner: bool) -> bytes:
        async with self._rendering[for_owner]:
            await self._loop.run_in_executor(None, self._recorder.wait)
            try:
                return await side_process.run(clips, job, "this replay")
            except Mistake as mistake:
                raise Mistake(str(mistake), code="not_now") from None

    def _is_stale(self, job: Job) -> bool:
        return (job.censor, job.erasures) != (self._wall.censor, self._erasures)

    def _erase_from(self, path: Path, visitor: ErasedVisitor) -> None:
        if path.exists():  # it may have been deleted to make room
            self._archive.replace(path, erasing.without(path, visitor))

    def _trim(self) -> None:
        """Drop failed and stale renders from the cache, and then the oldest until it fits."""
        room = KEPT_BYTES
        for job, task in reversed(list(self._cache.items())):
            if task.done():
                has_failed = task.cancelled() or task.exception()
                room -= 0 if has_failed else len(task.result())
                if has_failed or room < 0 or self._is_stale(job):
                    del self._cache[job]
