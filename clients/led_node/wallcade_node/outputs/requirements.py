"""What an output requires of the machine, worked out without opening any hardware."""

from dataclasses import dataclass

from wallcade_node import machine


@dataclass(frozen=True)
class Problem:
    """Something wrong with a config on this machine, and how the owner can mend it."""

    text: str
    mend: str
    harmful: bool = False  # `run` refuses to start

    def __str__(self) -> str:
        return f"{self.text} {self.mend}"


@dataclass(frozen=True)
class Requirements:
    """What an output takes for itself, how fast it can run, and what stands in its way."""

    pins: frozenset[int] = frozenset()  # GPIO numbers
    parts: frozenset[str] = (
        frozenset()
    )  # units of the chip, such as PWM, that only one output can use
    max_fps: float | None = None  # None where nothing that we know of limits it
    problems: tuple[Problem, ...] = ()


def analogue_audio_problem(effect: str, other_mend: str) -> list[Problem]:
    """A problem if the headphone jack's driver is loaded, as the jack and LEDs both need PWM."""
    if not machine.has_module("snd_bcm2835"):
        return []
    mend = (
        "Put `blacklist snd_bcm2835` in /etc/modprobe.d/wallcade.conf, reboot, and use USB or "
        f"HDMI sound; or {other_mend}."
    )
    return [Problem(f"The headphone jack's driver is loaded, {effect}.", mend, harmful=True)]
