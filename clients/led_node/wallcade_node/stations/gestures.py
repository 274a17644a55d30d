"""What a station's hardware reports, whatever kind of hardware it is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Vector = tuple[float, float]
CENTRE: Vector = (0.0, 0.0)
DIRECTIONS: dict[str, Vector] = {  # clockwise, with y down
    "up": (0.0, -1.0),
    "right": (1.0, 0.0),
    "down": (0.0, 1.0),
    "left": (-1.0, 0.0),
}


@dataclass(frozen=True)
class Turn:
    clicks: int  # clockwise


@dataclass(frozen=True)
class Press:
    button: str
    down: bool


@dataclass(frozen=True)
class Push:
    stick: Literal["stick", "dpad", "right stick"]
    at: Vector


@dataclass(frozen=True)
class Plug:
    """A pad with these buttons was plugged in. With no buttons, it was unplugged."""

    buttons: tuple[str, ...]


Gesture = Turn | Press | Push | Plug
OnGesture = Callable[[Gesture], None]
