"""The bodies of the routes for replays."""

from msgspec import Struct

from wallcade_shared.protocol import CueMode, Show

GIF_S = 30


class ReplaysState(Struct):
    replay: int | None  # the one that is on the wall, or waits for the round to end
    replays_revision: int  # changes when a replay is added, rewritten or deleted


class ListedReplay(Struct):
    id: int
    game: str
    started: float


class ReplayClip(Struct):
    """A round up to its result. Each list is sorted by its items' seconds from the start."""

    game: str
    started: float
    width: int
    height: int
    seconds: float
    frames: list[tuple[float, bytes]]  # each whole, as `pixels` in `state`
    shows: list[tuple[float, Show]]
    cues: list[tuple[float, str, CueMode]]
    sounds: dict[str, bytes]
    changes: list[tuple[float, bytes]] = []  # if asked for, the pictures between `frames`
    missing: bytes = b""  # the cells that have no LED, as in `hello`
