"""Sends pixels by DDP, which WLED and FPP accept."""

import struct

from wallcade_node.outputs.colors import in_order
from wallcade_node.outputs.interface import Output, Pixels
from wallcade_node.outputs.network import UdpSender
from wallcade_shared.outputs import DdpSettings

HEADER = struct.Struct(">BBBBIH")  # flags, sequence, data type, destination, offset, length
VERSION_1 = 0x40
PUSH = 0x01
NO_SEQUENCE = 0  # FPP counts packets and WLED counts frames; both accept "not numbered"
RGB8, RGBW8 = 0x0B, 0x1B
DISPLAY = 1
MAX_DATA_BYTES = 1440  # whole pixels: 480 RGB or 360 RGBW


class Ddp(Output):
    Settings = DdpSettings

    def __init__(self, settings: DdpSettings, shape: tuple[int, ...]) -> None:
        self._order = settings.color_order
        self._type = RGBW8 if "W" in self._order else RGB8
        self._start = settings.start_channel - 1
        self._sender = UdpSender(settings)

    def show(self, pixels: Pixels) -> None:
        data = in_order(pixels, self._order).tobytes()
        packets = []
        for offset in range(0, len(data), MAX_DATA_BYTES):
            part = data[offset : offset + MAX_DATA_BYTES]
            flags = VERSION_1 | (PUSH if offset + len(part) == len(data) else 0)
            at = self._start + offset
            header = HEADER.pack(flags, NO_SEQUENCE, self._type, DISPLAY, at, len(part))
            packets.append(header + part)
        self._sender.send(packets)

    def _delivery_problem(self) -> str | None:
        return self._sender.delivery_problem()

    def close(self) -> None:
        self._sender.close()
