"""Reads a TOML config into typed structs, and explains what is wrong with one."""

import os
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from wallcade_shared.mistakes import Mistake, suggest
from wallcade_shared.wanted import one_of, wanted

MAX_CONFIG_BYTES = 1_000_000

NUMBER_TYPES = (inspect.IntType, inspect.FloatType)

T = TypeVar("T")

# Translates msgspec's error messages into words for someone who writes a config.
PLAIN_WORDS = {
    " | null`": "`",
    "`int`": "a whole number",
    "`float`": "a number",
    "`str`": "text in quotes",
    "`bool`": "true or false",
    "`array`": "a [list]",
    "`object`": "a table",
    "Invalid enum value": "there is no choice",
    "Object missing required field": "add the missing key",
    "Expected": "expected",
}


class Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of a config. A ValueError from `__post_init__` reaches the user as a Mistake."""


class BadKey(ValueError):
    """Raised by `__post_init__` to name the key at fault. `on_page` is as in Mistake."""

    def __init__(self, key: str, reason: str, on_page: str = "") -> None:
        super().__init__(reason)
        self.key = key
        self.on_page = f"{on_page or reason}."


def read_text(path: Path, max_bytes: int) -> str:
    """The text of a user's file, without the byte order mark that Notepad may add."""
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
        if len(content) > max_bytes:
            raise Mistake(f"{path}: the file is larger than the limit of {max_bytes / 1e6:g} MB.")
        return content.decode("utf-8-sig")
    except OSError as error:
        mend = "Check the path."
        if os.path.isfile(f"{path}.txt"):  # noqa: PTH113 (it never raises)
            mend = f"Rename {path.name}.txt: an editor has added .txt, which Windows hides."
        raise Mistake(f"{path}: {error.strerror}. {mend}") from error
    except UnicodeDecodeError as error:
        raise Mistake(
            f"{path}: the file is not UTF-8 text. Save it with the encoding UTF-8."
        ) from error


def refuse_strays(table: dict[str, Any], path: Path, keys: set[str], command: str) -> None:
    """Refuse a config with any of these keys, which belong to the other `command`."""
    if strays := table.keys() & keys:
        raise Mistake(
            f"{path}: `{min(strays)}` belongs in the config of `{command}`. "
            "The server and the node each have a file of their own: check --config."
        )


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, MAX_CONFIG_BYTES)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise Mistake(f"{path}: {error}.{_syntax_mend(text, str(error))}") from error
    except RecursionError as error:
        raise Mistake(f"{path}: lists or tables are nested too deeply.") from error


def convert(
    table: object, kind: type[T], path: Path | None, key: str = "", strict: bool = True
) -> T:
    """Type-check the `table` found at `key` of the file `path`. Paths are relative to the file.

    Without a `path`, the table is a request's, and a Mistake is worded for a page.
    Unless `strict`, a number may be given as text, as in a query.
    """

    def resolve(wanted: type, value: object) -> Path:
        if path is None or wanted is not Path or not isinstance(value, str) or "\0" in value:
            raise TypeError("expected a path in quotes")
        return path.parent / os.path.expanduser(value)  # noqa: PTH111 (it never raises)

    try:
        return msgspec.convert(table, kind, strict=strict, dec_hook=resolve)
    except msgspec.ValidationError as error:
        problem, _, at = str(error).partition(" - at `$")
        at = at.rstrip("`")
        where = f"{key}{at}".lstrip(".")
        root = inspect.type_info(kind)
        if path is None:
            inner, reason = _for_page(problem, error.__cause__, root, at)
            raise Mistake(reason, field=f"{where}.{inner}".strip(".")) from error
        raise Mistake(_explain(problem, root, at), field=where, path=path) from error


def _for_page(
    problem: str, cause: BaseException | None, root: inspect.Type, at: str
) -> tuple[str, str]:
    """Return the key below `at` that is at fault (if any), and a sentence for a page."""
    expected = list(types_at(root, at))
    if isinstance(cause, BadKey):
        return cause.key, cause.on_page
    if isinstance(cause, ValueError):
        return "", f"{problem.rstrip('.')}."
    if unknown := re.search(r"unknown field `(.*)`", problem, re.DOTALL):
        return unknown[1], f"unknown key. {suggest(unknown[1], _fields(expected))}"
    if missing := re.search(r"missing required field `(.*)`", problem):
        return missing[1], "this must be given."
    table, _, key = at.rpartition(".")
    structs = [kind for kind in types_at(root, table) if isinstance(kind, inspect.StructType)]
    if tags := [struct.tag for struct in structs if struct.tag_field == key]:
        return "", f"give {one_of(tags)}."
    return "", wanted(expected)


def _syntax_mend(text: str, error: str) -> str:
    lines = text.split("\n")
    at = re.search(r"at line (\d+)", error)
    written = lines[int(at[1]) - 1 if at else -1]
    line, _, more = written.strip().partition("\r")
    if more:
        mend = "Save it with LF or CRLF at the ends of lines."
    elif odd := re.search(r"[^\S \t\r]|[\u200b\ufeff]", written.partition("#")[0]):
        mend = f"Column {odd.end()} has an invisible character, as from a web page. Retype it."
    elif line.startswith("```"):
        mend = "Take out the lines of ```, which are no part of a config."
    elif re.search("[\u2018\u2019\u201c\u201d]", line):
        mend = 'Use straight quotes, as in key = "text".'
    elif "\\" in line:
        mend = "Write a path with / or in 'single quotes'."
    elif "overwrite" in error or "twice" in error:
        mend = "Give each key and table once."
    else:
        mend = 'Write key = 1.5, key = true, key = [1, 2] or key = "text".'
    line = re.sub(r"://.*@", "://...@", line)  # a password must not reach the log
    return f"\n    {line[:200]}\n{mend}"


def _explain(problem: str, root: inspect.Type, at: str) -> str:
    expected = list(types_at(root, at))
    if unknown := re.search(r"unknown field `(.*)`", problem, re.DOTALL):
        return f"unknown key `{unknown[1]}`. {_key_mend(unknown[1], expected, root)}"
    if re.match(r"Expected `(int|float)` [<>]", problem):
        return wanted([kind for kind in expected if isinstance(kind, NUMBER_TYPES)])
    mend = ""
    if wrong := re.search(r"enum value '?(.*?)'?$", problem):
        literals = [kind for kind in expected if isinstance(kind, inspect.LiteralType)]
        mend = " " + suggest(wrong[1], [str(value) for kind in literals for value in kind.values])
    for jargon, plain in PLAIN_WORDS.items():
        problem = problem.replace(jargon, plain)
    return problem.rstrip(".") + "." + mend


def _key_mend(key: str, expected: list[inspect.Type], root: inspect.Type) -> str:
    if key == "size":
        return "Give `width` and `height`, as whole numbers."
    if key in _fields([root]):
        return "Move it above the first [table]."
    for table, kind in _fields([root]).items():
        if key in _fields(list(types_at(kind, ""))):
            return f"Move it under [{table}]."
        if key in _fields(list(types_at(kind, "[0]"))):
            return f"Move it under [[{table}]]."
    return suggest(key, _fields(expected))


def _fields(kinds: list[inspect.Type]) -> dict[str, inspect.Type]:
    structs = [kind for kind in kinds if isinstance(kind, inspect.StructType)]
    return {field.encode_name: field.type for struct in structs for field in struct.fields}


def types_at(kind: inspect.Type, at: str) -> Iterator[inspect.Type]:
    """The types allowed at a msgspec path, such as `.wall.blocked[0]`, below `kind`."""
    if isinstance(kind, inspect.UnionType):
        for member in kind.types:
            yield from types_at(member, at)
    elif isinstance(kind, inspect.Metadata):
        yield from types_at(kind.type, at)
    elif not (step := re.match(r"\.(\w+)|\[.*?\]", at)):
        yield kind
    elif isinstance(kind, inspect.CollectionType):
        yield from types_at(kind.item_type, at[step.end() :])
    elif isinstance(kind, inspect.TupleType):
        if (index := step[0][1:-1]).isdecimal() and int(index) < len(kind.item_types):
            yield from types_at(kind.item_types[int(index)], at[step.end() :])
    elif isinstance(kind, inspect.DictType):
        yield from types_at(kind.value_type, at[step.end() :])
    elif field := _fields([kind]).get(step[1]):
        yield from types_at(field, at[step.end() :])
