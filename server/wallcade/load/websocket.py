"""The client's end of a WebSocket, on a bare socket that never blocks.

A library's client spends more on receiving a frame than the server spends on sending it. This one
reads only when asked, so that many frames cost one system call.
"""

import os
import socket
import ssl
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass
from random import randbytes
from typing import Any

TEXT, BINARY, CLOSE, PING, PONG = 0x1, 0x2, 0x8, 0x9, 0xA
FINAL = MASKED = 0x80
READ_BYTES = 100_000
MAX_UNREAD_BYTES = 2_000_000  # above the state of the largest wall


class ConnectionLost(Exception):
    """The connection has failed or ended, for the reason given."""


@dataclass(frozen=True)
class Address:
    host: str  # as in the URL, with its port
    family: socket.AddressFamily
    where: Any  # as `connect` takes it
    path: str = ""
    tls: ssl.SSLContext | None = None


class WebSocket:
    """Owns one socket: sends the upgrade request, and frames and unframes messages."""

    def __init__(self, address: Address, path: str) -> None:
        self.socket = socket.socket(address.family)
        self.socket.setblocking(False)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if address.tls:
            self.socket = address.tls.wrap_socket(self.socket, do_handshake_on_connect=False)
        self.socket.connect_ex(address.where)
        self.received_bytes = 0
        self._upgraded = False
        self._unread = b""
        self._request = (
            f"GET {address.path}{path} HTTP/1.1\r\nHost: {address.host}\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {b64encode(os.urandom(16)).decode()}\r\n\r\n"
        ).encode()

    def upgrade(self) -> None:
        """Ask for the WebSocket, once the socket can be written to."""
        with suppress(ssl.SSLWantReadError):  # TLS is under way, and `read` will try again
            self._write(self._request)
            self._request = b""

    def send(self, kind: int, message: bytes) -> None:
        size, mask = len(message), randbytes(4)
        length = bytes([MASKED | size]) if size < 126 else bytes([MASKED | 126]) + size.to_bytes(2)
        masked = int.from_bytes(message) ^ int.from_bytes((mask * size)[:size])
        self._write(bytes([FINAL | kind]) + length + mask + masked.to_bytes(size))

    def read(self) -> list[bytes]:
        """The whole messages that have arrived, whether text or binary."""
        if self._request:
            self.upgrade()
            return []
        data = self._unread + self._receive()
        if not self._upgraded:
            head, ended, rest = data.partition(b"\r\n\r\n")
            if ended and not head.startswith(b"HTTP/1.1 101"):
                raise ConnectionLost(
                    f"the answer was {head.splitlines()[0][:60].decode('latin-1')!r}"
                )
            if not ended:
                self._keep(data)
                return []
            self._upgraded, data = True, rest
        messages, at, total = [], 0, len(data)
        while at + 2 <= total:
            start, size = at + 2, data[at + 1]
            if size >= 126:
                start += 2 if size == 126 else 8
                size = int.from_bytes(data[at + 2 : start])
            if (end := start + size) > total:
                break
            kind = data[at] & 0xF
            if kind <= BINARY:
                messages.append(data[start:end])
            elif kind == PING:
                self.send(PONG, data[start:end])
            elif kind == CLOSE:
                raise ConnectionLost("the server closed the connection")
            at = end
        self._keep(data[at:])
        return messages

    def _keep(self, data: bytes) -> None:
        if len(data) > MAX_UNREAD_BYTES:
            raise ConnectionLost("a message was too large")
        self._unread = data

    def _receive(self) -> bytes:
        data = b""
        try:
            data = self.socket.recv(READ_BYTES)
            while isinstance(self.socket, ssl.SSLSocket) and (more := self.socket.recv(READ_BYTES)):
                data += more  # since TLS gives one record at a time
        except (BlockingIOError, ssl.SSLWantReadError):
            if not data:
                return b""
        except OSError as error:
            raise ConnectionLost(error.strerror) from error
        if not data:
            raise ConnectionLost("the server closed the connection")
        self.received_bytes += len(data)
        return data

    def _write(self, data: bytes) -> None:
        try:
            self.socket.sendall(data)
        except ssl.SSLWantReadError:
            raise
        except OSError as error:
            raise ConnectionLost(error.strerror) from error
