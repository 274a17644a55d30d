"""The keys of a `[[station]]` table."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta, field

from wallcade_shared.config import Section

MAX_RING_LEDS = 120

Gpio = Annotated[int, Meta(ge=0, le=27)]
RingLeds = Annotated[int, Meta(ge=1, le=MAX_RING_LEDS)]


class ButtonSettings(Section, frozen=True, kw_only=True):
    pin: Gpio
    debounce_ms: Annotated[float, Meta(ge=0, le=500)] = 10
    pull: Literal["up", "down"] = "up"


class RingSettings(Section, frozen=True, kw_only=True):
    leds: RingLeds
    top: Annotated[int, Meta(ge=0)] = 0  # the LED at twelve o'clock
    clockwise: bool = True

    def __post_init__(self) -> None:
        if self.top >= self.leds:
            raise ValueError(f"`top` must be one of the ring's LEDs, from 0 to {self.leds - 1}")


class StationSettings(Section, frozen=True, kw_only=True):
    seat: Annotated[int, Meta(ge=0, le=255)]
    knob: tuple[Gpio, Gpio] | None = None
    edges_per_click: Literal[2, 4] = 4
    buttons: dict[str, Gpio | ButtonSettings] = field(default_factory=dict)
    pad: bool | Annotated[str, Meta(min_length=1)] = False
    sensitivity: Annotated[float, Meta(ge=0.01, le=10)] = 1.0
    invert: frozenset[Literal["knob", "x", "y"]] = frozenset()
    remap: dict[str, str] = field(default_factory=dict)  # a game's control, to one of our buttons
    ring: RingLeds | RingSettings | None = None

    def __post_init__(self) -> None:
        if not (self.knob or self.buttons or self.pad):
            raise ValueError("give the station a `knob`, `buttons` or a `pad`")
        # A pad's buttons are not known until it is plugged in.
        if not self.pad and (unknown := set(self.remap.values()) - set(self.buttons)):
            raise ValueError(
                f"`remap` names the button `{min(unknown)}`, which is not in `buttons`. "
                'Write remap = { control = "button" }'
            )

    @property
    def wired_buttons(self) -> dict[str, ButtonSettings]:
        return {
            name: ButtonSettings(pin=button) if isinstance(button, int) else button
            for name, button in self.buttons.items()
        }

    @property
    def wired_ring(self) -> RingSettings | None:
        return RingSettings(leds=self.ring) if isinstance(self.ring, int) else self.ring

    @property
    def pins(self) -> list[tuple[int, str]]:
        """Each GPIO that the station uses, with the key that gives it."""
        knob = [(pin, "knob") for pin in self.knob or ()]
        return knob + [(b.pin, f"buttons.{name}") for name, b in self.wired_buttons.items()]


@dataclass(frozen=True)
class StationConfig:
    """A station's settings, with the name by which messages call it."""

    name: str  # for messages
    settings: StationSettings
