"""Drives a WS281x strip through the kernel's SPI device. A Raspberry Pi 5 has no other way."""

import struct
import sys
import time

import numpy as np

from wallcade_node import machine
from wallcade_node.outputs.colors import in_order
from wallcade_node.outputs.interface import Pixels
from wallcade_shared.mistakes import Mistake

DEVICE = "/dev/spidev0.0"
SET_MODE, SET_SPEED = 0x40016B01, 0x40046B04  # SPI_IOC_WR_MODE, SPI_IOC_WR_MAX_SPEED_HZ
# Four SPI bits make one of the strip's. Each byte ends low, so a pause between bytes is harmless.
SPEED_HZ = 3_200_000
BYTES_PER_COLOR = 4
TWO_BITS = np.array([0b1000_1000, 0b1000_1110, 0b1110_1000, 0b1110_1110], np.uint8)
WAVEFORMS = TWO_BITS[np.arange(256)[:, None] >> np.array([6, 4, 2, 0]) & 3]
LEAD_IN = bytes(1)  # the line may be high before a transfer
LATCH_S = 300e-6


class SpiStrip:
    def __init__(self, color_order: str) -> None:
        self._order = color_order
        try:
            self._device = machine.path(DEVICE).open("r+b", buffering=0)
        except OSError as error:
            raise Mistake(
                f"{DEVICE}: {error.strerror}. Switch SPI on with raspi-config, "
                "and add this user to the group spi."
            ) from error
        if sys.platform == "linux":
            import fcntl

            fcntl.ioctl(self._device, SET_MODE, bytes(1))
            fcntl.ioctl(self._device, SET_SPEED, struct.pack("I", SPEED_HZ))

    def show(self, pixels: Pixels) -> None:
        # One write, because a pause between two would latch half a frame. It releases the GIL.
        waveform = WAVEFORMS.take(in_order(pixels, self._order), axis=0)
        self._device.write(LEAD_IN + waveform.tobytes())
        time.sleep(LATCH_S)

    def close(self) -> None:
        self._device.close()
