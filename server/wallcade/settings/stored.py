"""The owner's choices as they are kept in `operator.json`: one object, nested as in wall.toml."""

from collections.abc import Mapping
from typing import Any

from wallcade.data.folder import DataFolder

FILE_NAME = "operator.json"

Choices = Mapping[str, Any]  # some of the settings


def read(data: DataFolder) -> dict[str, Any]:
    choices = data.read_json(FILE_NAME, dict[str, Any], "The default settings apply.") or {}
    if choices.get("message_once") is True:  # released files kept a message that was to run once
        choices.pop("message", None)
        del choices["message_once"]
    return choices


def write(data: DataFolder, choices: Choices) -> None:
    data.save_json(FILE_NAME, choices, "the operator's settings")
