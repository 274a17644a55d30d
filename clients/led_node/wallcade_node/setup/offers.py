"""Lists the pins and sound cards that this machine offers to the set-up page."""

from wallcade_node import machine
from wallcade_node.audio.cards import list_cards
from wallcade_node.outputs.dma_strip import SPI_PIN
from wallcade_node.outputs.hub75 import Hub75
from wallcade_node.outputs.requirements import Requirements
from wallcade_node.outputs.ws281x import NEW_IO_GENERATION, Ws281x
from wallcade_shared.node_reports import Offers, SoundCard, StripPin
from wallcade_shared.outputs import Hub75Settings, Ws281xSettings

STRIPS = tuple(Ws281xSettings(pin=pin) for pin in (18, 21, 10, 12, 13, 19))  # the usual first


def find_offers() -> Offers:
    cards = tuple(SoundCard(card.id, card.description) for card in list_cards())
    if (generation := machine.pi_generation()) is None:
        return Offers(machine.board(), sound_cards=cards)
    pins = tuple(
        StripPin(strip.pin, _problem(Ws281x._requirements(strip, leds=1)))
        for strip in STRIPS
        if generation < NEW_IO_GENERATION or strip.pin == SPI_PIN
    )
    panels_problem = _problem(Hub75._requirements(Hub75Settings(), leds=1))
    return Offers(machine.board(), pins, True, panels_problem, cards)


def _problem(requirements: Requirements) -> str | None:
    return " ".join(map(str, requirements.problems)) or None
