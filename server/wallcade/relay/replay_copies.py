"""Brings a round's replay from the wall to a relay, once for all of that relay's players.

The relay asks the wall again for each request, and says which copy it holds. So a name that the
owner has removed, or a replay that they have deleted, is never served from an old copy.
"""

import asyncio
import logging
import secrets
from collections import OrderedDict
from itertools import count
from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from wallcade.feature import Feature
from wallcade.relay.batches import RelayName
from wallcade.relay.channel import RedisChannel
from wallcade.replays.clips import Kind
from wallcade.replays.round_route import RenderRound
from wallcade_shared.mistakes import Code, Mistake

PART_BYTES = 16_000
BYTES_PER_S = 500_000  # to all relays together, so that the uplink has room for the game
MAX_ID_CHARS = 64
MAX_ASKED = 16  # different replays at once, by one relay
MAX_ANSWERING = 64
PATIENCE_S = 60.0  # for each part, the first of which waits for the rendering
KEPT_BYTES = 40_000_000
BUSY = "too many requests for replays. Try again in a moment."
FAILED = "this replay could not be made. Try again in a moment."

log = logging.getLogger(__name__)


class ReplayWanted(Struct):
    topic: ClassVar[str] = "replays-wanted"

    relay: RelayName
    number: int
    round_id: Annotated[str, Meta(max_length=MAX_ID_CHARS)]
    kind: Kind
    held: int | None  # the version of the relay's copy


class ReplayPart(Struct):
    topic: ClassVar[str] = "replays"

    number: int
    version: int = 0  # if the relay holds this one, nothing more comes
    start: int = 0
    size: int = 0  # of the whole
    content: bytes = b""
    refusal: tuple[Code, str] | None = None


class ReplaySender(Feature):
    """The wall's end. It answers as the public route would, within the same limits."""

    def __init__(self, url: str, render: RenderRound) -> None:
        self._channel = RedisChannel(url, ReplayWanted)
        self._render = render
        self._answering: set[asyncio.Task[None]] = set()
        self._uplink = asyncio.Lock()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:

            def hear(wanted: ReplayWanted) -> None:
                if len(self._answering) < MAX_ANSWERING:
                    self._answering.add(task := tasks.create_task(self._answer(wanted)))
                    task.add_done_callback(self._answering.discard)

            await self._channel.listen(hear)

    async def _answer(self, wanted: ReplayWanted) -> None:
        try:
            content = await self._render(wanted.round_id, wanted.kind)
        except Mistake as mistake:
            refusal = ReplayPart(wanted.number, refusal=(mistake.code, mistake.on_page))
            await self._channel.send(refusal, to=wanted.relay)
            return
        except Exception:  # as at the public route, this fails one request and not the server
            log.exception("A replay could not be made for a relay.")
            refusal = ReplayPart(wanted.number, refusal=("unavailable", FAILED))
            await self._channel.send(refusal, to=wanted.relay)
            return
        version = hash(content)  # which bytes work out only once
        if version == wanted.held:
            await self._channel.send(ReplayPart(wanted.number, version), to=wanted.relay)
            return
        for start in range(0, len(content), PART_BYTES):
            piece = content[start : start + PART_BYTES]
            part = ReplayPart(wanted.number, version, start, len(content), piece)
            async with self._uplink:
                await self._channel.send(part, to=wanted.relay)
                await asyncio.sleep(len(piece) / BYTES_PER_S)


class ReplayCopies:
    """A relay's end. It owns the copies, and the requests that the wall has yet to answer."""

    def __init__(self, url: str) -> None:
        self._name = secrets.token_hex(8)
        self._channel = RedisChannel(url, ReplayPart, to=self._name)
        self._numbers = count()
        self._parts: dict[int, asyncio.Queue[ReplayPart]] = {}
        self._fetching: dict[tuple[str, Kind], asyncio.Task[bytes]] = {}
        self._copies: OrderedDict[tuple[str, Kind], tuple[int, bytes]] = OrderedDict()

    async def run(self) -> None:
        await self._channel.listen(self._hear)

    async def get(self, round_id: str, kind: Kind) -> bytes:
        key = round_id[:MAX_ID_CHARS], kind
        if key not in self._fetching:
            if len(self._fetching) >= MAX_ASKED:
                raise Mistake(BUSY, code="busy")
            self._fetching[key] = asyncio.create_task(self._fetch(key))
        return await asyncio.shield(self._fetching[key])

    def _hear(self, part: ReplayPart) -> None:
        if parts := self._parts.get(part.number):
            parts.put_nowait(part)

    async def _fetch(self, key: tuple[str, Kind]) -> bytes:
        number, held = next(self._numbers), self._copies.pop(key, None)
        self._parts[number] = parts = asyncio.Queue[ReplayPart]()
        try:
            await self._channel.send(
                ReplayWanted(self._name, number, *key, held[0] if held else None)
            )
            self._copies[key] = copy = await _assemble(parts, held)
        except TimeoutError:
            reason = "the replay did not come from the wall. Try again in a moment."
            raise Mistake(reason, code="unavailable") from None
        finally:
            del self._parts[number], self._fetching[key]
        while sum(len(content) for _, content in self._copies.values()) > KEPT_BYTES:
            self._copies.popitem(last=False)
        return copy[1]


async def _assemble(
    parts: asyncio.Queue[ReplayPart], held: tuple[int, bytes] | None
) -> tuple[int, bytes]:
    """Raises TimeoutError if a part is lost."""
    content = bytearray()
    while True:
        part = await asyncio.wait_for(parts.get(), PATIENCE_S)
        if part.refusal:
            raise Mistake(part.refusal[1], code=part.refusal[0])
        if held and part.version == held[0]:
            return held
        if part.start != len(content):
            raise TimeoutError
        content += part.content
        if len(content) >= part.size:
            return part.version, bytes(content)
