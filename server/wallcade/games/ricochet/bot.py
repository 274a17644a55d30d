"""A bot: finds a shot by line of sight or off a wall, turns to it, and keeps moving."""

from cmath import phase, rect
from collections.abc import Iterator
from math import copysign, pi
from random import Random

from wallcade import Moves
from wallcade.games.ricochet.arena import Surface
from wallcade.games.ricochet.rules import DEADLY_BLAST, SHOT_RADIUS, Duel, Tank, toward, xy
from wallcade.games.ricochet.tank_controls import dial_for

TURN_RADIANS = 0.9  # the most in one look
WOBBLE_RADIANS = 0.07
MERCY = 0.25  # the wobble and the pause grow by this share for each point that the people trail
MAX_MERCY = 3.0
PAUSE_S = 0.5  # the most that it waits after reloading
LEAD = 0.6  # the share of a target's motion that it allows for
SHOWING_OFF = 0.3  # the chance that it looks for a bank shot though it has a straight one
BANKS_TRIED = 4

FEELERS = 5
FEELER_UNITS = 4.0
RANGE_UNITS = 10.0  # at which it likes to circle a rival
COURSE_S = (0.5, 1.4)
THROTTLE = 0.7


class Bot:
    def __init__(self, tank: Tank, duel: Duel, random: Random) -> None:
        self._tank = tank
        self._duel = duel
        self._random = random
        self._course = 0j
        self._course_until = 0.0
        self._pause_s = PAUSE_S
        self._pressing = False
        self._mirrors = list(_mirrors(duel))

    def look(self, lead: int) -> Moves:
        """The next move of a bot that is `lead` points ahead of the best person."""
        tank, duel = self._tank, self._duel
        if not tank.alive:
            return {"fire": False}
        mercy = min(1 + MERCY * max(lead, 0), MAX_MERCY)
        rivals = [
            rival
            for rival in duel.tanks.values()
            if rival is not tank and rival.alive and not duel.shielded(rival)
        ]
        rivals.sort(key=lambda rival: abs(rival.place - tank.place))
        course = self._steer(rivals[0] if rivals else None)
        shot = next((aim for rival in rivals[:2] for aim in self._shots_at(rival)), None)
        turn = phase((shot or course) / tank.aim)
        ready = duel.now >= tank.loaded_at + self._pause_s * mercy and not self._pressing
        self._pressing = shot is not None and abs(turn) <= TURN_RADIANS and ready
        if self._pressing:
            self._pause_s = self._random.uniform(0, PAUSE_S)
        turn = copysign(min(abs(turn), TURN_RADIANS), turn)
        aim = tank.aim * rect(1, turn + self._random.gauss(0, WOBBLE_RADIANS * mercy))
        return {"aim": dial_for(aim), "move": xy(course * THROTTLE), "fire": self._pressing}

    def _shots_at(self, rival: Tank) -> Iterator[complex]:
        """The aims that would hit a rival, best first."""
        yield from self._barrel_shots(rival)
        showing_off = self._random.random() < SHOWING_OFF
        if showing_off:
            yield from self._bank_shots(rival)
        way = rival.place - self._tank.place
        hit = self._duel.obstacle(self._tank, way, SHOT_RADIUS)
        if hit and hit.body is rival.body:
            yield toward(way + rival.velocity * LEAD * abs(way) / self._duel.shot_speed)
        if not showing_off:
            yield from self._bank_shots(rival)

    def _barrel_shots(self, rival: Tank) -> Iterator[complex]:
        tank, duel = self._tank, self._duel
        deadly = duel.blast_radius * (1 - DEADLY_BLAST)
        for barrel in duel.barrels:
            way = barrel.place - tank.place
            if abs(barrel.place - rival.place) < deadly and abs(way) > duel.blast_radius + deadly:
                hit = duel.obstacle(tank, way, SHOT_RADIUS)
                if hit and hit.body is barrel.body:
                    yield toward(way)

    def _bank_shots(self, rival: Tank) -> Iterator[complex]:
        """Aim at the rival's image in each mirror, nearest first, and see what would be hit."""
        here, there = self._tank.place, rival.place
        images = []
        for start, along, length, depth in self._mirrors:
            # Seen from the mirror, which then lies along the real axis.
            gun, target = (here - start) / along, (there - start) / along
            face = copysign(depth, gun.imag)
            near, far = gun.imag - face, target.imag - face
            if near * far > 0 and 0 < (gun.real * far + target.real * near) / (near + far) < length:
                images.append((complex(target.real, face - far) - gun) * along)
        for image in sorted(images, key=abs)[:BANKS_TRIED]:
            path = self._duel.preview(self._tank, image, legs=2)
            if len(path) == 2 and path[1].hit and path[1].hit.body is rival.body:
                yield toward(image)

    def _steer(self, rival: Tank | None) -> complex:
        """Keep a course for a while; then take a clear one that closes in on a rival or circles."""
        tank, duel, random = self._tank, self._duel, self._random
        if duel.now < self._course_until and not duel.obstacle(tank, self._course * 1.5):
            return self._course
        wish = rect(1, random.uniform(-pi, pi))
        if rival:
            way = rival.place - tank.place
            closing = min(abs(way) / RANGE_UNITS - 1, 1)
            wish = toward(way * complex(closing, random.uniform(-1, 1)))

        def merit(course: complex) -> float:
            hit = duel.obstacle(tank, course * FEELER_UNITS)
            clear = abs(complex(*hit.point) - tank.place) / FEELER_UNITS if hit else 1.2
            return 3 * clear + (course / wish).real

        courses = [wish, *(rect(1, random.uniform(-pi, pi)) for _ in range(FEELERS))]
        self._course = max(courses, key=merit)
        self._course_until = duel.now + random.uniform(*COURSE_S)
        return self._course


def _mirrors(duel: Duel) -> Iterator[tuple[complex, complex, float, float]]:
    """Each true face: its start, direction and length, and how far off it a shot turns."""
    arena = duel.arena
    for low, high in [(0j, complex(arena.width, arena.height)), *arena.boxes]:
        size = high - low
        yield low, 1, size.real, SHOT_RADIUS
        yield low, 1j, size.imag, SHOT_RADIUS
        yield high, -1, size.real, SHOT_RADIUS
        yield high, -1j, size.imag, SHOT_RADIUS
    for surface, start, end, radius in arena.pieces:
        if surface in (Surface.MIRROR, Surface.BOUNCY):
            yield start, toward(end - start), abs(end - start), radius + SHOT_RADIUS
