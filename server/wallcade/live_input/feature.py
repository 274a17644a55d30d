"""Listens as the setting `live_input` says, and hands the newest picture to the arcade."""

import asyncio
import errno
from collections.abc import Iterable

from wallcade.arcade import events
from wallcade.data.files import cause_of
from wallcade.feature import Feature, Finding
from wallcade.live_input.messages import LiveInputState
from wallcade.live_input.receiver import Receiver
from wallcade.settings.live_input import LiveInputSection
from wallcade.settings.model import Settings
from wallcade.wall.live_wall import LiveWall
from wallcade_shared.waiting import wait_for_event

READ_SHARE = 1 / 8  # of a tick's period: the longest that one read may take
MAX_READ_S = 0.01
POLL_S = 0.1  # between reads when ticks do not read, as when people play or the wall rests
RETRY_S = 2.0  # for a port that was taken, or a network that was not up


class LiveInput(Feature):
    """Runs the receiver, and sends the arcade each picture that differs from the last."""

    def __init__(self, wall: LiveWall) -> None:
        self._wall = wall
        self._now = asyncio.get_running_loop().time
        self._setting: LiveInputSection | None = None
        self._size = (0, 0)
        self._receiver: Receiver | None = None
        self._listen_error = ""  # why there is no receiver
        self._sent_picture: bytes | None = None
        self._read_at = 0.0
        self._changed = asyncio.Event()
        self._follow(wall.settings.current)
        wall.settings.followers.append(self._follow)
        wall.session_began.subscribe(self._forget_sent_picture)
        wall.event_sources.append(self._before_tick)

    def state(self) -> LiveInputState:
        reception = self._receiver.reception(self._now()) if self._receiver else None
        return LiveInputState(self._setting, reception)

    def problems(self) -> Iterable[Finding]:
        if self._listen_error:
            yield Finding("input", "port", self._listen_error)

    async def run(self) -> None:
        while True:
            self._changed.clear()
            wait_s = POLL_S if self._receiver else RETRY_S if self._setting else None
            await wait_for_event(self._changed, wait_s)
            if self._receiver is None:
                self._listen()
            elif self._now() - self._read_at >= POLL_S / 2:
                self._read()
            # Wake a resting wall when a stream starts or stops. A wall with no `show` has no
            # displays to tell.
            if self._wall.show and (self._picture is None) != (self._sent_picture is None):
                self._wall.queue.post(self._picture_event())

    async def close(self) -> None:
        self._stop_listening()

    @property
    def _picture(self) -> bytes | None:
        return self._receiver.picture if self._receiver else None

    def _before_tick(self) -> list[events.Event]:
        """Read the stream before a tick, unless people are playing."""
        if (show := self._wall.show) and show.phase != "attract":
            return []
        self._read()
        return [] if self._picture == self._sent_picture else [self._picture_event()]

    def _read(self) -> None:
        if self._receiver:
            self._read_at = self._now()
            self._receiver.read(self._read_at, min(self._wall.dt * READ_SHARE, MAX_READ_S))

    def _picture_event(self) -> events.LivePicture:
        self._sent_picture = self._picture
        return events.LivePicture(self._size, self._sent_picture)

    def _forget_sent_picture(self) -> None:
        self._sent_picture = None

    def _follow(self, settings: Settings) -> None:
        wanted = settings.live_input, (settings.wall.width, settings.wall.height)
        if wanted != (self._setting, self._size):
            self._setting, self._size = wanted
            self._stop_listening()
            self._listen()
            self._changed.set()

    def _listen(self) -> None:
        self._listen_error = ""
        if self._setting is None:
            return
        host, (width, height) = self._wall.settings.current.host or "", self._size
        try:
            # These protocols use IPv4 alone.
            self._receiver = Receiver(
                self._setting, "" if ":" in host else host, width * height * 3
            )
        except OSError as error:
            is_taken = error.errno == errno.EADDRINUSE
            cause = "another program has its port" if is_taken else cause_of(error)
            self._listen_error = f"The wall cannot listen for the live input: {cause}."

    def _stop_listening(self) -> None:
        if self._receiver:
            self._receiver.close()
        self._receiver = None
