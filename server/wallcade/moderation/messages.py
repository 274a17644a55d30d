"""The bodies of the routes for moderation. Times are seconds since 1970."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from wallcade.wall.records import FoundVisitor, StoredScore
from wallcade.web.queries import MAX_LISTED, Text

__all__ = ["FoundVisitor"]  # the pages need it too, and their types are generated from here


class VisitorQuery(Struct, omit_defaults=True, forbid_unknown_fields=True):
    name: Text = ""  # part of a name; case and accents are ignored
    limit: Annotated[int, Meta(ge=1, le=MAX_LISTED)] = 100


class Action(Struct, tag_field="do", tag=str.lower, forbid_unknown_fields=True):
    """What the owner can do about a visitor, a name or a score."""


class Remove(Action):
    """Hide a visitor's names and scores everywhere, and keep them out for the night."""

    visitor: Text


class Unname(Action):
    """Reset one visitor's names, or else this name for all who have it. Give one of the two."""

    visitor: Text = ""
    name: Text = ""


class Delete(Action):
    """Hide one score everywhere."""

    visitor: Text
    score: Text  # its id


class Erase(Action):
    """Delete a visitor's names and scores from the disk. It cannot be undone."""

    visitor: Text


class Ruling(Struct, frozen=True):
    """An action that is in force until it is undone, or for `erase`, until it is complete.

    `hide_names` is made by the wall itself, when it cannot read the stored rulings.
    """

    id: int
    do: Literal["remove", "unname", "delete", "erase", "hide_names"]
    at: float
    until: float  # until then, the visitor may not join, or after `unname`, choose a name
    visitor: str  # empty for a name that is reset for all
    given_name: str
    names: tuple[str, ...]
    score: StoredScore | None = None
    namesakes: tuple[str, ...] | None = None  # others who had these names; null until looked up
    erased_names: tuple[str, ...] = ()  # digests that keep erased names blocked


class ModerationState(Struct):
    rulings: tuple[Ruling, ...]  # the oldest first
    rulings_revision: int  # changes with every action and undo
