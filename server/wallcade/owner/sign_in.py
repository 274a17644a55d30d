"""The link that signs the owner in. It works once, so a browser's history keeps nothing of use.

Its code is made from the operator's key and a stored salt. So it outlasts the reboot that follows
an installation, and ends when the key is changed.
"""

import hmac
import secrets
from base64 import urlsafe_b64encode

from wallcade.data.folder import DataFolder

FILE_NAME = "sign-in.salt"
CODE_BYTES = 15


class SignIn:
    """Owns `sign-in.salt`, which is replaced whenever the link is used."""

    def __init__(self, key: str, data: DataFolder) -> None:
        self._key = key
        self._data = data
        self._salt = data.read(FILE_NAME, bytes, "There is a new link to sign in.") or b""

    def link(self, base_url: str) -> str:
        return f"{base_url}/operator#code={self._code()}"

    def redeem(self, code: str) -> str | None:
        """The operator's key, if this is the code."""
        if not hmac.compare_digest(code.strip().encode(), self._code().encode()):
            return None
        self._salt = secrets.token_hex().encode()
        self._data.save(FILE_NAME, self._salt, "the link to sign in")
        return self._key

    def _code(self) -> str:
        key = self._key.encode(errors="replace")
        digest = hmac.digest(key, b"sign-in" + self._salt, "sha256")
        return urlsafe_b64encode(digest[:CODE_BYTES]).decode()
