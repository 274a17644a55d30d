"""A whole `LiveWall` with no process and no socket, to be run on a `SkippingLoop`."""

import asyncio
import os
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager
from random import Random
from types import SimpleNamespace
from unittest.mock import AsyncMock, patch

from msgspec.structs import replace

from tests.support.harness import NODE_KEY, OPERATOR_KEY
from tests.support.phone import Phone
from tests.support.skipping_clock import until
from wallcade.nodes.local_node import LocalNode
from wallcade.runner import messages
from wallcade.runner.process import ArcadeStopped
from wallcade.runner.worker import Worker
from wallcade.server import assemble
from wallcade.settings import sources
from wallcade.wall import given_names

JOIN_URL = "http://127.0.0.1:8080/play"
SEED = "1"  # for a session that the test gives none

_starts = Counter()  # by data folder


class LocalRunner:
    """A `Runner` in this process. Its messages are encoded and decoded as if for the pipes.

    Each tick takes `tick_s` on the loop's clock, and is stopped if that is past its patience.
    """

    def __init__(self):
        self.tick_s = 0.0
        self.closed = self._crashing = False
        self.worker = Worker(lambda notice: self._hear(_piped(notice, messages.read_answer)))

    def crash(self):
        """Die at the next request."""
        self._crashing = True

    async def ask(self, request, hear):
        assert not self.closed, "a runner was used after its end"
        if self._crashing:
            self.closed = True
            raise ArcadeStopped("crashed its process")
        self._hear = hear
        if isinstance(request, messages.Begin) and request.seed is None:
            request = replace(request, seed=SEED)
        reply = self.worker.answer(_piped(request, messages.read_request))
        if isinstance(reply, messages.TickResult):
            await asyncio.sleep(min(self.tick_s, request.patience_s))
            if self.tick_s > request.patience_s:
                self.closed = True
                raise ArcadeStopped("did not return in time")
            reply = replace(reply, took_s=self.tick_s)
        return _piped(reply, messages.read_answer)

    async def close(self):
        self.closed = True


class Launcher:
    """A `Launch` that keeps the runners that it has started, each of which took `launch_s`."""

    def __init__(self):
        self.runners = []
        self.launch_s = 0.0
        self.error = None  # to raise instead

    async def __call__(self):
        await asyncio.sleep(self.launch_s)
        if self.error:
            raise self.error
        self.runners.append(LocalRunner())
        return self.runners[-1]

    @property
    def alive(self):
        return [runner for runner in self.runners if not runner.closed]


class LocalWall:
    """The `LiveWall`, with each feature beside it under the name of its folder, as in `.scores`."""

    def __init__(self, server):
        self.server = server
        for feature in server.features:
            setattr(self, type(feature).__module__.split(".")[1], feature)

    def __getattr__(self, name):
        return getattr(self.server.wall, name)


@asynccontextmanager
async def local_wall(data_dir, launch=None, config=None, system=None, wleds=(), **flags):
    """Run a wall, put together as `wallcade serve` does it. Whatever ends it is raised here.

    It answers on no port, and starts no node of its own. Its rounds and given names are seeded.
    """
    given = sources.read(config, data_dir=data_dir, host="127.0.0.1", port=0, https=False, **flags)
    async with AsyncExitStack() as stack:
        keys = {"WALLCADE_NODE_KEY": NODE_KEY, "WALLCADE_OPERATOR_KEY": OPERATOR_KEY}
        stack.enter_context(patch.dict(os.environ, keys))
        stack.enter_context(patch.object(LocalNode, "run", AsyncMock()))
        stack.enter_context(_seeded_names(data_dir))
        server = await stack.enter_async_context(
            assemble(given, wleds, launch or Launcher(), system)
        )
        wall = LocalWall(server)
        # These first writes must be over before a test fills the disk or copies the folder.
        await wall.data.flush()
        await asyncio.wait([asyncio.wrap_future(wall.scores.keeper._upkeep)])
        await wall.start(JOIN_URL)
        running, user = asyncio.create_task(server.run()), asyncio.current_task()
        running.add_done_callback(lambda _: running.cancelled() or user.cancel())
        try:
            await wall.scores.keeper.best("all")
            yield wall
        finally:
            running.cancel()
            await asyncio.wait([running])
            if not running.cancelled():
                running.result()


async def seat(wall, count):
    """Phones that have joined, in order, and have been told their seats or places."""
    phones = [Phone(wall.gateway) for _ in range(count)]
    for phone in phones:
        phone.send("join")
    await until(lambda: all(phone.heard["you"] for phone in phones))
    return phones


def _seeded_names(data_dir):
    """A name's length decides how long the results scroll. Each restart has another order."""
    _starts[data_dir] += 1
    seeded = SimpleNamespace(SystemRandom=lambda: Random(_starts[data_dir]))
    return patch.object(given_names, "secrets", seeded)


def _piped(message, read):
    return read(messages.pack(message)[messages.HEADER.size :])
