"""The displays and supplies that the owner has entered, and the limits that follow from them."""

import secrets
from collections.abc import Collection, Iterable, Mapping, Sequence
from math import ceil, floor, prod
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from wallcade.nodes.messages import SUPPLY_LOAD, LimitSource
from wallcade.nodes.receivers import Receiver, name_of, receiver
from wallcade.nodes.tiles import Size
from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import IDLE_MA, OutputTable, StripSettings, TerminalSettings

FIRST_LIGHT_MA = 1000  # bright enough to see a game, and safe for the smallest likely supply
UNKNOWN_SIZE = (32, 32)  # for sharing a supply with a display that has not told its size


def new_id() -> str:
    return secrets.token_hex(4)


class Display(Struct, frozen=True, omit_defaults=True):
    """One output that the server gives to a node."""

    id: str
    node: str
    output: OutputTable  # its `max_milliamps` is never derived, but only set by a program
    cautious: bool = False  # if true, it has a low limit until it is given a supply
    # What a WLED last reported about itself. This is kept for when it is off, or has a new address.
    told_size: Size | None = None
    mac: str | None = None

    @property
    def size(self) -> Size | None:
        """The size as wired, before rotation.

        It is None if unknown, or if it follows the wall's.
        """
        return self.output._size() or self.told_size

    @property
    def leds(self) -> int:
        output = self.output
        if isinstance(output, StripSettings) and isinstance(output.wiring, tuple):
            return len(output.wiring)
        return prod(self.size or (output.region[2:] if output.region else UNKNOWN_SIZE))

    @property
    def receiver(self) -> Receiver:
        return receiver(self.node, self.output, self.leds)


class Supply(Struct, frozen=True):
    id: str
    amps: float
    displays: tuple[str, ...] | None  # None for every display that has no other, now and later


class Equipment(Struct, frozen=True, omit_defaults=True):
    """All displays and supplies. Each change returns a new instance, or raises Mistake."""

    displays: tuple[Display, ...] = ()
    supplies: tuple[Supply, ...] = ()

    def display(self, display_id: str) -> Display:
        for display in self.displays:
            if display.id == display_id:
                return display
        raise Mistake("This display has been removed.", code="not_found")

    def supply(self, supply_id: str) -> Supply:
        for supply in self.supplies:
            if supply.id == supply_id:
                return supply
        raise Mistake("This supply has been removed.", code="not_found")

    def on(self, node: str) -> list[Display]:
        return [display for display in self.displays if display.node == node]

    def supply_of(self, display: Display) -> Supply | None:
        if isinstance(display.output, TerminalSettings):
            return None
        own = (each for each in self.supplies if display.id in (each.displays or ()))
        shared = (each for each in self.supplies if each.displays is None)
        return next(own, None) or next(shared, None)

    def fed_by(self, supply: Supply) -> list[Display]:
        return [display for display in self.displays if self.supply_of(display) is supply]

    def limit(self, display: Display) -> tuple[float | None, LimitSource]:
        """Return a display's limit in milliamps, and its source.

        A supply is shared by LED count.
        """
        own = display.output.max_milliamps
        if supply := self.supply_of(display):
            leds = sum(each.leds for each in self.fed_by(supply))
            share = supply.amps * 1000 * SUPPLY_LOAD * display.leds / leds
            if own is None or share <= own:
                return floor(share) or share, "supply"
        if own is not None:
            return own, "own"
        if display.cautious and isinstance(display.output, StripSettings):
            return _first_limit(display.leds), "first"
        return None, "none"

    def limited(self, display: Display) -> OutputTable:
        """Return the output with its limit filled in, as its node should run it."""
        return replace(display.output, max_milliamps=self.limit(display)[0])

    def trial_limit(self, tried: Display, leds: int = 0) -> float | None:
        """Return the limit for a test pattern, which may light more `leds` than the output has.

        LEDs that have not been added yet can use only the reserve of a shared supply.
        """
        own, leds = tried.output.max_milliamps, max(leds, tried.leds)
        saved = next((e for e in self.displays if e.receiver.shares_leds(tried.receiver)), None)
        supply = self.supply_of(tried)
        if saved:
            limit = self.limit(saved)[0]
            limit = limit and limit + max(0, leds - saved.leds) * IDLE_MA
        elif supply:
            limit = leds * IDLE_MA + min(FIRST_LIGHT_MA, supply.amps * 1000 * (1 - SUPPLY_LOAD))
        else:
            limit = _first_limit(leds) if isinstance(tried.output, StripSettings) else None
        return min(filter(None, (own, limit)), default=None)

    def with_displays(self, displays: Iterable[Display]) -> Self:
        """Replace all displays. A supply that fed only removed displays is removed too."""
        displays = tuple(displays)
        gone = {each.id for each in self.displays} - {each.id for each in displays}
        return type(self)(displays, _without(self.supplies, gone))

    def with_display(self, display: Display) -> Self:
        """Replace the display that has this id, or add it at the end."""
        by_id = {each.id: each for each in self.displays}
        return self.with_displays((by_id | {display.id: display}).values())

    def with_outputs(self, node: str, outputs: Sequence[OutputTable]) -> Self:
        """Replace one node's outputs. An output that reaches the same LEDs keeps its display."""
        old, new = self.on(node), []
        for output in outputs:
            display = Display(new_id(), node, output)
            if same := next((e for e in old if e.receiver.shares_leds(display.receiver)), None):
                old.remove(same)
                # A program that sends back what it has read has not chosen the derived limit.
                if output.max_milliamps == self.limit(same)[0]:
                    output = replace(output, max_milliamps=same.output.max_milliamps)
                display = replace(same, output=output)
            new.append(display)
        before = next((n for n, each in enumerate(self.displays) if each.node == node), None)
        others = [each for each in self.displays if each.node != node]
        place = len(others) if before is None else before
        return self.with_displays([*others[:place], *new, *others[place:]])

    def with_supply(self, amps: float, feeds: Sequence[str] | None) -> Self:
        """Add a supply, which replaces any supply or limit that these displays had."""
        fed = self.displays if feeds is None else [self.display(each) for each in feeds]
        ids = tuple(dict.fromkeys(each.id for each in fed))
        kept = () if feeds is None else _without(self.supplies, ids)
        displays = tuple(
            replace(each, output=replace(each.output, max_milliamps=None), cautious=True)
            if each.id in ids
            else each
            for each in self.displays
        )
        return type(self)(displays, (*kept, Supply(new_id(), amps, None if feeds is None else ids)))

    def with_amps(self, supply_id: str, amps: float) -> Self:
        old = self.supply(supply_id)
        supplies = (replace(old, amps=amps) if each is old else each for each in self.supplies)
        return replace(self, supplies=tuple(supplies))

    def without_supply(self, supply_id: str) -> Self:
        old = self.supply(supply_id)
        return replace(self, supplies=tuple(each for each in self.supplies if each is not old))

    def refuse_repeats(self, before: Self, fields: Mapping[str, str]) -> None:
        """Raise Mistake if a changed display now reaches another display's LEDs.

        `fields` gives the field to blame, by the id of each display to check.
        """
        had = {each.id: each.receiver for each in before.displays}
        receivers = {each.id: each.receiver for each in self.displays}
        for display_id, field in reversed([*fields.items()]):
            ours = receivers[display_id]
            for other in self.displays if had.get(display_id) != ours else ():
                if other.id != display_id and ours.shares_leds(receivers[other.id]):
                    reason = f"These LEDs are on the wall already, as {name_of(other.output)}."
                    raise Mistake(reason, field=f"{field}.{ours.key}")
                if ours.contests_universe(receivers[other.id]):
                    reason = f"The node {other.node} sends this universe, so add these LEDs there."
                    raise Mistake(reason, field=f"{field}.start_universe")


def _first_limit(leds: int) -> float:
    return ceil((leds * IDLE_MA + FIRST_LIGHT_MA) / SUPPLY_LOAD / 1000) * 1000 * SUPPLY_LOAD


def _without(supplies: Iterable[Supply], ids: Collection[str]) -> tuple[Supply, ...]:
    rest = (
        replace(each, displays=each.displays and tuple(d for d in each.displays if d not in ids))
        for each in supplies
    )
    return tuple(each for each in rest if each.displays != ())
