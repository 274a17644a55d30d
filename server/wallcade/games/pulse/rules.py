"""Pulse's rules: a song of beats, and how each press and each silence is judged."""

from bisect import bisect_left
from collections import deque
from dataclasses import dataclass
from enum import Enum, auto
from random import Random
from typing import NamedTuple

LIVES = 3
COMEBACK_HITS = 3  # in a row
MIN_POINTS, MAX_POINTS = 50, 100  # at the edge of a beat's window, and at its middle
REACH_S = 0.4  # a press any further from every beat is not meant for one
MAX_DELAY_S = 0.4  # the slowest link that is made up for
GRACE_S = 2.0  # before a newcomer can miss a beat
REST_S = 3.2  # from a verse's last beat to the next one's first


class Verse(NamedTuple):
    step_s: float
    rhythms: tuple[str, ...]  # one is picked. Each `x` is a beat, and each character a step.
    window_s: float  # either side of a beat
    travel_s: float  # of a ring, from the middle to the mark
    seen: float = 1.0  # how far a ring gets before it fades


# Beats are never under half a second apart, which keeps the rings within the flash limit.
VERSES = (
    Verse(1.2, ("xxxx",), 0.2, 1.6),  # for practice: it costs no lives
    Verse(0.9, ("xxxxxxxx",), 0.17, 1.5),
    Verse(0.7, ("xxx.xxx.xxx", "xx.xx.xxxxx"), 0.15, 1.4),
    Verse(0.6, ("xx.x.xxx.x.xxx", "x.xxx.xx.x.xxx"), 0.13, 1.3),
    Verse(0.3, ("x.x..x.x..x..x.x.x..x.x", "x..x.x..x.x.x..x..x.x.x"), 0.11, 1.2),
    Verse(0.65, ("xxxx.xxxx.xx", "xxx.xxx.xxxx"), 0.11, 1.2, seen=0.65),
    Verse(0.26, ("x.x.x..x.x..x..x.x.x...x.x.x", "x..x.x.x..x.x...x.x..x.x.x.x"), 0.08, 1.0),
)


class Beat(NamedTuple):
    at: float
    verse: int


class Result(Enum):
    HIT = auto()
    MISTIMED = auto()
    MISSED = auto()  # no press came
    REVIVED = auto()


class Verdict(NamedTuple):
    seat: int
    result: Result
    error_s: float = 0.0  # early is below zero
    points: int = 0


@dataclass(slots=True)
class Contestant:
    first_beat: int  # the first beat that costs a life if they miss it
    lives: int = LIVES
    answered: int = -1  # the last beat that they pressed for
    streak: int = 0


def compose(random: Random) -> list[Beat]:
    beats: list[Beat] = []
    for number, verse in enumerate(VERSES):
        start = REST_S + (beats[-1].at if beats else 0)
        steps = enumerate(random.choice(verse.rhythms))
        beats += [Beat(start + step * verse.step_s, number) for step, sign in steps if sign == "x"]
    return beats


class Judge:
    """Judges presses against the song and counts lives. Its work grows with presses, not seats."""

    def __init__(self, beats: list[Beat]) -> None:
        self.beats = beats
        self.contestants: dict[int, Contestant] = {}  # by seat
        self.standing: set[int] = set()  # the seats with a life left
        self.closed = 0  # how many beats are so far past that no press for them can still arrive
        self._times = [beat.at for beat in beats]
        self._answers: list[set[int]] = [set() for _ in beats]
        self._silent: deque[tuple[int, list[int]]] = deque()  # a beat, and who let it pass

    @property
    def settled(self) -> bool:
        return not self._silent

    def upcoming(self, now: float) -> int:
        """The number of the next beat, which after the last is the number of beats."""
        return bisect_left(self._times, now)

    def join(self, seat: int, now: float) -> None:
        self.contestants[seat] = Contestant(self.upcoming(now + GRACE_S))
        self.standing.add(seat)

    def leave(self, seat: int) -> None:
        del self.contestants[seat]
        self.standing.discard(seat)

    def press(self, seat: int, now: float, delay_s: float) -> Verdict | None:
        """Judge a press by when it was made. Only the first for each beat counts."""
        made = now - min(delay_s, MAX_DELAY_S)
        number = self._nearest(made)
        beat, contestant = self.beats[number], self.contestants[seat]
        error_s, window_s = made - beat.at, VERSES[beat.verse].window_s
        if abs(error_s) > REACH_S or number <= contestant.answered or number < self.closed:
            return None
        streak = contestant.streak if contestant.answered == number - 1 else 0
        contestant.answered = number
        self._answers[number].add(seat)
        if abs(error_s) > window_s:
            contestant.streak = 0
            self._fault(seat, number)
            return Verdict(seat, Result.MISTIMED, error_s)
        if contestant.lives:
            points = MAX_POINTS - round((MAX_POINTS - MIN_POINTS) * abs(error_s) / window_s)
            return Verdict(seat, Result.HIT, error_s, points)
        contestant.streak = streak + 1
        if contestant.streak < COMEBACK_HITS:
            return Verdict(seat, Result.HIT, error_s)
        contestant.lives, contestant.streak, contestant.first_beat = 1, 0, number
        self.standing.add(seat)
        return Verdict(seat, Result.REVIVED, error_s)

    def misses(self, now: float, most: int) -> list[Verdict]:
        """Judge up to `most` of those who let a beat pass. The others keep for the next call."""
        while self.closed < len(self.beats) and now > self._closes_at(self.beats[self.closed]):
            self._silent.append((self.closed, sorted(self.standing - self._answers[self.closed])))
            self.closed += 1
        verdicts = []
        while self._silent and most > 0:
            number, seats = self._silent[0]
            for seat in seats[:most]:
                if seat in self.standing and number >= self.contestants[seat].first_beat:
                    self._fault(seat, number)
                    verdicts.append(Verdict(seat, Result.MISSED))
            seats[:], most = seats[most:], most - len(seats)
            if not seats:
                self._silent.popleft()
        return verdicts

    def _nearest(self, time: float) -> int:
        after = min(self.upcoming(time), len(self.beats) - 1)
        before = max(after - 1, 0)
        return before if time - self._times[before] < self._times[after] - time else after

    def _closes_at(self, beat: Beat) -> float:
        return beat.at + VERSES[beat.verse].window_s + MAX_DELAY_S

    def _fault(self, seat: int, number: int) -> None:
        contestant = self.contestants[seat]
        if contestant.lives and self.beats[number].verse > 0 and number >= contestant.first_beat:
            contestant.lives -= 1
            if not contestant.lives:
                self.standing.discard(seat)
