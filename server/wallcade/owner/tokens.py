"""The tokens that the owner's browsers hold in place of the key.

Each token has a file named after its digest. Revoking a token deletes the file, which works even on
a full disk. The folder is hidden and so is left out of backups, which means that a restore cannot
bring a revoked token back.
"""

import hashlib
import hmac
import secrets
from contextlib import suppress

from wallcade.data.folder import DataFolder

FOLDER = ".browsers"
WHAT = "a browser's sign-in"
PREFIX = "wallcade-token-"
MAX_TOKENS = 100  # beyond this many, the oldest is revoked


def is_token(secret: str) -> bool:
    return secret.startswith(PREFIX)


class Tokens:
    """The valid tokens, of which only digests are kept. Changing the key revokes them all."""

    def __init__(self, key: str, data: DataFolder) -> None:
        self._key = key.encode(errors="replace")
        self._data = data
        self._digests: list[str] = []  # the oldest first
        with suppress(OSError):
            files = (data.path / FOLDER).glob("[0-9a-f]" * 64)
            self._digests = [file.name for file in sorted(files, key=lambda f: f.lstat().st_mtime)]
        for digest in list(self._digests):
            signature = data.read(f"{FOLDER}/{digest}", bytes, "That browser must sign in again.")
            if signature != self._sign(digest):
                self._delete(digest)

    def __contains__(self, token: str) -> bool:
        return _digest(token) in self._digests

    def issue(self) -> str:
        token = PREFIX + secrets.token_urlsafe()
        self._digests.append(digest := _digest(token))
        self._data.save(f"{FOLDER}/{digest}", self._sign(digest), WHAT)
        for oldest in self._digests[:-MAX_TOKENS]:
            self._delete(oldest)
        return token

    def revoke(self, token: str) -> None:
        if token in self:
            self._delete(_digest(token))

    def revoke_all(self) -> None:
        for digest in list(self._digests):
            self._delete(digest)

    def _delete(self, digest: str) -> None:
        self._digests.remove(digest)
        self._data.save(f"{FOLDER}/{digest}", None, WHAT)

    def _sign(self, digest: str) -> bytes:
        """Return the content of a token's file, which ties the token to the current key."""
        return hmac.new(self._key, digest.encode(), "sha256").hexdigest().encode()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
