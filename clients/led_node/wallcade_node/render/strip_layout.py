"""Turns an output's wiring keys into a layout."""

from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np

from wallcade_node.wiring.files import named_in_errors, read_gaps, read_layout
from wallcade_node.wiring.grid import Panel, chain, grid
from wallcade_node.wiring.layout import Hints, Layout
from wallcade_node.wiring.wled_files import apply_gaps
from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import DARK, MAX_CELLS, PATTERNS, StripSettings


def lay_out(settings: StripSettings) -> Layout | None:
    """The layout, with all its files read. None if it follows the size of the wall."""
    size = settings._size()
    if isinstance(settings.wiring, tuple):
        assert size  # the settings have checked it
        return _leave_out(Layout(*size, np.array(settings.wiring, np.intp)), settings)
    if settings.wiring not in PATTERNS:
        hints = Hints(settings.width, settings.height, settings.model)
        return _leave_out(read_layout(Path(settings.wiring), hints), settings)
    if size is None:
        lay_out_grid(settings, 1, 1)  # this raises the mistakes that any size would have
        return None
    return lay_out_grid(settings, *size)


def lay_out_grid(settings: StripSettings, width: int, height: int) -> Layout:
    across, down = settings.panel_size or (width, height)
    if width % across or height % down:
        raise Mistake(
            f"panels of {across}x{down} do not fill {width}x{height}. "
            "Make `width` and `height` those of all the panels together.",
            on_page=f"panels of {across}x{down} do not fill {width}x{height}.",
        )
    tiles = grid(width // across, height // down, settings.panel_wiring, settings.panel_start)
    starts = cycle([settings.start] if isinstance(settings.start, str) else settings.start)
    panels = (
        Panel(x * across, y * down, across, down, str(settings.wiring), next(starts))
        for x, y in filter(None, tiles.places())
    )
    return _leave_out(chain(panels), settings)


def _leave_out(layout: Layout, settings: StripSettings) -> Layout:
    """Take out the cells that have no LED, and put in the LEDs that have no cell."""
    if settings.gaps:
        gaps = read_gaps(settings.gaps)
        with named_in_errors(settings.gaps):
            layout = apply_gaps(layout, gaps)
    cells = layout.cells
    if settings.holes:
        is_hole = np.zeros((layout.height, layout.width), bool)
        for x, y, width, height in settings.holes:
            if x >= layout.width or y >= layout.height:
                raise Mistake(
                    f"{[x, y, width, height]} in `holes` lies outside the "
                    f"{layout.width}x{layout.height} display. Write [x, y, width, height]."
                )
            is_hole[y : y + height, x : x + width] = True
        cells = cells[(cells == DARK) | ~is_hole.ravel()[cells]]
    if settings.skip:
        is_skipped = np.zeros(MAX_CELLS + len(cells), bool)
        for each in settings.skip:
            first, last = (each, each) if isinstance(each, int) else each
            if first > last:
                raise Mistake(f"[{first}, {last}] in `skip` runs backwards. Write [first, last].")
            is_skipped[first : last + 1] = True
        leds = np.flatnonzero(~is_skipped)[: len(cells)]
        spread = np.full(leds.max(initial=0) + 1, DARK, np.intp)
        spread[leds] = cells
        cells = spread
    return replace(layout, cells=cells)
