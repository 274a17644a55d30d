"""Flow control: learns how much has reached a client, and limits how much is on its way there.

A socket's own buffer shows little, since proxies, routers and radios each hold seconds more. So now
and then a write ends with a WebSocket ping, which we call a probe. Every client answers it and
proxies pass it on, so the answer is a receipt for all that came before. While receipts are prompt,
the window of bytes that may be on the way grows, and probes become rare. A late receipt shrinks the
window to what the link carries in good time.

That takes a while, and all that was sent meanwhile has to drain. So a link that feeds LEDs is
probed often, and is paused as soon as a receipt is a little late, unless what is on its way would
drain quickly even from a link that has collapsed.
"""

from math import inf
from typing import NamedTuple

from wallcade.transport import wire

QUEUE_S = 0.3  # the most delay that our own bytes may add to the quickest round trip
OVERDUE_S = 0.5  # beyond the quickest round trip; nothing more is sent until that receipt comes
FIRST_WINDOW_BYTES, MIN_WINDOW_BYTES = 4000, 1500
PROBES_PER_WINDOW = 4
PROBE_INTERVAL_S = 0.25  # on a link that keeps up
MAX_PROBES = 32  # unanswered; an answer to a later one covers those that are forgotten
POOR_S, GOOD_AGAIN_S = 0.26, 0.22  # of the usual round trip, at which `poor` goes on and off
SMOOTHING, LONGEST_COUNTED_S = 1 / 8, 1.0  # so that one hiccup does not make a link poor
LED_PROBE_INTERVAL_S, LED_PROBE_INTERVAL_BYTES = 0.03, 1200  # both have to pass
LED_OVERDUE_S = 0.02  # beyond the usual round trip
LED_IN_FLIGHT_BYTES = 8000  # which take 0.7 s at 100 kbit/s


class Probe(NamedTuple):
    """A WebSocket ping that has yet to be answered."""

    payload: bytes
    at: float
    sent: int  # bytes, in all
    in_flight: int
    window: float
    is_window_limited: bool  # the bytes sent made it due, or half of the window is in flight


class Link:
    """Owns one connection's count of bytes sent and arrived, and its window. It does no I/O.

    There is no limit until the first receipt, so a client that gives none is served all the same.
    """

    __slots__ = (
        "_last_probe",
        "_probe_at",
        "_probe_at_bytes",
        "_probes",
        "_quickest_s",
        "_usual_s",
        "arrived",
        "clear_to",
        "clear_until",
        "feeds_leds",
        "poor",
        "probe_interval_s",
        "sent",
        "window",
    )

    def __init__(self) -> None:
        self.sent = self.arrived = 0
        self.window = inf
        self.probe_interval_s = PROBE_INTERVAL_S
        self.poor = self.feeds_leds = False
        self.clear_until = self.clear_to = 0.0  # see `grant_clearance`
        self._last_probe: Probe | None = None
        self._probes: list[Probe] = []
        self._probe_at = self._probe_at_bytes = self._quickest_s = inf
        self._usual_s = 0.0

    @property
    def quickest_s(self) -> float:
        """The round trip with nothing in its way."""
        return self._quickest_s

    def has_room(self, now: float) -> bool:
        if not self._probes:
            return True
        in_flight, waited_s = self.sent - self.arrived, now - self._probes[0].at
        if (
            self.feeds_leds
            and in_flight > LED_IN_FLIGHT_BYTES
            and waited_s > max(self._quickest_s, self._usual_s) + LED_OVERDUE_S
        ):
            return False
        return in_flight < self.window and waited_s < self._quickest_s + OVERDUE_S

    def count(self, data: bytes, now: float) -> bytes:
        """Note that this is being written. Returns it, with a ping at its end if one is due."""
        self.sent += len(data)
        self.clear_until = 0.0
        is_due = self.sent >= self._probe_at_bytes or now >= self._probe_at
        if is_due or (self.feeds_leds and self._is_led_probe_due(now)):
            return data + self.probe(now)
        return data

    def grant_clearance(self) -> None:
        """Work out in advance for how long there will be room, with no ping due.

        Before the time `clear_until`, a writer may add to `sent` itself, in place of `has_room` and
        `count`, as long as the sum stays below `clear_to`. The next `count` or receipt ends this.
        """
        self.clear_until, self.clear_to = self._probe_at, self._probe_at_bytes
        if self._probes:
            self.clear_until = min(
                self._probe_at, self._probes[0].at + self._quickest_s + OVERDUE_S
            )
            self.clear_to = min(self._probe_at_bytes, self.arrived + self.window)

    def probe(self, now: float) -> bytes:
        """Return the ping to write. The first is sent on an idle link, to time its round trip."""
        payload = (self.sent % 2**32).to_bytes(4)
        in_flight = self.sent - self.arrived
        is_window_limited = self.sent >= self._probe_at_bytes or (
            self.feeds_leds and in_flight > self.window / 2
        )
        self._last_probe = Probe(payload, now, self.sent, in_flight, self.window, is_window_limited)
        self._probes.append(self._last_probe)
        del self._probes[:-MAX_PROBES]
        if self.window < inf:
            self._plan_probe(self.sent, now)
        return wire.frame(payload, wire.PING_FRAME)

    def answered(self, payload: bytes, now: float) -> bool:
        """Take a pong, and say whether it answers a probe. A client may skip older probes."""
        probe = next((probe for probe in self._probes if probe.payload == payload), None)
        if probe is None:
            return False
        del self._probes[: self._probes.index(probe) + 1]
        self.clear_until = 0.0
        took_s = now - probe.at
        self._quickest_s = min(self._quickest_s, took_s)
        self._fit_window(probe, took_s)
        self.arrived = probe.sent
        newest = self._probes[-1] if self._probes else probe
        self._plan_probe(newest.sent, newest.at)
        self._usual_s += (min(took_s, LONGEST_COUNTED_S) - self._usual_s) * SMOOTHING
        self.poor = self._usual_s > (GOOD_AGAIN_S if self.poor else POOR_S)
        return True

    def _is_led_probe_due(self, now: float) -> bool:
        last = self._last_probe
        return (
            last is not None
            and self.window < inf
            and now - last.at >= LED_PROBE_INTERVAL_S
            and self.sent - last.sent >= LED_PROBE_INTERVAL_BYTES
        )

    def _fit_window(self, probe: Probe, took_s: float) -> None:
        """Shrink or grow the window, starting from what it was when this probe was sent.

        A prompt receipt so undoes what a late one did. That tells a short pause, after which the
        receipts are prompt again, from a queue, which makes all of them late.
        """
        headroom = 1 - (took_s - self._quickest_s) / QUEUE_S
        if probe.window == inf:
            self.window = FIRST_WINDOW_BYTES
        elif headroom < 0:
            in_good_time = probe.in_flight / took_s * (self._quickest_s + QUEUE_S)
            self.window = max(min(probe.window, in_good_time), MIN_WINDOW_BYTES)
        else:
            self.window = max(self.window, probe.window)
        if headroom > 0 and probe.is_window_limited:
            # It at most doubles in a round trip, which is at once if no other ping is on its way.
            arrived = probe.sent - self.arrived
            self.window += headroom * (arrived if self._probes else max(arrived, self.window))

    def _plan_probe(self, sent: int, at: float) -> None:
        self._probe_at_bytes = sent + self.window / PROBES_PER_WINDOW
        self._probe_at = at + self.probe_interval_s
