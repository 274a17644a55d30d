"""Keeps turns fair while a round is played: it is ended in time, and idle players make way."""

from math import ceil, inf
from operator import attrgetter

from wallcade.arcade.playlist import LONG_QUEUE
from wallcade.arcade.seating.seats import Seats, Visitor
from wallcade.kit.round import Round
from wallcade_shared.protocol import MAX_LISTED_PLAYERS

MAX_ROUND_S = 300.0  # the limit on a round while visitors wait
CROWDED_ROUND_S = 120.0  # the limit while the queue is long
OUTGROWN_ROUND_S = 30.0  # the limit when a crowd has arrived that another game would seat
CROWD_REVIEW_S = 1.0  # the time between checks for idle players, when a crowd is seated
REVIEWED_PER_S = 3000  # players checked each second, so a larger crowd is checked less often
WARNING_S = 10.0  # how long players are warned before the round ends or they lose their seat
IDLE_S = 30.0  # how long a player may be idle while visitors wait
STATION_IDLE_S = 15.0  # shorter, because a station has no Leave button
# The limit when nobody waits, so that a forgotten phone cannot block the demos.
IDLE_ALONE_S = 180.0


class Turns:
    """Owns one round's time limit and idle warnings. `Phases` ticks it."""

    def __init__(self, seats: Seats, round_: Round) -> None:
        self._seats = seats
        self._round = round_
        self._ends_at = inf
        self._unreviewed_s = 0.0
        self._to_review: list[Visitor] = []  # the longest idle last
        self._review_s = 0.0  # the seconds of play that this review covers
        self._seats_needed = 0  # how many waiting visitors this review has not yet found a seat for
        self._warned: set[Visitor] = set()
        self._in_demand: set[Visitor] = set()  # those whose seat someone has waited for

    @property
    def left_s(self) -> float:
        """The seconds until the round is ended. It is infinite while nobody waits."""
        return self._ends_at - self._round.seconds

    def tick(self, outgrown: bool = False) -> None:
        waiting = self._seats.waiting
        seconds, dt = self._round.seconds, self._round.dt
        if not waiting:
            self._ends_at = inf
            self._in_demand.clear()
        else:
            limit_s = CROWDED_ROUND_S if waiting > LONG_QUEUE else MAX_ROUND_S
            limit_s = OUTGROWN_ROUND_S if outgrown else limit_s
            self._ends_at = min(self._ends_at, max(limit_s, seconds + WARNING_S))
        if seconds + dt > self._ends_at:
            self._round.call_time()
        self._unreviewed_s += dt
        is_few = len(self._seats.seated) <= MAX_LISTED_PLAYERS
        if not self._to_review and (is_few or self._unreviewed_s >= CROWD_REVIEW_S):
            self._begin_review(waiting)
        for _ in range(
            min(len(self._to_review), max(ceil(REVIEWED_PER_S * dt), MAX_LISTED_PLAYERS))
        ):
            self._review(self._to_review.pop())

    def warning(self, visitor: Visitor) -> str:
        if visitor in self._warned and visitor.idle_s:
            return "Still there? Move to keep your seat"
        left_s = self.left_s
        return f"Others are waiting: {ceil(left_s)} s left" if left_s <= WARNING_S else ""

    def _begin_review(self, waiting: int) -> None:
        """Start a check for idle players, longest idle first, to free a seat for each who waits."""
        self._to_review = list(reversed(self._seats.seated))
        if waiting:
            self._to_review.sort(key=attrgetter("idle_s"))
        self._review_s, self._unreviewed_s, self._seats_needed = self._unreviewed_s, 0.0, waiting

    def _review(self, visitor: Visitor) -> None:
        self._warned.discard(visitor)
        if visitor not in self._seats.seated or not self._can_act(visitor):
            return
        is_wanted = self._seats_needed > 0
        if is_wanted and visitor not in self._in_demand and visitor.station is None:
            self._in_demand.add(visitor)
            visitor.idle_s = min(visitor.idle_s, IDLE_S - WARNING_S)  # leave time to warn
        visitor.idle_s += self._review_s
        left_s = self._limit(visitor, is_wanted) - visitor.idle_s
        if left_s <= 0:
            self._seats.remove(visitor, "You were away, so your seat went free")
        elif left_s <= WARNING_S:
            self._warned.add(visitor)
        self._seats_needed -= left_s <= WARNING_S

    def _can_act(self, visitor: Visitor) -> bool:
        """Whether this player has anything to do. A player who has not is never counted as idle."""
        seat = self._seats.seated[visitor]
        has_controls = bool(self._round.controls(seat))
        return has_controls and not self._round.players[seat].out and visitor.dropped_at is None

    def _limit(self, visitor: Visitor, wanted: bool) -> float:
        if visitor.station is not None:
            return STATION_IDLE_S if wanted else IDLE_ALONE_S / 2
        return IDLE_S if wanted else IDLE_ALONE_S
