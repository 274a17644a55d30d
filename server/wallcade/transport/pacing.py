"""An event loop that takes sockets a few at a time, so that no crowd holds up the tick.

asyncio serves every ready socket before it looks at its timers again. When 500 phones arrive,
answer or leave together, that takes many ticks. A tick needs four turns of the loop, so after a
turn that took over `TURN_S` the next gets fewer sockets. Pipes are never kept waiting, since the
tick's result comes down one.

Waking up costs more than reading a message does, and no input is used before the next tick. So
while a crowd is sending, the loop naps between looks at the sockets, and finds several at each.
"""

import asyncio
import os
import selectors
import stat
import sys
from collections.abc import Coroutine
from time import perf_counter
from typing import Any

TURN_S = 0.0025
FIRST_TURN = 12  # sockets at most, since nothing is known yet of what they want
LEAST_TURN = 2
ACCEPTS_PER_TURN = 2  # a handshake costs about twenty times as much as a message
CROWD = 50  # sockets
NAP_S = 0.003

Ready = list[tuple[selectors.SelectorKey, int]]


class PacedSelector(selectors.DefaultSelector):
    """Owns the sockets that are ready but have yet to be handed to the loop."""

    def __init__(self) -> None:
        super().__init__()
        self._waiting: Ready = []
        self._share = FIRST_TURN  # of those, for the next turn
        self._turn_began = perf_counter()
        self._pipes = selectors.DefaultSelector()  # asked again at every turn
        self._batching_reads = False  # a crowd's sockets have just been read

    def register(self, fileobj: Any, events: int, data: Any = None) -> selectors.SelectorKey:
        key = super().register(fileobj, events, data)
        if events == selectors.EVENT_READ and stat.S_ISFIFO(os.fstat(key.fd).st_mode):
            self._pipes.register(key.fd, events)
        return key

    def unregister(self, fileobj: Any) -> selectors.SelectorKey:
        key = super().unregister(fileobj)
        if key.fd in self._pipes.get_map():
            self._pipes.unregister(key.fd)
        return key

    def close(self) -> None:
        self._pipes.close()
        super().close()

    def select(self, timeout: float | None = None) -> Ready:
        if (took_s := perf_counter() - self._turn_began) > TURN_S:
            self._share = max(LEAST_TURN, int(self._share * TURN_S / took_s))
        else:
            self._share += 1
        if self._waiting:
            ready = self._next_turn()
        else:
            self._share = min(self._share, FIRST_TURN)
            if len(ready := self._look(timeout)) > self._share:
                self._waiting = ready
                ready = self._next_turn()
        self._turn_began = perf_counter()
        return ready

    def _next_turn(self) -> Ready:
        turn, keys = self._waiting[: self._share], self.get_map()
        del self._waiting[: self._share]
        # A socket that was closed or changed meanwhile is left out, and reported anew if ready.
        return [
            *((keys[pipe.fd], events) for pipe, events in self._pipes.select(0)),
            *((key, events) for key, events in turn if keys.get(key.fd) is key),
        ]

    def _look(self, timeout: float | None) -> Ready:
        if self._batching_reads and timeout != 0:
            self._pipes.select(min(timeout or NAP_S, NAP_S))  # a pipe or a timer cuts it short
            self._batching_reads, timeout = False, 0
        if ready := super().select(timeout):
            self._batching_reads = len(self.get_map()) > CROWD
        return ready


def run(main: Coroutine[None, None, None]) -> None:
    """Like `asyncio.run`. Windows keeps its own loop, since its selector takes only 512 sockets."""
    paced = None if sys.platform == "win32" else lambda: asyncio.SelectorEventLoop(PacedSelector())
    with asyncio.Runner(loop_factory=paced) as runner:
        runner.run(main)
