"""What Art-Net and sACN share: pixels cut into numbered DMX universes."""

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
    count = len(universes.numbers)
    text = f"{count} universes are more than some receivers take (WLED: 9 to 20)."
    problem = Problem(text, 'If part of the wall stays dark or lags, use type = "ddp".')
    return Requirements(problems=(problem,) if count > WLED_UNIVERSES else ())


class Universes:
    def __init__(self, settings: DmxSettings, leds: int) -> None:
        self._order = settings.color_order
        self._channels = settings._channels()
        self.numbers = settings._universes(leds)
        self._last = settings._LAST_UNIVERSE

    @property
    def overrun(self) -> Problem | None:
        if self.numbers.stop - 1 <= self._last:
            return None
        text = f"its {len(self.numbers)} universes would run past the last, {self._last}."
        return Problem(text, "Lower `start_universe`, or give `width` and `height`.", harmful=True)

    def check(self) -> None:
        if self.overrun:
            raise Mistake(str(self.overrun))

    def split(self, pixels: Pixels) -> list[tuple[int, bytes]]:
        data, size = in_order(pixels, self._order).tobytes(), self._channels
        return [(number, data[n * size : (n + 1) * size]) for n, number in enumerate(self.numbers)]
