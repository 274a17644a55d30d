"""The nodes that a wall knows: their keys, what the owner chose for each, and how each is doing."""

import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from typing import TypeVar

from msgspec.structs import replace

from wallcade.data.folder import DataFolder
from wallcade.nodes.displays import Display, Equipment
from wallcade.nodes.known_node import KnownNode
from wallcade.nodes.link import NodeLink
from wallcade.nodes.messages import LOCAL_NODE, MAX_NODES, NodeSettings, NodeState, NodeStatus
from wallcade.nodes.stored import FILE_NAME, Stored, digest
from wallcade.nodes.tiles import Size
from wallcade.settings.sources import locked_by_flag
from wallcade_shared.coverage import Coverage
from wallcade_shared.mistakes import Mistake
from wallcade_shared.node_link import (
    NAME_RULE,
    Assign,
    Dismiss,
    Introduce,
    is_node_name,
)
from wallcade_shared.node_reports import OutputReport, Report
from wallcade_shared.outputs import WledSettings, output_label
from wallcade_shared.protocol import Auth

KEY_BYTES = 16
MAX_FORGOTTEN = 1000
UNSET = NodeSettings(output=())
BY_FLAG = locked_by_flag("wled")
BY_NODE = (
    "these LEDs are set up on the machine that drives them. To change them here, take them out "
    "of its file or command, and restart it with the flag --name."
)

T = TypeVar("T")


class Nodes:
    """Manages the known nodes and `nodes.json`, and sends each node its settings.

    `wleds` come from `wallcade serve --wled`, and replace the outputs of LOCAL_NODE. Each function
    in `followers` is called when a node connects, disconnects, reports or is given settings. If a
    method raises Mistake, for example because the file would be too large, nothing has changed.
    """

    def __init__(self, data: DataFolder, wleds: Sequence[WledSettings] = ()) -> None:
        self.wleds = tuple(wleds)
        self.followers: list[Callable[[], None]] = []
        self._data = data
        outcome = "The LEDs must be set up again, and their nodes paired."
        found = data.read_json(FILE_NAME, Stored, outcome) or Stored()
        self._stored = stored = found.upgraded()
        self.is_from_release = stored.equipment != found.equipment
        lighting = (display.node for display in stored.equipment.displays)
        names = (LOCAL_NODE, *stored.nodes, *lighting, *stored.equipped, *stored.ids)
        self.known = {name: KnownNode(name) for name in names}
        self.local = self.known[LOCAL_NODE]

    @property
    def equipment(self) -> Equipment:
        return self._stored.equipment

    @property
    def overruled(self) -> Size | None:
        return self._stored.overruled

    def named(self, name: str) -> KnownNode:
        if node := self.known.get(name):
            return node
        raise Mistake(f"there is no node called {name}.", code="not_found")

    @property
    def is_new(self) -> bool:
        return not (self._stored.done or self.expected())

    def expected(self) -> list[KnownNode]:
        """Return the nodes that have LEDs or stations, and so must not be offline."""
        return [
            node
            for node in self.known.values()
            if self.assignment(node).outputs or node.name in self._stored.equipped
        ]

    def with_key(self, key: str | None) -> KnownNode | None:
        """The node whose own key this is."""
        return self._find(self._stored.key_digests, digest(key or ""))

    def is_forgotten(self, node_id: str | None) -> bool:
        return node_id in self._stored.forgotten

    def recognize_forgotten(self, claim: Auth, name: str) -> bool:
        """Whether this node was forgotten before its id was known.

        If so, its id is now recorded.
        """
        stored = self._stored
        is_known = self.with_key(claim.key) or self._find(stored.ids, claim.node)
        if is_known or name not in stored.forgotten_names:
            return False
        self._save(
            forgotten=[*stored.forgotten, claim.node][-MAX_FORGOTTEN:],
            forgotten_names=self._still_forgotten(name),
        )
        return True

    def sound_card(self, node: KnownNode) -> str | None:
        return self._stored.nodes.get(node.name, UNSET).sound_card

    def assignment(self, node: KnownNode) -> Assign:
        if node.name == LOCAL_NODE and self.wleds:
            return Assign(self.wleds, self.sound_card(node), side_by_side=len(self.wleds) > 1)
        outputs = map(self.equipment.limited, self.equipment.on(node.name))
        return Assign(tuple(outputs), self.sound_card(node))

    def fixed_outputs(self, node: KnownNode) -> Sequence[OutputReport]:
        """Return a locked node's outputs, as it last reported them."""
        if not self.locked(node):
            return ()
        return node.report.outputs if node.report else self._stored.fixed.get(node.name, ())

    def coverages(self, node: KnownNode) -> dict[str, Coverage]:
        """As last reported: by a display's id, or for a locked node, by an output's label."""
        return self._stored.coverages.get(node.name, {})

    def report_on(self, display: Display) -> OutputReport | None:
        """Return a display's report, or None if its node is offline or has not sent one yet."""
        node = self.known[display.node]
        label = output_label(self.equipment.on(node.name).index(display) + 1, display.output)
        reports = node.report.outputs if node.online and node.report else ()
        return next((report for report in reports if report.label == label), None)

    def locked(self, node: KnownNode) -> str | None:
        """Return why the owner cannot set this node's outputs here, or None if they can."""
        if node.name == LOCAL_NODE and self.wleds:
            return BY_FLAG
        has_own = node.report.own_outputs if node.report else node.name in self._stored.fixed
        return BY_NODE if has_own else None

    def state(self, node: KnownNode) -> NodeState:
        settings = NodeSettings(self.assignment(node).outputs, self.sound_card(node))
        address, report = (node.address, node.report) if node.online else (None, None)
        return NodeState(node.name, node.online, address, settings, self.locked(node), report)

    def statuses(self) -> list[NodeStatus]:
        """List the nodes that are online, and then those that should be but are not."""
        return [
            NodeStatus(node.name, True, node.address, node.link.connection.round_trip_ms)
            for node in self.known.values()
            if node.link
        ] + [NodeStatus(n.name, False, n.address, None) for n in self.expected() if not n.online]

    def choose(self, name: str, sound_card: str | None, equipment: Equipment) -> None:
        """Give a node its settings. It need not have connected yet."""
        node = self._known_or_new(name)
        nodes = self._stored.nodes | {name: NodeSettings((), sound_card)}
        self._save(nodes=nodes, equipment=equipment, forgotten_names=self._still_forgotten(name))
        self.known[name] = node
        self._assign_all()

    def equip(self, equipment: Equipment) -> None:
        self._save(equipment=equipment)
        self._assign_all()

    def overrule(self, box: Size | None) -> None:
        if box != self.overruled:
            self._save(overruled=box)

    def forget(self, node: KnownNode) -> None:
        """Revoke its key and drop all that is known of it. LOCAL_NODE stays known."""
        stored, name = self._stored, node.name
        if name == LOCAL_NODE and node.online and name not in stored.key_digests:
            self.choose(name, None, self.equipment.with_outputs(name, ()))
            return
        forgotten, names = stored.forgotten, stored.forgotten_names
        if name in stored.ids:
            forgotten = [*forgotten, stored.ids[name]][-MAX_FORGOTTEN:]
        elif name != LOCAL_NODE:
            names = [*names, name][-MAX_FORGOTTEN:]
        self._save(
            nodes=_without(stored.nodes, name),
            equipment=self.equipment.with_outputs(name, ()),
            fixed=_without(stored.fixed, name),
            coverages=_without(stored.coverages, name),
            equipped=[each for each in stored.equipped if each != name],
            ids=_without(stored.ids, name),
            key_digests=_without(stored.key_digests, name),
            forgotten=forgotten,
            forgotten_names=names,
        )
        node.report = None
        if name != LOCAL_NODE:
            del self.known[name]
        self._assign_all()

    def finish_setup(self) -> None:
        self._save(done=True)

    def pair(self, claim: Auth, introduction: Introduce) -> str:
        """Make a key for this node, in place of any that its name had, and return it."""
        node, stored = self._place_for(claim, introduction), self._stored
        key = secrets.token_hex(KEY_BYTES)
        self._save(
            ids=stored.ids | {node.name: claim.node},
            key_digests=stored.key_digests | {node.name: digest(key)},
            forgotten=[each for each in stored.forgotten if each != claim.node],
            forgotten_names=self._still_forgotten(node.name),
        )
        self.known[node.name] = node
        return key

    def arrive(self, link: NodeLink, introduction: Introduce) -> None:
        """Take in a node that has a key."""
        node = self._place_for(link.claim, introduction)
        if node.name != LOCAL_NODE and self._stored.ids.get(node.name) != link.claim.node:
            self._save(ids=self._stored.ids | {node.name: link.claim.node})
        self.leave(link)  # one connection is only ever one node
        if node.link and node.instance == introduction.instance:
            node.link.connection.abort()  # the same node has reconnected
        elif node.link:
            node.link.send(Dismiss(_name_is_taken(node.name)))
        node.link, node.address, node.since = link, link.connection.address, time.monotonic()
        node.origin, node.instance = introduction.origin, introduction.instance
        self.known[node.name] = node
        node.assigned = self.assignment(node)
        link.send(node.assigned)
        self.take_report(link, introduction.report)

    def take_report(self, link: NodeLink, report: Report) -> None:
        if node := self._on(link):
            node.report, stored = report, self._stored
            equipped = {*stored.equipped} - {node.name}
            fixed = _without(stored.fixed, node.name)
            if report.own_outputs or report.stations:
                equipped.add(node.name)
            if report.own_outputs:
                fixed[node.name] = tuple(map(_outline, report.outputs))
            coverages = _without(stored.coverages, node.name)
            if reported := self._reported_coverages(node, report):
                coverages[node.name] = reported
            if (equipped, fixed, coverages) != ({*stored.equipped}, stored.fixed, stored.coverages):
                with suppress(Mistake):  # if the file is full, the next report tries again
                    self._save(equipped=sorted(equipped), fixed=fixed, coverages=coverages)
            self._notify()

    def leave(self, link: NodeLink) -> None:
        if node := self._on(link):
            node.link, node.since = None, time.monotonic()
            self._notify()

    def _reported_coverages(self, node: KnownNode, report: Report) -> dict[str, Coverage]:
        """An output that cannot tell just now, such as a WLED that is off, keeps what it had."""
        outputs: dict[str, OutputReport | None]
        if not self.locked(node):
            outputs = {each.id: self.report_on(each) for each in self.equipment.on(node.name)}
        elif report.outputs:
            outputs = {output.label: output for output in report.outputs}
        else:  # it has only just started
            return self.coverages(node)
        before = self.coverages(node)
        return {
            key: coverage
            for key, output in outputs.items()
            if (coverage := (output and output.coverage) or before.get(key))
        }

    def _still_forgotten(self, name: str) -> list[str]:
        return [each for each in self._stored.forgotten_names if each != name]

    def _on(self, link: NodeLink) -> KnownNode | None:
        return next((node for node in self.known.values() if node.link is link), None)

    def _find(self, table: dict[str, str], value: str | None) -> KnownNode | None:
        return next((self.known.get(name) for name, each in table.items() if each == value), None)

    def _place_for(self, claim: Auth, newcomer: Introduce) -> KnownNode:
        """Find this node by its key or its id, or else by the name that it asks for."""
        node = self.with_key(claim.key) or self._find(self._stored.ids, claim.node)
        if node is None and newcomer.origin == "machine":  # one machine may run several nodes
            name = newcomer.name
            names = (name if n == 1 else f"{name[:36]} {n}" for n in count(1))
            return self._known_or_new(next(filter(self._is_free, names)))
        node = node or self._known_or_new(newcomer.name)
        # A node that was given the name by a flag, such as a service with access to the pins,
        # replaces one that was not.
        takes_over = newcomer.origin == "flag" and node.origin != "flag"
        if node.online and node.instance != newcomer.instance and not takes_over:
            raise Mistake(_name_is_taken(node.name), code="not_now")
        return node

    def _is_free(self, name: str) -> bool:
        is_online = name in self.known and self.known[name].online
        return not (is_online or name == LOCAL_NODE or name in self._stored.key_digests)

    def _known_or_new(self, name: str) -> KnownNode:
        if name in self.known:
            return self.known[name]
        if not is_node_name(name):
            raise Mistake(NAME_RULE)
        if len(self.known) >= MAX_NODES:
            raise Mistake(f"a wall may have at most {MAX_NODES} nodes. Forget one first")
        return KnownNode(name)

    def _save(self, **changes: object) -> None:
        changed = replace(self._stored, **changes)
        self._data.save_json(FILE_NAME, changed, "the nodes' settings")
        self._stored = changed

    def _assign_all(self) -> None:
        """A change to one node can change the limits of others, with which it shares a supply."""
        for node in self.known.values():
            if node.link and (assignment := self.assignment(node)) != node.assigned:
                node.assigned = assignment
                node.link.send(assignment)
        self._notify()

    def _notify(self) -> None:
        for follow in self.followers:
            follow()


def _outline(report: OutputReport) -> OutputReport:
    """Keep only an output's place, which changes too seldom to wear the disk out."""
    return OutputReport(report.label, "waiting", None, report.size, report.region, report.turned)


def _name_is_taken(name: str) -> str:
    return f"another node is called {name}. Give this one another --name"


def _without(table: dict[str, T], name: str) -> dict[str, T]:
    return {each: value for each, value in table.items() if each != name}
