"""Publishes the wall on Redis, for relays. The tick only notes what is newest; a task sends it."""

import asyncio
import secrets
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from wallcade.feature import Feature, Finding
from wallcade.relay.channel import BEAT_S, RedisChannel, RelayStatus, WallUpdate
from wallcade.scores.scorekeeper import Scorekeeper
from wallcade.slides.library import SlideLibrary
from wallcade.transport.fanout import CUE_LIFE_S
from wallcade.wall.live_wall import LiveWall

WATCHED_S = 3.0  # for which a relay's word that it has watchers keeps the wall awake
MAX_CUES = 32


class RelayFeed(Feature):
    """Owns what has yet to be sent to the relays. It is one of the `Publisher`'s sinks."""

    def __init__(self, url: str, wall: LiveWall, scores: Scorekeeper, slides: SlideLibrary) -> None:
        self._scores = scores
        self._slides = slides
        self._redis_channel = RedisChannel(url, RelayStatus)
        self._wall = wall
        self._now = asyncio.get_running_loop().time
        self._changed = asyncio.Event()
        self._watched_until = 0.0
        self._state = self._show = b""
        self._state_due = False  # even if it is the same again, as a heartbeat is
        self._cues: deque[tuple[float, bytes]] = deque(maxlen=MAX_CUES)
        self._restarted = False
        self._lost = False  # whether a relay has asked for everything
        self._sounds_out = set[str]()  # that no relay is known to lack
        wall.publisher.sinks.append(self)

    @property
    def watched(self) -> bool:
        return self._now() < self._watched_until

    def set_state(self, data: bytes, for_nodes: bytes = b"") -> None:
        self._state, self._state_due = data, True
        self._changed.set()

    def set_show(self, data: bytes) -> None:
        self._show = data
        self._changed.set()

    def add_cue(self, data: bytes) -> None:
        self._cues.append((self._now(), data))
        self._changed.set()

    def flush(self) -> None:
        """The task sends it all once the tick is over."""

    def forget(self) -> None:
        self._restarted = True
        self.set_state(b"")
        self.set_show(b"")

    async def run(self) -> None:
        await asyncio.gather(self._redis_channel.listen(self._hear), self._send())

    def problems(self) -> Iterator[Finding]:
        if self._redis_channel.is_down:
            yield Finding("relays", "redis", "Redis does not answer, so relays show nothing new.")

    def _hear(self, status: RelayStatus) -> None:
        if status.watched:
            self._watched_until = self._now() + WATCHED_S
            self._wall.queue.awake.set()
        if status.lost:
            self._lost = True
            self._sounds_out.intersection_update(status.sounds)
            self._changed.set()

    async def _send(self) -> None:
        self._sounds_out.update(self._wall.sounds)
        source = secrets.token_hex(4)
        show = logo = b""
        hello, ranks = self._wall.gateway.hello, self._scores.ranks
        for serial in count():
            with suppress(TimeoutError):
                async with asyncio.timeout(BEAT_S):
                    await self._changed.wait()
            self._changed.clear()
            whole = self._lost or hello is not self._wall.gateway.hello
            hello, self._lost = self._wall.gateway.hello, False
            asleep, self._restarted = self._restarted or not self._state, False
            update = WallUpdate(source, serial, hello if whole else None, asleep)
            if whole or self._state_due:
                update.state, self._state_due = self._state, False
            if whole or show is not self._show:
                update.show = show = self._show
                update.sounds = {
                    n: s for n, s in self._wall.sounds.items() if n not in self._sounds_out
                }
                self._sounds_out.update(update.sounds)
            if whole or ranks is not self._scores.ranks:
                update.ranks = ranks = self._scores.ranks
            if whole or logo is not self._slides.logo:
                update.logo = logo = self._slides.logo
            update.cues = [cue for at, cue in self._cues if self._now() - at < CUE_LIFE_S]
            self._cues.clear()
            await self._redis_channel.send(update)
