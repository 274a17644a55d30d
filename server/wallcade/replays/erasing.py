"""Takes one visitor out of a replay's file for good, and keeps the rest for the other players."""

import mmap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from wallcade.data.rows import OLD
from wallcade.kit.journal import StoredCall
from wallcade.replays import replay_file
from wallcade.replays.clips import with_players
from wallcade.replays.replay_file import Holder, Replay, Tick, anonymous, named_seats, renamed
from wallcade_shared import frames
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import Show

# A game that reads a name only for its headline loses a picture or two. If more than this many
# would be lost, the whole replay is deleted.
MAX_LOST_PICTURES = 10


class ErasedVisitor(NamedTuple):
    key: str
    names: frozenset[str]  # given and chosen

    @property
    def is_old(self) -> bool:
        """Whether they played before keys were stored, so that a replay knows only their name."""
        return self.key.startswith(OLD)


class Participation(NamedTuple):
    """The seats that a visitor had in one round, and the names under which they had them."""

    seats: set[int]
    names: set[str]

    def includes(self, seat: int, name: str) -> bool:
        return seat in self.seats and name in self.names


def mentioning(paths: list[Path], visitor: ErasedVisitor) -> list[Path]:
    found = []
    for path in paths:
        with suppress(FileNotFoundError):  # it was deleted to make room
            if mentions(path, visitor):
                found.append(path)
    return found


def mentions(path: Path, visitor: ErasedVisitor) -> bool:
    """Search the file's raw bytes, which is fast and also reaches past any damage."""
    if not path.stat().st_size:
        return False
    words = visitor.names if visitor.is_old else [visitor.key]
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return any(content.find(msgspec.msgpack.encode(word)) >= 0 for word in words)


def without(path: Path, visitor: ErasedVisitor) -> bytes | None:
    """Return the file's content without this visitor, or None if the file must be deleted."""
    try:
        replay = Replay(path)
        part = _participation_of(replay, visitor)
        if visitor.is_old and not part.seats:  # the name is that of somebody who has a key
            return path.read_bytes()
        return b"".join(replay_file.encode(replay.header, _ticks_without(replay, visitor, part)))
    except Mistake:
        return None


def _participation_of(replay: Replay, visitor: ErasedVisitor) -> Participation:
    part = Participation(set(), set(visitor.names))
    holders: dict[int, str] = {}
    for tick in replay.undecoded_ticks():
        for holder in tick.seats:
            holders[holder.seat] = holder.visitor
            if holder.visitor == visitor.key:
                part.seats.add(holder.seat)
                part.names.add(holder.given_name)
        for seat, name in named_seats(tick.calls):
            if holders.get(seat) == visitor.key:
                part.names.add(name)
            elif visitor.is_old and seat not in holders and name in visitor.names:
                part.seats.add(seat)
    return part


def _ticks_without(replay: Replay, visitor: ErasedVisitor, part: Participation) -> Iterator[Tick]:
    """Yield the ticks without pictures that may show a name. Raises Mistake if too many do."""
    is_named = in_results = False
    lost_pictures = 0
    for tick, frame in replay.ticks():
        # A change reveals the picture before it, so decode each one here. They are encoded again
        # from the pictures that are kept.
        if tick.change is not None:
            tick.pixels, tick.change, tick.change_crc = frames.encode(frame), None, 0
        is_named, tick.named = is_named or tick.named, False
        if tick.show:
            in_results = tick.show.phase == "results"
            tick.show = _show_without(tick.show, part, is_named)
        if tick.pixels is not None and (is_named or in_results):
            tick.pixels = None
            lost_pictures += not in_results
            if lost_pictures > MAX_LOST_PICTURES:
                raise Mistake("the game may have drawn the name.")
        tick.seats = [
            Holder(each.seat, "", anonymous(each.seat)) if each.visitor == visitor.key else each
            for each in tick.seats
        ]
        tick.calls = renamed(
            list(_without_typing(tick.calls, part)),
            lambda seat, name: anonymous(seat) if part.includes(seat, name) else name,
        )
        yield tick


def _without_typing(calls: list[StoredCall], part: Participation) -> Iterator[StoredCall]:
    """Drop the lines typed from these seats by anyone, as a seat can change hands within a tick."""
    for call in calls:
        match call:
            case ("move", [int() as seat, _, str()]) if seat in part.seats:
                continue
        yield call


def _show_without(show: Show, part: Participation, is_named: bool) -> Show:
    if is_named:  # the game may have called a team after a player
        teams = (replace(team, name=anonymous(index)) for index, team in enumerate(show.teams))
        show = replace(show, teams=tuple(teams))
    players = tuple(row for row in show.players if row.bot or not part.includes(row.seat, row.name))
    return with_players(show, players)
