"""Draws a layout as text: each LED's number in its place, and the wire between neighbours."""

from itertools import pairwise

from rich.console import Console

from wallcade_node.wiring.layout import Layout

ARROWS = {(1, 0): "→", (-1, 0): "←", (0, 1): "↓", (0, -1): "↑"}
ARROWS |= {(1, 1): "↘", (-1, 1): "↙", (1, -1): "↗", (-1, -1): "↖"}
EMPTY, FIRST, LAST = "·", "S", "E"
PLAIN = str.maketrans("→←↓↑↘↙↗↖·", "><v^\\//\\.")


def print_drawing(layout: Layout) -> None:
    console = Console()
    text = draw(layout, console.width)
    print(text.translate(PLAIN) if console.options.ascii_only else text)


def draw(layout: Layout, columns: int) -> str:
    """Draw the LEDs' numbers if they fit in this many columns, and otherwise only arrows."""
    lit = [(led, place) for led, place in enumerate(layout.places()) if place]
    (first, start), (last, end) = lit[0], lit[-1]
    dark = len(layout.cells) - len(lit)
    summary = (
        f"{layout.width}x{layout.height}, {len(layout.cells)} LEDs"
        + (f", {dark} of them dark" if dark else "")
        + f". The wire runs from LED {first} at {start} to LED {last} at {end}."
    )
    steps = [(a, (b[0] - a[0], b[1] - a[1])) for (_, a), (_, b) in pairwise(lit)]
    digits = len(str(last))
    if layout.width * (digits + 1) <= columns:
        between = [" " * digits, " "]
        rows = [between * layout.width for _ in range(2 * layout.height - 1)]
        for row in rows[::2]:
            row[::2] = [EMPTY.rjust(digits)] * layout.width
        for led, (x, y) in reversed(lit):
            rows[2 * y][2 * x] = str(led).rjust(digits)
        for (x, y), (dx, dy) in steps:
            if (dx, dy) in ARROWS:
                rows[2 * y + dy][2 * x + dx] = ARROWS[dx, dy].rjust(1 if dx else digits)
        gap = ""
    else:
        rows = [[EMPTY] * layout.width for _ in range(layout.height)]
        for (x, y), (dx, dy) in steps:
            rows[y][x] = ARROWS.get(((dx > 0) - (dx < 0), (dy > 0) - (dy < 0)), EMPTY)
        rows[end[1]][end[0]], rows[start[1]][start[0]] = LAST, FIRST
        summary += f"\n{FIRST} is the start and {LAST} the end; each arrow points to the next LED."
        gap = " " if 2 * layout.width <= columns else ""
    return "\n".join([*(gap.join(row).rstrip() for row in rows), "", summary])
