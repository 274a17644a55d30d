"""Calls the owner's API of a running wall, and turns each failure into a `Mistake`."""

import http.client
import json
import ssl
import sys
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote

from wallcade.web import addresses
from wallcade_shared.hosts import without_page
from wallcade_shared.keys import default_data_dir, find_key, key_path, key_variable
from wallcade_shared.mistakes import Mistake

TIMEOUT_S = 150  # A new wall size loads every game again, and a long replay is slow to render.
CHUNK_BYTES = 256_000


class OwnerClient:
    """A client that holds the operator's key. Routes are given without their `/api/` prefix."""

    def __init__(self, server: str, data_dir: Path | None) -> None:
        data_dir = data_dir or default_data_dir()
        if (key := find_key("operator", data_dir)) is None:
            raise Mistake(
                f"cannot read the operator's key from {key_path('operator', data_dir)}. "
                "If the wall has never run, start `wallcade serve` first. "
                f"Otherwise give the server's --data-dir, or set {key_variable('operator')}."
            )
        # The server expects UTF-8, but urllib encodes headers as Latin-1.
        self._authorization = f"Bearer {key}".encode().decode("latin-1")
        base = without_page(server.strip())
        self._base = base if base.lower().startswith(("http://", "https://")) else f"http://{base}"
        self._tls: ssl.SSLContext | None = None
        with self._explaining_failures():
            if self._base.lower().startswith("http:") and not addresses.is_loopback(self._base):
                self._switch_to_https()

    def table(self, route: str) -> dict[str, Any]:
        """Get a JSON object from a route that every wall has."""
        with self._explaining_failures():
            try:
                return dict(json.load(self._request("GET", route)))
            except HTTPError as failure:
                if failure.code == HTTPStatus.NOT_FOUND:  # another program has the address
                    raise ValueError from failure
                raise _mistake_from(failure) from None

    def methods(self, route: str) -> list[str]:
        """Return the HTTP methods that a route takes, which the wall lists in a 405 response."""
        with self._explaining_failures():
            try:
                self._request("OPTIONS", route).close()
            except HTTPError as failure:
                return failure.headers.get("Allow", "").split(",")
        return []

    def open(self, method: str, route: str, body: bytes | None = None) -> http.client.HTTPResponse:
        with self._explaining_failures():
            try:
                return self._request(method, route, body)
            except HTTPError as failure:
                raise _mistake_from(failure) from None

    def read(self, response: http.client.HTTPResponse) -> Iterator[bytes]:
        """Yield the body in chunks, because a backup may be larger than the memory."""
        try:
            with response:
                while chunk := response.read(CHUNK_BYTES):
                    yield chunk
                if response.length:
                    raise EOFError
        except (OSError, EOFError, http.client.HTTPException):
            raise Mistake(f"the answer from {self._base} was cut short. Try again.") from None

    def _switch_to_https(self) -> None:
        """Use the wall's HTTPS port, so that nobody on the network can read the key.

        The certificate is not verified, because a wall's is usually self-signed.
        """
        channel = json.load(self._send(urllib.request.Request(f"{self._base}/api/sign-in")))
        if channel["private"]:
            return
        if not channel["https_port"]:
            print("warning: this wall's HTTPS is off, so the key goes in clear.", file=sys.stderr)
            return
        self._base = addresses.https_url(self._base, channel["https_port"])
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._tls.check_hostname, self._tls.verify_mode = False, ssl.CERT_NONE

    def _request(
        self, method: str, route: str, body: bytes | None = None
    ) -> http.client.HTTPResponse:
        url = f"{self._base}/api/{quote(route, safe='/?&=%+')}"
        request = urllib.request.Request(url, body, method=method)
        request.add_unredirected_header("Authorization", self._authorization)
        return self._send(request)

    def _send(self, request: urllib.request.Request) -> http.client.HTTPResponse:
        direct = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=self._tls)
        )
        response: http.client.HTTPResponse = direct.open(request, timeout=TIMEOUT_S)
        return response

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, LookupError, TypeError, http.client.HTTPException) as error:
            cause = f" ({getattr(error, 'reason', error)})" if isinstance(error, OSError) else ""
            raise Mistake(
                f"--server: no Wallcade answers at {self._base}{cause}. "
                "Start `wallcade serve`, or give its address."
            ) from None


def _mistake_from(failure: HTTPError) -> Mistake:
    if failure.headers.get_content_type() == "application/json":
        refused = json.load(failure)
        return Mistake(refused["reason"], field=refused["field"], code=refused["code"])
    text = failure.read(500).decode(errors="replace")
    return Mistake(f"the server answered {failure.code}: {' '.join(text.split())}")
