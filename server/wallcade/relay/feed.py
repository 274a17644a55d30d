"""Publishes the wall on Redis, for relays. The tick only notes what is newest; a task sends it."""

import asyncio
import secrets
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from wallcade.feature import Feature, Finding
from wallcade.relay.channel import BEAT_S, RedisChannel, RelayStatus, SoundPart, WallUpdate
from wallcade.scores.scorekeeper import Scorekeeper
from wallcade.slides.library import SlideLibrary
from wallcade.transport.fanout import CUE_LIFE_S
from wallcade.transport.pictures import Picture
from wallcade.wall.live_wall import LiveWall
from wallcade_shared import frames
from wallcade_shared.protocol import Change, Show, State

WATCHED_S = 3.0  # the wall stays awake for this long after a relay has reported watchers
MAX_CUES = 32
SOUND_BYTES_PER_S = 4_000_000  # Redis drops a subscriber for which 32 MB are waiting
SOUND_BYTES_PER_S_BESIDE_PLAYERS = 250_000  # since they may share a venue's uplink
SOUND_PART_BYTES = 32_000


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
        self._picture: Picture | None = None
        self._sent_picture: Picture | None = None  # which every relay holds, unless it missed one
        self._show: Show | None = None
        self._state_due = False  # even if it is the same again, as a heartbeat is
        self._cues: deque[tuple[float, bytes]] = deque(maxlen=MAX_CUES)
        self._restarted = False
        self._lost = False  # whether a relay has asked for everything
        self._sounds_sent = set[str]()  # that no relay is known to lack
        self._sound_parts: deque[SoundPart] = deque()  # of the one that is being sent
        self._next_sound_at = 0.0
        wall.publisher.sinks.append(self)

    @property
    def watched(self) -> bool:
        return self._now() < self._watched_until

    @property
    def has_audience(self) -> bool:
        return self.watched

    def set_state(self, picture: Picture, for_nodes: Picture | None = None) -> None:
        self._picture, self._state_due = picture, True
        self._changed.set()

    def set_show(self, show: Show) -> None:
        self._show = show
        self._changed.set()

    def add_cue(self, data: bytes) -> None:
        self._cues.append((self._now(), data))
        self._changed.set()

    def flush(self) -> None:
        """The task sends it all once the tick is over."""

    def forget(self) -> None:
        self._restarted = True
        self._picture = self._sent_picture = self._show = None
        self._changed.set()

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
            self._sounds_sent.intersection_update(status.sounds)
            self._changed.set()

    async def _send(self) -> None:
        self._sounds_sent.update(self._wall.sounds)
        source = secrets.token_hex(4)
        show: Show | None = None
        logo = b""
        hello, ranks = self._wall.gateway.hello, self._scores.ranks
        for serial in count():
            with suppress(TimeoutError):
                async with asyncio.timeout(self._longest_wait_s()):
                    await self._changed.wait()
            self._changed.clear()
            whole = self._lost or hello is not self._wall.gateway.hello
            hello, self._lost = self._wall.gateway.hello, False
            asleep, self._restarted = self._restarted or not self._picture, False
            update = WallUpdate(source, serial, hello if whole else None, asleep)
            if whole:
                update.takes_players = self._wall.settings.current.relay_players
                of_games = self._wall.supervisor.session.translations.values()
                update.translations = [dict(translations) for translations in of_games]
            if whole or self._state_due:
                self._add_picture(update, whole)
            if whole or show is not self._show:
                update.show = show = self._show
            update.sound = self._next_sound()
            if whole or ranks is not self._scores.ranks:
                update.ranks = ranks = self._scores.ranks
            if whole or logo is not self._slides.logo:
                update.logo = logo = self._slides.logo
            update.cues = [cue for at, cue in self._cues if self._now() - at < CUE_LIFE_S]
            self._cues.clear()
            await self._redis_channel.send(update)

    def _longest_wait_s(self) -> float:
        if not self._sound_parts and self._sounds_sent.issuperset(self._wall.sounds):
            return BEAT_S
        return min(self._next_sound_at - self._now(), BEAT_S)

    def _add_picture(self, update: WallUpdate, whole: bool) -> None:
        held, picture = self._sent_picture, self._picture
        self._sent_picture, self._state_due = picture, False
        if picture is None:
            return
        if held and not whole and len(held.rgb) == len(picture.rgb):
            diff = frames.encode_change(held.rgb, picture.rgb)
            if len(diff) < len(picture.pixels):
                update.change = Change(picture.tick, diff)
                return
        update.state = State(picture.tick, picture.pixels)

    def _next_sound(self) -> SoundPart | None:
        """More of one that a relay lacks, if it is time for that. Those of this game go first."""
        if self._now() < self._next_sound_at:
            return None
        if not self._sound_parts:
            if not (missing := self._wall.sounds.keys() - self._sounds_sent):
                return None
            name = min(missing.intersection(self._show.sounds if self._show else ()) or missing)
            self._sounds_sent.add(name)
            self._sound_parts.extend(_parts(name, self._wall.sounds[name]))
        part, has_players = self._sound_parts.popleft(), self._wall.settings.current.relay_players
        rate = SOUND_BYTES_PER_S_BESIDE_PLAYERS if has_players else SOUND_BYTES_PER_S
        self._next_sound_at = self._now() + len(part.content) / rate
        return part


def _parts(name: str, sound: bytes) -> Iterator[SoundPart]:
    for start in range(0, len(sound), SOUND_PART_BYTES):
        end = start + SOUND_PART_BYTES
        yield SoundPart(name, start, sound[start:end], end >= len(sound))
