"""Works out which cells of the wall have no LED, from the displays that light it."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from wallcade.nodes.displays import Display
from wallcade.nodes.known_node import KnownNode
from wallcade.nodes.nodes import Nodes
from wallcade_shared import masks
from wallcade_shared.coverage import Coverage
from wallcade_shared.outputs import TerminalSettings, output_label


def missing_leds(nodes: Nodes, width: int, height: int) -> bytes:
    """The cells of a wall of this size that no display shows, as `masks` encodes them.

    A wall with no displays is seen on screens, so it lacks none.
    """
    coverages = (each for node in nodes.known.values() for each in _coverages(nodes, node))
    return _uncovered(frozenset(each for each in coverages if not each.is_preview), width, height)


@lru_cache(maxsize=4)
def _uncovered(coverages: frozenset[Coverage], width: int, height: int) -> bytes:
    lit = np.zeros((height, width), np.bool_)
    for coverage in coverages:
        lit |= coverage.on_wall(width, height)
    return masks.encode(~lit) if lit.any() else b""


def _coverages(nodes: Nodes, node: KnownNode) -> Iterator[Coverage]:
    reported = nodes.coverages(node)
    if not nodes.locked(node):
        for display in nodes.equipment.on(node.name):
            yield _as_placed(display, reported.get(display.id))
    elif outputs := nodes.fixed_outputs(node):
        for output in outputs:
            yield reported.get(output.label) or Coverage(region=output.region)
    else:  # those of `--wled`, before their node has started
        labels = (output_label(number, wled) for number, wled in enumerate(nodes.wleds, 1))
        yield from (reported.get(label, Coverage()) for label in labels)


def _as_placed(display: Display, reported: Coverage | None) -> Coverage:
    """The owner may have moved or turned a display since its node last reported its holes."""
    output = display.output
    if reported is None or display.size not in (None, reported.size):
        reported = Coverage(is_preview=isinstance(output, TerminalSettings) and not output.region)
    return replace(reported, region=output.region, rotation=output.rotation, mirror=output.mirror)
