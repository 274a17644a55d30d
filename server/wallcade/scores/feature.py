"""Stores each round's scores, and serves the leaderboards, the record and its exports."""

import asyncio
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack
from datetime import tzinfo
from functools import partial
from itertools import islice
from typing import BinaryIO, TypeVar

import msgspec
from aiohttp import hdrs, web
from msgspec import Struct

from wallcade.arcade import events
from wallcade.arcade.seated_round import Score
from wallcade.data import database
from wallcade.data.rows import Entry, RoundRow
from wallcade.feature import Feature, Finding, disk_problems
from wallcade.runner.messages import TickResult
from wallcade.scores import figures, spreadsheets
from wallcade.scores.csv_writer import CsvWriter
from wallcade.scores.history import History
from wallcade.scores.leaderboard_routes import leaderboard_routes
from wallcade.scores.messages import RoundQuery, ScoresState
from wallcade.scores.scorekeeper import Scorekeeper
from wallcade.scores.spreadsheets import Page, Writer
from wallcade.scores.visits import VisitLog
from wallcade.scores.xlsx_writer import XlsxWriter
from wallcade.wall.live_wall import LiveWall
from wallcade.wall.nights import Night, nights_of
from wallcade.wall.records import FoundVisitor, StoredScore
from wallcade.wall.rounds import LiveRound
from wallcade.web.api import Routes, answer, download_headers, read_query
from wallcade.web.queries import Span
from wallcade_shared.mistakes import Mistake

Query = TypeVar("Query", bound=Struct)

# The writer for each file extension.
WRITERS: dict[str, Callable[[str, Sequence[str]], Writer]] = {"csv": CsvWriter, "xlsx": XlsxWriter}


class Scores(Feature):
    def __init__(self, wall: LiveWall) -> None:
        self.keeper = keeper = Scorekeeper(wall.data.path, wall.queue, wall.clock.now)
        self._wall = wall
        keeper.follow(wall.censor)
        keeper.censored.subscribe(lambda revision: wall.added_to_show.update(boards=revision))
        wall.censor_changed.subscribe(lambda: keeper.follow(wall.censor))
        wall.session_began.subscribe(lambda: wall.queue.post(events.Bests(keeper.bests)))
        wall.ticked.subscribe(VisitLog(wall.visitors, keeper, wall.clock.time).follow)
        wall.ticked.subscribe(self._set_chosen_names)
        wall.rounds.scored.subscribe(self._save_scores)
        wall.rounds.ended.subscribe(self._save_round)
        wall.records.append(self)

    def routes(self) -> Routes:
        return [
            web.get("/api/rounds", self._rounds),
            *self._exports("rounds", RoundQuery, spreadsheets.rounds),
            *self._exports("scores", RoundQuery, spreadsheets.scores),
            *self._exports("figures", Span, spreadsheets.hours),
            web.get("/api/figures", self._figures),
            web.get("/api/nights", self._nights),
        ]

    def public_routes(self) -> Routes:
        return leaderboard_routes(self.keeper.best)

    def state(self) -> ScoresState:
        return ScoresState(self.keeper.chosen_names(), self.keeper.record_revision)

    def problems(self) -> Iterable[Finding]:
        return disk_problems(self.keeper.troubles())

    async def open_for_backup(self, stack: AsyncExitStack) -> Mapping[str, BinaryIO]:
        return {database.FILE_NAME: await self.keeper.open_copy(stack)}

    async def run(self) -> None:
        await self.keeper.run()

    async def close(self) -> None:
        self.keeper.close()

    async def visitors(self, keys: Collection[str]) -> dict[str, FoundVisitor]:
        return await self.keeper.ask(lambda history: history.visitors(keys))

    async def search(self, part: str, limit: int) -> set[str]:
        return await self.keeper.ask(lambda history: history.search(part, limit))

    async def chosen_names(self) -> list[tuple[str, str]]:
        return await self.keeper.ask(History.chosen_names)

    async def scores_of(self, visitor: str) -> list[StoredScore]:
        return await self.keeper.ask(lambda history: history.scores_of(visitor))

    async def erase(self, visitor: str) -> None:
        await self.keeper.erase(visitor)

    def _save_scores(
        self, scores: Sequence[Score], rounds: Mapping[str, LiveRound], tick: int | None
    ) -> None:
        """Save scores together with their rounds, so that a crash cannot separate them."""
        at, key_of = self._wall.clock.time(), self._wall.visitors.key_of
        entries = [
            Entry(
                s.game,
                s.points,
                s.names.given,
                s.names.chosen,
                at,
                key_of(s.visitor),
                s.round,
                s.won,
            )
            for s in scores
        ]
        self.keeper.note(rounds=[_row(played) for played in rounds.values() if played.players])
        self.keeper.save(entries, tick)

    def _save_round(self, ended: LiveRound) -> None:
        if ended.players:
            self.keeper.note(rounds=[_row(ended)])

    def _set_chosen_names(self, result: TickResult) -> None:
        key_of = self._wall.visitors.key_of
        if names := {(s.round, key_of(s.visitor)): s.names.chosen for s in result.renamed_scores}:
            self.keeper.set_chosen_names(names)

    async def _rounds(self, request: web.Request) -> web.Response:
        query, replay_numbers = read_query(request, RoundQuery), self._wall.rounds.replay_numbers
        replays = await replay_numbers() if replay_numbers else {}

        def find(history: History) -> bytes:
            return msgspec.json.encode([*islice(history.rounds(query, replays.get), query.limit)])

        return answer(msgspec.Raw(await self.keeper.ask(find)))

    def _exports(
        self, name: str, kind: type[Query], first: Callable[[Query, tzinfo | None, History], Page]
    ) -> Routes:
        async def export(ending: str, request: web.Request) -> web.StreamResponse:
            query, now = read_query(request, kind), self._wall.clock.now()
            page = await self.keeper.ask(partial(first, query, now.tzinfo))
            writer = WRITERS[ending](name, page.header)
            headers = download_headers(f"wallcade-{name}-{now:%Y-%m-%d-%H%M}.{ending}")
            response = web.StreamResponse(headers=headers | {"Content-Type": writer.content_type})
            await response.prepare(request)
            if request.method != hdrs.METH_HEAD:
                try:
                    await self._send_pages(response, writer, page)
                except (Mistake, ConnectionError):
                    if request.transport:  # so that the client sees that the download failed
                        request.transport.abort()
            return response

        return [web.get(f"/api/{name}.{ending}", partial(export, ending)) for ending in WRITERS]

    async def _send_pages(self, response: web.StreamResponse, writer: Writer, page: Page) -> None:
        """Stream an export page by page, so that a slow download does not hold the database."""
        clock = asyncio.get_running_loop().time
        while page.next:
            began = clock()
            content = await asyncio.to_thread(writer.add, page.rows)
            page = await self.keeper.ask(page.next)
            # Those threads slow the event loop, so pause for as long again to let it catch up.
            await asyncio.sleep(clock() - began)
            await response.write(content)
        await response.write(await asyncio.to_thread(writer.add, page.rows))
        await response.write_eof(writer.finish())

    async def _figures(self, request: web.Request) -> web.Response:
        span, zone = read_query(request, Span), self._wall.clock.now().tzinfo
        found = await self.keeper.ask(lambda history: figures.read(history.database, span, zone))
        return answer(found)

    async def _nights(self, request: web.Request) -> web.Response:
        now = self._wall.clock.now()

        def find(history: History) -> list[Night]:
            return nights_of(figures.busy_quarters(history.database), now)

        return answer(await self.keeper.ask(find))


def _row(played: LiveRound) -> RoundRow:
    return RoundRow(played.id, played.game, played.started, round(played.seconds, 1))
