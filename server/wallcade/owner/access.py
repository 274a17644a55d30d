"""Decides who is the owner: a program that has the key, or a browser that has a token."""

from aiohttp import hdrs, web

from wallcade.data.keys import load_key
from wallcade.owner.messages import Channel, Credentials, SignInLink, Token
from wallcade.owner.sign_in import SignInCodes
from wallcade.owner.tokens import Tokens, is_token
from wallcade.transport.connection import Connection
from wallcade.transport.keyring import Keyring
from wallcade.wall.live_wall import LiveWall
from wallcade.web.api import Routes, answer, read_json
from wallcade.web.https import Https, is_private, owners_url
from wallcade_shared.mistakes import Mistake

MAX_CREDENTIALS_BYTES = 5000  # anyone may send them
NEEDS_HTTPS = "from another machine, a browser can sign in only over HTTPS."


class Access:
    """Checks the operator's key, the sign-in link and browsers' tokens."""

    def __init__(self, wall: LiveWall, https: Https) -> None:
        key = load_key("operator", wall.data)
        self._wall = wall
        self._https = https
        self._keyring = Keyring("operator", key)
        self._codes = SignInCodes(key, wall.data)
        self._tokens = Tokens(key, wall.data)

    def routes(self) -> Routes:
        return [
            web.post("/api/setup/links", self._new_link),
            web.delete("/api/sign-in", self._sign_out),
            web.delete("/api/sign-ins", self._sign_everyone_out),
        ]

    def public_routes(self) -> Routes:
        return [web.get("/api/sign-in", self._channel), web.post("/api/sign-in", self._sign_in)]

    def link(self) -> str:
        return self._codes.link(owners_url(self._wall.server_url, self._https.port))

    async def check_request(self, request: web.Request) -> None:
        """Raise Mistake unless the request comes from the owner."""
        await self._check(_bearer(request), request.remote or "", self._is_private(request))

    async def check_connection(self, connection: Connection, secret: str) -> None:
        """Raise Mistake unless the connection comes from the owner."""
        private = is_private(connection.transport, connection.headers, self._public_url)
        is_browser = connection.headers.get(hdrs.USER_AGENT, "").startswith("Mozilla/")
        if is_browser and not private and not is_token(secret):
            # A browser must never use the key over plain HTTP. A tab that was left open over an
            # upgrade would send it unencrypted at every reconnection. The first three words of this
            # reason make such a tab stop and forget the key.
            reason = f"wrong operator key: {NEEDS_HTTPS} Reload the page."
            raise Mistake(reason, code="unauthorized")
        await self._check(secret, connection.address, private)

    def is_revoked(self, secret: str) -> bool:
        return is_token(secret) and secret not in self._tokens

    @property
    def _public_url(self) -> str | None:
        return self._wall.proxy_url

    def _is_private(self, request: web.Request) -> bool:
        return is_private(request.transport, request.headers, self._public_url)

    async def _check(self, secret: str, address: str, private: bool) -> None:
        if not is_token(secret):
            await self._keyring.check(secret, address)
        elif not private:
            raise Mistake(NEEDS_HTTPS, code="unauthorized")
        elif self.is_revoked(secret):
            raise Mistake("this browser has been signed out. Sign in again.", code="unauthorized")

    async def _channel(self, request: web.Request) -> web.Response:
        secure_url = self._https.url(request, self._public_url)
        return answer(Channel(self._is_private(request), secure_url, self._https.port))

    async def _sign_in(self, request: web.Request) -> web.Response:
        if not self._is_private(request):
            raise Mistake(NEEDS_HTTPS, code="unauthorized")
        match await read_json(request, Credentials, MAX_CREDENTIALS_BYTES):
            case Credentials(key=str(key), code=None):
                await self._keyring.check(key, request.remote or "")
            case Credentials(key=None, code=str(code)) if self._codes.is_right(code):
                await self._use_link()
            case Credentials(key=None, code=str()):
                # A code is derived from the key, so a wrong code is delayed and logged like a wrong
                # key.
                await self._keyring.count_wrong(request.remote or "")
                reason = "this link has been used. Give the operator's key, or get a new link."
                raise Mistake(reason, field="code", code="unauthorized")
            case _:
                raise Mistake("give either `key` or `code`.", field="key")
        token = self._tokens.issue()
        await self._wall.data.flush()  # on a full disk, the token lasts until a restart
        return answer(Token(token))

    async def _use_link(self) -> None:
        try:
            await self._codes.replace()
        except Mistake:
            reason = "the disk cannot record that this link is used. Give the operator's key."
            raise Mistake(reason, field="code", code="unavailable") from None

    async def _sign_out(self, request: web.Request) -> web.Response:
        self._tokens.revoke(_bearer(request))
        return answer()

    async def _sign_everyone_out(self, request: web.Request) -> web.Response:
        """Revoke every token, and also the link, since any of those browsers may have seen it."""
        self._tokens.revoke_all()
        await self._codes.replace()
        return answer()

    async def _new_link(self, request: web.Request) -> web.Response:
        return answer(SignInLink(self.link()))


def _bearer(request: web.Request) -> str:
    scheme, _, secret = request.headers.get(hdrs.AUTHORIZATION, "").partition(" ")
    if scheme.lower() != "bearer":
        reason = "send the header `Authorization: Bearer OPERATOR_KEY`."
        raise Mistake(reason, code="unauthorized")
    return secret.strip()
