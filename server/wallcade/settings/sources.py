"""Reads the settings that an owner gives at the start: wall.toml, and flags that override it."""

import re
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from msgspec.structs import replace

from wallcade.settings.model import (
    MAX_TICK_MS,
    MIN_TICK_MS,
    PAGE_ONLY_KEYS,
    TABLES,
    Settings,
    is_game_file,
)
from wallcade_shared import config
from wallcade_shared.hosts import without_page
from wallcade_shared.keys import key_variable
from wallcade_shared.mistakes import Mistake
from wallcade_shared.sizes import parse_size

MAX_URL_CHARS = 500
NODE_KEYS = {"output", "rings", "server", "station", "volume"}


class Given(NamedTuple):
    settings: Settings
    locked: dict[str, str]  # why each key, such as "wall.width", cannot be changed


def load(path: Path | None, size: str | None = None, **flags: Any) -> Settings:
    """The settings of the file, if any, overridden by each flag that is not None."""
    return read(path, size, **flags).settings


def read(path: Path | None, size: str | None = None, **flags: Any) -> Given:
    flags = {key: flag for key, flag in flags.items() if flag is not None}
    table = _table(path) if path else {}
    settings = config.convert(table, Settings, path)
    in_file = [*table.keys() - TABLES, *(f"{t}.{key}" for t in TABLES for key in table.get(t, ()))]
    locked = dict.fromkeys(in_file, _locked_by_file(path.name if path else ""))
    locked |= {key: locked_by_flag(key.replace("_", "-")) for key in flags}
    if "game" in locked:
        locked.setdefault("playlist", f"only one game is played: {locked['game']}")
    if path and settings.game:
        settings = replace(settings, game=_beside(path, settings.game))
    if path and settings.playlist:
        settings = replace(settings, playlist=[_beside(path, game) for game in settings.playlist])
    settings = replace(settings, **flags)
    if size is not None:
        width, height = parse_size(size)
        settings = replace(settings, wall=replace(settings.wall, width=width, height=height))
        locked |= dict.fromkeys(("wall.width", "wall.height"), locked_by_flag("size"))
    if not MIN_TICK_MS <= settings.tick_ms <= MAX_TICK_MS:
        raise Mistake(f"--tick-ms: give a number from {MIN_TICK_MS} to {MAX_TICK_MS}.")
    if settings.public_url is not None:
        where = "--public-url" if "public_url" in flags else f"{path}: public_url"
        settings = replace(settings, public_url=base_url(settings.public_url, where))
    if settings.relay_players and not settings.redis:
        where = "--relay-players" if "relay_players" in flags else f"{path}: `relay_players`"
        raise Mistake(f"{where} needs --redis, over which the relays carry the players.")
    if (settings.cert is None) != (settings.key is None):
        flagged = flags.get("cert") or flags.get("key")
        pair = "--cert and --key" if flagged else f"{path}: `cert` and `key`"
        raise Mistake(
            f"{pair} go together: give both files for HTTPS, or neither. "
            f"The operator's key is set by {key_variable('operator')}."
        )
    try:
        settings.check()
        settings.wall.check()
    except Mistake as bad:
        if bad.field in flags:
            raise Mistake(bad.reason, field=f"--{bad.field}") from None
        raise Mistake(bad.reason, field=bad.field, path=path) from None
    return Given(settings, locked)


def locked_by_flag(name: str) -> str:
    return (
        f"the server was started with the flag --{name}, which sets this. "
        "To change it here, restart the server without that flag."
    )


def _locked_by_file(name: str) -> str:
    return (
        f"the server's file {name} sets this. "
        "To change it here, take it out of that file and restart the server."
    )


def _table(path: Path) -> dict[str, Any]:
    table = config.read_toml(path)
    config.refuse_strays(table, path, NODE_KEYS, "wallcade-node run")
    if strays := table.keys() & PAGE_ONLY_KEYS:
        raise Mistake(
            "this is set on the operator's page. Take it out.", field=min(strays), path=path
        )
    return table


def _beside(config_path: Path, game: str) -> str:
    return str(config_path.parent / game) if is_game_file(game) else game


def base_url(url: str, where: str) -> str:
    url = without_page(url.strip())
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or len(url) > MAX_URL_CHARS or re.search(r"[\s?#]", url):
        reason = f"`{url}` is not a web address. Write it like http://10.0.0.5:8080."
        raise Mistake(reason, field=where)
    return url
