"""The owner's queries about past rounds, scores and visitors, on a reader of `scores.db`."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from math import inf
from sqlite3 import Connection

from msgspec.structs import asdict

from wallcade.data.database import KEY, entry_of
from wallcade.data.rows import OLD, Entry, key_of
from wallcade.scores.messages import PlayedRound, RoundPlayer, RoundQuery
from wallcade.wall.censor import Censor, searchable
from wallcade.wall.records import FoundVisitor, StoredScore

NAMED_TABLES = ("scores", "visits")
# SQL for whether either name in a row contains :part. LIKE is fast but ignores case only in ASCII,
# so other names go through Python.
NAME_MATCHES = " OR ".join(
    f"""{name} LIKE :pattern ESCAPE '!' OR (length({name}) < length(CAST({name} AS BLOB))
    AND instr(searchable({name}), :part))"""
    for name in ("given_name", "chosen_name")
)
# A search checks this many recent rounds one by one, which fills a page if the name is common. For
# older rounds, it is faster to scan all the scores once.
PROBED_ROUNDS = 3000


class History:
    """Runs queries. Every result is censored, unless the method's docstring says otherwise."""

    def __init__(self, database: Connection, censor: Censor) -> None:
        self.database = database
        self._censor = censor
        database.create_function("searchable", 1, lru_cache(20_000)(searchable), deterministic=True)

    def rounds(
        self, query: RoundQuery, replay_of: Callable[[str], int | None] = lambda tag: None
    ) -> Iterator[PlayedRound]:
        """Yield all the rounds that match, with the newest first. The caller applies the limit."""
        (last,) = self.database.execute("SELECT coalesce(max(id), 0) FROM rounds").fetchone()
        rows = self.database.execute(
            f"""SELECT id, tag, game, started, seconds FROM rounds
            WHERE id < :before AND started >= :since AND started < :until
            AND game = coalesce(:game, game) AND CASE
                WHEN :name IS NULL THEN 1
                WHEN id > :probed THEN EXISTS (
                    SELECT 1 FROM scores WHERE round = tag AND ({NAME_MATCHES}))
                ELSE tag IN (SELECT round FROM scores WHERE {NAME_MATCHES}) END
            ORDER BY id DESC""",
            asdict(query)
            | _search(query.name)
            | {"probed": min(last, query.before) - PROBED_ROUNDS},
        )
        for number, tag, game, started, seconds in rows:
            entries = list(self._entries("round = ? ORDER BY score DESC, id", tag))
            if query.name is None or any(self._name_matches(e, query.name) for e in entries):
                players = [RoundPlayer(self.name(e), e.score, e.key) for e in entries]
                winners = [self.name(entry) for entry in entries if entry.won]
                yield PlayedRound(number, game, started, seconds, players, winners, replay_of(tag))

    def scores(
        self, query: RoundQuery, before: float = inf
    ) -> Iterator[tuple[int, Entry, int | None]]:
        """Yield each matching score as (its id, the entry, its round's id), the newest first."""
        for *row, round_id in self.database.execute(
            f"""SELECT *, (SELECT id FROM rounds WHERE tag = round) FROM scores
            WHERE id < :before AND at >= :since AND at < :until AND game = coalesce(:game, game)
            AND (:name IS NULL OR {NAME_MATCHES}) ORDER BY id DESC""",
            asdict(query) | _search(query.name) | {"before": before},
        ):
            entry = self._censor.vet(entry_of(row))
            if entry and (query.name is None or self._name_matches(entry, query.name)):
                yield row[0], entry, round_id

    def scores_of(self, visitor: str) -> list[StoredScore]:
        return [
            StoredScore(e.id, e.game, self.name(e), e.score, e.at, e.round)
            for e in self._entries("visitor = ? ORDER BY id DESC", _as_stored(visitor))
            if e.key == visitor
        ]

    def search(self, part: str, limit: int) -> set[str]:
        """Return the keys of visitors whose names contain `part`: at least the `limit` latest."""
        found: set[str] = set()
        for table in NAMED_TABLES:
            query = f"SELECT DISTINCT {KEY} FROM {table} WHERE {NAME_MATCHES} ORDER BY id DESC"
            rows = self.database.execute(f"{query} LIMIT :limit", _search(part) | {"limit": limit})
            found.update(key for (key,) in rows)
        return found

    def chosen_names(self) -> list[tuple[str, str]]:
        """Return (visitor's key, name) for every name that was ever chosen, uncensored."""
        parts = (
            f"SELECT {KEY}, chosen_name FROM {t} WHERE chosen_name != ''" for t in NAMED_TABLES
        )
        return self.database.execute(" UNION ".join(parts)).fetchall()

    def visitors(self, keys: Collection[str]) -> dict[str, FoundVisitor]:
        """Return those of these visitors who ever joined, with all their names, uncensored."""
        found: dict[str, FoundVisitor] = {}
        whose = "WHERE visitor IN (SELECT value FROM json_each(:stored)) GROUP BY 1, 2, 3"
        for stored, given, chosen, scores, at in self.database.execute(
            f"""SELECT visitor, given_name, chosen_name, count(*), max(at) FROM scores {whose}
            UNION ALL SELECT visitor, given_name, chosen_name, 0, max(at) FROM visits {whose}
            ORDER BY 5""",
            {"stored": json.dumps([_as_stored(key) for key in keys])},
        ):
            key = key_of(stored, given, chosen)
            if key not in keys:  # the query returns all visitors of schema 1
                continue
            removed = self._censor.is_removed(key)
            visitor = found.setdefault(key, FoundVisitor(key, given, [], 0, at, False, removed))
            visitor.scores += scores
            visitor.last_seen = at
            if chosen and chosen not in visitor.names:
                visitor.names.append(chosen)
        return found

    def name(self, entry: Entry) -> str:
        return self._censor.name(entry.key, entry.given_name, entry.chosen_name)

    def _name_matches(self, entry: Entry, part: str) -> bool:
        names = (entry.given_name, entry.chosen_name or "")
        return any(searchable(part) in searchable(name) for name in names)

    def _entries(self, where: str, *values: object) -> Iterator[Entry]:
        rows = self.database.execute(f"SELECT * FROM scores WHERE {where}", values)
        return filter(None, (self._censor.vet(entry_of(row)) for row in rows))


def _as_stored(key: str) -> str:
    return "" if key.startswith(OLD) else key


def _search(name: str | None) -> dict[str, object]:
    """Return the SQL parameters for `NAME_MATCHES`."""
    part = searchable(name or "")
    # SQLite ends a pattern at a NUL, which no name has.
    escaped = re.sub("[%_!]", r"!\g<0>", part).replace("\0", "\uffff")
    return {"part": part, "pattern": f"%{escaped}%"}
