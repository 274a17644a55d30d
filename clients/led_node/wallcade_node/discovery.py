"""Searches the local networks for LED controllers: WLEDs by mDNS, and Art-Net nodes by ArtPoll."""

import asyncio
import logging
import socket
import struct
from collections.abc import Awaitable
from contextlib import closing, suppress
from importlib import import_module
from ipaddress import IPv4Address, IPv4Interface
from typing import Annotated, Any

import aiohttp
import ifaddr
import msgspec

from wallcade_shared.node_reports import Found
from wallcade_shared.outputs import MAX_CELLS, WledSettings

ASK_S = 5.0  # for a WLED to answer
SEARCH_S = 3.0  # the time that Art-Net gives a node to reply
POLL_AGAIN_S = 1.0  # Wi-Fi loses broadcasts
MAX_FOUND = 256  # of each kind
MAX_NAME_CHARS = 64
MAX_INFO_BYTES = 65_536

WLED_SERVICE = "_wled._tcp.local."
HTTP_PORT = 80

ARTNET_PORT = 6454
ART_POLL = b"Art-Net\0\x00\x20\x00\x0e\x00\x00"  # name, opcode, protocol version 14, no options
ART_POLL_REPLY = b"Art-Net\0\x00\x21"
# Net, subnet, short name, long name, each port's type, each output's universe, style.
REPLY = struct.Struct("18xBB6x18s64s66x4s12x4s6xB")
PORT_IS_OUTPUT = 0x80
STYLE_CONSOLE = 1

log = logging.getLogger(__name__)


async def discover(seconds: float = SEARCH_S, only_wleds: bool = False) -> list[Found]:
    """The controllers that answer in time, on any of this machine's networks.

    WLEDs come first, and each kind is sorted by name.
    """
    # Most runs never search, and zeroconf loads slowly enough to hold up frames on a Pi.
    await asyncio.to_thread(import_module, "zeroconf.asyncio")
    wleds: dict[str, Found] = {}
    nodes: dict[str, Found] = {}
    searches = [_search_for(seconds, "WLEDs", _browse_wleds(wleds))]
    if not only_wleds:
        searches.append(_search_for(seconds, "Art-Net nodes", _poll_artnet(nodes)))
    await asyncio.gather(*searches)
    for host in wleds:  # a WLED may answer ArtPoll too
        nodes.pop(host.partition(":")[0], None)
    found = [*wleds.values(), *nodes.values()]
    return sorted(found, key=lambda each: (each.kind != "wled", each.name.lower(), each.host))


async def find_wled(settings: WledSettings) -> Found | None:
    """Ask the WLED at one address about itself. Returns None if no WLED answers there."""
    host, origin = settings.address()
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(ASK_S)) as http:
        return await _with_info(http, Found("wled", origin.removeprefix("http://"), host))


async def _search_for(seconds: float, what: str, search: Awaitable[None]) -> None:
    try:
        await asyncio.wait_for(search, seconds)
    except TimeoutError:
        pass
    except OSError as error:  # as when another program keeps the port to itself
        log.warning("Cannot search for %s: %s.", what, error.strerror)


# Anything may answer, and a number that msgpack cannot carry to the server would end the node.
_Count = Annotated[int, msgspec.Meta(ge=0, le=MAX_CELLS)]


class _Matrix(msgspec.Struct):
    w: _Count
    h: _Count


class _Leds(msgspec.Struct):
    count: _Count
    matrix: _Matrix | None = None


class _WledInfo(msgspec.Struct):
    leds: _Leds
    name: str = ""
    mac: str = ""


async def _browse_wleds(found: dict[str, Found]) -> None:
    """Fill `found`, by host, until cancelled."""
    from zeroconf import BadTypeInNameException, IPVersion
    from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

    names: set[str] = set()

    async def resolve(name: str) -> None:
        with suppress(BadTypeInNameException):
            service = await mdns.async_get_service_info(WLED_SERVICE, name)
            addresses = service.parsed_addresses(IPVersion.V4Only) if service else []
            if service and (address := next(filter(_is_another_device, addresses), None)):
                host = address if service.port == HTTP_PORT else f"{address}:{service.port}"
                # It is listed at once, in case it is too busy to tell more.
                found[host] = Found("wled", host, plain_name(name.removesuffix(f".{WLED_SERVICE}")))
                found[host] = await _with_info(http, found[host]) or found[host]

    def notice(name: str, **_: Any) -> None:
        if name not in names and len(names) < MAX_FOUND:
            names.add(name)
            tasks.create_task(resolve(name))

    async with (
        AsyncZeroconf(ip_version=IPVersion.V4Only) as mdns,
        aiohttp.ClientSession() as http,
        asyncio.TaskGroup() as tasks,
        AsyncServiceBrowser(mdns.zeroconf, WLED_SERVICE, handlers=[notice]),
    ):
        await asyncio.Future()


def _is_another_device(text: str) -> bool:
    """Whether it is safe to ask this address over HTTP. Anyone can announce any address."""
    address = IPv4Address(text)
    special = address.is_loopback or address.is_link_local or address.is_multicast
    return not (special or address.is_unspecified)


async def _with_info(http: aiohttp.ClientSession, wled: Found) -> Found | None:
    """`wled` with its name, size and MAC filled in, or None if it does not answer as a WLED."""
    try:
        async with http.get(f"http://{wled.host}/json/info", allow_redirects=False) as response:
            content = b""
            while more := await response.content.read(MAX_INFO_BYTES - len(content)):
                content += more
        info = msgspec.json.decode(content.decode(errors="replace"), type=_WledInfo)
    except (aiohttp.ClientError, OSError, msgspec.DecodeError, RecursionError):
        return None
    size = (matrix.w, matrix.h) if (matrix := info.leds.matrix) else None
    # Every WLED is called "WLED" until it is renamed, while its mDNS name is its own.
    name = wled.name if info.name in ("", "WLED") else plain_name(info.name)
    return Found("wled", wled.host, name, size, info.leds.count, mac=plain_name(info.mac) or None)


async def _poll_artnet(found: dict[str, Found]) -> None:
    """Fill `found`, by host, until cancelled."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
        udp.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        udp.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        udp.bind(("", ARTNET_PORT))  # nodes reply to this port, whichever the poll came from
        loop = asyncio.get_running_loop()
        transport, _ = await loop.create_datagram_endpoint(lambda: _Replies(found), sock=udp)
        with closing(transport):
            while True:
                for address in _broadcast_addresses():
                    transport.sendto(ART_POLL, (address, ARTNET_PORT))
                await asyncio.sleep(POLL_AGAIN_S)


def _broadcast_addresses() -> set[str]:
    ours = (ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4)
    networks = (IPv4Interface(f"{ip.ip}/{ip.network_prefix}").network for ip in ours)
    return {str(network.broadcast_address) for network in networks if not network.is_loopback}


class _Replies(asyncio.DatagramProtocol):
    """Gathers ArtPollReplies. A node sends one for every four ports, or for each port."""

    def __init__(self, found: dict[str, Found]) -> None:
        self._found = found

    def datagram_received(self, data: bytes, addr: tuple[str | Any, int]) -> None:
        if not data.startswith(ART_POLL_REPLY) or len(data) < REPLY.size:
            return
        net, subnet, short_name, long_name, types, outputs, style = REPLY.unpack_from(data)
        known = self._found.get(host := addr[0])
        if style == STYLE_CONSOLE or (not known and len(self._found) >= MAX_FOUND):
            return
        universes = {
            (net & 0x7F) << 8 | (subnet & 0xF) << 4 | output & 0xF
            for kind, output in zip(types, outputs, strict=True)
            if kind & PORT_IS_OUTPUT
        }.union(known.universes if known else ())
        # The short name may be that of one port, so the long one is preferred.
        name = long_name.partition(b"\0")[0] or short_name.partition(b"\0")[0]
        plain = plain_name(name.decode(errors="replace")) or host
        self._found[host] = Found("artnet", host, plain, universes=tuple(sorted(universes)))


def plain_name(name: str) -> str:
    return "".join(filter(str.isprintable, name)).strip()[:MAX_NAME_CHARS]
