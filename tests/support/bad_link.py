"""Links that are slow, far, lossy or stalled: as a proxy on loopback, and with no sockets."""

import asyncio
from collections import deque
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from math import inf
from random import Random
from types import SimpleNamespace

from tests.support.phone import FakeTransport, unframe
from wallcade.transport import wire
from wallcade.transport.budget import SEGMENT_BYTES

HEADER_BYTES = 52
RETRANSMIT_S = 0.2  # and a round trip


@dataclass
class Conditions:
    """They hold for each direction, and may be changed at any time."""

    kbits: float = inf
    round_trip_s: float = 0.0
    jitter_s: float = 0.0
    loss: float = 0.0  # as TCP shows it: the segment comes late, and holds up those behind it
    buffer_bytes: int = 128_000
    stalled: bool = False


class Pipe:
    """One direction of a link. It hands what it is given to `deliver`, in order and in time."""

    def __init__(self, conditions, deliver, seed=0):
        self.held = 0  # bytes
        self._conditions = conditions
        self._deliver = deliver
        self._random = Random(seed)
        self._loop = asyncio.get_running_loop()
        self._segments = deque()
        self._free_at = 0.0

    def put(self, data):
        link = self._conditions
        for start in range(0, len(data), SEGMENT_BYTES):
            segment = data[start : start + SEGMENT_BYTES]
            sending_s = (len(segment) + HEADER_BYTES) * 8 / (link.kbits * 1000)
            self._free_at = max(self._free_at, self._loop.time()) + sending_s
            at = self._free_at + (link.round_trip_s + self._random.uniform(0, link.jitter_s)) / 2
            if self._random.random() < link.loss:
                at += RETRANSMIT_S + link.round_trip_s
            if not self._segments:
                self._loop.call_at(at, self._arrive)
            self._segments.append((at, segment))
            self.held += len(segment)

    def _arrive(self):
        if self._conditions.stalled:
            self._loop.call_later(0.02, self._arrive)
            return
        _, segment = self._segments.popleft()
        self.held -= len(segment)
        if self._segments:
            self._loop.call_at(self._segments[0][0], self._arrive)
        self._deliver(segment)


class DistantTransport(FakeTransport):
    """A client at the far end of a link, which answers WebSocket pings. Its log is of arrivals."""

    def __init__(self, conditions):
        super().__init__()
        self.down = Pipe(conditions, self._receive)
        self.writes = []  # (time, bytes)
        self.most_in_flight = self.receipts = 0
        self._up = Pipe(conditions, self._answer, seed=1)
        self._unread = b""

    def open(self, connection):
        """Begin as the driver does."""
        self._connection = connection
        self.write(connection.link.probe(asyncio.get_running_loop().time()))

    def write(self, data):
        self.writes.append((asyncio.get_running_loop().time(), len(data)))
        self.down.put(data)
        self.most_in_flight = max(self.most_in_flight, self.down.held)

    def _receive(self, segment):
        self._unread += segment
        while whole := unframe(self._unread):
            kind, message, self._unread = whole
            if kind == wire.PING_FRAME:
                self._up.put(message)
            else:
                self.hear(message)

    def _answer(self, payload):
        self.receipts += 1
        assert self._connection.take_receipt(payload, asyncio.get_running_loop().time())


@asynccontextmanager
async def bad_link(port, conditions):
    """A proxy to this port of loopback. It has a `url` and a `port`, as a `Server` has.

    `most_in_flight` is the most bytes that it has held for one client, and may be reset.
    """
    proxy = SimpleNamespace(most_in_flight=0, connections=0)
    tasks = set()

    async def carry(reader, writer, seed):
        pipe = Pipe(conditions, lambda data: writer.is_closing() or writer.write(data), seed)
        try:
            with suppress(ConnectionError):
                while data := await reader.read(16_000):
                    pipe.put(data)
                    proxy.most_in_flight = max(proxy.most_in_flight, pipe.held)
                    while pipe.held > conditions.buffer_bytes:  # noqa: ASYNC110
                        await asyncio.sleep(0.01)
            while pipe.held or conditions.stalled:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
        finally:
            writer.close()

    async def join(from_client, to_client):
        proxy.connections += 1
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        tasks.add(asyncio.create_task(carry(from_server, to_client, proxy.connections)))
        tasks.add(asyncio.create_task(carry(from_client, to_server, -proxy.connections * 7)))

    listener = await asyncio.start_server(join, "127.0.0.1", 0)
    proxy.port = listener.sockets[0].getsockname()[1]
    proxy.url = f"http://127.0.0.1:{proxy.port}"
    try:
        yield proxy
    finally:
        listener.close()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
