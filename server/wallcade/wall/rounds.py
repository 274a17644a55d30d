"""Follows the rounds that the arcade reports, and announces their start, scores and end."""

import secrets
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field

from wallcade.arcade.seated_round import Opening, Score
from wallcade.runner.messages import TickResult
from wallcade.wall.signal import Signal


@dataclass
class LiveRound:
    id: str
    number: int  # by which the owner's commands name it
    game: str
    demo: bool
    started: float  # in seconds since 1970
    seconds: float = 0.0  # of play
    players: set[int] = field(default_factory=set)  # the visitors who have a score in it
    is_over: bool = False


class Rounds:
    """Owns the round that is on.

    `scored` gives new scores, their rounds by id, and the tick to name in the event `Saved` once
    they are on the disk. That is None if the arcade which was waiting for them has gone.
    """

    def __init__(self, time: Callable[[], float]) -> None:
        self.began: Signal[[LiveRound]] = Signal()
        self.scored: Signal[[Sequence[Score], Mapping[str, LiveRound], int | None]] = Signal()
        self.ended: Signal[[LiveRound]] = Signal()
        self.replay_numbers: Callable[[], Awaitable[Mapping[str, int]]] | None = None  # by id
        # A number that a page has kept from before a restart must name no round.
        self.current = LiveRound("", secrets.randbits(30), "", True, 0, is_over=True)
        self._time = time

    def follow(self, result: TickResult) -> None:
        by_id = {self.current.id: self.current}
        for report in result.rounds:
            if report.opening:
                by_id[report.id] = self._begin(report.opening)
            by_id[report.id].seconds = report.seconds
        self._score(result.scores, by_id, result.tick)
        for report in result.rounds:
            if report.has_ended:
                self._end(by_id[report.id])

    def interrupt(self, points: Sequence[Score]) -> None:
        """The round goes no further, and these points become its scores."""
        self._score(points, {self.current.id: self.current}, tick=None)
        self._end(self.current)

    def _begin(self, opening: Opening) -> LiveRound:
        number = self.current.number + 1
        self.current = LiveRound(opening.id, number, opening.game, opening.demo, self._time())
        self.began.emit(self.current)
        return self.current

    def _score(
        self, scores: Sequence[Score], by_id: Mapping[str, LiveRound], tick: int | None
    ) -> None:
        for score in scores:
            by_id[score.round].players.add(score.visitor)
        if scores:
            self.scored.emit(scores, by_id, tick)

    def _end(self, ended: LiveRound) -> None:
        if not ended.is_over:
            ended.is_over = True
            self.ended.emit(ended)
