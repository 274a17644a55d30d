"""Parses what connections send into typed structs. Past this module, messages are trusted."""

import unicodedata
from math import isfinite
from typing import TypeVar

import msgspec

from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import MAX_NAME_CHARS, VERSION, Auth, Input, Name, Watch

MAX_REASON_CHARS = 200
JOINERS = "\u200c\u200d"  # invisible, but some scripts and emoji are spelt with them
MAX_MARKS_PER_CHAR = 4  # on average, so that no name towers over its neighbours
MAX_TYPED_CHARS = 200  # more than any name that passes, so that the rest need not be read

T = TypeVar("T")


class Empty(msgspec.Struct):
    """The payload of `join` and `leave`."""


def parse(event: str, payload: object, kind: type[T]) -> T:
    try:
        return msgspec.convert(payload, kind)
    except msgspec.ValidationError as error:
        raise Mistake(f"bad {event}: {error}"[:MAX_REASON_CHARS]) from None


def parse_auth(auth: object) -> Auth:
    if not isinstance(auth, dict):
        raise Mistake(f'connect with auth {{"v": {VERSION}, "role": "watcher"}}, or another role')
    if auth.get("v") != VERSION:
        raise Mistake(f"this server speaks protocol version {VERSION}: set `v` in auth, or update")
    try:
        return msgspec.convert(auth, Auth)
    except msgspec.ValidationError as error:
        reason = f"bad auth, whose role is watcher, player, node or operator: {error}"
        raise Mistake(reason[:MAX_REASON_CHARS]) from None


def parse_input(payload: object) -> Input:
    move = parse("input", payload, Input)
    given = move.value if move.delta is None else move.delta
    if given is None or (move.value is not None and move.delta is not None):
        raise Mistake("bad input: give either a value or a delta")
    if not (all(map(isfinite, given)) if isinstance(given, tuple) else isfinite(given)):
        raise Mistake("bad input: not a finite number")
    return move


def parse_watch(payload: object) -> float:
    fps = parse("watch", payload, Watch).fps
    if not isfinite(fps):
        raise Mistake("bad watch: not a finite number")
    return fps


def tidy_name(typed: str) -> str:
    """With single spaces and composed accents, so that names that look the same are equal."""
    return unicodedata.normalize("NFC", " ".join(typed.split())[:MAX_TYPED_CHARS])


def parse_name(payload: object) -> str:
    """A tidy name, with no characters that could rearrange a page or a log."""
    typed = tidy_name(parse("name", payload, Name).name)
    unfit = ("Cc", "Cf", "Co", "Cs")
    name = "".join(c for c in typed if c in JOINERS or unicodedata.category(c) not in unfit).strip()
    marks = sum(c in JOINERS or unicodedata.category(c).startswith("M") for c in name)
    shown = len(name) - marks - name.count("\u200d")  # a joiner makes two emoji into one
    if shown > MAX_NAME_CHARS or marks > MAX_MARKS_PER_CHAR * max(shown, 1):
        raise Mistake(f"a name has at most {MAX_NAME_CHARS} characters")
    return name if shown > 0 else ""
