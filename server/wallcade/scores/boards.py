"""Reads the best scores from `scores.db`, touching as few rows as possible."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import takewhile
from sqlite3 import Connection
from typing import NamedTuple

from wallcade.data.database import HOUR, HOUR_S, Damaged, entry_of
from wallcade.data.rows import Entry

RANKED = "SELECT * FROM scores WHERE {} ORDER BY score DESC, id"
MAX_RANK = 1000  # the longest leaderboard for one game
MAX_LEADERS = 100
MAX_READ = 20_000  # the most rows of one game that are read to fill its board

Vet = Callable[[Entry], Entry | None]  # returns a score as it may be shown, or None to hide it


class Board(NamedTuple):
    """Which scores to list."""

    since: float
    leaders: bool = False  # only each visitor's best, and only above zero


def read(
    database: Connection | None, unsaved: Iterable[Entry], board: Board, vet: Vet
) -> dict[str, list[Entry]]:
    """Return each game's best scores. Of two equal scores, the earlier comes first."""
    waiting: dict[str, list[Entry]] = {}
    for entry in sorted((e for e in unsaved if e.at >= board.since), key=_rank):
        waiting.setdefault(entry.game, []).append(entry)
    games = {*waiting, *(map(str, _distinct(database, "game", "TRUE", "")) if database else ())}
    by_game = {}
    for game in sorted(games):
        with ExitStack() as stack:  # a half-read cursor would keep the file locked
            stored = _stored(database, stack, game, board.since) if database else ()
            by_game[game] = _top(heapq.merge(stored, waiting.get(game, ()), key=_rank), board, vet)
    return {game: entries for game, entries in by_game.items() if entries}


def _top(ranked: Iterable[Entry], board: Board, vet: Vet) -> list[Entry]:
    if board.leaders:
        ranked = takewhile(lambda entry: entry.score > 0, ranked)
    top: dict[object, Entry] = {}
    for count, entry in enumerate(ranked, 1):
        if shown := vet(entry):
            top.setdefault(entry.key if board.leaders else count, shown)
        if len(top) == (MAX_LEADERS if board.leaders else MAX_RANK) or count == MAX_READ:
            break
    return list(top.values())


def _rank(entry: Entry) -> int:
    return -entry.score


def _stored(database: Connection, stack: ExitStack, game: str, since: float) -> Iterator[Entry]:
    runs: list[tuple[object, ...]] = [(game, since)]
    query = RANKED.format("game = ? AND at >= ?")
    if since > 0 and database.execute("PRAGMA index_info(by_hour)").fetchall():
        # Search hour by hour. In the index by rank, today's best may come after a million better
        # scores from other days.
        hours = _distinct(database, HOUR, "game = ?", since // HOUR_S, game)
        runs = [(game, since, hour) for hour in hours]
        query = RANKED.format(f"game = ? AND at >= ? AND {HOUR} = ?")
    cursors = [stack.enter_context(closing(database.execute(query, run))) for run in runs]
    return (entry for _, _, entry in heapq.merge(*(map(_ranked, cursor) for cursor in cursors)))


def _ranked(row: tuple[int, ...]) -> tuple[int, int, Entry]:
    entry = entry_of(row)
    return -entry.score, row[0], entry


def _distinct(
    database: Connection, key: str, where: str, first: object, *others: object
) -> Iterator[object]:
    """Yield the distinct values of an indexed key by seeking, as DISTINCT may read every row."""
    query = f"SELECT {key} FROM scores WHERE {key} {{}} ? AND {where} ORDER BY 1 LIMIT 1"
    row = database.execute(query.format(">="), (first, *others)).fetchone()
    seen = set()
    while row:
        if row in seen:
            raise Damaged("an index is out of order")
        seen.add(row)
        yield row[0]
        row = database.execute(query.format(">"), (*row, *others)).fetchone()
