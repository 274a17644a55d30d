"""File operations that are safe on a disk that is full, damaged, or about to lose power."""

import errno
import logging
import os
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

DRAFT_ENDING = "[a-z0-9_]" * 8  # what mkstemp adds to a name

log = logging.getLogger(__name__)


def is_no_file(path: Path) -> bool:
    """Whether the path exists but is not a regular file, as with a folder, pipe or link loop."""
    try:
        return not stat.S_ISREG(path.stat().st_mode)
    except OSError as error:
        return error.errno == errno.ELOOP


def write_whole(path: Path, content: bytes) -> None:
    """Write a file atomically, with permissions that let only its owner read it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    clear_drafts(path)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def clear_drafts(path: Path) -> None:
    """Remove the temporary files of a process that was killed inside `write_whole`."""
    with suppress(OSError):
        for draft in path.parent.glob(f".{path.name}.{DRAFT_ENDING}"):
            with suppress(OSError):
                draft.unlink()


def set_aside(path: Path, *companions: str) -> Path:
    """Rename a damaged file to an unused name, and return that name.

    `companions` are the endings of related files, such as "-wal", which are renamed with it.
    """
    number = 1
    while os.path.lexists(aside := path.with_name(f"{path.stem}.damaged-{number}{path.suffix}")):
        number += 1
    for ending in companions:
        if os.path.lexists(companion := Path(f"{path}{ending}")):
            companion.rename(f"{aside}{ending}")
    return path.rename(aside)


def give_up_on(path: Path, cause: str, outcome: str) -> None:
    """Set a damaged file aside if the disk allows it, and log a warning for the owner."""
    try:
        fate = f"It is kept as {set_aside(path).name}"
    except OSError as error:
        fate = f"It cannot be set aside ({cause_of(error)})"
    log.warning("Cannot use %s: %s. %s. %s", path, cause.rstrip("."), fate, outcome)


def cause_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


class Trouble:
    """Tracks whether something can be saved. It logs the first failure, and the recovery."""

    def __init__(self, what: str, path: Path) -> None:
        self.what = what
        self.cause: str | None = None  # why saving fails, or None if it works
        self._path = path

    @property
    def is_ongoing(self) -> bool:
        return self.cause is not None

    def began(self, error: Exception) -> None:
        cause = cause_of(error) or type(error).__name__
        if not self.is_ongoing:
            log.warning("Cannot save %s in %s: %s. Play goes on.", self.what, self._path, cause)
        self.cause = cause

    def ended(self) -> None:
        if self.is_ongoing:
            log.info("Saving %s again.", self.what)
        self.cause = None
