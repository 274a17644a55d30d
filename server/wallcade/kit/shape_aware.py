"""Tells whether a game takes care of the wall's shape itself, by looking at its compiled code."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from weakref import WeakKeyDictionary

from wallcade.kit.game import Game, has_class_hook

SHAPE_NAMES = {"blocked", "wall_shape"}
KIT_FOLDER = Path(__file__).parent
DEFINITIONS = (type, FunctionType, ModuleType)

_verdicts: WeakKeyDictionary[type[Game], bool] = WeakKeyDictionary()


def is_shape_aware(game: type[Game]) -> bool:
    """Whether it defines `check_shape`, or its own code uses `blocked` or `wall_shape`.

    A game's own code is its class, and everything that the class refers to in or below the folder
    of its file.
    """
    if game not in _verdicts:
        _verdicts[game] = has_class_hook(game, "check_shape") or _uses_shape_names(game)
    return _verdicts[game]


def _uses_shape_names(game: type[Game]) -> bool:
    classes = [base for base in game.__mro__ if base not in Game.__mro__]
    methods = [member for base in classes for member in vars(base).values()]
    files = [_file_of(each) for each in (*classes, *methods) if isinstance(each, DEFINITIONS)]
    folders = {file.parent for file in files if file}
    unread: list[object] = [*classes]
    read: dict[int, object] = {}  # keeps each object alive, so that its id cannot be reused
    while unread:
        if id(thing := unread.pop()) in read:
            continue
        read[id(thing)] = thing
        if isinstance(thing, DEFINITIONS) and thing not in classes:
            file = _file_of(thing)
            if not file or file.is_relative_to(KIT_FOLDER) or folders.isdisjoint(file.parents):
                unread.append(vars(thing).get("__wrapped__"))  # a library's decorator
                continue
        if isinstance(thing, FunctionType) and not SHAPE_NAMES.isdisjoint(_names(thing.__code__)):
            return True
        unread += _references(thing)
    return False


def _file_of(thing: type | FunctionType | ModuleType) -> Path | None:
    if isinstance(thing, FunctionType):
        return Path(thing.__code__.co_filename)
    module = thing if isinstance(thing, ModuleType) else sys.modules.get(thing.__module__)
    file = vars(module).get("__file__") if module else None
    return Path(file) if file else None


def _names(code: CodeType) -> Iterator[str]:
    """The attributes and globals that some code uses, and the strings it may give to `getattr`."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
        elif isinstance(constant, str) and "getattr" in code.co_names:
            yield constant


def _references(thing: object) -> Iterator[object]:
    """Yield the objects that may be called through this one."""
    match thing:
        case FunctionType():
            for name in _names(thing.__code__):  # a name may be that of a module imported inside it
                yield thing.__globals__.get(name, sys.modules.get(name))
            for cell in thing.__closure__ or ():
                with suppress(ValueError):  # it has no value yet
                    yield cell.cell_contents
        case type():
            yield from (*thing.__bases__, *vars(thing).values())
        case ModuleType():
            yield from (value for name, value in vars(thing).items() if not name.startswith("__"))
        case property():
            yield thing.fget
        case cached_property() | partial():
            yield thing.func
        case dict():
            yield from filter(callable, thing.values())
        case list() | tuple():
            yield from filter(callable, thing)
        case _ if callable(thing) or isinstance(thing, classmethod):
            yield from (type(thing), getattr(thing, "__wrapped__", None))
        case _:
            yield type(thing)
