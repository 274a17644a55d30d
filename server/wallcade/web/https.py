"""Serves HTTPS beside plain HTTP. The owner's pages need it, and so does a phone's camera."""

import asyncio
import socket
import ssl
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from wallcade.data.folder import DataFolder
from wallcade.settings.model import Settings
from wallcade.web import addresses
from wallcade.web.certificate import SelfSigned
from wallcade_shared.mistakes import Mistake

DEFAULT_PORT = 8443
# If the default port is taken, this many more are tried in order. A wall then tends to get the same
# port each time, which matters because a browser's sign-in belongs to one port.
SPARE_PORTS = 10
RENEW_CHECK_S = 2


class Https:
    """The HTTPS listener, with the owner's certificate or else a self-signed one."""

    def __init__(self, settings: Settings, data: DataFolder) -> None:
        self.listeners: dict[socket.socket, ssl.SSLContext] = {}
        self._self_signed: SelfSigned | None = None
        if settings.https and settings.cert and settings.key:
            self.listeners[_listen(settings)] = _owners_context(settings.cert, settings.key)
        elif settings.https:
            self._self_signed = SelfSigned(data)
            self.listeners[_listen(settings)] = self._self_signed.context

    async def renew(self) -> None:
        if self._self_signed:
            await self._self_signed.renew()

    async def keep_in_date(self) -> None:
        """Keep checking the certificate, as the clock may be set or the disk freed at any time."""
        while self._self_signed:
            await asyncio.sleep(RENEW_CHECK_S)
            await self.renew()

    @property
    def is_self_signed(self) -> bool:
        return self._self_signed is not None

    @property
    def port(self) -> int | None:
        """The HTTPS port, or None while HTTPS is not served."""
        if self._self_signed and not self._self_signed.is_loaded:
            return None
        return next((listener.getsockname()[1] for listener in self.listeners), None)

    def url(self, request: web.Request, public_url: str | None) -> str | None:
        """Return this server's HTTPS address, as the browser that made the request can reach it."""
        if public_url and public_url.startswith("https:"):
            return public_url
        return addresses.https_url(str(request.url), self.port) if self.port else None


def owners_url(visitors_url: str, https_port: int | None) -> str:
    """Return the address at which the owner signs in, given the address that visitors use."""
    if not https_port or visitors_url.startswith("https:") or addresses.is_loopback(visitors_url):
        return visitors_url
    return addresses.https_url(visitors_url, https_port)


def is_private(
    transport: asyncio.BaseTransport | None, headers: Mapping[str, str], public_url: str | None
) -> bool:
    """Whether a request came over HTTPS or from this machine, so that nobody else has read it.

    A proxy's headers are trusted if the proxy is on this machine, or if an https `public_url` shows
    that there is a proxy. Someone who forges these headers exposes only their own request.
    """
    if transport is None:
        return False
    is_encrypted = transport.get_extra_info("ssl_object") is not None
    is_local = _is_from_this_machine(transport)
    if hdrs.X_FORWARDED_PROTO in headers or hdrs.X_FORWARDED_FOR in headers:
        is_believed = is_encrypted or is_local or (public_url or "").startswith("https:")
        return is_believed and headers.get(hdrs.X_FORWARDED_PROTO, "").startswith("https")
    return is_encrypted or is_local


def _is_from_this_machine(transport: asyncio.BaseTransport) -> bool:
    peer, own = transport.get_extra_info("peername"), transport.get_extra_info("sockname")
    if not (peer and own):  # it has just been closed
        return False
    return bool(peer[0] == own[0] or peer[0].startswith(("127.", "::ffff:127.")))


@web.middleware
async def add_scheme_header(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Mark HTTPS requests for Engine.IO, whose origin check otherwise assumes plain HTTP."""
    if request.secure and hdrs.X_FORWARDED_PROTO not in request.headers:
        request = request.clone(headers={**request.headers, hdrs.X_FORWARDED_PROTO: "https"})
    return await handler(request)


def _listen(settings: Settings) -> socket.socket:
    if settings.https_port is not None:
        return addresses.listen(settings.host, settings.https_port, "--https-port")
    for port in range(DEFAULT_PORT, DEFAULT_PORT + 1 + SPARE_PORTS):
        with suppress(Mistake):
            return addresses.listen(settings.host, port)
    return addresses.listen(settings.host, 0)


def _owners_context(cert: Path, key: Path) -> ssl.SSLContext:
    for flag, path in (("--cert", cert), ("--key", key)):
        if not path.is_file():
            raise Mistake(f"{flag}: there is no file {path}. Check the path.")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(cert, key, password="")
    except OSError as error:
        raise Mistake(
            f"{cert} and {key}: {error.strerror}. Give a certificate and its own key, in PEM, "
            "with no passphrase."
        ) from error
    return context
