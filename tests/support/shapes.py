"""Five shapes of LEDs that people own, none of which is a full rectangle of any height."""

from pathlib import Path

import numpy as np

from wallcade import Shape
from wallcade.kit.wall import Wall
from wallcade_node.wiring.files import read_layout
from wallcade_node.wiring.layout import Hints

SAMPLES = Path(__file__).parents[1] / "node" / "wiring" / "samples"
TREE_FILE = SAMPLES / "flat-tree.xmodel"
RING_FILE = SAMPLES / "ring.json"


def wired(path, width, height):
    """The shape of a wiring file, as a node reads it."""
    return Shape.from_mask(~read_layout(path, Hints(width, height)).holes())


def drawn(art):
    """The shape in a drawing, where `#` is an LED and `.` is a blocked cell."""
    return Shape.from_mask(np.array([list(row) for row in art.split()]) == "#")


TREE = wired(TREE_FILE, 32, 32)
RING = wired(RING_FILE, 32, 32)
STRIP = Shape(240, 1)
L = Wall(48, 48, ((24, 0, 24, 24),)).shape
FRONT = Wall(52, 34, ((16, 7, 10, 8), (35, 7, 10, 8), (12, 22, 10, 8), (31, 22, 10, 8))).shape
SHAPES = {"tree": TREE, "ring": RING, "strip": STRIP, "L": L, "front": FRONT}
