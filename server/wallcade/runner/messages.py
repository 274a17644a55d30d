"""What the server and the arcade's process say to each other. Each request gets one reply."""

import struct
from collections.abc import Callable

import msgspec
from msgspec import Struct

from wallcade.arcade.events import Event
from wallcade.arcade.handover import Handover
from wallcade.arcade.line_up import LineUpChanges
from wallcade.arcade.seated_round import Opening, RoundReport, Score
from wallcade.arcade.seating.names import Names
from wallcade.kit.options import DeclaredOptions
from wallcade.kit.plain import plain_value
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import Translations
from wallcade.runner.catalog import Source
from wallcade.runner.faults import GameFault
from wallcade_shared.protocol import Cue, Show, You

# Each message starts with a mark that no text begins with, and its length. Anything after the last
# message is the stack that faulthandler dumps as the process dies.
HEADER = struct.Struct("!cI")
MARK = b"\0"


class _Request(Struct, tag=True):
    patience_s: float  # the time limit, after which the process ends itself


class LoadGame(_Request):
    source: Source
    wall: Wall


class Begin(_Request):
    """Build the arcade, from the games that have loaded."""

    wall: Wall
    dt: float
    join_url: str
    seed: str | None  # in digits, since msgpack has no number of more than 64 bits
    flash_limiter: bool
    handover: Handover


class Tick(_Request):
    events: list[Event]


class Started(Struct, tag=True):
    """The first message from the process. It is not a reply to any request."""

    pid: int


class GameFiles(Struct, tag=True):
    """The files that a game is made of, its code first. Sent before it loads, and on any change."""

    game: str
    files: list[str]


class GameLoaded(Struct, tag=True):
    title: str
    sounds: dict[str, bytes]  # only those that were not sent for an earlier game
    translations: Translations = {}
    options: DeclaredOptions = DeclaredOptions({}, {})


class GameRefused(Struct, tag=True):
    reason: str
    unfit: bool = False  # it cannot be played on this wall, which is no mistake of its author's
    trace: str = ""


class Begun(Struct, tag=True):
    pass


class TickResult(Struct, tag=True):
    """The arcade's `Step`, ready to be sent on."""

    tick: int
    took_s: float
    pixels: bytes  # the frame for the displays, encoded
    picture: bytes | None  # the frame before the settings and the flash limiter, if they changed it
    cues: list[Cue]
    show: Show
    yous: dict[int, You]
    renamed: dict[int, Names]
    named: bool
    renamed_scores: list[Score]
    refusals: dict[int, str]
    scores: list[Score]
    faults: list[GameFault]
    rounds: list[RoundReport]
    line_up: LineUpChanges | None
    empty: bool  # no visitor is connected, and no seat or place is held
    points: dict[int, Score | None] = {}
    saved: dict[str, bytes] = {}
    complaints: list[str] = []
    led_pixels: bytes | None = None  # `pixels` at the owner's brightness, unless that is full
    message_ran: str = ""
    is_unseen: bool = False
    slide_wanted: tuple[str, float] | None = None


Request = LoadGame | Begin | Tick
Reply = Started | GameLoaded | GameRefused | Begun | TickResult
Notice = Opening | GameFiles  # sent before the reply, so it arrives even if the game crashes


# A control of a game's own class may put any value in the journal.
_encode = msgspec.msgpack.Encoder(enc_hook=plain_value).encode
read_request: Callable[[bytes], Request] = msgspec.msgpack.Decoder(Request).decode
read_answer: Callable[[bytes], Reply | Notice] = msgspec.msgpack.Decoder(Reply | Notice).decode


def pack(message: Request | Reply | Notice) -> bytes:
    body = _encode(message)
    return HEADER.pack(MARK, len(body)) + body
