"""Parses what connections send into typed structs. Past this module, messages are trusted."""

from math import isfinite
from typing import TypeVar

import msgspec

from wallcade.languages import typed_text
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import VERSION, Auth, Input, Name, Vote, Watch, You

MAX_REASON_CHARS = 200

T = TypeVar("T")


class Empty(msgspec.Struct):
    """The payload of `join` and `leave`."""


PlayersMessage = Input | Empty | Vote | Name
PLAYERS_EVENTS: dict[str, type[PlayersMessage]] = {
    "input": Input,
    "join": Empty,
    "leave": Empty,
    "vote": Vote,
    "name": Name,
}
_DECODERS = {event: msgspec.msgpack.Decoder(kind) for event, kind in PLAYERS_EVENTS.items()}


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
    move = payload if type(payload) is Input else parse("input", payload, Input)
    given = move.value if move.delta is None else move.delta
    if move.delta is not None and move.value is not None:
        raise Mistake("bad input: give either a value or a delta")
    if given is None or isinstance(given, str):  # a lifted pen, or a text
        return move
    if not (all(map(isfinite, given)) if isinstance(given, tuple) else isfinite(given)):
        raise Mistake("bad input: not a finite number")
    return move


def is_replaceable(move: Input, you: You | None) -> bool:
    """Whether this is a sound position of a control that the game has declared `newest_only`."""
    for control in you.controls if you else ():
        if control.name == move.control:
            fits = (int, float) if control.kind == "dial" else (tuple,)
            return control.newest_only and type(move.value) in fits
    return False


def parse_players(event: str, payload: object) -> PlayersMessage:
    """The payload of one of `PLAYERS_EVENTS`."""
    if event == "input":
        return parse_input(payload)
    return parse(event, payload, PLAYERS_EVENTS[event])


def unpack(event: str, packed: bytes) -> object:
    """A player's payload that a relay has passed on. It has yet to be parsed."""
    if event not in _DECODERS:
        raise Mistake(f"there is no event {event[:40]!r}")
    try:
        return _DECODERS[event].decode(packed)
    except (ValueError, RecursionError) as error:
        raise Mistake(f"bad {event}: {error}"[:MAX_REASON_CHARS]) from None


def parse_watch(payload: object) -> float:
    fps = parse("watch", payload, Watch).fps
    if not isfinite(fps):
        raise Mistake("bad watch: not a finite number")
    return fps


def parse_name(payload: object) -> str:
    return typed_text.clean(parse("name", payload, Name).name)
