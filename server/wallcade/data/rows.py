"""The rows of `scores.db`. None holds an address: a visitor is a key, made from their token."""

from hashlib import blake2s
from typing import NamedTuple

OLD = "old-"  # begins the key of a visitor from before keys were stored


class Entry(NamedTuple):
    """One score."""

    game: str
    score: int
    given_name: str
    chosen_name: str | None
    at: float
    visitor: str = ""  # empty in the rows of schema 1
    round: str = ""  # its tag
    won: int = 0

    @property
    def key(self) -> str:
        return key_of(self.visitor, self.given_name, self.chosen_name)

    @property
    def id(self) -> str:
        """Made from what never changes, so that it holds before a write and after a salvage."""
        return digest(f"{self.game} {self.score} {self.given_name} {float(self.at)}")


class RoundRow(NamedTuple):
    tag: str  # cannot be guessed, so it also opens the round's replay to its players
    game: str
    started: float
    seconds: float


class Visit(NamedTuple):
    """A visitor has joined, chosen a name, or been seated after `wait_s`."""

    at: float
    visitor: str
    given_name: str
    chosen_name: str | None
    wait_s: float | None


ChosenNames = dict[tuple[str, str], str | None]  # by a round's id and a visitor's key


def key_of(visitor: str, given_name: str, chosen_name: str | None) -> str:
    """Schema 1 knew people only by their two names."""
    return visitor or OLD + digest(f"{given_name}\n{chosen_name or ''}")


def digest(text: str) -> str:
    return blake2s(text.encode(errors="replace"), digest_size=8).hexdigest()
