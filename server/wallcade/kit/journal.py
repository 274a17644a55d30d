"""The names under which replays store what was done to a round.

They are part of the replay format and never change, so `Round`'s methods can be renamed.
"""

from collections.abc import Callable
from typing import Any

from wallcade.kit.plain import plain, without_numpy
from wallcade.kit.round import Call, Round

StoredCall = tuple[str, list[Any]]  # a name from METHODS, and the arguments

METHODS: dict[str, Callable[..., None]] = {
    "seat": Round.seat,
    "unseat": Round.unseat,
    "rename": Round.rename,
    "move": Round.move,
    "release": Round.release,
    "ready": Round.ready,
    "start": Round.start,
    "tick": Round.tick,
    "wait": Round.wait,
    "pause": Round.pause,
    "call_time": Round.call_time,
    "delay": Round.delay,
    "save": Round.save,
    "act": Round.act,
}
_NAMES = {method: name for name, method in METHODS.items()}


def stored(call: Call) -> StoredCall:
    method, arguments = call
    if method is Round.move and type(arguments[-1]) in (float, bool):  # most of a crowd's calls
        return "move", [*arguments]
    return _NAMES[method], [_storable(argument) for argument in arguments]


def repeat(call: StoredCall, round_: Round) -> None:
    """Make a stored call again. One that only a later release knows is passed over."""
    name, arguments = call
    if method := METHODS.get(name):
        method(round_, *(tuple(item) if isinstance(item, list) else item for item in arguments))


def _storable(argument: object) -> object:
    """Make an argument storable. A value that msgpack cannot hold becomes its type's name."""
    value = without_numpy(argument)
    if isinstance(value, tuple | list):
        return tuple(map(_storable, value))
    if isinstance(value, str):
        return plain(value)
    if value is None or isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**63):
        return value
    return type(value).__name__
