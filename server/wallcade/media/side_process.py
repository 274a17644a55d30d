"""Does one slow job in a process of low priority, so that no tick waits for it. Both ends."""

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
PATIENCE_S = 120.0
REFUSED = 3  # the exit status, with the reason as the output
JOB_LENGTH = struct.Struct("!I")  # the input is this, the job, and then any attachment
CHUNK_BYTES = 64_000  # to copy a whole photo at once would hold up a tick
MAX_PICTURE_MEMORY = 300_000_000
WATCH_EVERY_S = 0.02
OUT_OF_MEMORY = 4  # the exit status
KILLED = -9  # as Linux ends a process when memory runs out
ABORTED = -6  # as a library in Rust ends when it is refused memory


async def run_on_picture(
    module: ModuleType, job: object, what: str, attached: bytes = b""
) -> bytes:
    advice = "Save the picture at half its width, or as a JPEG."
    return await run_large(module, job, what, attached, advice)


async def run_large(
    module: ModuleType, job: object, what: str, attached: bytes, advice: str
) -> bytes:
    """As `run`, but one at a time in the whole server, and within `MAX_PICTURE_MEMORY`."""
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
    """What a module that calls `serve` makes of the job. Raises Mistake, which may name `what`.

    The `advice` is for when memory runs out.
    """
    pipe = asyncio.subprocess.PIPE
    try:
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", module.__name__, stdin=pipe, stdout=pipe
        )
    except OSError as error:
        reason = f"{what} cannot be made now ({error.strerror}). Try again later."
        raise Mistake(reason, code="unavailable") from error
    watching = asyncio.create_task(_end_above(process, max_memory)) if max_memory else None
    try:
        async with asyncio.timeout(PATIENCE_S):
            content = await _converse(process, msgspec.msgpack.encode(job), attached)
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
    """Read a job of this type from the input, and write what `do` makes of it."""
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
    """For `do`, which must take it if there is one."""
    return sys.stdin.buffer.read()


@lru_cache(maxsize=1)
def _picture_lock(loop: asyncio.AbstractEventLoop) -> asyncio.Lock:
    return asyncio.Lock()


async def _end_above(process: asyncio.subprocess.Process, max_memory: int) -> None:
    """For the rare file whose header does not tell what it will take."""
    with suppress(psutil.Error, ProcessLookupError):
        watched = psutil.Process(process.pid)
        while watched.memory_info().rss <= max_memory:  # noqa: ASYNC110 (nothing announces it)
            await asyncio.sleep(WATCH_EVERY_S)
        process.kill()


async def _converse(process: asyncio.subprocess.Process, job: bytes, attached: bytes) -> bytes:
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
