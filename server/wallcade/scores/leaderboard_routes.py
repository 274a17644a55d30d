"""The public leaderboards, which a server and its relays both serve."""

from collections.abc import Awaitable, Callable, Sequence
from itertools import groupby, islice
from typing import Annotated, Literal

import msgspec
from aiohttp import web

from wallcade.scores.boards import MAX_RANK
from wallcade.scores.scorekeeper import Period, Rank
from wallcade.web.api import Routes, answer, read_query

LEADERS: dict[str, Period] = {"today": "tonight", "all": "ever"}


class ScoreQuery(msgspec.Struct):
    game: str | None = None
    period: Literal["today", "all"] = "all"
    limit: Annotated[int, msgspec.Meta(ge=1)] = 100  # for each game


def leaderboard_routes(best: Callable[[Period], Awaitable[Sequence[Rank]]]) -> Routes:
    """Make the routes. `best` returns a period's ranks, grouped by game, with the best first."""

    async def scores(request: web.Request) -> web.Response:
        query = read_query(request, ScoreQuery)
        period = LEADERS[query.period] if request.path == "/api/leaders" else query.period
        ranks = [
            rank
            for game, of_game in groupby(await best(period), key=lambda rank: rank.game)
            if query.game in (None, game)
            for rank in islice(of_game, min(query.limit, MAX_RANK))
        ]
        return answer(ranks)

    return [web.get("/api/scores", scores), web.get("/api/leaders", scores)]
