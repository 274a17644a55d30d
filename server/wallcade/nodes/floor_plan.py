"""Every display of the wall in its place, and the changes that move them."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from wallcade.nodes import tiles
from wallcade.nodes.displays import Display, Equipment
from wallcade.nodes.known_node import KnownNode
from wallcade.nodes.messages import DisplayState, SupplyState
from wallcade.nodes.nodes import Nodes
from wallcade.nodes.receivers import name_of
from wallcade.nodes.tiles import Size, Tile
from wallcade_shared.mistakes import Mistake
from wallcade_shared.node_reports import OutputReport
from wallcade_shared.outputs import MAX_OUTPUTS
from wallcade_shared.sizes import SIZE_LIMITS, is_within_limits


class FloorPlan:
    """A view of the displays as they are now. A change returns the equipment that is to be saved.

    The displays of a locked node are `fixed`: they take up room, but cannot be moved.
    """

    def __init__(self, nodes: Nodes, wall_size: Size) -> None:
        self._nodes = nodes
        self._wall_size = wall_size
        self._equipment = nodes.equipment
        locked = [node for node in nodes.known.values() if nodes.locked(node)]
        names = {node.name for node in locked}
        self._movable = [each for each in self._equipment.displays if each.node not in names]
        self._fixed = [
            self._fixed_state(node, number, outline)
            for node in locked
            for number, outline in enumerate(nodes.fixed_outputs(node))
        ]

    def displays(self) -> list[DisplayState]:
        return [*self._fixed, *map(self._state, self._movable)]

    def supplies(self) -> list[SupplyState]:
        states = []
        for supply in self._equipment.supplies:
            fed = [each for each in self._equipment.fed_by(supply) if each in self._movable]
            ids, leds = [each.id for each in fed], sum(each.leds for each in fed)
            states.append(SupplyState(supply.id, supply.amps, supply.displays is None, ids, leds))
        return states

    def box(self) -> Size | None:
        """Return the size of the box around the displays, or None if the server has placed none."""
        nodes = self._nodes
        placed = [each.output.region for each in self._movable if each.output.region]
        if nodes.wleds:
            sizes = [each.size for each in nodes.fixed_outputs(nodes.local) if each.size]
            if len(sizes) != len(nodes.wleds):
                return None
            placed.append((0, 0, *in_a_row(sizes)))
        fixed = [
            each.region
            for node in nodes.known.values()
            for each in nodes.fixed_outputs(node)
            if each.region
        ]
        return tiles.extent(placed + fixed) if placed else None

    def adding(self, display: Display) -> Equipment:
        """Add a display to the right of the rest, or below them if the wall would be too wide."""
        if len(self._equipment.on(display.node)) >= MAX_OUTPUTS:
            raise Mistake(
                f"One machine can light at most {MAX_OUTPUTS} displays. Add another node.",
                field="node",
            )
        places = self._places()
        width, height = tiles.extent([*places, *(each.tile for each in self._fixed)])
        size = tiles.turned(display.size or self._wall_size, display.output.rotation)
        fits_beside = is_within_limits(width + size[0], max(height, size[1]))
        corner = (width, 0) if fits_beside else (0, height)
        return self._arranged([*self._movable, display], [*places, (*corner, *size)])

    def changing(self, display: Display) -> Equipment:
        """Change a display.

        It keeps its top left corner, and the others move if its size changes.
        """
        old = self.changeable(display.id)
        index, places = self._movable.index(old), self._places()
        wired = tiles.turned(places[index][2:], old.output.rotation)
        if display.size and display.size != old.size:
            wired = display.size
        displays = [display if each is old else each for each in self._movable]
        size = tiles.turned(wired, display.output.rotation)
        return self._arranged(displays, tiles.resized(places, index, size))

    def removing(self, display_id: str) -> Equipment:
        old = self.changeable(display_id)
        rest = [each for each in self._movable if each is not old]
        return self._arranged(rest, [self._tile(each) for each in rest])

    def moving(self, corners: Mapping[str, tuple[int, int]]) -> Equipment:
        """Move these displays. The others stay where they are, and must not be covered."""
        places = dict(zip((each.id for each in self._movable), self._places(), strict=True))
        for display_id, corner in corners.items():
            places[display_id] = (*corner, *self._tile(self.changeable(display_id))[2:])
        every = places | {each.id: each.tile for each in self._fixed}
        for moved in corners:
            if any(each != moved and tiles.overlap(places[moved], every[each]) for each in every):
                raise Mistake(
                    "Another display stands there. Move that one first.",
                    field="places",
                    code="not_now",
                )
        return self._arranged(self._movable, [*places.values()])

    def changeable(self, display_id: str) -> Display:
        for each in self._fixed:
            if each.id == display_id:
                raise Mistake(each.locked or "", code="locked")
        display = self._equipment.display(display_id)
        if reason := self._nodes.locked(self._nodes.known[display.node]):
            raise Mistake(reason, code="locked")
        return display

    def _arranged(self, displays: Sequence[Display], places: Sequence[Tile]) -> Equipment:
        """Put displays in these places, shifted to the wall's top left unless some are fixed."""
        places = places if self._fixed else tiles.packed(places)
        if any(x < 0 or y < 0 for x, y, _, _ in places):
            raise Mistake("A display cannot stand above or left of the fixed ones.", field="places")
        if places and not is_within_limits(*tiles.extent(places)):
            raise Mistake(f"A wall can be {SIZE_LIMITS}.")
        placed = [
            replace(display, output=replace(display.output, region=place))
            for display, place in zip(displays, places, strict=True)
        ]
        resting = [each for each in self._equipment.displays if each not in self._movable]
        return self._equipment.with_displays([*resting, *placed])

    def _places(self) -> list[Tile]:
        return [self._tile(each) for each in self._movable]

    def _tile(self, display: Display) -> Tile:
        whole = tiles.turned(display.size or self._wall_size, display.output.rotation)
        return display.output.region or (0, 0, *whole)

    def _state(self, display: Display) -> DisplayState:
        equipment, report = self._equipment, self._nodes.report_on(display)
        supply, (milliamps, source) = equipment.supply_of(display), equipment.limit(display)
        return DisplayState(
            id=display.id,
            node=display.node,
            name=(report and report.given_name) or name_of(display.output),
            output=display.output,
            tile=self._tile(display),
            leds=display.leds,
            supply=supply.id if supply else None,
            milliamps=milliamps,
            limit_from=source,
            locked=None,
            report=report,
        )

    def _fixed_state(self, node: KnownNode, number: int, outline: OutputReport) -> DisplayState:
        size = tiles.turned(outline.size or self._wall_size, 90 * outline.turned)
        return DisplayState(
            id=f"{node.name}:{number}",
            node=node.name,
            name=outline.given_name or outline.label,
            output=None,
            tile=outline.region or (0, 0, *size),
            leds=outline.leds or size[0] * size[1],
            supply=None,
            milliamps=None,
            limit_from="node",
            locked=self._nodes.locked(node),
            report=outline if node.online else None,
        )


def in_a_row(sizes: Sequence[Size]) -> Size:
    return sum(width for width, _ in sizes), max(height for _, height in sizes)
