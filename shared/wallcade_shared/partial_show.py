"""Reads a `show` that has only its changed fields, as a client that takes changes is sent."""

from typing import Any

import msgspec

from wallcade_shared.protocol import Show


def merged_show(held: Show | None, payload: object) -> Show:
    """The whole show. Raises ValueError if the payload does not make one."""
    fields = msgspec.convert(payload, dict[str, Any])
    before = msgspec.to_builtins(held) if held else {}
    by_seat = {row["seat"]: row for row in before.get("players", ())}

    def whole(row: object) -> object:
        match row:
            case [int(seat), score] if seat in by_seat:
                return by_seat[seat] | {"score": score}
        return row

    if isinstance(rows := fields.get("players"), list):
        fields = fields | {"players": [whole(row) for row in rows]}
    return msgspec.convert(before | fields, Show)
