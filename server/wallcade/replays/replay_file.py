"""Defines the replay format, and reads it.

A file starts with a line that gives the format's version. After that come msgpack maps: a `Header`,
and then a `Tick` for each tick. A file holds its own frames and sounds, so it can be played without
the game. Nothing in it refers forward, so a file that was cut short plays up to the cut. Since
version 2, most pictures are stored as changes from the picture before.
"""

import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NamedTuple

import msgpack
import msgspec
import numpy as np
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from wallcade.kit import journal
from wallcade.kit.game import Game
from wallcade.kit.options import Values
from wallcade.kit.play_area import PlayArea
from wallcade.kit.round import Round
from wallcade.kit.wall import Rect, Side, Wall
from wallcade_shared import frames, masks
from wallcade_shared.frames import Frame
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import MAX_WALL_SIDE, CueMode, Show

VERSION = 2
MAGIC = b"Wallcade replay %d\n"
SUFFIX = ".replay"
MAX_RECORD_BYTES = 64_000_000
WHOLE_EVERY = 60  # every 60th picture is whole, so that seeking has few changes to apply

Length = Annotated[int, Meta(ge=1, le=MAX_WALL_SIDE)]


class Header(Struct):
    game: str
    started: Annotated[float, Meta(ge=0, le=1e11)]  # seconds since 1970
    width: Length
    height: Length
    blocked: tuple[Rect, ...]
    sides: tuple[Side, ...]
    tick_ms: Annotated[float, Meta(ge=1, le=1000)]
    seed: int
    saved: bytes = b""  # what the game had saved when the round began, as JSON
    round_id: str = field(default="", name="tag")
    options: Values = {}
    missing: bytes = b""  # the cells that had no LED, as in `hello`
    # False if every game was given the whole wall, even one that knew nothing of its shape.
    play_areas: bool = False


class Holder(NamedTuple):
    """Who has a seat, so that a ruling on them reaches the replay."""

    seat: int
    visitor: str
    given_name: str


class Tick(Struct, omit_defaults=True):
    pixels: bytes | None = None  # as in `state`, when the picture has changed
    show: Show | None = None  # when it has changed
    sounds: dict[str, bytes] = {}  # the content of each sound that is first heard in this tick
    cues: list[tuple[str, CueMode]] = []
    calls: list[journal.StoredCall] = []  # what was done to the round
    seats: list[Holder] = []  # the seats that have a new holder
    named: bool = False  # the game has read a player's name, so it may be in any picture
    change: bytes | None = None  # in place of `pixels`, as `diff` in the protocol's `change`
    change_crc: int = 0  # the CRC-32 of `change`, which unlike `pixels` has no checksum of its own


class ChangeEncoder:
    """Encodes each picture of a series as a change from the last, when that is smaller."""

    def __init__(self) -> None:
        self._rgb = b""
        self._changes = 0  # since the last whole picture

    def change_to(self, pixels: bytes) -> bytes | None:
        """Return the change to this picture, or None if the picture should be stored whole."""
        before, self._rgb = self._rgb, zlib.decompress(pixels)
        self._changes += 1
        if len(before) == len(self._rgb) and self._changes < WHOLE_EVERY:
            change = frames.encode_change(before, self._rgb)
            if len(change) < len(pixels):
                return change
        self._changes = 0
        return None


class Replay:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.header = msgspec.convert(next(self._records(), None), Header)
        except msgspec.ValidationError:
            raise Mistake(f"{path}: this replay was cut short before its first frame.") from None
        header = self.header
        self.wall = Wall(header.width, header.height, header.blocked, header.sides, header.missing)
        try:
            masks.decode(header.missing, header.width, header.height)
        except ValueError:  # the pictures can be played all the same
            self.wall = Wall(header.width, header.height, header.blocked, header.sides)
        self.dt = header.tick_ms / 1000

    def ticks(self) -> Iterator[tuple[Tick, Frame]]:
        """Yield each tick with its picture, up to the end of the file or the first damage."""
        frame: Frame = np.zeros((self.wall.height, self.wall.width, 3), np.uint8)
        with suppress(ValueError):
            for tick in self.undecoded_ticks():
                if tick.pixels is not None:
                    frame = frames.decode(tick.pixels, self.wall.width, self.wall.height)
                elif tick.change is not None:
                    if zlib.crc32(tick.change) != tick.change_crc:
                        return
                    frame = frames.changed(frame, tick.change)
                yield tick, frame

    def undecoded_ticks(self) -> Iterator[Tick]:
        records = self._records()
        next(records)
        with suppress(ValueError):
            for record in records:
                yield msgspec.convert(record, Tick)

    def rerun(self, game: type[Game], ticks: Iterable[Tick] | None = None) -> Iterator[Frame]:
        """Play the round, or these ticks of it, through the game's code. Its faults are raised."""
        header, wall = self.header, self.wall
        area = None if header.play_areas else PlayArea(wall, wall.shape)
        round_ = Round(game, wall, self.dt, header.seed, None, header.saved, header.options, area)
        for tick in ticks or self.undecoded_ticks():
            for call in tick.calls:
                journal.repeat(call, round_)
            if round_.failure:
                raise round_.failure
            round_.take_cues()
            yield round_.frame

    def _records(self) -> Iterator[object]:
        try:
            with self.path.open("rb") as file:
                line = re.fullmatch(MAGIC.replace(b"%d", rb"(\d+)"), file.readline(64))
                if line is None:
                    raise Mistake(f"{self.path}: not a Wallcade replay.")
                if int(line[1]) > VERSION:
                    raise Mistake(f"{self.path}: recorded by a newer Wallcade. Upgrade to play it.")
                with suppress(ValueError, msgpack.UnpackException):
                    yield from msgpack.Unpacker(file, max_buffer_size=MAX_RECORD_BYTES)
        except OSError as error:
            raise Mistake(f"{self.path}: {error.strerror}. Check the path.") from error


def encode(header: Header, ticks: Iterable[Tick] = ()) -> Iterator[bytes]:
    yield MAGIC % VERSION + msgspec.msgpack.encode(header)
    yield from encode_ticks(ticks)


def encode_ticks(ticks: Iterable[Tick]) -> Iterator[bytes]:
    """Encode ticks that have whole pictures. The first stays whole, and most others do not."""
    encoder = ChangeEncoder()
    for tick in ticks:
        change = encoder.change_to(tick.pixels) if tick.pixels else None
        if change is not None:
            tick = replace(tick, pixels=None, change=change, change_crc=zlib.crc32(change))
        yield msgspec.msgpack.encode(tick)


def anonymous(seat: int) -> str:
    """Return the placeholder for a player whose names have all been removed."""
    return f"#{seat + 1}"


def named_seats(calls: list[journal.StoredCall]) -> list[tuple[int, str]]:
    """Return (seat, name) for each of these calls that names a visitor."""
    return [(call[1][0], call[1][1]) for call in calls if _names_a_visitor(call)]


def renamed(
    calls: list[journal.StoredCall], new_name: Callable[[int, str], str]
) -> list[journal.StoredCall]:
    """Return the calls with each visitor's name replaced by `new_name(seat, name)`."""
    return [
        (method, [given[0], new_name(*given[:2]), *given[2:]])
        if _names_a_visitor((method, given))
        else (method, given)
        for method, given in calls
    ]


def has_skip(calls: list[journal.StoredCall]) -> bool:
    """Whether the owner pressed a game's action `skip`, to take something off the wall."""
    return ("act", ["skip"]) in calls


def _names_a_visitor(call: journal.StoredCall) -> bool:
    match call:
        case ("seat", [int(), str(), False]) | ("rename", [int(), str()]):  # True is a bot
            return True
    return False


def folder(data_dir: Path) -> Path:
    return data_dir / "replays"


def listing(data_dir: Path) -> dict[int, Path]:
    """Return the replays by number, oldest first. Dates are not used, as a Pi's clock can jump."""
    return {number: folder(data_dir) / name for number, name in names(data_dir).items()}


def names(data_dir: Path) -> dict[int, str]:
    """Like `listing`, but return only file names, which is much faster with thousands of files."""
    try:
        with os.scandir(folder(data_dir)) as entries:
            files = [e.name for e in entries if e.name.endswith(SUFFIX) and _is_file(e)]
    except OSError:
        return {}
    numbered = ((re.match(r"(\d+)-", name), name) for name in files)
    return dict(sorted((int(number[1]), name) for number, name in numbered if number))


def _is_file(entry: os.DirEntry[str]) -> bool:
    """Check an entry, touching the disk only for a link. `is_file` raises on a link loop."""
    return entry.is_file(follow_symlinks=False) or os.path.isfile(entry)  # noqa: PTH113
