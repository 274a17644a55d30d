"""Drives WS2811, WS2812 and SK6812 strips from a Raspberry Pi's own pins."""

from collections.abc import Iterator

from wallcade_node import machine
from wallcade_node.outputs import spi_strip
from wallcade_node.outputs.dma_strip import LATCH_US, LED_S, NEEDS_ROOT, SPI_PIN, DmaStrip
from wallcade_node.outputs.interface import Output, Pixels
from wallcade_node.outputs.requirements import Problem, Requirements, analogue_audio_problem
from wallcade_node.outputs.spi_strip import SpiStrip
from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import Ws281xSettings

PCM_PIN = 21
SPI_PINS = (7, 8, 9, 10, 11)  # the kernel claims all of SPI0
PI_4_WIDE_DMA = range(11, 15)  # "DMA4" engines, whose registers rpi_ws281x does not know
NEW_IO_GENERATION = 5  # from this Pi on, the pins are on a chip that rpi_ws281x cannot drive
LIBRARY_SPI_BYTES_PER_LED, LIBRARY_SPI_LATCH_BYTES = 12, 28
STEADY_CORE_CLOCKS = {3: ["core_freq=250"], 4: ["core_freq=500", "core_freq_min=500"]}


class Ws281x(Output):
    Settings = Ws281xSettings

    @staticmethod
    def _requirements(settings: Ws281xSettings, leds: int) -> Requirements:
        counts = settings._counts(leds)
        led_s = len(settings.color_order) * 10e-6 if _has_new_io() else LED_S
        max_fps = 1 / (max(counts.values()) * led_s + LATCH_US / 1e6)
        problems = tuple(_problems(settings, leds))
        if settings.pin == SPI_PIN:
            return Requirements(frozenset(SPI_PINS), frozenset(), max_fps, problems)
        parts = {f"DMA {settings.dma}"} | (set() if settings.pin == PCM_PIN else {"PWM"})
        return Requirements(frozenset(counts), frozenset(parts), max_fps, problems)

    def __init__(self, settings: Ws281xSettings, shape: tuple[int, ...]) -> None:
        # Asked again here, because an output that follows the wall's size may have grown.
        for problem in _problems(settings, shape[0]):
            if problem.harmful:
                raise Mistake(str(problem))
        counts = settings._counts(shape[0])
        if min(counts.values()) < 1:
            raise Mistake(f"of {shape[0]} LEDs, none is left for `second_pin`. Lower `split`.")
        self._strip = (
            SpiStrip(settings.color_order)
            if _has_new_io()
            else DmaStrip(counts, settings.color_order, settings.dma)
        )

    def show(self, pixels: Pixels) -> None:
        self._strip.show(pixels)

    def close(self) -> None:
        self._strip.close()


def _has_new_io() -> bool:
    return (machine.pi_generation() or 0) >= NEW_IO_GENERATION


def _problems(settings: Ws281xSettings, leds: int) -> Iterator[Problem]:
    if machine.pi_generation() is None:
        mend = 'Run the node on a Pi, or send to a WLED controller with type = "ddp".'
        yield Problem("This is not a Raspberry Pi.", mend)
    elif settings.pin == SPI_PIN:
        yield from _spi_problems(settings, leds)
    elif _has_new_io():
        mend = "Wire the strip to GPIO 10 (header pin 19), and set pin = 10."
        yield Problem("A Raspberry Pi 5 drives a strip by SPI only.", mend, harmful=True)
    else:
        if machine.pi_generation() == 4 and settings.dma in PI_4_WIDE_DMA:
            text = f"On a Raspberry Pi 4, DMA {settings.dma} cannot drive a strip."
            yield Problem(text, "Use dma = 10, and dma = 9 for a second strip.", harmful=True)
        if settings.pin != PCM_PIN:
            effect = "and with it a strip on PWM flashes at random, past any limit on current"
            yield from analogue_audio_problem(effect, "move the strip to pin = 21 or pin = 10")
        elif machine.has_module("snd_soc_bcm2835_i2s"):
            yield Problem("An I2S sound board would share PCM with the strip.", "Use pin = 10.")
        if not machine.is_root():
            yield Problem(f"GPIO {settings.pin} needs root.", NEEDS_ROOT)


def _spi_problems(settings: Ws281xSettings, leds: int) -> Iterator[Problem]:
    config = machine.boot_file("config.txt")
    if not machine.path(spi_strip.DEVICE).exists():
        yield Problem("SPI is switched off.", f"Add dtparam=spi=on to {config} and reboot.")
    elif not machine.can_use(spi_strip.DEVICE):
        mend = "Run `sudo usermod -aG spi,gpio $USER` and log in again."
        yield Problem(f"This user may not use {spi_strip.DEVICE}.", mend)
    if _has_new_io():
        size = leds * len(settings.color_order) * spi_strip.BYTES_PER_COLOR + len(spi_strip.LEAD_IN)
    else:
        size = leds * LIBRARY_SPI_BYTES_PER_LED + LIBRARY_SPI_LATCH_BYTES
    if size > machine.spi_buffer_bytes():
        enough = max(65536, 1 << size.bit_length())
        yield Problem(
            f"{leds} LEDs need an SPI buffer of {size} bytes, but it has only "
            f"{machine.spi_buffer_bytes()}.",
            f"Add spidev.bufsiz={enough} to {machine.boot_file('cmdline.txt')} and reboot.",
            # Without a size of its own, the count is a guess until a server has answered.
            harmful=settings._size() is not None,
        )
    lines = STEADY_CORE_CLOCKS.get(machine.pi_generation() or 0, [])
    if not all(map(machine.boots_with, lines)):
        text = "The core clock varies, which upsets the timing of a strip on SPI."
        yield Problem(text, f"Add {' and '.join(lines)} to {config} and reboot.")
