"""How both commands start and end: logging, exit statuses and signals."""

import errno
import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from wallcade_shared.logs import FORMAT, TIME_FORMAT, LogWriter
from wallcade_shared.mistakes import Mistake

MISTAKE_STATUS = 2
STDERR = 2
DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def make_app(summary: str) -> typer.Typer:
    return typer.Typer(
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # it would swallow text in [brackets], and box the errors
    )


def run(app: typer.Typer) -> None:
    """Run a command line. SIGTERM acts as Ctrl-C, and a Mistake shows with no traceback."""
    logging.basicConfig(format=FORMAT, datefmt=TIME_FORMAT, handlers=[LogWriter(STDERR)])
    for package in ("wallcade", "wallcade_node", "wallcade_shared"):
        logging.getLogger(package).setLevel(logging.INFO)
    # A shell starts its background jobs with SIGINT ignored, so that one is set as well.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    try:
        with _writing_output():
            app()
    except Mistake as mistake:
        print(f"error: {mistake}", file=sys.stderr)
        sys.exit(MISTAKE_STATUS)


@contextmanager
def _writing_output() -> Iterator[None]:
    """Turn a full disk into a Mistake, during the command or at the last flush."""
    try:
        try:
            yield
        finally:
            _flush()
    except OSError as error:
        if error.errno not in DISK_ERRORS:
            raise
        reason = f"cannot write {error.filename or 'the output'}: {error.strerror}."
        raise Mistake(reason, code="not_stored") from None


def _flush() -> None:
    """Flush standard output. It is no error if the reader, such as `head`, has gone."""
    try:
        print(end="", flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # so exit flushes nothing
        if error.errno in DISK_ERRORS:
            raise
