"""The folder of replays: numbers its files, and keeps them within a budget."""

import errno
import re
import secrets
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wallcade.data.files import Trouble, give_up_on, write_whole
from wallcade.replays import replay_file

SPARE_BYTES = 20_000_000  # always left free on the disk, so that scores can be saved
BLOCK_BYTES = 4096  # the least that a file takes up


@dataclass
class Recording:
    game: str
    path: Path | None = None  # once it has been written to
    is_cut: bool = False


class Archive:
    """The folder of replays, held within its budget by dropping the oldest.

    Only the recorder's thread calls its methods.
    """

    def __init__(self, data_dir: Path, budget_bytes: float) -> None:
        self.folder = replay_file.folder(data_dir)
        self.revision = secrets.randbits(30)  # random, so that a restart changes it too
        self._last_number = 0
        self.budget_bytes = budget_bytes
        self.trouble = Trouble("replays", self.folder)
        self._sizes: dict[Path, int] = {}
        with suppress(OSError):
            if self.folder.exists() and not self.folder.is_dir():
                give_up_on(self.folder, "it is not a folder", "Replays go in a new one.")
            for self._last_number, path in replay_file.listing(data_dir).items():
                self._sizes[path] = path.stat().st_size + BLOCK_BYTES
        self._total_bytes = sum(self._sizes.values())

    def append(self, recording: Recording, content: bytes) -> None:
        if recording.is_cut or (recording.path and recording.path not in self._sizes):
            return  # it was cut short, or its file has been deleted
        # Unless this write succeeds, stop recording. A replay with a hole in it would be worse than
        # a short one.
        recording.is_cut = True
        path = recording.path or self._next_path(recording.game)
        cost = len(content) + (0 if path in self._sizes else BLOCK_BYTES)
        if self._sizes.get(path, 0) + cost > self.budget_bytes:
            return
        try:
            while self._total_bytes + cost > self.budget_bytes:
                self.replace(next(iter(self._sizes)), None)
            self.folder.mkdir(parents=True, exist_ok=True)
            if shutil.disk_usage(self.folder).free < SPARE_BYTES:
                raise OSError(errno.ENOSPC, "the disk is nearly full")
            self._sizes[path] = self._sizes.get(path, 0) + cost
            self._total_bytes += cost
            with path.open("ab" if recording.path else "xb") as file:
                file.write(content)
        except OSError as error:
            self.trouble.began(error)
        else:
            self.revision += recording.path is None
            recording.path, recording.is_cut = path, False
            self.trouble.ended()

    def replace(self, path: Path, content: bytes | None) -> None:
        """Rewrite a file, or with None delete it. Raises OSError."""
        size_before = self._sizes.get(path, 0)
        if content is None:
            path.unlink(missing_ok=True)
            self._sizes.pop(path, None)
        else:
            write_whole(path, content)
            self._sizes[path] = len(content) + BLOCK_BYTES
        self._total_bytes += self._sizes.get(path, 0) - size_before
        self.revision += 1

    def _next_path(self, game: str) -> Path:
        self._last_number += 1
        with suppress(OSError):  # something that is not a replay may have the number
            while any(self.folder.glob(f"{self._last_number:06}-*")):
                self._last_number += 1
        stem = re.sub(r"[^\w-]", "_", game)[:40]
        return self.folder / f"{self._last_number:06}-{stem}{replay_file.SUFFIX}"
