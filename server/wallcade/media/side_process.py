"""Does one slow job in a process of low priority, so that no tick waits for it. Both ends."""

import asyncio
import os
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
from typing import Any

import msgspec

from wallcade_shared.mistakes import Mistake

NICENESS = 10  # at 19, a busy machine would leave it waiting for minutes
PATIENCE_S = 120.0
REFUSED = 3  # the exit status, with the reason as the output
JOB_LENGTH = struct.Struct("!I")  # the input is this, the job, and then any attachment
CHUNK_BYTES = 64_000  # to copy a whole photo at once would hold up a tick


async def run(module: ModuleType, job: object, what: str, attached: bytes = b"") -> bytes:
    """What a module that calls `serve` makes of the job. Raises Mistake, which may name `what`."""
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", module.__name__, stdin=pipe, stdout=pipe
    )
    try:
        async with asyncio.timeout(PATIENCE_S):
            content = await _converse(process, msgspec.msgpack.encode(job), attached)
    except TimeoutError:
        raise Mistake(f"{what} takes too long to make.") from None
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode == REFUSED:
        raise Mistake(content.decode())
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


def attachment() -> bytes:
    """For `do`, which must take it if there is one."""
    return sys.stdin.buffer.read()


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
