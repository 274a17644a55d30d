"""The keys of an [[output]] table, for each built-in type.

Both ends need them: the server checks an owner's outputs even while their node is away.
"""

from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path
from typing import Annotated, ClassVar, Literal, get_args
from urllib.parse import urlsplit

from msgspec import Meta

from wallcade_shared.config import BadKey, Section
from wallcade_shared.hosts import is_group, is_host
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import MAX_WALL_CELLS, MAX_WALL_SIDE
from wallcade_shared.sizes import SIZE_LIMITS, is_within_limits

MAX_OUTPUTS = 64  # of one node
MAX_CELLS = MAX_WALL_CELLS  # of one display, and as many LEDs
MAX_LISTED_LEDS = 65_536  # in a `wiring` that is a list
DARK = -1  # an LED that is on the wire but not in the picture
DDP_PORT = 4048
UNIVERSE_CHANNELS = 512
DMX_FPS = 44  # all that Art-Net allows, unless a receiver says that it takes more
LAST_ARTNET_UNIVERSE = 32_767  # net, subnet and universe as one number
LAST_SACN_UNIVERSE = 63_999
MULTICAST = "multicast"  # as the `host` of sACN: each universe goes to its own group
LAST_DDP_CHANNEL = 2**24
HARMFUL_DMA = 5
NOT_AN_ADDRESS = "give one device's name or address alone, such as 192.168.1.50"
IDLE_MA = 1  # what a WS2812 draws while it is dark

Pattern = Literal["rows", "serpentine", "columns", "serpentine-columns"]
Corner = Literal["top-left", "top-right", "bottom-left", "bottom-right"]
RgbOrder = Literal["RGB", "RBG", "GRB", "GBR", "BRG", "BGR"]
ColorOrder = Literal[RgbOrder, "RGBW", "RBGW", "GRBW", "GBRW", "BRGW", "BGRW"]
PATTERNS = get_args(Pattern)

Side = Annotated[int, Meta(ge=1, le=MAX_WALL_SIDE)]
Offset = Annotated[int, Meta(ge=0, lt=MAX_WALL_SIDE)]
Rectangle = tuple[Offset, Offset, Side, Side]  # x, y, width, height
LedNumber = Annotated[int, Meta(ge=0, lt=MAX_CELLS)]
# First and last. Not a tuple of two: in a union with a bounded number, that crashes msgspec 0.23.
LedRange = Annotated[tuple[LedNumber, ...], Meta(min_length=2, max_length=2)]
# For each LED along the wire, `y * width + x` from the top left, or DARK.
Cells = Annotated[tuple[int, ...], Meta(min_length=1, max_length=MAX_LISTED_LEDS)]
Gamma = Annotated[float, Meta(ge=0.1, le=5)]
# At a lower rate, a receiver would forget the picture between frames.
FrameRate = Annotated[float, Meta(ge=3, le=1000)]
Share = Annotated[float, Meta(ge=0, le=1)]
Port = Annotated[int, Meta(ge=1, le=65535)]
Host = Annotated[str, Meta(max_length=300)]


class OutputSettings(Section, frozen=True, kw_only=True, omit_defaults=True):
    """The keys of an output that takes a picture: pixels of shape (height, width, 3)."""

    width: Side | None = None
    height: Side | None = None
    region: Rectangle | None = None
    rotation: Literal[0, 90, 180, 270] = 0
    mirror: bool = False
    gamma: Gamma = 1.0
    brightness: Share = 1.0
    white_balance: tuple[Share, Share, Share] | None = None  # of red, green and blue
    max_milliamps: Annotated[float, Meta(gt=0)] | None = None
    max_fps: FrameRate | None = None

    def __post_init__(self) -> None:
        self._check_size()
        if (self.width is None) != (self.height is None):
            raise BadKey(
                "width",
                "give both `width` and `height`, or neither for the wall's own size",
                "give both a width and a height",
            )

    def _check_size(self) -> None:
        for key, size in ("width", self._size()), ("region", self.region and self.region[2:]):
            if size and not is_within_limits(*size):
                raise BadKey(
                    key, f"{size[0]}x{size[1]} is too large. A display can be {SIZE_LIMITS}"
                )

    def _size(self) -> tuple[int, int] | None:
        """The display's width and height, unless it follows the wall's."""
        return (self.width, self.height) if self.width and self.height else None


class StripSettings(OutputSettings, frozen=True, kw_only=True):
    """The keys of an output that takes LEDs in wire order: pixels of shape (count, 3)."""

    gamma: Gamma = 2.2
    wiring: str | Cells = "rows"  # one of PATTERNS, a file, or each LED's cell
    start: Corner | Annotated[tuple[Corner, ...], Meta(min_length=1)] = "top-left"
    panel_size: tuple[Side, Side] | None = None
    panel_wiring: Pattern = "rows"
    panel_start: Corner = "top-left"
    skip: tuple[LedNumber | LedRange, ...] = ()
    holes: tuple[Rectangle, ...] = ()
    gaps: Path | None = None
    model: str | None = None

    def __post_init__(self) -> None:
        if self.wiring not in PATTERNS:
            if self.start != "top-left" or self.panel_size:
                raise BadKey(
                    "panel_size" if self.panel_size else "start",
                    "a wiring file takes no `start` or `panel_size`. "
                    "Turn the picture with `rotation` and `mirror`",
                )
            self._check_size()
            if isinstance(self.wiring, tuple):
                self._check_cells(self.wiring)
            return  # a file may lack only its width
        super().__post_init__()
        if (self.panel_size or self.holes or self.gaps) and not self.width:
            raise BadKey(
                "width", "`panel_size`, `holes` and `gaps` need `width` and `height` as well"
            )
        tiled = (self.panel_wiring, self.panel_start) != ("rows", "top-left")
        if (tiled or isinstance(self.start, tuple)) and not self.panel_size:
            raise BadKey(
                "panel_size",
                "add the size of one panel, as in panel_size = [16, 16]",
                "give the size of one panel",
            )

    def _check_cells(self, cells: tuple[int, ...]) -> None:
        if not (self.width and self.height):
            raise BadKey("wiring", "`wiring` as a list needs `width` and `height` as well")
        last = self.width * self.height - 1
        if min(cells) < DARK or not 0 <= max(cells) <= last:
            raise BadKey("wiring", f"`wiring` lists cells from 0 to {last}, and -1 for a dark LED")


class NetworkSettings(StripSettings, frozen=True, kw_only=True):
    host: Host
    port: Port
    color_order: ColorOrder = "RGB"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not is_host(self.host):
            raise BadKey(
                "host",
                '`host` must be a name or an address alone, as in host = "192.168.1.50"',
                NOT_AN_ADDRESS,
            )
        if is_group(self.host):
            raise BadKey(
                "host",
                "`host` must be one receiver's own address, not broadcast or multicast. "
                f'For sACN to many, write host = "{MULTICAST}"',
                "give one receiver's own address, not broadcast or multicast. "
                f"For sACN to many, type the word {MULTICAST}",
            )


class DmxSettings(NetworkSettings, frozen=True, kw_only=True):
    _LAST_UNIVERSE: ClassVar[int]

    start_universe: int
    start_channel: Annotated[int, Meta(ge=1, le=UNIVERSE_CHANNELS)] = 1
    channels_per_universe: Annotated[int, Meta(ge=1, le=UNIVERSE_CHANNELS)] | None = None
    sync: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self._room(self.start_channel - 1) < 1:
            raise BadKey(
                "start_channel",
                "`start_channel` leaves no room in its universe. Start at 1 in the next one",
                "this leaves no room in the universe, so start at 1 in the next one",
            )

    def _room(self, skipped: int) -> int:
        """How many more channels of a universe are used. By default, no LED is split in two."""
        if self.channels_per_universe:
            return self.channels_per_universe - skipped
        return (UNIVERSE_CHANNELS - skipped) // len(self.color_order) * len(self.color_order)

    def _universes(self, leds: int) -> dict[int, range]:
        """The channels that the LEDs take in each universe, counted from 0."""
        universes: dict[int, range] = {}
        first, left = self.start_channel - 1, leds * len(self.color_order)
        while left:
            taken = min(left, self._room(first))
            universes[self.start_universe + len(universes)] = range(first, first + taken)
            first, left = 0, left - taken
        return universes


class DdpSettings(NetworkSettings, frozen=True, kw_only=True, tag="ddp"):
    """Any receiver of DDP, such as a WLED that is a plain strip."""

    port: Port = DDP_PORT
    start_channel: Annotated[int, Meta(ge=1, le=LAST_DDP_CHANNEL)] = 1


class ArtNetSettings(DmxSettings, frozen=True, kw_only=True, tag="artnet"):
    _LAST_UNIVERSE = LAST_ARTNET_UNIVERSE

    max_fps: FrameRate = DMX_FPS
    port: Port = 6454
    start_universe: Annotated[int, Meta(ge=0, le=LAST_ARTNET_UNIVERSE)] = 0


class SacnSettings(DmxSettings, frozen=True, kw_only=True, tag="sacn"):
    _LAST_UNIVERSE = LAST_SACN_UNIVERSE

    port: Port = 5568
    start_universe: Annotated[int, Meta(ge=1, le=LAST_SACN_UNIVERSE)] = 1
    priority: Annotated[int, Meta(ge=0, le=200)] = 100
    interface: Host | None = None  # the node's own address on the network to multicast to

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.interface is None:
            return
        if not is_multicast(self):
            raise BadKey(
                "interface",
                f'`interface` goes with host = "{MULTICAST}"',
                "this is only for multicast",
            )
        with suppress(ValueError):
            if not is_group(str(IPv4Address(self.interface))):
                return
        raise BadKey(
            "interface",
            "`interface` is the node's own address, such as 192.168.1.20",
            "give the node's own address, such as 192.168.1.20",
        )


class OpcSettings(NetworkSettings, frozen=True, kw_only=True, tag="opc"):
    port: Port = 7890
    color_order: RgbOrder = "RGB"
    channel: Annotated[int, Meta(ge=0, le=255)] = 0


class WledSettings(OutputSettings, frozen=True, kw_only=True, tag="wled"):
    """A WLED with a 2D set-up, which tells its own size and wiring."""

    host: Host  # HOST, or HOST:PORT of its web page
    gamma: Gamma | None = None  # type: ignore[assignment]  # None to suit the WLED's own setting

    def __post_init__(self) -> None:
        if self.width or self.height:
            raise BadKey(
                "width" if self.width else "height",
                'a WLED tells its own size. To give one, use type = "ddp"',
                "a WLED tells its own size, so add it as DDP to give one",
            )
        self.address()

    def address(self) -> tuple[str, str]:
        """The bare host, and the base URL of its web page, in whatever form `host` was typed."""
        text = self.host.strip()
        try:
            url = urlsplit(text if "://" in text else f"http://{text}")
            host = url.hostname or ""
            if url.scheme == "http" and url.port != 0 and is_host(host) and not is_group(host):
                return host, f"http://{url.netloc.rpartition('@')[2]}"
        except ValueError:
            pass
        raise BadKey(
            "host", "`host` is not one device's address. Write it as 192.168.1.50", NOT_AN_ADDRESS
        )


class Ws281xSettings(StripSettings, frozen=True, kw_only=True, tag="ws281x"):
    """A strip on the node's own pins."""

    pin: Literal[10, 12, 13, 18, 19, 21] = 18
    second_pin: Literal[13, 19] | None = None
    split: Annotated[int, Meta(ge=1)] | None = None
    color_order: ColorOrder = "GRB"
    dma: Annotated[int, Meta(ge=0, le=14)] = 10

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.dma == HARMFUL_DMA:
            raise BadKey(
                "dma",
                "`dma` 5 can corrupt a Pi's SD card. Use dma = 10",
                "DMA channel 5 can corrupt a Pi's SD card, so use 10",
            )
        if self.second_pin and self.pin not in (12, 18):
            raise BadKey(
                "second_pin",
                "`second_pin` goes with pin = 18 or pin = 12",
                "a second strip needs the first on GPIO 18 or 12",
            )
        if self.split and not self.second_pin:
            raise BadKey(
                "split",
                "`split` needs a second strip: add second_pin = 13",
                "this needs a second strip, on GPIO 13 or 19",
            )

    def _counts(self, leds: int) -> dict[int, int]:
        """How many of the LEDs are on each pin."""
        if not self.second_pin:
            return {self.pin: leds}
        first = self.split or (leds + 1) // 2
        return {self.pin: first, self.second_pin: leds - first}


class Hub75Settings(OutputSettings, frozen=True, kw_only=True, tag="hub75"):
    """Panels on the node's own pins. The keys are the library's, and None keeps its default."""

    rows: Annotated[int, Meta(ge=8, le=64, multiple_of=2)] = 32
    cols: Annotated[int, Meta(ge=16, le=256)] = 32
    chain_length: Annotated[int, Meta(ge=1, le=32)] = 1
    parallel: Annotated[int, Meta(ge=1, le=3)] = 1
    hardware_mapping: Literal["regular", "adafruit-hat", "adafruit-hat-pwm"] = "regular"
    disable_hardware_pulsing: bool = False
    gpio_slowdown: Annotated[int, Meta(ge=0, le=10)] | None = None
    pwm_bits: Annotated[int, Meta(ge=1, le=11)] | None = None
    pwm_lsb_nanoseconds: Annotated[int, Meta(ge=50, le=3000)] | None = None
    limit_refresh_rate_hz: Annotated[int, Meta(ge=1, le=10_000)] | None = None
    multiplexing: Annotated[int, Meta(ge=0, le=22)] | None = None
    row_address_type: Annotated[int, Meta(ge=0, le=5)] | None = None
    scan_mode: Literal[0, 1] | None = None
    led_rgb_sequence: RgbOrder | None = None
    pixel_mapper_config: str | None = None
    panel_type: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.parallel > 1 and self.hardware_mapping != "regular":
            raise BadKey(
                "parallel",
                "an Adafruit HAT has only one chain. Use `chain_length`, not `parallel`",
                "an Adafruit HAT has only one chain",
            )
        if self.pixel_mapper_config and not self.width:
            raise BadKey(
                "pixel_mapper_config",
                "with `pixel_mapper_config`, also give the `width` and `height` that result",
            )

    def _size(self) -> tuple[int, int]:
        return super()._size() or (self.cols * self.chain_length, self.rows * self.parallel)


class TerminalSettings(OutputSettings, frozen=True, kw_only=True, tag="terminal"):
    pass


OutputTable = (
    WledSettings
    | DdpSettings
    | ArtNetSettings
    | SacnSettings
    | OpcSettings
    | Ws281xSettings
    | Hub75Settings
    | TerminalSettings
)


def is_multicast(settings: OutputSettings) -> bool:
    return isinstance(settings, SacnSettings) and settings.host.lower() == MULTICAST


def file_key(settings: OutputSettings) -> str | None:
    """A key of these settings that would have the node open a file, if there is one."""
    if not isinstance(settings, StripSettings):
        return None
    if isinstance(settings.wiring, str) and settings.wiring not in PATTERNS:
        return "wiring"
    return "gaps" if settings.gaps else "model" if settings.model else None


def output_label(number: int, output: OutputTable) -> str:
    """The name, in messages, of an output that the server has assigned. `number` counts from 1."""
    where = f" at {host}" if (host := getattr(output, "host", None)) else ""
    return f"Output {number} ({output.__struct_config__.tag}{where})"


def wled_flags(addresses: Sequence[str]) -> tuple[WledSettings, ...]:
    """The outputs for each `--wled` that was given."""
    if len(addresses) > MAX_OUTPUTS:
        raise Mistake(f"--wled: give it at most {MAX_OUTPUTS} times.")
    outputs: dict[tuple[str, str], WledSettings] = {}
    for address in addresses:
        try:
            output = WledSettings(host=address)
        except ValueError:
            mend = "Write it as 192.168.1.50."
            raise Mistake(f"--wled: `{address}` is not one device's address. {mend}") from None
        if outputs.setdefault(output.address(), output) is not output:
            raise Mistake(f"--wled: `{address}` is given twice. Give each WLED once.")
    return tuple(outputs.values())
