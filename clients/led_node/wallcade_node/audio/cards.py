"""Lists Linux's sound cards, and chooses the one to play on.

Only /proc is read. miniaudio's own list opens every device, which fails on an HDMI port with no
screen, and merely opening the headphone jack can upset a strip until a reboot.
"""

import re
from dataclasses import dataclass

from wallcade_node import machine

SYSTEM_DEFAULT = "default"
CARD_LINE = re.compile(r"^ ?(\d+) \[(\S+) *\]: (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Card:
    id: str  # unlike its number, the same at each boot
    description: str

    def __str__(self) -> str:
        return f"`{self.id}` ({self.description})"

    def is_called(self, text: str) -> bool:
        return any(text.casefold() in name.casefold() for name in (self.id, self.description))


def list_cards() -> list[Card]:
    """The cards that can play sound, in the system's order. This leaves out webcams."""
    return [
        Card(card_id, description)
        for number, card_id, description in CARD_LINE.findall(machine.read("/proc/asound/cards"))
        if any(machine.path(f"/proc/asound/card{number}").glob("pcm*p"))
    ]


def choose_card(wanted: str | None) -> Card | None:
    """The card for the key `sound_card`, or None for the system's default device.

    Raises LookupError if the card that is asked for is not there.
    """
    if wanted == SYSTEM_DEFAULT:
        return None
    cards = list_cards()
    if wanted is None:
        return _instead_of_hdmi(cards)
    # An exact id beats a partial match, because two cards of one make are Device and Device_1.
    if named := [c for c in cards if c.id == wanted] or [c for c in cards if c.is_called(wanted)]:
        return named[0]
    raise LookupError(f"No sound card has `{wanted}` in its name.")


def _instead_of_hdmi(cards: list[Card]) -> Card | None:
    """A USB card or a HAT, if there is one. With its jack off, a Pi would default to HDMI."""
    if not machine.pi_generation() or machine.path("/etc/asound.conf").exists():
        return None
    if not (cards and cards[0].is_called("hdmi")):
        return None
    return next((c for c in cards if not (c.is_called("hdmi") or c.is_called("bcm2835"))), None)
