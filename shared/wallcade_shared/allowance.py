"""A limit on how often something may happen."""


class Allowance:
    """A token bucket that holds up to `burst` tokens, and gains `per_s` tokens a second.

    The caller passes in the time.
    """

    __slots__ = ("_burst", "_counted_at", "_left", "_per_s")

    def __init__(self, burst: float, per_s: float) -> None:
        self._burst = self._left = burst
        self._per_s = per_s
        self._counted_at: float | None = None

    def left(self, now: float) -> float:
        if self._counted_at is not None:
            left = self._left + (now - self._counted_at) * self._per_s
            self._left = left if left < self._burst else self._burst
        self._counted_at = now
        return self._left

    def take(self, now: float) -> bool:
        """Use a token if there is one, and say whether there was."""
        allowed = self.left(now) >= 1
        self._left -= allowed
        return allowed
