"""What Art-Net and sACN share: pixels cut into numbered DMX universes."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from wallcade_node.outputs.colors import in_order
from wallcade_node.outputs.interface import Pixels
from wallcade_node.outputs.requirements import Problem, Requirements
from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import DmxSettings

WLED_UNIVERSES = 9  # on an ESP8266; an ESP32 takes 12


def dmx_requirements(settings: DmxSettings, leds: int) -> Requirements:
    universes = Universes(settings, leds)
    if universes.overrun:
        return Requirements(problems=(universes.overrun,))
    count = len(universes.channels)
    text = f"{count} universes are more than some receivers take (WLED: 9 to 20)."
    problem = Problem(text, 'If part of the wall stays dark or lags, use type = "ddp".')
    return Requirements(problems=(problem,) if count > WLED_UNIVERSES else ())


class Update(NamedTuple):
    """What one packet carries."""

    universe: int
    serial: int  # counts the packets of this universe, from 1
    data: bytes


@dataclass
class _Stream:
    data: bytearray = field(default_factory=bytearray)
    serial: int = 0
    writers: set["Universes"] = field(default_factory=set)


# A packet always begins at channel 1. So outputs that share a universe write into one copy of it,
# or each would blank the other's LEDs.
_streams: dict[tuple[object, ...], _Stream] = {}
_locks: dict[tuple[object, ...], threading.Lock] = {}  # one for each receiver


class Universes:
    """One output's part of the universes that go to a receiver."""

    def __init__(self, settings: DmxSettings, leds: int) -> None:
        self._order = settings.color_order
        self.channels = settings._universes(leds)
        self._last = settings._LAST_UNIVERSE
        interface = getattr(settings, "interface", None)
        self._receiver = (type(settings), settings.host.lower(), settings.port, interface)
        self._lock = _locks.setdefault(self._receiver, threading.Lock())

    @property
    def overrun(self) -> Problem | None:
        if max(self.channels) <= self._last:
            return None
        text = (
            f"its {len(self.channels)} universes would run past the last one, which is "
            f"{self._last}."
        )
        return Problem(text, "Lower `start_universe`, or give `width` and `height`.", harmful=True)

    def check(self) -> None:
        if self.overrun:
            raise Mistake(str(self.overrun))

    @contextmanager
    def write(self, pixels: Pixels) -> Iterator[list[Update]]:
        """Put the pixels in their channels, and give each whole universe that they are in.

        Send them inside the `with` block, or another output's newer packet could overtake them.
        """
        data, at, updates = in_order(pixels, self._order).tobytes(), 0, []
        with self._lock:
            for number, channels in self.channels.items():
                if (stream := _streams.get((self._receiver, number))) is None:
                    stream = _streams[self._receiver, number] = _Stream()
                if self not in stream.writers:
                    stream.writers.add(self)
                    stream.data = stream.data.ljust(channels.stop, b"\0")
                stream.data[channels.start : channels.stop] = data[at : (at := at + len(channels))]
                stream.serial += 1
                updates.append(Update(number, stream.serial, bytes(stream.data)))
            yield updates

    def leave(self) -> list[Update]:
        """Darken our channels. Returns the universes that no output writes to any longer."""
        ended = []
        with self._lock:
            for number, channels in self.channels.items():
                stream = _streams.get((self._receiver, number))
                if stream and self in stream.writers:
                    stream.writers.remove(self)
                    stream.data[channels.start : channels.stop] = bytes(len(channels))
                    if not stream.writers:
                        del _streams[self._receiver, number]
                        ended.append(Update(number, stream.serial, bytes(stream.data)))
        return ended
