"""Replaces the contents of the data folder, all or nothing, even if the process is killed.

The new files are gathered in a hidden folder, and writing a plan there commits the change. Whoever
next takes the lock carries out a plan that it finds, or deletes a hidden folder that has none.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import msgspec

from wallcade.data.files import cause_of, write_whole
from wallcade_shared.mistakes import Mistake

WORK = ".restoring"
ASIDE = ".before-restore-"  # followed by a number
NEW_FILES = f"{WORK}/new"
PLAN = f"{WORK}/plan.json"


class Plan(msgspec.Struct):
    old: list[str]  # the files and folders to move away
    aside: str  # the folder to move them to


@contextmanager
def staging(data_dir: Path) -> Iterator[Path]:
    """Create the folder in which the new files are gathered, and clean up unless committed."""
    (data_dir / WORK).mkdir(0o700)
    try:
        (data_dir / NEW_FILES).mkdir()
        yield data_dir / NEW_FILES
    finally:
        if not (data_dir / PLAN).exists():
            finish(data_dir)


def commit(data_dir: Path, old: list[str]) -> Path | None:
    """Replace the old files with the new. Return the folder where the old ones are kept."""
    aside = next(p for n in count(1) if not (p := data_dir / f"{ASIDE}{n}").exists())
    write_whole(data_dir / PLAN, msgspec.json.encode(Plan(old, aside.name)))
    finish(data_dir)
    return aside if old else None


def finish(data_dir: Path) -> None:
    """Complete or discard an interrupted replacement. The caller must hold the lock.

    It is safe to interrupt this at any point and call it again.
    """
    try:
        if os.path.lexists(data_dir / PLAN):
            _carry_out(msgspec.json.decode((data_dir / PLAN).read_bytes(), type=Plan), data_dir)
    except (OSError, ValueError) as error:
        reason = f"a restore was interrupted, and cannot be finished ({cause_of(error)})."
        raise Mistake(f"{reason} Check the disk, and try again.", path=data_dir / WORK) from error
    for leftover in data_dir.glob(f"{WORK}*"):
        shutil.rmtree(leftover, ignore_errors=True)


def _carry_out(plan: Plan, data_dir: Path) -> None:
    aside = data_dir / plan.aside
    for name in plan.old:
        aside.mkdir(exist_ok=True)
        if os.path.lexists(data_dir / name) and not os.path.lexists(aside / name):
            (data_dir / name).rename(aside / name)
    for path in list((data_dir / NEW_FILES).iterdir()):
        path.rename(data_dir / path.name)
    (data_dir / PLAN).unlink()
