"""Lets the terminal's keyboard stand in for the pins of the stations' knobs and buttons.

A terminal does not report key releases. So a small letter taps its button, and a capital holds it
down until the capital is typed again.
"""

import asyncio
import logging
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from wallcade_node.stations.gestures import DIRECTIONS, OnGesture, Press, Turn
from wallcade_node.stations.settings import StationSettings
from wallcade_shared.mistakes import Mistake

TAP_S = 0.12  # longer than the gaps in a key's auto-repeat, and shorter than a long press
STDIN = 0
LETTERS = "asdfghjklqwertyuiopzxcvbnm"
ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
CLICKS = {"left": -1, "right": 1}
# An arrow is an escape sequence, which ssh may deliver in pieces.
KEY = re.compile(
    r"(?P<unfinished>\x1b([\[O][\d;]{0,8})?\Z)|\x1b[\[O][\d;]*(?P<final>.)|.", re.DOTALL
)

log = logging.getLogger(__name__)


class KeyboardStation:
    """Turns keys into the gestures that one station's pins would give."""

    def __init__(self, settings: StationSettings, report: OnGesture) -> None:
        self._settings = settings
        self._report = report
        self._letters = dict(zip(LETTERS, settings.buttons, strict=False))
        self._buttons = self._letters | {way: way for way in DIRECTIONS if way in settings.buttons}
        if actions := [name for name in settings.buttons if name not in DIRECTIONS]:
            self._buttons[" "] = actions[0]
        self._down: dict[str, asyncio.TimerHandle | None] = {}  # release timers; None if held

    def __str__(self) -> str:
        keys = ["left and right turn the knob"] if self._settings.knob else []
        keys += [f"{letter} is {button}" for letter, button in self._letters.items()]
        return f"seat {self._settings.seat}: {', '.join(keys)}"

    def on_key(self, key: str) -> None:
        if key in CLICKS and self._settings.knob:
            self._report(Turn(CLICKS[key]))
        elif button := self._buttons.get(key.lower()):
            if not key.isupper():
                self._press(
                    button, asyncio.get_running_loop().call_later(TAP_S, self._lift, button)
                )
            elif button in self._down and self._down[button] is None:
                self._lift(button)
            else:
                self._press(button, None)

    def _press(self, button: str, release: asyncio.TimerHandle | None) -> None:
        if button not in self._down:
            self._report(Press(button, True))
        elif earlier := self._down[button]:
            earlier.cancel()
        self._down[button] = release

    def _lift(self, button: str) -> None:
        del self._down[button]
        self._report(Press(button, False))


async def watch_keyboard(stations: Sequence[KeyboardStation]) -> None:
    """Give the keys to one station at a time, until cancelled."""
    if not stations:
        raise Mistake("--keyboard: give a [[station]] in the config a `knob` or `buttons`.")
    turn = 0
    with _keys_as_typed() as keys:
        log.info(
            "Keys for %s. A capital letter holds its button down, and Tab goes to the next seat.",
            stations[0],
        )
        while True:
            if (key := await keys.get()) == "\t":
                turn = (turn + 1) % len(stations)
                log.info("Keys for %s.", stations[turn])
            else:
                stations[turn].on_key(key)


@contextmanager
def _keys_as_typed() -> Iterator[asyncio.Queue[str]]:
    """A queue of typed characters, with no echo and no wait for Enter.

    Arrows arrive as "up" and so on.
    """
    if sys.platform == "win32" or not os.isatty(STDIN):
        raise Mistake("--keyboard needs a terminal as standard input, on Linux or macOS.")
    import termios
    import tty

    loop, keys, unfinished = asyncio.get_running_loop(), asyncio.Queue[str](), ""

    def read() -> None:
        nonlocal unfinished
        if not (typed := os.read(STDIN, 1024)):
            loop.remove_reader(STDIN)  # the terminal has hung up
        for key in KEY.finditer(unfinished + typed.decode("latin-1")):
            unfinished = key["unfinished"] or ""
            keys.put_nowait(ARROWS.get(key["final"], key[0]))

    modes = termios.tcgetattr(STDIN)
    tty.setcbreak(STDIN)
    loop.add_reader(STDIN, read)
    try:
        yield keys
    finally:
        loop.remove_reader(STDIN)
        with suppress(termios.error):
            termios.tcsetattr(STDIN, termios.TCSAFLUSH, modes)
