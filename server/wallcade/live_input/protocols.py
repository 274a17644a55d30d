"""Reads packets of DDP, Art-Net and sACN into a `Stream`. Any other packet is ignored."""

import struct
from abc import ABC, abstractmethod

from wallcade.live_input.stream import Stream
from wallcade.settings.live_input import UNIVERSES, LiveInputSection
from wallcade_shared.outputs import DDP_PORT

USUAL_CHANNELS = 510  # of a universe: 170 whole pixels


class Decoder(ABC):
    usual_port: int
    timeout_s = 2.5  # of silence, after which a stream has stopped, as in sACN and WLED
    universes = range(0)

    def __init__(self, setting: LiveInputSection, channels: int) -> None:
        self.stream = Stream(channels, self.timeout_s)

    @abstractmethod
    def take(self, packet: bytes) -> None: ...

    def groups(self) -> list[str]:
        """Return the multicast addresses to which the stream may be sent."""
        return []


class Ddp(Decoder):
    """Decodes DDP. Every data type is read as RGB, as senders disagree on how to mark that."""

    usual_port = DDP_PORT
    HEADER = struct.Struct(">BxxBIH")  # flags, destination, offset, length
    VERSION_BITS, VERSION_1 = 0xC0, 0x40
    TIMECODE, STORAGE, REPLY, QUERY, PUSH = 0x10, 0x08, 0x04, 0x02, 0x01
    TIMECODE_BYTES = 4
    DISPLAYS = (0, 1, 255)  # unset, the default, and all; the others are for settings and status

    def __init__(self, setting: LiveInputSection, channels: int) -> None:
        super().__init__(setting, channels)
        self._lowest = self._highest = self._origin = 0  # offsets in this stream

    def take(self, packet: bytes) -> None:
        if len(packet) < self.HEADER.size:
            return
        flags, destination, offset, length = self.HEADER.unpack_from(packet)
        start = self.HEADER.size + self.TIMECODE_BYTES * bool(flags & self.TIMECODE)
        kind = flags & (self.VERSION_BITS | self.STORAGE | self.REPLY | self.QUERY)
        if kind != self.VERSION_1 or destination not in self.DISPLAYS:
            return
        if len(packet) < start + length:
            return
        if length:
            self._find_origin(offset, offset + length)
            self.stream.write(offset - self._origin, packet[start : start + length])
        if flags & self.PUSH:
            self.stream.sync()

    def _find_origin(self, start: int, end: int) -> None:
        """Work out at which offset the wall's first channel is.

        xLights counts offsets from the start of its whole show, and not from the start of this
        wall. So a stream that runs past the wall's last channel is assumed to begin at its lowest
        offset.
        """
        if not self.stream.is_open:
            self._lowest, self._highest, self._origin = start, end, 0
        self._lowest, self._highest = min(self._lowest, start), max(self._highest, end)
        origin = self._lowest if self._highest > self.stream.channels else 0
        if origin > self._origin:
            self.stream.shift(origin - self._origin)
        self._origin = origin


class DmxDecoder(Decoder):
    """The base for DMX protocols, where the channels continue from one universe to the next."""

    def __init__(self, setting: LiveInputSection, channels: int) -> None:
        super().__init__(setting, channels)
        self._channels = setting.channels_per_universe or USUAL_CHANNELS
        possible = UNIVERSES[setting.protocol]
        first = setting.start_universe or possible.start
        self.universes = range(first, min(first + -(-channels // self._channels), possible.stop))

    def _write(self, universe: int, values: bytes) -> None:
        offset = (universe - self.universes.start) * self._channels
        self.stream.write(offset, values[: self._channels])


class ArtNet(DmxDecoder):
    usual_port = 6454
    timeout_s = 4.5  # Art-Net lets a sender repeat a still picture only every 4 s
    DMX, SYNC = b"Art-Net\0\x00\x50", b"Art-Net\0\x00\x52"
    UNIVERSE, LENGTH, VALUES_AT = slice(14, 16), slice(16, 18), 18

    def take(self, packet: bytes) -> None:
        if packet.startswith(self.SYNC):
            self.stream.sync()
        elif packet.startswith(self.DMX):
            end = self.VALUES_AT + int.from_bytes(packet[self.LENGTH])
            if len(packet) >= end:
                universe = int.from_bytes(packet[self.UNIVERSE], "little")
                self._write(universe, packet[self.VALUES_AT : end])


class Sacn(DmxDecoder):
    usual_port = 5568
    PREAMBLE = b"\x00\x10\x00\x00ASC-E1.17\0\0\0"
    VECTORS = struct.Struct(">18xI18xI")  # of the root layer, and of the framing layer
    DATA, SYNC = (4, 2), (8, 1)
    HEADER = struct.Struct(">112xBH8xHB")  # options, universe, count with the start code, that code
    PREVIEW, TERMINATED = 0x80, 0x40

    def take(self, packet: bytes) -> None:
        if len(packet) < self.VECTORS.size or not packet.startswith(self.PREAMBLE):
            return
        vectors = self.VECTORS.unpack_from(packet)
        if vectors == self.SYNC:
            self.stream.sync()
        elif vectors == self.DATA and len(packet) >= self.HEADER.size:
            options, universe, count, start_code = self.HEADER.unpack_from(packet)
            end = self.HEADER.size + count - 1
            if universe not in self.universes or options & self.PREVIEW:
                return
            if options & self.TERMINATED:
                self.stream.end()
            elif start_code == 0 and len(packet) >= end:
                self._write(universe, packet[self.HEADER.size : end])

    def groups(self) -> list[str]:
        return [f"239.255.{universe >> 8}.{universe & 0xFF}" for universe in self.universes]


DECODERS: dict[str, type[Ddp | ArtNet | Sacn]] = {"ddp": Ddp, "artnet": ArtNet, "sacn": Sacn}
