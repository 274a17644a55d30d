"""Records each round, and serves replays: all to the owner, and a round's own to its players."""

from collections import deque
from collections.abc import Collection, Iterable
from itertools import repeat

import msgspec
from aiohttp import web

from wallcade.arcade import events
from wallcade.feature import Feature, Finding, disk_problems
from wallcade.replays.archive import Archive
from wallcade.replays.clips import ONLY_FOR_OWNER, Kind
from wallcade.replays.erasing import ErasedVisitor
from wallcade.replays.library import ReplayLibrary, Stored
from wallcade.replays.messages import ListedReplay, ReplayClip, ReplaysState
from wallcade.replays.playback import ReplayPlayback
from wallcade.replays.recorder import Recorder
from wallcade.replays.replay_file import Holder, has_skip
from wallcade.replays.round_route import ENDING, kind_asked_for, replay_response, round_route
from wallcade.runner.messages import TickResult
from wallcade.settings.model import Settings
from wallcade.wall.live_wall import LiveWall
from wallcade.wall.records import FoundVisitor, StoredScore
from wallcade.wall.rounds import LiveRound
from wallcade.web.api import NUMBER, Routes, answer, read_query
from wallcade.web.queries import ListQuery
from wallcade_shared.mistakes import Mistake

GONE = "there is no such replay. The oldest are deleted to make room for new ones."

OFFERS_PER_TICK = 100  # players who are sent their replay's link in one tick


class Replays(Feature):
    """Connects recording and playback to the wall. `playback` is the replay on the wall, if any."""

    def __init__(self, wall: LiveWall) -> None:
        self.playback: ReplayPlayback | None = None
        self._wall = wall
        self._archive = Archive(wall.data.path, wall.settings.current.replay_megabytes * 1e6)
        self._recorder = Recorder(self._archive, wall.sounds)
        self.library = ReplayLibrary(wall, self._recorder, self._archive)
        self._offers: deque[tuple[int, str]] = deque()  # visitors, and the rounds that they played
        # Rounds in which the owner skipped something, whose replays are not public. After a
        # restart, rendering finds that out from the file.
        self._with_skips: set[str] = set()
        wall.ticked.subscribe(self._record)
        wall.ticked.subscribe(self._advance_playback)
        wall.rounds.ended.subscribe(self._offer_to_players)
        wall.rounds.replay_numbers = self._numbers
        wall.interrupted.subscribe(self._recorder.end)
        wall.interrupted.subscribe(lambda _: self._stop_playback())
        wall.censor_changed.subscribe(self._stop_playback)
        wall.event_sources.append(self._next_frame)
        wall.settings.followers.append(self._follow)
        wall.records.insert(0, self)  # first, since `erase` needs the names that the others hold

    def routes(self) -> Routes:
        return [
            web.get("/api/replays", self._list),
            web.get(f"/api/replays/{NUMBER}{ENDING}", self._get),
            web.delete(f"/api/replays/{NUMBER}", self._delete),
            web.post(f"/api/replays/{NUMBER}/show", self._show),
            web.delete("/api/playing/replay", self._stop),
        ]

    def public_routes(self) -> Routes:
        return [round_route(self.for_players)]

    async def for_players(self, round_id: str, kind: Kind) -> bytes:
        if round_id in self._with_skips:
            raise Mistake(ONLY_FOR_OWNER, code="not_now")
        if (stored := await self.library.of_round(round_id)) is None:
            raise Mistake(GONE, code="not_found")
        return await self.library.render(stored, kind, for_owner=False)

    def state(self) -> ReplaysState:
        return ReplaysState(self.playback.replay if self.playback else None, self._archive.revision)

    def problems(self) -> Iterable[Finding]:
        return disk_problems([self._archive.trouble])

    async def run(self) -> None:
        # Read thousands of headers now, so that no page has to wait for it.
        await self.library.listing()

    async def close(self) -> None:
        await self.library.close()
        self._recorder.close()

    async def visitors(self, keys: Collection[str]) -> dict[str, FoundVisitor]:
        return {}  # replays are not searched

    async def search(self, part: str, limit: int) -> set[str]:
        return set()

    async def chosen_names(self) -> list[tuple[str, str]]:
        return []

    async def scores_of(self, visitor: str) -> list[StoredScore]:
        return []

    async def erase(self, visitor: str) -> None:
        names: set[str] = set()
        for records in self._wall.records:
            for found in (await records.visitors({visitor})).values():
                names.update([found.given_name, *found.names])
        await self.library.erase(ErasedVisitor(visitor, frozenset(names)))

    def _record(self, result: TickResult) -> None:
        wall = self._wall
        known, taken = wall.visitors.by_number, result.rounds[-1].seated if result.rounds else ()
        self._with_skips.update(report.id for report in result.rounds if has_skip(report.calls))
        self._offer_some()
        if wall.settings.current.replay_megabytes:
            seats = [Holder(seat, known[n].key, known[n].names.given) for n, seat in taken]
            session = wall.supervisor.session
            self._recorder.take(result, session.wall, session.settings, seats, wall.clock.time())

    def _offer_to_players(self, ended: LiveRound) -> None:
        if ended.players and self._wall.settings.current.replay_megabytes:
            self._recorder.flush()
            if ended.id not in self._with_skips:
                self._offers.extend(zip(ended.players, repeat(ended.id)))
                self._offer_some()

    def _offer_some(self) -> None:
        for _ in range(min(len(self._offers), OFFERS_PER_TICK)):
            number, round_id = self._offers.popleft()
            self._wall.visitors.add_to_you(number, replay=f"/replays/{round_id}")

    def _follow(self, settings: Settings) -> None:
        self._archive.budget_bytes = settings.replay_megabytes * 1e6
        if not settings.replay_megabytes:
            self._recorder.end()

    def _next_frame(self) -> list[events.Event]:
        return [self.playback.frame(self._wall.dt)] if self.playback else []

    def _advance_playback(self, result: TickResult) -> None:
        if self.playback and not self.playback.goes_on(result.show, self._wall.dt):
            self.playback = None

    def _stop_playback(self) -> None:
        self.playback = None

    async def _numbers(self) -> dict[str, int]:
        return {
            each.header.round_id: number for number, each in (await self.library.listing()).items()
        }

    async def _find(self, request: web.Request) -> Stored:
        stored = (await self.library.listing()).get(int(request.match_info["number"]))
        if stored is None:
            raise Mistake(GONE, code="not_found")
        return stored

    async def _list(self, request: web.Request) -> web.Response:
        query = read_query(request, ListQuery)
        found = [
            ListedReplay(number, header.game, header.started)
            for number, _, header in reversed((await self.library.listing()).values())
            if number < query.before
            and query.game in (None, header.game)
            and query.since <= header.started < query.until
        ]
        return answer(found[: query.limit])

    async def _get(self, request: web.Request) -> web.Response:
        stored, kind = await self._find(request), kind_asked_for(request)
        return replay_response(kind, await self.library.render(stored, kind, for_owner=True))

    async def _delete(self, request: web.Request) -> web.Response:
        stored = await self._find(request)
        if self.playback and self.playback.replay == stored.number:
            self._stop_playback()
        await self.library.delete(stored)
        return answer()

    async def _show(self, request: web.Request) -> web.Response:
        """Put a replay on the wall, once no round is on. If it is on already, it carries on."""
        stored = await self._find(request)
        header, wall = stored.header, self._wall.settings.current.wall
        if (header.width, header.height) != (wall.width, wall.height):
            reason = f"this replay is of a {header.width}x{header.height} wall."
            raise Mistake(reason, code="not_now")
        made = await self.library.render(stored, "clip", for_owner=True)
        if not self.playback or self.playback.replay != stored.number:
            clip = msgspec.msgpack.decode(made, type=ReplayClip)
            self._wall.sounds.update(clip.sounds)
            self.playback = ReplayPlayback(stored.number, clip)
            if self._wall.is_unseen:
                self._wall.queue.awake.set()  # otherwise the wall would rest for some seconds more
        return answer()

    async def _stop(self, request: web.Request) -> web.Response:
        self._stop_playback()
        return answer()
