"""Finds the rows in a damaged SQLite file, by reading its pages one by one.

SQLite refuses the whole file if its header or schema is damaged, and stops at the first bad page of
a table. Here, damage costs only the rows that it touches. The layout is that of
https://www.sqlite.org/fileformat.html.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

PAGE_SIZES = {2**power: 2**power for power in range(9, 16)} | {1: 65536}  # by the header's code
USUAL_PAGE_BYTES = 4096
HEADER_BYTES = 8  # of a page of rows
TABLE_LEAF = 13  # the first byte of a page that holds rows
INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}  # by serial type, as are the next three
CONSTANTS = {0: None, 8: 0, 9: 1}
FLOAT = 7
FIRST_STRING = 12

Value = int | float | str | None
Row = tuple[int, list[Value]]  # its rowid, and its columns


def rows_in(path: Path) -> Iterator[Row]:
    """The rows of every table, in no order. Those longer than a page are left out."""
    with path.open("rb") as file:
        header = file.read(100)
        size = PAGE_SIZES.get(int.from_bytes(header[16:18]), USUAL_PAGE_BYTES)
        free = _free_pages(file, size, int.from_bytes(header[32:36]))
        for number in range(2, path.stat().st_size // size + 2):  # page 1 holds the schema
            if number not in free:
                yield from _rows_on(_page(file, size, number))


def _page(file: BinaryIO, size: int, number: int) -> bytes:
    try:
        file.seek((number - 1) * size)
        return file.read(size)
    except OSError:  # a bad sector
        return b""


def _free_pages(file: BinaryIO, size: int, trunk: int) -> set[int]:
    """Pages that are out of use. They may still hold rows that were deleted."""
    free: set[int] = set()
    with suppress(struct.error):
        while trunk and trunk not in free:
            page = _page(file, size, trunk)
            following, count = struct.unpack_from(">II", page)
            free |= {trunk, *struct.unpack_from(f">{count}I", page, 8)}
            trunk = following
    return free


def _rows_on(page: bytes) -> Iterator[Row]:
    if len(page) < HEADER_BYTES:
        return
    count, lowest = struct.unpack_from(">HH", page, 3)
    pointers = struct.unpack_from(f">{(len(page) - HEADER_BYTES) // 2}H", page, HEADER_BYTES)
    if lowest in pointers:  # the lowest cell is in use, whatever a damaged count says
        count = max(count, pointers.index(lowest) + 1)
    for pointer in pointers[:count]:
        try:
            yield _row(page, pointer)
        except (IndexError, ValueError, struct.error):
            if page[0] != TABLE_LEAF:  # asked only now, as that byte may be the damaged one
                return


def _row(page: bytes, at: int) -> Row:
    length, at = _varint(page, at)
    rowid, start = _varint(page, at)
    header_length, at = _varint(page, start)
    header_end = position = start + header_length
    end = start + length
    values = []
    while at < header_end <= end:
        kind, at = _varint(page, at)
        value, position = _value(page, position, kind)
        values.append(value)
    if not values or position != end or end > len(page):
        raise ValueError("its columns do not add up to its length")
    return rowid, values


def _value(page: bytes, at: int, kind: int) -> tuple[Value, int]:
    if kind >= FIRST_STRING:  # a blob too, which is one bit away from a text
        end = at + (kind - FIRST_STRING) // 2
        return page[at:end].decode(errors="replace"), end
    if kind in INTEGER_BYTES:
        end = at + INTEGER_BYTES[kind]
        return int.from_bytes(page[at:end], signed=True), end
    if kind == FLOAT:
        return struct.unpack_from(">d", page, at)[0], at + 8
    if kind in CONSTANTS:
        return CONSTANTS[kind], at
    raise ValueError("no such serial type")


def _varint(page: bytes, start: int) -> tuple[int, int]:
    """A number of up to 56 bits, and where it ends."""
    number = 0
    for at in range(start, start + 8):
        number = number << 7 | page[at] & 0x7F
        if page[at] < 0x80:
            return number, at + 1
    raise ValueError("the number is too long")
