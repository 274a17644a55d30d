"""Censors a replay, and renders it as a `ReplayClip` or as a GIF.

Rendering takes seconds of work, so the server runs this module as a process of low priority,
with a `Job` on its input.
"""

from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from wallcade.arcade.flashes import FlashLimiter
from wallcade.media import side_process
from wallcade.replays import gif
from wallcade.replays.messages import GIF_S, ReplayClip
from wallcade.replays.replay_file import (
    ChangeEncoder,
    Holder,
    Replay,
    Tick,
    anonymous,
    has_skip,
    named_seats,
    renamed,
)
from wallcade.wall.censor import Censor
from wallcade_shared import frames
from wallcade_shared.frames import Frame
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import Seated, Show

FRAME_S = 1 / 30  # the minimum time between two frames of a clip
SHOW_S = 0.2  # the minimum time between two shows of one phase
HOLD_S = 1.5  # how long the last picture stays
MAX_CLIP_BYTES = 30_000_000  # of pictures; a longer round loses its start
ONLY_FOR_OWNER = "this replay is not public, since the owner skipped a part of the round."

Kind = Literal["clip", "clip of changes", "gif"]


class Job(Struct, frozen=True):
    path: str
    kind: Kind
    censor: Censor
    erasures: int = 0  # counts erasures, which rewrite files and so make cached results stale
    for_owner: bool = False


class CensoredSeats:
    """Tracks who holds each seat during a replay, and what may be shown of them."""

    def __init__(self, replay: Replay, censor: Censor) -> None:
        self._round_id = replay.header.round_id
        self._censor = censor
        self._holders: dict[int, Holder] = {}  # the first release recorded none

    def follow(self, tick: Tick) -> None:
        self._holders.update((holder.seat, holder) for holder in tick.seats)

    def name(self, seat: int, name: str) -> str:
        censor = self._censor
        if holder := self._holders.get(seat):
            return censor.name(holder.visitor, holder.given_name, name)
        is_fine = censor.name("", "", name) and not censor.is_reset_in_old_replays(name)
        return name if is_fine else anonymous(seat)

    def row(self, row: Seated) -> Seated | None:
        if row.bot:
            return row
        holder = self._holders.get(row.seat)
        if holder and self._censor.is_out_of(holder.visitor, self._round_id):
            return None
        return replace(row, name=self.name(row.seat, row.name))


def censored(replay: Replay, censor: Censor) -> Iterator[tuple[Tick, Frame]]:
    """Yield the replay without removed visitors, and without names that may not be shown.

    The results screen spells out names. So if any name has changed, the last frame of play is shown
    instead. Raises Mistake if the game itself may have drawn that name.
    """
    seats = CensoredSeats(replay, censor)
    is_changed = is_named = in_results = False
    held: Frame | None = None
    for tick, frame in replay.ticks():
        seats.follow(tick)
        is_changed |= any(censor.touches(holder.visitor) for holder in tick.seats)
        # A crowd's shows list only its leaders, but the calls name everyone.
        is_changed |= any(seats.name(seat, name) != name for seat, name in named_seats(tick.calls))
        is_named |= tick.named
        if show := tick.show:
            players = tuple(filter(None, map(seats.row, show.players)))
            in_results = show.phase == "results"
            is_changed |= players != show.players
            tick.show = with_players(show, players) if is_changed else show
        if is_changed and is_named:
            raise Mistake("this replay may show a name that has been taken away.")
        if held is None or not (in_results and is_changed):
            held = frame
        yield tick, held


def with_censored_calls(replay: Replay, censor: Censor) -> Iterator[Tick]:
    seats = CensoredSeats(replay, censor)
    for tick in replay.undecoded_ticks():
        seats.follow(tick)
        yield replace(tick, calls=renamed(tick.calls, seats.name))


def clip(replay: Replay, censor: Censor) -> ReplayClip:
    header, wall = replay.header, replay.wall
    made = ReplayClip(header.game, header.started, wall.width, wall.height, 0, [], [], [], {})
    made.missing = wall.missing
    pictures: deque[tuple[float, bytes]] = deque()
    size, due = 0, 0.0
    for at, tick, frame in _played(replay, censor):
        is_last = bool(tick.show and tick.show.phase == "results")
        if at >= due - replay.dt / 2 or is_last:
            due, pixels = at + FRAME_S, frames.encode(frame)
            if not pictures or pixels != pictures[-1][1]:
                pictures.append((at, pixels))
                size += len(pixels)
        while size > MAX_CLIP_BYTES:
            size -= len(pictures.popleft()[1])
        if show := tick.show:
            # When shows come in quick succession, the newest replaces the one before.
            since, before = made.shows[-1] if made.shows else (at, None)
            is_quick = before is not None and before.phase == show.phase and at - since < SHOW_S
            made.shows[len(made.shows) - is_quick :] = [(since if is_quick else at, show)]
        made.cues += ((at, sound, mode) for sound, mode in tick.cues)
        made.sounds.update(tick.sounds)
        made.seconds = at + HOLD_S
    start = pictures[0][0]
    made.seconds -= start
    made.frames = [(at - start, pixels) for at, pixels in pictures]
    made.cues = [(at - start, sound, mode) for at, sound, mode in made.cues if at >= start]
    made.shows = [
        (max(at - start, 0), replace(show, sounds=tuple(made.sounds), ballot=(), waiting=0))
        for at, show in made.shows
    ]
    return made


def with_changes(made: ReplayClip) -> ReplayClip:
    """The same clip, with most of its pictures as changes from the one before."""
    encoder, whole, changes = ChangeEncoder(), [], []
    for at, pixels in made.frames:
        if (change := encoder.change_to(pixels)) is None:
            whole.append((at, pixels))
        else:
            changes.append((at, change))
    return replace(made, frames=whole, changes=changes)


def ending_as_gif(replay: Replay, censor: Censor) -> bytes:
    kept: deque[Frame] = deque(maxlen=round(GIF_S / gif.FRAME_S))
    count = 0
    for at, _, frame in _played(replay, censor):
        while count * gif.FRAME_S <= at:
            kept.append(frame)
            count += 1
    kept.extend([frame] * round(HOLD_S / gif.FRAME_S))
    return gif.encode(kept, replay.wall)


def _played(replay: Replay, censor: Censor) -> Iterator[tuple[float, Tick, Frame]]:
    """Yield (seconds, tick, frame) up to the round's result, with flashes limited."""
    limiter = FlashLimiter(replay.wall.width, replay.wall.height, replay.dt, replay.wall.missing)
    last: Frame | None = None
    for number, (tick, frame) in enumerate(censored(replay, censor)):
        if last is not None and tick.show and tick.show.phase == "results":
            yield number * replay.dt, tick, last
            return
        last = limiter.limit(frame)
        yield number * replay.dt, tick, last
    if last is None:
        raise Mistake("this replay was cut short before its first frame.")


def with_players(show: Show, players: tuple[Seated, ...]) -> Show:
    """The show with only these players, and without its headline, which may name another."""
    seats = {row.seat for row in players}
    winner = show.winner if show.winner in seats else None
    winners = tuple(seat for seat in show.winners if seat in seats)
    return replace(show, players=players, winner=winner, winners=winners, headline="")


def _render(job: Job) -> bytes:
    try:
        replay = Replay(Path(job.path))
        if not job.for_owner and any(has_skip(tick.calls) for tick in replay.undecoded_ticks()):
            raise Mistake(ONLY_FOR_OWNER)
        if job.kind == "gif":
            return ending_as_gif(replay, job.censor)
        made = clip(replay, job.censor)
        return msgspec.msgpack.encode(made if job.kind == "clip" else with_changes(made))
    except Mistake as mistake:
        raise Mistake(str(mistake).removeprefix(f"{job.path}: ")) from None


if __name__ == "__main__":
    side_process.serve(Job, _render)
