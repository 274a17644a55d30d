"""The entry points. Importing takes seconds on a Pi, and Ctrl-C must be quiet then too."""

import gc
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

# For `sys.executable`, to run `wallcade-node` from the same installation.
NODE_ARGUMENTS = ("-P", "-c", "from wallcade_shared.launch import node; node()")


def server() -> None:
    _launch("wallcade.cli")


def node() -> None:
    _launch("wallcade_node.cli")


@contextmanager
def importing() -> Iterator[None]:
    """Modules stay for good, so to look for garbage among them only slows the start."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _launch(module: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # there is nothing to tidy up yet
    # Or numpy spins up a thread a core, here and in each child, for matrices too small to gain.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with importing():
        cli = import_module(module)
    cli.main()
