"""The xLights models that have a grid of their own: Matrix, Tree and Custom."""

import reprlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wallcade_node.wiring.grid import corner, grid, pattern
from wallcade_node.wiring.layout import Layout, check_count, from_numbers, whole_number
from wallcade_node.wiring.xlights_model import Model
from wallcade_shared.mistakes import Mistake

Node = tuple[int, int, int, int]  # number from 1, row, column, layer


def read_matrix(model: Model) -> Layout:
    """A Matrix or a Tree: strings side by side, each folded into one or more strands."""
    model.check_pixels()
    strings, nodes = model.count("NumStrings", "parm1"), model.count("NodesPerString", "parm2")
    strands = model.count("StrandsPerString", "parm3")
    length, spare = divmod(nodes, strands)
    if spare:
        raise Mistake(
            f"a string of {nodes} nodes does not fold into {strands} equal strands. "
            "Mend Nodes/String or Strands/String in xLights."
        )
    if model.kind == "Tree":
        vertical = model.get("StrandDir") != "Horizontal"
    else:
        vertical = model["DisplayAs"] == "Vert Matrix" or model.is_on("Vertical")
    size = (strings * strands, length) if vertical else (length, strings * strands)
    start = corner(bottom=model.get("StartSide", "B") == "B", right=model.get("Dir") == "R")
    straight = grid(*size, pattern(vertical=vertical, zigzag=False), start)
    runs = straight.cells.reshape(strings, strands, length).copy()
    if model.is_on("AlternateNodes"):  # out along every second place, and back along the rest
        runs = np.concatenate([runs[..., ::2], runs[..., 1::2][..., ::-1]], axis=2)
    elif not model.is_on("NoZig"):  # the zigzag starts afresh with each string
        runs[:, 1::2] = runs[:, 1::2, ::-1]
    return replace(straight, cells=runs.ravel())


def read_custom(model: Model, *, flatten: bool) -> Layout:
    compressed = model.get("CustomModelCompressed", "").strip()
    found = _compressed(compressed) if compressed else _plain(model.get("CustomModel", ""))
    nodes = [node for node in found if node[0] > 0]
    if not nodes:
        raise Mistake("the model is empty: it places no LEDs.")
    numbers, rows, columns, layers = zip(*nodes, strict=True)
    width = max(_side(model, "CustomWidth", "parm1"), max(columns) + 1)
    height = max(_side(model, "CustomHeight", "parm2"), max(rows) + 1)
    if len(set(layers)) > 1 and not flatten:
        raise Mistake(
            f"the model is 3D, with {len(set(layers))} layers. To show the picture through them "
            f"all, add --width {width} --height {height} (in a config, `width` and `height`).",
            on_page=f"the model is 3D, so give a width of {width} and a height of {height} to "
            "show the picture through all its layers.",
        )
    cells = [row * width + column for row, column in zip(rows, columns, strict=True)]
    return from_numbers(width, height, [number - 1 for number in numbers], cells)


def _side(model: Model, new_key: str, old_key: str) -> int:
    return whole_number(
        model.get(new_key) or model.get(old_key) or 0, f"`{new_key}` or `{old_key}`"
    )


def _plain(text: str) -> Iterator[Node]:
    check_count(sum(map(text.rstrip(";| ").count, ",;|")) + 1, "cells")
    for layer, rows in enumerate(text.rstrip(";| ").split("|")):
        for row, cells in enumerate(rows.split(";")):
            for column, cell in enumerate(cells.split(",")):
                if cell.strip():
                    yield (
                        whole_number(cell, f"row {row + 1}, column {column + 1}"),
                        row,
                        column,
                        layer,
                    )


def _compressed(text: str) -> Iterator[Node]:
    check_count(text.rstrip(";").count(";") + 1, "cells")
    for entry in filter(str.strip, text.rstrip(";").split(";")):
        numbers = [whole_number(part, "each part of a node") for part in entry.split(",", 4)]
        if len(numbers) not in (3, 4) or min(numbers) < 0:
            raise Mistake(f"{reprlib.repr(entry)} in the model is not node,row,column.")
        number, row, column, layer = [*numbers, 0][:4]
        yield number, row, column, layer
