"""Turns a player's controls into a tank's aim and drive, whichever of them the player uses.

stick and button   the tank aims where it drives, with some help; holding keeps firing
dial and button    a press fires; holding drives along the aim
all three          the dial takes the aim from the stick, for as long as it is in use
"""

from cmath import phase, rect
from math import inf, radians, tau

from wallcade import Player
from wallcade.games.ricochet.rules import SHOT_RADIUS, Duel, Tank, toward

DEAD_ZONE = 0.15  # of the stick's reach
TURN_ZONE = 0.35  # up to here, the stick only turns the tank
FULL_SPEED_ZONE = 0.85
DIAL_KEEPS_AIM_S = 2.0
HOLD_S = 0.22  # a longer press is not a tap
EARLY_PRESS_S = 0.25  # a press this long before the reload ends still fires
ASSIST_RADIANS = radians(14)


def dial_for(aim: complex) -> float:
    return (phase(aim) / tau + 0.25) % 1


class TankControls:
    def __init__(self, player: Player, tank: Tank, duel: Duel) -> None:
        self._player = player
        self._tank = tank
        self._duel = duel
        self.has_stick = False
        self._dialled_at = -inf
        self._pressed_at = -inf
        self._fire_until = -inf
        self._pointing: complex | None = None  # where the stick has turned the tank

    def apply(self) -> bool:
        """Apply this tick's controls, and say whether the tank fired."""
        player, tank, now = self._player, self._tank, self._duel.now
        if player.events:
            self._duel.wake(tank)
        if any(event.control == "aim" for event in player.events):
            self._dialled_at, self._pointing = now, None
        if player.pressed("fire"):
            self._pressed_at, self._fire_until = now, now + EARLY_PRESS_S

        stick = complex(*player.stick("move"))
        if abs(stick) > DEAD_ZONE:
            self.has_stick = True
            if now - self._dialled_at > DIAL_KEEPS_AIM_S:
                self._pointing = toward(stick)
        if self._pointing:
            tank.aim = self._assist(self._pointing)
        elif self._dialled_at > -inf:
            tank.aim = rect(1, (player.dial("aim") - 0.25) * tau)

        holding = player.held("fire") and now - self._pressed_at >= HOLD_S
        if self.has_stick:
            throttle = (abs(stick) - TURN_ZONE) / (FULL_SPEED_ZONE - TURN_ZONE)
            tank.drive = toward(stick) * min(max(throttle, 0), 1)
        else:
            tank.drive = tank.aim if holding else 0j
        if (now <= self._fire_until or (holding and self.has_stick)) and self._duel.fire(tank):
            self._fire_until = -inf
            return True
        return False

    def _assist(self, aim: complex) -> complex:
        """A thumb on a stick is coarse, so the aim settles on a rival in plain view near it."""
        tank, best, least = self._tank, aim, ASSIST_RADIANS
        for rival in self._duel.tanks.values():
            way = rival.place - tank.place
            if rival is not tank and rival.alive and (off := abs(phase(way / aim))) < least:
                hit = self._duel.obstacle(tank, way, SHOT_RADIUS)
                if hit and hit.body is rival.body:
                    best, least = toward(way), off
        return best
