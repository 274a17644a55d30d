"""The record as CSV, in which whatever a visitor typed stays text."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import tzinfo
from operator import attrgetter

from wallcade.scores.history import History, local_time
from wallcade.scores.messages import RoundQuery
from wallcade.web.queries import Span

COUNTS = ("visitors", "rounds", "turns", "mean_wait_s", "longest_wait_s")
FORMULA_STARTS = ("=", "+", "-", "@")
MAX_CELL_CHARS = 32_767  # Excel's limit, which the names of 1,000 players stay under


def rounds_csv(history: History, query: RoundQuery, zone: tzinfo | None) -> bytes:
    rows = (
        (
            *(played.id, played.game, local_time(played.started, zone), played.seconds),
            ", ".join(f"{player.name} ({player.score})" for player in played.players),
            ", ".join(played.winners),
            len(played.players),
        )
        for played in history.rounds(query)
    )
    return _csv(("id", "game", "started", "seconds", "players", "winners", "player_count"), rows)


def scores_csv(history: History, query: RoundQuery, zone: tzinfo | None) -> bytes:
    rows = (
        (e.game, history.name(e), e.score, local_time(e.at, zone), number, e.won, f"#{e.key}")
        for e, number in history.scores(query)
    )
    return _csv(("game", "name", "score", "at", "round", "won", "visitor"), rows)


def figures_csv(history: History, query: Span, zone: tzinfo | None) -> bytes:
    """A line for each hour, with a column of rounds for each game."""
    figures = history.figures(query, zone)
    games = figures.total.games
    rows = (
        (hour.local, *attrgetter(*COUNTS)(hour), *(hour.games.get(game, 0) for game in games))
        for hour in figures.hours
    )
    return _csv(("hour", *COUNTS, *(f"rounds_of_{game}" for game in games)), rows)


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """With the mark without which Excel would not read it as UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    for row in rows:
        writer.writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in row)
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: str) -> str:
    """Where the separator is a semicolon, a spreadsheet begins another cell after each one."""
    return ";".join(
        "'" * unicodedata.normalize("NFKC", part).lstrip(' "').startswith(FORMULA_STARTS) + part
        for part in cell.split(";")
    )[:MAX_CELL_CHARS]
