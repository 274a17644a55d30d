"""Shapes whose LEDs lie along lines or are scattered, as a node lays them out."""

import json
from random import Random

import numpy as np

from wallcade import Shape
from wallcade_node.wiring.files import parse_layout
from wallcade_node.wiring.layout import Hints


def laid_out(text, width=None, height=None):
    """The shape of a wiring file's text, and its cells in the order of the wire."""
    layout = parse_layout(text, Hints(width, height))
    wire = [cell for cell in layout.places() if cell]
    return of_cells(wire, layout.width, layout.height), wire


def of_cells(cells, width, height):
    mask = np.zeros((height, width), bool)
    for x, y in cells:
        mask[y, x] = True
    return Shape.from_mask(mask)


def prop(kind, width=None, height=None, **settings):
    """An xLights model."""
    said = " ".join(f'{name}="{value}"' for name, value in settings.items())
    text = f'<models><model name="Prop" DisplayAs="{kind}" {said}/></models>'
    return laid_out(text, width, height)


def camera_tree(leds, seed, width=48, height=64):
    """A string that is wound round a cone, as a camera sees it from the front."""
    random, points = Random(seed), []
    for number in range(leds):
        radius = (1 - number / leds) ** 0.5
        x = radius * np.sin(number * 0.45) + random.gauss(0, 0.04)
        points.append([round(x, 3), round(2.6 * radius + random.gauss(0, 0.06), 3)])
    return laid_out(json.dumps(points), width, height)[0]
