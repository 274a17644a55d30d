"""The nodes that a wall knows: what the owner chose for each, and how each is doing."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count

import msgspec

from wallcade.data.folder import DataFolder
from wallcade.nodes.keyless import KeylessNodes
from wallcade.nodes.link import NodeLink
from wallcade.nodes.messages import LOCAL_NODE, MAX_NODES, NodeSettings, NodeState
from wallcade_shared.mistakes import Mistake
from wallcade_shared.node_link import NAME_RULE, Assign, Introduce, is_node_name
from wallcade_shared.node_reports import Report
from wallcade_shared.outputs import WledSettings

FILE_NAME = "nodes.json"
UNSET = NodeSettings(output=())
BY_FLAG = "the flag --wled sets these. Change it there, or take it out and restart."
BY_NODE = "the node's own file or flags give these. Take them out, and start it with --name."


class Stored(msgspec.Struct):
    """The file `nodes.json`."""

    done: bool = False  # whether the owner has finished or skipped the set-up
    nodes: dict[str, NodeSettings] = {}
    equipped: list[str] = []  # the nodes that have outputs or stations of their own


@dataclass
class KnownNode:
    """A node that has settings or hardware of its own, or has been here since the server started.

    Times are of `time.monotonic`, since a Pi's clock steps.
    """

    name: str
    settings: NodeSettings = UNSET
    link: NodeLink | None = None
    since: float = field(default_factory=time.monotonic)  # it came or went, or became known
    report: Report | None = None  # the last, which stays when it goes
    address: str = ""  # likewise
    equipped: bool = False  # with outputs or stations, by its own file or flags

    @property
    def online(self) -> bool:
        return self.link is not None


class Nodes:
    """Owns the known nodes and `nodes.json`, and sends each node its settings.

    `wleds` are those of `wallcade serve --wled`, which take the place of LOCAL_NODE's outputs.
    Each of `followers` is called when a node comes, goes, reports or is given settings.
    """

    def __init__(self, data: DataFolder, wleds: Sequence[WledSettings] = ()) -> None:
        self.wleds = tuple(wleds)
        self.keyless = KeylessNodes()
        self.followers: list[Callable[[], None]] = []
        self._data = data
        stored = data.read(FILE_NAME, _parse, "The LEDs must be set up again.") or Stored()
        self._done = stored.done
        self.known = {LOCAL_NODE: KnownNode(LOCAL_NODE)}
        self.known |= {name: KnownNode(name, chosen) for name, chosen in stored.nodes.items()}
        for name in stored.equipped:
            self.known.setdefault(name, KnownNode(name)).equipped = True

    @property
    def is_new(self) -> bool:
        return not (self._done or self.expected())

    def expected(self) -> list[KnownNode]:
        """Those with LEDs to light or stations, which are missed when they are away."""
        return [
            node for node in self.known.values() if self.assignment(node).outputs or node.equipped
        ]

    def assignment(self, node: KnownNode) -> Assign:
        if node.name == LOCAL_NODE and self.wleds:
            return Assign(self.wleds, node.settings.sound_card, side_by_side=len(self.wleds) > 1)
        return Assign(node.settings.output, node.settings.sound_card)

    def locked(self, node: KnownNode) -> str | None:
        """Why the owner cannot set its outputs here, if so."""
        if node.name == LOCAL_NODE and self.wleds:
            return BY_FLAG
        return BY_NODE if node.report and node.report.own_outputs else None

    def state(self, node: KnownNode) -> NodeState:
        settings = NodeSettings(self.assignment(node).outputs, node.settings.sound_card)
        address, report = (node.link.address, node.report) if node.link else (None, None)
        return NodeState(node.name, node.online, address, settings, self.locked(node), report)

    def choose(self, name: str, settings: NodeSettings) -> None:
        """A node need not have come yet. Raises Mistake for a name that none can have."""
        node = self._find_or_add(name)
        node.settings = settings
        if node.link:
            node.link.send(self.assignment(node))
        self._save()

    def forget(self, node: KnownNode) -> None:
        """One that is online stays known, with no settings."""
        if not node.online:
            node.report, node.equipped = None, False
        self.choose(node.name, UNSET)
        if not node.online and node.name != LOCAL_NODE:
            del self.known[node.name]

    def finish_setup(self) -> None:
        self._done = True
        self._save()

    def arrive(self, link: NodeLink) -> KnownNode:
        """Take in a node that has the key. Raises Mistake if its name cannot be had."""
        node = self._find_or_add(self._name_for(link.introduction))
        if node.link:
            node.link.close()
        node.link, node.address, node.since = link, link.address, time.monotonic()
        self.keyless.has_key_now(link)
        link.send(self.assignment(node))
        self.take_report(node, link, link.introduction.report)
        return node

    def take_report(self, node: KnownNode, link: NodeLink, report: Report) -> None:
        if node.link is link:
            was_equipped, node.report = node.equipped, report
            node.equipped = report.own_outputs or bool(report.stations)
            (self._tell if node.equipped == was_equipped else self._save)()

    def leave(self, node: KnownNode, link: NodeLink) -> None:
        if node.link is link:
            node.link, node.since = None, time.monotonic()
            self._tell()

    def _name_for(self, newcomer: Introduce) -> str:
        name = newcomer.name
        if newcomer.origin == "machine":  # several nodes may run on one
            names = (name if n == 1 else f"{name[:36]} {n}" for n in count(1))
            return next(each for each in names if self._is_free_for_any(each, newcomer))
        link = self.known[name].link if name in self.known else None
        # Others make way for a node that was given the name, such as a service that has the pins.
        is_held = link and (link.introduction.origin == "flag" or newcomer.origin == "server")
        if link and is_held and link.introduction.instance != newcomer.instance:
            raise Mistake(f"another node is called {name}. Give this one another --name")
        return name

    def _is_free_for_any(self, name: str, newcomer: Introduce) -> bool:
        if (node := self.known.get(name)) is None:
            return True
        if node.link:
            return node.link.introduction.instance == newcomer.instance
        return name != LOCAL_NODE

    def _find_or_add(self, name: str) -> KnownNode:
        if name not in self.known:
            if not is_node_name(name):
                raise Mistake(NAME_RULE)
            if len(self.known) >= MAX_NODES:
                raise Mistake(f"a wall has at most {MAX_NODES} nodes. Forget one first")
            self.known[name] = KnownNode(name)
        return self.known[name]

    def _save(self) -> None:
        chosen = {name: n.settings for name, n in self.known.items() if n.settings != UNSET}
        equipped = [name for name, node in self.known.items() if node.equipped]
        content = msgspec.json.encode(Stored(self._done, chosen, equipped))
        self._data.save(FILE_NAME, content, "the nodes' settings")
        self._tell()

    def _tell(self) -> None:
        for follow in self.followers:
            follow()


def _parse(content: bytes) -> Stored:
    stored = msgspec.json.decode(content.decode("utf-8-sig"), type=Stored)
    for settings in stored.nodes.values():
        Assign(settings.output)  # it refuses what names a file
    return stored
