"""The data folder's lock, and the one way in which its small files are read and written."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
from filelock import FileLock, Timeout

from wallcade.data import files, replacement
from wallcade.data.files import Trouble, cause_of
from wallcade_shared.mistakes import Mistake
from wallcade_shared.waiting import wait_for_event

LOCK_FILE = ".lock"
LOCK_WAIT_S = 1.0  # long enough for a server that is shutting down
MAX_FILE_BYTES = 16_000_000  # for writing and reading alike
WRITE_INTERVAL_S = 0.1  # the minimum time between writes, to spare an SD card
RETRY_S = 1.0
STALL_S = 5.0  # how long a request waits for the disk

T = TypeVar("T")

log = logging.getLogger(__name__)

# The files saved inside a `confirming` block. Each has the event that is set when its write attempt
# ends.
_to_confirm: ContextVar[dict[str, asyncio.Event]] = ContextVar("to_confirm")


class UnsavedFile(NamedTuple):
    content: bytes | None  # None deletes it
    what: str


@contextmanager
def lock(path: Path) -> Iterator[None]:
    """Keep other Wallcade commands from writing to a folder. Raises Mistake if one has the lock."""
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(path / LOCK_FILE, timeout=LOCK_WAIT_S))
        except Timeout:
            reason = f"another Wallcade is using {path}. Stop it, or give another --data-dir."
            raise Mistake(reason, code="not_now") from None
        except OSError as error:  # a wall on a read-only disk must still play
            log.warning("Cannot lock %s: %s.", path, cause_of(error))
        replacement.finish(path)
        yield


class DataFolder:
    """Reads and writes the small files in the data folder, by names relative to it.

    By default it only reads, which is safe beside a running server. Inside `writing`, it holds the
    lock, sets damaged files aside and accepts saves. A save is written in the background and
    retried until it succeeds. If a file is saved again meanwhile, only the newest content is
    written.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_writing = False
        self._unsaved: dict[str, UnsavedFile] = {}
        # Files that were missing or damaged when read. If one appears later, it must not be
        # overwritten.
        self._unread: set[str] = set()
        self._troubles: dict[str, Trouble] = {}
        self._disk = ThreadPoolExecutor(1, "files")
        self._wanted = asyncio.Event()
        self._next_attempt = asyncio.Event()  # is set when that attempt has ended

    @asynccontextmanager
    async def writing(self) -> AsyncIterator["DataFolder"]:
        """Lock the folder and write saves in the background, with a last attempt at the end.

        Raises Mistake if another program holds the lock.
        """
        with lock(self.path):
            self._is_writing, writer = True, asyncio.create_task(self._keep_writing())
            try:
                yield self
            finally:
                await self.flush()
                writer.cancel()
                self._disk.shutdown(wait=False)

    def read(self, name: str, parse: Callable[[bytes], T], outcome: str) -> T | None:
        """Return a file's parsed content, or None if the file is missing or damaged.

        `parse` must raise ValueError for damaged content. The file is then kept under another name,
        and a warning is logged. The warning ends with `outcome`, a sentence that tells the owner
        what happens now.
        """
        path = self.path / name
        if self._is_writing:
            files.clear_drafts(path)
        try:
            if files.is_no_file(path):  # reading a pipe would never end
                raise ValueError("it is not a file")
            if path.stat().st_size > MAX_FILE_BYTES:
                raise ValueError("it is too large")
            return parse(path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (OSError, ValueError, RecursionError) as error:
            if self._is_writing:
                files.give_up_on(path, cause_of(error), outcome)
            else:
                log.warning("Cannot use %s: %s. %s", path, cause_of(error), outcome)
        self._unread.add(name)
        return None

    def read_json(self, name: str, kind: type[T], outcome: str) -> T | None:
        return self.read(
            name,
            lambda content: msgspec.json.decode(content.decode("utf-8-sig"), type=kind),
            outcome,
        )

    def save(self, name: str, content: bytes | None, what: str) -> None:
        """Queue a file to be written, or to be deleted if `content` is None.

        `what` describes the file in messages to the owner. Raises Mistake if the content is too
        large to be read back, so call this before changing any state.
        """
        assert self._is_writing
        if content and len(content) > MAX_FILE_BYTES:
            reason = (
                f"{what} would take more than {MAX_FILE_BYTES // 10**6} MB, which is the limit."
            )
            raise Mistake(reason, code="too_large")
        self._unsaved[name] = UnsavedFile(content, what)
        _to_confirm.get({})[name] = self._next_attempt
        self._wanted.set()

    def save_json(self, name: str, value: Any, what: str) -> None:
        self.save(name, msgspec.json.encode(value), what)

    @asynccontextmanager
    async def confirming(self) -> AsyncIterator[None]:
        """Wait at the end of the block until its saves are written. Raises Mistake if one fails."""
        saved: dict[str, asyncio.Event] = {}
        token = _to_confirm.set(saved)
        try:
            yield
        finally:
            _to_confirm.reset(token)
        for name, attempt in list(saved.items()):
            if not await wait_for_event(attempt, STALL_S):
                raise not_stored("it does not answer")
            if trouble := self._troubles.get(name):
                raise not_stored(trouble.cause or "")

    async def flush(self) -> None:
        """Wait for one attempt to write every unsaved file, whether or not it succeeds."""
        if self._unsaved:
            self._wanted.set()
            await wait_for_event(self._next_attempt, STALL_S)

    def troubles(self) -> list[Trouble]:
        return list(self._troubles.values())

    def unsaved(self) -> dict[str, bytes | None]:
        """Return the files that are not written yet. None stands for a file to be deleted."""
        return {name: file.content for name, file in self._unsaved.items()}

    async def _keep_writing(self) -> None:
        while True:
            await wait_for_event(self._wanted, RETRY_S if self._unsaved else None)
            self._wanted.clear()
            attempt, self._next_attempt = self._next_attempt, asyncio.Event()
            for name in list(self._unsaved):
                await self._try_writing(name, self._unsaved[name])
            attempt.set()
            await asyncio.sleep(WRITE_INTERVAL_S)

    async def _try_writing(self, name: str, file: UnsavedFile) -> None:
        try:
            await asyncio.get_running_loop().run_in_executor(self._disk, self._write, name, file)
        except OSError as error:
            self._troubles.setdefault(name, Trouble(file.what, self.path / name)).began(error)
            return
        if trouble := self._troubles.pop(name, None):
            trouble.ended()
        if self._unsaved[name] is file:
            del self._unsaved[name]

    def _write(self, name: str, file: UnsavedFile) -> None:
        path = self.path / name
        if name in self._unread and os.path.lexists(path):  # as on a disk that was mounted late
            aside = files.set_aside(path)
            log.warning("%s now holds %s. What it held is in %s.", path, file.what, aside)
        if file.content is None:
            path.unlink(missing_ok=True)
        else:
            files.write_whole(path, file.content)
        self._unread.discard(name)


def not_stored(cause: str) -> Mistake:
    """Make the error for a change that is in effect but could not be saved.

    Such a change is not undone, because a full disk must not prevent a blackout, for example.
    """
    reason = (
        f"the disk has not taken this change ({cause.rstrip('.')}). It is in effect, "
        "but a restart will undo it unless the disk is fixed first."
    )
    return Mistake(reason, code="not_stored")
