"""Runs one slow job in a process of low priority, so that no tick waits for it.

The server calls `run`, which starts a module as a process. That module calls `serve`.
"""

import asyncio
import os
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from types import ModuleType
from typing import Any

import msgspec
import psutil

from wallcade_shared.mistakes import Mistake

NICENESS = 10  # at 19, a busy machine would leave it waiting for minutes
TIMEOUT_S = 120.0
REFUSED = 3  # the exit status for a Mistake, whose reason is the output
JOB_LENGTH = struct.Struct("!I")  # the input is this length, the job, and then any attachment
CHUNK_BYTES = 64_000  # copying a whole photo at once would delay a tick
MAX_PICTURE_MEMORY = 300_000_000
WATCH_EVERY_S = 0.02
OUT_OF_MEMORY = 4  # the exit status for a MemoryError
KILLED = -9  # SIGKILL, with which Linux ends a process when memory runs out
ABORTED = -6  # SIGABRT, with which a Rust library ends when it is refused memory


async def run_on_picture(
    module: ModuleType, job: object, what: str, attached: bytes = b""
) -> bytes:
    advice = "Save the picture at half its width, or as a JPEG."
    return await run_large(module, job, what, attached, advice)


async def run_large(
    module: ModuleType, job: object, what: str, attached: bytes, advice: str
) -> bytes:
    """Like `run`, but one job at a time in the whole server, and within `MAX_PICTURE_MEMORY`."""
    async with _picture_lock(asyncio.get_running_loop()):
        return await run(module, job, what, attached, MAX_PICTURE_MEMORY, advice)


async def run(
    module: ModuleType,
    job: object,
    what: str,
    attached: bytes = b"",
    max_memory: int | None = None,
    advice: str = "",
) -> bytes:
    """Run a job in a module that calls `serve`, and return its output. Raises Mistake.

    `what` names the result in error messages. `advice` is added to the error if memory runs out.
    """
    pipe = asyncio.subprocess.PIPE
    try:
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", module.__name__, stdin=pipe, stdout=pipe
        )
    except OSError as error:
        reason = f"{what} cannot be made now ({error.strerror}). Try again later."
        raise Mistake(reason, code="unavailable") from error
    watching = (
        asyncio.create_task(_kill_if_over_memory(process, max_memory)) if max_memory else None
    )
    try:
        async with asyncio.timeout(TIMEOUT_S):
            content = await _exchange(process, msgspec.msgpack.encode(job), attached)
    except TimeoutError:
        raise Mistake(f"{what} takes too long to make.") from None
    finally:
        if watching:
            watching.cancel()
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode == REFUSED:
        raise Mistake(content.decode())
    if process.returncode in (OUT_OF_MEMORY, KILLED, ABORTED):
        raise Mistake(f"there is too little memory to make {what}. {advice}".rstrip())
    if process.returncode:
        raise Mistake(f"{what} could not be made. The log says why.")
    return content


def serve(kind: Any, do: Callable[[Any], bytes]) -> None:
    """Read a job of this type from standard input, and write the result of `do` to the output."""
    if sys.platform != "win32":
        os.nice(NICENESS)
    [length] = JOB_LENGTH.unpack(sys.stdin.buffer.read(JOB_LENGTH.size))
    job = msgspec.msgpack.decode(sys.stdin.buffer.read(length), type=kind)
    try:
        sys.stdout.buffer.write(do(job))
    except Mistake as mistake:
        sys.stdout.buffer.write(str(mistake).encode())
        sys.exit(REFUSED)
    except MemoryError:
        sys.exit(OUT_OF_MEMORY)


def attachment() -> bytes:
    """Return the job's attached file. If there is one, `do` must call this."""
    return sys.stdin.buffer.read()


@lru_cache(maxsize=1)
def _picture_lock(loop: asyncio.AbstractEventLoop) -> asyncio.Lock:
    return asyncio.Lock()


async def _kill_if_over_memory(process: asyncio.subprocess.Process, max_memory: int) -> None:
    """Enforce the limit on the rare file whose header does not show how much memory it needs."""
    with suppress(psutil.Error, ProcessLookupError):
        watched = psutil.Process(process.pid)
        while watched.memory_info().rss <= max_memory:  # noqa: ASYNC110 (nothing announces it)
            await asyncio.sleep(WATCH_EVERY_S)
        process.kill()


async def _exchange(process: asyncio.subprocess.Process, job: bytes, attached: bytes) -> bytes:
    assert process.stdin
    assert process.stdout
    with suppress(ConnectionError):  # it has ended, and its status will say so
        for part in (JOB_LENGTH.pack(len(job)), job, attached):
            for start in range(0, len(part), CHUNK_BYTES):
                process.stdin.write(part[start : start + CHUNK_BYTES])
                await process.stdin.drain()
                await asyncio.sleep(0)
    process.stdin.close()
    chunks = []
    while chunk := await process.stdout.read(CHUNK_BYTES):
        chunks.append(chunk)
    await process.wait()
    return await asyncio.to_thread(b"".join, chunks)
