"""Who is here, who is seated and who waits."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import takewhile

from wallcade.arcade.seating.names import Names
from wallcade_shared.allowance import Allowance
from wallcade_shared.protocol import MAX_LISTED_PLAYERS

HOLD_S = 20.0  # how long a dropped visitor keeps their seat
FRONT_S = 120.0  # how long one who was away when their turn came is kept at the front
MAX_AWAY = 1000  # places held; beyond this, the one away the longest loses theirs

# Sitting down and getting up both run a game's code, and may build a round and start a replay. So
# only a few may get up straight after joining or sitting down, and none in the same step. The
# others get up MIN_STAY_S later.
MIN_STAY_S = 2.0
QUICK_LEAVES, QUICK_LEAVES_PER_S = 3, 0.1  # for the whole wall


@dataclass(eq=False)
class Visitor:
    id: int
    names: Names
    name: str = ""  # the one that is shown
    station: int | None = None
    delay_s: float = 0.0  # that their input takes to get here
    joined_at: float = -MIN_STAY_S
    dropped_at: float | None = None
    idle_s: float = 0.0  # of play, since they last did anything
    note: str = ""  # why they have no seat, if it was taken
    gave_way: bool = False  # to a voter, and has had no turn since
    went_ahead: bool = False  # by a vote, and has not been seated in order since


class Seats:
    """Owns the visitors, the seats and the queue. It knows no game, only how many seats one has."""

    def __init__(self) -> None:
        self.now = 0.0
        self.visitors: dict[int, Visitor] = {}
        self.seated: dict[Visitor, int] = {}  # to their seat, the longest seated first
        self.queue: dict[Visitor, None] = {}  # in order
        self.had_turn: set[Visitor] = set()  # the seated who make way before the next round
        self.missed: dict[Visitor, float] = {}  # were away when their turn came, and when that was
        self.leaving: dict[int, Visitor] = {}  # have asked to, and must wait out MIN_STAY_S
        self.changes = 0  # counted, so that nobody need read the whole queue to see if it has moved
        self._away_seated: dict[Visitor, float] = {}  # and since when
        self._away_queued: dict[Visitor, float] = {}
        self._quick_leaves = Allowance(QUICK_LEAVES, QUICK_LEAVES_PER_S)

    @property
    def wanted(self) -> bool:
        """Whether anyone has a seat, or could take one."""
        return bool(self.seated or self.waiting)

    @property
    def waiting(self) -> int:
        """How many in the queue could sit down now."""
        return len(self.queue) - len(self._away_queued)

    @property
    def present(self) -> int:
        """How many are seated or waiting, and not away."""
        return len(self.seated) - len(self._away_seated) + self.waiting

    @property
    def first_in_line(self) -> Visitor | None:
        return next(iter(self.queue), None)

    @property
    def is_crowd(self) -> bool:
        return len(self.seated) + len(self.queue) > MAX_LISTED_PLAYERS

    def has_joined(self, visitor: Visitor) -> bool:
        return visitor in self.seated or visitor in self.queue

    def is_alone(self, visitor: Visitor) -> bool:
        """Whether nobody but this visitor, who is connected, has a seat or could take one."""
        return len(self.seated) + self.waiting == self.has_joined(visitor)

    def connect(self, number: int, names: Names, station: int | None) -> Visitor:
        visitor = self.visitors.setdefault(number, Visitor(number, names))
        self.changes += visitor.dropped_at is not None or (
            visitor.station != station and self.has_joined(visitor)
        )
        visitor.station, visitor.dropped_at = station, None
        self._stop_holding(visitor)
        return visitor

    def drop(self, visitor: Visitor, at: float) -> None:
        visitor.dropped_at = at
        if not self.has_joined(visitor):
            del self.visitors[visitor.id]
            return
        self.changes += 1
        (self._away_seated if visitor in self.seated else self._away_queued)[visitor] = at
        if len(self._away_queued) > MAX_AWAY:
            self.remove(next(iter(self._away_queued)))

    def advance(self, now: float) -> None:
        """Let go of those who have not come back in time, or are waiting to leave."""
        self.now = now
        for visitor in [v for v, since in self._away_seated.items() if now - since >= HOLD_S]:
            self.remove(visitor)
        for visitor in list(takewhile(lambda v: now - self.missed[v] >= FRONT_S, self.missed)):
            self.remove(visitor)
        for visitor in [v for v in self.leaving.values() if now - v.joined_at >= MIN_STAY_S]:
            self.remove(visitor)

    def join(self, visitor: Visitor) -> None:
        visitor.joined_at = self.now
        self.changes += self.leaving.pop(visitor.id, None) is not None
        if not self.has_joined(visitor):
            self.changes += 1
            self.queue[visitor] = None
            visitor.idle_s, visitor.note = 0, ""

    def leave(self, visitor: Visitor) -> None:
        """A visitor gives up their seat or place."""
        stayed_s = self.now - visitor.joined_at
        quick = visitor in self.seated and stayed_s < MIN_STAY_S
        if quick and not (stayed_s > 0 and self._quick_leaves.take(self.now)):
            self.changes += 1
            self.leaving[visitor.id] = visitor
        else:
            self.remove(visitor)

    def remove(self, visitor: Visitor, why: str = "") -> None:
        """Take a visitor's seat or place at once."""
        self.changes += self.has_joined(visitor)
        visitor.note, visitor.gave_way = why, False
        self.leaving.pop(visitor.id, None)
        self.seated.pop(visitor, None)
        self.queue.pop(visitor, None)
        self.had_turn.discard(visitor)
        self._stop_holding(visitor)
        if visitor.dropped_at is not None:
            del self.visitors[visitor.id]

    def fill(self, seats: Iterable[int], bots: Collection[int]) -> None:
        """Give those of these seats that no visitor has to the queue."""
        free = set(seats).difference(self.seated.values())
        if not (called := self._call(len(free))):
            return
        self.changes += 1
        stations = {visitor.station for visitor in self.visitors.values()}
        # A station has its own seat. A phone leaves those for last, and relieves a bot.
        for_phones = free - stations
        order = [*sorted(for_phones.intersection(bots)), *sorted(for_phones.difference(bots))]
        order += sorted(free & stations, key=lambda seat: (seat not in bots, seat))
        for visitor in called:
            del self.queue[visitor]
            is_home = visitor.station is not None and visitor.station in order
            at = order.index(visitor.station or 0) if is_home else 0
            self.seated[visitor], visitor.joined_at = order.pop(at), self.now

    def pass_over_all(self) -> None:
        """With nobody here to play, the turn has come for all who are away."""
        self._call(1)

    def end_turn(self, visitors: Iterable[Visitor]) -> None:
        """These have played a whole round."""
        self.changes += 1
        self.had_turn = {visitor for visitor in visitors if visitor in self.seated}
        for visitor in self.had_turn:
            visitor.gave_way = False

    def rotate(self, count: int, voters: Collection[Visitor]) -> None:
        """Between rounds, choose who has the next `count` seats, for which `fill` then calls them.

        First in line are the seated whose turn is still to come, and last are those who have just
        had one. Of those, the longest seated are the first to get up.
        """
        owed = [visitor for visitor in self.seated if visitor not in self.had_turn]
        done = [visitor for visitor in self.seated if visitor in self.had_turn]
        self._call(count - len(owed))
        present = [visitor for visitor in self.queue if visitor.dropped_at is None]
        chosen = _choose([*owed, *present], done, count, voters, self.first_in_line)
        line = sorted([*owed, *self.queue, *done], key=lambda visitor: visitor not in chosen)
        self.seated = {visitor: seat for visitor, seat in self.seated.items() if visitor in chosen}
        self.queue = dict.fromkeys(visitor for visitor in line if visitor not in self.seated)
        for visitor in [visitor for visitor in self._away_seated if visitor not in chosen]:
            self._away_queued[visitor] = self._away_seated.pop(visitor)
        free = iter(sorted(set(range(count)).difference(self.seated.values())))
        self.seated.update({v: next(free) for v, seat in self.seated.items() if seat >= count})
        self.had_turn = set()
        self.changes += 1

    def send_stations_home(self, count: int) -> None:
        """Before play, swap each seated station into the seat at which it is mounted."""
        for visitor, seat in self.seated.items():
            if visitor.station is None or visitor.station == seat or visitor.station >= count:
                continue
            holder = next((v for v, at in self.seated.items() if at == visitor.station), None)
            if holder is None or holder.station != visitor.station:
                self.changes += 1
                self.seated[visitor] = visitor.station
                if holder is not None:
                    self.seated[holder] = seat

    def _call(self, count: int) -> list[Visitor]:
        """The first `count` in the queue who are here. Those passed over keep their places."""
        called: list[Visitor] = []
        for visitor in self.queue if len(self.missed) < len(self.queue) else ():
            if len(called) >= count:
                break
            if visitor.dropped_at is None:
                called.append(visitor)
            elif visitor not in self.missed:
                self.changes += 1
                self.missed[visitor] = self.now
        return called

    def _stop_holding(self, visitor: Visitor) -> None:
        for held in self._away_seated, self._away_queued, self.missed:
            held.pop(visitor, None)


def _choose(
    waiting: list[Visitor],
    done: list[Visitor],
    count: int,
    voters: Collection[Visitor],
    promised: Visitor | None,
) -> set[Visitor]:
    """The first `count` in line, except that those who voted for the game go ahead of the others.

    A vote passes nobody who was `promised` that they are next, and takes none who are `done` past
    those who are waiting. So that nobody starves, one who has given way is next whatever the votes,
    and one who has gone ahead must be seated in order before doing so again.
    """
    line = [*waiting, *reversed(done)]
    in_order, had_turn = set(line[:count]), set(done)

    def claim(visitor: Visitor) -> tuple[bool, bool, bool]:
        is_safe = visitor.gave_way or (visitor is promised and visitor in in_order)
        by_vote = visitor in voters and (visitor in in_order or not visitor.went_ahead)
        return not is_safe, visitor in had_turn, not by_vote

    chosen = set(sorted(line, key=claim)[:count])
    for visitor in chosen:
        visitor.went_ahead = visitor not in in_order
    for visitor in in_order - chosen:
        visitor.gave_way = True
    return chosen
