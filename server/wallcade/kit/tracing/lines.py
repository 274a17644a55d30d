"""Finds the order of points that lie along a line or a loop, whether or not they touch.

Neighbouring points are linked, and so are the nearest points of parts that lie apart. The line is
then the shortest way between the two ends that are furthest apart, or the way round the largest
hole. A long step costs more than several short ones, so that the way follows every corner.
"""

from heapq import heappop, heappush
from math import dist, inf
from typing import NamedTuple

import numpy as np

from wallcade.kit.tracing.outlines import Points

COST_POWER = 2.2  # above 2, so that two steps round a corner are cheaper than one across it
NEIGHBOUR_STEPS = 1.5  # points are neighbours within so many of the usual steps
DETOUR_STEPS = 1.9  # the longest step, in usual ones, that is taken to bring in a point
NEARBY_STEPS, MAX_NEARBY = 2.5, 8  # a straight line has 5 points so near, and a square grid 21
STRAY_STEPS = 8  # a point that is further than this from every other is left out
LOOP_SHARE = 0.8  # of the line's points, that a loop must have to be taken in its place

Links = list[dict[int, float]]  # for each point, the cost of the step to each neighbour


class Line(NamedTuple):
    order: list[int]  # the numbers of the points
    closed: bool
    step: float  # the usual distance from a point to the next


def find_line(points: Points) -> Line:
    """Find the line or loop through these points. The time is quadratic in their number."""
    if len(points) < 3:
        return Line(list(range(len(points))), False, 1.0)
    links, step = _link(points)
    first = next(number for number, linked in enumerate(links) if linked)
    start = _furthest(_walk(links, first)[0])
    costs, parents = _walk(links, start)
    line = _way_back(parents, _furthest(costs))
    loop = _largest_loop(points, links, parents)
    if len(loop) >= LOOP_SHARE * len(line) and _goes_round_a_hole(loop, links):
        return Line(loop, True, step)
    return Line(line, False, step)


def is_single_file(points: Points, step: float) -> bool:
    """Whether most points have only those before and after them nearby, and none beside them."""
    places = points @ (1, 1j)
    nearby = [np.count_nonzero(np.abs(places - place) <= NEARBY_STEPS * step) for place in places]
    return bool(np.median(nearby) <= MAX_NEARBY)


def with_detours(points: Points, line: Line) -> list[int]:
    """The line, with the points that it passes by, such as a star's tips and an arch's feet."""
    order, left_out = line.order.copy(), sorted(set(range(len(points))) - set(line.order))
    if len(order) < 2:
        return order
    places = points @ (1, 1j)
    while left_out:
        waiting = []
        on_line = places[order]
        for number in sorted(left_out, key=lambda each: np.abs(on_line - places[each]).min()):
            stops = places[order + order[:1] if line.closed else order]
            away, direct = np.abs(stops - places[number]), np.abs(np.diff(stops))
            allowed = np.maximum(DETOUR_STEPS * line.step, direct + 0.6 * line.step)
            fits = np.maximum(away[:-1], away[1:]) <= allowed
            fits &= np.minimum(away[:-1], away[1:]) <= NEIGHBOUR_STEPS * line.step
            if fits.any():
                extra = np.where(fits, away[:-1] + away[1:] - direct, inf)
                order.insert(int(extra.argmin()) + 1, number)
            else:
                waiting.append(number)
        if len(waiting) == len(left_out):
            break
        left_out = waiting
    return order


def _link(points: Points) -> tuple[Links, float]:
    places = points @ (1, 1j)
    tree = _spanning_tree(points)
    step = float(np.quantile([length for length, _, _ in tree], 0.75, method="lower"))
    degrees = np.bincount([end for _, *ends in tree for end in ends])
    tree = [
        (length, one, other)
        for length, one, other in tree
        if length <= STRAY_STEPS * step or min(degrees[one], degrees[other]) > 1
    ]
    pairs = [(one, other) for _, one, other in tree]
    for one, place in enumerate(places):
        near = np.flatnonzero(np.abs(places[:one] - place) <= NEIGHBOUR_STEPS * step)
        pairs += [(one, other) for other in near.tolist()]
    # A spanning tree leaves out the widest gap of a loop, between two of its loose ends.
    ends = np.flatnonzero(np.bincount(np.ravel([pair for _, *pair in tree])) == 1)
    widest_gap = NEIGHBOUR_STEPS * max(tree)[0] + 1
    for one in ends.tolist():
        away = np.where(ends == one, inf, np.abs(places[ends] - places[one]))
        if away.min() <= widest_gap:
            pairs.append((one, int(ends[away.argmin()])))
    links: Links = [{} for _ in points]
    xy = points.tolist()
    for one, other in pairs:
        links[one][other] = links[other][one] = _cost(dist(xy[one], xy[other]) / step)
    return links, step


def _cost(steps: float) -> float:
    """The cost of a step. Beyond neighbours it grows slowly, or a gap would outweigh the line."""
    return float(min(steps, NEIGHBOUR_STEPS) ** COST_POWER + max(steps - NEIGHBOUR_STEPS, 0))


def _spanning_tree(points: Points) -> list[tuple[float, int, int]]:
    """Return the minimum spanning tree as (length, point, point), by Prim's algorithm."""
    x, y = points.T.copy()
    squares, nearest = np.full(len(points), inf), np.zeros(len(points), np.intp)
    tree, newest = [], 0
    for _ in range(len(points) - 1):
        from_x, from_y = points[newest]
        x[newest] = squares[newest] = inf
        to_newest = (x - from_x) ** 2 + (y - from_y) ** 2
        nearest[to_newest < squares] = newest
        np.minimum(squares, to_newest, out=squares)
        newest = int(squares.argmin())
        tree.append((float(squares[newest]) ** 0.5, int(nearest[newest]), newest))
    return tree


def _walk(links: Links, start: int) -> tuple[dict[int, float], dict[int, int]]:
    """The cost of the cheapest way to each point, and the point before it, cheapest first."""
    costs: dict[int, float] = {}
    parents: dict[int, int] = {}
    heap = [(0.0, start, start)]
    while heap:
        cost, number, parent = heappop(heap)
        if number not in costs:
            costs[number], parents[number] = cost, parent
            for other, more in links[number].items():
                if other not in costs:
                    heappush(heap, (cost + more, other, number))
    return costs, parents


def _furthest(costs: dict[int, float]) -> int:
    return next(reversed(costs))


def _way_back(parents: dict[int, int], number: int) -> list[int]:
    way = [number]
    while parents[way[-1]] != way[-1]:
        way.append(parents[way[-1]])
    return way


def _largest_loop(points: Points, links: Links, parents: dict[int, int]) -> list[int]:
    """Of the loops that one more link would close among the cheapest ways, the widest in area."""
    x, y = points.T.tolist()

    def swept(one: int, other: int) -> float:
        return float(x[one] * y[other] - x[other] * y[one])

    areas: dict[int, float] = {}
    for number, parent in parents.items():
        areas[number] = areas.get(parent, 0) + swept(parent, number)
    area, one, other = max(
        (areas[one] + swept(one, other) - areas[other], one, other)
        for one in parents
        for other in links[one]
    )
    if area <= 0:
        return []
    there, back = _way_back(parents, one), _way_back(parents, other)
    while len(there) > 1 and len(back) > 1 and there[-2] == back[-2]:
        del there[-1], back[-1]
    return there[::-1] + back[:-1]


def _goes_round_a_hole(loop: list[int], links: Links) -> bool:
    """Whether a loop encloses a hole. One that runs along a strip and back has a short cut."""
    if len(loop) < 8:
        return False
    start, end = len(loop) // 4, len(loop) * 3 // 4
    round_about = sum(links[loop[at]][loop[at + 1]] for at in range(start, end))
    return _walk(links, loop[start])[0][loop[end]] > 0.6 * round_about
