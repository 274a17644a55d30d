"""The wall's end of relays that carry players. It trusts a relay no further than a phone."""

import asyncio
import logging
from collections import deque
from contextlib import suppress
from itertools import islice

from wallcade.feature import Feature
from wallcade.relay import batches
from wallcade.relay.batches import Arrived, MessageReport, RelayBatch, RoundTripReport, WallBatch
from wallcade.relay.channel import RedisChannel
from wallcade.runner.memory import garbage
from wallcade.transport import messages
from wallcade.transport.fields import changed_fields
from wallcade.transport.peer import Peer
from wallcade.wall.live_wall import LiveWall
from wallcade_shared.allowance import Allowance
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import MAX_MESSAGES_PER_S, VERSION, Auth, You

MAX_RELAYS = 256
MAX_PHONES = 20_000  # at all relays together: twice the most seats, and fewer than are remembered
SILENCE_S = 3.0  # after which a relay's phones count as dropped
LATE_S = 0.5  # beyond the link's quickest round trip, after which input is dropped
# A link's round trip is that of its quickest batch in this many periods of `BEAT_S`. They span more
# than `SILENCE_S`, so that even the longest backlog is compared with the time before it began.
TIMED_BEATS = 16
DROPS_PER_TICK = 100
YOUS_PER_BATCH = 1000
NOTHING_HELD = You()
MAX_UNSENT = 100_000  # messages for one relay, beyond which its link is given up

log = logging.getLogger(__name__)


class RelayedPhone(Peer):
    """Stands for a phone at a relay. What it is sent goes into that relay's next batch."""

    def __init__(self, link: "RelayLink", number: int) -> None:
        self.link = link
        self.number = number
        self.allowance = Allowance(MAX_MESSAGES_PER_S, MAX_MESSAGES_PER_S)
        self.held = NOTHING_HELD  # the `you` that the relay has
        self.visitor = None
        self.round_trip_s: float | None = None
        self.on_round_trip = None

    def tell(self, you: You | None) -> None:
        if you:
            self.link.yous[self] = you
        else:
            self.link.yous.pop(self, None)

    def send(self, data: bytes) -> None:
        self.link.unsent.messages.append((self.number, data))

    def dismiss(self) -> None:
        self.link.unsent.dismissed.append(self.number)


class RelayLink:
    """Owns the phones that one relay has announced over one link, and what waits to go to them."""

    def __init__(self, relay: str, number: int, now: float) -> None:
        self.relay = relay
        self.number = number
        self.phones: dict[int, RelayedPhone] = {}
        self.yous: dict[RelayedPhone, You] = {}
        self.unsent = WallBatch(number)
        self.heard = 0  # the serial of its last batch
        self.heard_at = now
        self.sent_at = 0.0
        self._trips_s: deque[float] = deque(maxlen=TIMED_BEATS)  # the quickest of each
        self._beat_ends_at = now

    def time_trip(self, trip_s: float) -> float:
        """Note the round trip of the batch that was just heard, and return the quickest of late."""
        if self.heard_at >= self._beat_ends_at:
            self._beat_ends_at = self.heard_at + batches.BEAT_S
            self._trips_s.append(trip_s)
        self._trips_s[-1] = min(self._trips_s[-1], trip_s)
        return min(self._trips_s)

    def take_batch(self, now: float) -> WallBatch | None:
        """Return the next batch, if there is anything to send or a heartbeat is due."""
        batch = self.unsent
        has_news = self.yous or batch.messages or batch.tokens or batch.dismissed
        if not has_news and now - self.sent_at < batches.BEAT_S:
            return None
        changes = {}
        for phone, you in list(islice(self.yous.items(), YOUS_PER_BATCH)):
            del self.yous[phone]
            changes[phone.number], phone.held = changed_fields(phone.held, you), you
        batch.yous = batches.pack_yous(changes)
        batch.sent_at = self.sent_at = now
        self.unsent = WallBatch(self.number, batch.serial + 1)
        return batch


class RelayedPlayers(Feature):
    """Owns the links to relays, and hands their phones to the gateway as if they were here."""

    def __init__(self, url: str, wall: LiveWall) -> None:
        self._channel = RedisChannel(url, RelayBatch)
        self._gateway = wall.gateway
        self._visitors = wall.visitors
        self._now = asyncio.get_running_loop().time
        self._links: dict[str, RelayLink] = {}
        self._lost: dict[str, int] = {}  # links whose relays have yet to be told so
        self._dropping: deque[RelayedPhone] = deque()
        self._phones = 0
        self._due = asyncio.Event()
        wall.ticked.subscribe(lambda _: self._due.set())

    async def run(self) -> None:
        await asyncio.gather(
            self._channel.listen(self.hear), self._send(), self._close_silent_links()
        )

    def hear(self, batch: RelayBatch) -> None:
        link = self._links.get(batch.relay)
        if link and batch.link < link.number:
            return  # it was held up on a connection that the relay has given up
        if batch.serial == 0:
            self._open(batch, link)
        elif link and (batch.link, batch.serial) == (link.number, link.heard + 1):
            link.heard, link.heard_at = batch.serial, self._now()
            self._take_reports(link, batch)
        else:
            if link:
                self._close(link)
            if len(self._lost) < MAX_RELAYS:
                self._lost[batch.relay] = batch.link
            self._due.set()

    def _open(self, batch: RelayBatch, link: RelayLink | None) -> None:
        if link and link.number != batch.link:
            self._close(link)
        if batch.relay not in self._links and len(self._links) < MAX_RELAYS:
            self._links[batch.relay] = RelayLink(batch.relay, batch.link, self._now())
            self._due.set()

    def _close(self, link: RelayLink) -> None:
        del self._links[link.relay]
        self._phones -= len(link.phones)
        self._dropping.extend(link.phones.values())
        link.phones.clear()

    def _take_reports(self, link: RelayLink, batch: RelayBatch) -> None:
        now, phones = link.heard_at, link.phones
        trip_s = max(now - batch.echo, 0)
        quickest_s = link.time_trip(trip_s)
        is_late = trip_s - quickest_s + batch.waited_s > LATE_S
        let_go: set[RelayedPhone] = set()
        for report in batch.reports:
            if (phone := phones.get(report.phone)) is None:
                if type(report) is Arrived:
                    self._arrive(link, report)
            elif type(report) is MessageReport:
                if is_late and report.event == "input":
                    let_go.add(phone)
                    if report.ack is not None:
                        phone.refuse(Mistake("this input came too late", code="busy"), report.ack)
                elif phone.allowance.take(now):
                    self._take_message(phone, report)
                else:
                    let_go.add(phone)
            elif type(report) is RoundTripReport:
                # The oldest report has waited twice as long as the average, as in a round trip.
                phone.round_trip_s = report.round_trip_s + quickest_s + batch.waited_s
                if phone.on_round_trip:
                    phone.on_round_trip(phone, phone.round_trip_s)
            elif type(report) is batches.Left:
                self._phones -= 1
                self._drop(phones.pop(report.phone))
        for phone in let_go:  # since what was dropped may have been the release of a button
            self._visitors.let_go(phone)

    def _take_message(self, phone: RelayedPhone, report: MessageReport) -> None:
        try:
            payload = messages.unpack(report.event, report.payload)
            self._gateway.heard_from_player(phone, report.event, payload, report.ack)
        except Mistake as refusal:
            phone.refuse(refusal, report.ack)

    def _arrive(self, link: RelayLink, arrived: Arrived) -> None:
        phone = RelayedPhone(link, arrived.phone)
        if arrived.is_resumed and self._has_moved(arrived.token):
            phone.close_as_replaced()
        elif self._is_full(arrived.token):
            phone.refuse(Mistake("the wall is full: try again soon", code="busy"))
            link.unsent.turned_away.append(phone.number)
        else:
            self._phones += 1
            link.phones[phone.number] = phone
            visitor = self._gateway.player_arrived(phone, Auth(VERSION, "player", arrived.token))
            link.unsent.tokens[phone.number] = visitor.token

    def _is_full(self, token: str | None) -> bool:
        """There is more room for those who come back, as their old connections may linger."""
        if self._phones < MAX_PHONES:
            return False
        return self._phones >= 2 * MAX_PHONES or not self._visitors.is_expected(token)

    def _has_moved(self, token: str | None) -> bool:
        """Whether its holder has connected somewhere else while this relay was cut off."""
        peer = self._visitors.connection_of(token)
        if isinstance(peer, RelayedPhone):
            return peer.number in peer.link.phones
        return peer is not None

    def _drop(self, phone: RelayedPhone) -> None:
        phone.tell(None)
        self._visitors.depart(phone)
        phone.visitor = None

    async def _send(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(batches.BEAT_S):
                    await self._due.wait()
            self._due.clear()
            while self._lost:
                relay, number = self._lost.popitem()
                await self._channel.send(WallBatch(number, is_lost=True), to=relay)
            for link in list(self._links.values()):
                if batch := link.take_batch(self._now()):
                    await self._channel.send(batch, to=link.relay)

    async def _close_silent_links(self) -> None:
        """Give up silent links, and drop their phones a few at a time, so that no tick is late."""
        while True:
            await asyncio.sleep(
                self._gateway.hello.tick_ms / 1000 if self._dropping else batches.BEAT_S
            )
            for link in list(self._links.values()):
                is_silent = self._now() - link.heard_at > SILENCE_S
                if is_silent or len(link.unsent.messages) > MAX_UNSENT:
                    if link.phones:
                        log.warning("A relay with %d phones is out of reach.", len(link.phones))
                    self._close(link)
            for _ in range(min(len(self._dropping), DROPS_PER_TICK)):
                self._drop(self._dropping.popleft())
            garbage.suit(self._phones + len(self._dropping), "at relays")
