"""Sends pixels by sACN (E1.31)."""

import socket
import struct
import uuid
from contextlib import closing

from wallcade_node.outputs.dmx import Universes, Update, dmx_requirements
from wallcade_node.outputs.interface import Output, Pixels
from wallcade_node.outputs.network import MulticastSender, UdpSender
from wallcade_shared.outputs import SacnSettings, is_multicast

SOURCE_NAME = b"Wallcade"
PREAMBLE = b"\x00\x10\x00\x00ASC-E1.17\0\0\0"
# Each layer opens with FLAGS plus its length to the end of the packet, and then its vector.
FLAGS = 0x7000
ROOT = struct.Struct(">HI16s")  # source id
FRAMING = struct.Struct(">HI64sBHBBH")  # name, priority, sync universe, sequence, options, universe
VALUES = struct.Struct(">HBBHHHx")  # address type, first address, step, count, start code 0
SYNC = struct.Struct(">HIBHxx")  # sequence, sync universe
ROOT_DATA, ROOT_EXTENDED, FRAMING_DATA, FRAMING_SYNC, SET_PROPERTY = 4, 8, 2, 1, 2
BYTE_ADDRESSES = 0xA1
TERMINATED = 0x40
TERMINATION_PACKETS = 3


class Sacn(Output):
    Settings = SacnSettings
    _requirements = staticmethod(dmx_requirements)

    def __init__(self, settings: SacnSettings, shape: tuple[int, ...]) -> None:
        self._universes = Universes(settings, shape[0])
        self._universes.check()
        self._priority = settings.priority
        self._sync_universe = settings.start_universe if settings.sync else 0
        # The source id must survive a restart, or a receiver would see two sources competing.
        # For the same reason, outputs that share a universe have the same id.
        name = f"wallcade://{socket.gethostname()}/{settings.host.lower()}"
        self._source_id = uuid.uuid5(uuid.NAMESPACE_URL, name).bytes
        self._has_sent = False
        self._sender = (
            MulticastSender(settings.port, settings.interface)
            if is_multicast(settings)
            else UdpSender(settings)
        )

    def show(self, pixels: Pixels) -> None:
        with self._universes.write(pixels) as updates:
            packets = self._packets(updates, options=0)
            if self._sync_universe:
                sequence = updates[0].serial % 256
                sync = SYNC.pack(FLAGS | SYNC.size, FRAMING_SYNC, sequence, self._sync_universe)
                packets.append((self._sync_universe, self._rooted(ROOT_EXTENDED, sync)))
            self._send(packets)
        self._has_sent = True

    def _delivery_problem(self) -> str | None:
        return self._sender.delivery_problem() if isinstance(self._sender, UdpSender) else None

    def close(self) -> None:
        # The packets that end the stream carry zeros, because WLED shows even those.
        dark = self._universes.leave()
        with closing(self._sender):
            for _ in range(TERMINATION_PACKETS if self._has_sent else 0):
                dark = [update._replace(serial=update.serial + 1) for update in dark]
                self._send(self._packets(dark, TERMINATED))

    def _send(self, packets: list[tuple[int, bytes]]) -> None:
        if isinstance(self._sender, MulticastSender):
            for universe, packet in packets:
                self._sender.send(f"239.255.{universe >> 8}.{universe & 255}", packet)
        else:
            self._sender.send([packet for _, packet in packets])

    def _packets(self, updates: list[Update], options: int) -> list[tuple[int, bytes]]:
        """Each universe's number, with its packet."""
        packets = []
        for universe, serial, data in updates:
            source = (SOURCE_NAME, self._priority, self._sync_universe, serial % 256, options)
            length = VALUES.size + len(data)
            values = VALUES.pack(FLAGS | length, SET_PROPERTY, BYTE_ADDRESSES, 0, 1, len(data) + 1)
            framing = FRAMING.pack(FLAGS | (FRAMING.size + length), FRAMING_DATA, *source, universe)
            packets.append((universe, self._rooted(ROOT_DATA, framing + values + data)))
        return packets

    def _rooted(self, vector: int, body: bytes) -> bytes:
        return PREAMBLE + ROOT.pack(FLAGS | (ROOT.size + len(body)), vector, self._source_id) + body
