"""Counts visitors, rounds and waits by the hour, from sums that SQLite makes per quarter hour."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime, tzinfo
from itertools import chain, groupby
from operator import itemgetter
from sqlite3 import Connection
from typing import Any

from msgspec.structs import asdict

from wallcade.data.database import KEY, QUARTER_S, TIME_COLUMNS, quarter_of
from wallcade.scores.messages import Figures, Hour, Tally
from wallcade.web.queries import Span

# SQL for what each table adds to a quarter of an hour: visitors, games, turns, total wait and
# longest wait. Keys and games' names are joined by line breaks, which they never contain.
SUMS = {
    "visits": "group_concat(visitor, '\n'), '', count(wait_s), total(wait_s), "
    "coalesce(max(wait_s), 0.0)",
    "scores": f"group_concat({KEY}, '\n'), '', 0, 0.0, 0.0",
    "rounds": "'', group_concat(game, '\n'), 0, 0.0, 0.0",
}


def read(database: Connection, span: Span, zone: tzinfo | None) -> Figures:
    """Return the figures for a span. They name nobody, so removed visitors are counted too."""
    hours: list[Hour] = []
    everyone, all_games, all_waited_s = set[str](), Counter[str](), 0.0
    sums = heapq.merge(*(_sums(database, table, span) for table in SUMS), key=itemgetter(0))
    for start, of_hour in groupby(_by_hour(sums, zone), key=itemgetter(0)):
        _, keys, games, turns, waited_s, longest_s = zip(*of_hour, strict=True)
        visitors, played = set(_lines(keys)), _lines(games)
        tally = _tally(visitors, Counter(played), sum(turns), sum(waited_s), max(longest_s))
        local = datetime.fromtimestamp(start, zone).isoformat(" ")[: len("2026-07-31 22:00")]
        hours.append(Hour(**asdict(tally), start=start, local=local))
        everyone |= visitors
        all_games.update(played)
        all_waited_s += sum(waited_s)
    all_turns = sum(hour.turns for hour in hours)
    longest = max((hour.longest_wait_s for hour in hours), default=0.0)
    return Figures(_tally(everyone, all_games, all_turns, all_waited_s, longest), hours)


def busy_quarters(database: Connection) -> set[int]:
    """Return the start of each quarter of an hour in which anything happened."""
    found = (
        database.execute(f"SELECT DISTINCT {quarter_of(table)} FROM {table}") for table in SUMS
    )
    return {quarter * QUARTER_S for (quarter,) in chain(*found)}


def _sums(database: Connection, table: str, span: Span) -> Iterator[Any]:
    quarter, at = quarter_of(table), TIME_COLUMNS[table]
    return database.execute(
        f"""SELECT {quarter}, {SUMS[table]} FROM {table}
        WHERE {quarter} BETWEEN ? AND ? AND {at} >= ? AND {at} < ? GROUP BY 1 ORDER BY 1""",
        (span.since // QUARTER_S, span.until // QUARTER_S, span.since, span.until),
    )


def _by_hour(sums: Iterable[Any], zone: tzinfo | None) -> Iterator[Any]:
    """Yield the same rows, each with the start of its hour in place of its quarter."""
    for quarter, rows in groupby(sums, key=itemgetter(0)):
        start = quarter * QUARTER_S
        hour = start - datetime.fromtimestamp(start, zone).minute * 60
        for row in rows:
            yield hour, *row[1:]


def _lines(texts: Iterable[str]) -> list[str]:
    joined = "\n".join(filter(None, texts))
    return joined.split("\n") if joined else []


def _tally(
    visitors: set[str], games: Counter[str], turns: int, waited_s: float, longest_s: float
) -> Tally:
    return Tally(
        visitors=len(visitors),
        rounds=games.total(),
        turns=turns,
        mean_wait_s=round(waited_s / (turns or 1), 1),
        longest_wait_s=round(longest_s, 1),
        games=dict(games.most_common()),
    )
