"""What is wrong with the nodes, each as a sentence for the owner."""

from collections.abc import Iterator

from wallcade.feature import Finding
from wallcade.nodes.nodes import Nodes
from wallcade_shared.node_reports import Report

STATION_GRACE_S = 3.0  # a station connects a moment after its node


def node_problems(nodes: Nodes) -> Iterator[Finding]:
    for node in nodes.expected():
        if not node.online:
            how = "is lost" if node.address else "has not connected"
            text = f"The node {node.name} {how}. Check its power, the network and its key."
            yield Finding("node", node.name, text)
    for node in nodes.known.values():
        if node.online and node.report:
            yield from _reported(node.name, node.report)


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
