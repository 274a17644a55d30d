"""Where an xLights show puts each LED of a model.

A place is x, y and z, with y up and z towards the viewer. Places are in the order of the wire.
An LED that has none, such as one left over after the last ring of a circle, has NaN.
"""

import math
from collections.abc import Callable, Iterable

import numpy as np

from wallcade_node.wiring.layout import Floats, Layout, check_count
from wallcade_node.wiring.xlights_grids import read_custom, read_matrix
from wallcade_node.wiring.xlights_model import Model
from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import DARK

MAX_PARTS = 1000  # layers, a star's points, or the corners of a Poly Line
CURVE_STEPS = 64
STAR_RATIO = 2.618034  # of a point's distance from the centre to a notch's
# Older stars give their start as `StartSide` and `Dir`.
OLD_STAR_STARTS = {"BL": "Bottom Ctr-CW", "BR": "Bottom Ctr-CCW", "TL": "Top-CCW", "TR": "Top-CW"}
# A tree's proportions before it is scaled, in xLights' units for each row or strand.
ROUND_TREE_HEIGHT, ROUND_TREE_RADIUS = 3, 3 / 3.6
FLAT_TREE_HEIGHT, FLAT_TREE_TOP, FLAT_TREE_BASE, RIBBON_TREE_BASE = 2, 0.9, 4, 5
# How much of a gap between LEDs a Poly Line leaves after a corner. The rest comes before it.
GAP_AFTER_CORNER = {"Leading Segment": 1.0, "Trailing Segment": 0.0}


def place(model: Model) -> Floats:
    model.check_pixels()
    return PLACERS[model.kind](model) + _vector(model, "WorldPos{}")


def _matrix(model: Model) -> Floats:
    return _on_grid(model, read_matrix(model))


def _custom(model: Model) -> Floats:
    return _on_grid(model, read_custom(model, flatten=True))


def _on_grid(model: Model, layout: Layout) -> Floats:
    row, column = np.divmod(layout.cells, layout.width)
    places = _places(column - (layout.width - 1) / 2, (layout.height - 1) / 2 - row)
    places[layout.cells == DARK] = np.nan
    return _scaled_and_turned(model, places)


def _tree(model: Model) -> Floats:
    layout = read_matrix(model)
    strands, rows = layout.width, layout.height
    row, strand = np.divmod(layout.cells, strands)
    up = 1 - row / max(1, rows - 1)
    style = model["DisplayAs"].removeprefix("Tree").strip()
    style = style or {"1": "Flat", "2": "Ribbon"}.get(model.text("TreeType"), "")
    if style in ("Flat", "Ribbon"):
        base = FLAT_TREE_BASE if style == "Flat" else RIBBON_TREE_BASE
        height, from_middle = FLAT_TREE_HEIGHT * rows, strand - (strands - 1) / 2
        x = from_middle * (base + (FLAT_TREE_TOP - base) * up)
        if style == "Ribbon":  # its strands are equally long, so the slanting ones end lower
            up = up * height / np.hypot(height, from_middle * (base - FLAT_TREE_TOP))
        return _scaled_and_turned(model, _places(x, (up - 0.5) * height))
    degrees = int(style[:4]) if style.isdecimal() else model.number("TreeDegrees", default=360)
    taper = model.number("TreeBottomTopRatio", default=6) or 1
    radii = np.array([1, 1 / max(abs(taper), 1e-3)]) * ROUND_TREE_RADIUS * rows
    radii = radii[:: -1 if taper < 0 else 1]
    twist = math.tau * model.number("TreeSpiralRotations")
    # The turns of a spiral are longer where the tree is wider, and so take more LEDs there.
    levels = np.linspace(0, 1, CURVE_STEPS)
    lengths = np.hypot(twist * np.interp(levels, (0, 1), radii), rows).cumsum()
    up = np.interp(up, (lengths - lengths[0]) / np.ptp(lengths), levels)
    gaps = max(1, strands - (degrees < 350))  # a whole circle has one after its last strand too
    bearing = degrees * (strand / gaps - 0.5) + model.number("TreeRotation", default=3)
    angle, radius = np.radians(bearing) + twist * up, np.interp(up, (0, 1), radii)
    y = (up - 0.5) * ROUND_TREE_HEIGHT * rows
    return _scaled_and_turned(model, _places(radius * np.sin(angle), y, radius * np.cos(angle)))


def _circle(model: Model) -> Floats:
    count = math.prod(_strings(model))
    sizes = _layers(model, "circleSizes")[::-1] or _layers(model, "LayerSizes")
    sizes = _limited(sizes if len(sizes) > 1 else [count], count)
    inmost = model.number("centerPercent", "parm3") / 100
    rings = list(zip(sizes, _radii(inmost, len(sizes)) * max(sizes) / 2, strict=True))
    first = 0.5 if model.get("StartSide") == "B" else 0
    way = -1 if _is_reversed(model) else 1
    layers = (
        _round(first + way * np.arange(size) / size, radius)
        for size, radius in (rings if model.is_on("InsideOut") else rings[::-1])
    )
    return _scaled_and_turned(model, _joined(layers, count))


def _star(model: Model) -> Floats:
    count = math.prod(_strings(model))
    sizes = _layers(model, "starSizes", "LayerSizes")
    sizes = _limited(sizes if len(sizes) > 1 else [count], count)
    arms = max(2, model.count("StarPoints", "parm3", default=5))
    _check_parts(arms, "points")
    old_start = ("B" if model.get("StartSide", "B") == "B" else "T") + "LR"[_is_reversed(model)]
    start = model.text("StarStartLocation") or OLD_STAR_STARTS[old_start]
    from_notch = "Bottom Ctr" in start
    first = 0.0 if "Top" in start else 0.5
    if first and not from_notch and arms % 2:  # at the tip of a leg, beside the bottom notch
        first += (1 if "Left" in start else -1) / (2 * arms)
    corners = np.arange(2 * arms + 1)
    notch = 1 / max(1, model.number("starRatio", default=STAR_RATIO))
    turns = first + (-1 if "CCW" in start else 1) * corners / (2 * arms)
    outline = _round(turns, np.where(corners % 2 == from_notch, 1, notch))
    percent = model.number("starCenterPercent", default=-1)
    inmost = (100 // len(sizes) if percent < 0 else percent) / 100
    # xLights widens a star for a crowded inner layer.
    width = 1 + max(int(size * (2 - (n + 1) / len(sizes))) for n, size in enumerate(sizes))
    stars = list(zip(sizes, _radii(inmost, len(sizes)) * width / 2, strict=True))
    layers = (
        _along(outline, np.arange(size) / size) * radius
        for size, radius in (stars if "Inside" in start else stars[::-1])
    )
    return _scaled_and_turned(model, _joined(layers, count))


def _arches(model: Model) -> Floats:
    nodes = model.count("NodesPerArch", "parm2")
    lights = model.count("LightsPerNode", "parm3")
    sizes = _limited(_layers(model, "LayerSizes"), nodes)
    arches = 1 if sizes else model.count("NumArches", "parm1")
    check_count(arches * nodes)
    radius = max(sizes or [nodes]) * lights
    half = math.radians(model.number("Arc", "arc", default=180)) / 2
    skew = math.radians(model.number("ArchesSkew", "Angle"))

    def arch(size: int, scale: float) -> Floats:
        middles = (np.arange(size) - (size - 1) / 2) * lights  # of each node's lights
        angle = 2 * half * middles / max(1, size * lights - 1)
        rise = np.cos(angle) * radius * scale * model.number("Height", default=1)
        x = radius + np.sin(angle) * (radius - 1) * scale - rise * math.sin(skew)
        return _places(x, rise * math.cos(skew) - radius * math.cos(half))

    width = radius + (radius - 1) * abs(math.sin(half))
    if sizes:
        scales = _radii(model.number("Hollow", default=70) / 100, len(sizes))
        layers = [arch(size, scale) for size, scale in zip(sizes, scales, strict=True)]
        layers = layers[:: -1 if model.get("StartSide", "B") == "B" else 1]
        for n in range(len(layers)):
            if _is_reversed(model) != (model.is_on("ZigZag") and n % 2 == 1):
                layers[n] = layers[n][::-1]
        return _between_ends(model, _joined(layers, nodes), width)
    step = width + model.number("Gap")
    places = (
        _places(np.arange(arches, dtype=np.float64) * step, 0)[:, None] + arch(nodes, 1)
    ).reshape(-1, 3)
    places = places[:: -1 if _is_reversed(model) else 1]
    return _between_ends(model, places, max(1, width + step * (arches - 1)))


def _single_line(model: Model) -> Floats:
    strings, nodes = _strings(model, default=50)
    x = np.linspace(0, 1, strings * nodes).reshape(strings, nodes)
    x = x[:, :: -1 if _is_reversed(model) else 1]  # the strings keep their order
    return _between_ends(model, _places(x.ravel(), 0), 1)


def _poly_line(model: Model) -> Floats:
    if set(model.numbers("DropPattern")) - {1}:
        raise Mistake("a Poly Line with icicle drops cannot be read. Export it as a custom model.")
    if _is_reversed(model) and model.count("PolyStrings") > 1:
        raise Mistake(
            "a Poly Line of several strings that start at the blue square cannot be read. "
            "Export it as a custom model."
        )
    segments = _segments(model)
    if "Seg1" in model:
        sizes = [max(0, int(model.number(f"Seg{n + 1}"))) for n in range(len(segments))]
        check_count(sum(sizes))
        after = [
            GAP_AFTER_CORNER.get(model.text(f"Corner{n + 1}"), 0.5) for n in range(len(sizes) + 1)
        ]
        places = np.concatenate(
            [
                _along(path, (after[n] + np.arange(size)) / (size + after[n] - after[n + 1] or 1))
                for n, (path, size) in enumerate(zip(segments, sizes, strict=True))
            ]
        )
    else:
        check_count(count := model.count("NodesPerString", "parm2"))
        places = _along(np.concatenate(segments), np.arange(count) / count)
    return places[:: -1 if _is_reversed(model) else 1] * _vector(model, "Scale{}", default=1)


def _segments(model: Model) -> list[Floats]:
    """The path from each corner of a Poly Line to the next, which may be a Bézier curve."""
    numbers, curves = model.numbers("PointData"), model.numbers("cPointData")
    count = model.count("NumPoints", default=max(1, len(numbers) // 3))
    _check_parts(count, "corners")
    if count < 2 or len(numbers) != 3 * count or len(curves) % 7:
        raise Mistake(
            "a Poly Line needs x, y and z for two or more points. Save it again in today's xLights."
        )
    corners = np.reshape(numbers, (count, 3))
    segments = [corners[n : n + 2] for n in range(count - 1)]
    t = np.linspace(0, 1, CURVE_STEPS)
    weights = np.stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3], axis=1)
    for curve in np.reshape(curves, (-1, 7)):  # the segment's number, and two control points
        if not 0 <= (n := int(curve[0])) < len(segments):
            raise Mistake(f"`cPointData` bends segment {n + 1}, but there are {len(segments)}.")
        segments[n] = weights @ np.stack([corners[n], curve[1:4], curve[4:], corners[n + 1]])
    return segments


def _strings(model: Model, default: int = 1) -> tuple[int, int]:
    strings = model.count("NumStrings", "parm1")
    nodes = model.count("NodesPerString", "parm2", default=default)
    check_count(strings * nodes)
    return strings, nodes


def _is_reversed(model: Model) -> bool:
    return model.get("Dir") == "R"


def _layers(model: Model, *keys: str) -> list[int]:
    """How many LEDs each layer has, from the inside out."""
    sizes = [int(size) for size in model.numbers(*keys) if size >= 1]
    _check_parts(len(sizes), "layers")
    return sizes


def _limited(sizes: list[int], count: int) -> list[int]:
    if sum(sizes) > count and len(sizes) > 1:
        raise Mistake(
            f"its layers hold {sum(sizes):,} nodes, but it has only {count:,}. "
            "Mend the layer sizes in xLights."
        )
    return [min(size, count) for size in sizes]


def _check_parts(count: int, parts: str) -> None:
    if count > MAX_PARTS:
        raise Mistake(f"{count:,} {parts} are over the limit of {MAX_PARTS:,}.")


def _radii(inmost: float, layers: int) -> Floats:
    """Each layer's share of the outermost's radius, from the inside out."""
    return np.linspace(1, inmost, layers)[::-1]


def _joined(layers: Iterable[Floats], count: int) -> Floats:
    places = np.concatenate(list(layers))
    return np.pad(places, ((0, count - len(places)), (0, 0)), constant_values=np.nan)


def _places(x: Floats, y: Floats | float, z: Floats | float = 0) -> Floats:
    return np.stack(np.broadcast_arrays(x, y, z), axis=1, dtype=np.float64)


def _round(turns: Floats, radius: Floats | float) -> Floats:
    """Places at so many turns clockwise from the top."""
    return _places(radius * np.sin(math.tau * turns), radius * np.cos(math.tau * turns))


def _along(path: Floats, shares: Floats) -> Floats:
    """The places at these shares of a path's length."""
    lengths = np.linalg.norm(np.diff(path, axis=0, prepend=path[:1]), axis=1).cumsum()
    return _places(*(np.interp(shares * lengths[-1], lengths, axis) for axis in path.T))


def _vector(model: Model, key: str, default: float = 0) -> Floats:
    return np.array([model.number(key.format(axis), default=default) for axis in "XYZ"], float)


def _turned(places: Floats, axis: int, radians: float) -> Floats:
    a, b = (axis + 1) % 3, (axis + 2) % 3
    turned = places.copy()
    turned[:, a] = places[:, a] * math.cos(radians) - places[:, b] * math.sin(radians)
    turned[:, b] = places[:, a] * math.sin(radians) + places[:, b] * math.cos(radians)
    return turned


def _scaled_and_turned(model: Model, places: Floats) -> Floats:
    """For a model that the show places by its centre."""
    scale = _vector(model, "Scale{}", default=1)
    places = places * np.where(scale > 0, scale, 1)
    for axis, degrees in enumerate(_vector(model, "Rotate{}")):
        places = _turned(places, axis, math.radians(degrees))
    return places


def _between_ends(model: Model, places: Floats, width: float) -> Floats:
    """For a model that the show stretches from one end to another, keeping it upright."""
    x, y, z = _vector(model, "{}2")
    places = places * (math.hypot(x, y, z) or width) / width
    places = _turned(places, 0, math.radians(model.number("RotateX")))
    return _turned(_turned(places, 2, math.atan2(y, math.hypot(x, z))), 1, math.atan2(-z, x))


PLACERS: dict[str, Callable[[Model], Floats]] = {
    "Matrix": _matrix,
    "Custom": _custom,
    "Tree": _tree,
    "Circle": _circle,
    "Arches": _arches,
    "Star": _star,
    "Single Line": _single_line,
    "Poly Line": _poly_line,
}
