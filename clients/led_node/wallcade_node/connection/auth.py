"""The node's id and keys, and what to tell an owner whose key is missing or wrong."""

import asyncio
import hashlib
import logging
import socket
from pathlib import Path

from wallcade_node.kept_files import write_whole
from wallcade_shared.keys import find_key, given_key, key_path, key_variable, read_key
from wallcade_shared.protocol import VERSION, Auth

MACHINE_ID = Path("/etc/machine-id")
# A folder with either file is a server's data folder. We look for both, because a read-only disk
# may have no lock, and there is no operator.key if the environment gives that key.
SERVERS_FILES = (".lock", "operator.key")

log = logging.getLogger(__name__)


class Credentials:
    """Owns the node's id and its own key, and remembers which keys the server has refused.

    Nodes that share a data folder differ by `name`, or else by `source`, which says where their
    outputs come from. The id is worked out and not stored, so it needs no writable disk.
    """

    def __init__(self, data_dir: Path, name: str | None = None, source: str = "") -> None:
        self.data_dir = data_dir
        self.refused: set[str] = set()
        # Cloned SD cards may have one machine id, but are given different names or host names.
        machine = read_key(MACHINE_ID) or socket.gethostname()
        label = name or (socket.gethostname(), source)
        self.id = _fingerprint((machine, str(data_dir.resolve()), label))
        self._own_key_file = data_dir / f"node-{name or _fingerprint(source)[:8]}.key"
        self._unsaved_key: str | None = None

    def key(self) -> str | None:
        """The node's own key, or else the shared key.

        A key that the server has refused is skipped.
        """
        keys = (self._unsaved_key or read_key(self._own_key_file), find_key("node", self.data_dir))
        return next((key for key in keys if key and key not in self.refused), None)

    def auth(self, key: str | None) -> Auth:
        return Auth(VERSION, "node" if key else "watcher", key=key, node=self.id)

    def is_copy_of_shared_key(self, key: str | None) -> bool:
        """Whether `key` is from a copy of node.key, and not the server's file or a link to it."""
        copy = self._copy_of_shared_key()
        return key is not None and copy is not None and key == read_key(copy)

    async def keep_own_key(self, key: str) -> None:
        path = self._own_key_file
        try:
            await asyncio.to_thread(write_whole, path, f"{key}\n".encode())
            self._unsaved_key = None
            log.info("This node is paired. Its own key is in %s.", path)
        except OSError as error:
            self._unsaved_key = key
            text = (
                "Cannot save %s: %s. The node's key will be lost when it stops, so make that "
                "folder writable."
            )
            log.warning(text, path, error.strerror)
        else:
            await asyncio.to_thread(self._drop_shared_key)

    def _copy_of_shared_key(self) -> Path | None:
        file = key_path("node", self.data_dir)
        is_beside_server = any((self.data_dir / name).exists() for name in SERVERS_FILES)
        return file if file.is_file() and not (file.is_symlink() or is_beside_server) else None

    def _drop_shared_key(self) -> None:
        """Delete the copy of node.key, or a node that the owner removes could use it to come back.

        The copy stays while another node that has run from this folder has no key of its own.
        """
        keys = (each.with_suffix(".key") for each in self.data_dir.glob("node-*.json"))
        if (copy := self._copy_of_shared_key()) and all(key.exists() for key in keys):
            try:
                copy.unlink()
                log.info("Deleted %s, which is no longer needed.", copy)
            except OSError as error:
                log.warning(
                    "Cannot delete %s: %s. It is no longer needed, so please delete it.",
                    copy,
                    error.strerror,
                )


def key_mend(data_dir: Path) -> str:
    variable = key_variable("node")
    if given_key("node"):
        return f"Set {variable} here to the server's key, or unset it to use node.key."
    return (
        "Type the node's code on the server's set-up page. If it shows none, run it with --name. "
        f"Or put the server's key in {key_path('node', data_dir)} or {variable}."
    )


def _fingerprint(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]
