"""Finds games, among entry points and files, without running any of their code."""

from collections.abc import Collection
from contextlib import suppress
from importlib.metadata import entry_points
from pathlib import Path

from msgspec import Struct

from wallcade.settings.model import Settings, is_game_file
from wallcade_shared.mistakes import Mistake, suggest

ENTRY_POINTS = "wallcade.games"
OPTIONAL_ENTRY_POINTS = "wallcade.optional_games"  # played only when the owner names them
FIRST_GAME = "snake"  # it has no lobby, so the first visitor plays at once
NOT_GAMES = ("_", ".", "test_", "conftest")  # files with these prefixes are not games
MANIFEST = "wallcade-pack.json"  # marks the folder of a game that `wallcade install` added


class Source(Struct, frozen=True):
    """Where a game comes from."""

    name: str
    origin: str  # a file's path, or an entry point's `module:Class`; empty if it is not installed
    is_file: bool
    optional: bool = False
    installed_at: int = 0  # when a pack was installed, in ns, so each version is a new source


def installed() -> dict[str, Source]:
    points = sorted(entry_points(group=ENTRY_POINTS), key=lambda p: (p.name != FIRST_GAME, p.name))
    optional = sorted(entry_points(group=OPTIONAL_ENTRY_POINTS), key=lambda p: p.name)
    usual = {point.name: Source(point.name, point.value, is_file=False) for point in points}
    return usual | {p.name: Source(p.name, p.value, is_file=False, optional=True) for p in optional}


def from_file(path: Path) -> Source:
    return Source(path.stem, str(path), is_file=True)


def in_folder(folder: Path) -> dict[str, Source]:
    if not folder.is_dir():
        raise Mistake(f"--games: there is no folder {folder}. Check the path.")
    files = (path for path in sorted(folder.glob("*.py")) if not path.name.startswith(NOT_GAMES))
    return {path.stem: from_file(path) for path in files}


def packs_folder(data_dir: Path) -> Path:
    return data_dir / "games"


def packs(data_dir: Path) -> dict[str, Source]:
    """The games that `wallcade install` has added."""
    found = {}
    with suppress(OSError):  # a pack may be being replaced just now
        for manifest in sorted(packs_folder(data_dir).glob(f"[!.]*/{MANIFEST}")):
            name, at = manifest.parent.name, manifest.stat().st_mtime_ns
            found[name] = Source(name, str(manifest.with_name(f"{name}.py")), True, installed_at=at)
    return found


def in_folders(settings: Settings) -> dict[str, Source]:
    """The games that can come and go while a wall runs."""
    return packs(settings.data_dir) | (in_folder(settings.games) if settings.games else {})


def known(settings: Settings) -> dict[str, Source]:
    """Return every game that can be named. A game in a folder overrides a built-in namesake."""
    return installed() | in_folders(settings)


def chosen(settings: Settings, may_be_missing: Collection[str] = ()) -> list[Source]:
    """Return the games that the settings ask for, in order. Raises Mistake for an unknown name.

    A name in `may_be_missing` raises nothing, and gets a source with no origin instead.
    """
    sources = known(settings)
    missing = {name for name in may_be_missing if sources.keys().isdisjoint({name, name.lower()})}
    if settings.game is not None:
        files = [from_file(Path(name)) for name in settings.playlist or () if is_game_file(name)]
        return [find(settings.game, sources | {file.name: file for file in files})]
    playlist: dict[str, Source] = {}
    usual = [name for name, source in sources.items() if not source.optional]
    sources |= {name: Source(name, origin="", is_file=False) for name in missing}
    for source in (find(name, sources) for name in settings.playlist or usual):
        if (first := playlist.setdefault(source.name, source)).origin != source.origin:
            raise Mistake(
                f"playlist: {first.origin} and {source.origin} are both called {source.name}. "
                "Rename a file."
            )
    return list(playlist.values())


def find(name: str, known: dict[str, Source]) -> Source:
    """The game that a user means by a name or by the path of a file."""
    if is_game_file(name):
        return from_file(Path(name))
    if source := known.get(name) or known.get(name.lower()):
        return source
    raise Mistake(
        f"there is no game `{name}`. {suggest(name, known)} A game's file ends in .py.",
        on_page=f"there is no game `{name}`. {suggest(name, known)}",
    )
