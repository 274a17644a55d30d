"""Ricochet's arenas, checked with the physics library and not with the sums that made them."""

from collections import Counter
from itertools import combinations
from random import Random

import numpy as np
import pytest

from wallcade.games.ricochet import Ricochet
from wallcade.games.ricochet.arena import TANK_RADIUS, Arena, Surface
from wallcade.games.ricochet.rules import Duel, xy
from wallcade.kit.wall import Wall

WINDOWS = ((16, 7, 10, 8), (35, 7, 10, 8), (12, 22, 10, 8), (31, 22, 10, 8))
PLAIN = [Wall(*size) for size in [(16, 16), (18, 18), (17, 23), (32, 32), (96, 16), (64, 64)]]
BLOCKED = [
    Wall(52, 34, WINDOWS),
    Wall(32, 32, ((12, 20, 8, 12),)),  # a door
    Wall(40, 24, ((0, 0, 14, 10), (30, 5, 1, 1))),  # a missing corner and a dead pixel
    Wall(48, 20, ((12, 0, 2, 20),)),  # a pillar that cuts the wall in two
]
STEP = 0.35  # less than the slack in the narrowest gap


def named(wall):
    return f"{wall.width}x{wall.height}+{len(wall.blocked)}"


def arena_on(wall, seed):
    seats = Ricochet.seats(wall.width, wall.height)
    return Arena(wall.width, wall.height, wall.shape.blocked, seats, Random(seed))


def reachable(arena):
    """The points of a fine lattice that a tank can drive to from the first pad."""
    world = Duel(arena, Random(0)).world
    found, tried = [arena.pads[0]], {(0, 0)}
    steps = [(0, 0)]
    for x, y in steps:
        for step in {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} - tried:
            tried.add(step)
            place = arena.pads[0] + complex(*step) * STEP
            if not world.touching(xy(place), TANK_RADIUS):
                steps.append(step)
                found.append(place)
    return np.array(found)


@pytest.mark.parametrize("wall", PLAIN + BLOCKED, ids=named)
def test_a_tank_can_drive_from_any_pad_to_any_other(wall):
    for seed in range(3):
        arena = arena_on(wall, seed)
        floor = reachable(arena)
        assert all(np.abs(floor - pad).min() < STEP for pad in arena.pads)


@pytest.mark.slow
@pytest.mark.parametrize("wall", PLAIN + BLOCKED, ids=named)
def test_a_tank_fits_between_each_piece_and_everything_else(wall):
    for seed in range(25):
        arena = arena_on(wall, seed)
        world = Duel(arena, Random(0)).world
        for surface, start, end, radius in arena.pieces:
            if min(start.real, start.imag, arena.width - start.real, arena.height - start.imag) < 1:
                continue  # it cuts a corner
            near = {
                body
                for point in np.linspace(start, end, 30).tolist()
                for body in world.touching(xy(point), radius + 2 * TANK_RADIUS + 0.2)
            }
            its_own = round(abs(end - start) / 2) + 1 if surface is Surface.BARRELS else 1
            assert len(near) == its_own


@pytest.mark.parametrize("wall", PLAIN + BLOCKED, ids=named)
def test_every_seat_has_a_clear_pad_of_its_own(wall):
    for seed in range(25):
        arena = arena_on(wall, seed)
        world = Duel(arena, Random(0)).world
        assert len(arena.pads) >= Ricochet.seats(wall.width, wall.height)
        assert not any(world.touching(xy(pad), TANK_RADIUS) for pad in arena.pads)
        assert all(abs(a - b) > 2 * TANK_RADIUS for a, b in combinations(arena.pads, 2))


@pytest.mark.parametrize("wall", PLAIN, ids=named)
def test_opposite_seats_see_the_same_arena(wall):
    def view(world, pad, facing):
        ways = (facing * np.exp(1j * np.arange(0.1, 6.3, 0.2))).tolist()
        hits = [world.cast(xy(pad), xy(pad + 200 * way)) for way in ways]
        return [hit.body.material for hit in hits], [abs(complex(*h.point) - pad) for h in hits]

    for seed in range(25):
        arena = arena_on(wall, seed)
        world = Duel(arena, Random(0)).world
        for ours, theirs in zip(arena.pads[::2], arena.pads[1::2], strict=True):
            materials, distances = view(world, ours, 1)
            assert view(world, theirs, -1) == (materials, pytest.approx(distances))


@pytest.mark.slow
def test_where_windows_spoil_the_symmetry_no_seat_is_tied_to_a_side():
    arenas = [arena_on(BLOCKED[0], seed) for seed in range(200)]
    for side in (lambda way: way.real > 0), (lambda way: way.imag > 0):
        counts = [sum(side(a.pads[seat] - a.centre) for a in arenas) for seat in range(8)]
        assert max(counts) - min(counts) < 45


def test_a_duel_on_the_smallest_wall_starts_well_apart():
    starts = [arena_on(PLAIN[0], seed).pads[:2] for seed in range(40)]
    assert min(abs(ours - theirs) for ours, theirs in starts) > 8


def test_pads_are_all_in_the_larger_part_of_a_divided_wall():
    assert all(pad.real > 14 for seed in range(10) for pad in arena_on(BLOCKED[3], seed).pads)


def test_the_seed_decides_the_arena():
    layouts = [tuple(arena_on(PLAIN[3], seed).pieces) for seed in (*range(20), 0)]
    assert layouts[0] == layouts[-1]
    assert len(set(layouts)) == 20


def test_a_large_arena_has_every_material():
    surfaces = Counter(
        surface
        for seed in range(20)
        for surface in {p.surface for p in arena_on(PLAIN[5], seed).pieces}
    )
    assert all(surfaces[surface] >= 19 for surface in Surface)
