"""Redis pub/sub between a server and its relays, and the private messages that pass over it."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from wallcade.scores.scorekeeper import Period, Rank
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import Change, Hello, Show, State

try:
    from redis.asyncio import ConnectionPool, Redis
    from redis.asyncio.connection import parse_url
    from redis.asyncio.retry import Retry
    from redis.backoff import NoBackoff
    from redis.exceptions import RedisError
except ImportError:
    raise Mistake('--redis needs the redis package. In a clone: pip install ".[redis]"') from None

FORMAT = 2
BEAT_S = 0.5  # each end says something at least this often
SILENCE_S = 1.0  # after which Redis is pinged, and after as much again, given up
TIMEOUT_S = 2.0
RETRY_S = 0.25

log = logging.getLogger(__name__)


class WallUpdate(Struct, omit_defaults=True):
    """From the server: what is new since the update with the serial before."""

    source: str  # which run of which server
    serial: int
    hello: Hello | None = None  # if given, this update stands alone
    asleep: bool = False  # or has restarted since the last update: ticks count from 1 again
    sound: tuple[str, bytes] | None = None  # a name and a file
    ranks: dict[Period, list[Rank]] | None = None
    logo: bytes | None = None
    show: Show | None = None
    state: State | None = None
    change: Change | None = None  # in place of `state`, from the last picture that was sent
    cues: list[bytes] = []  # as the bytes to write to a watcher


class RelayStatus(Struct):
    """From a relay."""

    watched: bool
    lost: bool  # it needs an update that stands alone
    sounds: list[str]  # that it has already, if lost


CHANNELS: dict[type, str] = {WallUpdate: "bulletin", RelayStatus: "presence"}

T = TypeVar("T", WallUpdate, RelayStatus)


class RedisChannel(Generic[T]):
    """Hears messages of one kind, and sends the other. It never gives up, and queues nothing."""

    def __init__(self, url: str, hears: type[T]) -> None:
        try:
            wall, pool = _open(url)
        except (ValueError, TypeError, RedisError) as error:
            raise Mistake(f"--redis: {error}. Write it like redis://127.0.0.1:6379/0.") from error
        self._prefix = f"wallcade:{FORMAT}:{wall}:"
        self._hears: type[T] = hears
        self.is_down = False
        self._redis = Redis(connection_pool=pool)

    async def send(self, message: WallUpdate | RelayStatus) -> None:
        try:
            await self._redis.publish(self._channel(type(message)), msgspec.msgpack.encode(message))
        except (RedisError, OSError):
            await asyncio.sleep(RETRY_S)

    async def listen(self, hear: Callable[[T], None]) -> None:
        try:
            while True:
                try:
                    await self._listen(hear)
                except (RedisError, OSError) as error:
                    if not self.is_down:
                        log.warning("Cannot reach Redis, and will keep trying: %s", error)
                    self.is_down = True
                    await asyncio.sleep(RETRY_S)
        finally:
            await self._redis.connection_pool.disconnect()

    async def _listen(self, hear: Callable[[T], None]) -> None:
        async with self._redis.pubsub() as pubsub:
            await pubsub.subscribe(self._channel(self._hears))
            pinged = False
            while True:
                message = await pubsub.get_message(timeout=SILENCE_S)
                if message is None:
                    if pinged:
                        raise TimeoutError("it does not answer")
                    await pubsub.ping()
                elif self.is_down:
                    log.info("Redis is back.")
                    self.is_down = False
                pinged = message is None
                if message and message["type"] == "message":
                    with suppress(msgspec.DecodeError):
                        hear(msgspec.msgpack.decode(message["data"], type=self._hears))

    def _channel(self, kind: type) -> str:
        return self._prefix + CHANNELS[kind]


def _open(url: str) -> tuple[int, ConnectionPool]:
    """The wall's number, and the way to its Redis.

    Channels are shared by all of Redis's databases, so the number tells walls apart instead.
    """
    options = parse_url(url)
    if "db" not in options and "path" not in options and urlsplit(url).path.strip("/"):
        raise ValueError("a wall is told from others by a number after the port, not a name")
    wall = options.pop("db", 0)
    patience = {"socket_timeout": TIMEOUT_S, "socket_connect_timeout": TIMEOUT_S}
    pool = ConnectionPool(**{**patience, **options, "retry": Retry(NoBackoff(), 0)})  # type: ignore[arg-type]
    # This connects to nothing, but refuses an option that it does not know.
    pool.make_connection()  # type: ignore[no-untyped-call]
    return wall, pool
