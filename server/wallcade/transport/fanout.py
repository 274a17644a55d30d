"""Sends the newest state, show and cues to everyone, the wall first.

Nothing is queued. Each connection remembers the serial numbers of what it last got, and when its
socket is empty and its `Link` has room it is sent whatever is newer, in one write. So a slow
connection skips frames, wherever on the way it is slow. One that takes changes also remembers
what its client holds, and is sent only how the newest differs from that.

Only nodes are served within the tick. The others are served after it in short slices: first phones,
by their `PhoneScheduler`, and then the rest in rotation. So a crowd that is too large for one tick
slows down evenly.
"""

import asyncio
import os
from collections import deque
from itertools import islice
from math import inf
from typing import get_args

from wallcade.transport.budget import Budget
from wallcade.transport.connection import Connection
from wallcade.transport.fields import ShowStream, can_wait, you_message
from wallcade.transport.link import PROBE_INTERVAL_S
from wallcade.transport.phone_scheduler import PhoneScheduler
from wallcade.transport.pictures import Picture, PictureStream
from wallcade_shared.protocol import HEARTBEAT_S, Role, Show

SLICE_S = 0.001
BATCH, WATCHERS_BATCH = 16, 32  # phones and watchers that are served between looks at the clock
SHOW_INTERVAL_S = 0.21  # so that a client gets at most five in any second
CUE_LIFE_S = 0.5  # a sound that came later than this would be worse than none
MIN_FPS = 0.01
TICK_JITTER_S = 0.003  # of slack, or a state that is due at a tick would often miss it
PHONE_MEGABITS = 10.0
BUDGET_WAIT_S = 0.01
RECEIPTS_PER_S = 500  # at most from a whole crowd, since each costs as much as several frames
MAX_PROBE_INTERVAL_S = 2.0


class Fanout:
    """Owns the newest message of each kind, and writes them to whichever sockets are free."""

    def __init__(self, phone_megabits: float = PHONE_MEGABITS) -> None:
        self._loop = asyncio.get_running_loop()
        self.counts = dict.fromkeys(get_args(Role), 0)
        self.skipped = 0
        self._audience = 0
        self.nodes: list[Connection] = []
        self._budget = Budget(phone_megabits, self._loop.time())
        self._phones = PhoneScheduler(self._budget, self._serve)
        self._ring: deque[Connection] = deque()
        self._unserved = 0  # how many in the ring have yet to be offered the newest
        self._slicing = False
        self._budget_wait: asyncio.TimerHandle | None = None
        self._probe_interval_s = PROBE_INTERVAL_S
        self._pictures, self._led_pictures = PictureStream(), PictureStream()
        self._shows = ShowStream()
        self._state_serial = self._show_serial = self._cue_serial = 0
        self._cues: deque[tuple[int, float, bytes]] = deque()

    @property
    def watched(self) -> bool:
        return any(self.counts.values())

    @property
    def has_audience(self) -> bool:
        return self._audience > 0

    @property
    def phone_megabits(self) -> float:
        """What all phones together may be sent in a second, headers included."""
        return self._budget.megabits

    @phone_megabits.setter
    def phone_megabits(self, megabits: float) -> None:
        self._budget.megabits = megabits

    def add(self, connection: Connection) -> None:
        self._count(connection, 1)
        connection.cue_sent = self._cue_serial
        if connection.role == "player" and not connection.station:
            connection.budget, connection.on_you = self._budget, self._queue_you
            self._phones.add(connection, self._loop.time())
            return
        if connection.role == "node":
            connection.on_receipt = self._offer  # without waiting for the next tick
            connection.link.feeds_leds = True
            self.nodes.append(connection)
        else:
            self._ring.append(connection)
        self._offer(connection)

    def remove(self, connection: Connection) -> None:
        self._count(connection, -1)
        if connection.budget:
            self._phones.remove(connection)
        else:
            (self.nodes if connection.role == "node" else self._ring).remove(connection)
        connection.budget = connection.on_you = connection.on_receipt = None

    def watch(self, connection: Connection, fps: float) -> None:
        """Send this connection at most `fps` states a second."""
        connection.state_interval_s = 1 / max(fps, MIN_FPS)
        connection.state_due = 0.0 if fps > 0 else inf
        connection.link.clear_until = 0.0
        if connection.budget:
            self._phones.states.join(connection)
            self._phones.yous.join(connection)  # in case one was waiting for a picture

    def set_state(self, picture: Picture, for_nodes: Picture | None = None) -> None:
        self._pictures.show(picture)
        self._led_pictures.show(for_nodes)
        self._state_serial += 1
        self._phones.states.renew()

    def set_show(self, show: Show) -> None:
        self._show_serial += 1
        if self._shows.newest is None or self._shows.newest.phase != show.phase:
            self._phones.phase_serial = self._show_serial
        self._shows.show(show)
        self._phones.shows.renew()

    def expedite_show(self) -> None:
        """Let displays have the next show with the next state, however recent their last was."""
        for connection in (*self.nodes, *self._ring):
            connection.show_due = 0.0

    def add_cue(self, data: bytes) -> None:
        self._cue_serial += 1
        self._cues.append((self._cue_serial, self._loop.time(), data))

    def forget(self) -> None:
        """Drop the picture, show and cues, so that a new connection is not sent them."""
        self._pictures.forget()
        self._led_pictures.forget()
        self._shows.show(None)
        self._cues.clear()

    def flush(self) -> None:
        now = self._loop.time()
        while self._cues and now - self._cues[0][1] > CUE_LIFE_S:
            self._cues.popleft()
        for connection in self.nodes:
            self._offer(connection)
        self._phones.wake(now)
        self._unserved = len(self._ring)
        self._schedule()

    def _count(self, connection: Connection, change: int) -> None:
        self.counts[connection.role] += change
        if connection.role != "node" and not connection.station:
            self._audience += change
        spread_s = sum(self.counts.values()) / RECEIPTS_PER_S
        self._probe_interval_s = min(max(spread_s, PROBE_INTERVAL_S), MAX_PROBE_INTERVAL_S)

    def _queue_you(self, phone: Connection) -> None:
        if self._budget.is_plentiful or not self._can_wait_for_picture(phone):
            self._phones.yous.join(phone)
            self._schedule()

    def _can_wait_for_picture(self, phone: Connection) -> bool:
        """A write's headers cost more than a new score, so in a crowd that goes with a picture.

        A final score is sent by itself, since the results may be over before the phone's turn.
        """
        held, new, show = phone.held_you, phone.you, self._shows.newest
        if held is None or new is None or phone.state_interval_s > HEARTBEAT_S:
            return False
        is_final = new.score != held.score and show is not None and show.phase == "results"
        return not is_final and can_wait(held, new)

    def _schedule(self) -> None:
        if not self._slicing:
            self._slicing = True
            self._loop.call_soon(self._slice)

    def _slice(self) -> None:
        clock = self._loop.time
        until = clock() + SLICE_S
        while (more_phones := self._phones.serve_batch(BATCH, clock())) and clock() < until:
            pass
        self._serve_ring(until)
        self._slicing = False
        if self._budget_wait:
            self._budget_wait.cancel()
        if more_phones or self._unserved:
            self._schedule()
        elif self._phones.waiting:
            self._budget_wait = self._loop.call_later(BUDGET_WAIT_S, self._schedule)

    def _serve_ring(self, until: float) -> None:
        """Serve watchers until the slice ends, and one batch at least, whatever phones took."""
        ring, clock = self._ring, self._loop.time
        self._unserved, now = min(self._unserved, len(ring)), clock()
        while self._unserved:
            batch = min(self._unserved, WATCHERS_BATCH)
            self._unserved -= batch
            self._serve_watchers(list(islice(ring, batch)), now)
            ring.rotate(-batch)
            # A crowd may be leaving, and each write that finds a socket gone makes more work.
            if (now := clock()) >= until or ring[-1].transport.is_closing():
                return

    def _serve_watchers(self, watchers: list[Connection], now: float) -> None:
        """Nearly all lack only the newest picture, and are spared the checks of `_serve`.

        This loop is most of the CPU that a crowd costs outside the kernel. So for a watcher whose
        link has clearance, and whose transport is therefore empty, it calls nothing but the system.
        """
        serial, show, cue = self._state_serial, self._show_serial, self._cue_serial
        newest, previous, write = self._pictures.newest, serial - 1, os.write
        base: Picture | None = None  # from which `data` leads to `target`
        target, data, size = None, b"", 0
        for watcher in watchers:
            link = watcher.link
            if (
                now < link.clear_until
                and watcher.state_sent != serial
                and watcher.cue_sent == cue
                and (watcher.show_sent == show or now < watcher.show_due)
                and newest is not None
            ):
                if watcher.held_picture is not base or not size:
                    base = watcher.held_picture
                    data, target = self._pictures.message(base) if base else (newest.state, None)
                    size = len(data)
                if (sent := link.sent + size) < link.clear_to:
                    if watcher.state_sent != previous:
                        self.skipped += previous - watcher.state_sent
                    link.sent = sent
                    watcher.state_sent = serial
                    watcher.held_picture = target
                    try:
                        written = 0 if watcher.fd is None else write(watcher.fd, data)
                    except OSError:  # the socket is full or gone, and the transport deals with both
                        written = 0
                    if written != size:
                        watcher.finish_write(data[written:])
                    continue
            if watcher.is_free(now):
                self._serve(watcher, now)
                if watcher.wants_every_picture and watcher.is_drained:
                    link.grant_clearance()

    def _offer(self, connection: Connection) -> None:
        if connection.is_free(now := self._loop.time()):
            self._serve(connection, now)

    def _serve(
        self, connection: Connection, now: float, show: bool = True, state: bool = True
    ) -> int:
        """Write what is new and due to a free connection, and return how many bytes that was."""
        data = b""
        if connection.takes_changes and connection.show_sent < self._phones.phase_serial:
            show = True  # a new phase does not wait for its turn
        if show and connection.show_sent != self._show_serial and now >= connection.show_due:
            connection.show_sent = self._show_serial
            data = self._shows.message(connection.held_show)
            connection.show_due = now + SHOW_INTERVAL_S if data else 0.0
            if connection.takes_changes:
                connection.held_show = self._shows.newest
        if you := connection.you:
            data += you_message(connection.held_you, you)
            connection.you, connection.held_you = None, you if connection.takes_changes else None
        if state and connection.state_sent != self._state_serial and now >= connection.state_due:
            if interval := connection.state_interval_s:
                # Counting from when it was due keeps the rate true between ticks.
                on_time = now - connection.state_due < interval
                start = connection.state_due if on_time else now - TICK_JITTER_S
                connection.state_due = start + interval
            elif connection.state_sent:
                self.skipped += self._state_serial - connection.state_sent - 1
            connection.state_sent = self._state_serial
            data += self._picture_for(connection, now)
        if connection.cue_sent != self._cue_serial:
            if connection.role != "player":
                data += b"".join(
                    cue for serial, _, cue in self._cues if serial > connection.cue_sent
                )
            connection.cue_sent = self._cue_serial
        if data:
            if connection.role != "node":
                connection.link.probe_interval_s = self._probe_interval_s
            connection.transport.write(data := connection.link.count(data, now))
        return len(data)

    def _picture_for(self, connection: Connection, now: float) -> bytes:
        is_dimmed = connection.role == "node" and self._led_pictures.newest
        pictures = self._led_pictures if is_dimmed else self._pictures
        if not connection.takes_changes:
            return pictures.newest.state if pictures.newest else b""
        coarse = connection.budget is not None and now < self._phones.crowded_until
        data, connection.held_picture = pictures.message(connection.held_picture, coarse)
        return data
