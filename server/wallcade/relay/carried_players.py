"""A relay's end of carrying players: it merges what they send, and passes on what the wall says."""

import asyncio
import logging
import secrets
import zlib
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count

import msgspec
from msgspec.structs import asdict

from wallcade.relay import batches
from wallcade.relay.batches import (
    Arrived,
    Left,
    MessageReport,
    RelayBatch,
    Report,
    RoundTripReport,
    WallBatch,
)
from wallcade.relay.channel import STALE_S, RedisChannel
from wallcade.transport import messages
from wallcade.transport.connection import GOODBYE_S, Connection
from wallcade.transport.peer import Peer
from wallcade_shared.allowance import Allowance
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import MAX_MESSAGE_BYTES, Input, You

RESUMED_PER_BATCH = 40  # phones that are announced again over a new link
MAX_WAITING = 25 * batches.MAX_REPORTS  # beyond which phones are told that the wall is busy
# Few messages are long, and a phone that sent many could fill the venue's link.
LONG_BYTES, LONG_MESSAGES, LONG_MESSAGES_PER_S = 128, 10, 1

_encode = msgspec.msgpack.Encoder().encode

log = logging.getLogger(__name__)


@dataclass(eq=False, slots=True)
class CarriedPhone:
    number: int
    connection: Connection
    token: str | None
    you: You | None = None
    long_messages: Allowance = field(
        default_factory=partial(Allowance, LONG_MESSAGES, LONG_MESSAGES_PER_S)
    )
    is_greeted: bool = False  # the wall has let it in, over this link or an earlier one
    is_let_in: bool = False  # over this link
    is_told: bool = False  # its `you` has come over this link
    # The last report, if a newer position may replace it, with its batch's serial and its control.
    last_position: tuple[int, str, MessageReport] | None = None


class CarriedPlayers:
    """Owns a relay's phones and its link to the wall.

    `on_let_in` is called when the wall has taken a phone, with whether its token is a new one.
    `on_break` is called when the link has broken, and no phone is let in any longer.
    """

    def __init__(
        self,
        url: str,
        on_let_in: Callable[[CarriedPhone, bool], None],
        on_break: Callable[[], None],
    ) -> None:
        self.phones: dict[Connection, CarriedPhone] = {}
        self.tick_s = 0.0
        self._on_let_in = on_let_in
        self._on_break = on_break
        self._name = secrets.token_hex(8)
        self._channel = RedisChannel(url, WallBatch, to=self._name)
        self._now = asyncio.get_running_loop().time
        self._numbers = count()
        self._announced: dict[int, CarriedPhone] = {}  # over this link
        self._unannounced: dict[CarriedPhone, None] = {}
        self._waiting: deque[Report] = deque()
        self._waiting_since = 0.0
        self._has_news = asyncio.Event()
        self._link = self._serial = 0
        self._heard: int | None = None  # the serial of the wall's last batch; None with no link
        self._heard_at = self._heard_sent_at = 0.0

    async def run(self) -> None:
        await asyncio.gather(self._channel.listen(self._hear), self._send(), self._watch_link())

    def add(self, connection: Connection, token: str | None) -> None:
        phone = self.phones[connection] = CarriedPhone(next(self._numbers), connection, token)
        connection.on_round_trip = partial(self._time, phone)
        if self._heard is None:
            self._unannounced[phone] = None
        else:
            self._announce(phone)

    def remove(self, connection: Connection) -> None:
        phone = self.phones.pop(connection)
        connection.on_round_trip = None
        self._unannounced.pop(phone, None)
        if self._announced.pop(phone.number, None):
            self._report(Left(phone.number))

    def received(self, phone: CarriedPhone, event: str, payload: object, ack: int | None) -> None:
        """Check a player's message and put it in the next batch, or raise Mistake."""
        message = messages.parse_players(event, payload)
        if phone.number not in self._announced:
            if event == "input" and ack is None:
                return  # it has been told by `stale`
            raise Mistake("the wall is out of reach: try again in a moment", code="unavailable")
        if len(self._waiting) >= MAX_WAITING:
            raise Mistake("the wall is busy: try again in a moment", code="busy")
        report = MessageReport(phone.number, event, _encode(message), ack)
        if len(report.payload) > MAX_MESSAGE_BYTES:
            raise Mistake(f"bad {event}: it is too long")
        if len(report.payload) > LONG_BYTES and not phone.long_messages.take(self._now()):
            raise Mistake("too many long messages: try again in a moment", code="busy")
        last, phone.last_position = phone.last_position, None
        if type(message) is Input and ack is None and messages.is_replaceable(message, phone.you):
            if last and last[0] == self._serial and last[1] == message.control:
                last[2].payload = report.payload  # only the newest counts
                phone.last_position = last
                return
            phone.last_position = self._serial, message.control, report
        self._report(report)

    def _time(self, phone: CarriedPhone, _: Peer, round_trip_s: float) -> None:
        if phone.number in self._announced:
            self._report(RoundTripReport(phone.number, round_trip_s))

    def _announce(self, phone: CarriedPhone) -> None:
        self._announced[phone.number] = phone
        self._report(Arrived(phone.number, phone.token, phone.is_greeted))

    def _report(self, report: Report) -> None:
        if not self._waiting:
            self._waiting_since = self._now()
            self._has_news.set()
        self._waiting.append(report)

    async def _send(self) -> None:
        """A batch goes as soon as there is news, but no sooner than a tick after the last."""
        while True:
            if not self._waiting and not (self._unannounced and self._heard is not None):
                self._has_news.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(batches.BEAT_S):
                        await self._has_news.wait()
            next_at = self._now() + min(self.tick_s, batches.BEAT_S)
            await self._channel.send(self._take_batch())
            await asyncio.sleep(next_at - self._now())

    def _take_batch(self) -> RelayBatch:
        if self._heard is None:
            return RelayBatch(self._name, self._link, 0)
        for _ in range(min(len(self._unannounced), RESUMED_PER_BATCH)):
            self._announce(self._unannounced.popitem()[0])
        waiting, now = self._waiting, self._now()
        waited_s = now - self._waiting_since if waiting else 0.0
        reports = [waiting.popleft() for _ in range(min(len(waiting), batches.MAX_REPORTS))]
        self._serial += 1
        echo = self._heard_sent_at + now - self._heard_at
        return RelayBatch(self._name, self._link, self._serial, echo, waited_s, reports)

    def _hear(self, batch: WallBatch) -> None:
        if batch.link != self._link:
            return
        if batch.is_lost or self._heard not in (None, batch.serial - 1):
            self._restart_link()
            return
        if self._heard is None:
            self._has_news.set()
        self._heard, self._heard_at, self._heard_sent_at = batch.serial, self._now(), batch.sent_at
        try:
            self._pass_on(batch)
        except (ValueError, RecursionError, zlib.error) as error:
            log.warning("A batch from the wall could not be read: %s", error)
            self._restart_link()

    def _pass_on(self, batch: WallBatch) -> None:
        phones = self._announced
        for number, token in batch.tokens.items():
            if phone := phones.get(number):
                is_new, phone.token, phone.is_let_in = token != phone.token, token, True
                self._on_let_in(phone, is_new)
        for number, data in batch.messages:
            if phone := phones.get(number):
                phone.connection.send(data)
        for number, changes in batches.unpack_yous(batch.yous).items():
            if phone := phones.get(number):
                self._tell(phone, changes)
        for number in batch.dismissed:
            if phone := phones.pop(number, None):
                self._report(Left(number))
                phone.connection.tell(None)
                phone.connection.dismiss()
        for number in batch.turned_away:
            if phone := phones.pop(number, None):
                asyncio.get_running_loop().call_later(GOODBYE_S, phone.connection.abort)

    def _tell(self, phone: CarriedPhone, changes: dict[str, object]) -> None:
        before = phone.you
        held = asdict(before) if before and phone.is_told else {}
        phone.you = msgspec.convert(held | changes, You)
        # A page asks for its seat again on a new connection, but it has seen none.
        if not phone.is_told and _has_joined(before) and not _has_joined(phone.you):
            self._report(MessageReport(phone.number, "join", _encode({})))
        phone.is_told = True
        phone.connection.tell(phone.you)

    async def _watch_link(self) -> None:
        while True:
            await asyncio.sleep(batches.BEAT_S)
            if self._heard is not None and self._now() - self._heard_at > STALE_S:
                self._restart_link()

    def _restart_link(self) -> None:
        """Forget all that has yet to be sent, and ask for a new link."""
        self._link, self._serial, self._heard = self._link + 1, 0, None
        self._waiting.clear()
        for phone in self._announced.values():
            phone.is_let_in, phone.is_told, phone.last_position = False, False, None
            self._unannounced[phone] = None
        self._announced.clear()
        self._has_news.set()
        self._on_break()


def _has_joined(you: You | None) -> bool:
    return you is not None and (you.seat is not None or you.place is not None)
