"""Plays a castle: meets the ball where it will cross the rail, and sometimes catches and aims it.

It can be beaten because it sees only a moment and one bounce ahead, and misjudges the place, the
more so the faster the ball.
"""

from math import hypot
from random import Random

from wallcade.games.starlords.castle import Castle
from wallcade.games.starlords.court import Point
from wallcade.games.starlords.rules import Battle

FORESIGHT_S = 0.7
ERROR_RAILS = 0.13  # the standard deviation, for a cold ball
HOT_ERROR_RAILS = 0.1  # and this much more for the hottest
EASE_RAILS = 0.3  # with no attack coming, it stays put until the ball is this far round
CATCH_CHANCE = 0.3
AIM_S = (0.5, 1.3)


class Bot:
    def __init__(self, battle: Battle, castle: Castle, random: Random) -> None:
        self._battle = battle
        self._castle = castle
        self._random = random
        self._threatened = False
        self._error = 0.0  # one for each attack: a new one at each look would average out
        self._catching = False
        self._shot: tuple[float, float] | None = None  # from which place, and when

    def choose(self) -> tuple[float, bool]:
        """The place on the rail to go to, and whether to hold the button."""
        battle, corner = self._battle, self._castle.corner
        if battle.holder is self._castle:
            place, when = self._shot = self._shot or self._plan_shot()
            self._catching = False
            return place, battle.time < when
        self._shot = None
        crossing = self._crossing()
        if crossing and not self._threatened:
            self._error = self._random.gauss(0, ERROR_RAILS + HOT_ERROR_RAILS * battle.heat)
            self._catching = self._random.random() < CATCH_CHANCE
        self._threatened = crossing is not None
        if crossing is None:
            facing = corner.place_towards(*corner.from_wall(*battle.ball.center))
            settled = abs(facing - self._castle.goal) < EASE_RAILS
            return self._castle.goal if settled else facing, False
        return corner.place_towards(*crossing) + self._error, self._catching

    def _plan_shot(self) -> tuple[float, float]:
        corner = self._castle.corner
        rival = self._random.choice([c for c in self._battle.standing if c is not self._castle])
        place = corner.place_towards(*corner.from_wall(*rival.core.center))
        place += self._random.gauss(0, ERROR_RAILS)
        return place, self._battle.time + self._random.uniform(*AIM_S)

    def _crossing(self) -> Point | None:
        """Where the ball will reach the rail, in the castle's own coordinates, if it will soon."""
        ball, castle = self._battle.ball, self._castle
        speed = hypot(*ball.velocity)
        if self._battle.holder or not speed:
            return None
        rail = castle.corner.plan.reach_px
        x, y = castle.corner.from_wall(*ball.center)
        if max(x, y) - rail > speed * FORESIGHT_S:
            return None
        path = self._battle.world.trace(
            ball.center,
            ball.velocity,
            speed * FORESIGHT_S,
            radius=ball.radius,
            ignore=lambda body: body is ball or body is castle.shield,
            max_legs=2,
        )
        for leg in path:
            x, y = castle.corner.from_wall(*leg.start)
            to_x, to_y = castle.corner.from_wall(*leg.end)
            if max(to_x, to_y) < rail:
                share = max(
                    (x - rail) / (x - to_x) if x > rail else 0,
                    (y - rail) / (y - to_y) if y > rail else 0,
                )
                return x + (to_x - x) * share, y + (to_y - y) * share
        return None
