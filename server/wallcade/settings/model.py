"""Every setting of the server, with its type, limits and default."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, field
from msgspec.structs import replace

from wallcade.kit.wall import Side, Wall
from wallcade.languages.phrasebook import ENGLISH, LANGUAGES
from wallcade.settings import hours
from wallcade.settings.broker import Broker
from wallcade.settings.hours import Hours
from wallcade.settings.live_input import LiveInputSection
from wallcade_shared.config import Section
from wallcade_shared.keys import default_data_dir
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import MAX_WALL_SIDE
from wallcade_shared.sizes import SIZE_LIMITS, is_within_limits

DEFAULT_TICK_MS = 1000 / 60
MIN_TICK_MS, MAX_TICK_MS = 4, 1000
MAX_MESSAGE_CHARS = 200
MAX_EVENT_NAME_CHARS = 60
MAX_PLAYLIST = 1000
MAX_WIFI_NAME_BYTES = 32
MAX_BANNED_WORDS, MAX_BANNED_WORD_CHARS = 200, 32

Length = Annotated[int, Meta(ge=1, le=MAX_WALL_SIDE)]
Offset = Annotated[int, Meta(ge=0)]
Port = Annotated[int, Meta(ge=0, le=65535)]
Fraction = Annotated[float, Meta(ge=0, le=1)]
Sharing = Literal["never", "closed", "idle"]  # when nodes leave the LEDs to something else
Point = tuple[float, float]
BannedWord = Annotated[str, Meta(max_length=MAX_BANNED_WORD_CHARS)]
if TYPE_CHECKING:
    Language = str
else:
    Language = Literal[LANGUAGES]  # the languages that have a file


class WallSection(Section, frozen=True):
    width: Length = 32
    height: Length = 32
    blocked: list[tuple[Offset, Offset, Length, Length]] = []
    sides: list[Side] = []

    def fitted(self) -> "WallSection":
        """Return this with each window clipped to the wall, which may have shrunk."""
        windows = [
            (x, y, min(width, self.width - x), min(height, self.height - y))
            for x, y, width, height in self.blocked
            if x < self.width and y < self.height
        ]
        return replace(self, blocked=windows)

    def check(self) -> None:
        """Raise Mistake unless the windows lie on the wall, as they must when they are given."""
        for index, (x, y, width, height) in enumerate(self.blocked):
            if x + width > self.width or y + height > self.height:
                reason = (
                    f"[{x}, {y}, {width}, {height}] reaches past the {self.width}x{self.height} "
                    "wall. Give each as [x, y, width, height], counted from 0."
                )
                on_page = f"this window reaches past the {self.width}x{self.height} wall."
                raise Mistake(reason, field=f"wall.blocked[{index}]", on_page=on_page)


class ArSection(Section, frozen=True):
    target: Path | None = None
    corners: tuple[Point, Point, Point, Point] | None = None


class WifiSection(Section, frozen=True):
    name: Annotated[str, Meta(min_length=1, max_length=32)]
    password: Annotated[str, Meta(max_length=64)] = ""

    def check(self) -> None:
        """Raise Mistake unless a Wi-Fi network can have this name and password."""
        if len(self.name.encode(errors="replace")) > MAX_WIFI_NAME_BYTES:
            raise Mistake(
                "this is too long for a Wi-Fi network's name. Check how it is spelled.",
                field="wifi.name",
            )
        if not re.fullmatch(r"|.{8,63}|[0-9a-fA-F]{64}", self.password):
            reason = "give 8 to 63 characters, or none if the network is open."
            raise Mistake(reason, field="wifi.password")


class OperatorSettings(Section, frozen=True, kw_only=True):
    """The part of the settings that takes effect at once, in the middle of a round."""

    brightness: Fraction = 1.0
    volume: Fraction = 1.0
    blackout: bool = False
    paused: bool = False
    released: bool = False  # nodes send nothing, so that something else can drive the LEDs
    share_leds: Sharing = "never"
    demos: bool = True  # without them, the idle wall shows only slides
    # The idle wall's line of text. Without one, it is the invitation to play.
    banner: Annotated[str, Meta(max_length=MAX_MESSAGE_CHARS)] | None = None
    names: bool = True  # whether visitors may choose their own
    message: Annotated[str, Meta(max_length=MAX_MESSAGE_CHARS)] = ""
    # If true, it runs once now, even over play; if false, between rounds.
    message_once: bool = False
    slides_between_rounds: bool = True  # between real rounds; on the idle wall they always show
    slides_closed: bool = False  # outside the opening hours, instead of darkness
    picked: Annotated[str, Meta(max_length=255)] | None = None  # the game that the show starts with
    event_name: Annotated[str, Meta(max_length=MAX_EVENT_NAME_CHARS)] = ""
    language: Language = ENGLISH  # of the wall's own screens
    banned_words: Annotated[tuple[BannedWord, ...], Meta(max_length=MAX_BANNED_WORDS)] = ()


class Settings(OperatorSettings, frozen=True, kw_only=True):
    """Every setting. `LiveSettings` holds those of a running server."""

    host: str | None = None
    port: Port = 8080
    https: bool = True
    https_port: Port | None = None
    cert: Path | None = None
    key: Path | None = None
    public_url: str | None = None
    redis: str | None = None
    relay_players: bool = False
    data_dir: Path = field(default_factory=default_data_dir)
    tick_ms: Annotated[float, Meta(ge=MIN_TICK_MS, le=MAX_TICK_MS)] = DEFAULT_TICK_MS
    game: str | None = None
    games: Path | None = None
    playlist: Annotated[list[str], Meta(min_length=1, max_length=MAX_PLAYLIST)] | None = None
    seed: int | None = None
    max_connections: Annotated[int, Meta(ge=1)] = 5000
    replay_megabytes: Annotated[float, Meta(ge=0, le=1e9)] = 500
    flash_limiter: bool = True
    phone_megabits: Annotated[float, Meta(gt=0, le=1e6)] = 10.0
    hours: Hours = ()
    timezone: Annotated[str, Meta(max_length=64)] | None = None  # without one, the machine's
    wall: WallSection = WallSection()
    ar: ArSection = ArSection()
    wifi: WifiSection | None = None
    live_input: LiveInputSection | None = None
    mqtt: str | None = None

    @property
    def dt(self) -> float:
        return self.tick_ms / 1000

    def check(self) -> None:
        """Raise Mistake for values that are invalid in ways that the types cannot express."""
        width, height = self.wall.width, self.wall.height
        if not is_within_limits(width, height):
            reason = f"{width}x{height} is too large. A wall can be {SIZE_LIMITS}."
            raise Mistake(reason, field="wall.width")
        hours.check(self.hours, self.timezone)
        if self.mqtt is not None:
            Broker.at(self.mqtt)

    def operator(self) -> OperatorSettings:
        return OperatorSettings(**{key: getattr(self, key) for key in OPERATOR_KEYS})

    def shape(self, missing: bytes = b"") -> Wall:
        """The wall as games know it. Its `missing` LEDs come from the nodes, not from a setting."""
        wall = self.wall.fitted()
        return Wall(wall.width, wall.height, tuple(wall.blocked), tuple(wall.sides), missing)


def is_game_file(name: str) -> bool:
    """Whether `game`, or an entry of `playlist`, is a path and not a game's name."""
    return name.lower().endswith(".py")


OPERATOR_KEYS = OperatorSettings.__struct_fields__
PAGE_ONLY_KEYS = set(OPERATOR_KEYS) - {
    *("language", "banned_words", "event_name"),
    *("share_leds", "demos", "banner"),
}
# Changing any of these starts a new session.
SESSION_KEYS = ("game", "playlist", "wall", "tick_ms", "seed", "flash_limiter")
FILE_ONLY_KEYS = {
    *("cert", "key", "data_dir", "games", "ar.target"),
    *("host", "port", "https", "https_port", "redis", "relay_players"),
}
CHANGEABLE = tuple(key for key in Settings.__struct_fields__ if key not in FILE_ONLY_KEYS)
SECRET_KEYS = {"mqtt"}  # can be changed, but are never read back
TABLES: dict[str, type[Section]] = {"wall": WallSection, "ar": ArSection, "wifi": WifiSection}
