"""Tells outputs apart by the LEDs that they reach."""

from ipaddress import ip_address
from typing import NamedTuple

from wallcade_shared.outputs import (
    DDP_PORT,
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
ALL_OPC_CHANNELS = range(256)  # which is what channel 0 means


class Receiver(NamedTuple):
    """A device, and the channels or universes of it that an output takes."""

    device: tuple[object, ...]
    channels: range = range(1)
    key: str = "host"  # the one to change in order to reach other LEDs

    def shares_leds(self, other: "Receiver") -> bool:
        ours, theirs = self.channels, other.channels
        return self.device == other.device and ours.start < theirs.stop and theirs.start < ours.stop


def receiver(node: str, output: OutputTable, leds: int) -> Receiver:
    match output:
        case WledSettings():
            return Receiver((_machine(node, output.address()[0]), DDP_PORT))
        case NetworkSettings():
            device = (_machine(node, output.host), output.port)
            if isinstance(output, DmxSettings):
                return Receiver(device, output._universes(leds), "start_universe")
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


def _machine(node: str, host: str) -> object:
    """The same for every spelling of one address. Each node has a loopback of its own."""
    name = host.lower().rstrip(".")
    try:
        address = ip_address("127.0.0.1" if name == "localhost" else name)
    except ValueError:
        return name
    address = getattr(address, "ipv4_mapped", None) or address
    return (node, address) if address.is_loopback else address
