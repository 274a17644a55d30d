"""What a game keeps from one round to the next."""

from math import isfinite
from typing import Any

import msgspec

from wallcade.kit.plain import without_numpy

MAX_SAVED_BYTES = 1_000_000  # as JSON, for each game
MAX_DEPTH = 32
_SIMPLE = {str, int, bool, type(None)}


class Saved(dict[str, Any]):
    """Declared on a game's class, under any name. Each round gets what the last one left in it."""

    def __init__(self) -> None:
        super().__init__()


def load(data: bytes) -> Saved:
    saved = Saved()
    saved.update(msgspec.json.decode(data or b"{}", type=dict))
    return saved


def dump(saved: dict[str, Any]) -> bytes:
    """As JSON, or no bytes if it is empty. Raises if it would not come back as it is."""
    _check(saved, 0)
    data = msgspec.json.encode(saved, enc_hook=without_numpy) if saved else b""
    if len(data) > MAX_SAVED_BYTES:
        raise ValueError(
            f"Saved can hold at most {MAX_SAVED_BYTES:,} bytes of JSON, but it has {len(data):,}. "
            "Keep less in it."
        )
    return data


def _check(value: object, depth: int) -> None:
    value = without_numpy(value)
    if isinstance(value, dict):
        if odd := [key for key in value if not isinstance(key, str)]:
            raise TypeError(f"The keys in Saved must be strings, as in JSON, not {odd[0]!r}.")
        value = list(value.values())
    if isinstance(value, list | tuple):
        if depth >= MAX_DEPTH:
            raise ValueError(f"Lists and dicts in Saved may be nested at most {MAX_DEPTH} deep.")
        if not _SIMPLE.issuperset(map(type, value)):  # a fast path for lists of plain values
            for item in value:
                _check(item, depth + 1)
    elif not (type(value) in _SIMPLE or (isinstance(value, float) and isfinite(value))):
        raise TypeError(
            f"Saved cannot hold {value!r:.60}. Use only what JSON has: strings, finite numbers, "
            "True, False, None, lists and dicts."
        )
