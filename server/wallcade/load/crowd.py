"""Opens many connections to a server, and reads them all from one thread.

Seated players and a few watchers are read as their bytes arrive. The rest are read in a slow sweep,
several frames to a read, which costs far less.
"""

import selectors
from collections import Counter, deque
from collections.abc import Callable, Iterator
from functools import partial
from heapq import heappop, heappush
from math import inf
from random import Random
from time import perf_counter, process_time, sleep

from wallcade.load.connection import Connection, Trace
from wallcade.load.report import Measurement, Report, summarise
from wallcade.load.websocket import READ_BYTES, Address, ConnectionLost

AT_ONCE = 32  # handshakes under way
PATIENCE_S = 10.0  # for one handshake
TIMED_WATCHERS = 4  # spread through the watchers, since a server reaches some before others
SWEEP_S, MIN_SWEEP_S = 0.2, 0.01  # shortened if frames are so large that they would back up
SWEEP_BATCH = 32
IDLE_S = 0.005
CATCH_UP_S = 0.04  # moves that fell due while we were busy are made up for this far back
SETTLE_S = 0.5  # between the last arrival and the measuring
LEAVE_S = 3.0  # at most, for the server to acknowledge each `leave`
PROGRESS_S = 0.2

OnProgress = Callable[[float], None]


class Crowd:
    """Owns the connections and their selector, and counts those that failed or were dropped.

    It has no thread: sockets are read only during `gather`, `stay` and `measure`.
    """

    def __init__(self, address: Address, kind: type[Connection] = Connection) -> None:
        self.failed: Counter[str] = Counter()  # connections that never got in, by reason
        self.dropped: Counter[str] = Counter()
        self.connections: set[Connection] = set()  # those that are in
        self.moving = True  # whether the seated work their controls
        self.moves = 0
        self._address = address
        self._kind = kind
        self._selector = selectors.DefaultSelector()
        self._arriving: dict[Connection, float] = {}  # deadlines, the soonest first
        self._listening: set[Connection] = set()
        self._planned: set[Connection] = set()  # those who have an entry in `_next_moves`
        self._next_moves: list[tuple[float, int, Connection]] = []  # a heap
        self._sweep_queue: deque[Connection] = deque()
        self._sweep_s = SWEEP_S
        self._swept_at = perf_counter()
        self._reads_due = 0.0
        self._random = Random(0)

    def __enter__(self) -> "Crowd":
        return self

    def __exit__(self, *_: object) -> None:
        self.moving = False
        players = {each for each in self.connections if each.role == "player"}
        for player in players:
            self._try(player, player.leave)
        deadline = perf_counter() + LEAVE_S
        while perf_counter() < deadline and any(not p.left for p in players & self.connections):
            self._poll()
        for connection in (*self.connections, *self._arriving):
            connection.websocket.socket.close()
        self._selector.close()

    def gather(
        self, role: str, count: int, on_progress: OnProgress | None = None, at_once: int = AT_ONCE
    ) -> None:
        """Open `count` connections. If none gets in for `PATIENCE_S`, the rest are not tried."""
        timed = {count * (2 * n + 1) // (2 * TIMED_WATCHERS) for n in range(TIMED_WATCHERS)}
        begun, connected, give_up_at = 0, len(self.connections), perf_counter() + PATIENCE_S
        while begun < count or self._arriving:
            while begun < count and len(self._arriving) < at_once:
                self.invite(role, role == "watcher" and begun in timed)
                begun += 1
            self._poll()
            now = perf_counter()
            while self._arriving and (first := next(iter(self._arriving.items())))[1] < now:
                self._drop(first[0], f"no answer in {PATIENCE_S:.0f} s")
            if len(self.connections) > connected:
                connected, give_up_at = len(self.connections), now + PATIENCE_S
            elif now > give_up_at and begun < count:
                self.failed["not tried, since nobody else was getting in"] += count - begun
                begun = count
            if on_progress:
                on_progress(begun - len(self._arriving))

    def invite(self, role: str, timed: bool = False) -> None:
        """Open one connection, and do not wait for it."""
        try:
            connection = self._kind(self._address, role, timed)
        except OSError as error:
            self.failed[str(error.strerror)] += 1
            return
        self._arriving[connection] = perf_counter() + PATIENCE_S
        self._listening.add(connection)
        self._selector.register(connection.websocket.socket, selectors.EVENT_WRITE, connection)

    def stay(self, seconds: float, on_progress: OnProgress | None = None) -> None:
        """Keep reading, and moving the seated players, for this long."""
        began = told = perf_counter()
        while self.connections and (now := perf_counter()) < began + seconds:
            self._poll()
            if on_progress and now > told + PROGRESS_S:
                on_progress((told := now) - began)

    def measure(self, seconds: float, on_progress: OnProgress | None = None) -> Report:
        self.stay(SETTLE_S)
        traces = {}
        for connection in self._read_each():
            traces[connection] = connection.trace = Trace(perf_counter())
        began, cpu_before = perf_counter(), process_time()
        self.stay(seconds, on_progress)
        took, cpu_s = perf_counter() - began, process_time() - cpu_before
        # A connection that was dropped meanwhile still counts for the whole time.
        measurements = {each: Measurement(each.role, trace, took) for each, trace in traces.items()}
        for connection in self._read_each():
            kept_s = perf_counter() - connection.trace.began
            measurements[connection] = Measurement(connection.role, connection.trace, kept_s)
            connection.trace = Trace(perf_counter())
        return summarise(list(measurements.values()), took, cpu_s, self.failed, self.dropped)

    def _read_each(self) -> Iterator[Connection]:
        """Each connection, just after it has been read up to date."""
        for number, connection in enumerate(list(self._sweep_queue)):
            if number % SWEEP_BATCH == 0:
                self._listen(0)
            self._read(connection)
            if connection in self.connections:
                yield connection

    def _poll(self) -> None:
        # Moves have a timer of their own. If they were sent when a state woke us, they would all
        # fall just after a tick, and bias the latency.
        moving = self.moving and self._next_moves
        move_in = self._next_moves[0][0] - perf_counter() if moving else inf
        self._listen(0 if self._reads_due >= 1 else max(min(move_in, IDLE_S), 0))
        now, queue = perf_counter(), self._sweep_queue
        due = (now - self._swept_at) / self._sweep_s * len(queue)
        self._reads_due, self._swept_at = min(self._reads_due + due, len(queue)), now
        for _ in range(min(int(self._reads_due), SWEEP_BATCH)):
            self._reads_due -= 1
            if (connection := queue.popleft()) in self.connections:
                queue.append(connection)
                if connection not in self._listening:
                    self._read(connection)
        if moving:
            self._move()

    def _listen(self, timeout_s: float) -> None:
        if not self._listening:  # Windows cannot select on an empty set
            sleep(timeout_s)
            return
        for key, events in self._selector.select(timeout_s):
            connection = key.data
            if events & selectors.EVENT_WRITE:
                self._selector.modify(key.fileobj, selectors.EVENT_READ, connection)
                self._try(connection, connection.websocket.upgrade)
            else:
                self._read(connection)

    def _move(self) -> None:
        now = perf_counter()
        while self._next_moves and self._next_moves[0][0] <= now:
            due, _, player = heappop(self._next_moves)
            if player.controls and self._try(player, partial(player.move, self._random)):
                self.moves += 1
                self._plan_move(player, max(due, now - CATCH_UP_S))
            else:
                self._planned.remove(player)

    def _plan_move(self, player: Connection, last: float) -> None:
        due = last + self._random.uniform(0.5, 1.5) / player.input_hz
        heappush(self._next_moves, (due, id(player), player))

    def _read(self, connection: Connection) -> None:
        before = connection.trace.received_bytes
        if not self._try(connection, connection.read) or not connection.greeted:
            return
        if self._arriving.pop(connection, None):
            self.connections.add(connection)
            self._sweep_queue.append(connection)
        if connection.trace.received_bytes - before > READ_BYTES / 2:
            self._sweep_s = max(self._sweep_s * 0.9, MIN_SWEEP_S)
        prompt = connection.timed or bool(connection.controls)
        if prompt != (connection in self._listening):
            self._listening ^= {connection}
            socket = connection.websocket.socket
            if prompt:
                self._selector.register(socket, selectors.EVENT_READ, connection)
            else:
                self._selector.unregister(socket)
        if connection.controls and connection not in self._planned:
            self._planned.add(connection)
            self._plan_move(connection, perf_counter())

    def _try(self, connection: Connection, act: Callable[[], None]) -> bool:
        try:
            act()
        except ConnectionLost as lost:
            self._drop(connection, str(lost))
            return False
        return True

    def _drop(self, connection: Connection, reason: str) -> None:
        if self._arriving.pop(connection, None):
            self.failed[reason] += 1
        elif connection in self.connections:
            self.connections.remove(connection)
            self.dropped[reason] += 1
        if connection in self._listening:
            self._listening.remove(connection)
            self._selector.unregister(connection.websocket.socket)
        connection.controls = ()
        connection.websocket.socket.close()
