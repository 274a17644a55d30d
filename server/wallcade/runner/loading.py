"""Runs a game's file, and checks what it declares. The server does this only in its child."""

import ast
import inspect
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from importlib.metadata import EntryPoint
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from wallcade.arcade.loaded_game import LoadedGame
from wallcade.kit.assets import asset
from wallcade.kit.controls import describe
from wallcade.kit.game import Game, count_seats, declared
from wallcade.kit.play_area import play_area, why_unplayable
from wallcade.kit.saved import Saved
from wallcade.kit.teams import Teams
from wallcade.kit.wall import Wall
from wallcade.languages import phrasebook
from wallcade.runner.catalog import ENTRY_POINTS, Source
from wallcade.runner.sound_library import SoundLibrary, sound_files
from wallcade_shared.mistakes import Mistake

MAX_SEATS = 10_000
ATTRIBUTES: dict[str, tuple[type | tuple[type, ...], str]] = {
    "title": (str, '"My game"'),
    "min_players": (int, "2"),
    "min_size": ((tuple, list), "(16, 8)"),
    "controls": (Mapping, '{"jump": Button("Jump")}'),
    "sounds": (Mapping, '{"pop": "pop.wav"}'),
}

_folders: list[Path] = []  # the games' folders, in the order in which imports search them


def load(source: Source, wall: Wall, sounds: SoundLibrary) -> LoadedGame:
    """Raises Mistake. Its code is "too_large" if the game is sound but does not fit this wall."""
    kind = game_class(source)
    with _as_mistake(source):
        if reason := why_unplayable(kind, wall):
            text = f"The game {source.name} cannot be played on this wall. {reason}"
            raise Mistake(text, code="too_large", on_page=reason)
        seats = count_seats(kind, play_area(kind, wall).shape)
        if not (isinstance(seats, int) and 1 <= seats <= MAX_SEATS):
            raise ValueError(f"a game must have from 1 to {MAX_SEATS:,} seats, not {seats!r}")
        game = LoadedGame.of(source.name, kind, seats, sounds.add(kind))
        return replace(game, translations=_translations(kind))


def _translations(kind: type[Game]) -> phrasebook.Translations:
    """Read the translations beside the game's class, such as race.de.toml for race.py in German."""
    code = inspect.getfile(kind)
    files = {name: asset(code, f"{Path(code).stem}.{name}.toml") for name in phrasebook.TRANSLATED}
    return {name: phrasebook.read(file) for name, file in files.items() if file.exists()}


def game_class(source: Source) -> type[Game]:
    with _as_mistake(source):
        if source.is_file:
            game = _game_in(Path(source.origin))
        else:
            game = EntryPoint(source.name, source.origin, ENTRY_POINTS).load()
        if not (isinstance(game, type) and issubclass(game, Game)):
            raise TypeError(f"{game!r} does not extend wallcade.Game")
        for name, (kind, example) in ATTRIBUTES.items():
            if not isinstance(getattr(game, name), kind):
                raise TypeError(
                    f"`{name}` has the wrong type. Write it like this: {name} = {example}"
                )
        describe(game.controls)
        declared(game, Teams)
        declared(game, Saved)
        sound_files(game)  # so that `--reload` watches them, even if the game is refused
        if game.title:
            return game
        # A subclass, so that other games which extend this one do not inherit the title.
        title = source.name.replace("_", " ").title()
        return type(game.__name__, (game,), {"title": title, "__module__": game.__module__})


def code_files(source: Source) -> list[Path]:
    """Return a game's file and what it imports from its folder, or its package's files."""
    if source.is_file:
        return _with_imports(Path(source.origin))
    with suppress(Exception):  # finding a module imports the packages that it is in
        spec = find_spec(source.origin.partition(":")[0])
        if spec and spec.origin:
            file = Path(spec.origin)
            return list(file.parent.rglob("*.py")) if file.stem == "__init__" else [file]
    return []


@contextmanager
def _as_mistake(source: Source) -> Iterator[None]:
    """Turn whatever the game's code raises into a Mistake that names the file and line."""
    try:
        yield
    except (Mistake, KeyboardInterrupt):
        raise
    except SyntaxError as error:
        if error.filename is None:  # it has null bytes, as UTF-16 does
            raise Mistake(f"{source.origin}: {error.msg}. Save it as UTF-8.") from error
        raise Mistake(f"{error.filename}, line {error.lineno}: {error.msg}.") from error
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if frame.filename == source.origin] or [
            frame for frame in frames if frame.name == "<module>"
        ]
        where = f"{theirs[-1].filename}, line {theirs[-1].lineno}" if theirs else source.origin
        raise Mistake(f"{where}: {type(error).__name__}: {error}") from error


def _with_imports(game: Path) -> list[Path]:
    """Return a game's file and what it would import from beside it, even if that is missing."""
    files = [game]
    for file in files:  # grows as it goes
        with suppress(OSError, SyntaxError, ValueError):
            for name in _imports(file.read_bytes()):
                found = [game.parent / f"{name}.py", *(game.parent / name).rglob("*.py")]
                files += [path for path in found if path not in files]
    return files


@lru_cache
def _imports(source: bytes) -> set[str]:
    """The top-level names that some code imports."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    return {name.partition(".")[0] for name in names} - {"wallcade"}


def _open_folder(game: Path) -> None:
    """Let a game import the files beside it. Raises Mistake if another game's would be used."""
    folder = game.parent.resolve()
    for file in _with_imports(game)[1:]:
        own = file.relative_to(game.parent)
        for other in _folders:
            if other == folder:
                break
            if file.exists() and (other / own).exists():
                raise Mistake(f"{file}: {other / own} would be imported in its place. Rename one.")
    if folder not in _folders:
        _folders.append(folder)
        sys.path.append(str(folder))


def _game_in(path: Path) -> type[Game]:
    try:
        source = path.read_bytes()
    except OSError as error:
        raise Mistake(f"{path}: {error.strerror}. Check the path of the game.") from error
    _open_folder(path)
    # Compiled afresh, as a cached .pyc can hide a quick second save.
    module = ModuleType(f"wallcade_game_{path.stem}".replace(".", "_"))
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(source, path, "exec"), vars(module))
    games = {
        kind
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, Game) and kind.__module__ == module.__name__
    }
    leaves = [game for game in games if not games.intersection(game.__mro__[1:])]
    if len(leaves) != 1:
        found = ", ".join(sorted(game.__name__ for game in leaves)) or "none"
        raise Mistake(f"{path}: define one class that extends wallcade.Game. Found: {found}.")
    return leaves[0]
