"""Writes the settings of a running server as a wall.toml."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from wallcade.settings.live import as_table
from wallcade.settings.model import PAGE_ONLY_KEYS, Settings, is_game_file

HEADING = """\
# For `wallcade serve --config wall.toml`. The data folder, ports, keys and the Wi-Fi are left out,
# as are the MQTT broker and the camera view's corners, which belong to a photo in the data folder.
"""
LEFT_OUT = {*PAGE_ONLY_KEYS, "wifi", "ar"}


def as_toml(settings: Settings) -> str:
    """Write only what differs from the defaults, since a key in the file is locked on the page."""
    changed = _differing(as_table(settings), as_table(Settings()))
    kept = {key: value for key, value in changed.items() if key not in LEFT_OUT}
    return HEADING + tomlkit.dumps(kept | _games(settings))


def _games(settings: Settings) -> dict[str, Any]:
    """Return the keys that name games, with absolute paths so that the file can go anywhere."""

    def anywhere(game: str) -> str:
        return str(Path(game).absolute()) if is_game_file(game) else game

    keys = {
        "games": settings.games and str(settings.games.absolute()),
        "game": settings.game and anywhere(settings.game),
        "playlist": [anywhere(game) for game in settings.playlist or ()],
    }
    return {key: value for key, value in keys.items() if value}


def _differing(table: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: _differing(value, defaults[key]) if isinstance(defaults[key], dict) else value
        for key, value in table.items()
        if value != defaults[key]
    }
