"""The owner's choices as they are kept in `operator.json`: one object, nested as in wall.toml.

Secrets are kept in a file of their own, which backups leave out.
"""

from collections.abc import Collection, Mapping
from typing import Any

from wallcade.data.backup import SECRETS_FILE
from wallcade.data.folder import DataFolder
from wallcade.settings.model import SECRET_KEYS

FILE_NAME = "operator.json"

Choices = Mapping[str, Any]  # some of the settings


def read(data: DataFolder) -> dict[str, Any]:
    choices = data.read_json(FILE_NAME, dict[str, Any], "The default settings apply.") or {}
    if choices.get("message_once") is True:  # older releases stored one-time messages
        choices.pop("message", None)
        del choices["message_once"]
    secrets = data.read_json(SECRETS_FILE, dict[str, Any], "Give the MQTT broker again.")
    return choices | (secrets or {})


def write(data: DataFolder, choices: Choices, changed: Collection[str] = ()) -> None:
    others = {key: value for key, value in choices.items() if key not in SECRET_KEYS}
    data.save_json(FILE_NAME, others, "the operator's settings")
    if not SECRET_KEYS.isdisjoint(changed):
        secrets = {key: choices[key] for key in SECRET_KEYS & choices.keys()}
        data.save_json(SECRETS_FILE, secrets, "the secret settings")
