"""Applies the rulings to the visitors who are here: their seats, their keys and their names."""

from msgspec.structs import replace

from wallcade.arcade import events
from wallcade.moderation.messages import Ruling
from wallcade.moderation.rulings import REMOVALS, Rulings
from wallcade.runner.messages import TickResult
from wallcade.wall.censor import EVERYONE, phone_of
from wallcade.wall.live_wall import LiveWall
from wallcade.wall.visitors import KnownVisitor
from wallcade_shared.mistakes import Mistake


class Enforcer:
    """Applies rulings, and remembers the names that it takes so that an undo can return them."""

    def __init__(self, wall: LiveWall, rulings: Rulings) -> None:
        self._wall = wall
        self._visitors = wall.visitors
        self._rulings = rulings
        self._taken: dict[int, dict[int, str]] = {}  # by a ruling's id and a visitor's number
        wall.gateway.visitor_arrived.subscribe(self.update_visitor)
        wall.gateway.checks.append(self._check)
        wall.ticked.subscribe(self._check_new_names)

    def apply(self, ruling: Ruling) -> None:
        for visitor in self._affected(ruling):
            if ruling.do == "erase":
                for taken in self._taken.values():
                    if visitor.number in taken:
                        taken[visitor.number] = ""
            elif visitor.names.chosen:
                self._taken.setdefault(ruling.id, {})[visitor.number] = visitor.names.chosen
            self._rename(visitor, None, removed=ruling.do in REMOVALS)
            self.update_visitor(visitor)

    def lift(self, ruling: Ruling) -> None:
        """Undo a ruling's effects. Call this after the ruling has been removed."""
        for number, name in self._taken.pop(ruling.id, {}).items():
            visitor = self._visitors.by_number.get(number)
            if visitor and name and not visitor.names.chosen and self._may_choose(visitor, name):
                self._rename(visitor, name)
        for visitor in self._affected(ruling):
            self.update_visitor(visitor)

    def update_visitor(self, visitor: KnownVisitor) -> None:
        self.assign_key(visitor)
        self._visitors.add_to_you(visitor.number, kept_out=self._rulings.is_banned(visitor.phone))

    def assign_key(self, visitor: KnownVisitor) -> None:
        # Keep the key while they are seated, so that this round's score is hidden too.
        if not self._visitors.is_lined_up(visitor.number):
            visitor.key = self._rulings.key_for(visitor.phone)

    def _check(self, event: events.VisitorEvent) -> None:
        """Raise Mistake if a ruling forbids what a visitor asks for."""
        is_guarded = isinstance(event, events.Join | events.Vote | events.Rename)
        if not self._rulings.standing or not is_guarded:
            return
        visitor = self._visitors.by_number[event.visitor]
        self.update_visitor(visitor)
        if self._rulings.is_banned(visitor.phone):
            raise Mistake("the operator has removed you for tonight")
        if isinstance(event, events.Rename) and event.name:
            if self._wall.censor.hides_all_names:
                raise Mistake("names are turned off on this wall")
            if not self._may_choose(visitor, event.name):
                raise Mistake("the operator has removed this name, or your previous one")

    def _check_new_names(self, result: TickResult) -> None:
        """Catch a name that was already on its way to the arcade when the owner removed it."""
        for number, names in result.renamed.items() if self._rulings.standing else ():
            visitor = self._visitors.by_number.get(number)
            if visitor and names.chosen and self._is_taken_away(visitor, names.chosen):
                self._rename(visitor, None)

    def _may_choose(self, visitor: KnownVisitor, name: str) -> bool:
        """Whether they may take this name. After a reset, they may choose none that night."""
        was_reset_tonight = any(
            phone_of(ruling.visitor) == visitor.phone
            or visitor.number in self._taken.get(ruling.id, ())
            for ruling in self._rulings.tonights()
        )
        return not was_reset_tonight and not self._is_taken_away(visitor, name)

    def _is_taken_away(self, visitor: KnownVisitor, name: str) -> bool:
        is_reset = self._wall.censor.is_reset(visitor.key, name)
        return is_reset or self._rulings.is_name_blocked(visitor.phone, name)

    def _affected(self, ruling: Ruling) -> list[KnownVisitor]:
        if ruling.visitor == EVERYONE:
            names = {name.casefold() for name in ruling.names}
            everyone = self._visitors.by_number.values()
            return [v for v in everyone if v.names.chosen and v.names.chosen.casefold() in names]
        visitor = self._visitors.by_phone.get(phone_of(ruling.visitor))
        return [visitor] if visitor and ruling.do != "delete" else []

    def _rename(self, visitor: KnownVisitor, name: str | None, removed: bool = False) -> None:
        visitor.names = replace(visitor.names, chosen=name)
        self._wall.queue.post(events.Moderate(visitor.number, name, removed))
        if removed:
            self._wall.queue.post(events.Eject(visitor.number))
