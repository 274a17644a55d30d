"""Vets the lines that players type, before any game sees them."""

from weakref import WeakKeyDictionary

from wallcade.arcade.seating.names import NameRules
from wallcade.arcade.seating.seats import Visitor
from wallcade.kit.controls import BadInput, Text
from wallcade.kit.round import Round
from wallcade.languages.rude_names import is_rude
from wallcade_shared.allowance import Allowance
from wallcade_shared.protocol import Input

LINES_AT_ONCE, LINES_PER_S = 5, 1.0  # for each visitor, whether or not they are refused


class TypedLines:
    """Owns how many more lines each visitor may send. The filter is the one for names."""

    def __init__(self, rules: NameRules) -> None:
        self._rules = rules
        self._allowances: WeakKeyDictionary[Visitor, Allowance] = WeakKeyDictionary()

    def vet(self, visitor: Visitor, move: Input, round_: Round, seat: int, now: float) -> None:
        """Raise BadInput if a line is rude or comes too soon. The reason never quotes it."""
        allowance = self._allowances.setdefault(visitor, Allowance(LINES_AT_ONCE, LINES_PER_S))
        if not allowance.take(now):
            raise BadInput("not so fast: try again in a moment")
        for control in round_.controls(seat):
            if control.name == move.control and control.kind == "text":
                line = Text(control.label, control.max_length).fit(move.value)
                if is_rude(line, self._rules.banned_words):
                    raise BadInput("please use other words")
