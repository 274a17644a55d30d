"""What the network outputs share: ways to send datagrams to a host or a multicast group."""

import errno
import os
import select
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from wallcade_shared.outputs import NetworkSettings

SEND_TIMEOUT_S = 0.25
LOOK_UP_AGAIN_S = 10.0  # a receiver that restarts may be given another address
PROBLEM_LASTS_S = 5.0  # Linux reports an unreachable host every 3 s, so this leaves no gaps
# Linux's IP_RECVERR and IPV6_RECVERR, which make a socket receive ICMP errors for its packets.
RECEIVE_ERRORS = {
    socket.AF_INET: (socket.IPPROTO_IP, 11),
    socket.AF_INET6: (socket.IPPROTO_IPV6, 25),
}

# Shared LEDs are opened again for each game, which must not wait for a slow look-up by mDNS.
_last_found: dict[tuple[str, int], Any] = {}


class UdpSender:
    """Sends UDP to a host, and follows its name to a new address without missing a frame."""

    def __init__(self, settings: NetworkSettings) -> None:
        self._host, self._port = settings.host, settings.port
        self._address: Any = _last_found.get((self._host, self._port))
        self._look_up_at = 0.0
        # Left unconnected, because a connected socket raises while the receiver is off.
        self._family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        self._socket = socket.socket(self._family, socket.SOCK_DGRAM)
        self._socket.settimeout(SEND_TIMEOUT_S)
        self._last_icmp_error = ("", -PROBLEM_LASTS_S)  # why a packet last came back, and when
        if sys.platform == "linux":
            with suppress(OSError):
                self._socket.setsockopt(*RECEIVE_ERRORS[self._family], 1)

    def delivery_problem(self) -> str | None:
        """The reason, if the network has lately reported packets as undeliverable.

        Sending goes on regardless.
        """
        cause, at = self._last_icmp_error
        if time.monotonic() - at < PROBLEM_LASTS_S:
            return f"{cause}. Check its power, the network, its address and its port"
        return None

    def send(self, packets: list[bytes]) -> None:
        if self._address is None:
            self._look_up()  # not before the first frame, so that it never delays the node's start
        elif time.monotonic() > self._look_up_at:
            self._look_up_at = float("inf")
            threading.Thread(target=self._refresh, name=self._host, daemon=True).start()
        try:
            for packet in packets:
                self._send(packet)
        except PermissionError as error:  # only the system knows its networks' broadcast addresses
            raise OSError(
                f"{self._host} is a broadcast address, or a firewall forbids it. "
                "Give the receiver's own address as `host`."
            ) from error

    def close(self) -> None:
        self._socket.close()

    def _send(self, packet: bytes) -> None:
        # An error about an earlier packet is raised instead of sending this one, so try twice.
        for _ in range(2):
            try:
                self._socket.sendto(packet, self._address)
            except OSError as error:
                if error.errno == errno.ENOBUFS:  # the packet was dropped, as UDP allows
                    return
                if not self._drain_error_queue():
                    raise
                self._last_icmp_error = (os.strerror(error.errno or 0), time.monotonic())
            else:
                return

    def _drain_error_queue(self) -> bool:
        """Empty the socket's queue of errors, and say whether it held any."""
        had_any = False
        if sys.platform == "linux":
            (poll := select.poll()).register(self._socket, select.POLLERR)
            with suppress(OSError):
                while poll.poll(0):
                    had_any = True
                    self._socket.recvmsg(1, 0, socket.MSG_ERRQUEUE)
        return had_any

    def _look_up(self) -> None:
        try:
            found = socket.getaddrinfo(self._host, self._port, self._family, socket.SOCK_DGRAM)
            self._address = _last_found[self._host, self._port] = found[0][4]
        except (socket.gaierror, UnicodeError) as error:
            raise OSError(
                f"the name {self._host} cannot be found. Check it, or use an IP address"
            ) from error
        finally:
            self._look_up_at = time.monotonic() + LOOK_UP_AGAIN_S

    def _refresh(self) -> None:
        with suppress(OSError):  # the old address is still the best guess
            self._look_up()


class MulticastSender:
    """Sends UDP to groups on one network: that of the address `interface`, or the default one."""

    def __init__(self, port: int, interface: str | None) -> None:
        self._port = port
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.settimeout(SEND_TIMEOUT_S)
        try:
            own_address = socket.inet_aton(interface or "0.0.0.0")
            self._socket.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, own_address)
        except OSError as error:  # a Mistake would end the node, and the network may yet come up
            self._socket.close()
            raise OSError(f"this machine has no address {interface}. Check `interface`.") from error

    def send(self, group: str, packet: bytes) -> None:
        try:
            self._socket.sendto(packet, (group, self._port))
        except OSError as error:
            if error.errno == errno.ENETUNREACH:
                raise OSError(
                    "there is no route for multicast. "
                    "Give this machine's address on the LEDs' network as `interface`."
                ) from error
            if error.errno != errno.ENOBUFS:  # if so, the packet was dropped, as UDP allows
                raise

    def close(self) -> None:
        self._socket.close()
