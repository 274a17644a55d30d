"""Writes a table as an Excel workbook, in which text is text and numbers and times are numbers.

XlsxWriter and openpyxl hold a whole sheet in memory or in a temporary file before they produce any
output. This module writes the few parts that a plain table needs straight into a zip while it is
being sent.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from html import escape
from io import TextIOWrapper
from zipfile import ZIP_DEFLATED, ZipFile

from wallcade.data.backup import Chunks
from wallcade.scores.spreadsheets import MAX_CELL_CHARS, Cell, Row

MAX_ROWS = 1_048_576  # Excel's limit, after which the table goes on in another sheet
DAY_ZERO, DAY = datetime(1899, 12, 30), timedelta(days=1)
# A character that XML cannot hold is escaped like _x0007_. Text that already looks like such an
# escape has its underscore escaped.
UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{SCHEMAS}/spreadsheetml/2006/main"
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml"
SHEET_START = f"""<worksheet xmlns="{MAIN}"><sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" state="frozen"/></sheetView></sheetViews>
<sheetFormatPr defaultColWidth="20" defaultRowHeight="15"/><sheetData>"""
# Style 1 is a time. Style 2 is text, which stays text even when someone edits the cell.
STYLES = f"""<styleSheet xmlns="{MAIN}">
<numFmts><numFmt numFmtId="164" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>
<fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>
<fills><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills>
<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>
<cellXfs><xf/><xf numFmtId="164" applyNumberFormat="1"/><xf quotePrefix="1"/></cellXfs>
<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"""


class XlsxWriter:
    content_type = f"{TYPES}.sheet"

    def __init__(self, name: str, header: Sequence[str]) -> None:
        self._name = name
        self._header = header
        self._chunks = Chunks()
        self._zip = ZipFile(self._chunks, "w", ZIP_DEFLATED)
        self._sheets = 0
        self._begin_sheet()

    def add(self, rows: Iterable[Row]) -> bytes:
        for row in rows:
            if self._rows == MAX_ROWS:
                self._end_sheet()
                self._begin_sheet()
            self._write(row)
        return self._chunks.take()

    def finish(self) -> bytes:
        self._end_sheet()
        for path, content in _other_parts(self._name, range(1, self._sheets + 1)).items():
            self._zip.writestr(path, content)
        self._zip.close()
        return self._chunks.take()

    def _begin_sheet(self) -> None:
        self._sheets, self._rows = self._sheets + 1, 0
        part = self._zip.open(f"xl/worksheets/sheet{self._sheets}.xml", "w")
        self._sheet = TextIOWrapper(part, encoding="utf-8", newline="")
        self._sheet.write(SHEET_START)
        self._write(self._header)

    def _write(self, row: Row) -> None:
        self._rows += 1
        self._sheet.write(f'<row r="{self._rows}">{"".join(map(_cell, row))}</row>')

    def _end_sheet(self) -> None:
        self._sheet.write("</sheetData></worksheet>")
        self._sheet.close()


def _cell(value: Cell) -> str:
    if isinstance(value, str):
        text = UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", value[:MAX_CELL_CHARS])
        return f'<c s="2" t="inlineStr"><is><t xml:space="preserve">{escape(text)}</t></is></c>'
    if isinstance(value, datetime):
        days = (value.replace(microsecond=0, tzinfo=None) - DAY_ZERO) / DAY
        return f'<c s="1"><v>{days}</v></c>'
    return "<c/>" if value is None else f"<c><v>{value}</v></c>"


def _other_parts(name: str, numbers: range) -> dict[str, str]:
    """Return the workbook's index and style files, by their paths in the zip."""
    parts = {f"worksheets/sheet{n}.xml": "worksheet" for n in numbers} | {"styles.xml": "styles"}
    sheets = "".join(f'<sheet name="{name} {n}" sheetId="{n}" r:id="rId{n}"/>' for n in numbers)
    types = "".join(
        f'<Override PartName="/xl/{path}" ContentType="{TYPES}.{kind}+xml"/>'
        for path, kind in (parts | {"workbook.xml": "sheet.main"}).items()
    )
    return {
        "xl/styles.xml": STYLES,
        "xl/workbook.xml": f"""<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}">
            <bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>""",
        "xl/_rels/workbook.xml.rels": _relations(parts),
        "_rels/.rels": _relations({"xl/workbook.xml": "officeDocument"}),
        "[Content_Types].xml": f"""<Types xmlns="{SCHEMAS}/package/2006/content-types">
            <Default Extension="rels"
            ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
            {types}</Types>""",
    }


def _relations(kinds: dict[str, str]) -> str:
    each = "".join(
        f'<Relationship Id="rId{n}" Type="{RELATIONS}/{kind}" Target="{path}"/>'
        for n, (path, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{each}</Relationships>'
