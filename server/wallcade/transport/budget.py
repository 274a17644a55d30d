"""The bits a second that all phones together may be sent."""

from math import ceil

SEGMENT_BYTES = 1448
HEADER_BYTES = 104  # of TCP and IP, for a segment and for its acknowledgement
BURST_S = 0.05  # unused budget is saved up for at most this long
MAX_OVERHEAD_SHARE = 0.75  # so that no flood of acknowledgements can stop `you` and `show`


def with_headers(size: int) -> int:
    """What a write of so many bytes costs, with its headers."""
    return size + HEADER_BYTES * ceil(size / SEGMENT_BYTES)


class Budget:
    """Owns the bytes that may be sent now. A write may overdraw it, and is then paid off."""

    def __init__(self, megabits: float, now: float) -> None:
        self.megabits = megabits
        self.credit = self.bytes_per_s * BURST_S
        self._overhead = 0.0
        self._refilled_at = now

    @property
    def bytes_per_s(self) -> float:
        """A little under the limit, so that a second which opens with a burst keeps to it too."""
        return self.megabits * 1e6 / 8 / (1 + BURST_S)

    @property
    def is_plentiful(self) -> bool:
        return self.credit > self.bytes_per_s * BURST_S / 2

    def charge(self, size: int) -> None:
        """Count a write that could not wait for its turn. Later refills pay for it."""
        self._overhead += with_headers(size)

    def refill(self, now: float) -> None:
        rate = self.bytes_per_s
        earned, self._refilled_at = rate * (now - self._refilled_at), now
        paid = min(self._overhead, earned * MAX_OVERHEAD_SHARE)
        self._overhead = min(self._overhead - paid, rate)  # older debts are forgiven
        self.credit = min(self.credit + earned - paid, rate * BURST_S)
