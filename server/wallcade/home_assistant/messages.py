"""Home Assistant's part of the owner's state. It omits the broker's address, which is secret."""

from typing import Literal

from msgspec import Struct

BrokerStatus = Literal["off", "connecting", "connected"]


class HomeAssistantState(Struct):
    broker: BrokerStatus
