"""Builds the tables for exports a page at a time, so that an export never delays the wall."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, tzinfo
from functools import partial
from math import inf
from operator import attrgetter
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from wallcade.scores import figures
from wallcade.scores.history import History
from wallcade.scores.messages import RoundQuery
from wallcade.web.queries import Span

PAGE_SCORES = 500  # this many take less than a tick to read and write
COUNTS = ("visitors", "rounds", "turns", "mean_wait_s", "longest_wait_s")
MAX_CELL_CHARS = 32_767  # Excel's limit, at which a crowd's list of players is cut


class Key(str):
    """A visitor's key, which may look like a number."""


class Minute(datetime):
    """A time that is shown without its seconds."""


Cell = str | float | datetime | None  # times are in the wall's time zone
Row = Sequence[Cell]


class Page(NamedTuple):
    header: Sequence[str]
    rows: Iterable[Row]
    next: Callable[[History], "Page"] | None = None


def rounds(query: RoundQuery, zone: tzinfo | None, history: History) -> Page:
    header = ("id", "game", "started", "seconds", "players", "winners", "player_count")
    rows: list[Row] = []
    size = 0
    for played in history.rounds(query):
        started = datetime.fromtimestamp(played.started, zone)
        players = ", ".join(f"{player.name} ({player.score})" for player in played.players)
        winners, count = ", ".join(played.winners), len(played.players)
        rows.append((played.id, played.game, started, played.seconds, players, winners, count))
        if (size := size + max(count, 1)) >= PAGE_SCORES:
            return Page(header, rows, partial(rounds, replace(query, before=played.id), zone))
    return Page(header, rows)


def scores(query: RoundQuery, zone: tzinfo | None, history: History, before: float = inf) -> Page:
    header = ("game", "name", "score", "at", "round", "won", "visitor")
    rows: list[Row] = []
    for number, entry, round_id in history.scores(query, before):
        name, at = history.name(entry), datetime.fromtimestamp(entry.at, zone)
        rows.append((entry.game, name, entry.score, at, round_id, entry.won, Key(entry.key)))
        if len(rows) == PAGE_SCORES:
            return Page(header, rows, partial(scores, query, zone, before=number))
    return Page(header, rows)


def hours(query: Span, zone: tzinfo | None, history: History) -> Page:
    """Return a row for each hour, with a column that counts the rounds of each game."""
    found = figures.read(history.database, query, zone)
    games = found.total.games
    rows = (
        (
            Minute.fromtimestamp(hour.start, zone),
            *attrgetter(*COUNTS)(hour),
            *(hour.games.get(game, 0) for game in games),
        )
        for hour in found.hours
    )
    return Page(("hour", *COUNTS, *(f"rounds_of_{game}" for game in games)), rows)


class Writer(Protocol):
    """Writes a file in chunks. Its constructor takes the table's name and its header."""

    content_type: str

    def add(self, rows: Iterable[Row]) -> bytes: ...

    def finish(self) -> bytes: ...
