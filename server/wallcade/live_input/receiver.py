"""Receives the live input's UDP packets.

Packets never wake the server. The port is read only when the wall asks, and for a limited time, so
a flood just overflows the system's buffer.
"""

import socket
from contextlib import ExitStack, suppress
from math import inf
from time import perf_counter

from wallcade.live_input.messages import Reception
from wallcade.live_input.protocols import DECODERS
from wallcade.settings.live_input import LiveInputSection

MAX_PACKET_BYTES = 65_535
LEAST_BUFFER_BYTES = 256_000
BUFFERED_FRAMES = 8  # the system counts each packet at several times its size
GROUPS_PER_SOCKET = 20  # Linux allows no more, but passes every socket's groups to the port
MAX_GROUPS = 400
RECENT_S = 3.0  # how long the owner's page mentions packets from another sender


class Receiver:
    """Holds the sockets. The constructor raises OSError if it cannot listen on the port."""

    def __init__(self, setting: LiveInputSection, host: str, channels: int) -> None:
        self._decoder = decoder = DECODERS[setting.protocol](setting, channels)
        self._sender = setting.sender.strip()
        self._port = setting.port or decoder.usual_port
        self._stranger = ""
        self._heard_at = self._stranger_at = -inf
        with ExitStack() as stack:
            self._socket = udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
            udp.setblocking(False)
            # Others may share this port, such as a node that searches for Art-Net.
            if decoder.universes:
                udp.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            with suppress(OSError):  # macOS refuses a size that Linux would cut down
                size = max(channels * BUFFERED_FRAMES, LEAST_BUFFER_BYTES)
                udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, size)
            udp.bind((host, self._port))
            self._join(decoder.groups()[:MAX_GROUPS], stack)
            self._sockets = stack.pop_all()

    @property
    def picture(self) -> bytes | None:
        """The newest complete picture, or None if no stream is running."""
        return self._decoder.stream.picture

    def read(self, now: float, budget_s: float) -> None:
        decoder, until = self._decoder, perf_counter() + budget_s
        decoder.stream.begin_read(now)
        with suppress(OSError):  # raised when there are no more packets
            while True:
                packet, (address, _) = self._socket.recvfrom(MAX_PACKET_BYTES)
                if address == self._sender:
                    self._heard_at = now
                    decoder.take(packet)
                else:
                    self._stranger, self._stranger_at = address, now
                if perf_counter() > until:
                    break
        decoder.stream.end_read()

    def reception(self, now: float) -> Reception:
        universes = self._decoder.universes
        is_heard = now - self._heard_at < self._decoder.timeout_s
        return Reception(
            port=self._port,
            universes=(universes[0], universes[-1]) if universes else None,
            is_live=self.picture is not None,
            is_unusable=is_heard and not self._decoder.stream.is_open,
            stranger=self._stranger if now - self._stranger_at < RECENT_S else None,
        )

    def close(self) -> None:
        self._sockets.close()

    def _join(self, groups: list[str], stack: ExitStack) -> None:
        """Join multicast groups, on the network where the sender is."""
        if not groups:
            return
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.connect((self._sender, self._port))  # it finds the route, and sends nothing
            interface = socket.inet_aton(probe.getsockname()[0])
        member = self._socket
        for index, group in enumerate(groups):
            if index and index % GROUPS_PER_SOCKET == 0:
                member = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
            request = socket.inet_aton(group) + interface
            member.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, request)
