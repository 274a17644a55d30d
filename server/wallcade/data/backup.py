"""Packs the data folder into a zip while the wall runs, and unpacks one."""

import shutil
import sqlite3
import stat
import tempfile
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from itertools import count
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from wallcade.data import score_file
from wallcade.data.files import cause_of
from wallcade_shared.mistakes import Mistake

CHUNK_BYTES = 256_000
MAX_FILES = 200_000
OURS = {score_file.FILE_NAME, "operator.json", "operator.key", "node.key"}  # one marks a backup
JOURNALS = {score_file.FILE_NAME + ending for ending in score_file.COMPANIONS}
RULINGS = {"moderation.json", "moderation-copy.json"}
LITTER = {"__MACOSX", "Thumbs.db", "desktop.ini"}  # of a zip that was unpacked and packed again
HOW = "Give the zip that the operator's page or /api/backup made."


class Chunks:
    """A file that cannot seek, from which what has been written can be taken."""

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


def pack(data_dir: Path, newer: Mapping[Path, bytes]) -> Iterator[bytes]:
    """The zip, in pieces, so that it needs no room on the disk. `newer` stands in for files."""
    chunks = Chunks()
    on_disk = (path for path in data_dir.rglob("*") if path.is_file())
    with ZipFile(chunks, "w") as archive:
        for path in sorted({*on_disk, *(path for path in newer if path.is_relative_to(data_dir))}):
            name = PurePosixPath(*path.relative_to(data_dir).parts)
            if _is_left_out(name):
                continue
            info = ZipInfo(str(name), max(time.localtime()[:6], (1980, 1, 1, 0, 0, 0)))
            info.compress_type = ZIP_DEFLATED
            if path in newer:
                archive.writestr(info, newer[path])
                continue
            # An old replay may make way for a new one at any time.
            with (
                suppress(FileNotFoundError),
                path.open("rb") as file,
                archive.open(info, "w", force_zip64=True) as packed,
            ):
                while content := file.read(CHUNK_BYTES):
                    packed.write(content)
                    yield chunks.take()
    yield chunks.take()


def restore(file: Path, data_dir: Path, force: bool) -> tuple[int, Path | None]:
    """Unpack a backup. Gives how many files it had, and where those that it replaced are kept.

    Nothing in the folder is touched until the whole zip has been unpacked and found sound.
    """
    try:
        with ZipFile(file) as archive:
            members = _members(archive, file)
            tops = {name.parts[0] for name in members}
            clashes = sorted(top for top in tops if (data_dir / top).exists())
            if clashes and not force:
                raise Mistake(
                    f"{data_dir} already has {', '.join(clashes)}. Give another --data-dir, "
                    "or stop the server and add --force to replace them."
                )
            data_dir.mkdir(parents=True, exist_ok=True)
            if sum(info.file_size for info in members.values()) > shutil.disk_usage(data_dir).free:
                raise Mistake(f"{file} needs more room than {data_dir} has. Free some.")
            with tempfile.TemporaryDirectory(dir=data_dir, prefix=".restoring-") as staging:
                for name, info in members.items():
                    _unpack(archive, info, Path(staging, name))
                _check_scores(Path(staging, score_file.FILE_NAME), file)
                # A journal of the old scores would be played back into the new ones.
                aside = _set_aside(
                    data_dir, tops | JOURNALS | (RULINGS if force else set())
                )
                for top in tops:
                    Path(staging, top).rename(data_dir / top)
        return len(members), aside
    except (BadZipFile, zlib.error, EOFError, ValueError) as error:
        raise Mistake(f"{file} is not a zip, or is damaged or cut short ({error}). {HOW}") from None
    except RuntimeError as error:
        raise Mistake(f"{file} has a password, or is packed in an unknown way. {HOW}") from error
    except OSError as error:
        raise Mistake(f"cannot restore: {error.filename or file}: {cause_of(error)}.") from error


def _is_left_out(name: PurePosixPath) -> bool:
    """Drafts are hidden, as is what a restore has replaced."""
    if str(name) == "sign-in.salt":  # an old one would make a used link work again
        return True
    return str(name) in JOURNALS or any(part[0] == "." or part in LITTER for part in name.parts)


def _members(archive: ZipFile, file: Path) -> dict[PurePosixPath, ZipInfo]:
    """The files to unpack, by their paths in the data folder."""
    if len(archive.infolist()) > MAX_FILES:
        raise Mistake(f"{file} has over {MAX_FILES:,} files. {HOW}")
    members = {}
    for info in archive.infolist():
        spelled = info.filename.replace("\\", "/")
        name = PurePosixPath(spelled)
        leads_out = name.is_absolute() or ".." in name.parts or ":" in spelled
        if leads_out or stat.S_ISLNK(info.external_attr >> 16):
            raise Mistake(f"{file} has {info.filename!r}, which leads out of the folder. {HOW}")
        if name.parts and not spelled.endswith("/") and not _is_left_out(name):
            members[name] = info
    folders = (name.parent for name in members if name.name in OURS)
    root = min(folders, key=lambda folder: len(folder.parts), default=None)
    if root is None:
        raise Mistake(f"{file} is not a backup of a wall: it has no scores.db. {HOW}")
    return {n.relative_to(root): info for n, info in members.items() if n.is_relative_to(root)}


def _unpack(archive: ZipFile, info: ZipInfo, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)  # some are keys
    with archive.open(info) as packed, path.open("wb") as unpacked:
        shutil.copyfileobj(packed, unpacked)


def _check_scores(path: Path, file: Path) -> None:
    if not path.exists():
        return
    try:
        with closing(sqlite3.connect(path)) as database:
            score_file.check_version(database)
    except score_file.TooNew:
        raise Mistake(f"{file} is from a newer Wallcade. Upgrade to restore it.") from None
    except (score_file.Damaged, sqlite3.DatabaseError) as error:
        raise Mistake(f"{file} has a damaged scores.db ({error}). {HOW}") from None


def _set_aside(data_dir: Path, names: set[str]) -> Path | None:
    if not (there := [name for name in names if (data_dir / name).exists()]):
        return None
    aside = next(p for n in count(1) if not (p := data_dir / f".before-restore-{n}").exists())
    aside.mkdir()
    for name in there:
        (data_dir / name).rename(aside / name)
    return aside
