"""HTTPS beside plain http, since browsers lend the camera only to a secure page."""

import asyncio
import socket
import ssl
from pathlib import Path

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from wallcade.data.folder import DataFolder
from wallcade.settings.model import Settings
from wallcade.web import addresses
from wallcade.web.certificate import SelfSigned
from wallcade_shared.mistakes import Mistake

DEFAULT_PORT = 8443
RENEW_CHECK_S = 2


class Https:
    """Owns the secure port, with the owner's certificate or else one of our own."""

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
        """A Pi's clock is often set after the server has started, and a full disk may clear."""
        while self._self_signed:
            await asyncio.sleep(RENEW_CHECK_S)
            await self.renew()

    def url(self, request: web.Request, public_url: str | None) -> str | None:
        """The secure address of this server, for the browser that made this request."""
        if public_url and public_url.startswith("https:"):
            return public_url
        if self._self_signed and not self._self_signed.is_loaded:
            return None
        for listener in self.listeners:
            origin = request.url.origin().with_scheme("https")
            return str(origin.with_port(listener.getsockname()[1]))
        return None


@web.middleware
async def tell_scheme(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Engine.IO checks a page's origin, and takes ours for plain http unless this header is set."""
    if request.secure:
        request = request.clone(headers={**request.headers, hdrs.X_FORWARDED_PROTO: "https"})
    return await handler(request)


def _listen(settings: Settings) -> socket.socket:
    if settings.https_port is not None:
        return addresses.listen(settings.host, settings.https_port, "--https-port")
    try:
        return addresses.listen(settings.host, DEFAULT_PORT)
    except Mistake:
        return addresses.listen(settings.host, 0)  # any will do, as the page links across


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
