"""Sends pixels by Art-Net."""

import struct

from wallcade_node.outputs.dmx import Universes, dmx_requirements
from wallcade_node.outputs.interface import Output, Pixels
from wallcade_node.outputs.network import UdpSender
from wallcade_shared.outputs import ArtNetSettings

ART_DMX = b"Art-Net\0\x00\x50\x00\x0e"  # name, opcode, protocol version 14
ART_SYNC = b"Art-Net\0\x00\x52\x00\x0e\x00\x00"
ADDRESS = struct.Struct("<BxH")  # sequence, universe; the length after them is big-endian


class ArtNet(Output):
    Settings = ArtNetSettings
    _requirements = staticmethod(dmx_requirements)

    def __init__(self, settings: ArtNetSettings, shape: tuple[int, ...]) -> None:
        self._universes = Universes(settings, shape[0])
        self._universes.check()
        self._ending = [ART_SYNC] if settings.sync else []
        self._sender = UdpSender(settings)

    def show(self, pixels: Pixels) -> None:
        packets = []
        with self._universes.write(pixels) as updates:
            for universe, serial, data in updates:
                even = data + bytes(len(data) % 2)
                address = ADDRESS.pack((serial - 1) % 255 + 1, universe)  # 0 is "not numbered"
                packets.append(ART_DMX + address + len(even).to_bytes(2) + even)
            self._sender.send(packets + self._ending)

    def _delivery_problem(self) -> str | None:
        return self._sender.delivery_problem()

    def close(self) -> None:
        self._universes.leave()
        self._sender.close()
