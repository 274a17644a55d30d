from itertools import combinations, pairwise
from math import cos, dist, hypot, inf, nan, sin, sqrt, tau
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from wallcade.kit.physics import Ball, Box, Circle, Material, Segment, World, motion

angles = st.floats(0, tau)
seeds = st.integers(0, 2**32)


def world_of(*bodies):
    world = World()
    for body in bodies:
        world.add(body)
    return world


def polar(length, angle):
    return length * cos(angle), length * sin(angle)


def room(corners, **options):
    return [Segment(a, b, **options) for a, b in pairwise([*corners, corners[0]])]


def clearance(point, corners):
    """How far inside a convex, clockwise room a point is."""
    x, y = point
    return min(
        ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / hypot(bx - ax, by - ay)
        for (ax, ay), (bx, by) in pairwise([*corners, corners[0]])
    )


@pytest.mark.parametrize("speed", [20, 1e3, 1e8])
@pytest.mark.parametrize("radius", [0, 0.5])
@pytest.mark.parametrize(
    "shape",
    [lambda: Segment((10, -1), (10, 1)), lambda: Box((10.5, 0), 1, 1), lambda: Circle((11, 0), 1)],
    ids=["segment", "box", "circle"],
)
def test_nothing_tunnels_at_any_speed(shape, radius, speed):
    ball, wall = Ball((0, 0), radius, velocity=(speed, 0)), shape()
    [hit] = world_of(ball, wall).step(1)
    assert (hit.ball, hit.body) == (ball, wall)
    assert (*hit.point, *hit.normal) == approx((10, 0, -1, 0), abs=1e-6)
    assert ball.center == approx((2 * (10 - radius) - speed, 0), abs=1e-5)


def test_a_corners_normal_points_to_the_balls_centre():
    ball = Ball((-5, -0.6), 1, velocity=(10, 0))
    [hit] = world_of(ball, Box((1, 1), 2, 2)).step(1)
    assert (*hit.point, *hit.normal) == approx((0, 0, -0.8, -0.6))
    assert ball.velocity == approx((-2.8, -9.6))


def test_a_ball_that_just_clears_a_corner_is_not_touched():
    off = sqrt(2) + 1e-3
    ball = Ball((-5 - off, 5), 1, velocity=(10, -10))
    assert world_of(ball, Box((1, 1), 2, 2)).step(1) == []


@given(seeds)
def test_a_ball_stops_where_small_steps_first_find_it_touching(seed):
    random = Random(seed)
    spot = lambda: (random.uniform(-3, 3), random.uniform(-3, 3))  # noqa: E731
    size = lambda: random.uniform(0, 3)  # noqa: E731
    tar = Material(gain=0)
    world = world_of(
        random.choice(
            [
                Segment(spot(), spot(), size(), material=tar),
                Box(spot(), size(), size(), material=tar),
                Circle(spot(), size(), material=tar),
            ]
        )
    )
    (x, y), (to_x, to_y), radius = polar(10, random.uniform(0, tau)), spot(), size() + 0.1
    line = [(x + (to_x - x) * step / 200, y + (to_y - y) * step / 200) for step in range(401)]
    expected = next((point for point in line if world.touching(point, radius)), line[-1])
    ball = world.add(Ball((x, y), radius, velocity=(to_x - x, to_y - y)))
    world.step(2)
    assert dist(ball.center, expected) <= dist(*line[:2]) + 1e-6


@given(angles, st.floats(0.05, 1.5), st.sampled_from([0, 0.7]))
def test_either_side_of_a_segment_and_either_direction_of_it_give_the_same_bounce(
    turn, slant, thickness
):
    ends = polar(50, turn), polar(-50, turn)
    for side in 1, -1:
        for start, end in ends, ends[::-1]:
            heading = turn + side * slant
            ball = Ball(polar(-30, heading), 0.5, velocity=polar(40, heading))
            assert len(world_of(ball, Segment(start, end, thickness)).step(1)) == 1
            assert ball.velocity == approx(polar(40, turn - side * slant), abs=1e-9)


def test_a_bounce_is_relative_to_a_moving_surface():
    ball, bat = Ball((0, 0), 0.5, velocity=(3, 1)), Box((5, 0), 1, 20, velocity=(-2, 0))
    world_of(ball, bat).step(1)
    assert ball.velocity == approx((-7, 1))
    assert (bat.center, bat.velocity) == ((3, 0), (-2, 0))


def test_restitution_and_friction_take_their_shares():
    ball = Ball((0, -1), 0.5, velocity=(10, 10))
    floor = Segment((-9, 0), (9, 0), material=Material(restitution=0.7, friction=0.1))
    world_of(ball, floor).step(0.1)
    assert ball.velocity == approx((9, -7))


def test_a_ball_with_no_bounce_slides_over_the_seams_between_boxes():
    ball = Ball((0, -1), 0.5, velocity=(10, 10), material=Material(restitution=0))
    world = world_of(ball, *(Box((x, 0.5), 1, 1) for x in range(30)))
    assert len(world.step(1) + world.step(1)) == 1
    assert ball.center == approx((20, -0.5))


def test_a_light_ball_rebounds_from_a_heavy_one_and_moves_it():
    light, heavy = Ball((0, 0), 1, velocity=(4, 0)), Ball((4, 0), 1, mass=3)
    world_of(light, heavy).step(1)
    assert (*light.velocity, *heavy.velocity) == approx((-2, 0, 2, 0))
    assert (*light.center, *heavy.center) == approx((1, 0, 5, 0))


def test_a_blow_passes_down_a_row_of_balls_within_one_step():
    balls = [Ball((x, 0), 0.5) for x in range(5)]
    world_of(Ball((-2, 0), 0.5, velocity=(2, 0)), *balls).step(1)
    assert [ball.center[0] for ball in balls] == approx([0, 1, 2, 3, 5])


@given(seeds, st.floats(0, 1), st.floats(0, 1))
def test_balls_keep_their_momentum_and_gain_no_energy(seed, restitution, friction):
    random, material = Random(seed), Material(restitution=restitution, friction=friction)
    balls = [
        Ball(polar(5, at), 1, velocity=polar(-9, at), mass=random.uniform(1, 9), material=material)
        for at in (random.random(), 2 + random.random(), 4 + random.random())
    ]
    momentum = lambda: [sum(b.mass * b.velocity[axis] for b in balls) for axis in (0, 1)]  # noqa: E731
    energy = lambda: sum(ball.mass * hypot(*ball.velocity) ** 2 for ball in balls)  # noqa: E731
    before = momentum(), energy()
    hits = world_of(*balls).step(1)
    assert hits
    assert energy() <= before[1] * (1 + 1e-9)
    if len(hits) < motion.MAX_BOUNCES:
        assert momentum() == approx(before[0], abs=1e-6)


@given(seeds, st.sampled_from([0, 0.3]), st.sampled_from([1, 1e2, 1e6]), st.floats(0.004, 1))
def test_a_room_of_mirrors_keeps_a_ball_and_its_speed(seed, radius, speed, dt):
    random = Random(seed)
    sides = random.randint(3, 7)
    corners = [polar(10, (side + random.random() / 4) * tau / sides) for side in range(sides)]
    at_a_corner = [part / 10 * speed for part in corners[0]]
    velocity = random.choice([at_a_corner, polar(speed, random.uniform(0, tau))])
    ball = Ball((0, 0), radius, velocity=velocity)
    world = world_of(ball, Box((2, 2), 1, 1), Circle((-2, 1), 1), *room(corners))
    for _ in range(4):
        world.step(dt)
        assert clearance(ball.center, corners) >= radius - 1e-9
        assert hypot(*ball.velocity) == approx(speed)


@pytest.mark.parametrize("seed", range(24))
def test_nothing_leaves_a_closed_room_or_overlaps_when_a_moving_wall_squeezes_it(seed):
    random = Random(seed)
    material = random.choice(
        [Material(), Material(restitution=0), Material(gain=0), Material(gain=1.5, scatter=1)]
    )
    corners = [(0, 0), (20, 0), (20 + random.choice([0, 3]), 6), (0, 6)]
    piston = Segment((1, -1), (1, 7), velocity=(random.choice([15, 1e4]), 0), material=material)
    balls = [
        Ball((3 + 3 * i, 3), random.choice([0, 0.5, 1]), velocity=polar(9, random.uniform(0, tau)))
        for i in range(random.randint(1, 5))
    ]
    world = world_of(piston, *balls, *room(corners, material=material))
    for _ in range(12):
        world.step(random.choice([0.004, 0.2, 1]))
        for ball in balls:
            assert clearance(ball.center, corners) >= ball.radius - 1e-9
            assert ball.center[0] >= piston.center[0] + ball.radius - 1e-9
        for a, b in combinations(balls, 2):
            assert dist(a.center, b.center) >= a.radius + b.radius - 1e-9
    assert piston.center[0] > 8


def test_a_jammed_wall_goes_on_once_the_ball_is_gone():
    ball, piston = Ball((0.5, 0), 0.5), Box((3, 0), 2, 2, velocity=(-1, 0))
    world = world_of(ball, piston, Segment((0, -5), (0, 5)))
    world.step(5)
    assert piston.center == approx((2, 0))
    world.remove(ball)
    world.step(1)
    assert piston.center == approx((1, 0))


def test_one_long_step_ends_where_many_short_ones_do():
    def after(steps):
        balls = [Ball((2 + 2 * i, 3 + i), 0.6, velocity=polar(9, i + 1)) for i in range(4)]
        world = world_of(*balls, *room([(0, 0), (12, 0), (12, 9), (0, 9)]))
        assert sum(len(world.step(2 / steps)) for _ in range(steps)) > 8
        return [part for ball in balls for part in ball.center]

    assert after(1) == approx(after(500))


def test_still_bodies_are_never_tested_against_each_other(monkeypatch):
    tested = []
    monkeypatch.setattr(motion, "sweep", lambda body, *_: tested.append(body))
    world = world_of(Ball((0, 0), 1), Ball((1, 0), 1), Box((0, 0), 3, 3))
    world.step(1)
    assert tested == []
    world.add(Ball((0, 1), 1, velocity=(1, 0)))
    world.step(1)
    assert len(tested) == 3


def test_a_ball_that_starts_in_a_body_may_leave_it():
    ball = Ball((0.8, 0), 0.5, velocity=(-1, 0))
    world_of(ball, Box((0, 0), 2, 2)).step(2)
    assert ball.center == approx((2.8, 0))


def test_what_on_hit_changes_counts_for_the_rest_of_the_step():
    ball, brick = Ball((0, 0), 0.5, velocity=(10, 0)), Box((3, 0), 1, 1, data="brick")
    world = world_of(ball, brick)

    def smash(hit):
        if hit.body.data == "brick":
            assert ball.center == approx((2, 0))
            world.remove(hit.body)
            world.add(Segment((6.5, -1), (6.5, 1), data="new"))
            ball.velocity = 10, 0

    assert [hit.body.data for hit in world.step(1, smash)] == ["brick", "new"]
    assert ball.center == approx((2, 0))
    assert brick not in world


def test_a_world_is_still_sound_after_on_hit_has_raised():
    ball = Ball((0, 0), 0.5, velocity=(10, 0))
    world = world_of(ball, Box((3, 0), 1, 1))
    with pytest.raises(RuntimeError, match="inside its own"):
        world.step(1, lambda hit: world.step(1))
    world.step(0.1)
    assert ball.center == approx((1, 0))


def test_a_body_that_is_moved_is_met_in_its_new_place_unless_ignored():
    ball, box, ghost = Ball((0, 0), 1, velocity=(9, 0)), Box((0, 99), 1, 1), Box((3, 0), 1, 1)
    world = world_of(ball, box, ghost)
    box.center = 8, 0
    ghost.ignore = lambda body: body is ball
    assert [hit.body for hit in world.step(1)] == [box]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Ball((0, nan), 1), "`center` must be two finite numbers"),
        (lambda: Ball((0, 0), -1), "`radius` must be a finite number"),
        (lambda: Ball((0, 0), 1, mass=0), "`mass` must be a finite number above 0"),
        (lambda: Box((0, 0), 1, 1, velocity=(inf, 0)), "`velocity`"),
        (lambda: Material(restitution=2), "restitution must be from 0 to 1"),
        (lambda: World().step(-1), "`dt`"),
        (lambda: World().trace((0, 0), (0, 0), 1), "needs a direction"),
        (lambda: World().add(World().add(Circle((0, 0), 1))), "already in a world"),
    ],
)
def test_a_mistake_is_named_at_once(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
