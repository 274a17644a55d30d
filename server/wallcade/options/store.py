"""Stores the options that the owner has set, even for games that are not loaded now."""

from collections.abc import Mapping

import msgspec
from msgspec import Raw

from wallcade.data.folder import DataFolder
from wallcade.kit.options import OptionInfo, Values
from wallcade.kit.sheets import Row
from wallcade_shared.mistakes import Mistake

FILE_NAME = "options.json"


class OptionStore:
    """Manages `options.json`, which holds each value under its game's name and its own."""

    def __init__(self, data: DataFolder) -> None:
        self._data = data
        outcome = "Games start with their own options and tables."
        stored = data.read_json(FILE_NAME, dict[str, dict[str, Raw]], outcome) or {}
        self._by_game: dict[str, Values] = {
            game: {key: bytes(value) for key, value in values.items()}
            for game, values in stored.items()
        }

    def fitting(self, game: str, infos: Mapping[str, OptionInfo]) -> tuple[Values, list[str]]:
        """Return the stored values that are still valid, and the keys of those that are not."""
        values, invalid_keys = {}, []
        for key, stored in self._by_game.get(game, {}).items():
            try:
                if key in infos:
                    values[key] = _fit(infos[key], stored)
            except (Mistake, ValueError):
                invalid_keys.append(key)
        return values, invalid_keys

    def change(self, game: str, changes: Mapping[str, bytes | None]) -> None:
        """Store changes, where None restores the default. On a Mistake, nothing has changed."""
        merged = {**self._by_game.get(game, {}), **changes}
        by_game = self._by_game | {game: {key: value for key, value in merged.items() if value}}
        content = {
            name: {key: Raw(value) for key, value in values.items()}
            for name, values in by_game.items()
            if values
        }
        self._data.save_json(FILE_NAME, content, "the games' options")
        self._by_game = by_game


def rows_of(table: bytes) -> list[Row]:
    return msgspec.json.decode(table, type=list[Row])


def _fit(info: OptionInfo, stored: bytes) -> bytes:
    if info.kind != "table":
        return msgspec.json.encode(info.fit(msgspec.json.decode(stored)))
    rows, required = rows_of(stored), set(info.columns)
    if not (rows and all(required <= row.keys() for row in rows)):
        raise Mistake("the table lacks a column.")
    return stored
