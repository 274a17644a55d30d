"""The rows of `scores.db`. They identify a visitor by a key from their token, not by address."""

from dataclasses import dataclass, field
from hashlib import blake2s
from typing import NamedTuple

OLD = "old-"  # the prefix of keys that are derived for rows of schema 1


class Entry(NamedTuple):
    """One score."""

    game: str
    score: int
    given_name: str
    chosen_name: str | None
    at: float
    visitor: str = ""  # empty in the rows of schema 1
    round: str = ""  # the `tag` of its round
    won: int = 0

    @property
    def key(self) -> str:
        return key_of(self.visitor, self.given_name, self.chosen_name)

    @property
    def id(self) -> str:
        """An id from the fields that never change.

        It is valid before the score is written, and after a recovery.
        """
        return digest(f"{self.game} {self.score} {self.given_name} {float(self.at)}")


class RoundRow(NamedTuple):
    tag: str  # the round's id; it cannot be guessed, so it also gives players their replay
    game: str
    started: float
    seconds: float


class Visit(NamedTuple):
    """A record that a visitor joined, chose a name, or got a seat after waiting `wait_s`."""

    at: float
    visitor: str
    given_name: str
    chosen_name: str | None
    wait_s: float | None


ChosenNames = dict[tuple[str, str], str | None]  # by a round's id and a visitor's key


@dataclass
class Changes:
    """Rows to write in one transaction. A round that is already stored gets its new length."""

    entries: list[Entry] = field(default_factory=list)
    rounds: list[RoundRow] = field(default_factory=list)
    visits: list[Visit] = field(default_factory=list)
    names: ChosenNames = field(default_factory=dict)  # for scores saved before `entries`

    def __bool__(self) -> bool:
        return bool(self.entries or self.rounds or self.visits or self.names)

    def set_chosen_names(self, names: ChosenNames) -> None:
        """Change the chosen name on each visitor's last score in a round."""
        places = {(e.round, e.visitor): index for index, e in enumerate(self.entries)}
        for key, name in names.items():
            if (index := places.get(key)) is None:
                self.names[key] = name
            else:
                self.entries[index] = self.entries[index]._replace(chosen_name=name)


def key_of(visitor: str, given_name: str, chosen_name: str | None) -> str:
    """Return a row's visitor key. Schema 1 stored none, so there it is derived from the names."""
    return visitor or OLD + digest(f"{given_name}\n{chosen_name or ''}")


def digest(text: str) -> str:
    return blake2s(text.encode(errors="replace"), digest_size=8).hexdigest()
