"""Says what went wrong with a game, and where in its author's own files."""

import re
import traceback
from collections.abc import Collection, Iterable
from pathlib import Path

from msgspec import Struct

from wallcade.arcade.seated_round import Fault
from wallcade.kit import moves
from wallcade.kit import round as guard
from wallcade.kit.game import Game
from wallcade.kit.moves import BotError
from wallcade.kit.plain import plain

MAX_TRACE_FRAMES = 12  # only the innermost frames are kept
MESSAGE_WITHHELD = (
    "(The message is not logged, because it may quote what a player typed. "
    "To see it, give the number of its replay to `wallcade replay --rerun`.)"
)

# A line of the stack that faulthandler writes for a process that is stuck or has crashed.
DUMPED_FRAME = re.compile(r'^  File "(.*)", line (\d+) in ', re.MULTILINE)
KIT_FILES = (guard.__file__, moves.__file__)  # their frames say nothing about a game's fault


class GameFault(Struct, frozen=True):
    game: str
    what: str  # completes "the game …", as in "failed with KeyError"
    where: str  # a file, with a line if there is one
    trace: str = ""


def raised(fault: Fault, kind: type[Game], files: list[str]) -> GameFault:
    """Describe an exception from a game. `files` are the game's files, with the main one first."""
    error, name = fault.error, type(fault.error).__name__
    trace = traceback.TracebackException.from_exception(error)
    trace.stack[:] = [frame for frame in trace.stack if frame.filename not in KIT_FILES]
    places = [(frame.filename, frame.lineno or 0) for frame in reversed(trace.stack)]
    if isinstance(error, BotError) and (code := getattr(kind.bot, "__code__", None)):
        places.append((code.co_filename, code.co_firstlineno))
    del trace.stack[:-MAX_TRACE_FRAMES]
    lines: Iterable[str] = trace.format()
    if fault.may_quote_players:
        heading = "Traceback (most recent call last):\n"
        lines = [heading, *trace.stack.format(), f"{name} {MESSAGE_WITHHELD}"]
    text = plain("".join(lines).rstrip())
    return GameFault(fault.game, f"failed with {name}", _where(places, files), text)


def stopped(game: str, what: str, dump: str, files: list[str]) -> GameFault:
    """Describe a process that has ended, from the stack that it dumped, if it dumped one."""
    escaped = {_escape(form): form for file in files for form in (file, _resolved(file))}
    places = [(escaped.get(file, file), int(line)) for file, line in DUMPED_FRAME.findall(dump)]
    theirs = [f'  File "{file}", line {line}' for file, line in _in_files(places, files)]
    trace = "\n".join(["Stack (most recent call last):", *reversed(theirs)]) if theirs else ""
    return GameFault(game, what, _where(places, files), trace)


def _where(places: Iterable[tuple[str, int]], files: list[str]) -> str:
    """Return the innermost of the places that is in the game's own files."""
    for file, line in _in_files(places, files):
        return f"{file}, line {line}"
    return files[0]


def _in_files(places: Iterable[tuple[str, int]], files: Collection[str]) -> list[tuple[str, int]]:
    resolved = set(map(_resolved, files))
    return [(file, line) for file, line in places if _resolved(file) in resolved]


def _resolved(file: str) -> str:
    return str(Path(file).resolve())


def _escape(file: str) -> str:
    """Return a path as faulthandler writes it."""
    return file.encode("ascii", "backslashreplace").decode()
