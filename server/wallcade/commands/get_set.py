"""`wallcade get` and `wallcade set`: the owner's API from a shell."""

import json
import sys
import time
import tomllib
from contextlib import suppress
from http.client import HTTPResponse
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

from msgspec import inspect
from typer import Argument, Option

from wallcade.commands import options
from wallcade.commands.owner_client import OwnerClient
from wallcade.data.files import cause_of
from wallcade.settings.model import Settings
from wallcade_shared import config
from wallcade_shared.mistakes import Mistake, suggest

SWITCHES = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
WRITE_METHODS = ("POST", "PUT", "PATCH")
PAIR_ADVICE = "write KEY=VALUE with no spaces, like brightness=0.5."

Server = Annotated[str, Option(metavar="URL", help="The address of the running wall.")]


def get(
    words: Annotated[
        list[str] | None,
        Argument(
            metavar="[KEY]",
            help="A setting or a part of the status, such as wall.width or problems. It can also "
            "be a route of the API, followed by any query parameters.",
        ),
    ] = None,
    server: Server = options.DEFAULT_SERVER,
    data_dir: options.DataDir = None,
) -> None:
    """Print a running wall's settings, status or scores.

    With no KEY, it prints all of the settings as JSON. For example:

    \b
      wallcade get wall.width
      wallcade get problems
      wallcade get rounds name=sam
      wallcade get backup > backup.zip
    """
    client = OwnerClient(server, data_dir)
    key, *query = words or [""]
    value: Any = client.table("settings")
    parts = key.split(".") if key else []
    if parts and parts[0] not in value:
        status = client.table("status")
        value = {**value, **status, "status": status}
    is_route = query or (parts and parts[0] not in value)
    if is_route and (query or "/" in key or "GET" in client.methods(_route(key))):
        parameters = urlencode([_split(pair) for pair in query], errors="replace")
        route = f"{_route(key)}?{parameters}" if query else _route(key)
        _print_answer(client, client.open("GET", route))
        return
    for part in parts:
        if isinstance(value, dict) and part in value:
            value = value[part]
        elif value is not None:  # an unset table prints null, as wifi.name does with no Wi-Fi
            known = value if isinstance(value, dict) else ()
            raise Mistake(f"there is no key `{key}`. {suggest(part, known) if known else ''}")
    _print(value)


def set_(
    words: Annotated[
        list[str],
        Argument(
            metavar="KEY=VALUE...",
            help="The settings to change. To send a command instead, give a route of the API, "
            "followed by its fields.",
        ),
    ],
    delete: Annotated[
        bool, Option("--delete", help="Delete what the route names, such as moderation/3.")
    ] = False,
    file: Annotated[
        Path | None, Option("--file", metavar="FILE", help="Upload this file to the route.")
    ] = None,
    server: Server = options.DEFAULT_SERVER,
    data_dir: options.DataDir = None,
) -> None:
    """Change a running wall's settings, or send it a command.

    If any of the settings is refused, none of them changes. `time=now` sets the wall's clock from
    this machine's. For example:

    \b
      wallcade set brightness=0.5 wall.width=64
      wallcade set moderation do=remove visitor=KEY
      wallcade set games/quiz/options/questions --file questions.csv
      wallcade set moderation/3 --delete
    """
    first, *pairs = words
    is_route = "=" not in first.partition("?")[0]
    if (delete or file) and (pairs or not is_route or (delete and file)):
        raise Mistake("--delete and --file each take one route, and nothing more.")
    client = OwnerClient(server, data_dir)
    if words == ["time=now"]:
        client.open("PUT", "time", _as_json({"time": time.time()})).close()
    elif not is_route:
        body = _as_json(parse_pairs(words))
        client.table("settings")  # gives a clear error if another program has the address
        client.open("PATCH", "settings", body).close()
    elif delete:
        _print_answer(client, client.open("DELETE", _route(first)))
    else:
        allowed = client.methods(_route(first))
        if (method := next((each for each in WRITE_METHODS if each in allowed), None)) is None:
            raise Mistake(f"`{first}` is not a route that can be set. For a setting, {PAIR_ADVICE}")
        body = _read(file) if file else _as_json(parse_pairs(pairs, _body_types()))
        _print_answer(client, client.open(method, _route(first), body))


def parse_pairs(pairs: list[str], models: tuple[type, ...] = (Settings,)) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for key, text in map(_split, pairs):
        table, dot, inner = key.partition(".")
        if dot and isinstance(changes.setdefault(table, {}), dict):
            changes[table][inner] = _value(key, text, models)
        else:
            changes[key] = _value(key, text, models)
    return changes


def _body_types() -> tuple[type, ...]:
    """They tell which fields of a request are text, even if a value looks like a number."""
    from wallcade.moderation.messages import Delete, Remove, Unname
    from wallcade.owner.messages import Change
    from wallcade.slides.messages import NewSlide

    return Remove, Unname, Delete, Change, NewSlide, Settings


def _split(pair: str) -> tuple[str, str]:
    key, equals, text = pair.partition("=")
    if not (equals and key.strip()):
        raise Mistake(f"`{pair}`: {PAIR_ADVICE}")
    return key.strip(), text


def _value(key: str, text: str, models: tuple[type, ...]) -> object:
    """Parse a value according to its key's type, so that a password of digits stays text."""
    kinds = {
        type(kind)
        for model in inspect.multi_type_info(models)
        for kind in config.types_at(model, f".{key}")
    }
    written = _literal(text)
    if inspect.NoneType in kinds and text.strip() in ("", "null"):
        return None
    if inspect.StrType in kinds:
        return written if isinstance(written, str) else text
    if inspect.BoolType in kinds:
        return SWITCHES.get(text.strip().lower(), written)
    if kinds & {inspect.ListType, inspect.VarTupleType} and not isinstance(written, list):
        return [item.strip() for item in text.split(",") if item.strip()]
    return written


def _literal(text: str) -> object:
    """Parse the text as a JSON or TOML value. If it is neither, return the text itself."""
    with suppress(ValueError, RecursionError):
        return json.loads(text, parse_constant=str)
    with suppress(ValueError, RecursionError):
        return tomllib.loads(f"value = {text}")["value"]
    return text


def _route(word: str) -> str:
    return word.removeprefix("/").removeprefix("api/")


def _as_json(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields, default=str).encode()


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise Mistake(f"--file: cannot read {file}: {cause_of(error)}. Check the path.") from None


def _print(value: object) -> None:
    print(value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False))


def _print_answer(client: OwnerClient, response: HTTPResponse) -> None:
    """Print a JSON response with indentation, and copy any other response unchanged."""
    kind = response.headers.get_content_type()
    if kind == "application/json":
        if (value := json.loads(b"".join(client.read(response)))) != {}:
            _print(value)
    elif sys.stdout.isatty() and not kind.startswith("text/"):
        raise Mistake(f"this is a file ({kind}). Add `> FILE` to save it.")
    else:
        sys.stdout.buffer.writelines(client.read(response))
