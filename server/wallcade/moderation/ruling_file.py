"""Stores the rulings so that damage can never put a removed name back on show.

There are two copies, each with a checksum. If neither can be read, the lost rulings are replaced by
one that hides every chosen name.
"""

from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Raw, Struct

from wallcade.data.folder import DataFolder
from wallcade.data.rows import digest
from wallcade.moderation.messages import Ruling
from wallcade.wall.censor import EVERYONE

FILE_NAMES = ("moderation.json", "moderation-copy.json")
WHAT = "who was removed"


class StoredRulings(Struct, frozen=True):
    revision: int  # tells which copy is newer, if only one was written
    rulings: tuple[Ruling, ...]


class CheckedFile(Struct):
    checksum: str
    content: Raw  # a `StoredRulings`


class LoadedRulings(NamedTuple):
    stored: StoredRulings
    needs_saving: bool  # a copy is missing, damaged or behind


def load(data: DataFolder, now: float) -> LoadedRulings:
    # Count damaged copies too: one is renamed when it is read, and its replacement may never have
    # been written.
    has_existed = any(data.path.glob("moderation*.json"))
    outcome = "Its other copy applies, or if there is none, all chosen names are hidden."
    copies = [data.read(name, _parse, outcome) for name in FILE_NAMES]
    if good := [copy for copy in copies if copy]:
        return LoadedRulings(max(good, key=lambda copy: copy.revision), copies[0] != copies[1])
    if has_existed:
        hide_names = Ruling(1, "hide_names", now, now, EVERYONE, "", ())
        return LoadedRulings(StoredRulings(0, (hide_names,)), needs_saving=True)
    return LoadedRulings(StoredRulings(0, ()), needs_saving=False)


def save(data: DataFolder, stored: StoredRulings) -> None:
    content = msgspec.json.encode(stored)
    for name in FILE_NAMES:
        data.save_json(name, CheckedFile(digest(content.decode()), Raw(content)), WHAT)


def damaged_files(data: DataFolder) -> list[Path]:
    return list(data.path.glob("moderation*.damaged-*.json"))


def _parse(content: bytes) -> StoredRulings:
    text = content.decode("utf-8-sig")
    if text.lstrip().startswith("["):  # the older format, which had no checksum
        return StoredRulings(0, msgspec.json.decode(text, type=tuple[Ruling, ...]))
    file = msgspec.json.decode(text, type=CheckedFile)
    compact = msgspec.json.format(bytes(file.content), indent=-1)  # undoes any reformatting
    if digest(compact.decode()) != file.checksum:
        raise ValueError("its checksum is wrong")
    return msgspec.json.decode(compact, type=StoredRulings)
