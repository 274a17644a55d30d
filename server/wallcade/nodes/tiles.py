"""Where displays stand beside each other, in the wall's pixels."""

from collections.abc import Iterable, Sequence
from itertools import product
from math import hypot

Size = tuple[int, int]
Tile = tuple[int, int, int, int]  # x, y, width, height


def extent(tiles: Iterable[Tile]) -> Size:
    """Return the bottom right corner of the box around these tiles."""
    corners = [(x + width, y + height) for x, y, width, height in tiles] or [(0, 0)]
    return max(x for x, _ in corners), max(y for _, y in corners)


def turned(size: Size, degrees: int) -> Size:
    return (size[1], size[0]) if degrees % 180 else size


def overlap(a: Tile, b: Tile) -> bool:
    return _meet(a, b, 0) and _meet(a, b, 1)


def packed(tiles: Sequence[Tile]) -> list[Tile]:
    """The same arrangement, moved so that it starts at the wall's top left."""
    left, top = (min((tile[axis] for tile in tiles), default=0) for axis in (0, 1))
    return [(x - left, y - top, width, height) for x, y, width, height in tiles]


def resized(tiles: Sequence[Tile], index: int, size: Size) -> list[Tile]:
    """Resize one tile, and return them all. Those beside and below it move out or close up."""
    old = tiles[index]

    def start(tile: Tile, axis: int) -> int:
        is_beyond = tile[axis] >= _end(old, axis) and _meet(tile, old, 1 - axis)
        return tile[axis] + is_beyond * (size[axis] - old[axis + 2])

    placed: list[Tile] = []
    for number, tile in enumerate(tiles):
        moved = (start(tile, 0), start(tile, 1), *(size if number == index else tile[2:]))
        # Displays that overlapped before did so on purpose, so they may still overlap.
        apart = [new for new, was in zip(placed, tiles, strict=False) if not overlap(was, tile)]
        placed.append(_clear(moved, apart))
    return placed


def _clear(tile: Tile, others: Sequence[Tile]) -> Tile:
    """Return the nearest place to this tile that covers no other."""

    def stops(axis: int) -> list[int]:
        edges = [edge for other in others for edge in (other[axis], _end(other, axis))]
        starts = {tile[axis], *edges, *(edge - tile[axis + 2] for edge in edges)}
        return sorted(start for start in starts if start >= 0)

    corners = sorted(
        product(stops(0), stops(1)), key=lambda c: hypot(c[0] - tile[0], c[1] - tile[1])
    )
    places = ((x, y, *tile[2:]) for x, y in corners)
    return next(place for place in places if not any(overlap(place, each) for each in others))


def _end(tile: Tile, axis: int) -> int:
    return tile[axis] + tile[axis + 2]


def _meet(a: Tile, b: Tile, axis: int) -> bool:
    return a[axis] < _end(b, axis) and b[axis] < _end(a, axis)
