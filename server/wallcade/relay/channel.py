"""Redis pub/sub between a server and its relays, and the private messages that pass over it."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from typing import ClassVar, Generic, Protocol, TypeVar
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from wallcade.languages.phrasebook import Sentences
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

FORMAT = 3
BEAT_S = 0.5  # each end says something at least this often
STALE_S = 3 * BEAT_S
MAX_UNANSWERED_S = 0.3  # for which messages may go unanswered before the sender waits
SILENCE_S = 1.0  # after which Redis is pinged; if it stays silent as long again, we reconnect
TIMEOUT_S = 2.0
RETRY_S = 0.25

log = logging.getLogger(__name__)


class SoundPart(Struct):
    """Sounds go in parts, so that on a slow uplink none holds up the pictures or times out."""

    name: str
    start: int
    content: bytes
    is_last: bool


class WallUpdate(Struct, omit_defaults=True):
    """From the server: what is new since the update with the serial before."""

    topic: ClassVar[str] = "bulletin"

    source: str  # a random id, which is new each time that a server starts
    serial: int
    hello: Hello | None = None  # if it is given, this update is complete in itself
    asleep: bool = False  # or has restarted since the last update: ticks count from 1 again
    takes_players: bool = False  # this and the games' translations come with `hello`
    translations: list[dict[str, Sentences]] = []
    sound: SoundPart | None = None
    ranks: dict[Period, list[Rank]] | None = None
    logo: bytes | None = None
    show: Show | None = None
    state: State | None = None
    change: Change | None = None  # in place of `state`, from the last picture that was sent
    cues: list[bytes] = []  # as the bytes to write to a watcher


class RelayStatus(Struct):
    """From a relay."""

    topic: ClassVar[str] = "presence"

    watched: bool
    lost: bool  # it needs an update that stands alone
    sounds: list[str]  # that it has already, if lost


class Message(Protocol):
    topic: ClassVar[str]


T = TypeVar("T", bound=Message)


class RedisChannel(Generic[T]):
    """Receives messages of one kind, and sends others. It always reconnects, and queues nothing.

    With `to`, it receives only those that are sent to that name.
    """

    def __init__(self, url: str, kind: type[T], to: str = "") -> None:
        try:
            wall, pool = _open(url)
            # This connects to nothing yet, but refuses an option that it does not know.
            self._sender = pool.make_connection()  # type: ignore[no-untyped-call]
        except (ValueError, TypeError, RedisError) as error:
            raise Mistake(f"--redis: {error}. Write it like redis://127.0.0.1:6379/0.") from error
        self._prefix = f"wallcade:{FORMAT}:{wall}:"
        self._kind, self._to = kind, to
        self._decode = msgspec.msgpack.Decoder(kind).decode
        self.is_down = False
        self._logs = kind in (WallUpdate, RelayStatus)  # each process has just one of these
        self._redis = Redis(connection_pool=pool)
        self._sending = asyncio.Lock()
        self._unanswered: deque[float] = deque()  # when each was sent

    async def send(self, message: Message, to: str = "") -> None:
        """Return when there is room for another. The message is lost if Redis is down.

        Redis's answers are read later, or a distant one would allow one message a round trip.
        """
        command = "PUBLISH", self._channel(message.topic, to), msgspec.msgpack.encode(message)
        now, unanswered = asyncio.get_running_loop().time, self._unanswered
        async with self._sending:
            try:
                await self._sender.send_command(*command)
                unanswered.append(now())
                while unanswered and now() - unanswered[0] > MAX_UNANSWERED_S:
                    await self._sender.read_response()
                    unanswered.popleft()
            except (RedisError, OSError):
                unanswered.clear()
                await self._sender.disconnect(nowait=True)
                await asyncio.sleep(RETRY_S)

    async def listen(self, hear: Callable[[T], None]) -> None:
        try:
            while True:
                try:
                    await self._listen(hear)
                except (RedisError, OSError) as error:
                    if self._logs and not self.is_down:
                        log.warning("Cannot reach Redis, and will keep trying: %s", error)
                    self.is_down = True
                    await asyncio.sleep(RETRY_S)
        finally:
            await self._sender.disconnect(nowait=True)
            await self._redis.connection_pool.disconnect()

    async def _listen(self, hear: Callable[[T], None]) -> None:
        async with self._redis.pubsub() as pubsub:
            await pubsub.subscribe(self._channel(self._kind.topic, self._to))
            pinged = False
            while True:
                message = await pubsub.get_message(timeout=SILENCE_S)
                if message is None:
                    if pinged:
                        raise TimeoutError("it does not answer")
                    await pubsub.ping()
                elif self.is_down:
                    if self._logs:
                        log.info("Redis is back.")
                    self.is_down = False
                pinged = message is None
                if message and message["type"] == "message":
                    try:
                        heard = self._decode(message["data"])
                    except (ValueError, RecursionError):
                        continue
                    hear(heard)
                    await asyncio.sleep(0)  # or a backlog would hold up the tick

    def _channel(self, topic: str, to: str) -> str:
        return f"{self._prefix}{topic}:{to}" if to else self._prefix + topic


def _open(url: str) -> tuple[int, ConnectionPool]:
    """Return the wall's number, and a pool of connections to its Redis.

    Channels are shared by all of Redis's databases, so the number tells walls apart instead.
    """
    options = parse_url(url)
    if "db" not in options and "path" not in options and urlsplit(url).path.strip("/"):
        raise ValueError("what follows the port must be a number for this wall, not a name")
    wall = options.pop("db", 0)
    patience = {"socket_timeout": TIMEOUT_S, "socket_connect_timeout": TIMEOUT_S}
    pool = ConnectionPool(**{**patience, **options, "retry": Retry(NoBackoff(), 0)})  # type: ignore[arg-type]
    return wall, pool
