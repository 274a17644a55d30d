"""Who is here, who is seated and who waits."""

from bisect import bisect_left, insort
from collections.abc import Collection, Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

from wallcade.arcade.seating.names import Names
from wallcade.arcade.seating.queue import Queue
from wallcade_shared.allowance import Allowance
from wallcade_shared.protocol import MAX_LISTED_PLAYERS

HOLD_S = 20.0  # how long a dropped visitor keeps their seat, unless the game asks for longer
FRONT_S = 120.0  # how long a visitor who was away at their turn stays at the front of the queue
# The most places that are held for absent visitors; beyond this, the longest absent loses theirs.
MAX_AWAY = 10_000
EXPIRIES_PER_STEP = 50  # limits removals, so that a crowd that drops at once delays no tick
BACK, FRONT, OUT = -1, -2, -3  # where a visitor moves to, if not to a seat

# Joining and leaving both run a game's code, and may build a round and start a recording. So
# leaving within MIN_STAY_S of joining or sitting down is rate limited, and never takes effect in
# the same step. A visitor who is over the limit keeps their seat until MIN_STAY_S has passed.
MIN_STAY_S = 2.0
QUICK_LEAVES, QUICK_LEAVES_PER_S = 3, 0.1  # for the whole wall


@dataclass(eq=False)
class Visitor:
    id: int
    names: Names
    name: str = ""  # the one that is shown
    station: int | None = None
    delay_s: float = 0.0  # how long their input takes to reach the server
    joined_at: float = -MIN_STAY_S
    dropped_at: float | None = None
    idle_s: float = 0.0  # the seconds of play since their last input
    note: str = ""  # why they have no seat, if it was taken
    gave_way: bool = False  # was overtaken by a voter, and has had no turn since
    went_ahead: bool = False  # overtook someone by voting, and has not been seated in order since


class Seats:
    """Owns the visitors, the seats and the queue. It knows no game, only how many seats one has."""

    def __init__(self) -> None:
        self.now = 0.0
        self.visitors: dict[int, Visitor] = {}
        self.seated: dict[Visitor, int] = {}  # each player's seat, the longest seated first
        self.holders: dict[int, Visitor] = {}  # by seat
        self.queue: Queue[Visitor] = Queue()
        self.had_turn: set[Visitor] = set()  # players who give up their seats to the queue
        self.missed: dict[Visitor, float] = {}  # visitors who were away at their turn, and when
        self.leaving: dict[int, Visitor] = {}  # visitors who leave once MIN_STAY_S has passed
        self.changes = 0  # counts changes, so that callers need not compare the whole queue
        self._vacant: list[int] = []  # in order
        self._stations: dict[Visitor, int] = {}  # the seat at which each station is mounted
        self._moves: list[tuple[int, int]] = []
        self._turns_changed = False
        self._changed_seats: dict[int, None] = {}
        self._away_seated: dict[Visitor, float] = {}  # when each dropped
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

    @property
    def joined_stations(self) -> list[Visitor]:
        return [visitor for visitor in self._stations if self.has_joined(visitor)]

    def has_joined(self, visitor: Visitor) -> bool:
        return visitor in self.seated or visitor in self.queue

    def is_alone(self, visitor: Visitor) -> bool:
        """Whether nobody but this visitor, who is connected, has a seat or could take one."""
        return len(self.seated) + self.waiting == self.has_joined(visitor)

    def take_moves(self) -> list[tuple[int, int]]:
        """Each visitor who has moved, and where to. One who has asked to leave counts as OUT."""
        moves, self._moves = self._moves, []
        return moves

    def take_turns(self) -> list[int] | None:
        """Return who has had a turn, or None if no round has ended or begun since the last call."""
        changed, self._turns_changed = self._turns_changed, False
        return [visitor.id for visitor in self.had_turn] if changed else None

    def take_changed_seats(self) -> dict[int, None]:
        changed, self._changed_seats = self._changed_seats, {}
        return changed

    def restore(self, seated: Iterable[tuple[int, int]], queue: Iterable[int]) -> None:
        """Restore the seats and queue of an earlier arcade, without reporting them as moves."""
        for number, seat in seated:
            self._sit(self.visitors[number], seat)
        for number in queue:
            self.queue.append(self.visitors[number])
        self._moves.clear()

    def connect(self, number: int, names: Names, station: int | None) -> Visitor:
        visitor = self.visitors.setdefault(number, Visitor(number, names))
        self.changes += visitor.dropped_at is not None or (
            visitor.station != station and self.has_joined(visitor)
        )
        visitor.station, visitor.dropped_at = station, None
        if station is None:
            self._stations.pop(visitor, None)
        else:
            self._stations[visitor] = station
        self._stop_holding(visitor)
        return visitor

    def drop(self, visitor: Visitor, at: float) -> None:
        """Note that a visitor's connection has dropped. Calls must come in order of time."""
        visitor.dropped_at = at
        if not self.has_joined(visitor):
            self._forget(visitor)
            return
        self.changes += 1
        self._away_seated.pop(visitor, None)
        (self._away_seated if visitor in self.seated else self._away_queued)[visitor] = at
        if len(self._away_queued) > MAX_AWAY:
            self.remove(next(iter(self._away_queued)))

    def advance(self, now: float, seat_hold_s: float) -> None:
        """Remove the visitors who have not come back in time, and those whose leave is due."""
        self.now = now
        for held, hold_s in (self._away_seated, seat_hold_s), (self.missed, FRONT_S):
            for visitor in list(_expired(held, now, hold_s)) if held else ():
                self.remove(visitor)
        for visitor in [v for v in self.leaving.values() if now - v.joined_at >= MIN_STAY_S]:
            self.remove(visitor)

    def join(self, visitor: Visitor) -> None:
        visitor.joined_at = self.now
        if self.leaving.pop(visitor.id, None):
            self._note_move(visitor, self.seated.get(visitor, BACK))
        elif not self.has_joined(visitor):
            self._enqueue(visitor, BACK)
            visitor.idle_s, visitor.note = 0, ""

    def leave(self, visitor: Visitor) -> None:
        """A visitor gives up their seat or place."""
        stayed_s = self.now - visitor.joined_at
        quick = visitor in self.seated and stayed_s < MIN_STAY_S
        if quick and not (stayed_s > 0 and self._quick_leaves.take(self.now)):
            self._note_move(visitor, OUT)
            self.leaving[visitor.id] = visitor
        else:
            self.remove(visitor)

    def remove(self, visitor: Visitor, why: str = "") -> None:
        """Take a visitor's seat or place at once."""
        self.leaving.pop(visitor.id, None)
        if self.has_joined(visitor):
            self._note_move(visitor, OUT)
        visitor.note, visitor.gave_way = why, False
        if (seat := self.seated.pop(visitor, None)) is not None:
            del self.holders[seat]
            self._changed_seats[seat] = None
            insort(self._vacant, seat)
        self.queue.discard(visitor)
        self.had_turn.discard(visitor)
        self._stop_holding(visitor)
        if visitor.dropped_at is not None:
            self._forget(visitor)

    def fill(self, open_seats: Container[int], bots: Collection[int], most: int) -> bool:
        """Seat up to `most` queued visitors in open seats. Return whether more could follow."""
        stations = set(self._stations.values())

        def free(seats: Iterable[int]) -> list[int]:
            is_free = (seat for seat in seats if seat in open_seats and seat not in self.holders)
            return list(islice(is_free, min(most + 1, len(self.queue)) + len(stations)))

        # A station gets the seat at which it is mounted. A phone takes a bot's seat if it can, and
        # a station's seat only if no other is free.
        order = sorted(
            {*free(sorted(bots)), *free(stations), *free(self._vacant)},
            key=lambda seat: (seat in stations, seat not in bots, seat),
        )
        for visitor in self._next_present(min(len(order), most)):
            is_home = visitor.station is not None and visitor.station in order
            seat = order.pop(order.index(visitor.station or 0) if is_home else 0)
            del self._vacant[bisect_left(self._vacant, seat)]
            self.queue.discard(visitor)
            self._sit(visitor, seat)
            visitor.joined_at = self.now
        return bool(order and self.waiting)

    def pass_over_all(self) -> None:
        """Mark every absent visitor as having missed their turn. Call it when nobody is present."""
        self._next_present(1)

    def end_turn(self, visitors: Iterable[Visitor]) -> None:
        """Record that these visitors have played a whole round."""
        self.changes += 1
        self.had_turn, self._turns_changed = self.seated.keys() & visitors, True
        for visitor in self.had_turn:
            visitor.gave_way = False

    def rotate(self, count: int, voters: Collection[Visitor]) -> None:
        """Between rounds, choose who has the next `count` seats, which `fill` then gives them."""
        if len(self.seated) + len(self.queue) > count:
            self._reorder_for_next_round(count, voters)
        else:
            for visitor in self.visitors.values():
                visitor.went_ahead = False
        self.holders = {seat: visitor for visitor, seat in self.seated.items() if seat < count}
        vacant = (seat for seat in range(count) if seat not in self.holders)
        for visitor in [visitor for visitor, seat in self.seated.items() if seat >= count]:
            self._sit(visitor, next(vacant))
        self._vacant = list(vacant)
        self._changed_seats = dict.fromkeys(self.seated.values())
        self.had_turn, self._turns_changed = set(), True
        self.changes += 1

    def send_stations_home(self, count: int) -> None:
        """Before play, swap each seated station into the seat at which it is mounted."""
        for visitor, home in self._stations.items():
            seat, holder = self.seated.get(visitor), self.holders.get(home)
            if seat is None or home >= count or (holder and holder.station == home):
                continue
            self._sit(visitor, home)
            if holder:
                self._sit(holder, seat)
            else:
                del self.holders[seat]
                self._changed_seats[seat] = None
                self._vacant.remove(home)
                insort(self._vacant, seat)

    def _reorder_for_next_round(self, count: int, voters: Collection[Visitor]) -> None:
        """Send the seated who are not chosen to the queue, and bring the chosen to its front.

        Players who have not had a whole turn yet come first, then the queue, and last the players
        who have just had a turn. Among the last, the longest seated are the first to lose their
        seats.
        """
        owed = [visitor for visitor in self.seated if visitor not in self.had_turn]
        done = [visitor for visitor in self.seated if visitor in self.had_turn]
        self._next_present(count - len(owed))
        present = [visitor for visitor in self.queue if visitor.dropped_at is None]
        chosen = _choose([*owed, *present], done, count, voters, self.first_in_line)
        self.seated = {visitor: seat for visitor, seat in self.seated.items() if visitor in chosen}
        ahead = [v for v in present if v in chosen] + [v for v in owed if v not in chosen]
        for visitor in reversed(ahead):
            self._enqueue(visitor, FRONT)
        for visitor in done:
            if visitor not in chosen:
                self._enqueue(visitor, BACK)
        for visitor in [visitor for visitor in self._away_seated if visitor not in chosen]:
            self._away_queued[visitor] = self._away_seated.pop(visitor)

    def _sit(self, visitor: Visitor, seat: int) -> None:
        self.seated[visitor], self.holders[seat], self._changed_seats[seat] = seat, visitor, None
        self._note_move(visitor, seat)

    def _enqueue(self, visitor: Visitor, end: int) -> None:
        (self.queue.append if end == BACK else self.queue.put_first)(visitor)
        self._note_move(visitor, end)

    def _note_move(self, visitor: Visitor, to: int) -> None:
        self.changes += 1
        if visitor.id not in self.leaving:
            self._moves.append((visitor.id, to))

    def _next_present(self, count: int) -> list[Visitor]:
        """Return the first `count` queued visitors who are present. Others keep their places."""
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

    def _forget(self, visitor: Visitor) -> None:
        del self.visitors[visitor.id]
        self._stations.pop(visitor, None)


def _expired(since: dict[Visitor, float], now: float, hold_s: float) -> Iterator[Visitor]:
    expired = takewhile(lambda visitor: now - since[visitor] >= hold_s, since)
    return islice(expired, EXPIRIES_PER_STEP)


def _choose(
    waiting: list[Visitor],
    done: list[Visitor],
    count: int,
    voters: Collection[Visitor],
    promised: Visitor | None,
) -> set[Visitor]:
    """The first `count` in line, except that those who voted for the game go ahead of the others.

    A voter never overtakes the visitor who was `promised` the next seat, and a voter who is `done`
    with a turn never overtakes one who is waiting. A waiting visitor can be overtaken only once. A
    voter who has overtaken someone must be seated in order before doing so again.
    """
    line = [*waiting, *reversed(done)]
    in_order, had_turn = set(line[:count]), set(done)

    def claim(visitor: Visitor) -> tuple[bool, bool, bool]:
        is_safe = visitor.gave_way or (visitor is promised and visitor in in_order)
        by_vote = visitor in voters and (visitor in in_order or not visitor.went_ahead)
        return not is_safe, visitor in had_turn, not by_vote

    has_claims = voters or any(visitor.gave_way for visitor in line)
    chosen = set(sorted(line, key=claim)[:count]) if has_claims else in_order
    for visitor in chosen:
        visitor.went_ahead = visitor not in in_order
    for visitor in in_order - chosen:
        visitor.gave_way = True
    return chosen
