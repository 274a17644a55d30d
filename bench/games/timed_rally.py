"""Rally, with a round of known length, and a pixel that shows the dial of each of a few seats."""

import os

from bench.games.orbit import show_level
from wallcade import Action, Canvas
from wallcade.games.rally import game

ROUND_S = float(os.environ.get("BENCH_ROUND_S", "60"))
SHOWN_SEATS = 8


class TimedRally(game.Rally):
    __doc__ = game.Rally.__doc__

    end = Action("End the round")
    _is_ending = False

    def update(self, dt: float) -> None:
        for team in self.teams:
            team.score = min(team.score, game.GOALS - 2)
        self._is_ending |= bool(self.end)
        if self.time > ROUND_S or self._is_ending:
            self.teams[0].score = game.GOALS
        super().update(dt)

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        for player in self.players[:SHOWN_SEATS]:
            show_level(canvas, self.width, player.seat, player.dial("bat"))
