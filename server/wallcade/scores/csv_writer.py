"""Writes a table as CSV, in which whatever a visitor typed stays text."""

import csv
import io
import unicodedata
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from datetime import datetime

from wallcade.scores.spreadsheets import MAX_CELL_CHARS, Cell, Key, Minute, Row

FORMULA_STARTS = ("=", "+", "-", "@")


class CsvWriter:
    content_type = "text/csv; charset=utf-8"

    def __init__(self, name: str, header: Sequence[str]) -> None:
        self._start = BOM_UTF8 + _lines([header])  # without the BOM, Excel does not read UTF-8

    def add(self, rows: Iterable[Row]) -> bytes:
        start, self._start = self._start, b""
        return start + _lines(rows)

    def finish(self) -> bytes:
        return self._start


def _lines(rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_format_cell, row) for row in rows)
    return text.getvalue().encode()


def _format_cell(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return f"#{cell}" if isinstance(cell, Key) else _as_text(cell)
    if isinstance(cell, datetime):  # in a form that every spreadsheet reads as a time
        precision = "minutes" if isinstance(cell, Minute) else "seconds"
        return f"{cell.date()} {cell.time().isoformat(precision)}"
    return cell


def _as_text(cell: str) -> str:
    """Put a quote before any text that a spreadsheet would run as a formula.

    In some countries, spreadsheets start a new cell after each semicolon, so each part is checked.
    """
    return ";".join(
        "'" * unicodedata.normalize("NFKC", part).lstrip(' "').startswith(FORMULA_STARTS) + part
        for part in cell.split(";")
    )[:MAX_CELL_CHARS]
