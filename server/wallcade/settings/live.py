"""The settings of a running server, and the one way to change them."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from wallcade.data.folder import DataFolder
from wallcade.settings import stored
from wallcade.settings.model import (
    CHANGEABLE,
    FILE_ONLY_KEYS,
    SECRET_KEYS,
    TABLES,
    Settings,
    is_game_file,
)
from wallcade.settings.sources import Given, base_url
from wallcade.settings.stored import Choices
from wallcade_shared import config
from wallcade_shared.mistakes import Mistake, suggest

MESSAGE_KEYS = {"message", "message_once"}

log = logging.getLogger(__name__)


class LiveSettings:
    """Holds the current settings, and stores the owner's choices so that they survive a restart.

    A key that the file or a flag sets overrides a stored choice, and cannot be changed. `locked`
    gives the reason for each such key, by a dotted name such as "wall.width". If a stored choice
    cannot be used, it stays on the disk and `ignored` gives the reason. Each function in
    `followers` is called with the settings after every change.
    """

    def __init__(self, given: Given, data: DataFolder) -> None:
        self.current = self.given = given.settings
        self.locked = given.locked
        self.ignored: dict[str, str] = {}
        self.followers: list[Callable[[Settings], None]] = []
        # Further checks for a change, by top-level key. Each raises Mistake to refuse it.
        self.checks: dict[str, Callable[[Settings], object]] = {}
        self._data = data
        self._choices = stored.read(data)
        for key in self._choices.keys() & CHANGEABLE:  # other keys come from a later release
            try:
                self.current = self.preview(self._unlocked(key, self._choices[key]))
            except Mistake as mistake:
                self.ignore([key], str(mistake))
        self.standing_message = self.current.message

    def preview(self, changes: Choices) -> Settings:
        """The settings as they would be after these changes. Raises Mistake."""
        for key in dotted(changes):
            self._check_changeable(key)
        tables = {key: _plain(self.current, key) for key in changes.keys() & TABLES}
        typed = config.convert(_merged(tables, changes), Settings, None)
        changed = {key: getattr(typed, key) for key in changes}
        if "ar" in changed:
            changed["ar"] = replace(typed.ar, target=self.current.ar.target)
        if typed.public_url is not None:
            changed["public_url"] = base_url(typed.public_url, "public_url")
        for key, names in (("game", [typed.game or ""]), ("playlist", typed.playlist or [])):
            if any(map(is_game_file, names)):
                raise Mistake(
                    "give a game's name. Only wall.toml or a flag can name a file.", field=key
                )
        settings = replace(self.current, **changed)
        settings.check()
        for key in changes.keys() & self.checks:
            self.checks[key](settings)
        return settings

    def change(self, changes: Choices) -> None:
        """Make all of these changes, or raise Mistake and make none.

        A message that is to run once is not stored. The standing message returns after it.
        """
        if self.current.message_once and self.current.message:  # one is running once
            if "message" in changes:
                changes = {"message_once": False, **changes}
            elif changes.get("message_once") is False:
                changes = {"message": self.standing_message, **changes}
        changed = self.preview(changes)
        if "wall.blocked" in dotted(changes):
            changed.wall.check()
        if changed.wifi and changed.wifi != self.current.wifi:
            changed.wifi.check()
        lasting = {
            k: v for k, v in changes.items() if not (changed.message_once and k in MESSAGE_KEYS)
        }
        if lasting:
            # An ignored table is replaced whole, since its other keys are not in effect.
            replaced = self.ignored.keys() & lasting.keys()
            kept = {key: value for key, value in self._choices.items() if key not in replaced}
            choices = _merged(kept, lasting)
            stored.write(self._data, choices, changed=lasting.keys())
            self._choices = choices
        self.standing_message = lasting.get("message", self.standing_message)
        self.ignored = {key: why for key, why in self.ignored.items() if key not in changes}
        self._put_in_effect(changed)

    def check_unchanged(self, was: Choices) -> None:
        """Raise Mistake if any of these settings has changed since the caller read it."""
        read = config.convert(was, Settings, None)
        for key in was:
            if key in SECRET_KEYS:
                raise Mistake(
                    "this is a secret, so it cannot be compared. Leave it out of `was`.", field=key
                )
            if _plain(read, key) != _plain(self.current, key):
                reason = "someone else has just changed this, so nothing was saved. Try again."
                raise Mistake(reason, field=key, code="not_now")

    def without_stored(self, keys: Iterable[str]) -> Settings:
        """The settings as they would be if the owner had not chosen these."""
        return replace(self.current, **{key: getattr(self.given, key) for key in keys})

    def ignore(self, keys: Collection[str], reason: str) -> None:
        """Ignore these stored choices for this run. Call it before the wall has started."""
        self._put_in_effect(self.without_stored(keys))
        for key in keys:
            self.ignored[key] = text = (
                f"The stored setting `{key}` cannot be used, so the default applies until it is "
                f"changed or the server restarts: {reason.rstrip('.')}."
            )
            log.warning("%s", text)

    def _put_in_effect(self, settings: Settings) -> None:
        self.current = settings
        for follow in self.followers:
            follow(settings)

    def _check_changeable(self, key: str) -> None:
        table, _, inner = key.partition(".")
        if reason := self.locked.get(key):
            raise Mistake(reason, field=key, code="locked")
        if key in FILE_ONLY_KEYS:
            raise Mistake(
                "this cannot be changed while the server runs. Set it in wall.toml.", field=key
            )
        if inner and table in TABLES:
            if inner not in (known := TABLES[table].__struct_fields__):
                raise Mistake(f"unknown key. {suggest(inner, known)}", field=key)
        elif key not in CHANGEABLE:
            raise Mistake(f"unknown key. {suggest(key, CHANGEABLE)}", field=key)

    def _unlocked(self, key: str, value: object) -> Choices:
        """Return the part of a stored choice that no flag or file overrides."""
        if key in TABLES and isinstance(value, dict):
            return {key: {k: v for k, v in value.items() if f"{key}.{k}" not in self.locked}}
        return {} if self.locked.keys() & dotted({key: value}) else {key: value}


def as_table(settings: Settings) -> dict[str, Any]:
    """Return the settings, nested as in wall.toml, without secrets and file-only keys."""
    settings = replace(settings, wall=settings.wall.fitted())
    return {key: _plain(settings, key) for key in CHANGEABLE if key not in SECRET_KEYS}


def dotted(choices: Choices) -> Iterator[str]:
    """The keys that these would change, such as "wall.width"."""
    for key, value in choices.items():
        if key in TABLES and isinstance(value, dict):
            yield from (f"{key}.{inner}" for inner in value)
        elif key == "wifi" and value is None:
            yield from ("wifi.name", "wifi.password")
        else:
            yield key


def _plain(settings: Settings, key: str) -> Any:
    if key == "ar":
        return {"corners": to_builtins(settings.ar.corners)}
    return to_builtins(getattr(settings, key))


def _merged(choices: Choices, changes: Choices) -> dict[str, Any]:
    """Apply changes to choices. Tables are merged key by key."""
    merged = dict(choices)
    for key, value in changes.items():
        both = key in TABLES and isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = merged[key] | value if both else value
    return merged
