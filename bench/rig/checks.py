"""Prints figures against their targets, for this build and for another beside it."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterable
from pathlib import Path

from tests.support.harness import BIN_DIR

Check = tuple[str, bool | None]  # a figure, and whether it meets its target if it has one
VERDICTS = {True: "met", False: "MISSED", None: ""}


def add_beside(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--beside",
        type=_bin_dir,
        metavar="BIN_DIR",
        help="also measure the build whose commands are there, such as ../old/.venv/bin",
    )


def report(heading: str, checks: Iterable[Check]) -> bool:
    """Print the checks as they come, and say whether any was missed."""
    print(heading, flush=True)
    missed = False
    for figure, met in checks:
        print(f"  {VERDICTS[met]:7}{figure}", flush=True)
        missed |= met is not None and not met
    return missed


def report_builds(
    heading: str, measure: Callable[[Path], Iterable[Check]], beside: Path | None
) -> bool:
    """Measure this build and then the other. Only this one's misses count."""
    missed = report(heading, measure(BIN_DIR))
    if beside:
        report(f"{heading} ({beside})", measure(beside))
    return missed


def _bin_dir(text: str) -> Path:
    for name in ("wallcade", "wallcade-node"):
        if not Path(text, name).is_file():
            raise ArgumentTypeError(f"there is no `{name}` in {text}: run `make venv` there")
    return Path(text).absolute()
