"""The server's end of the arcade's process: starts it, talks to it, and ends it."""

import asyncio
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from math import inf
from typing import Protocol

import msgspec
import psutil

from wallcade.runner import messages
from wallcade_shared.waiting import wait_for_event

MAX_MEMORY_MB = 512
START_S = 60.0
CHECK_S = 0.1
RESTING_CHECK_S = 2.0  # between checks of a process that has no request
# The extra time that a process gets to end itself after its time limit, and then again to dump its
# stack.
GRACE_S = 0.5
MAX_DUMP_BYTES = 100_000


class ArcadeStopped(Exception):
    """The arcade's process has ended. `what` completes "the game …", and `dump` is its stack."""

    def __init__(self, what: str, dump: str = "") -> None:
        super().__init__(what)
        self.what = what
        self.dump = dump


class Runner(Protocol):
    """Runs an arcade. Tests have one that needs no process."""

    @property
    def closed(self) -> bool: ...

    async def ask(
        self, request: messages.Request, hear: Callable[[messages.Notice], None]
    ) -> messages.Reply:
        """Send a request and wait for its reply. Raises ArcadeStopped."""

    async def close(self) -> None: ...


Launch = Callable[[], Awaitable[Runner]]


class ArcadeProcess:
    """Runs one child process, and kills it if it takes too long or uses too much memory."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin is not None and process.stdout is not None
        self._process = process
        self._requests, self._replies = process.stdin, process.stdout
        self._pid = process.pid
        # Count checks and not time, so that the child is not blamed when the server itself is
        # paused.
        self._checks_left = START_S / CHECK_S
        self._kill_reason = ""  # why we ended it, if we did
        self._killed = False
        self._asked = asyncio.Event()
        self._watching = asyncio.create_task(self._watch())

    @classmethod
    async def launch(cls) -> "ArcadeProcess":
        pipe = asyncio.subprocess.PIPE
        command = (sys.executable, "-P", "-m", "wallcade.runner.child")
        # In a session of its own, Ctrl-Z does not stop it in the middle of a timed step.
        arcade = cls(
            await asyncio.create_subprocess_exec(
                *command, stdin=pipe, stdout=pipe, start_new_session=True
            )
        )
        try:
            started = await arcade._read()
        except BaseException:
            await arcade.close()
            raise
        assert isinstance(started, messages.Started)
        arcade._pid = started.pid  # on Windows, the process that we started is only a launcher
        arcade._checks_left = inf
        return arcade

    @property
    def closed(self) -> bool:
        return self._process.returncode is not None

    async def ask(
        self, request: messages.Request, hear: Callable[[messages.Notice], None]
    ) -> messages.Reply:
        self._checks_left = (request.patience_s + GRACE_S) / CHECK_S
        self._asked.set()
        if not self._requests.is_closing():
            self._requests.write(messages.pack(request))
        while isinstance(answer := await self._read(), messages.Notice):
            hear(answer)
        self._checks_left = inf
        return answer

    async def close(self) -> None:
        self._watching.cancel()
        self._kill()
        self._requests.close()
        with suppress(TimeoutError):  # a process that a game has forked can hold the pipes open
            await asyncio.wait_for(self._process.wait(), GRACE_S)

    async def _read(self) -> messages.Reply | messages.Notice:
        header = b""
        with suppress(EOFError, msgspec.DecodeError, UnicodeDecodeError):
            header = await self._replies.readexactly(messages.HEADER.size)
            mark, size = messages.HEADER.unpack(header)
            if mark == messages.MARK:
                return messages.read_answer(await self._replies.readexactly(size))
        raise await self._explain_exit(header)

    async def _explain_exit(self, dump: bytes) -> ArcadeStopped:
        with suppress(TimeoutError, EOFError):
            async with asyncio.timeout(GRACE_S):
                while len(dump) < MAX_DUMP_BYTES and (more := await self._replies.read(4096)):
                    dump += more
                await self._process.wait()
        status = self._process.returncode
        await self.close()
        if self._kill_reason:
            what = self._kill_reason
        elif _timed_out(status, dump):
            what = "did not return in time"
        elif status is None:
            what = "broke its process's link to the server"
        elif status < 0:
            what = f"crashed its process ({signal.strsignal(-status)})"
        else:
            what = f"ended its process with status {status}"
        return ArcadeStopped(what, dump.decode(errors="replace"))

    async def _watch(self) -> None:
        while self._process.returncode is None and not self._kill_reason:
            if self._checks_left == inf and not self._asked.is_set():
                await wait_for_event(self._asked, RESTING_CHECK_S)
            self._asked.clear()
            await asyncio.sleep(CHECK_S)
            self._checks_left -= 1
            if self._checks_left <= 0:
                self._kill_reason = "did not return in time"
            with suppress(psutil.Error):
                if psutil.Process(self._pid).memory_info().rss > MAX_MEMORY_MB * 1e6:
                    self._kill_reason = f"took more than {MAX_MEMORY_MB} MB of memory"
        with suppress(ProcessLookupError):
            self._process.terminate()  # this makes it dump its stack
        await asyncio.sleep(GRACE_S)
        self._kill()
        await asyncio.sleep(GRACE_S)
        self._replies.set_exception(EOFError())  # in case a fork holds the pipe open

    def _kill(self) -> None:
        """Kill the process and any that a game has started. Do it only once, as ids are reused."""
        if self._killed:
            return
        self._killed = True
        # MacOS raises the second for an ended process.
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)


def _timed_out(status: int | None, dump: bytes) -> bool:
    """Whether the process was ended by its own timer."""
    if sys.platform == "win32":
        return dump.startswith(b"Timeout")
    return status == -signal.SIGALRM
