"""The nodes that have come without the right key. Nothing that they say is stored."""

import time
from dataclasses import dataclass

from wallcade.nodes.link import NodeLink
from wallcade_shared.node_link import is_node_name

MAX_KEYLESS = 16  # anyone on the network can claim to be one
RETURN_S = 10.0  # one that is turned away tries again well within this


@dataclass
class KeylessNode:
    name: str
    address: str
    has_wrong_key: bool
    has_outputs: bool
    may_ask_in: bool
    link: NodeLink | None
    left_at: float = 0.0

    @property
    def online(self) -> bool:
        is_retrying = not self.may_ask_in and time.monotonic() - self.left_at < RETURN_S
        return self.link is not None or is_retrying


class KeylessNodes:
    """Owns those that are here, and those that were lighting LEDs when they went."""

    def __init__(self) -> None:
        self._nodes: dict[tuple[str, str], KeylessNode] = {}

    def all(self) -> list[KeylessNode]:
        return [
            node
            for node in self._nodes.values()
            if node.online or (node.has_outputs and not node.has_wrong_key)
        ]

    def arrive(self, link: NodeLink) -> None:
        told = link.introduction
        if is_node_name(told.name):
            self._nodes[_identity(link)] = KeylessNode(
                name=told.name,
                address=link.address,
                has_wrong_key=told.key is not None,
                has_outputs=told.report.own_outputs,
                may_ask_in=told.may_ask_in,
                link=link,
            )
        if len(self._nodes) > MAX_KEYLESS:
            del self._nodes[min(self._nodes, key=lambda each: self._nodes[each].online)]

    def leave(self, link: NodeLink) -> None:
        if (node := self._nodes.get(_identity(link))) and node.link is link:
            node.link, node.left_at = None, time.monotonic()

    def has_key_now(self, link: NodeLink) -> None:
        """This link has shown the key, or has been given it."""
        if (node := self._nodes.get(_identity(link))) and node.link in (link, None):
            del self._nodes[_identity(link)]

    def forget(self, name: str) -> bool:
        """Stop missing any of this name, and say whether there was one."""
        gone = [key for key, node in self._nodes.items() if node.name == name and not node.link]
        for key in gone:
            del self._nodes[key]
        return bool(gone)


def _identity(link: NodeLink) -> tuple[str, str]:
    return link.introduction.name, link.address
