"""Keeps the latest warnings for the owner's page, since an owner cannot see the log."""

import logging
import time
from collections import deque

from wallcade.owner.messages import ErrorStatus

MAX_ERRORS = 10
MAX_ERROR_CHARS = 300


class RecentErrors(logging.Handler):
    """A log handler that collects Wallcade's warnings and errors until it is closed."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._errors: deque[tuple[float, str]] = deque(maxlen=MAX_ERRORS)
        logging.getLogger("wallcade").addHandler(self)

    def close(self) -> None:
        logging.getLogger("wallcade").removeHandler(self)
        super().close()

    def emit(self, record: logging.LogRecord) -> None:
        self._errors.appendleft((time.monotonic(), record.getMessage()[:MAX_ERROR_CHARS]))

    def listing(self) -> list[ErrorStatus]:
        """Return the errors, with the newest first."""
        return [ErrorStatus(round(time.monotonic() - at), text) for at, text in self._errors.copy()]
