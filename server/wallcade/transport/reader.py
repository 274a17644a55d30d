"""Reads the frames that a client sends on a WebSocket, and hands on each message at once.

aiohttp's reader wakes a task for each message, which costs more than all that we then do with it.
"""

import asyncio
import logging
import os
from typing import Protocol

from wallcade.transport import wire
from wallcade.transport.pacing import CrowdSockets, PacedLoop
from wallcade_shared.protocol import MAX_MESSAGE_BYTES

FINAL = MASKED = 0x80
FIRST_FRAGMENTS, LATER_FRAGMENTS = (0x01, 0x02), (0x00, FINAL)
MAX_CONTROL_BYTES = 125
MAX_FRAGMENTS = 64  # of a message, since the limit on messages does not count them
NORMAL, PROTOCOL_ERROR, TOO_LARGE = 1000, 1002, 1009
READ_BYTES = 2048  # at a time, so that a flood cannot take much of a turn of the loop

# Shared by all, since a read is parsed before the next begins.
_buffer = memoryview(bytearray(READ_BYTES))
_from_bytes = int.from_bytes

log = logging.getLogger(__name__)


class Listener(Protocol):
    def on_message(self, kind: int, message: bytes) -> None:
        """A whole message has come. Its kind is one of `wire`'s."""

    def on_close(self) -> None:
        """No more will come."""


class FrameReader(asyncio.BufferedProtocol):
    """Takes over a transport that has been upgraded, and owns the bytes of what is unfinished."""

    __slots__ = ("_crowd", "_fd", "_fragments", "_http", "_listener", "_transport", "_unread")

    def __init__(self, transport: asyncio.Transport, listener: Listener) -> None:
        self._transport = transport
        self._listener: Listener | None = listener
        self._unread = b""
        self._fragments: list[tuple[int, bytes]] = []
        self._http = transport.get_protocol()
        self._crowd: CrowdSockets | None = None
        transport.set_protocol(self)

    def join_crowd(self) -> int | None:
        """From now on be read with the crowd, which is cheaper, if the loop and the link allow.

        If so, it returns the socket's descriptor, which stays open until the listener is told
        that the client has gone.
        """
        loop, transport = asyncio.get_running_loop(), self._transport
        is_plain = transport.get_extra_info("ssl_object") is None
        if isinstance(loop, PacedLoop) and is_plain and not transport.is_closing():
            transport.pause_reading()
            self._fd = int(transport.get_extra_info("socket").fileno())
            self._crowd = loop.crowd
            self._crowd.add(self._fd, self._read)
            return self._fd
        return None

    def close(self, code: int = NORMAL) -> None:
        if not self._transport.is_closing():
            self._transport.write(wire.frame(code.to_bytes(2), wire.CLOSE_FRAME))
            self._transport.abort()
        if crowd := self._crowd:
            self._crowd = None
            crowd.remove(self._fd)
        if listener := self._listener:
            self._listener = None
            listener.on_close()

    def connection_lost(self, error: Exception | None) -> None:
        self.close()
        self._http.connection_lost(error)

    def get_buffer(self, sizehint: int) -> memoryview:
        return _buffer

    def buffer_updated(self, nbytes: int) -> None:
        self._parse(self._unread + _buffer[:nbytes])

    def _read(self) -> None:
        try:
            data = os.read(self._fd, READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        try:
            if data:
                self._parse(self._unread + data)
                return
        except Exception:
            log.exception("A connection is closed, since its message could not be handled.")
        self._transport.abort()

    def _parse(self, data: bytes) -> None:
        while (length := len(data)) >= 2 and (listener := self._listener):
            kind, size, mask_at = data[0], data[1] & 0x7F, 2
            if size >= 126:
                mask_at = 4 if size == 126 else 10
                size = _from_bytes(data[2:mask_at])
            start = mask_at + 4 if data[1] & MASKED else mask_at
            if size > MAX_MESSAGE_BYTES:
                self.close(TOO_LARGE)
                break
            if length < (end := start + size):
                break
            mask = (data[mask_at:start] * (size // 4 + 1))[:size]
            payload = (_from_bytes(data[start:end]) ^ _from_bytes(mask)).to_bytes(size)
            data = data[end:]
            if kind == wire.BINARY_FRAME and not self._fragments:
                listener.on_message(kind, payload)
            else:
                self._take_other(listener, kind, payload)
        self._unread = data

    def _take_other(self, listener: Listener, kind: int, payload: bytes) -> None:
        fragments = self._fragments
        is_control = (
            kind in (wire.PONG_FRAME, wire.PING_FRAME) and len(payload) <= MAX_CONTROL_BYTES
        )
        if is_control or (kind == wire.TEXT_FRAME and not fragments):
            listener.on_message(kind, payload)
        elif kind in (LATER_FRAGMENTS if fragments else FIRST_FRAGMENTS):
            fragments.append((kind, payload))
            message = b"".join(part for _, part in fragments)
            if len(message) > MAX_MESSAGE_BYTES or len(fragments) > MAX_FRAGMENTS:
                self.close(TOO_LARGE)
            elif kind == FINAL:
                self._fragments = []
                listener.on_message(fragments[0][0] | FINAL, message)
        else:
            self.close(NORMAL if kind == wire.CLOSE_FRAME else PROTOCOL_ERROR)
