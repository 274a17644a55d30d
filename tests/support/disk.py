"""What a disk can do to stored files."""

import errno
import os
import shutil
import sqlite3
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

# Each puts something other than a file at a path: a folder, a pipe, a link to itself.
NOT_FILES = [Path.mkdir, os.mkfifo, lambda path: path.symlink_to(path)]


@contextmanager
def full_disk():
    """Refuses each file that is written whole. Yields a list that grows with each refusal."""
    refusals = []

    def refuse(descriptor):
        refusals.append(descriptor)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with patch("os.fsync", refuse):
        yield refusals


@contextmanager
def no_room():
    """As `full_disk`, but SQLite cannot write either, and no space is reported."""
    connect, none_free = sqlite3.connect, shutil.disk_usage("/")._replace(free=0)

    def read_only(file, uri=False, **options):
        if file != ":memory:" and not uri:
            file, uri = f"{Path(file).absolute().as_uri()}?mode=ro", True
        return connect(file, uri=uri, **options)

    with (
        full_disk(),
        patch("sqlite3.connect", read_only),
        patch("shutil.disk_usage", return_value=none_free),
    ):
        yield


def wait_until(condition, timeout_s=10):
    """Wait for what another thread does."""
    deadline = time.monotonic() + timeout_s
    while not condition():
        assert time.monotonic() < deadline, "the condition was never met"
        time.sleep(0.002)


def ask(scores, query):
    """The rows that one of the owner's queries would get from a store of scores."""
    with ExitStack() as stack:
        return scores.open_reader(stack).execute(query).fetchall()


def every_row(scores):
    return [ask(scores, f"SELECT * FROM {t} ORDER BY id") for t in ("scores", "rounds", "visits")]
