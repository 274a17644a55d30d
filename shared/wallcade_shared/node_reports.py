"""What a node tells the server about itself, and the server passes on to the set-up page."""

from typing import Literal

from msgspec import Struct

from wallcade_shared.coverage import Coverage

OutputState = Literal["waiting", "lit", "failed"]


class SoundCard(Struct, frozen=True):
    id: str  # for `sound_card`
    description: str


class StripPin(Struct, frozen=True):
    """A GPIO pin that can drive a strip, as {"type": "ws281x", "pin": pin}."""

    pin: int
    problem: str | None  # what must be mended before it will work


class Offers(Struct, frozen=True):
    """What the node's own machine has. Any node can drive controllers on the network."""

    board: str = ""  # such as "Raspberry Pi 4 Model B Rev 1.4"; a PC has no name
    pins: tuple[StripPin, ...] = ()
    panels: bool = False  # whether {"type": "hub75"} can be wired to it
    panels_problem: str | None = None
    sound_cards: tuple[SoundCard, ...] = ()


class OutputReport(Struct, frozen=True):
    """How one output is doing."""

    label: str  # such as "Output 1 (wled at 192.168.1.50)"
    state: OutputState  # "waiting" while it opens, or a WLED does not answer
    problem: str | None = None  # a sentence, with the mend
    size: tuple[int, int] | None = None  # before `rotation`; None if unknown or the wall's own
    region: tuple[int, int, int, int] | None = None  # None if it shows the whole picture
    turned: bool = False  # by 90 or 270 degrees, so that it covers `size` the other way round
    leds: int = 0
    limited_to: float = 1.0  # the share of light that `max_milliamps` left of late: 0 is dark
    given_name: str | None = None  # what its owner has called a WLED
    mac: str | None = None  # of the WLED that answers at its address now
    coverage: Coverage | None = None  # None until its wiring is known


class StationReport(Struct, frozen=True):
    label: str  # such as "Station 1"
    online: bool  # whether it has its own connection to the server
    problem: str | None = None


class Report(Struct, frozen=True):
    """Sent on connecting, and whenever it changes."""

    offers: Offers = Offers()
    outputs: tuple[OutputReport, ...] = ()  # in the order of its tables
    own_outputs: bool = False  # its file or flags give them, so it takes none from the server
    own_sound_card: bool = False
    sound: bool = False  # whether a sound device is playing
    sound_problem: str | None = None  # none for a machine that has never had a sound device
    stations: tuple[StationReport, ...] = ()
    rings: OutputReport | None = None  # the stations' rings of LEDs


class Found(Struct, frozen=True):
    """A controller that answered. Its `name` is whatever it says, so it must stay plain text."""

    kind: Literal["wled", "artnet"]
    host: str  # an IPv4 address; for a WLED that is not on port 80, HOST:PORT
    name: str
    size: tuple[int, int] | None = None  # of a WLED with a 2D set-up
    leds: int | None = None  # of a WLED
    universes: tuple[int, ...] = ()  # of an Art-Net node's outputs, as in `start_universe`
    mac: str | None = None  # of a WLED


class ListedWiring(Struct, frozen=True):
    """A wiring file, as three keys for an output of any type that has `wiring`."""

    width: int
    height: int
    wiring: tuple[int, ...]  # for each LED along the wire, `y * width + x`, or -1 if it is dark
