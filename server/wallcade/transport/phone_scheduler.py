"""Decides which phone is served next, within the budget that they share.

There is a queue for each of `you`, `show` and `state`. A phone is in one only while it is due
something newer than it has, so the work grows with what is sent and not with the crowd. When the
budget is short, the queues share it by weighted fair queueing, and each phone is sent the newest
message when its turn comes. So all three become less frequent, and none can shut out another.

Phones that take changes need far less for `you` and `show`, so their pictures get a larger share.
A new phase gets the largest share, or a crowd would learn its results when they were nearly over.
"""

from collections import OrderedDict
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count

from wallcade.transport.budget import Budget, with_headers
from wallcade.transport.connection import Connection

SILENCE_S = 1.0  # after which a phone that waits for a picture is told that we are still here
MAX_SLEEP_S = 2.0  # so that a connection that has gone is soon let go
CHANGES_WEIGHT = 6  # the share of pictures that are sent as changes, beside 1 for each other queue
NEW_PHASE_WEIGHT = 48  # the share of the writes that tell a phone of a new phase
CROWDED_WAIT_S = 0.1  # in the queue for a picture, beyond which phones get fewer colours
CROWDED_FOR_S = 5.0  # after that, so that the colours do not come and go
SMOOTHING = 1 / 64

# Sends a connection its `you`, and its show and its state if told to. Returns the bytes written.
Serve = Callable[[Connection, float, bool, bool], int]


class PhoneQueue:
    """Phones that want one kind of message. Each is ready for it, asleep, or up to date."""

    def __init__(self) -> None:
        self.ready: OrderedDict[Connection, None] = OrderedDict()
        self.caught_up: dict[Connection, None] = {}
        self.spent = 0.0  # bytes, to compare with the other queues
        self._sleeping: dict[Connection, int] = {}  # each with the number of its entry in the heap
        self._wake_times: list[tuple[float, int, Connection]] = []
        self._numbers = count()

    def join(self, phone: Connection) -> None:
        self._sleeping.pop(phone, None)
        self.caught_up.pop(phone, None)
        self.ready[phone] = None

    def leave(self, phone: Connection) -> None:
        self.join(phone)
        del self.ready[phone]

    def sleep(self, phone: Connection, until: float) -> None:
        number = self._sleeping[phone] = next(self._numbers)
        heappush(self._wake_times, (until, number, phone))

    def wake(self, now: float) -> None:
        while self._wake_times and self._wake_times[0][0] <= now:
            _, number, phone = heappop(self._wake_times)
            if self._sleeping.get(phone) == number:
                self.join(phone)

    def renew(self) -> None:
        """There is a newer message."""
        self.ready.update(self.caught_up)
        self.caught_up.clear()


class PhoneScheduler:
    """Owns the queues, and spends the budget on them. `Fanout` calls it, and does the writing."""

    def __init__(self, budget: Budget, serve: Serve) -> None:
        self._queues = self.yous, self.shows, self.states = PhoneQueue(), PhoneQueue(), PhoneQueue()
        self._budget = budget
        self._serve = serve
        self._served_at: OrderedDict[Connection, float] = OrderedDict()  # the longest ago first
        self._virtual_time = 0.0  # what the queue that was served last had spent
        self._picture_cost = 0.0  # bytes, as it has been lately
        self.crowded_until = 0.0
        self.phase_serial = 0  # of the first show in this phase

    @property
    def waiting(self) -> bool:
        return any(queue.ready for queue in self._queues)

    def add(self, phone: Connection, now: float) -> None:
        self._served_at[phone] = now
        if phone.is_free(now):
            self._budget.charge(self._serve(phone, now, True, True))
        for queue in self._queues:
            queue.join(phone)

    def remove(self, phone: Connection) -> None:
        del self._served_at[phone]
        for queue in self._queues:
            queue.leave(phone)

    def wake(self, now: float) -> None:
        """Queue the phones whose sleep is over. Call it once a tick."""
        for queue in self._queues:
            queue.wake(now)

    def serve_batch(self, size: int, now: float) -> bool:
        """Serve the next few, and say whether there are more that could be served at once."""
        self._budget.refill(now)
        return all(self._send_next_heartbeat(now) or self._serve_next(now) for _ in range(size))

    def _send_next_heartbeat(self, now: float) -> bool:
        phone = next(iter(self._served_at), None)
        if phone is None or now - self._served_at[phone] < SILENCE_S:
            return False
        if phone in self.states.ready and phone.state_due <= now and phone.is_free(now):
            phone.report_link()
        self._note_served(phone, now)
        return True

    def _serve_next(self, now: float) -> bool:
        queue = None
        for other in self._queues:
            if other.ready and (queue is None or other.spent < queue.spent):
                queue = other
        if queue is None or self._budget.credit <= 0:
            return False
        phone, _ = queue.ready.popitem(last=False)
        if not phone.is_free(now):
            queue.sleep(phone, now)
            return True
        everything = self._budget.is_plentiful  # in one write, which is cheaper
        show, state = everything or queue is self.shows, everything or queue is self.states
        if queue is self.states:
            weight = CHANGES_WEIGHT if phone.takes_changes else 1
        else:
            weight = NEW_PHASE_WEIGHT if phone.show_sent < self.phase_serial else 1
        if cost := with_headers(self._serve(phone, now, show, state)):
            self._budget.credit -= cost
            # A queue earns no credit while it is empty.
            self._virtual_time = max(queue.spent, self._virtual_time)
            queue.spent = self._virtual_time + cost / weight
            if queue is self.states and not everything:
                self._note_shortage(cost, now)
            self._note_served(phone, now)
        if queue is not self.yous:
            due = phone.show_due if queue is self.shows else phone.state_due
            if due > now:
                queue.sleep(phone, min(due, now + MAX_SLEEP_S))
            else:
                queue.caught_up[phone] = None
        return True

    def _note_shortage(self, cost: int, now: float) -> None:
        self._picture_cost += (cost - self._picture_cost) * SMOOTHING
        if len(self.states.ready) * self._picture_cost > self._budget.bytes_per_s * CROWDED_WAIT_S:
            self.crowded_until = now + CROWDED_FOR_S

    def _note_served(self, phone: Connection, now: float) -> None:
        self._served_at[phone] = now
        self._served_at.move_to_end(phone)
