"""Pulse's bots. Each has a steadiness of its own, so that a crowd of them thins out."""

from random import Random

from wallcade.games.pulse.rules import Judge

LOOK_S = 0.08  # more often than other games' bots, since a look is the only time to press
STEADIEST_S, SHAKIEST_S = 0.035, 0.11  # the spread of a bot's presses


class Bot:
    def __init__(self, judge: Judge, random: Random, now: float) -> None:
        self._judge, self._random = judge, random
        self._spread_s = random.uniform(STEADIEST_S, SHAKIEST_S)
        self._aim_for(judge.upcoming(now))

    def presses(self, now: float) -> bool:
        if now < self._press_at:
            return False
        self._aim_for(self._beat + 1)
        return True

    def _aim_for(self, beat: int) -> None:
        self._beat, beats = beat, self._judge.beats
        at = beats[beat].at if beat < len(beats) else float("inf")
        self._press_at = at - LOOK_S * 0.6 + self._random.gauss(0, self._spread_s)
