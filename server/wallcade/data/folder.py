"""The data folder's lock, and the one way in which its small files are read and written."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
from filelock import FileLock, Timeout

from wallcade.data import files, replacement
from wallcade.data.files import Trouble, cause_of
from wallcade_shared.mistakes import Mistake

LOCK_FILE = ".lock"
LOCK_WAIT_S = 1.0  # for a server that is just ending
MAX_FILE_BYTES = 16_000_000  # for writing and reading alike
WRITE_INTERVAL_S = 0.1  # the least between two writes of one file, to spare an SD card
RETRY_S = 1.0
STALL_S = 5.0  # after which nobody waits for the disk any longer

T = TypeVar("T")

log = logging.getLogger(__name__)

# The files saved inside a `confirming` block, each with the attempt that will write it.
_to_confirm: ContextVar[dict[str, asyncio.Event]] = ContextVar("to_confirm")


class UnsavedFile(NamedTuple):
    content: bytes | None  # None deletes it
    what: str


@contextmanager
def lock(path: Path) -> Iterator[None]:
    """Keep other Wallcade commands from writing to a folder. Raises Mistake if one is at it."""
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
    """Owns the files that are still to be written. Files are named relative to the folder.

    On its own it only reads, as a command beside a running server must. Inside `writing` it holds
    the lock, sets damaged files aside and takes saves. Only the newest content of a file is kept,
    and that is tried until the disk takes it.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_writing = False
        self._unsaved: dict[str, UnsavedFile] = {}
        self._unread: set[str] = set()  # were missing or damaged, so what is there is not ours
        self._troubles: dict[str, Trouble] = {}
        self._disk = ThreadPoolExecutor(1, "files")
        self._wanted = asyncio.Event()
        self._next_attempt = asyncio.Event()  # is set when that attempt has ended

    @asynccontextmanager
    async def writing(self) -> AsyncIterator["DataFolder"]:
        """Raises Mistake if another program is writing. At the end, it makes a last attempt."""
        with lock(self.path):
            self._is_writing, writer = True, asyncio.create_task(self._keep_writing())
            try:
                yield self
            finally:
                await self.flush()
                writer.cancel()
                self._disk.shutdown(wait=False)

    def read(self, name: str, parse: Callable[[bytes], T], outcome: str) -> T | None:
        """What a file holds, or None if there is no such file or it is damaged.

        `parse` raises ValueError for damage. The file is then kept under another name, and the
        warning ends with `outcome`, a sentence on what happens now.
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
        """Write a file soon, or with None delete it. `what` names it to the owner.

        Raises Mistake if it is too large to be read back, so call it before changing anything.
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
        """At its end, wait for what the block has saved. Raises Mistake if the disk refuses it."""
        saved: dict[str, asyncio.Event] = {}
        token = _to_confirm.set(saved)
        try:
            yield
        finally:
            _to_confirm.reset(token)
        for name, attempt in list(saved.items()):
            if not await _ends_in_time(attempt):
                raise not_stored("it does not answer")
            if trouble := self._troubles.get(name):
                raise not_stored(trouble.cause or "")

    async def flush(self) -> None:
        """Wait until all that is unsaved has been tried, whatever comes of it."""
        if self._unsaved:
            self._wanted.set()
            await _ends_in_time(self._next_attempt)

    def troubles(self) -> list[Trouble]:
        return list(self._troubles.values())

    def unsaved(self) -> dict[str, bytes | None]:
        """What the disk has yet to take. None stands for a file that is to be deleted."""
        return {name: file.content for name, file in self._unsaved.items()}

    async def _keep_writing(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(RETRY_S if self._unsaved else None):
                    await self._wanted.wait()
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
    """For a change that has taken effect, since a full disk must not stop a blackout."""
    reason = (
        f"the disk has not taken this change ({cause.rstrip('.')}). It is in effect, "
        "but a restart will undo it unless the disk is mended first."
    )
    return Mistake(reason, code="not_stored")


async def _ends_in_time(attempt: asyncio.Event) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(STALL_S):
            await attempt.wait()
    return attempt.is_set()
