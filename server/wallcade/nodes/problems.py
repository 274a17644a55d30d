"""What is wrong with the nodes, each as a sentence for the owner."""

from collections.abc import Iterable, Iterator

from wallcade.feature import Finding
from wallcade.nodes.keyless import KeylessNode
from wallcade.nodes.messages import NodeStatus
from wallcade.nodes.nodes import KnownNode, Nodes
from wallcade.transport.connection import Connection
from wallcade_shared.node_reports import Report

STATION_GRACE_S = 3.0  # a station connects a moment after its node


def node_problems(nodes: Nodes) -> Iterator[Finding]:
    keyless = nodes.keyless.all()
    for node in nodes.expected():
        is_explained = any(each.online and each.name == node.name for each in keyless)
        if not (node.online or is_explained):
            yield _lost(node.name, "is lost" if node.address else "has not connected")
    for each in keyless:
        yield _without_key(each) if each.online else _lost(each.name, "is lost")
    for node in nodes.known.values():
        if node.online and node.report:
            yield from _reported(node.name, node.report)


def list_nodes(nodes: Nodes, feeds: Iterable[Connection]) -> list[NodeStatus]:
    """Those that are here or are missed. `feeds` are the connections with the role `node`.

    A feed that no known node accounts for, such as an older release's, goes by its address.
    """
    unclaimed, expected = list(feeds), nodes.expected()

    def status(node: KnownNode) -> NodeStatus:
        if feed := next((each for each in unclaimed if each.address == node.address), None):
            unclaimed.remove(feed)
        round_trip_ms = feed.round_trip_ms if feed and node.online else None
        return NodeStatus(node.name, node.online, True, node.address, round_trip_ms)

    known = sorted(nodes.known.values(), key=lambda node: not node.online)
    return [
        *(status(node) for node in known if node.online or node in expected),
        *(NodeStatus(n.name, n.online, False, n.address, None) for n in nodes.keyless.all()),
        *(NodeStatus(n.address, True, True, n.address, n.round_trip_ms) for n in unclaimed),
    ]


def _lost(name: str, how: str) -> Finding:
    return Finding("node", name, f"The node {name} {how}. Check its power and the network.")


def _without_key(node: KeylessNode) -> Finding:
    if node.has_wrong_key:
        what = "has a wrong key, so it is not sent the wall"
    elif node.has_outputs:
        what = "has no key. It shows the wall, but cannot report faults or let stations play"
    else:
        what = "has no key, so it cannot be set up"
    mend = "Let it in on the set-up page" if node.may_ask_in else "Give it the server's node.key"
    return Finding("key", node.name, f"The node {node.name} {what}. {mend}.")


def _reported(name: str, report: Report) -> Iterator[Finding]:
    outputs = {f"output {number}": each for number, each in enumerate(report.outputs, 1)}
    for part, output in (outputs | {"rings": report.rings}).items():
        if output and (output.problem or output.limited_to == 0):
            problem = output.problem or "Its limit on current is so low that it stays dark."
            yield Finding("output", f"{name} {part}", f"{output.label} on {name}: {problem}")
    if report.sound_problem:
        yield Finding("sound", name, f"Sound on {name}: {report.sound_problem}")
    for number, station in enumerate(report.stations, 1):
        subject, label = f"{name} station {number}", f"{station.label} on {name}"
        if station.problem:
            yield Finding("station", subject, f"{label}: {station.problem}")
        elif not station.online:
            yield Finding("station", subject, f"{label} is not connected.", STATION_GRACE_S)
