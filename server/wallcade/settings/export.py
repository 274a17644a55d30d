"""Writes the settings of a running server as a wall.toml."""

from collections.abc import Mapping
from typing import Any

import tomlkit

from wallcade.settings.live import as_table
from wallcade.settings.model import PAGE_ONLY_KEYS, Settings

HEADING = """\
# For `wallcade serve --config wall.toml`. Paths, ports, keys and the Wi-Fi are left out,
# and so are the camera view's corners, which belong to a photo in the data folder.
"""
LEFT_OUT = {*PAGE_ONLY_KEYS, "wifi", "ar"}


def as_toml(settings: Settings) -> str:
    """Only what differs from the defaults, since a key in the file is locked on the page."""
    changed = _differing(as_table(settings), as_table(Settings()))
    return HEADING + tomlkit.dumps({k: v for k, v in changed.items() if k not in LEFT_OUT})


def _differing(table: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: _differing(value, defaults[key]) if isinstance(defaults[key], dict) else value
        for key, value in table.items()
        if value != defaults[key]
    }
