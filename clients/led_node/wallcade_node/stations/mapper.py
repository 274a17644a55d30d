"""Turns a station's gestures into inputs for the controls that the game has now.

After each gesture it works out where every control should be, from all that is held, and posts
those that have moved. So two buttons can share a control, and none is left down.
"""

import math

from wallcade_node.stations.bindings import Bindings
from wallcade_node.stations.gestures import CENTRE, DIRECTIONS, Press, Push, Turn, Vector
from wallcade_node.stations.outbox import Outbox
from wallcade_node.stations.settings import StationSettings
from wallcade_shared.protocol import Value

CLICKS_PER_DIAL = 24  # one revolution of a common encoder
DIAL_PER_S = 1.0  # with a stick pushed all the way
MAX_SLIDE_S = 0.1  # a late wake-up must not fling the dial
LONG_PRESS_S = 0.35
ARROW_DOWN, ARROW_UP = (
    0.55,
    0.4,
    # How far a stick must lean to press an arrow and to release it; the gap stops a tremor from
    # repeating the press.
)
HEADINGS = list(DIRECTIONS.values())


class GestureMapper:
    """Owns which buttons and sticks are held, and puts the resulting inputs in the outbox."""

    def __init__(self, settings: StationSettings, outbox: Outbox) -> None:
        self._settings = settings
        self._outbox = outbox
        self._bindings = Bindings()
        self._held: dict[str, float] = {}  # when each held button went down
        self._sticks: dict[str, Vector] = {}
        self._posted: dict[str, Value] = {}
        self._heading = 0  # an index into HEADINGS: where the stick last pointed
        self.option: int | None = None  # the option of a choice that is pointed at
        self._part_step = 0.0
        self._slid_at = 0.0

    @property
    def busy(self) -> bool:
        """Whether the passing of time alone can move a control."""
        return bool(self._held) or any(at != CENTRE for at in self._sticks.values())

    def rebind(self, bindings: Bindings, now: float) -> None:
        """Let go of everything. What is still held does nothing until it is pressed again."""
        self._held.clear()
        self._sticks.clear()
        self._post(now)
        self._posted.clear()
        self._bindings = bindings
        self.option = 0 if bindings.knob_chooses else None

    def on_gesture(self, gesture: Turn | Press | Push, now: float) -> None:
        self.advance(now)
        match gesture:
            case Turn(clicks):
                self._turn(clicks, now)
            case Press(button, True) if button in self._bindings.choosers:
                self._choose(self._bindings.choosers.index(button), now)
            case Press(button, True):
                way = self._bindings.ways.get(button)
                if way and self._steers_by_turns:
                    self._step(1 if way == "right" else -1, now)
                else:
                    self._held[button] = now
            case Press(button, False) if button in self._held:
                pressed_at = self._held.pop(button)
                if button in self._bindings.long_presses and now - pressed_at < LONG_PRESS_S:
                    self._set(self._bindings.presses[button], True, now)
            case Push(stick, at):
                self._sticks[stick] = at
        self._post(now)

    def advance(self, now: float) -> None:
        """Slide a dial that a stick is pushing, and notice a press that has become long."""
        seconds, self._slid_at = min(now - self._slid_at, MAX_SLIDE_S), now
        dial = self._bindings.dial
        if dial and not self._points and (speed := max(self._aim(), key=abs)) and seconds:
            delta = speed * DIAL_PER_S * self._settings.sensitivity * seconds
            self._outbox.turn(dial.name, delta, now)
        self._post(now)

    @property
    def _has_four_ways(self) -> bool:
        return bool(self._settings.pad or {"up", "down"} & set(self._bindings.ways.values()))

    @property
    def _steers_by_turns(self) -> bool:
        return bool(self._bindings.stick) and not (self._bindings.dial or self._has_four_ways)

    @property
    def _points(self) -> bool:
        """Whether a push, which also moves the stick, sets the dial's direction outright."""
        dial, stick = self._bindings.dial, self._bindings.stick
        return bool(dial and dial.wraps and stick and self._has_four_ways)

    def _turn(self, clicks: int, now: float) -> None:
        sensitivity = self._settings.sensitivity
        if dial := self._bindings.dial:
            self._outbox.turn(dial.name, clicks * sensitivity / CLICKS_PER_DIAL, now)
            return
        # More than one step a click would make some directions and columns unreachable.
        self._part_step, steps = math.modf(self._part_step + clicks * min(sensitivity, 1))
        for _ in range(abs(int(steps))):
            self._step(1 if steps > 0 else -1, now)

    def _step(self, clockwise: int, now: float) -> None:
        """Point at the next option, flick the stick a quarter turn on, or tap left or right."""
        if self._bindings.knob_chooses:
            self._point_at((self.option or 0) + clockwise, now, send=not self._bindings.choosers)
        elif stick := self._bindings.stick:
            self._heading = (self._heading + clockwise) % len(HEADINGS)
            self._set(stick, HEADINGS[self._heading], now)
        elif (arrow := "right" if clockwise > 0 else "left") in self._bindings.arrows:
            self._set(arrow, True, now)
        self._post(now)

    def _choose(self, chooser: int, now: float) -> None:
        """Choose the option that the knob points at, or else this button's own, or the next."""
        bindings = self._bindings
        if bindings.knob_chooses:
            self._point_at(self.option or 0, now)
        elif bindings.choice and len(bindings.choosers) >= len(bindings.choice.options):
            self._point_at(chooser, now)
        else:
            self._point_at(0 if self.option is None else self.option + 1, now)

    def _point_at(self, option: int, now: float, send: bool = True) -> None:
        if (choice := self._bindings.choice) and choice.options:
            self.option = option % len(choice.options)
            if send:
                self._outbox.put(choice.name, self.option, now)

    def _push(self) -> Vector:
        """The stick, the D-pad and the buttons that steer, all together."""
        ways = self._bindings.ways
        pushes = [DIRECTIONS[ways[button]] for button in self._held if button in ways]
        pushes += [self._sticks.get(stick, CENTRE) for stick in ("stick", "dpad")]
        x, y = (max(-1.0, min(sum(axis), 1.0)) for axis in zip(*pushes, strict=True))
        return x, y

    def _aim(self) -> Vector:
        """The push that works the dial."""
        if (right := self._sticks.get("right stick", CENTRE)) != CENTRE:
            return right
        busy_steering = self._bindings.stick and self._settings.knob
        return CENTRE if busy_steering else self._push()

    def _post(self, now: float) -> None:
        bindings, (x, y) = self._bindings, self._push()
        down = {self._control_of(button, now - since) for button, since in self._held.items()}
        for arrow in bindings.arrows:
            lean = x * DIRECTIONS[arrow][0] + y * DIRECTIONS[arrow][1]
            if lean > (ARROW_UP if self._posted.get(arrow) else ARROW_DOWN):
                down.add(arrow)
        buttons = {*bindings.presses.values(), *bindings.long_presses.values(), *bindings.arrows}
        for control in sorted(buttons):
            self._set(control, control in down, now)
        if bindings.stick:
            self._set(bindings.stick, self._stick((x, y)), now)
        if bindings.dial and self._points and (aim := self._aim()) != CENTRE:
            self._set(bindings.dial.name, _bearing(aim), now)

    def _control_of(self, button: str, held_s: float) -> str | None:
        if button in self._bindings.long_presses:
            return self._bindings.long_presses[button] if held_s >= LONG_PRESS_S else None
        return self._bindings.presses.get(button)

    def _stick(self, push: Vector) -> Vector:
        if push != CENTRE:
            self._heading = round(_bearing(push) * len(HEADINGS)) % len(HEADINGS)
            return push
        # In a game with no button, a button pushes straight on.
        unbound = self._held.keys() - self._bindings.presses.keys() - self._bindings.ways.keys()
        return HEADINGS[self._heading] if unbound else CENTRE

    def _set(self, control: str, value: Value, now: float) -> None:
        rest = CENTRE if isinstance(value, tuple) else False if isinstance(value, bool) else None
        if value != self._posted.get(control, rest):
            self._posted[control] = value
            # A flick to one of the four ways, or to the centre, must arrive even if it is brief.
            passing = not isinstance(value, bool) and value not in (CENTRE, *HEADINGS)
            self._outbox.put(control, value, now, passing=passing)


def _bearing(push: Vector) -> float:
    """The direction of a push, as a fraction of a turn clockwise from straight up."""
    return math.atan2(push[0], -push[1]) / math.tau % 1
