"""Keeps track of who asked for each test pattern, so that none outlives its page."""

import asyncio
from collections.abc import Iterable

from wallcade.nodes.known_node import KnownNode
from wallcade.nodes.nodes import Nodes
from wallcade.wall.gateway import Gateway
from wallcade_shared import node_link
from wallcade_shared.mistakes import Mistake


class Patterns:
    """A node shows one pattern at a time, which belongs to the page that asked last.

    One that a program asked for has no page, and ends when the node's time for it is up.
    """

    def __init__(self, nodes: Nodes, gateway: Gateway) -> None:
        self._nodes = nodes
        self._gateway = gateway
        self._pages: dict[str, str | None] = {}  # by node
        self.revision = 0  # goes up whenever a pattern is begun or ended
        self.displaced: set[str] = set()  # pages whose pattern someone else has replaced or ended
        gateway.page_closed.subscribe(self._page_closed)

    async def show(self, node: KnownNode, pattern: node_link.Request, page: str | None) -> None:
        self._check_open(page)
        self._displace([node.name], by=page)
        self._pages[node.name] = page
        self.revision += 1
        await node.ask(pattern, object, "output")

    async def show_card(self, page: str | None) -> int:
        """In place of the wall, on every node that answers. Returns the `revision` that it made."""
        self._check_open(page)
        self._displace(self._pages, by=page)
        self._pages = dict.fromkeys(self._nodes.known, page)
        self.revision = revision = self.revision + 1
        await self._ask(list(self._nodes.known.values()), node_link.ShowCard())
        return revision

    async def end(self, page: str | None = None) -> None:
        """End the patterns that one page asked for, or all patterns if no page is given."""
        await self._ask(self._take(page), node_link.Resume())

    def _page_closed(self, page: str) -> None:
        for node in self._take(page):
            if node.link:
                node.link.tell(node_link.Resume())

    def _take(self, page: str | None) -> list[KnownNode]:
        nodes = [n for n in self._nodes.known.values() if page in (None, self._pages.get(n.name))]
        self._displace([node.name for node in nodes], by=page)
        for node in nodes:
            self._pages.pop(node.name, None)
            self.revision += 1
        return nodes

    def _displace(self, nodes: Iterable[str], by: str | None) -> None:
        self.displaced.update(filter(None, map(self._pages.get, nodes)))
        self.displaced -= {by}

    def _check_open(self, page: str | None) -> None:
        if page is not None and page not in self._gateway.pages.values():
            raise Mistake(
                "This page is not connected to the wall just now. Try again in a moment.",
                code="not_now",
            )

    async def _ask(self, nodes: list[KnownNode], order: node_link.Request) -> None:
        await asyncio.gather(*(node.ask(order, object) for node in nodes), return_exceptions=True)
