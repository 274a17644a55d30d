"""Opens listening sockets, and finds the address at which phones can reach the server."""

import errno
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr

from wallcade_shared.mistakes import Mistake

BACKLOG = 1024  # a crowd arrives all at once after a restart
VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "tun", "utun", "tailscale", "vmnet", "zt")


def listen(host: str | None, port: int, flag: str = "--port") -> socket.socket:
    """Open a listening socket, on all interfaces if there is no `host`."""
    try:
        if not host and socket.has_dualstack_ipv6():
            return socket.create_server(
                ("", port), family=socket.AF_INET6, backlog=BACKLOG, dualstack_ipv6=True
            )
        family = socket.AF_INET6 if ":" in (host or "") else socket.AF_INET
        return socket.create_server((host or "", port), family=family, backlog=BACKLOG)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            reason = f"port {port} is in use. Stop the program that has it, or give another {flag}."
        elif number == errno.EACCES:
            reason = f"port {port} needs an administrator's rights. Give a {flag} above 1023."
        else:
            reason = f"--host: `{host}` is not an address of this machine. Leave it out to use all."
        raise Mistake(reason) from error


def own_url(host: str | None, port: int) -> str:
    """Return the URL, with an IP address, that a phone on the same network most likely reaches."""
    if not host or host in ("0.0.0.0", "::"):
        host = next(iter(own_addresses()), "127.0.0.1")
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def is_loopback(url: str) -> bool:
    """Whether what is sent to this address stays on the machine that sends it."""
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def https_url(url: str, port: int) -> str:
    """Return the HTTPS address of the same host, on this port."""
    host = urlsplit(url).hostname or ""
    return f"https://{f'[{host}]' if ':' in host else host}:{port}"


def own_addresses() -> list[str]:
    """Return this machine's IPv4 addresses, with those of real local networks first."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        virtual = adapter.nice_name.lower().startswith(VIRTUAL_ADAPTERS)
        for ip in adapter.ips:
            if isinstance(ip.ip, str) and not (address := ip_address(ip.ip)).is_loopback:
                home = ip.ip.startswith("192.168.")
                ranked.append(
                    (address.is_link_local, virtual, not address.is_private, not home, ip.ip)
                )
    return [entry[-1] for entry in sorted(ranked)]
