"""WLED's three wiring files: ledmap.json, the panels in cfg.json, and 2d-gaps.json."""

from dataclasses import replace
from typing import Any

import numpy as np

from wallcade_node.wiring.grid import Panel, chain, corner, grid, pattern
from wallcade_node.wiring.layout import (
    Hints,
    Layout,
    check_count,
    check_size,
    from_numbers,
    whole_number,
)
from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import DARK

NO_LED = 65535  # -1, as WLED stores it and as some generators write it
GAP_NO_LED, GAP_DARK, GAP_LIT = -1, 0, 1


def dig(data: object, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def read_ledmap(data: dict[str, Any], hints: Hints) -> Layout:
    """`map` has the number of the LED in each cell, row by row."""
    entries = data["map"]
    if not isinstance(entries, list) or not entries:
        raise Mistake("`map` is empty, or not a list of LED numbers.")
    check_count(len(entries), "cells")
    width = whole_number(data.get("width") or hints.width or 0, "`width`")
    height = whole_number(data.get("height") or hints.height or 0, "`height`")
    if not (width or height):
        raise Mistake(
            f"this ledmap has {len(entries)} cells but no width. Say how many make a row with "
            "--width N (in a config, `width`).",
            on_page=f"this ledmap has {len(entries)} cells but no width, so give the width.",
        )
    width = width or -(-len(entries) // height)
    height = height or -(-len(entries) // width)
    check_size(width, height)
    size = width * height
    leds = [
        led
        if type(led) is int
        else DARK
        if led is None
        else whole_number(led, f"entry {at} of `map`")
        for at, led in enumerate(entries[:size])
    ]
    leds += range(len(leds), size)  # as in WLED, cells past a short map keep their own number
    absent = NO_LED if size <= NO_LED else DARK
    cells = [cell for cell, led in enumerate(leds) if led >= 0 and led != absent]
    cells.reverse()  # WLED paints cells in order, so an LED that is in several shows the last
    return from_numbers(width, height, [leds[cell] for cell in cells], cells)


def read_panels(config: object) -> Layout:
    matrix = dig(config, "hw", "led", "matrix")
    panels = dig(matrix, "panels")
    if not isinstance(panels, list) or not panels:
        raise Mistake(
            "this WLED config has no 2D panels. Set them in WLED's Config > 2D Configuration and "
            "save it again, or in a config give `width`, `height` and a `wiring` by name.",
            on_page="this file has no 2D panels, so set them in WLED's 2D Configuration first.",
        )
    check_count(len(panels), "panels")
    if "pw" in matrix and dig(panels[0], "w") is None:
        panels = _place_equal_panels(matrix, panels)
    return chain(_panel(panel, f"panel {n}") for n, panel in enumerate(panels))


def is_gaps(data: Any) -> bool:
    kinds = (GAP_NO_LED, GAP_DARK, GAP_LIT)
    return isinstance(data, list) and bool(data) and all(gap in kinds for gap in data)


def apply_gaps(layout: Layout, gaps: list[int]) -> Layout:
    check_count(len(gaps), "cells")
    if len(gaps) < layout.width * layout.height:
        raise Mistake(
            f"{len(gaps)} gaps are too few for {layout.width}x{layout.height} cells. "
            "Check --width and --wiring (in a config, `width`, `height` and `wiring`)."
        )
    kinds = np.where(layout.cells == DARK, GAP_DARK, np.array(gaps)[layout.cells])
    cells = np.where(kinds == GAP_LIT, layout.cells, DARK)
    return replace(layout, cells=cells[kinds != GAP_NO_LED])


def _place_equal_panels(matrix: dict[str, Any], panels: list[Any]) -> list[dict[str, Any]]:
    """The betas of WLED 0.14 kept one size for all panels, and the order of a grid of them."""
    width, height = (whole_number(matrix.get(key), f"`{key}`") for key in ("pw", "ph"))
    across, down = (whole_number(matrix.get(key, 1), f"`{key}`") for key in ("mph", "mpv"))
    tiles = grid(across, down, *_path(*(matrix.get(f"p{key}") for key in "brvs")))
    if len(panels) < across * down:
        raise Mistake(f"it has {across}x{down} panels, but lists only {len(panels)}.")
    return [
        {key: dig(panel, key) for key in "brvs"}
        | {"x": x * width, "y": y * height, "w": width, "h": height}
        for panel, (x, y) in zip(panels, filter(None, tiles.places()), strict=False)
    ]


def _panel(panel: object, name: str) -> Panel:
    x, y = (whole_number(dig(panel, key) or 0, f"`{key}` of {name}") for key in "xy")
    width, height = (whole_number(dig(panel, key), f"`{key}` of {name}") for key in "wh")
    if min(x, y, width - 1, height - 1) < 0:
        raise Mistake(f"{name} is {width}x{height} at {x}, {y}, which is not on the canvas.")
    return Panel(x, y, width, height, *_path(*(dig(panel, key) for key in "brvs")))


def _path(*flags: object) -> tuple[str, str]:
    """The pattern and the corner that WLED's flags b, r, v and s stand for."""
    bottom, right, vertical, zigzag = map(bool, flags)
    return pattern(vertical=vertical, zigzag=zigzag), corner(bottom=bottom, right=right)
