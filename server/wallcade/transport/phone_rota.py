"""Decides which phone is served next, within the budget that they share.

There is a line for each of `you`, `show` and `state`. A phone stands in one only while it is due
something newer than it has, so the work grows with what is sent and not with the crowd. When the
budget is short the lines get equal shares of it, and each phone is sent the newest when its turn
comes: all three thin evenly, and none can shut out another. Phones that take changes need far less
for `you` and `show`, so their pictures get a larger share. A new phase gets the largest share of
all, because a crowd would otherwise learn its results only when they were nearly over.
"""

from collections import OrderedDict
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count

from wallcade.transport.budget import Budget, on_the_air
from wallcade.transport.connection import Connection

SILENCE_S = 1.0  # after which a phone that waits for a picture is told that we are still here
LONGEST_REST_S = 2.0  # so that a connection that has gone is soon let go
CHANGES_WEIGHT = 6  # the share of pictures that are sent as changes, beside 1 for each other line
NEW_PHASE_WEIGHT = 48  # the share of the writes that tell a phone of a new phase
CROWDED_WAIT_S = 0.1  # in the line for a picture, beyond which phones get fewer colours
CROWDED_FOR_S = 5.0  # after that, so that the colours do not come and go
SMOOTHING = 1 / 64

# Sends a connection its `you`, and its show and its state if told to. Returns the bytes written.
Serve = Callable[[Connection, float, bool, bool], int]


class Line:
    """Phones that want one kind of message. Each is ready for it, resting, or has the newest."""

    def __init__(self) -> None:
        self.ready: OrderedDict[Connection, None] = OrderedDict()
        self.caught_up: dict[Connection, None] = {}
        self.spent = 0.0  # bytes, to compare with the other lines
        self._resting: dict[Connection, int] = {}  # the number of its alarm
        self._alarms: list[tuple[float, int, Connection]] = []
        self._numbers = count()

    def join(self, phone: Connection) -> None:
        self._resting.pop(phone, None)
        self.caught_up.pop(phone, None)
        self.ready[phone] = None

    def leave(self, phone: Connection) -> None:
        self.join(phone)
        del self.ready[phone]

    def rest(self, phone: Connection, until: float) -> None:
        number = self._resting[phone] = next(self._numbers)
        heappush(self._alarms, (until, number, phone))

    def wake(self, now: float) -> None:
        while self._alarms and self._alarms[0][0] <= now:
            _, number, phone = heappop(self._alarms)
            if self._resting.get(phone) == number:
                self.join(phone)

    def renew(self) -> None:
        """There is a newer message."""
        self.ready.update(self.caught_up)
        self.caught_up.clear()


class PhoneRota:
    """Owns the lines, and spends the budget on them. `Fanout` calls it, and does the writing."""

    def __init__(self, budget: Budget, serve: Serve) -> None:
        self._lines = self.yous, self.shows, self.states = Line(), Line(), Line()
        self._budget = budget
        self._serve = serve
        self._served_at: OrderedDict[Connection, float] = OrderedDict()  # the longest ago first
        self._level = 0.0  # what the line that went last had spent
        self._picture_cost = 0.0  # bytes, as it has been lately
        self.crowded_until = 0.0
        self.phase_serial = 0  # of the first show in this phase

    @property
    def waiting(self) -> bool:
        return any(line.ready for line in self._lines)

    def add(self, phone: Connection, now: float) -> None:
        self._served_at[phone] = now
        if phone.is_free(now):
            self._budget.owe(self._serve(phone, now, True, True))
        for line in self._lines:
            line.join(phone)

    def remove(self, phone: Connection) -> None:
        del self._served_at[phone]
        for line in self._lines:
            line.leave(phone)

    def wake(self, now: float) -> None:
        """Line up those whose rest is over. Call it once a tick."""
        for line in self._lines:
            line.wake(now)

    def serve_batch(self, size: int, now: float) -> bool:
        """Serve the next few, and say whether there are more that could be served at once."""
        self._budget.earn(now)
        return all(self._reassure_next(now) or self._serve_next(now) for _ in range(size))

    def _reassure_next(self, now: float) -> bool:
        phone = next(iter(self._served_at), None)
        if phone is None or now - self._served_at[phone] < SILENCE_S:
            return False
        if phone in self.states.ready and phone.state_due <= now and phone.is_free(now):
            phone.report_link()
        self._note_served(phone, now)
        return True

    def _serve_next(self, now: float) -> bool:
        line = None
        for other in self._lines:
            if other.ready and (line is None or other.spent < line.spent):
                line = other
        if line is None or self._budget.credit <= 0:
            return False
        phone, _ = line.ready.popitem(last=False)
        if not phone.is_free(now):
            line.rest(phone, now)
            return True
        everything = self._budget.ample  # in one write, which is cheaper
        show, state = everything or line is self.shows, everything or line is self.states
        if line is self.states:
            weight = CHANGES_WEIGHT if phone.takes_changes else 1
        else:
            weight = NEW_PHASE_WEIGHT if phone.show_sent < self.phase_serial else 1
        if cost := on_the_air(self._serve(phone, now, show, state)):
            self._budget.credit -= cost
            self._level = max(line.spent, self._level)  # a line saves nothing up while it is empty
            line.spent = self._level + cost / weight
            if line is self.states and not everything:
                self._note_shortage(cost, now)
            self._note_served(phone, now)
        if line is not self.yous:
            due = phone.show_due if line is self.shows else phone.state_due
            if due > now:
                line.rest(phone, min(due, now + LONGEST_REST_S))
            else:
                line.caught_up[phone] = None
        return True

    def _note_shortage(self, cost: int, now: float) -> None:
        self._picture_cost += (cost - self._picture_cost) * SMOOTHING
        if len(self.states.ready) * self._picture_cost > self._budget.bytes_per_s * CROWDED_WAIT_S:
            self.crowded_until = now + CROWDED_FOR_S

    def _note_served(self, phone: Connection, now: float) -> None:
        self._served_at[phone] = now
        self._served_at.move_to_end(phone)
