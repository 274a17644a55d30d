"""Stores each round's scores, and serves the leaderboards, the record and its exports."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack
from datetime import tzinfo
from itertools import islice
from typing import BinaryIO, TypeVar

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import Struct

from wallcade.arcade import events
from wallcade.arcade.seated_round import Score
from wallcade.data import database
from wallcade.data.rows import Entry, RoundRow
from wallcade.feature import Feature, Finding, disk_problems
from wallcade.runner.messages import TickResult
from wallcade.scores import spreadsheets
from wallcade.scores.history import History
from wallcade.scores.leaderboard_routes import leaderboard_routes
from wallcade.scores.messages import RoundQuery, ScoresState
from wallcade.scores.scorekeeper import Scorekeeper
from wallcade.scores.visits import VisitLog
from wallcade.wall.live_wall import LiveWall
from wallcade.wall.nights import nights_of
from wallcade.wall.records import FoundVisitor, StoredScore
from wallcade.wall.rounds import LiveRound
from wallcade.web.api import Routes, answer, download_headers, read_query
from wallcade.web.queries import Span

Query = TypeVar("Query", bound=Struct)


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
            web.get("/api/rounds.csv", self._export("rounds", RoundQuery, spreadsheets.rounds_csv)),
            web.get("/api/scores.csv", self._export("scores", RoundQuery, spreadsheets.scores_csv)),
            web.get("/api/figures.csv", self._export("figures", Span, spreadsheets.figures_csv)),
            web.get("/api/figures", self._figures),
            web.get("/api/nights", self._nights),
        ]

    def public_routes(self) -> Routes:
        return leaderboard_routes(self.keeper.best)

    def state(self) -> ScoresState:
        return ScoresState(self.keeper.chosen_names())

    def problems(self) -> Iterable[Finding]:
        return disk_problems(self.keeper.troubles())

    async def open_for_backup(self, stack: AsyncExitStack) -> Mapping[str, BinaryIO]:
        return {database.FILE_NAME: await self.keeper.open_copy(stack)}

    async def run(self) -> None:
        await self.keeper.run()

    async def close(self) -> None:
        self.keeper.close()

    async def visitors(self, only: str | None = None) -> dict[str, FoundVisitor]:
        return await self.keeper.ask(lambda history: history.visitors(only))

    async def scores_of(self, visitor: str) -> list[StoredScore]:
        return await self.keeper.ask(lambda history: history.scores_of(visitor))

    async def erase(self, visitor: str) -> None:
        await self.keeper.erase(visitor)

    def _save_scores(
        self, scores: Sequence[Score], rounds: Mapping[str, LiveRound], tick: int | None
    ) -> None:
        """A round is written with its scores, so that no crash leaves one without the other."""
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

    def _export(
        self, name: str, kind: type[Query], write: Callable[[History, Query, tzinfo | None], bytes]
    ) -> Handler:
        async def route(request: web.Request) -> web.Response:
            query, zone = read_query(request, kind), self._wall.clock.now().tzinfo
            content = await self.keeper.ask(lambda history: write(history, query, zone))
            headers = self._download(name, "csv")
            return web.Response(
                body=content, content_type="text/csv", charset="utf-8", headers=headers
            )

        return route

    async def _figures(self, request: web.Request) -> web.Response:
        span, zone = read_query(request, Span), self._wall.clock.now().tzinfo
        return answer(await self.keeper.ask(lambda history: history.figures(span, zone)))

    async def _nights(self, request: web.Request) -> web.Response:
        now = self._wall.clock.now()
        return answer(
            await self.keeper.ask(lambda history: nights_of(history.busy_quarters(), now))
        )

    def _download(self, name: str, ending: str) -> dict[str, str]:
        return download_headers(f"wallcade-{name}-{self._wall.clock.now():%Y-%m-%d-%H%M}.{ending}")


def _row(played: LiveRound) -> RoundRow:
    return RoundRow(played.id, played.game, played.started, round(played.seconds, 1))
