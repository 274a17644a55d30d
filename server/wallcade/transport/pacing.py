"""An event loop that takes sockets a few at a time, so that no crowd holds up the tick.

asyncio serves every ready socket before it looks at its timers again. When 500 phones arrive,
answer or leave together, that takes many ticks. A tick needs four turns of the loop, so after a
turn that took over `TURN_S` the next gets fewer sockets. Pipes are never kept waiting, since the
tick's result comes down one. A socket's first read may be a TLS handshake, which costs as much as
hundreds of messages, so such newcomers are taken one at a time, when the loop has nothing to do.
They have a line of their own, or a node's receipts would wait behind them all.

Waking up costs more than reading a message does, and no input is used before the next tick. So a
crowd's WebSockets never wake the loop. `CrowdSockets` reads them whenever it is awake anyway, and
so always just before a tick. Only asyncio can read those that use TLS. While a crowd of them is
sending, the loop naps between looks at the sockets, and finds several at each.
"""

import asyncio
import os
import selectors
import stat
import sys
from collections import deque
from collections.abc import Callable, Collection, Coroutine
from functools import partial
from time import perf_counter
from typing import Any

TURN_S = 0.0025
FIRST_TURN = 12  # sockets at most, since nothing is known yet of what they want
LEAST_TURN = 2
ACCEPTS_PER_TURN = 2  # a handshake costs about twenty times as much as a message
NEWCOMER_PATIENCE = 5  # turns, after which one is taken even by a loop that is busy
LOOK_AGAIN_S = 0.008  # while newcomers are in line, since each look reports them all again
CROWD = 50  # sockets
NAP_S = 0.003
READ_S = 0.001  # of each turn, for a crowd's WebSockets
UNREAD_S = 0.02  # the longest that they wait, if nothing else wakes the loop

Report = tuple[selectors.SelectorKey, int]  # a socket, and what it is ready for
Ready = list[Report]


class CrowdSockets:
    """Owns the sockets that are read without asyncio, and those of them that are ready."""

    def __init__(self, loops_selector: selectors.BaseSelector) -> None:
        self._loops_selector = loops_selector
        self._selector = selectors.DefaultSelector()
        self._readers: dict[int, Callable[[], None]] = {}
        self._ready: deque[Report] = deque()
        self._wake_the_loop()

    def add(self, fd: int, read: Callable[[], None]) -> None:
        """`read` is called when there may be something to read. It must not raise."""
        self._selector.register(fd, selectors.EVENT_READ)
        self._readers[fd] = read
        if len(self._readers) == CROWD + 1:
            self._loops_selector.unregister(self._selector)

    def remove(self, fd: int) -> None:
        self._selector.unregister(fd)
        del self._readers[fd]
        if len(self._readers) == CROWD:
            self._wake_the_loop()

    def close(self) -> None:
        self._selector.close()

    def shorten(self, timeout: float | None) -> float | None:
        """How long the loop may sleep, if it would otherwise sleep for `timeout`."""
        if self._ready:
            return 0
        if len(self._readers) > CROWD and (timeout is None or timeout > UNREAD_S):
            return UNREAD_S
        return timeout

    def read(self) -> None:
        """Read for one turn. Each that is ready is read once before any is read again."""
        ready, readers, until = self._ready, self._readers, perf_counter() + READ_S
        if readers and not ready:
            ready.extend(self._selector.select(0))
        while ready:
            if read := readers.get(ready.popleft()[0].fd):
                read()
            if perf_counter() > until:
                break

    def _wake_the_loop(self) -> None:
        """A selector can itself be selected. asyncio is given no callback to run for it."""
        self._loops_selector.register(self._selector, selectors.EVENT_READ, (None, None))


class PacedSelector(selectors.DefaultSelector):
    """Owns the sockets that are ready but have yet to be handed to the loop."""

    def __init__(self, has_tick: bool = True) -> None:
        super().__init__()
        self._has_tick = has_tick
        self._least_turn = LEAST_TURN if has_tick else FIRST_TURN
        self._waiting: Ready = []
        self._share = FIRST_TURN  # of those, for the next turn
        self._newcomers: set[int] = set()  # sockets that have yet to be read
        self._line: dict[int, Report] = {}  # those of them that are ready, in order
        self._put_off = 0  # turns for which the first in line has waited
        self._turn_began = self._looked_at = perf_counter()
        self._pipes = selectors.DefaultSelector()  # asked again at every turn
        self._batching_reads = False  # a crowd's sockets have just been read
        self.crowd = CrowdSockets(self)

    def register(self, fileobj: Any, events: int, data: Any = None) -> selectors.SelectorKey:
        key = super().register(fileobj, events, data)
        if events == selectors.EVENT_READ:
            mode = os.fstat(key.fd).st_mode
            if stat.S_ISFIFO(mode):
                self._pipes.register(key.fd, events)
            elif stat.S_ISSOCK(mode) and self._has_tick:
                self._newcomers.add(key.fd)
        return key

    def unregister(self, fileobj: Any) -> selectors.SelectorKey:
        key = super().unregister(fileobj)
        self._newcomers.discard(key.fd)
        self._line.pop(key.fd, None)
        if key.fd in self._pipes.get_map():
            self._pipes.unregister(key.fd)
        return key

    @property
    def line(self) -> Collection[int]:
        """The sockets whose first bytes have come, and wait to be read."""
        return self._line.keys()

    def close(self) -> None:
        self._pipes.close()
        self.crowd.close()
        super().close()

    def select(self, timeout: float | None = None) -> Ready:
        if (took_s := perf_counter() - self._turn_began) > TURN_S:
            self._share = max(self._least_turn, int(self._share * TURN_S / took_s))
        else:
            self._share += 1
        if self._waiting or (self._line and perf_counter() < self._looked_at + LOOK_AGAIN_S):
            ready = self._next_turn(is_idle=timeout != 0)
        else:
            self._share = min(self._share, FIRST_TURN)
            ready = self._look(0 if self._line else self.crowd.shorten(timeout))
            self._looked_at = perf_counter()
            if self._newcomers:
                self._line |= {each[0].fd: each for each in ready if each[0].fd in self._newcomers}
            if self._line or len(ready) > self._share:
                self._waiting = [each for each in ready if each[0].fd not in self._line]
                ready = self._next_turn(is_idle=timeout != 0)
        self.crowd.read()
        self._turn_began = perf_counter()
        return ready

    def _next_turn(self, is_idle: bool) -> Ready:
        turn, keys = self._waiting[: self._share], self.get_map()
        del self._waiting[: self._share]
        pipes = [(keys[pipe.fd], events) for pipe, events in self._pipes.select(0)]
        if self._line:
            self._put_off += 1
            if (is_idle and not pipes) or self._put_off > NEWCOMER_PATIENCE:
                self._newcomers.remove(first := next(iter(self._line)))
                turn.append(self._line.pop(first))
                self._put_off = 0
        # A socket that was closed or changed meanwhile is left out, and reported anew if ready.
        return [*pipes, *((key, events) for key, events in turn if keys.get(key.fd) is key)]

    def _look(self, timeout: float | None) -> Ready:
        if self._batching_reads and timeout != 0:
            self._pipes.select(min(timeout or NAP_S, NAP_S))  # a pipe or a timer cuts it short
            self._batching_reads, timeout = False, 0
        if ready := super().select(timeout):
            self._batching_reads = len(self.get_map()) > CROWD
        return ready


class PacedLoop(asyncio.SelectorEventLoop):
    def __init__(self, has_tick: bool = True) -> None:
        super().__init__(selector := PacedSelector(has_tick))
        self.crowd, self.line = selector.crowd, selector.line


def run(main: Coroutine[None, None, None], has_tick: bool = True) -> None:
    """Like `asyncio.run`. Windows keeps its own loop, since its selector takes only 512 sockets.

    A relay has no tick to protect, so it lets newcomers in sooner, as it must when another dies.
    """
    make_loop = None if sys.platform == "win32" else partial(PacedLoop, has_tick)
    with asyncio.Runner(loop_factory=make_loop) as runner:
        runner.run(main)
