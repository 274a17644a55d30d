"""Reads and writes the files in which a node keeps what the server last told it."""

import logging
import os
from pathlib import Path
from typing import TypeVar

import msgspec

T = TypeVar("T")

log = logging.getLogger(__name__)


def read_kept(path: Path, default: T) -> T:
    """Decode the file as the type of `default`. Returns `default` if the file cannot be read."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=type(default))
    except FileNotFoundError:
        pass
    except (OSError, msgspec.DecodeError, UnicodeError, RecursionError) as error:
        log.warning(
            "Cannot read %s, so the node waits for the server to send its settings: %s", path, error
        )
    return default


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file atomically, so that a power cut leaves either the old content or the new.

    Only this user may read the file. Raises OSError.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.unlink(missing_ok=True)  # the node may be root, so it must not write through a link
    with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
