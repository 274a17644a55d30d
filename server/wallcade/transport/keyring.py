"""Checks a key, and slows down anyone who is guessing at it.

Nobody is ever locked out: many phones share one address, behind a proxy all of them do, and a guest
must not be able to keep the owner out by guessing. So what stops a guesser is the key's length.
"""

import asyncio
import hashlib
import hmac
import logging
from collections import OrderedDict

from wallcade_shared.allowance import Allowance
from wallcade_shared.keys import KeyName, key_variable
from wallcade_shared.mistakes import Mistake

FREE_GUESSES = 5  # in a minute, after which every try at that key is slowed
GUESS_S = 0.5
MIN_KEY_CHARS = 12
LOGGED_AGAIN_S = 600.0  # for one address, since a node with a wrong key tries for ever
LOG_LINES, LOG_LINES_PER_S = 5, 1 / 60  # for all addresses together
MAX_LOGGED_ADDRESSES = 100

log = logging.getLogger(__name__)


class Keyring:
    """Owns the digest of one key, and the count of wrong tries."""

    def __init__(self, name: KeyName, key: str) -> None:
        self._name = name
        self._digest = _digest(key)
        self._guesses = Allowance(FREE_GUESSES, FREE_GUESSES / 60)
        self._wrong = 0
        self._logged_at: OrderedDict[str, float] = OrderedDict()  # by address
        self._log_lines = Allowance(LOG_LINES, LOG_LINES_PER_S)
        if len(key) < MIN_KEY_CHARS:
            text = "The %s key could be guessed. Give it %d characters or more."
            log.warning(text, name, MIN_KEY_CHARS)

    async def check(self, key: str | None, address: str) -> None:
        """Raise Mistake unless the key is right.

        While someone is guessing, the right key waits too. If only wrong ones were slow, silence
        would tell a guesser to move on.
        """
        if hmac.compare_digest(_digest(key or ""), self._digest):
            if self._is_slowed():
                await asyncio.sleep(GUESS_S)
            return
        await self.count_wrong(address)
        raise Mistake(
            f"wrong {self._name} key: it is the server's {key_variable(self._name)}, "
            f"or is in {self._name}.key in the server's data folder",
            code="unauthorized",
        )

    async def count_wrong(self, address: str) -> None:
        """Log a wrong try, and wait if there have been many."""
        is_slowed, now = self._is_slowed(), asyncio.get_running_loop().time()
        self._guesses.take(now)
        self._log_wrong(address, now)
        if is_slowed:
            await asyncio.sleep(GUESS_S)

    def _is_slowed(self) -> bool:
        return self._guesses.left(asyncio.get_running_loop().time()) < 1

    def _log_wrong(self, address: str, now: float) -> None:
        self._wrong += 1
        logged_at = self._logged_at.get(address)
        if (logged_at is None or now - logged_at > LOGGED_AGAIN_S) and self._log_lines.take(now):
            self._logged_at[address] = now
            if len(self._logged_at) > MAX_LOGGED_ADDRESSES:
                self._logged_at.popitem(last=False)
            text = "A wrong %s key came from %s (%d wrong in all)."
            log.warning(text, self._name, address, self._wrong)


def _digest(key: str) -> bytes:
    """Keys are compared by digest, so that not even the length shows in the time taken."""
    return hashlib.sha256(key.strip().encode(errors="replace")).digest()
