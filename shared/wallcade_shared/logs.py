"""Writes the log from a thread of its own, so that a stuck terminal or pipe stalls no frame."""

import logging
import os
import queue
import threading
import time
from contextlib import suppress

from wallcade_shared.allowance import Allowance

FORMAT, TIME_FORMAT = "%(asctime)s %(levelname)s %(message)s", "%H:%M:%S"
MAX_BURST = 200  # after this many lines in a burst, the log is limited to LINES_PER_S
LINES_PER_S = 1.0
FLUSH_AT_EXIT_S = 0.25


class LogWriter(logging.Handler):
    def __init__(self, descriptor: int) -> None:
        super().__init__()
        self._descriptor = descriptor
        self._allowance = Allowance(MAX_BURST, LINES_PER_S)
        self._lost = 0
        self._lines: queue.Queue[str | None] = queue.Queue(MAX_BURST)
        self._thread = threading.Thread(target=self._write, name="log", daemon=True)
        self._thread.start()

    def emit(self, record: logging.LogRecord) -> None:
        if self._lines.full() or not self._allowance.take(time.monotonic()):
            self._lost += 1
            return
        gap = f"({self._lost} lines left out)\n" if self._lost else ""
        trace = getattr(record, "trace", "")  # a traceback that came from another process, as text
        self._lines.put_nowait(f"{gap}{self.format(record)}\n{trace}".rstrip("\n"))
        self._lost = 0

    def close(self) -> None:
        with suppress(queue.Full):
            self._lines.put_nowait(None)
        self._thread.join(FLUSH_AT_EXIT_S)
        super().close()

    def _write(self) -> None:
        while (line := self._lines.get()) is not None:
            # Not through sys.stderr: Python could not exit while a stuck write held its lock.
            with suppress(OSError):
                os.write(self._descriptor, f"{line}\n".encode(errors="replace"))
