"""Packs the data folder into a zip while the wall runs, and unpacks one."""

import io
import os
import shutil
import sqlite3
import stat
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path, PurePosixPath
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from wallcade.data import database, folder, recovery, replacement
from wallcade.data.files import cause_of
from wallcade_shared.mistakes import Mistake

CHUNK_BYTES = 256_000
MAX_FILES = 200_000
SECRETS_FILE = "secrets.json"  # holds the secret settings, which are left out of backups
WALL_MARKER_FILES = {database.FILE_NAME, "operator.key", "node.key"}
# These files belong to one copy of the database. SQLite would wrongly apply them to a restored one.
DATABASE_PARTS = {recovery.SNAPSHOT_NAME} | {
    name + ending
    for name in (database.FILE_NAME, recovery.SNAPSHOT_NAME)
    for ending in database.COMPANIONS
}
JUNK_NAMES = {"__MACOSX", "Thumbs.db", "desktop.ini", "lost+found"}  # left by other programs
ADVICE = "Give the zip that the operator's page or /api/backup made."


class Chunks:
    """A write-only, unseekable file that collects its bytes until `take` is called."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: bytes, /) -> int:
        self._parts.append(bytes(data))
        return len(data)

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass

    def take(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


def pack(data_dir: Path, overrides: Mapping[Path, bytes | BinaryIO | None]) -> Iterator[bytes]:
    """Yield a zip of the data folder in chunks, so that it needs no room on the disk.

    `overrides` gives content to use in place of files on the disk. None leaves a file out.
    """
    chunks = Chunks()
    on_disk = {path: path for path in data_dir.rglob("*") if path.is_file()}
    with ZipFile(chunks, "w") as archive:
        for path, source in sorted({**on_disk, **overrides}.items()):
            name = PurePosixPath(*path.relative_to(data_dir).parts)
            if source is None or _is_left_out(name):
                continue
            info = ZipInfo(str(name), max(time.localtime()[:6], (1980, 1, 1, 0, 0, 0)))
            info.compress_type = ZIP_DEFLATED
            # An old replay may be deleted at any time, to make room for a new one.
            with (
                suppress(FileNotFoundError),
                _opened(source) as file,
                archive.open(info, "w", force_zip64=True) as packed,
            ):
                while content := file.read(CHUNK_BYTES):
                    packed.write(content)
                    yield chunks.take()
    yield chunks.take()


def restore(file: Path, data_dir: Path, force: bool) -> tuple[int, Path | None]:
    """Unpack a backup. Return its number of files, and the folder that has the replaced files.

    Nothing in the folder is touched until the whole zip has been unpacked and found sound.
    """
    try:
        with ZipFile(file) as archive:
            members = _members(archive, file)
            data_dir.mkdir(parents=True, exist_ok=True)
            with folder.lock(data_dir), replacement.staging(data_dir) as staging:
                old = _to_replace(data_dir, file, {name.parts[0] for name in members}, force)
                if sum(i.file_size for i in members.values()) > shutil.disk_usage(data_dir).free:
                    raise Mistake(f"{file} needs more room than {data_dir} has. Free some space.")
                for name, info in members.items():
                    _unpack(archive, info, staging / name)
                _check_scores(staging / database.FILE_NAME, file)
                return len(members), replacement.commit(data_dir, old)
    except (BadZipFile, zlib.error, EOFError, ValueError) as error:
        raise Mistake(
            f"{file} is not a zip, or is damaged or cut short ({error}). {ADVICE}"
        ) from None
    except RuntimeError as error:
        raise Mistake(f"{file} has a password, or is packed in an unknown way. {ADVICE}") from error
    except OSError as error:
        raise Mistake(f"cannot restore: {error.filename or file}: {cause_of(error)}.") from error


def _opened(source: Path | bytes | BinaryIO) -> AbstractContextManager[BinaryIO]:
    if isinstance(source, Path):
        return source.open("rb")
    return io.BytesIO(source) if isinstance(source, bytes) else nullcontext(source)


def _is_left_out(name: PurePosixPath) -> bool:
    """Whether a backup omits this file. Hidden files include drafts, the lock and old restores."""
    if str(name) == "sign-in.salt":  # an old salt would make a used link work again
        return True
    if str(name).startswith(Path(SECRETS_FILE).stem):  # this also matches damaged copies
        return True
    return str(name) in DATABASE_PARTS or any(p[0] == "." or p in JUNK_NAMES for p in name.parts)


def _to_replace(data_dir: Path, file: Path, new: set[str], force: bool) -> list[str]:
    """List the files to move aside. That is all of the old wall, so two walls are never mixed."""
    staying = (folder.LOCK_FILE, replacement.WORK, replacement.ASIDE, *JUNK_NAMES)
    there = {path.name for path in data_dir.iterdir() if not path.name.startswith(staying)}
    if not (clashes := sorted(there & (new | WALL_MARKER_FILES | DATABASE_PARTS))):
        return []
    if not force:
        raise Mistake(
            f"{data_dir} already has {', '.join(clashes)}. Give another --data-dir, "
            "or stop the server and add --force to replace them."
        )
    return [name for name in there if name in new or data_dir.resolve() / name != file.resolve()]


def _members(archive: ZipFile, file: Path) -> dict[PurePosixPath, ZipInfo]:
    """Return the files to unpack, by their paths in the data folder."""
    if len(archive.infolist()) > MAX_FILES:
        raise Mistake(f"{file} has over {MAX_FILES:,} files. {ADVICE}")
    members = {}
    for info in archive.infolist():
        spelled = info.filename.replace("\\", "/")
        name = PurePosixPath(spelled)
        leads_out = name.is_absolute() or ".." in name.parts or ":" in spelled
        if leads_out or stat.S_ISLNK(info.external_attr >> 16):
            raise Mistake(f"{file} has {info.filename!r}, which leads out of the folder. {ADVICE}")
        if name.parts and not spelled.endswith("/") and not _is_left_out(name):
            members[name] = info
    folders = (name.parent for name in members if name.name in WALL_MARKER_FILES)
    root = min(folders, key=lambda each: len(each.parts), default=None)
    if root is None:
        raise Mistake(f"{file} is not a backup of a wall: it has no scores.db. {ADVICE}")
    return {n.relative_to(root): info for n, info in members.items() if n.is_relative_to(root)}


def _unpack(archive: ZipFile, info: ZipInfo, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)  # some of the files are keys
    with archive.open(info) as packed, path.open("wb") as unpacked:
        shutil.copyfileobj(packed, unpacked)
        unpacked.flush()
        os.fsync(unpacked.fileno())


def _check_scores(path: Path, file: Path) -> None:
    """Refuse a database that cannot be opened. The server repairs damage to single rows later."""
    try:
        with database.reading(path, migrated=False):
            pass
    except database.TooNew:
        raise Mistake(f"{file} is from a newer Wallcade. Upgrade to restore it.") from None
    except (database.Damaged, sqlite3.Error) as error:
        raise Mistake(f"{file} has a damaged scores.db ({error}). {ADVICE}") from None
