"""How long those in the queue are likely to wait, and what they are told of it."""

from itertools import accumulate
from typing import NamedTuple

from wallcade.arcade.loaded_game import LoadedGame
from wallcade.arcade.playlist import Playlist

BETWEEN_ROUNDS_S = 13.0  # the results, the vote and the countdown
LEAST_LEFT_S = 10.0  # the time assumed to be left in a round that has run longer than usual
STEP_S = 5  # a wait is told in steps of this, so that it seldom has to be sent


class Wait(NamedTuple):
    rounds: int  # 1 means a seat in the next round
    seconds: int


class Forecast:
    """The rounds to come, if the games take their turns and last as long as they have lately."""

    def __init__(self, playlist: Playlist, games: list[LoadedGame], next_round_s: float) -> None:
        lengths = (playlist.usual_s(game) + BETWEEN_ROUNDS_S for game in games)
        self._next_round_s = next_round_s
        self._starts = list(accumulate(lengths, initial=0.0))
        self._seats = list(accumulate(game.seats for game in games))

    def wait(self, ahead: int) -> Wait:
        """Estimate the wait of a visitor who has `ahead` others to be seated before them."""
        laps, rest = divmod(ahead, self._seats[-1])
        game = next(index for index, seats in enumerate(self._seats) if seats > rest)
        seconds = self._next_round_s + laps * self._starts[-1] + self._starts[game]
        return Wait(laps * len(self._seats) + game + 1, max(round(seconds / STEP_S), 1) * STEP_S)


def reason(wait: Wait, round_is_on: bool, full: bool) -> str:
    """Why a visitor waits, and for what. The pages translate each of these whole."""
    if wait.rounds > 1:
        return f"Others were here first. Your turn is in about {wait.rounds} rounds"
    if not round_is_on:
        return "You are in line for the next round"
    if full:
        return "Every seat is taken. You are in line for the next round"
    return "It is too late to join this round. You are in line for the next"
