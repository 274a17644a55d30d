"""What features keep about a visitor, in the form in which the owner looks it up."""

from collections.abc import Collection
from typing import Protocol

from msgspec import Struct


class FoundVisitor(Struct):
    visitor: str  # their key, as in the operator's `status`
    given_name: str
    names: list[str]  # all that they have chosen, also those since reset
    scores: int  # how many
    last_seen: float
    here: bool
    removed: bool


class StoredScore(Struct, frozen=True):
    id: str
    game: str
    name: str
    score: int
    at: float
    round: str  # its id, as in /replays/ID; empty if it is from before rounds were stored


class VisitorRecords(Protocol):
    """A feature that keeps something about visitors. Each method may raise Mistake."""

    async def visitors(self, keys: Collection[str]) -> dict[str, FoundVisitor]:
        """By key, those of them who ever joined."""

    async def search(self, part: str, limit: int) -> set[str]:
        """The keys of those who have had such a name: at least the `limit` latest to use it."""

    async def chosen_names(self) -> list[tuple[str, str]]:
        """Every name that was ever chosen, after the visitor's key."""

    async def scores_of(self, visitor: str) -> list[StoredScore]:
        """The newest first."""

    async def erase(self, visitor: str) -> None:
        """Delete their names and scores from the disk for good. It may be called again."""
