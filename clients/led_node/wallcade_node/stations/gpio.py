"""A station's knob and buttons on GPIO pins, through gpiozero.

Only gpiozero's pins are used. Its debouncing differs by back end, and some lose releases.
"""

import asyncio
import warnings
from collections.abc import Callable
from contextlib import ExitStack, closing
from typing import Any

from wallcade_node import machine
from wallcade_node.stations.gestures import OnGesture, Press, Turn
from wallcade_node.stations.quadrature import Quadrature
from wallcade_node.stations.settings import ButtonSettings, StationSettings
from wallcade_shared.mistakes import Mistake

REREAD_S = 0.05  # the longest that a missed edge goes unnoticed
RENUMBERING_KERNEL = (6, 6)  # gpiozero's own back end asks sysfs for pins by their older numbers
GET_LGPIO = (
    "On a Raspberry Pi, run `sudo apt install python3-lgpio`, make the venv with "
    "--system-site-packages, join the group gpio, and start in a folder that you can write to."
)
TRY_KEYBOARD = "To try the station without a Pi, add --keyboard."


def load_gpiozero() -> Any:
    """Import gpiozero, and check that it has a back end that works on this machine."""
    try:
        import gpiozero
    except ImportError as error:
        raise Mistake(
            f"knobs and buttons need gpiozero. In a clone, run {machine.PIP} install '.[gpio]'. "
            f"{TRY_KEYBOARD}"
        ) from error
    try:
        with warnings.catch_warnings(action="ignore"):  # one for each back end that it tries
            gpiozero.Device.ensure_pin_factory()
    except Exception as error:
        raise Mistake(f"gpiozero finds no GPIO pins. {GET_LGPIO} {TRY_KEYBOARD}") from error
    fell_back = type(gpiozero.Device.pin_factory).__name__ == "NativeFactory"
    if fell_back and machine.kernel_version() >= RENUMBERING_KERNEL:
        raise Mistake(f"without lgpio, gpiozero cannot watch pins on this kernel. {GET_LGPIO}")
    return gpiozero


async def watch_pins(settings: StationSettings, report: OnGesture) -> None:
    """Report the station's turns and presses until cancelled."""
    with ExitStack() as pins:

        def claim(number: int, pull: str = "up") -> Pin:
            return pins.enter_context(closing(Pin(number, pull)))

        parts: list[Knob | Button] = [
            Button(name, claim(button.pin, button.pull), button, report)
            for name, button in settings.wired_buttons.items()
        ]
        if settings.knob:
            a, b = map(claim, settings.knob)
            parts.append(Knob(a, b, settings.edges_per_click, report))
        while True:
            await asyncio.sleep(REREAD_S)
            for part in parts:
                part.reread()


class Pin:
    """An input whose edges arrive on the event loop, in order, each with its level."""

    def __init__(self, number: int, pull: str) -> None:
        gpiozero = load_gpiozero()
        self.on_edge: Callable[[bool], None] = lambda high: None
        self._loop = asyncio.get_running_loop()
        try:
            self._device = gpiozero.InputDevice(number, pull_up=pull == "up")
            self._device.pin.edges = "both"
            self._device.pin.when_changed = self._changed
        except Exception as error:  # each back end has errors of its own
            raise Mistake(
                f"GPIO {number} cannot be used: {error}. "
                "Stop any other program that has it, or choose another pin."
            ) from error

    @property
    def high(self) -> bool:
        return bool(self._device.pin.state)

    def close(self) -> None:
        self._device.pin.when_changed = None
        self._device.close()

    def _changed(self, ticks: object, level: int) -> None:
        self._loop.call_soon_threadsafe(self.on_edge, bool(level))


class Knob:
    def __init__(self, a: Pin, b: Pin, edges_per_click: int, report: OnGesture) -> None:
        self._a, self._b = a, b
        self._report = report
        self._decoder = Quadrature(a.high, b.high, edges_per_click)
        self._moving = False
        # In a fast spin the edges queue up, and the pins' present levels are already later ones.
        a.on_edge = lambda high: self._move(high, self._decoder.levels[1])
        b.on_edge = lambda high: self._move(self._decoder.levels[0], high)

    def reread(self) -> None:
        if not self._moving:
            # Edges may be queued already. They are older than these levels, so they go first.
            asyncio.get_running_loop().call_soon(self._catch_up, self._a.high, self._b.high)
        self._moving = False

    def _catch_up(self, a: bool, b: bool) -> None:
        if not self._moving:
            self._move(a, b)
            self._moving = False

    def _move(self, a: bool, b: bool) -> None:
        self._moving = True
        if clicks := self._decoder.move(a, b):
            self._report(Turn(clicks))


class Button:
    """Debounces a button: reports the first edge at once, waits, and then reports any change."""

    def __init__(self, name: str, pin: Pin, settings: ButtonSettings, report: OnGesture) -> None:
        self._name = name
        self._pin = pin
        self._settings = settings
        self._report = report
        self._level = self._reported = pin.high  # a stuck button must not count as a press
        self._bouncing = False
        pin.on_edge = self._on_edge

    def reread(self) -> None:
        self._on_edge(self._pin.high)

    def _on_edge(self, high: bool) -> None:
        self._level = high
        if not self._bouncing:
            self._settle()

    def _settle(self) -> None:
        self._bouncing = self._level != self._reported
        if self._bouncing:
            self._reported = self._level
            asyncio.get_running_loop().call_later(self._settings.debounce_ms / 1000, self._settle)
            self._report(Press(self._name, self._level == (self._settings.pull == "down")))
