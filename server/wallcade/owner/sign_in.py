"""The link that signs the owner in. It works once, so a browser's history keeps nothing of use.

The link's code is derived from the operator's key and a random salt. The salt is stored, so that
the link survives the reboot that follows an installation. A link works only while its own salt
exists, so losing the salt can invalidate a link but can never revive a used one. For the same
reason, backups leave the salt out.
"""

import hmac
import secrets
from base64 import urlsafe_b64encode
from contextvars import Context

from wallcade.data.folder import DataFolder
from wallcade.web.addresses import is_loopback

FILE_NAME = "sign-in.salt"
WHAT = "the link to sign in"
CODE_BYTES = 15
CERTIFICATE_ADVICE = (
    "Your browser will warn once that the connection is not private, because",
    "the wall made its own certificate. Choose Advanced or Show Details, and",
    "go on. HTTPS hides your sign-in from the others on the Wi-Fi.",
)
NO_HTTPS_ADVICE = ("HTTPS is off, so only a browser on this machine can sign in.",)


class SignInCodes:
    """Makes and checks the link's code. `sign-in.salt` is replaced whenever the link is used."""

    def __init__(self, key: str, data: DataFolder) -> None:
        self._key = key
        self._data = data
        stored = stored_salt(data)
        self._salt = stored or _new_salt()
        if not stored:
            data.save(FILE_NAME, self._salt, WHAT)

    def link(self, base_url: str) -> str:
        return sign_in_link(base_url, self._key, self._salt)

    def is_right(self, code: str) -> bool:
        return hmac.compare_digest(code.strip().encode(), _code(self._key, self._salt).encode())

    async def replace(self) -> None:
        """Invalidate the link permanently, or raise Mistake.

        The old salt is deleted first, because a full disk allows a deletion but not a new file.
        """
        self._salt = _new_salt()
        try:
            async with self._data.confirming():
                self._data.save(FILE_NAME, None, WHAT)
        finally:  # save outside the request's context, so that a failure does not fail the request
            Context().run(self._data.save, FILE_NAME, self._salt, WHAT)


def stored_salt(data: DataFolder) -> bytes | None:
    return data.read(FILE_NAME, bytes, "There is a new link to sign in.")


def sign_in_link(base_url: str, key: str, salt: bytes) -> str:
    return f"{base_url}/operator#code={_code(key, salt)}"


def link_advice(visitors_url: str, owners_url: str, is_self_signed: bool) -> tuple[str, ...]:
    """Return the lines to print under the owner's address, which explain a browser's warning."""
    if owners_url != visitors_url:
        return CERTIFICATE_ADVICE if is_self_signed else ()
    return () if owners_url.startswith("https:") or is_loopback(owners_url) else NO_HTTPS_ADVICE


def _new_salt() -> bytes:
    return secrets.token_hex().encode()


def _code(key: str, salt: bytes) -> str:
    digest = hmac.digest(key.encode(errors="replace"), b"sign-in" + salt, "sha256")
    return urlsafe_b64encode(digest[:CODE_BYTES]).decode()
