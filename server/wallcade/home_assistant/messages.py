"""Home Assistant's part of the owner's state. It says nothing of the broker's address."""

from typing import Literal

from msgspec import Struct

BrokerStatus = Literal["off", "connecting", "connected"]


class HomeAssistantState(Struct):
    broker: BrokerStatus
