"""Reads the rows under a header from a CSV file or a spreadsheet, as people really save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time
from itertools import islice
from typing import NamedTuple

from wallcade_shared.mistakes import Mistake

WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how xlsx and ods begin, and xls
SEPARATORS = ",;\t|"
NO_SEPARATOR = "\x1f"  # for a plain list, whose entries may have commas in them
HEADER_ROWS = 30  # a title and notes may come first
HOW_TO_SHRINK = "Copy only the table's cells into a new file, and save that as xlsx or CSV."
INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u00ad\u200b\ufeff]")

Cells = list[str]
Row = dict[str, str]


class Header(NamedTuple):
    """A row that may be the header."""

    number: int  # from 1, as a spreadsheet counts. It is 0 for a list that has no header.
    cells: Cells
    places: dict[str, list[int]]  # of the cells that name each column
    exact: int = 0  # how many of those have no note after the name

    @property
    def merit(self) -> tuple[int, int, int]:
        return len(self.places), self.exact, len(self.cells)


def read_rows(
    content: bytes, required: Sequence[str], optional: Sequence[str]
) -> Iterator[tuple[int, Row]]:
    """Each row that is not empty, with its number. Raises Mistake."""
    columns = [*required, *optional]
    is_workbook = content.startswith(WORKBOOK_MARKS)
    header, rows = (_workbook if is_workbook else _csv)(content, columns)
    _check_header(header, required, columns)
    for number, cells in islice(enumerate(rows, 1), header.number, None):
        cells = [*map(_clean, cells)]
        if not is_workbook and any(cells[len(header.cells) :]):
            raise Mistake(
                f"row {number} has more cells than the header. "
                "Put double quotes around a cell that has the separator in it."
            )
        cells += [""] * (len(header.cells) - len(cells))
        row = dict.fromkeys(columns, "") | {name: cells[at] for name, [at] in header.places.items()}
        if any(row.values()) and cells != header.cells:
            yield number, row


def _workbook(content: bytes, columns: Sequence[str]) -> tuple[Header, Iterable[Cells]]:
    """Return the header and rows of the first visible sheet that has the most of the columns."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
        tops = [sheet.to_python(skip_empty_area=False, nrows=HEADER_ROWS) for sheet in sheets]
        headers = [_find_header(map(_texts, top), columns) for top in tops]
        header, sheet = max(zip(headers, sheets, strict=True), key=lambda pair: len(pair[0].places))
        return header, map(_texts, sheet.to_python(skip_empty_area=False))
    except (CalamineError, ValueError):
        raise Mistake(
            "this spreadsheet cannot be read: it is damaged, has a password, or has cells very "
            f"far apart. {HOW_TO_SHRINK}"
        ) from None


def _texts(values: Iterable[object]) -> Cells:
    return [*map(_text, values)]


def _text(value: object) -> str:
    """A cell as it was most likely typed."""
    match value:
        case float():
            return f"{value:.15g}"
        case datetime() if value.time() == time():
            return str(value.date())
        case time() if not value.second:
            return f"{value.hour}:{value.minute:02}"
    return str(value)


def _csv(content: bytes, columns: Sequence[str]) -> tuple[Header, Iterable[Cells]]:
    """Return the header and rows of a CSV file, split by the separator with the best header."""
    import chardet

    usual = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
    encoding = chardet.detect(content, encoding_era=usual, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        raise Mistake("this is neither text nor a spreadsheet. Save it as xlsx or CSV.")
    text = content.decode(encoding, "replace")
    headers = {
        separator: _find_header(_split(text, separator, strict=False), columns)
        for separator in NO_SEPARATOR + SEPARATORS
    }
    separator = max(headers, key=lambda separator: headers[separator].merit)
    return headers[separator], _split(text, separator, strict=True)


def _split(text: str, separator: str, strict: bool) -> Iterator[Cells]:
    lines = io.StringIO(text, newline=None)
    number = 0
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
            number += 1
            yield cells
    except csv.Error:
        if strict:
            raise Mistake(
                f"row {number + 1} has a cell that begins with a double quote and does not end "
                'with one. Put the whole cell in quotes, and write those inside it twice: "".'
            ) from None


def _find_header(rows: Iterable[Cells], columns: Sequence[str]) -> Header:
    """The row that names the most columns. A list with one column needs none."""
    top = [[*map(_clean, cells)] for cells in islice(rows, HEADER_ROWS)]
    headers = [_as_header(number, cells, columns) for number, cells in enumerate(top, 1)]
    # A single cell that only begins with a column's name is a title or an entry.
    found = [each for each in headers if each.exact or len(each.places) > 1]
    if found:
        return max(found, key=lambda header: header.merit[:2])
    if len(columns) == 1 and not any(any(cells[1:]) for cells in top):
        return Header(0, [""], {columns[0]: [0]})
    return Header(0, [], {})


def _as_header(number: int, cells: Cells, columns: Sequence[str]) -> Header:
    """A cell that is just a column's name counts before one that goes on with a note."""
    exact: dict[str, list[int]] = {}
    noted: dict[str, list[int]] = {}
    longest_first = sorted(columns, key=len, reverse=True)
    for at, cell in enumerate(map(_words, cells)):
        for found, matches in (exact, _is_name), (noted, _is_name_and_note):
            if name := next((name for name in longest_first if matches(cell, name)), None):
                found.setdefault(name, []).append(at)
                break
    return Header(number, cells, noted | exact, len(exact))


def _is_name(cell: str, name: str) -> bool:
    """The column `wrong 1` may be called Wrong1 or Wrong answer 1, and `word` may be Words."""
    return bool(re.fullmatch(r"(?: \w+)? ?".join(_words(name).split()) + "s?", cell))


def _is_name_and_note(cell: str, name: str) -> bool:
    """Answer (one word) is the column `answer`, but Answer 5 is not."""
    return bool(re.match(" ?".join(_words(name).split()) + r"s?\b(?! \d\b)", cell))


def _check_header(header: Header, required: Sequence[str], columns: Sequence[str]) -> None:
    if missing := [name for name in required if name not in header.places]:
        where = f"row {header.number} looks like the header, but" if header.number else "the table"
        raise Mistake(
            f"{where} has no column called “{missing[0]}”. "
            f"Begin with a row that names the columns, which may be: {', '.join(columns)}."
        )
    for name, places in header.places.items():
        if len(places) > 1:
            first, second = (header.cells[at][:40] for at in places[:2])
            raise Mistake(
                f"row {header.number}: both “{first}” and “{second}” could be the column "
                f"“{name}”. Rename them. The columns may be: {', '.join(columns)}."
            )


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def _clean(cell: str) -> str:
    if cell.isascii() and cell.isprintable():
        return cell.strip()
    return unicodedata.normalize("NFC", INVISIBLE.sub("", cell)).replace("\u00a0", " ").strip()
