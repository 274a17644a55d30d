"""Drives HUB75 panels from a Raspberry Pi, through rpi-rgb-led-matrix."""

import json
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib.util import find_spec

from wallcade_node import machine
from wallcade_node.outputs import hub75_process
from wallcade_node.outputs.interface import Output, Pixels
from wallcade_node.outputs.requirements import Problem, Requirements, analogue_audio_problem
from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import Hub75Settings, OutputSettings

PWM_PIN = 18  # a board that enables its LEDs from this pin has them timed by the PWM unit
HAT_PINS = (17, 21, 22, 26, 27, 20, 5, 13, 6, 12, 16, 23)
# For each board: the pins that it always uses, and the fifth address line, for tall panels.
BOARD_PINS = {
    "regular": ((PWM_PIN, 17, 4, 22, 23, 24, 25, 11, 27, 7, 8, 9, 10), 15),
    "adafruit-hat": ((4, *HAT_PINS), 24),
    "adafruit-hat-pwm": ((PWM_PIN, 4, *HAT_PINS), 24),  # 4 is soldered to 18
}
FURTHER_CHAIN_PINS = ((12, 5, 6, 19, 13, 20), (14, 2, 3, 26, 16, 21))
FOUR_LINE_ROWS = 32
PI_5_ROW_ADDRESS_TYPES = (None, 0, 2)
LIBRARY = (
    "git+https://github.com/hzeller/rpi-rgb-led-matrix@51d3231e370593b60952b2c3b18d2e3802329f18"
)
ANSWER_S = 20
EXIT_S = 1
LIBRARY_KEYS = set(Hub75Settings.__struct_fields__) - set(OutputSettings.__struct_fields__)


class Hub75(Output):
    Settings = Hub75Settings

    @staticmethod
    def _requirements(settings: Hub75Settings, leds: int) -> Requirements:
        always, fifth_line = BOARD_PINS[settings.hardware_mapping]
        pins = set(always).union(*FURTHER_CHAIN_PINS[: settings.parallel - 1])
        if settings.rows > FOUR_LINE_ROWS:
            pins.add(fifth_line)
        uses_pwm = PWM_PIN in always and not settings.disable_hardware_pulsing
        problems = []
        # The library refuses these too, but only when it starts, and without saying what to do.
        if uses_pwm:
            other_mend = "set disable_hardware_pulsing = true, which flickers more"
            problems += analogue_audio_problem("and it upsets the panels' timing", other_mend)
        if machine.pi_generation() is None:
            mend = 'Run the node on the Pi that the panels are wired to, or use type = "ddp".'
            problems.append(Problem("This is not a Raspberry Pi.", mend))
        elif not machine.is_root():
            problems.append(
                Problem("HUB75 panels need root.", "Run the node as root.", harmful=True)
            )
        if machine.pi_generation() == 5 and settings.row_address_type not in PI_5_ROW_ADDRESS_TYPES:
            text = "On a Raspberry Pi 5, the library takes a `row_address_type` of 0 or 2 only."
            problems.append(Problem(text, "Drive these panels from a Pi 4.", harmful=True))
        parts = frozenset(["PWM"] if uses_pwm else [])
        return Requirements(frozenset(pins), parts, settings.limit_refresh_rate_hz, tuple(problems))

    def __init__(self, settings: Hub75Settings, shape: tuple[int, ...]) -> None:
        _check_library()
        values = {
            key: value for key in LIBRARY_KEYS if (value := getattr(settings, key)) is not None
        }
        values["drop_privileges"] = False  # the node's systemd unit does not let it change user
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (`close` closes it)
        self._link, far_end = socket.socketpair()
        self._link.settimeout(ANSWER_S)
        with far_end:
            command = [sys.executable, "-P", hub75_process.__file__, json.dumps(values)]
            self._process = subprocess.Popen(command, stdin=far_end.fileno(), stderr=self._errors)
        try:
            width, height = self._exchange(b"")
            if (height, width) != shape[:2]:
                raise Mistake(
                    f"the panels make {width}x{height}. Set width = {width} and height = {height}; "
                    "to stand them on end, add rotation = 90."
                )
        except Mistake:
            self.close()
            raise

    def show(self, pixels: Pixels) -> None:
        self._exchange(pixels.tobytes())

    def close(self) -> None:
        self._end_process()
        self._errors.close()

    def _exchange(self, frame: bytes) -> tuple[int, int]:
        """Send a frame, wait until it is on the panels, and return their size."""
        with suppress(OSError):
            self._link.sendall(frame)
            if answer := self._link.recv(hub75_process.SIZE.size):
                return hub75_process.SIZE.unpack(answer)
        self._end_process()
        self._errors.seek(0)
        words = self._errors.read().decode(errors="replace").split()
        reason = " ".join(words) or f"it ended with status {self._process.returncode}."
        raise Mistake(f"rpi-rgb-led-matrix stopped: {reason}")

    def _end_process(self) -> None:
        self._link.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(EXIT_S)
        self._process.kill()
        self._process.wait()


def _check_library() -> None:
    if find_spec("rgbmatrix") is None:
        raise Mistake(
            "rpi-rgb-led-matrix is missing. On the Pi, run "
            "`sudo apt install git build-essential python3-dev python3-pil`, and then "
            f"`{machine.PIP} install {LIBRARY}`."
        )
