"""Records rounds as replays. The tick only gathers them; a thread encodes and writes them."""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import msgspec

from wallcade.arcade.seated_round import Opening
from wallcade.kit import journal
from wallcade.kit.round import Round
from wallcade.kit.wall import Wall
from wallcade.replays import replay_file
from wallcade.replays.archive import Archive, Recording
from wallcade.replays.replay_file import Header, Holder, Tick
from wallcade.runner.messages import TickResult
from wallcade.settings.model import Settings
from wallcade_shared.allowance import Allowance
from wallcade_shared.protocol import Show

FLUSH_S = 1.0  # the most that a crash loses
MAX_PENDING_WRITES = 10  # with more than this, the disk has stalled, and the recording is cut short
# A false start is a round that another replaces this soon, with no score and no fault. Only a few
# are kept, so that someone who keeps starting rounds cannot push real replays out of the archive.
FALSE_START_S = 5.0
FALSE_STARTS, FALSE_STARTS_PER_S = 3, 0.1

T = TypeVar("T")


class Recorder:
    """Records each round that visitors play.

    For a demo, it saves the calls only if the game fails.
    """

    def __init__(self, archive: Archive, sounds: Mapping[str, bytes]) -> None:
        self._archive = archive
        self._sounds = sounds
        self._writer = ThreadPoolExecutor(1, "replays")
        self._writes: deque[Future[None]] = deque()
        self._opening: Opening | None = None
        self._recording: Recording | None = None
        self._encoded = bytearray()  # the header, and a demo's ticks, which may be kept for long
        self._buffer: list[Tick] = []  # the ticks that follow `_encoded`
        self._ticks = 0
        self._pixels = b""
        self._show: Show | None = None
        self._heard: set[str] = set()
        self._named = False
        self._players: set[str] = set()  # the keys of all who have had a seat in this round
        self._has_erased_player = False
        self._false_starts = Allowance(FALSE_STARTS, FALSE_STARTS_PER_S)
        self._seconds = 0.0  # of all ticks so far
        self._unproven_until = 0.0  # if this round is replaced before then, it was a false start

    def take(
        self, result: TickResult, wall: Wall, settings: Settings, seats: list[Holder], time: float
    ) -> None:
        """`wall` and `settings` are the session's, and `seats` have been newly taken."""
        failed = {fault.game for fault in result.faults}
        tick = Tick()
        self._seconds += settings.dt
        if failed or result.scores:
            self._unproven_until = 0.0
        for report in result.rounds:
            if report.opening:
                self._add(tick, failed)
                if self._is_unproven and not self._false_starts.take(self._seconds):
                    self._discard_unwritten()
                self._begin(report.opening, time, wall, settings)
                tick = Tick()
            tick.calls += report.calls
        if self._has_erased_player and result.named:
            self.end()
        if self._opening and not self._opening.demo and result.show.phase != "replay":
            tick.seats = seats
            self._players.update(holder.visitor for holder in seats)
            tick.named, self._named = result.named and not self._named, result.named
            pixels = result.picture or result.pixels
            if pixels != self._pixels:
                tick.pixels = self._pixels = pixels
            if result.show != self._show:
                tick.show = self._show = result.show
            tick.cues = [(cue.sound, cue.mode) for cue in result.cues]
            for sound in (*(sound for sound, _ in tick.cues), result.show.loop):
                if sound and sound not in self._heard:
                    self._heard.add(sound)
                    tick.sounds[sound] = self._sounds[sound]
        self._add(tick, failed)
        self._ticks += 1
        is_held_back = self._is_unproven and self._false_starts.left(self._seconds) < 1
        if self._ticks * settings.dt >= FLUSH_S and not is_held_back:
            self.flush()

    def end(self, failed: str | None = None) -> None:
        """End the recording. `failed` is the game whose process has died, if one has."""
        if failed and self._opening and self._opening.game == failed:
            # The fatal tick was never reported. Add it, so that a rerun gets as far as the crash.
            playing = self._show is None or self._show.phase == "play"  # a demo keeps no show
            self._add(Tick(calls=[journal.stored((Round.tick, ()))] if playing else []), {failed})
        self.flush()
        self._opening = self._recording = None
        self._discard_unwritten()

    def flush(self) -> None:
        self._ticks = 0
        while self._writes and self._writes[0].done():
            self._writes.popleft()
        if self._recording is None or not (self._encoded or self._buffer):
            return
        if len(self._writes) < MAX_PENDING_WRITES:
            write = self._writer.submit(self._write, self._recording, self._encoded, self._buffer)
            self._writes.append(write)
        else:
            self._opening = self._recording = None
        self._encoded, self._buffer = bytearray(), []

    def note_erasure(self, visitor: str) -> None:
        """Note an erasure.

        If they played this round, recording stops when the game reads a name.
        """
        self._has_erased_player |= visitor in self._players
        if self._has_erased_player and self._named:
            self.end()
        self.flush()

    async def after_writes(self, work: Callable[[], T]) -> T:
        """Do this in the writer's thread, once all that was flushed has been written."""
        return await asyncio.wrap_future(self._writer.submit(work))

    def wait(self) -> None:
        """Block until everything that was flushed is written. Call it from another thread."""
        self._writer.submit(lambda: None).result()

    def close(self) -> None:
        self.end()
        self._writer.shutdown()

    @property
    def _is_unproven(self) -> bool:
        """Whether this round may yet turn out to be a false start."""
        return self._seconds < self._unproven_until

    def _discard_unwritten(self) -> None:
        self._encoded, self._buffer = bytearray(), []

    def _write(self, recording: Recording, encoded: bytearray, ticks: list[Tick]) -> None:
        self._archive.append(recording, b"".join([encoded, *replay_file.encode_ticks(ticks)]))

    def _begin(self, opening: Opening, started: float, wall: Wall, settings: Settings) -> None:
        self.end()
        header = Header(
            opening.game,
            started,
            wall.width,
            wall.height,
            wall.blocked,
            wall.sides,
            settings.tick_ms,
            opening.seed,
            opening.saved,
            opening.id,
            opening.options,
            wall.missing,
            play_areas=True,
        )
        self._encoded += b"".join(replay_file.encode(header))
        self._opening, self._pixels, self._show, self._heard = opening, b"", None, set()
        self._named = self._has_erased_player = False
        self._players = set()
        self._unproven_until = 0.0 if opening.demo else self._seconds + FALSE_START_S

    def _add(self, tick: Tick, failed: set[str]) -> None:
        if (opening := self._opening) is None:
            return
        if opening.demo and not tick.calls and opening.game not in failed:
            return
        if tick.calls != [("pause", [])] or tick.seats or tick.named:
            if opening.demo:
                self._encoded += msgspec.msgpack.encode(tick)
            else:
                self._buffer.append(tick)
        if self._recording is None and (not opening.demo or opening.game in failed):
            self._recording = Recording(opening.game)
