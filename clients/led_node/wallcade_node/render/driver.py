"""Runs one output on its own thread, so that a slow or broken one holds up nothing else."""

import logging
import math
import threading
import time
from concurrent.futures import Future
from contextlib import suppress

import numpy as np
from msgspec.structs import replace

from wallcade_node.outputs.interface import Output
from wallcade_node.render.output_config import OutputConfig
from wallcade_shared.frames import Frame
from wallcade_shared.mistakes import Mistake
from wallcade_shared.node_reports import OutputReport
from wallcade_shared.outputs import IDLE_MA

RESEND_S = 0.4  # FPP forgets a picture after 1 s and WLED after 2.5 s
REOPEN_S = 1.0
DIMMING_REMEMBERED_S = 5.0

log = logging.getLogger(__name__)


class OutputDriver:
    """Owns one output, its thread and its pipeline, and reopens the output after a failure.

    It holds only the newest frame, and shows it as soon as the output and `max_fps` allow.
    """

    def __init__(self, config: OutputConfig, width: int, height: int) -> None:
        self.started: Future[None] = Future()  # fails with the output's Mistake, if it has one
        self.started.set_running_or_notify_cancel()
        self.mistake: str | None = None  # why it never opened
        self._config = self._next_config = config
        self._dimmest = (1.0, 0.0)  # the lowest recent `limited_to` of the pipeline, and its time
        self._wall_size = (width, height)
        self._pipeline = config.pipeline(width, height)
        self._output: Output | None = None
        self._checked_size = (0, 0)
        self._used = False
        self._shown_at = -math.inf
        self._last_error: str | None = None
        self._frame: Frame | None = None
        self._tried = threading.Event()
        self._wake = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name=config.name, daemon=True)
        self._thread.start()

    def offer(self, frame: Frame | None) -> None:
        """Replace the frame to be shown next. It must not be changed afterwards.

        With None, the output goes dark and closes, and is sent nothing until the next frame.
        """
        self._frame = frame
        self._wake.set()

    def reconfigure(self, config: OutputConfig) -> None:
        """Map and dim the picture in another way, on the same device and with no dark frame."""
        self._next_config = config
        self._tried.clear()
        self._wake.set()

    def wait_for_outcome(self, timeout_s: float) -> None:
        """Block until a frame has been shown since the last `reconfigure`, or the output fails."""
        self._tried.wait(timeout_s)

    def report(self, outline: OutputReport) -> OutputReport:
        """`outline`, with the output's present state, problem and dimming filled in."""
        problem, output = self.mistake, self._output
        if not problem and self._frame is not None:
            problem = self._last_error or (output._delivery_problem() if output else None)
        return replace(
            outline,
            state="failed" if problem else "lit" if self._used else "waiting",
            problem=problem and f"It fails: {problem.rstrip('.')}.",
            limited_to=0.0 if self._stays_dark() else max(0.01, round(self._dimmest[0], 2)),
        )

    def stop(self) -> None:
        """Have the output go dark and close."""
        self._stopping.set()
        self._wake.set()

    def join(self, timeout_s: float) -> None:
        self._thread.join(timeout_s)

    def _run(self) -> None:
        try:
            self._open()
        except Mistake as mistake:
            self.mistake = str(mistake)
            self.started.set_exception(Mistake(f"{self._config.name}: {mistake}"))
            self._tried.set()
            return
        except Exception as error:
            self._report(error)
        self.started.set_result(None)
        while not self._stopping.is_set():
            self._wake.wait(RESEND_S)
            self._wait_for_turn()
            self._wake.clear()
            if (frame := self._frame) is None:
                if self._used:
                    self._close()
                continue
            try:
                self._show(frame)
                self._tried.set()
            except Exception as error:
                self._report(error)
                self._tried.set()
                self._close()
                self._stopping.wait(REOPEN_S)
        self._close()

    def _wait_for_turn(self) -> None:
        """A frame that comes too soon is held back, not dropped, since it may be the last."""
        if max_fps := self._config.settings.max_fps:
            time.sleep(max(0, self._shown_at + 1 / max_fps - time.monotonic()))

    def _open(self) -> Output:
        self._output = self._config.kind(self._config.settings, self._pipeline.shape)
        return self._output

    def _show(self, frame: Frame) -> None:
        height, width = frame.shape[:2]
        if (width, height) != self._wall_size or self._next_config is not self._config:
            self._config, self._dimmest = self._next_config, (1.0, 0.0)
            pipeline = self._config.pipeline(width, height)
            if pipeline.shape != self._pipeline.shape:
                self._close()
            self._pipeline, self._wall_size = pipeline, (width, height)
        if self._wall_size != self._checked_size:
            self._checked_size = self._wall_size
            self._check_region()
        output = self._output or self._open()
        first, self._used = not self._used, True
        pixels = self._pipeline.pixels(frame)
        self._shown_at = time.monotonic()
        output.show(pixels)
        self._note_dimming()
        if first and self._stays_dark():
            message = (
                "%s stays dark: %d LEDs draw all of `max_milliamps` before any is lit. Raise "
                "that limit, if the supply allows."
            )
            log.warning(message, self._config.name, math.prod(self._pipeline.shape[:-1]))
        if self._last_error:
            log.info("%s works again.", self._config.name)
            self._last_error = None

    def _close(self) -> None:
        output, self._output = self._output, None
        used, self._used = self._used, False
        if output is None:
            return
        # An output that has failed is likely to fail again here, and that has been reported.
        with suppress(Exception):
            if used:
                self._wait_for_turn()
                output.show(np.zeros(self._pipeline.shape, np.uint8))
        with suppress(Exception):
            output.close()

    def _stays_dark(self) -> bool:
        idle_ma = math.prod(self._pipeline.shape[:-1]) * IDLE_MA
        return (self._config.settings.max_milliamps or math.inf) <= idle_ma

    def _note_dimming(self) -> None:
        (least, when), now = self._dimmest, time.monotonic()
        if self._pipeline.limited_to <= least or now - when > DIMMING_REMEMBERED_S:
            self._dimmest = (self._pipeline.limited_to, now)

    def _check_region(self) -> None:
        x, y, width, height = self._config.settings.region or (0, 0, 0, 0)
        across, down = self._config.canvas or self._wall_size
        if x + width > across or y + height > down:
            message = (
                "%s: `region` is partly dark, because it reaches past the wall, which is %dx%d."
            )
            log.warning(message, self._config.name, *self._wall_size)

    def _report(self, error: Exception) -> None:
        cause = error.strerror if isinstance(error, OSError) and not error.filename else None
        if (text := cause or str(error) or repr(error)) != self._last_error:
            self._last_error = text
            log.warning(
                "%s failed, and will be tried until it works: %s",
                self._config.name,
                text,
                exc_info=not isinstance(error, OSError | Mistake),
            )
