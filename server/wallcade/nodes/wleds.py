"""Follows each WLED that the owner has added, when its size or its address changes."""

import asyncio
import logging
from contextlib import suppress
from ipaddress import ip_address

from msgspec.structs import replace

from wallcade.nodes.arrangement import Arrangement
from wallcade.nodes.displays import Display
from wallcade.nodes.known_node import KnownNode
from wallcade.nodes.nodes import Nodes
from wallcade_shared import node_link
from wallcade_shared.mistakes import Mistake
from wallcade_shared.node_reports import Found, OutputReport
from wallcade_shared.outputs import WledSettings

SEARCH_AGAIN_S = 20.0

log = logging.getLogger(__name__)


class WledFollower:
    """Identifies each WLED by its MAC address, and searches for one whose address has changed."""

    def __init__(self, nodes: Nodes, arrangement: Arrangement) -> None:
        self._nodes = nodes
        self._arrangement = arrangement
        self._reported = asyncio.Event()
        self._lost = asyncio.Event()
        nodes.followers.append(self._reported.set)

    async def run(self) -> None:
        await asyncio.gather(self._follow_reports(), self._search_for_lost())

    async def _follow_reports(self) -> None:
        while await self._reported.wait():
            self._reported.clear()
            for wled, report in self._wleds():
                if _is_lost(wled, report):
                    self._lost.set()
                elif report.size:
                    self._note(self._nodes.equipment.display(wled.id), report)

    def _note(self, wled: Display, report: OutputReport) -> None:
        # A WLED that has just gone silent is reported with no MAC, and is then searched for by it.
        told = replace(wled, told_size=report.size, mac=report.mac or wled.mac)
        if told == wled:
            return
        # The region that a program gave may differ from the size on purpose.
        is_resized = told.size != wled.size and bool(wled.size or wled.cautious)
        try:
            if is_resized and wled.output.region:
                self._nodes.equip(self._arrangement.plan().changing(told))
            else:
                self._nodes.equip(self._nodes.equipment.with_display(told))
        except Mistake as mistake:
            log.warning("Cannot follow the size of %s: %s", report.label, mistake)

    async def _search_for_lost(self) -> None:
        while await self._lost.wait():
            self._lost.clear()
            for name in {wled.node for wled, report in self._wleds() if _is_lost(wled, report)}:
                with suppress(Mistake):  # the node has gone, or another display has the address
                    await self._search(self._nodes.named(name))
            await asyncio.sleep(SEARCH_AGAIN_S)
            self._reported.set()

    async def _search(self, node: KnownNode) -> None:
        found = await node.ask(node_link.Search(only_wleds=True), list[Found])
        hosts = {each.mac: each.host for each in found}
        equipment = before = self._nodes.equipment
        moved: dict[str, str] = {}
        for wled, report in self._wleds():
            if wled.node != node.name or not _is_lost(wled, report):
                continue
            if wled.mac in hosts:
                with suppress(ValueError):
                    wled = replace(wled, output=replace(wled.output, host=hosts[wled.mac]))
                    moved[wled.id] = "output"
            elif report.mac:  # it may have been replaced by another
                wled = replace(wled, mac=report.mac)
            equipment = equipment.with_display(wled)
        if equipment != before:
            equipment.refuse_repeats(before, moved)
            self._nodes.equip(equipment)

    def _wleds(self) -> list[tuple[Display, OutputReport]]:
        nodes = self._nodes
        return [
            (display, report)
            for display in nodes.equipment.displays
            if isinstance(display.output, WledSettings)
            and not nodes.locked(nodes.known[display.node])
            and (report := nodes.report_on(display))
        ]


def _is_lost(wled: Display, report: OutputReport) -> bool:
    """Whether another device, or none, answers at its IP address. A host name is never lost."""
    assert isinstance(wled.output, WledSettings)
    try:
        ip_address(wled.output.address()[0])
    except ValueError:
        return False
    return wled.mac is not None and wled.mac != report.mac and bool(report.mac or report.problem)
