"""Packs a game into a zip with every file that it uses, and installs such a zip.

Installing runs none of the game's code, because it is often done with more rights than the wall
has.
"""

import ast
import io
import os
import re
import shutil
import stat
import zlib
from collections.abc import Iterator
from glob import escape
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import msgspec
from msgspec import Struct

import wallcade
from wallcade.data.files import cause_of
from wallcade.kit import assets
from wallcade.kit.round import Round
from wallcade.kit.wall import Wall
from wallcade.runner import catalog, loading
from wallcade.runner.catalog import MANIFEST, NOT_GAMES, Source
from wallcade.runner.sound_library import CONTENT_TYPES, SoundLibrary
from wallcade_shared.mistakes import Mistake, suggest

SUFFIX = ".wallcade"
FORMAT = 1
MAX_FILES = 2000
MAX_BYTES = 100_000_000  # unpacked
MAX_CODE_BYTES = 1_000_000  # in one file, since it is parsed
NAME = re.compile(r"\w[\w -]{0,63}")
# A file with one of these suffixes is packed if the code mentions its name.
DATA_SUFFIXES = {*CONTENT_TYPES, ".png", ".gif", ".jpg", ".jpeg", ".webp", ".bmp"}
DATA_SUFFIXES |= {".csv", ".tsv", ".xlsx", ".ods", ".txt", ".json"}
USUAL_SIDE = 32


class Manifest(Struct):
    format: int
    name: str  # its code starts at NAME.py


def pack(source: Source) -> tuple[bytes, list[str]]:
    """Return the pack, and the names of the files in it. Raises Mistake if the game cannot load."""
    if not source.is_file:
        raise Mistake(
            f"{source.name} is part of a Python package, which is installed with pip. "
            "Give the FILE.py of a game of your own."
        )
    _check_name(source.name)
    folder, content = Path(source.origin).parent, io.BytesIO()
    files = {os.path.relpath(file, folder): file for file in _files_of(source)}
    if outside := [name for name in files if name.startswith("..")]:
        raise Mistake(f"{outside[0]} is outside the game's folder. Move it beside {source.origin}.")
    with ZipFile(content, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(MANIFEST, msgspec.json.encode(Manifest(FORMAT, source.name)))
        for name, file in sorted(files.items()):
            archive.write(file, name)
        _check_members(archive)
    return content.getvalue(), sorted(files)


def install(file: Path, data_dir: Path) -> tuple[str, bool]:
    """Install a pack. Return the game's name, and whether it replaced an earlier version.

    If this raises Mistake, nothing has changed.
    """
    try:
        with ZipFile(file) as archive:
            name = _check(archive, data_dir)
            return name, _unpack(archive, catalog.packs_folder(data_dir) / name)
    except Mistake as mistake:
        raise Mistake(f"{file}: {mistake}") from None
    except (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, MemoryError):
        raise Mistake(
            f"{file} is not a packed game, or is damaged or cut short. `wallcade pack` makes one."
        ) from None
    except OSError as error:
        raise Mistake(f"cannot install: {error.filename or file}: {cause_of(error)}.") from error


def uninstall(name: str, data_dir: Path) -> None:
    """Remove a game. Its scores, options and saved data are kept, in case it is reinstalled."""
    installed = catalog.packs(data_dir)
    if name not in installed:
        raise Mistake(f"no game `{name}` was installed in {data_dir}. {suggest(name, installed)}")
    folder = Path(installed[name].origin).parent
    try:
        with TemporaryDirectory(dir=folder.parent, prefix=".") as aside:
            folder.rename(Path(aside, "old"))
    except OSError as error:
        raise Mistake(f"cannot uninstall: {folder}: {cause_of(error)}.") from error


def _files_of(source: Source) -> set[Path]:
    """Find the files that a game opens as it loads and sets up, and those that its code names."""
    width, height = (max(side, USUAL_SIDE) for side in loading.game_class(source).min_size)
    wall = Wall(width, height)
    try:
        Round(loading.load(source, wall, SoundLibrary()).kind, wall, dt=1 / 60, seed=0)
    except Mistake as mistake:
        if mistake.code != "too_large":  # a game for rings alone can be packed all the same
            raise
    code = [file for file in loading.code_files(source) if file.is_file()]
    files, asked_for = set(code), assets.asked_for()
    for file in code:
        files.update(asked_for.get(file.resolve(), ()))
        for pattern in _file_patterns(ast.parse(file.read_bytes())):
            files.update(file.parent.glob(pattern))
    return {file for file in files if file.is_file()}


def _file_patterns(node: ast.AST) -> Iterator[str]:
    """Yield the strings that look like a data file's name, with * for an f-string's fields."""
    if isinstance(node, ast.Constant | ast.JoinedStr):
        parts = node.values if isinstance(node, ast.JoinedStr) else [node]
        texts = (escape(str(p.value)) if isinstance(p, ast.Constant) else "*" for p in parts)
        path = PurePosixPath(pattern := re.sub(r"\*+", "*", "".join(texts)))
        is_name = len(pattern) < 200 and pattern.isprintable() and not path.is_absolute()
        if is_name and path.suffix.lower() in DATA_SUFFIXES:
            yield pattern
    else:
        for child in ast.iter_child_nodes(node):
            yield from _file_patterns(child)


def _check(archive: ZipFile, data_dir: Path) -> str:
    """Return the game's name. Raises Mistake unless the pack is intact and can be played here."""
    _check_members(archive)
    if MANIFEST not in archive.namelist() or archive.testzip():
        raise BadZipFile
    manifest = msgspec.json.decode(archive.read(MANIFEST), type=Manifest)
    if manifest.format > FORMAT:
        raise Mistake("it was packed by a newer Wallcade. Upgrade to install it.")
    _check_name(name := manifest.name)
    if name.lower() in catalog.installed():
        raise Mistake(f"this Wallcade has a game called {name} already. Rename the game's file.")
    code = [file for file in archive.namelist() if file.endswith(".py")]
    if f"{name}.py" not in code:
        raise Mistake(f"it lacks {name}.py.")
    own_modules = {re.split(r"[/.]", file)[0] for file in code}
    others = [Path(s.origin).parent for s in catalog.packs(data_dir).values() if s.name != name]
    for file in code:
        _check_code(file, archive.read(file), own_modules)
        for other in others:
            if (other / file).is_file():  # the games share one process, so the modules would clash
                raise Mistake(f"the game {other.name} has another {file}. Rename one of the two.")
    return name


def _check_name(name: str) -> None:
    if not NAME.fullmatch(name) or name.startswith(NOT_GAMES):
        raise Mistake(
            f"{name[:80]!r} cannot be a game's name. Use up to 64 letters, digits, - and _, "
            "and begin neither with _ nor with test_."
        )


def _check_members(archive: ZipFile) -> None:
    members = archive.infolist()
    if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_BYTES:
        raise Mistake(f"a pack may hold at most {MAX_FILES:,} files and {MAX_BYTES / 1e6:g} MB.")
    if len({member.filename.casefold() for member in members}) < len(members):
        raise Mistake("it has two files with the same name.")
    for member in members:
        name = member.filename
        if not _is_plain_file(member):
            raise Mistake(f"{name[:80]!r} is not a plain file inside the game's folder.")
        if (name.endswith(".py") or name == MANIFEST) and member.file_size > MAX_CODE_BYTES:
            raise Mistake(f"{name} has more than {MAX_CODE_BYTES / 1e6:g} MB of code.")


def _is_plain_file(member: ZipInfo) -> bool:
    """Whether a member is an ordinary file inside the folder.

    Compiled code is refused, because Python would run it in place of the source that one can read.
    """
    name = member.filename
    parts = name.removesuffix("/").split("/")
    stays_inside = not {"", ".", ".."} & {*parts} and not {"\\", ":"} & {*name}
    return (
        stays_inside
        and name.isprintable()
        and not stat.S_ISLNK(member.external_attr >> 16)
        and member.compress_type in (ZIP_STORED, ZIP_DEFLATED)  # which unpack in bounded memory
        and not name.endswith((".pyc", ".pyd", ".so"))
    )


def _check_code(file: str, content: bytes, own_modules: set[str]) -> None:
    """Check that a file parses, and that its top-level imports are available here."""
    try:
        statements = ast.parse(content).body
    except SyntaxError as error:
        raise Mistake(f"{file}, line {error.lineno}: {error.msg}.") from None
    modules = []
    for node in statements:
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module == "wallcade":
            if new := [a.name for a in node.names if a.name not in ("*", *dir(wallcade))]:
                raise Mistake(f"{file} uses `{new[0]}`, which this Wallcade lacks. Upgrade it.")
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules.append(node.module)
    for module in sorted({name.partition(".")[0] for name in modules} - own_modules):
        if find_spec(module) is None:
            raise Mistake(f"{file} needs the Python package `{module}`. Install that first.")


def _unpack(archive: ZipFile, folder: Path) -> bool:
    """Unpack atomically, so a wall never sees half a game. Return whether one was replaced."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent, prefix=".") as work:
        new, old = Path(work, "new"), Path(work, "old")
        for member in archive.infolist():
            if not member.is_dir():
                (path := new / member.filename).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as packed, path.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
                    unpacked.flush()
                    os.fsync(unpacked.fileno())
        if replaces := (folder / MANIFEST).exists():
            folder.rename(old)
        new.rename(folder)
    return replaces
