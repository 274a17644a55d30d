"""The node's and the operator's keys, which are made once and kept in the data folder."""

import secrets

from wallcade.data.folder import DataFolder
from wallcade_shared.keys import KeyName, given_key, key_path, parse_key

KEY_BYTES = 10


def load_key(name: KeyName, data: DataFolder) -> str:
    """Return the key from the environment or its file. If neither has one, create and save it."""
    file = key_path(name, data.path).name
    outcome = f"There is a new {name} key, and the old one is refused."
    key = given_key(name) or data.read(file, parse_key, outcome)
    if key is None:
        key = secrets.token_hex(KEY_BYTES)
        data.save(file, f"{key}\n".encode(), f"the {name} key")
    return key
