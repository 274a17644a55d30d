"""An event loop that serves sockets a few at a time, so that no crowd holds up the tick.

asyncio serves every ready socket before it looks at its timers again. When 500 phones arrive,
answer or leave together, that takes many ticks. A tick needs four turns of the loop, so after a
turn that took over `TURN_S` the next gets fewer sockets. Pipes are never kept waiting, since the
tick's result comes through one.

A new socket's first read may be a TLS handshake, which costs as much as hundreds of messages. So
new sockets are served one at a time, when the loop has nothing else to do. They wait in a queue of
their own, or a node's receipts would wait behind them all.

Waking up costs more than reading a message does, and no input is used before the next tick. So a
crowd's WebSockets never wake the loop. `CrowdSockets` reads them whenever it is awake anyway, and
so always just before a tick. Only asyncio can read those that use TLS. While a crowd of them is
sending, the loop sleeps briefly between polls, so that each poll finds several.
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
FIRST_TURN_SOCKETS = 12  # at most, since it is not yet known how long they will take
MIN_TURN_SOCKETS = 2
ACCEPTS_PER_TURN = 2  # a handshake costs about twenty times as much as a message
MAX_NEWCOMER_WAIT_TURNS = 5  # after which a new socket is served even by a busy loop
POLL_AGAIN_S = 0.008  # while new sockets wait, since each poll reports them all again
CROWD = 50  # with more sockets than this, reads are batched
BATCH_WAIT_S = 0.003  # between polls, while the reads of a crowd with TLS are batched
READ_S = 0.001  # the time in each turn for reading a crowd's WebSockets
MAX_UNREAD_S = 0.02  # the longest that they wait, if nothing else wakes the loop

Report = tuple[selectors.SelectorKey, int]  # a socket, and what it is ready for
Ready = list[Report]


class CrowdSockets:
    """Owns the sockets that are read without asyncio, and those of them that are ready."""

    def __init__(self, loops_selector: selectors.BaseSelector) -> None:
        self._loops_selector = loops_selector
        self._selector = selectors.DefaultSelector()
        self._readers: dict[int, Callable[[], None]] = {}
        self._ready: deque[Report] = deque()
        self._enable_wake_ups()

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
            self._enable_wake_ups()

    def close(self) -> None:
        self._selector.close()

    def shorten(self, timeout: float | None) -> float | None:
        """How long the loop may sleep, if it would otherwise sleep for `timeout`."""
        if self._ready:
            return 0
        if len(self._readers) > CROWD and (timeout is None or timeout > MAX_UNREAD_S):
            return MAX_UNREAD_S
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

    def _enable_wake_ups(self) -> None:
        """Have these sockets wake the loop. Our selector is in the loop's, with no callback."""
        self._loops_selector.register(self._selector, selectors.EVENT_READ, (None, None))


class PacedSelector(selectors.DefaultSelector):
    """Owns the sockets that are ready but have yet to be handed to the loop."""

    def __init__(self, has_tick: bool = True) -> None:
        super().__init__()
        self._has_tick = has_tick
        self._min_turn_sockets = MIN_TURN_SOCKETS if has_tick else FIRST_TURN_SOCKETS
        self._waiting: Ready = []
        self._turn_size = FIRST_TURN_SOCKETS  # how many of those the next turn serves
        self._newcomers: set[int] = set()  # sockets that have yet to be read
        self._ready_newcomers: dict[int, Report] = {}  # those of them that are ready, in order
        self._turns_waited = 0  # by the first of those
        self._turn_began = self._polled_at = perf_counter()
        self._pipes = selectors.DefaultSelector()  # which are polled at every turn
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
        self._ready_newcomers.pop(key.fd, None)
        if key.fd in self._pipes.get_map():
            self._pipes.unregister(key.fd)
        return key

    @property
    def ready_newcomers(self) -> Collection[int]:
        """The sockets whose first bytes have come, and wait to be read."""
        return self._ready_newcomers.keys()

    def close(self) -> None:
        self._pipes.close()
        self.crowd.close()
        super().close()

    def select(self, timeout: float | None = None) -> Ready:
        if (took_s := perf_counter() - self._turn_began) > TURN_S:
            self._turn_size = max(self._min_turn_sockets, int(self._turn_size * TURN_S / took_s))
        else:
            self._turn_size += 1
        if self._waiting or (
            self._ready_newcomers and perf_counter() < self._polled_at + POLL_AGAIN_S
        ):
            ready = self._next_turn(is_idle=timeout != 0)
        else:
            self._turn_size = min(self._turn_size, FIRST_TURN_SOCKETS)
            ready = self._poll(0 if self._ready_newcomers else self.crowd.shorten(timeout))
            self._polled_at = perf_counter()
            if self._newcomers:
                self._ready_newcomers |= {
                    each[0].fd: each for each in ready if each[0].fd in self._newcomers
                }
            if self._ready_newcomers or len(ready) > self._turn_size:
                self._waiting = [each for each in ready if each[0].fd not in self._ready_newcomers]
                ready = self._next_turn(is_idle=timeout != 0)
        self.crowd.read()
        self._turn_began = perf_counter()
        return ready

    def _next_turn(self, is_idle: bool) -> Ready:
        turn, keys = self._waiting[: self._turn_size], self.get_map()
        del self._waiting[: self._turn_size]
        pipes = [(keys[pipe.fd], events) for pipe, events in self._pipes.select(0)]
        if self._ready_newcomers:
            self._turns_waited += 1
            if (is_idle and not pipes) or self._turns_waited > MAX_NEWCOMER_WAIT_TURNS:
                self._newcomers.remove(first := next(iter(self._ready_newcomers)))
                turn.append(self._ready_newcomers.pop(first))
                self._turns_waited = 0
        # A socket that was closed or changed meanwhile is left out, and reported anew if ready.
        return [*pipes, *((key, events) for key, events in turn if keys.get(key.fd) is key)]

    def _poll(self, timeout: float | None) -> Ready:
        if self._batching_reads and timeout != 0:
            # A pipe or a timer cuts this wait short.
            self._pipes.select(min(timeout or BATCH_WAIT_S, BATCH_WAIT_S))
            self._batching_reads, timeout = False, 0
        if ready := super().select(timeout):
            self._batching_reads = len(self.get_map()) > CROWD
        return ready


class PacedLoop(asyncio.SelectorEventLoop):
    def __init__(self, has_tick: bool = True) -> None:
        super().__init__(selector := PacedSelector(has_tick))
        self.crowd, self.ready_newcomers = selector.crowd, selector.ready_newcomers


def run(main: Coroutine[None, None, None], has_tick: bool = True) -> None:
    """Like `asyncio.run`. Windows keeps its own loop, since its selector takes only 512 sockets.

    A relay has no tick to protect, so it lets newcomers in sooner, as it must when another dies.
    """
    make_loop = None if sys.platform == "win32" else partial(PacedLoop, has_tick)
    with asyncio.Runner(loop_factory=make_loop) as runner:
        runner.run(main)
