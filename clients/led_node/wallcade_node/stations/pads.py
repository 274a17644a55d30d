"""USB pads and arcade boards, through evdev: finds them, reads them and finds them again."""

import asyncio
import logging
import math
import os
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from wallcade_node import machine
from wallcade_node.stations.gestures import CENTRE, DIRECTIONS, OnGesture, Plug, Press, Push, Vector
from wallcade_shared.mistakes import Mistake

INPUT_DIR = Path("/dev/input")
SCAN_S = 1.0
DEAD_ZONE = 0.2  # of a stick's travel

# From the kernel's input-event-codes.h.
EV_SYN, EV_KEY, EV_ABS = 0, 1, 3
SYN_DROPPED = 3
PAD_BUTTONS = range(0x120, 0x140)  # a joystick's, then a gamepad's
AXES = {"stick": (0x00, 0x01), "right stick": (0x03, 0x04), "dpad": (0x10, 0x11)}
ARROWS = {
    "up": (0x220, 103),  # a D-pad's button, and the key
    "down": (0x221, 108),
    "left": (0x222, 105),
    "right": (0x223, 106),
}
# A wireless Xbox pad's D-pad has the codes that any other device gives its buttons after the 16th.
XBOX_ARROWS = {"up": 0x2C2, "down": 0x2C3, "left": 0x2C0, "right": 0x2C1}
NAMED_BUTTONS = 16
BTN_TOUCH = 0x14A
# The buttons that a game should get first: a gamepad's four, then those of a board that poses as
# a keyboard. The kernel has several names for some of them.
FIRST_BUTTONS = {
    0x130: "south",
    0x131: "east",
    0x134: "west",
    0x133: "north",
    0x120: "trigger",
    29: "leftctrl",
    56: "leftalt",
    57: "space",
    42: "leftshift",
}

log = logging.getLogger(__name__)


def load_evdev() -> Any:
    try:
        import evdev
    except ImportError as error:
        raise Mistake(
            f"a `pad` needs Linux and evdev. In a clone, run {machine.PIP} install '.[pads]'"
        ) from error
    return evdev


class PadPool:
    """Gives each device to one station at most. `selectors` has every station's `pad` key."""

    def __init__(self, selectors: Iterable[bool | str]) -> None:
        self._named = [selector for selector in selectors if isinstance(selector, str)]
        self._taken: set[str] = set()

    async def watch(self, selector: bool | str, station: str, report: OnGesture) -> None:
        """Report the gestures of a pad, whenever there is one, until cancelled."""
        load_evdev()
        if not (device := await self.take(selector)):
            log.warning(
                "%s waits for its pad. `wallcade-node doctor` lists the pads that are plugged in.",
                station,
            )
        while True:
            if device:
                log.info("%s has the pad `%s` at %s.", station, device.name, device.phys)
                with closing(device), suppress(OSError):
                    await Pad(device, report).read()
                self._taken.remove(device.path)
                report(Plug(()))
                log.warning("%s has lost its pad, and waits for it.", station)
            await asyncio.sleep(SCAN_S)
            device = await self.take(selector)

    async def take(self, selector: bool | str) -> Any:
        """A free device that matches a station's `pad` key, opened, or None."""
        # Opening and closing a device can each take longer than a frame.
        devices = await asyncio.to_thread(open_devices)
        free = (each for each in devices if each.path not in self._taken)
        if device := next((each for each in free if self._fits(each, selector)), None):
            self._taken.add(device.path)
            devices.remove(device)
        await asyncio.to_thread(lambda: [each.close() for each in devices])
        return device

    def _fits(self, device: Any, selector: bool | str) -> bool:
        if isinstance(selector, str):
            return _is_called(device, selector)
        return is_pad(device) and not any(_is_called(device, name) for name in self._named)


def open_devices() -> list[Any]:
    """The input devices that have buttons and that we may read, in the kernel's order.

    One pad can be several devices, with one port and much the same name. Its first is the one to
    play with, and its touchpad is left out.
    """
    evdev, devices = load_evdev(), []
    for path in sorted(INPUT_DIR.glob("event*"), key=lambda path: (len(path.name), path.name)):
        with suppress(OSError):
            devices.append(evdev.InputDevice(str(path)))
    keyed = [device for device in devices if EV_KEY in device.capabilities()]
    return [each for each in keyed if is_pad(each) or BTN_TOUCH not in each.capabilities()[EV_KEY]]


def has_forbidden_devices() -> bool:
    return not all(os.access(path, os.R_OK) for path in INPUT_DIR.glob("event*"))


def is_pad(device: Any) -> bool:
    return any(code in PAD_BUTTONS for code in device.capabilities()[EV_KEY])


def _is_called(device: Any, text: str) -> bool:
    if text.startswith("/"):
        return Path(text).resolve() == Path(device.path).resolve()
    return any(text.casefold() in name.casefold() for name in (device.name, device.phys))


class Pad:
    """Turns one device's events into gestures."""

    def __init__(self, device: Any, report: OnGesture) -> None:
        self._device = device
        self._report = report
        capabilities = device.capabilities()
        self._ranges = dict(capabilities.get(EV_ABS, ()))
        self._arrow_codes = _arrow_codes(capabilities[EV_KEY])
        self._buttons = _button_names(
            set(capabilities[EV_KEY]).difference(*self._arrow_codes.values())
        )
        self._keys: set[int] = set()
        self._axes: dict[int, int] = {}
        self._centred: set[int] = set()
        self._held: set[int] = set()
        self._sticks: dict[str, Vector] = dict.fromkeys(AXES, CENTRE)

    async def read(self) -> None:
        """Report the pad's gestures until it is unplugged, which raises OSError."""
        if not is_pad(self._device):
            self._device.grab()  # or its keys would be typed at the console as well
        self._report(Plug(tuple(self._buttons.values())))
        self._reload()
        loop, readable = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(self._device.fd, readable.set)
        try:
            while await readable.wait():
                readable.clear()
                for event in self._waiting_events():
                    if (event.type, event.code) == (EV_SYN, SYN_DROPPED):
                        # The kernel's queue overflowed. What it still held is older than the state
                        # that we now ask for, and could undo a release.
                        self._reload()
                        break
                    self._take(event.type, event.code, event.value)
        finally:
            loop.remove_reader(self._device.fd)

    def _waiting_events(self) -> list[Any]:
        events: list[Any] = []
        with suppress(BlockingIOError):
            while True:
                events += self._device.read()
        return events

    def _take(self, kind: int, code: int, value: int) -> None:
        if kind == EV_KEY:
            (self._keys.add if value else self._keys.discard)(code)
        elif kind == EV_ABS:
            self._axes[code] = value
        elif kind == EV_SYN:
            self._publish()

    def _reload(self) -> None:
        self._keys = set(self._device.active_keys())
        self._axes = {code: self._device.absinfo(code).value for code in self._ranges}
        self._publish()

    def _publish(self) -> None:
        held = self._keys & self._buttons.keys()
        for code in sorted(held ^ self._held):
            self._report(Press(self._buttons[code], code in held))
        self._held = held
        for push in (
            Push("stick", self._stick("stick")),
            Push("right stick", self._stick("right stick")),
            Push("dpad", self._arrows() or self._stick("dpad")),
        ):
            if push.at != self._sticks[push.stick]:
                self._sticks[push.stick] = push.at
                self._report(push)

    def _arrows(self) -> Vector | None:
        ways = [DIRECTIONS[way] for way, codes in self._arrow_codes.items() if self._keys & codes]
        return (sum(x for x, _ in ways), sum(y for _, y in ways)) if ways else None

    def _stick(self, name: str) -> Vector:
        x, y = map(self._axis, AXES[name])
        return (x, y) if math.hypot(x, y) > DEAD_ZONE else CENTRE

    def _axis(self, code: int) -> float:
        info = self._ranges.get(code)
        if info is None or info.max <= info.min:
            return 0.0
        position: float = 2 * (self._axes[code] - info.min) / (info.max - info.min) - 1
        # Some pads have triggers on these axes, which rest at one end.
        if abs(position) < DEAD_ZONE:
            self._centred.add(code)
        # Round to a fiftieth, so that a digital stick's 127 out of 255 is exactly the centre.
        return max(-1.0, min(round(position * 50) / 50, 1.0)) if code in self._centred else 0.0


def _arrow_codes(codes: list[int]) -> dict[str, set[int]]:
    if sum(code in PAD_BUTTONS for code in codes) >= NAMED_BUTTONS:
        return {way: set(usual) for way, usual in ARROWS.items()}
    return {way: {*usual, XBOX_ARROWS[way]} for way, usual in ARROWS.items()}


def _button_names(codes: set[int]) -> dict[int, str]:
    """The name of each button by its code, with those that are easiest to reach first."""
    known = load_evdev().ecodes.keys
    names = {code: name for code, name in FIRST_BUTTONS.items() if code in codes}
    for code in sorted(codes.difference(names)):
        name = known.get(code, f"BTN_{code}")
        names[code] = (name if isinstance(name, str) else name[-1]).partition("_")[2].lower()
    return names
