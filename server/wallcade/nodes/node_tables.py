"""The [[output]] tables of a node: read from the owner's requests, and written as node.toml."""

import json
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from aiohttp import web

from wallcade.web.api import read_json
from wallcade_shared import config
from wallcade_shared.mistakes import Mistake
from wallcade_shared.node_link import Assign
from wallcade_shared.node_reports import Report
from wallcade_shared.outputs import PATTERNS, OutputTable
from wallcade_shared.wanted import one_of

NO_FILES = "a file cannot be named here, so upload it on the set-up page."
WIRING_KEYS = ("wiring", "start", "panel_size", "panel_wiring", "panel_start", "skip", "holes")

T = TypeVar("T")


async def read(request: web.Request, kind: type[T]) -> T:
    return parse(await read_json(request, dict[str, Any]), kind)


def parse(body: Mapping[str, Any], kind: type[T]) -> T:
    """Parse a body whose `output` is a table or a list of them. A Mistake names the exact key."""
    given = body.get("output")
    listed = enumerate(given) if isinstance(given, list) else ()
    places = {"output": given} | {f"output[{number}]": table for number, table in listed}
    tables = {place: table for place, table in places.items() if isinstance(table, dict)}
    for place, table in tables.items():
        _refuse_files(place, table)
    return config.convert(body, kind, None)


def rewired(output: OutputTable, keys: Mapping[str, Any]) -> OutputTable:
    """Return the output with these keys as its wiring. Its region keeps only its corner."""
    table = {k: v for k, v in msgspec.to_builtins(output).items() if k not in WIRING_KEYS}
    table |= {"rotation": 0, "mirror": False, **keys}  # the quiz saw the LEDs as they hang
    if output.region:
        table["region"] = [*output.region[:2], keys["width"], keys["height"]]
    return config.convert(table, type(output), None, "output")


def as_toml(server: str, assignment: Assign, report: Report | None) -> str:
    """Write a node.toml with which the node would run its assigned outputs by itself."""
    tables = msgspec.to_builtins(assignment.outputs)
    if assignment.side_by_side and report:
        for table, output in zip(tables, report.outputs, strict=False):
            table["region"] = output.region
    top = {"server": server, "sound_card": assignment.sound_card}
    return "\n[[output]]\n".join(map(_toml_lines, [top, *tables]))


def _toml_lines(table: Mapping[str, Any]) -> str:
    """Write a table. These values look the same in JSON and TOML, except for the DEL character."""
    given = {key: value for key, value in table.items() if value is not None}
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in given.items())
    return "".join(lines).replace("\x7f", "\\u007f")


def _refuse_files(place: str, table: Mapping[str, Any]) -> None:
    if isinstance(wiring := table.get("wiring"), str) and wiring not in PATTERNS:
        raise Mistake(f"give {one_of(PATTERNS)}, or upload a wiring file.", field=f"{place}.wiring")
    for key in ("gaps", "model"):
        if table.get(key) is not None:
            raise Mistake(NO_FILES, field=f"{place}.{key}")
