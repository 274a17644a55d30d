"""Reads the wiring files of other programs, and tells them apart by content."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wallcade_node.wiring import pixelblaze, point_table, points, wled_files, xlights
from wallcade_node.wiring.grid import grid
from wallcade_node.wiring.layout import Hints, Layout
from wallcade_shared.mistakes import Mistake, suggest
from wallcade_shared.node_link import MAX_WIRING_FILE_BYTES
from wallcade_shared.outputs import PATTERNS

KNOWN = (
    "a WLED ledmap.json, cfg.json or 2d-gaps.json, an xLights model or show, "
    "a Pixelblaze map or backup, Fadecandy's points, or a CSV table headed index,u,v or index,x,y"
)

# These match even an unclosed string or comment, so that no text is scanned twice.
STRING = r'("(?:[^"\\]|\\.)*+"?)'
COMMENT = re.compile(STRING + r"|//[^\n]*+|/\*.*?(?:\*/|\Z)", re.DOTALL)
LAST_COMMA = re.compile(STRING + r"|,(?=\s*+[\]}])", re.DOTALL)
SCRIPT = re.compile(r"\b(?:function|return|var|let|const)\b|=>")


def locate(wiring: str, folder: Path) -> str:
    """A pattern's name as it is, or the path of a file that is given relative to `folder`."""
    if wiring in PATTERNS:
        return wiring
    path = folder / Path(wiring).expanduser()
    if not set(wiring) & set("./\\") and not path.is_file():
        raise Mistake(f"`{wiring}` is neither a wiring nor a file. {suggest(wiring, PATTERNS)}")
    return str(path)


def lay_out_file(file: Path, hints: Hints, wiring: str | None) -> Layout:
    """The layout in a file or, given the `wiring` that it belongs to, that of a gaps file."""
    if wiring is None:
        return read_layout(file, hints)
    gaps = read_gaps(file)
    if (wiring := locate(wiring, Path())) not in PATTERNS:
        layout = read_layout(Path(wiring), hints)
    elif hints.width:
        layout = grid(hints.width, hints.height or -(-len(gaps) // hints.width), wiring)
    else:
        raise Mistake(f"{file}: a gaps file has no width. Add --width (in a config, `width`).")
    with named_in_errors(file):
        return wled_files.apply_gaps(layout, gaps)


def read_layout(path: Path, hints: Hints) -> Layout:
    with named_in_errors(path):
        return parse_layout(read_text(path), hints)


def parse_layout(text: str, hints: Hints) -> Layout:
    if text.lstrip().startswith("<"):
        layout = xlights.read_model(text.lstrip(), hints)
    elif (table := point_table.read_table(text)) is not None:
        layout = points.read_points(table, hints)
    else:
        layout = _from_json(parse_json(text), hints)
    size = (layout.width, layout.height)
    if (hints.width or layout.width, hints.height or layout.height) != size:
        raise Mistake(
            f"it is {layout.width}x{layout.height}, which is not the size given. "
            "Leave out --width and --height (in a config, `width` and `height`).",
            on_page=f"this file is {layout.width}x{layout.height}, so give no width or height.",
        )
    return layout


def read_gaps(path: Path) -> list[int]:
    with named_in_errors(path):
        if wled_files.is_gaps(gaps := parse_json(read_text(path))):
            return list(gaps)
        raise Mistake(
            "this is not a gaps file, which is a list of 1, 0 and -1. "
            "Use it without --wiring (in a config, as `wiring`)."
        )


@contextmanager
def named_in_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except Mistake as mistake:
        raise Mistake(f"{path}: {mistake}") from mistake


def decode(content: bytes) -> str:
    # Only names and comments can be other than ASCII, so a replaced character does no harm.
    return content.decode(json.detect_encoding(content), errors="replace")


def parse_json(text: str) -> Any:
    """JSON as people type it: it may have comments, and a comma after the last item."""
    try:
        if "/" in text:
            text = COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n") or " ", text)
        if re.search(r",\s*+[\]}]", text):
            text = LAST_COMMA.sub(lambda found: found[1] or " ", text)
        return json.loads(text.rstrip().rstrip(";,"), strict=False)
    except json.JSONDecodeError as error:
        raise Mistake(_explain(text, error)) from error
    except RecursionError as error:
        raise Mistake("its lists are nested too deeply for a wiring file.") from error
    except ValueError as error:
        raise Mistake("it holds a number with thousands of digits.") from error


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_WIRING_FILE_BYTES + 1)
    except OSError as error:
        raise Mistake(f"{error.strerror}. Check the path.") from error
    if len(content) > MAX_WIRING_FILE_BYTES:
        raise Mistake(f"the file is larger than the limit of {MAX_WIRING_FILE_BYTES / 1e6:g} MB.")
    return decode(content)


def _explain(text: str, error: json.JSONDecodeError) -> str:
    if not text.strip():
        return f"the file is empty. It should be {KNOWN}."
    if SCRIPT.search(text, max(0, error.pos - 2), error.pos + 200):
        return (
            "this is a JavaScript program, and scripts are never run. "
            "Use a Pixelblaze backup, or save the list of [x, y] points that it returns as JSON."
        )
    if not text.lstrip().startswith(("[", "{")):
        return f"the file is neither JSON nor XML. It should be {KNOWN}."
    near = text[error.pos : error.pos + 20].partition("\n")[0]
    where = f"at {near!r}" if near else "where it ends too soon"
    return f"line {error.lineno}, column {error.colno}: broken JSON {where} ({error.msg})."


def _backed_up_points(files: dict[str, Any]) -> list[Any]:
    """The points as they were typed, which are exact, or else as the Pixelblaze worked them out."""
    try:
        typed = parse_json(decode(pixelblaze.unpack(files, pixelblaze.TYPED_MAP)))
        if not isinstance(typed, list):
            raise Mistake("the map in this Pixelblaze backup is not a list of points.")
    except Mistake:
        if pixelblaze.COMPILED_MAP not in files:
            raise
        return pixelblaze.compiled_points(pixelblaze.unpack(files, pixelblaze.COMPILED_MAP))
    return typed


def _from_json(data: Any, hints: Hints) -> Layout:
    match data:
        case []:
            raise Mistake("the list is empty: it places no LEDs.")
        case {"map": [[*_], *_] as coordinates}:
            return points.read_points(coordinates, hints)
        case {"map": _}:
            return wled_files.read_ledmap(data, hints)
        case {"hw": _}:
            return wled_files.read_panels(data)
        case {"files": dict(files)}:
            return points.read_points(_backed_up_points(files), hints)
        case list() if wled_files.is_gaps(data):
            raise Mistake(
                "a WLED gaps file does not say how the panels are wired. Add --wiring cfg.json, "
                "or --wiring serpentine --width N. In a config, name this file in `gaps`, and "
                "give `wiring` (with `width` and `height`, unless it is a cfg.json).",
                on_page="a gaps file does not say how panels are wired, so upload WLED's cfg.json.",
            )
        case [int(), *_]:
            return wled_files.read_ledmap({"map": data}, hints)
        case list():
            return points.read_points(data, hints)
    raise Mistake(f"no wiring was found in it. It should be {KNOWN}.")
