"""Tables of points in CSV, such as the scans that marimapper makes with a camera."""

import csv
import re
from collections.abc import Iterator

from wallcade_node.wiring.layout import check_count, whole_number
from wallcade_shared.mistakes import Mistake

# A scan from one camera has u and v, and one in 3D has x, y and z. Other columns are passed over.
AXES = (("u", "v"), ("x", "y", "z"), ("x", "y"))
SEPARATORS = ",;\t"
HEADER_LINES = 20  # a spreadsheet may have a title above the header

Point = list[float]


def read_table(text: str) -> list[Point | None] | None:
    """Each LED's point, with None for one that is not listed. None if this is no such table."""
    lines = text.splitlines()
    for at, line in enumerate(lines[:HEADER_LINES]):
        for separator in SEPARATORS:
            names = [name.strip().strip('"').lower() for name in line.split(separator)]
            for axes in AXES:
                if {"index", *axes} <= set(names):
                    columns = {name: names.index(name) for name in ("index", *axes)}
                    return _points(_rows(lines, at + 1, separator), columns)
    return None


def _rows(lines: list[str], first: int, separator: str) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(lines[first:], delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield f"line {first + reader.line_num}", row
    except csv.Error as error:
        raise Mistake(f"line {first + reader.line_num}: broken CSV ({error}).") from error


def _points(rows: Iterator[tuple[str, list[str]]], columns: dict[str, int]) -> list[Point | None]:
    found: dict[int, Point] = {}
    for line, row in rows:
        cells = {name: row[at].strip() if at < len(row) else "" for name, at in columns.items()}
        led = whole_number(cells.pop("index"), f"{line}: `index`")
        if led < 0 or led in found:
            raise Mistake(f"{line}: `index` {led} is {'negative' if led < 0 else 'there twice'}.")
        check_count(led + 1)
        found[led] = [_number(cell, f"{line}: `{name}`") for name, cell in cells.items()]
    return [found.get(led) for led in range(max(found, default=-1) + 1)]


def _number(cell: str, what: str) -> float:
    if not re.fullmatch(r"[-+]?(\d++[.,]?\d*+|[.,]\d++)([eE][-+]?\d++)?", cell):
        raise Mistake(f"{what} should be a number, not {cell[:20]!r}.")
    return float(cell.replace(",", "."))  # many countries' spreadsheets write a decimal comma
