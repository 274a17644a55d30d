"""The owner's questions about what has been played, put to a reader of `scores.db`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from sqlite3 import Connection
from statistics import fmean
from typing import Any

from msgspec.structs import asdict

from wallcade.data.database import entry_of
from wallcade.data.rows import OLD, Entry, key_of
from wallcade.scores.messages import Figures, Hour, PlayedRound, RoundPlayer, RoundQuery, Tally
from wallcade.wall.censor import Censor, searchable
from wallcade.wall.records import FoundVisitor, StoredScore
from wallcade.web.queries import Span

QUARTER_S = 900  # every zone's hours begin on one


@dataclass
class Counts:
    visitors: set[str] = field(default_factory=set)
    waits: list[float] = field(default_factory=list)
    games: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Counts") -> None:
        self.visitors |= other.visitors
        self.waits += other.waits
        self.games += other.games

    def tally(self) -> Tally:
        return Tally(
            visitors=len(self.visitors),
            rounds=self.games.total(),
            turns=len(self.waits),
            mean_wait_s=round(fmean(self.waits or [0]), 1),
            longest_wait_s=round(max(self.waits, default=0.0), 1),
            games=dict(self.games.most_common()),
        )


class History:
    """Owns nothing. Each answer has been through the censor."""

    def __init__(self, database: Connection, censor: Censor) -> None:
        self.database = database
        self._censor = censor

    def rounds(
        self, query: RoundQuery, replay_of: Callable[[str], int | None] = lambda tag: None
    ) -> Iterator[PlayedRound]:
        """Newest first, with no limit."""
        rows = self.database.execute(
            """SELECT id, tag, game, started, seconds FROM rounds
            WHERE id < ? AND started >= ? AND started < ? AND game = coalesce(?, game)
            ORDER BY id DESC""",
            (query.before, query.since, query.until, query.game),
        )
        for number, tag, game, started, seconds in rows:
            entries = list(self._entries("round = ? ORDER BY score DESC, id", tag))
            if query.name is None or any(self._is_called(e, query.name) for e in entries):
                players = [RoundPlayer(self.name(e), e.score, e.key) for e in entries]
                winners = [self.name(entry) for entry in entries if entry.won]
                yield PlayedRound(number, game, started, seconds, players, winners, replay_of(tag))

    def scores(self, query: RoundQuery) -> Iterator[tuple[Entry, int | None]]:
        """Newest first, each with the id of its round."""
        ids = dict(self.database.execute("SELECT tag, id FROM rounds"))
        where = "at >= ? AND at < ? AND game = coalesce(?, game) ORDER BY id DESC"
        for entry in self._entries(where, query.since, query.until, query.game):
            if query.name is None or self._is_called(entry, query.name):
                yield entry, ids.get(entry.round)

    def scores_of(self, visitor: str) -> list[StoredScore]:
        return [
            StoredScore(e.id, e.game, self.name(e), e.score, e.at, e.round)
            for e in self._entries("visitor = ? ORDER BY id DESC", _as_stored(visitor))
            if e.key == visitor
        ]

    def visitors(self, only: str | None = None) -> dict[str, FoundVisitor]:
        """All who ever joined, by key, with every name that they had: this alone is uncensored."""
        found: dict[str, FoundVisitor] = {}
        whose = "WHERE visitor = coalesce(:only, visitor) GROUP BY 1, 2, 3"
        for stored, given, chosen, scores, at in self.database.execute(
            f"""SELECT visitor, given_name, chosen_name, count(*), max(at) FROM scores {whose}
            UNION ALL SELECT visitor, given_name, chosen_name, 0, max(at) FROM visits {whose}
            ORDER BY 5""",
            {"only": only and _as_stored(only)},
        ):
            key = key_of(stored, given, chosen)
            if only not in (None, key):  # the query cannot tell those of schema 1 apart
                continue
            removed = self._censor.is_removed(key)
            visitor = found.setdefault(key, FoundVisitor(key, given, [], 0, at, False, removed))
            visitor.scores += scores
            visitor.last_seen = at
            if chosen and chosen not in visitor.names:
                visitor.names.append(chosen)
        return found

    def figures(self, span: Span, zone: tzinfo | None) -> Figures:
        """They name nobody, so they also count those who were removed."""
        quarters: defaultdict[int, Counts] = defaultdict(Counts)

        def rows(columns: str, table: str, at: str = "at") -> Iterator[tuple[Counts, list[Any]]]:
            query = f"SELECT {at}, {columns} FROM {table} WHERE {at} >= ? AND {at} < ?"
            for time, *row in self.database.execute(query, (span.since, span.until)):
                yield quarters[int(time // QUARTER_S)], row

        for counts, (visitor, wait_s) in rows("visitor, wait_s", "visits"):
            counts.visitors.add(visitor)
            counts.waits += [wait_s] * (wait_s is not None)
        for counts, names in rows("visitor, given_name, chosen_name", "scores"):
            counts.visitors.add(key_of(*names))
        for counts, (game,) in rows("game", "rounds", at="started"):
            counts.games[game] += 1
        total, hours = Counts(), defaultdict[int, Counts](Counts)
        for quarter, counts in sorted(quarters.items()):
            start = quarter * QUARTER_S
            hours[start - datetime.fromtimestamp(start, zone).minute * 60].add(counts)
            total.add(counts)
        return Figures(
            total.tally(),
            [
                Hour(**asdict(counts.tally()), start=start, local=local_time(start, zone)[:-3])
                for start, counts in hours.items()
            ],
        )

    def busy_quarters(self) -> list[int]:
        """The start of each quarter of an hour in which anything happened."""
        query = """SELECT DISTINCT CAST(at / ? AS INT) FROM (SELECT at FROM visits
            UNION ALL SELECT at FROM scores UNION ALL SELECT started FROM rounds)"""
        return [quarter * QUARTER_S for (quarter,) in self.database.execute(query, (QUARTER_S,))]

    def name(self, entry: Entry) -> str:
        return self._censor.name(entry.key, entry.given_name, entry.chosen_name)

    def _is_called(self, entry: Entry, part: str) -> bool:
        names = (entry.given_name, entry.chosen_name or "")
        return any(searchable(part) in searchable(name) for name in names)

    def _entries(self, where: str, *values: object) -> Iterator[Entry]:
        rows = self.database.execute(f"SELECT * FROM scores WHERE {where}", values)
        return filter(None, (self._censor.vet(entry_of(row)) for row in rows))


def _as_stored(key: str) -> str:
    return "" if key.startswith(OLD) else key


def local_time(at: float, zone: tzinfo | None) -> str:
    """In the form that every spreadsheet reads as a time."""
    return f"{datetime.fromtimestamp(at, zone):%Y-%m-%d %H:%M:%S}"
