"""The queue of a station's inputs that have not been sent yet."""

from dataclasses import dataclass

from wallcade_node.stations.gestures import CENTRE
from wallcade_shared.protocol import Input, Value

STALE_S = 0.25
MAX_WAITING = 32


@dataclass(eq=False)
class Waiting:
    input: Input
    since: float
    passing: bool  # part of a continuous movement, so that a newer value may replace it


class Outbox:
    """Owns the unsent inputs. It merges movements and drops stale ones.

    It always keeps a control's last position, so that no button is left down.
    """

    def __init__(self) -> None:
        self._waiting: list[Waiting] = []

    def put(self, control: str, value: Value, now: float, *, passing: bool = False) -> None:
        last = self._last(control)
        if passing and last and last.passing and last.input.delta is None:
            last.input, last.since = Input(control, value), now
        else:
            self._add(Waiting(Input(control, value), now, passing))

    def turn(self, control: str, delta: float, now: float) -> None:
        last = self._last(control)
        if last and last.input.delta is not None and now - last.since < STALE_S:
            last.input = Input(control, delta=last.input.delta + delta)
        else:
            self._add(Waiting(Input(control, delta=delta), now, passing=True))

    def take(self, now: float) -> Input | None:
        """The oldest input that is still worth sending."""
        while self._waiting:
            first = self._waiting.pop(0)
            # A control's last position is always sent, however old, because it is still true.
            current = first.input.delta is None and not self._last(first.input.control)
            if current or now - first.since < STALE_S:
                return first.input
        return None

    def keep_releases(self) -> None:
        """Drop the inputs meant for an earlier game, except releases."""
        self._waiting = [
            each
            for each in self._waiting
            if each.input.value is False or each.input.value == CENTRE
        ]

    def clear(self) -> None:
        self._waiting.clear()

    def _add(self, waiting: Waiting) -> None:
        self._waiting.append(waiting)
        if len(self._waiting) > MAX_WAITING:
            outdated = (each for each in self._waiting if each != self._last(each.input.control))
            if oldest := next(outdated, None):
                self._waiting.remove(oldest)

    def _last(self, control: str) -> Waiting | None:
        return next((w for w in reversed(self._waiting) if w.input.control == control), None)
