"""A picture's RGB bytes as packets, shaped as the usual senders shape them."""

import struct

from sacn.messages.data_packet import DataPacket
from sacn.messages.sync_packet import SyncPacket

DDP_CHANNELS = 1440
ART_SYNC = b"Art-Net\0\x00\x52\x00\x0e\x00\x00"
CID = tuple(range(16))


def parts(pixels, size):
    return [pixels[at : at + size] for at in range(0, len(pixels), size)]


def ddp(offset, values, flags=0x40, kind=1, destination=1):
    return struct.pack(">BBBBIH", flags, 1, kind, destination, offset, len(values)) + values


def xlights_ddp(pixels, first_channel=0):
    """Offsets are those of the whole show, and the push is a packet of its own."""
    chunks = enumerate(parts(pixels, DDP_CHANNELS))
    data = [ddp(first_channel + index * DDP_CHANNELS, part) for index, part in chunks]
    return [*data, ddp(0, b"", flags=0x41, kind=0)]


def ledfx_ddp(pixels):
    """480 pixels a packet, with the push on the last."""
    chunks = parts(pixels, DDP_CHANNELS)
    return [
        ddp(index * DDP_CHANNELS, part, flags=0x40 | (index == len(chunks) - 1), kind=0x0B)
        for index, part in enumerate(chunks)
    ]


def artnet(pixels, first=0, channels=510):
    """Every universe is padded to 512 channels."""
    head = b"Art-Net\0\x00\x50\x00\x0e\x00\x00"
    return [
        head + universe.to_bytes(2, "little") + (512).to_bytes(2) + part.ljust(512, b"\0")
        for universe, part in enumerate(parts(pixels, channels), first)
    ]


def sacn(pixels, first=1, channels=510, **options):
    """They are made by the `sacn` package, as LedFx's are."""
    return [
        bytes(DataPacket(CID, "test", universe, tuple(part), **options).getBytes())
        for universe, part in enumerate(parts(pixels, channels), first)
    ]


def sacn_sync():
    return bytes(SyncPacket(CID, 1).getBytes())
