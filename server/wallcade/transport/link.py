"""Learns how much of what was written has reached the client, and limits what is on its way.

A socket's own buffer shows little: proxies, routers and radios each hold seconds more. So now and
then a write ends with a WebSocket ping. Every client answers it itself and proxies pass it on, so
the answer is a receipt for all that came before. While receipts are prompt, the window of bytes
that may be on the way grows, and receipts become rare. A late one shrinks it to what the link
carries in good time.

That takes a while, and all that was sent meanwhile has to drain. So a link that feeds LEDs is
`wary`: it is asked often, and it is paused as soon as a receipt is a little late, unless what is on
its way would drain quickly even from a link that has collapsed.
"""

from math import inf
from typing import NamedTuple

from wallcade.transport import wire

QUEUE_S = 0.3  # the delay that our own bytes may add to the quickest round trip
OVERDUE_S = 0.5  # beyond the quickest round trip; nothing more is sent until that receipt comes
FIRST_WINDOW_BYTES, MIN_WINDOW_BYTES = 4000, 1500
ASKS_PER_WINDOW = 4
ASK_EVERY_S = 0.25  # on a link that keeps up
MAX_ASKS = 32  # unanswered; an answer to a later one covers those that are forgotten
POOR_S, GOOD_AGAIN_S = 0.26, 0.22  # of the usual round trip
SMOOTHING, LONGEST_COUNTED_S = 1 / 8, 1.0  # so that one hiccup does not make a link poor
WARY_ASK_EVERY_S, WARY_ASK_EVERY_BYTES = 0.03, 1200  # both have to pass
WARY_OVERDUE_S = 0.02  # beyond the usual round trip
WARY_IN_FLIGHT_BYTES = 8000  # which take 0.7 s at 100 kbit/s


class Ask(NamedTuple):
    """A ping that has yet to be answered."""

    payload: bytes
    at: float
    sent: int  # bytes, in all
    in_flight: int
    window: float
    early: bool  # the window is small for the stream: bytes prompted it, or half is in flight


class Link:
    """Owns one connection's count of bytes sent and arrived, and its window. It does no I/O.

    There is no limit until the first receipt, so a client that gives none is served all the same.
    """

    __slots__ = (
        "_ask_at",
        "_ask_beyond",
        "_asks",
        "_last_ask",
        "_quickest_s",
        "_usual_s",
        "arrived",
        "ask_every_s",
        "clear_to",
        "clear_until",
        "poor",
        "sent",
        "wary",
        "window",
    )

    def __init__(self) -> None:
        self.sent = self.arrived = 0
        self.window = inf
        self.ask_every_s = ASK_EVERY_S
        self.poor = self.wary = False
        self.clear_until = self.clear_to = 0.0  # see `grant_clearance`
        self._last_ask: Ask | None = None
        self._asks: list[Ask] = []
        self._ask_at = self._ask_beyond = self._quickest_s = inf
        self._usual_s = 0.0

    @property
    def quickest_s(self) -> float:
        """The round trip with nothing in its way."""
        return self._quickest_s

    def has_room(self, now: float) -> bool:
        if not self._asks:
            return True
        in_flight, waited_s = self.sent - self.arrived, now - self._asks[0].at
        if (
            self.wary
            and in_flight > WARY_IN_FLIGHT_BYTES
            and waited_s > max(self._quickest_s, self._usual_s) + WARY_OVERDUE_S
        ):
            return False
        return in_flight < self.window and waited_s < self._quickest_s + OVERDUE_S

    def count(self, data: bytes, now: float) -> bytes:
        """Note that this is being written. Returns it, with a ping at its end if one is due."""
        self.sent += len(data)
        self.clear_until = 0.0
        is_due = self.sent >= self._ask_beyond or now >= self._ask_at
        if is_due or (self.wary and self._is_wary_ask_due(now)):
            return data + self.ask(now)
        return data

    def grant_clearance(self) -> None:
        """Work out in advance for how long there will be room, with no ping due.

        Before the time `clear_until`, a writer may add to `sent` itself, in place of `has_room` and
        `count`, as long as the sum stays below `clear_to`. The next `count` or receipt ends this.
        """
        self.clear_until, self.clear_to = self._ask_at, self._ask_beyond
        if self._asks:
            self.clear_until = min(self._ask_at, self._asks[0].at + self._quickest_s + OVERDUE_S)
            self.clear_to = min(self._ask_beyond, self.arrived + self.window)

    def ask(self, now: float) -> bytes:
        """The ping to write. The first goes out on an empty link, to time the bare round trip."""
        payload = (self.sent % 2**32).to_bytes(4)
        in_flight = self.sent - self.arrived
        early = self.sent >= self._ask_beyond or (self.wary and in_flight > self.window / 2)
        self._last_ask = Ask(payload, now, self.sent, in_flight, self.window, early)
        self._asks.append(self._last_ask)
        del self._asks[:-MAX_ASKS]
        if self.window < inf:
            self._plan_ask(self.sent, now)
        return wire.frame(payload, wire.PING_FRAME)

    def answered(self, payload: bytes, now: float) -> bool:
        """Take a pong, and say whether it was asked for. A client may answer only the newest."""
        ask = next((ask for ask in self._asks if ask.payload == payload), None)
        if ask is None:
            return False
        del self._asks[: self._asks.index(ask) + 1]
        self.clear_until = 0.0
        took_s = now - ask.at
        self._quickest_s = min(self._quickest_s, took_s)
        self._fit_window(ask, took_s)
        self.arrived = ask.sent
        newest = self._asks[-1] if self._asks else ask
        self._plan_ask(newest.sent, newest.at)
        self._usual_s += (min(took_s, LONGEST_COUNTED_S) - self._usual_s) * SMOOTHING
        self.poor = self._usual_s > (GOOD_AGAIN_S if self.poor else POOR_S)
        return True

    def _is_wary_ask_due(self, now: float) -> bool:
        last = self._last_ask
        return (
            last is not None
            and self.window < inf
            and now - last.at >= WARY_ASK_EVERY_S
            and self.sent - last.sent >= WARY_ASK_EVERY_BYTES
        )

    def _fit_window(self, ask: Ask, took_s: float) -> None:
        """A receipt judges the window that it was sent under, and overrules earlier verdicts.

        A queue makes every receipt late. After a mere pause the later ones are prompt.
        """
        headroom = 1 - (took_s - self._quickest_s) / QUEUE_S
        if ask.window == inf:
            self.window = FIRST_WINDOW_BYTES
        elif headroom < 0:
            in_good_time = ask.in_flight / took_s * (self._quickest_s + QUEUE_S)
            self.window = max(min(ask.window, in_good_time), MIN_WINDOW_BYTES)
        else:
            self.window = max(self.window, ask.window)
        if headroom > 0 and ask.early:
            # It at most doubles in a round trip, which is at once if no other ping is on its way.
            arrived = ask.sent - self.arrived
            self.window += headroom * (arrived if self._asks else max(arrived, self.window))

    def _plan_ask(self, sent: int, at: float) -> None:
        self._ask_beyond = sent + self.window / ASKS_PER_WINDOW
        self._ask_at = at + self.ask_every_s
