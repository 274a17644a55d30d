"""Applies a player's buttons to a well. Repeats are timed here, so lag cannot alter them."""

from collections import deque
from math import inf

from wallcade import Button, Player
from wallcade.games.blocks.rules import Well

# A station with few buttons gets the first few, and a knob's one button gets "turn".
CONTROLS = {
    "left": Button("Left"),
    "right": Button("Right"),
    "turn": Button("Turn"),
    "drop": Button("Drop"),
    "down": Button("Down"),
    "hold": Button("Hold"),
    "back": Button("Turn back"),
}
SHIFTS = {"left": -1, "right": 1}
TURNS = {"turn": 1, "back": -1}

REPEAT_DELAY_S = 0.2  # longer than a tap on a touch screen
REPEAT_S = 0.045
CHORD_S = 0.08  # left and right pressed within this time mean "hold", for five-button stations
MAX_EARLY_PRESSES = 8  # kept for the next piece while lines clear

# A drop cannot be taken back, so it is ignored when it is likely to be an accident.
BOUNCE_S = 0.04  # after the button came up
DOUBLE_PRESS_S = 0.3  # after the last drop
LATE_PRESS_S = 0.2  # after a piece locked by itself: the press was meant for that one


class Buttons:
    def __init__(self, well: Well) -> None:
        self._well = well
        self._sideways: dict[str, float] = {}  # when each held direction was pressed, newest last
        self._repeat_at = inf
        self._no_drop_until = -inf
        self._early: deque[str] = deque(maxlen=MAX_EARLY_PRESSES)

    def play(self, player: Player, now: float, dt: float) -> None:
        """One tick: each press in its order, then repeats, then gravity."""
        well = self._well
        while self._early and well.piece:
            self._act(self._early.popleft())
        for name, down in player.events:
            if name == "drop":
                self._drop(bool(down), now, dt)
            elif name in SHIFTS:
                self._press_sideways(name, bool(down), now)
            elif down:
                self._act(name)
        self._repeat(now)
        locked = len(well.locked)
        # A press has already lowered the piece by a row, so the soft drop begins on the next tick.
        # A tap is then one row at any tick rate.
        well.advance(dt, soft=player.held("down") and not player.pressed("down"))
        if len(well.locked) > locked:
            self._ignore_drops(now + LATE_PRESS_S)

    def _act(self, name: str) -> None:
        well = self._well
        if well.piece is None:
            self._early.append(name)
        elif name in SHIFTS:
            well.shift(SHIFTS[name])
        elif name in TURNS:
            well.turn(TURNS[name])
        elif name == "down":
            well.lower()
        else:
            well.hold()

    def _drop(self, down: bool, now: float, dt: float) -> None:
        if not down:
            self._ignore_drops(now + BOUNCE_S)
        elif now >= self._no_drop_until and self._well.piece:
            self._well.drop()
            # However long a tick is, a bounce can straddle two.
            self._ignore_drops(now + max(DOUBLE_PRESS_S, 1.5 * dt))

    def _ignore_drops(self, until: float) -> None:
        self._no_drop_until = max(self._no_drop_until, until)

    def _press_sideways(self, name: str, down: bool, now: float) -> None:
        leading = next(reversed(self._sideways), None)
        self._sideways.pop(name, None)
        if down or name == leading:
            self._repeat_at = now + REPEAT_DELAY_S
        if not down:
            return
        self._act(name)  # in a chord, this undoes the other button's step
        if any(now - since <= CHORD_S for since in self._sideways.values()):
            self._sideways.clear()
            self._act("hold")
        else:
            self._sideways[name] = now

    def _repeat(self, now: float) -> None:
        while self._sideways and now >= self._repeat_at:
            self._repeat_at += REPEAT_S
            self._well.shift(SHIFTS[next(reversed(self._sideways))])
