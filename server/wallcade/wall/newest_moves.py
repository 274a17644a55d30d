"""Drops the positions of a dial or stick that a newer one replaces within the same tick.

It is done only for a control that is declared `newest_only`. A phone that keeps to `input_hz`
seldom has two moves in a tick, but Wi-Fi delivers them in bunches after a pause.
"""

from collections import Counter
from collections.abc import Mapping

from wallcade.arcade.events import Move
from wallcade.transport.messages import is_replaceable
from wallcade.wall.event_queue import Posted
from wallcade.wall.visitors import KnownVisitor


def without_superseded(posted: list[Posted], visitors: Mapping[int, KnownVisitor]) -> list[Posted]:
    """The same events in the same order. One that asks for an acknowledgement is always kept."""
    moves = Counter([each.event.visitor for each in posted if type(each.event) is Move])
    repeaters = {visitor for visitor, count in moves.items() if count > 1 and visitor in visitors}
    if not repeaters:
        return posted
    kept: list[Posted] = []
    set_later: dict[int, str] = {}  # the control that each visitor's next move sets
    for each in reversed(posted):
        if type(event := each.event) is Move and event.visitor in repeaters:
            control, later = event.input.control, set_later.pop(event.visitor, None)
            if is_replaceable(event.input, visitors[event.visitor].you):
                set_later[event.visitor] = control
                if control == later and each.ack is None:
                    continue
        kept.append(each)
    return kept[::-1]
