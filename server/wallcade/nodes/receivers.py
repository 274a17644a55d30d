"""Tells outputs apart by the LEDs that they reach."""

from ipaddress import ip_address
from typing import NamedTuple

import numpy as np

from wallcade_shared.outputs import (
    DARK,
    DDP_PORT,
    UNIVERSE_CHANNELS,
    DdpSettings,
    DmxSettings,
    NetworkSettings,
    OpcSettings,
    OutputTable,
    WledSettings,
    Ws281xSettings,
)

KINDS = {
    "wled": "WLED",
    "ddp": "DDP",
    "artnet": "Art-Net",
    "sacn": "sACN",
    "opc": "OPC",
    "hub75": "HUB75 panels",
    "terminal": "Terminal",
}
ALL_OPC_CHANNELS = range(256)  # channel 0 means all of these
ALL_CHANNELS = range(2**32)


class Receiver(NamedTuple):
    """A device, and the channels of it that an output takes."""

    device: tuple[object, ...]
    channels: range = ALL_CHANNELS
    key: str = "host"  # the output's key that must change for it to reach other LEDs
    # A packet sets a whole universe, so only the outputs of one node can share one.
    universes: range = range(0)
    node: str = ""

    def shares_leds(self, other: "Receiver") -> bool:
        return self.device == other.device and _overlap(self.channels, other.channels)

    def contests_universe(self, other: "Receiver") -> bool:
        is_rival = self.device == other.device and self.node != other.node
        return is_rival and _overlap(self.universes, other.universes)


def receiver(node: str, output: OutputTable, leds: int) -> Receiver:
    match output:
        case WledSettings():
            return Receiver((_machine(node, output.address()[0]), DDP_PORT))
        case NetworkSettings():
            device = (_machine(node, output.host), output.port)
            leds = max(1, _on_wire(output, leds))
            if isinstance(output, DmxSettings):
                return _dmx_receiver(node, device, output, leds)
            if isinstance(output, DdpSettings):
                first = output.start_channel - 1
                channels = range(first, first + leds * len(output.color_order))
                return Receiver(device, channels, "start_channel" if first else "host")
            if isinstance(output, OpcSettings):
                one = range(output.channel, output.channel + 1)
                return Receiver(device, one if output.channel else ALL_OPC_CHANNELS, "channel")
            return Receiver(device)
        case Ws281xSettings():
            return Receiver((node, "pin", output.pin), key="pin")
        case _:
            return Receiver((node, type(output)), key="type")


def name_of(output: OutputTable) -> str:
    if isinstance(output, Ws281xSettings):
        return f"Strip on GPIO {output.pin}"
    kind = KINDS[str(output.__struct_config__.tag)]
    return f"{kind} {output.host}" if isinstance(output, WledSettings | NetworkSettings) else kind


def _on_wire(output: NetworkSettings, leds: int) -> int:
    """Count the LEDs that take channels: those of the grid or list, minus `holes`, plus `skip`."""
    if output.holes and output.width and output.height:
        is_hole = np.zeros((output.height, output.width), bool)
        for x, y, width, height in output.holes:
            is_hole[y : y + height, x : x + width] = True
        cells = np.array(output.wiring) if isinstance(output.wiring, tuple) else np.arange(leds)
        leds -= int(is_hole.ravel()[cells[cells != DARK]].sum())
    counted = 0  # where the skipped LEDs so far end, since ranges may overlap
    for first, last in sorted((n, n) if isinstance(n, int) else n for n in output.skip):
        if first < leds and last >= counted:
            leds, counted = leds + last + 1 - max(first, counted), last + 1
    return leds


def _dmx_receiver(
    node: str, device: tuple[object, ...], output: DmxSettings, leds: int
) -> Receiver:
    taken = output._universes(leds)
    first, last = output.start_universe, max(taken)
    channels = range(
        first * UNIVERSE_CHANNELS + taken[first].start, last * UNIVERSE_CHANNELS + taken[last].stop
    )
    key = "start_channel" if output.start_channel > 1 else "start_universe"
    return Receiver(device, channels, key, range(first, last + 1), node)


def _overlap(ours: range, theirs: range) -> bool:
    return max(ours.start, theirs.start) < min(ours.stop, theirs.stop)


def _machine(node: str, host: str) -> object:
    """Normalize a host, so that spellings of one address match. Loopback is per node."""
    name = host.lower().rstrip(".")
    try:
        address = ip_address("127.0.0.1" if name == "localhost" else name)
    except ValueError:
        return name
    address = getattr(address, "ipv4_mapped", None) or address
    return (node, address) if address.is_loopback else address
