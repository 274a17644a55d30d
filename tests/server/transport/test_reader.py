"""Reading a client's frames, over a pair of sockets within this process."""

import asyncio
import socket
from itertools import cycle

import pytest

from wallcade.transport import pacing, reader, wire
from wallcade.transport.reader import MAX_FRAGMENTS, FrameReader
from wallcade.transport.wire import BINARY_FRAME, CLOSE_FRAME, PING_FRAME, TEXT_FRAME
from wallcade_shared.protocol import MAX_MESSAGE_BYTES

MASK = b"\x00\xa7\x13\xfe"
FIRST, MIDDLE, LAST = 0x02, 0x00, 0x80


def masked(message, kind=BINARY_FRAME):
    head = bytearray(wire.frame(message, kind).removesuffix(message))
    head[1] |= 0x80
    return bytes(head) + MASK + bytes(a ^ b for a, b in zip(message, cycle(MASK)))


class Listener(asyncio.Protocol):
    """Also stands for the protocol that had the transport before."""

    def __init__(self):
        self.messages, self.hang_ups, self.lost = [], 0, asyncio.Event()

    def on_message(self, kind, message):
        self.messages.append((kind, message))

    def on_close(self):
        self.hang_ups += 1

    def connection_lost(self, error):
        self.lost.set()


async def read(*writes):
    """The messages that were heard until the client left, and all that it was sent."""
    ours, theirs = socket.socketpair()
    with theirs:
        loop = asyncio.get_running_loop()
        transport, listener = await loop.connect_accepted_socket(Listener, ours)
        FrameReader(transport, listener)
        for data in writes:
            theirs.sendall(data)
            await asyncio.sleep(0)
        theirs.shutdown(socket.SHUT_WR)
        await listener.lost.wait()
        assert listener.hang_ups == 1
        return listener.messages, theirs.recv(100)


@pytest.mark.parametrize("size", [0, 1, 5, 125, 126, MAX_MESSAGE_BYTES])
async def test_messages_are_unmasked(size):
    message = (bytes(range(256)) * 16)[:size]
    assert await read(masked(message) * 2) == ([(BINARY_FRAME, message)] * 2, b"")


async def test_a_message_may_come_a_byte_at_a_time():
    heard, _ = await read(*(bytes([byte]) for byte in masked(b"x" * 200, TEXT_FRAME)))
    assert heard == [(TEXT_FRAME, b"x" * 200)]


async def test_fragments_are_joined_round_a_ping():
    frames = (b"a", FIRST), (b"?", PING_FRAME), (b"b", MIDDLE), (b"c", LAST), (b"d", BINARY_FRAME)
    heard, _ = await read(*(masked(*frame) for frame in frames))
    assert heard == [(PING_FRAME, b"?"), (BINARY_FRAME, b"abc"), (BINARY_FRAME, b"d")]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (masked(b"", CLOSE_FRAME), reader.NORMAL),
        (masked(bytes(MAX_MESSAGE_BYTES + 1))[:4], reader.TOO_LARGE),
        (masked(bytes(70_000))[:10], reader.TOO_LARGE),
        (masked(bytes(MAX_MESSAGE_BYTES), FIRST) + masked(b"x", LAST), reader.TOO_LARGE),
        (masked(b"", FIRST) + masked(b"", MIDDLE) * MAX_FRAGMENTS, reader.TOO_LARGE),
        (masked(b"x", LAST), reader.PROTOCOL_ERROR),
        (masked(b"x", FIRST) + masked(b"y"), reader.PROTOCOL_ERROR),
        (masked(bytes(126), PING_FRAME), reader.PROTOCOL_ERROR),
        (masked(b"compressed", BINARY_FRAME | 0x40), reader.PROTOCOL_ERROR),
    ],
    ids=lambda value: value if isinstance(value, int) else "",
)
async def test_it_closes_with_the_reason_and_hears_no_more(data, code):
    assert await read(data + masked(b"late")) == ([], wire.frame(code.to_bytes(2), CLOSE_FRAME))


@pytest.mark.parametrize("ending", ["leaves", "is cut off", "breaks the handler"])
def test_one_who_is_read_with_the_crowd_is_heard_until_the_end(ending, caplog):
    async def main():
        loop = asyncio.get_running_loop()
        for _ in range(2):  # the second has the file descriptor that the first had
            ours, theirs = socket.socketpair()
            with theirs:
                transport, listener = await loop.connect_accepted_socket(Listener, ours)
                FrameReader(transport, listener).join_crowd()
                assert not transport.is_reading()
                theirs.sendall(masked(b"x" * 1000) * 3)
                while len(listener.messages) < 3:  # noqa: ASYNC110
                    await asyncio.sleep(0)
                if ending == "leaves":
                    theirs.close()
                elif ending == "is cut off":
                    transport.abort()
                else:
                    listener.on_message = None
                    theirs.sendall(masked(b"y"))
                await listener.lost.wait()
                assert listener.messages == [(BINARY_FRAME, b"x" * 1000)] * 3
                assert listener.hang_ups == 1

    pacing.run(main())
    assert ("could not be handled" in caplog.text) == (ending == "breaks the handler")
