"""Drives WS281x strips through rpi_ws281x, on a Raspberry Pi up to the 4.

This uses the package's C extension and not its PixelStrip, whose exit hook crashes the process
after a failed start, and which cannot drive both PWM channels.
"""

import ctypes
import time
from functools import cache
from typing import Any

import numpy as np

from wallcade_node import machine
from wallcade_node.outputs.colors import in_order
from wallcade_node.outputs.interface import Pixels
from wallcade_shared.mistakes import Mistake

SPI_PIN = 10
SECOND_CHANNEL_PINS = (13, 19)
LED_S = 40e-6  # the library clocks out four colours for each LED, even on an RGB strip
LATCH_US = 300

NEEDS_ROOT = "Run the node as root, or use pin = 10 (SPI)."
UNKNOWN_BOARD = -3
MENDS = {
    -5: NEEDS_ROOT,
    -9: NEEDS_ROOT,
    -11: "This board cannot drive LEDs from that `pin`. Try pin = 18.",
    -13: "Switch SPI on with raspi-config, and give this user access to /dev/spidev0.0.",
    -14: "Add spidev.bufsiz=65536 to /boot/firmware/cmdline.txt and reboot.",
}


class DmaStrip:
    def __init__(self, counts: dict[int, int], color_order: str, dma: int) -> None:
        """`counts` has the number of LEDs on each pin, in the order of the pixels."""
        self._ws = ws = _extension()
        # On SPI, a render returns when the transfer is over. Otherwise it has only begun, and
        # another frame would overwrite its buffer.
        sending_s = 0 if SPI_PIN in counts else max(counts.values()) * LED_S
        self._rest_s = sending_s + LATCH_US / 1e6
        # A word is 0xWWRRGGBB whatever the strip's order, which the library applies.
        has_white = "W" in color_order
        self._word_bytes = "BGRW" if has_white else "BGR"
        strip_type = getattr(ws, f"{'SK6812' if has_white else 'WS2811'}_STRIP_{color_order}")
        self._strip = ws.new_ws2811_t()
        ws.ws2811_t_freq_set(self._strip, ws.WS2811_TARGET_FREQ)
        ws.ws2811_t_dmanum_set(self._strip, dma)
        channels = []
        for pin, count in counts.items():
            channel = ws.ws2811_channel_get(self._strip, int(pin in SECOND_CHANNEL_PINS))
            ws.ws2811_channel_t_gpionum_set(channel, pin)
            ws.ws2811_channel_t_count_set(channel, count)
            ws.ws2811_channel_t_brightness_set(channel, 255)
            ws.ws2811_channel_t_strip_type_set(channel, strip_type)
            channels.append((channel, count))
        if code := ws.ws2811_init(self._strip):
            ws.delete_ws2811_t(self._strip)
            raise Mistake(self._explain("the strip did not start", code))
        self._buffers = [self._buffer(*each) for each in channels]

    def show(self, pixels: Pixels) -> None:
        rest = in_order(pixels, self._word_bytes)
        for buffer in self._buffers:
            buffer[:, : rest.shape[1]], rest = rest[: len(buffer)], rest[len(buffer) :]
        if code := _library().ws2811_render(ctypes.c_void_p(int(self._strip))):
            raise Mistake(self._explain("the strip did not accept a frame", code))
        # The library would time its own wait from the last render of any strip in the process.
        self._ws.ws2811_t_render_wait_time_set(self._strip, 0)
        time.sleep(self._rest_s)

    def close(self) -> None:
        self._ws.ws2811_fini(self._strip)
        self._ws.delete_ws2811_t(self._strip)

    def _buffer(self, channel: Any, count: int) -> Pixels:
        """The library's own little-endian words, as four bytes for each LED."""
        address = int(self._ws.ws2811_channel_t_leds_get(channel))
        return np.ctypeslib.as_array((ctypes.c_uint8 * 4 * count).from_address(address))

    def _explain(self, what: str, code: int) -> str:
        reason = self._ws.ws2811_get_return_t_str(code)
        mend = _unknown_board_mend() if code == UNKNOWN_BOARD else MENDS.get(code, "")
        return f"{what}: {reason} (code {code}). {mend}".strip()


def _unknown_board_mend() -> str:
    use_wled = 'send to a WLED controller with type = "ddp".'
    if machine.pi_generation() is None:
        return f"rpi_ws281x needs a Raspberry Pi. On any other machine, {use_wled}"
    return (
        f"This {machine.board()} has revision {machine.board_revision()}, which is not in "
        "rpi_ws281x's list of boards. Add it to lib/rpihw.c in that package's source, as a copy "
        f"of the entry for the same model, and install that; or {use_wled}"
    )


def _extension() -> Any:
    try:
        import _rpi_ws281x
    except ImportError as error:
        raise Mistake(
            "rpi_ws281x is missing. On the Pi, run `sudo apt install build-essential python3-dev`, "
            f"and then `{machine.PIP} install rpi_ws281x`."
        ) from error
    return _rpi_ws281x


@cache
def _library() -> ctypes.CDLL:
    """The extension, loaded through ctypes.

    Its calls then release the GIL, so sound keeps playing.
    """
    return ctypes.CDLL(_extension().__file__)
