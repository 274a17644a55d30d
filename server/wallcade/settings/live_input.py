"""The setting `live_input`: whose pictures the idle wall shows, and by which protocol."""

from ipaddress import IPv4Address
from typing import Annotated, Literal

from msgspec import Meta

from wallcade_shared.config import BadKey, Section
from wallcade_shared.outputs import LAST_ARTNET_UNIVERSE, LAST_SACN_UNIVERSE, UNIVERSE_CHANNELS

UNIVERSES = {"artnet": range(LAST_ARTNET_UNIVERSE + 1), "sacn": range(1, LAST_SACN_UNIVERSE + 1)}


class LiveInputSection(Section, frozen=True, omit_defaults=True):
    """A key that is left out has the protocol's usual value."""

    protocol: Literal["ddp", "artnet", "sacn"]
    sender: Annotated[str, Meta(max_length=64)]
    port: Annotated[int, Meta(ge=1, le=65535)] | None = None
    start_universe: int | None = None
    channels_per_universe: Annotated[int, Meta(ge=1, le=UNIVERSE_CHANNELS)] | None = None

    def __post_init__(self) -> None:
        if not _is_one_machine(self.sender.strip()):
            raise BadKey("sender", "give the sender's own IPv4 address, such as 192.168.1.9")
        if (universes := UNIVERSES.get(self.protocol)) is None:
            for key in ("start_universe", "channels_per_universe"):
                if getattr(self, key) is not None:
                    raise BadKey(key, f"DDP has no universes, so leave out {key}")
        elif self.start_universe is not None and self.start_universe not in universes:
            reason = f"give a first universe from {universes[0]} to {universes[-1]}"
            raise BadKey("start_universe", reason)


def _is_one_machine(text: str) -> bool:
    try:
        address = IPv4Address(text)
    except ValueError:
        return False
    return not (address.is_unspecified or address.is_multicast or address.is_reserved)
