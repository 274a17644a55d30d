"""Where the keys of a wall are kept, so that a node beside the server finds its own."""

import os
import re
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path

KeyName = Literal["node", "operator"]
# Stands in for --redis. The address may hold a password, and any user can read a command line.
REDIS_VARIABLE = "WALLCADE_REDIS"


def default_data_dir() -> Path:
    return user_data_path("wallcade", appauthor=False)


def key_variable(name: KeyName) -> str:
    return f"WALLCADE_{name.upper()}_KEY"


def key_path(name: KeyName, data_dir: Path) -> Path:
    return data_dir / f"{name}.key"


def given_key(name: KeyName) -> str | None:
    """The key from the environment, if it is there."""
    return os.environ.get(key_variable(name), "").strip() or None


def parse_key(content: bytes) -> str:
    """The key in a key file. An owner may have chosen it, so any text will do."""
    key = content.decode("utf-8-sig").strip()
    if not key or re.search(r"[\x00-\x08\x0e-\x1f\x7f]", key):
        raise ValueError("it is empty, or holds characters that cannot be typed")
    return key


def find_key(name: KeyName, data_dir: Path) -> str | None:
    """The key from the environment, or else from the server's data folder, if either has it."""
    return given_key(name) or read_key(key_path(name, data_dir))


def read_key(path: Path) -> str | None:
    """The key in a file, or None if it cannot be read."""
    try:
        return parse_key(path.read_bytes()) if path.is_file() else None
    except (OSError, ValueError):
        return None
