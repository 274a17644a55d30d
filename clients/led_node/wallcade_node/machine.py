"""What this computer says about itself. All of it is read below ROOT, which tests move."""

import os
import re
import sys
from pathlib import Path

ROOT = Path("/")
PIP = f"{sys.executable} -m pip"  # a bare `pip` would be the system's, not this environment's
DEFAULT_SPI_BUFFER_BYTES = 4096


def path(name: str) -> Path:
    return ROOT / name.lstrip("/")


def read(name: str) -> str:
    """The text of a system file, which is empty if there is none."""
    try:
        return path(name).read_text(encoding="utf-8", errors="replace").strip("\0\n ")
    except OSError:
        return ""


def board() -> str:
    """The board's name, such as "Raspberry Pi 4 Model B Rev 1.4". It is empty on a PC."""
    return read("/proc/device-tree/model")


def board_revision() -> str:
    """The board's revision code, such as "c03114"."""
    found = re.search(r"^Revision\s*: (\w+)", read("/proc/cpuinfo"), re.MULTILINE)
    return found[1] if found else "unknown"


def kernel_version() -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", read("/proc/sys/kernel/osrelease"))[:2]))


def pi_generation() -> int | None:
    """The generation of the Pi's chip, from 1 to 5, or None if this is not a Pi.

    A Pi 400 counts as a 4, and a Zero 2 as a 3.
    """
    if not board().startswith("Raspberry Pi"):
        return None
    if "Zero 2" in board():
        return 3
    number = re.match(r"Raspberry Pi (?:Compute Module )?(\d)", board())
    return int(number[1]) if number else 1


def has_module(name: str) -> bool:
    return any(line.startswith(f"{name} ") for line in read("/proc/modules").splitlines())


def is_root() -> bool:
    return re.search(r"^Uid:\s+\d+\s+0\s", read("/proc/self/status"), re.MULTILINE) is not None


def can_use(device: str) -> bool:
    return os.access(path(device), os.R_OK | os.W_OK)


def spi_buffer_bytes() -> int:
    return int(read("/sys/module/spidev/parameters/bufsiz") or DEFAULT_SPI_BUFFER_BYTES)


def boot_file(name: str) -> str:
    """Where config.txt or cmdline.txt is: they moved in Raspberry Pi OS Bookworm."""
    older = path(f"/boot/{name}").exists() and not path(f"/boot/firmware/{name}").exists()
    return f"/boot/{name}" if older else f"/boot/firmware/{name}"


def boots_with(line: str) -> bool:
    lines = read(boot_file("config.txt")).splitlines()
    return line in (each.partition("#")[0].strip() for each in lines)
