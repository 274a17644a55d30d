"""Serves watchers from what a server publishes on Redis, and players if the server allows it."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import get_args

from msgspec.structs import replace

from wallcade.languages.phrasebook import Translations
from wallcade.relay.carried_players import CarriedPhone, CarriedPlayers
from wallcade.relay.channel import BEAT_S, STALE_S, RedisChannel, RelayStatus, SoundPart, WallUpdate
from wallcade.runner.memory import garbage
from wallcade.scores.scorekeeper import Period, Rank
from wallcade.transport import messages, wire
from wallcade.transport.connection import Connection
from wallcade.transport.fanout import PHONE_MEGABITS, Fanout
from wallcade.transport.pictures import Picture
from wallcade.transport.publisher import REPEAT_S
from wallcade.transport.watcher_handler import WatcherHandler
from wallcade_shared import frames
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import VERSION, Auth, Hello, Show, Stale

log = logging.getLogger(__name__)


class RelayHandler(WatcherHandler):
    """Owns a relay's connections, and its copy of the wall's sounds, scores, logo and words."""

    def __init__(self, url: str, max_connections: int, megabits: float = PHONE_MEGABITS) -> None:
        super().__init__(
            Hello(VERSION, 1, 1, 0, "the wall's own address"), Fanout(megabits), max_connections
        )
        self.sounds: dict[str, bytes] = {}
        self._sound = "", bytearray()  # the one that is arriving
        self.logo = b""
        self.source: str | None = None
        self.takes_players = False
        self.translations: Sequence[Translations] = ()
        self._players = CarriedPlayers(url, self._let_in, self._tell_stale)
        self._told_stale: set[Connection] = set()
        self._redis_channel = RedisChannel(url, WallUpdate)
        self._now = asyncio.get_running_loop().time
        self._early: dict[Connection, Auth] = {}  # came before there was a `hello` to give them
        self._ranks: dict[Period, list[Rank]] = {period: [] for period in get_args(Period)}
        self._serial: int | None = None  # of the last update, unless one has been missed
        self._heard_at = self._now()
        self._picture: Picture | None = None
        self._show: Show | None = None
        self._stale = False
        self._urgent = asyncio.Event()

    async def best(self, period: Period) -> list[Rank]:
        return self._ranks[period]

    async def run(self) -> None:
        await asyncio.gather(
            self._redis_channel.listen(self._hear),
            self._send(),
            self._watch_for_silence(),
            self._players.run(),
        )

    @property
    def is_stale(self) -> bool:
        return self._stale or self.source is None

    async def admit(self, connection: Connection, claim: Auth) -> None:
        is_phone = claim.role == "player" and claim.key is None and claim.seat is None
        if is_phone and self.source is None:
            raise Mistake("there is no word from the wall yet", code="unavailable")
        if is_phone and self.takes_players:
            self.check_room()
        elif self.takes_players and claim.role != "watcher":
            raise Mistake("only phones and watchers connect to a relay", code="unauthorized")
        else:
            await super().admit(connection, claim)

    def opened(self, connection: Connection, claim: Auth) -> None:
        if self.source is None:
            self._early[connection] = claim
            return
        if not self.connections:
            self._urgent.set()  # the wall may be asleep
        if claim.role == "player":
            connection.takes_changes = claim.changes
            self._players.add(connection, claim.token)  # it is greeted once the wall has let it in
        else:
            super().opened(connection, claim)
            self._tell_if_stale(connection)

    def greeting(self, connection: Connection) -> Hello:
        phone = self._players.phones.get(connection)
        return replace(self.hello, token=phone.token) if phone else self.hello

    def greet_again(self, hello: Hello) -> None:
        super().greet_again(hello)
        self._players.tick_s = hello.tick_ms / 1000
        for phone in self._players.phones.values():  # the new session's `you` may have come first
            phone.connection.tell(phone.you)

    def received(
        self, connection: Connection, event: str, payload: object, ack: int | None
    ) -> None:
        if event in messages.PLAYERS_EVENTS and (phone := self._players.phones.get(connection)):
            self._players.received(phone, event, payload, ack)
        else:
            super().received(connection, event, payload, ack)

    def closed(self, connection: Connection) -> None:
        self._early.pop(connection, None)
        self._told_stale.discard(connection)
        if connection in self._players.phones:
            self._players.remove(connection)
        if connection in self.connections:
            super().closed(connection)

    def _let_in(self, phone: CarriedPhone, has_new_token: bool) -> None:
        connection = phone.connection
        if not phone.is_greeted:
            phone.is_greeted = True
            super().opened(connection, Auth(VERSION, "player", changes=connection.takes_changes))
        elif has_new_token:  # the server has been restarted
            connection.send(wire.event("hello", self.greeting(connection)))
        self._tell_if_stale(connection)

    def _hear(self, update: WallUpdate) -> None:
        new_source = update.source != self.source
        if new_source and self.source and self._now() - self._heard_at < STALE_S:
            return  # a second server on our channel, or ours just restarted: wait for silence
        if update.sound:
            self._take_sound(update.sound)
        if update.hello is None and (new_source or update.serial - 1 != self._serial):
            self._serial = None
            return
        self.source, self._serial, self._heard_at = update.source, update.serial, self._now()
        if update.hello:
            self.takes_players, self.translations = update.takes_players, update.translations
            for connection in () if self.takes_players else list(self._players.phones):
                connection.abort()  # it will be told where to play when it tries again
        restarted = new_source or (update.asleep and self._picture)  # the ticks count from 1 again
        if restarted:
            self._picture = self._show = None
            self.fanout.forget()
        if restarted or update.hello not in (None, self.hello):
            self.greet_again(update.hello or self.hello)
        while self._early:
            self.opened(*self._early.popitem())
        self._set_stale(False)
        self._ranks = update.ranks or self._ranks
        if update.logo is not None:
            self.logo = update.logo
        self._take_show(update)
        self._take_picture(update)
        for cue in update.cues:
            self.fanout.add_cue(cue)
        self.fanout.flush()
        garbage.tick()

    def _take_sound(self, part: SoundPart) -> None:
        if part.start == 0:
            self._sound = part.name, bytearray()
        name, content = self._sound
        if (part.name, part.start) == (name, len(content)):
            content += part.content
            if part.is_last:
                self.sounds[name], self._sound = bytes(content), ("", bytearray())

    def _take_show(self, update: WallUpdate) -> None:
        """Pages fetch the sounds that a show lists, so it lists only those that have come."""
        self._show = show = update.show or self._show
        if show and (update.show or (update.sound and update.sound.is_last)):
            sounds = tuple(name for name in show.sounds if name in self.sounds)
            loop = show.loop if show.loop in self.sounds else None
            self.fanout.set_show(replace(show, sounds=sounds, loop=loop))

    def _take_picture(self, update: WallUpdate) -> None:
        if state := update.state:
            self._picture = Picture(state.tick, state.pixels)
        elif change := update.change:
            try:
                rgb = frames.apply_change(self._picture.rgb if self._picture else b"", change.diff)
            except ValueError:
                rgb = b""
            if not rgb:
                self._serial = None  # so ask for a picture that stands alone
                return
            self._picture = Picture(change.tick, rgb=rgb)
        else:
            return
        self.fanout.set_state(self._picture)

    async def _send(self) -> None:
        while True:
            self._urgent.clear()
            lost = self._serial is None
            await self._redis_channel.send(
                RelayStatus(bool(self.connections), lost, list(self.sounds) * lost)
            )
            with suppress(TimeoutError):
                async with asyncio.timeout(BEAT_S):
                    await self._urgent.wait()

    async def _watch_for_silence(self) -> None:
        """When the server falls silent, tell the clients, and keep their connections alive."""
        while True:
            await asyncio.sleep(REPEAT_S)
            if self._now() - self._heard_at > STALE_S:
                self._serial = None
                self._set_stale(True)
                if self._picture:
                    self.fanout.set_state(self._picture)
                self.fanout.flush()

    def _set_stale(self, stale: bool) -> None:
        if stale != self._stale:
            self._stale = stale
            log.info("No word from the wall." if stale else "The wall is live.")
            self._tell_stale()

    def _tell_stale(self) -> None:
        for connection in self.connections:
            self._tell_if_stale(connection)

    def _tell_if_stale(self, connection: Connection) -> None:
        """To a phone, the wall is also stale for as long as it would not hear that phone."""
        phone = self._players.phones.get(connection)
        is_stale = self._stale or (phone is not None and not phone.is_let_in)
        if is_stale != (connection in self._told_stale):
            self._told_stale ^= {connection}
            connection.send(wire.event("stale", Stale(is_stale)))
