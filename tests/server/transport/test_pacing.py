"""The selector that takes sockets a few at a time. Its sockets are pairs within this process."""

import asyncio
import os
import socket
from contextlib import ExitStack
from functools import partial
from selectors import EVENT_READ
from types import SimpleNamespace

import pytest

from wallcade.transport import pacing
from wallcade.transport.pacing import (
    CROWD,
    FIRST_TURN_SOCKETS,
    MAX_UNREAD_S,
    MIN_TURN_SOCKETS,
    READ_S,
    TURN_S,
    PacedSelector,
)


@pytest.fixture
def closing():
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def busy(closing):
    """Makes sockets that always have something to read."""

    def make(count):
        pairs = [[*map(closing, socket.socketpair())] for _ in range(count)]
        for _, theirs in pairs:
            theirs.send(b"x")
        return [ours for ours, _ in pairs]

    return make


@pytest.fixture
def pipe(closing):
    reading, writing = os.pipe()
    return closing(os.fdopen(reading, "rb", 0)), closing(os.fdopen(writing, "wb", 0))


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(pacing, "perf_counter", lambda: clock.now)
    clock = SimpleNamespace(now=0.0)
    return clock


@pytest.fixture
def watching(closing, clock):
    def make(files, heard=True):
        selector = closing(PacedSelector())
        for file in files:
            selector.register(file, EVENT_READ)
        if heard:
            selector._newcomers.clear()
        return selector

    return make


def turn(selector):
    return [key.fileobj for key, _ in selector.select(0)]


def test_a_crowd_is_taken_a_few_at_a_time_and_fewer_while_turns_are_slow(busy, watching, clock):
    selector, sizes = watching(busy(100)), []
    for turns_worth in (0, 0.5, 2, 100, 100, 0.5, 0.5):
        clock.now += turns_worth * TURN_S
        sizes.append(len(turn(selector)))
    assert sizes == [
        FIRST_TURN_SOCKETS,
        FIRST_TURN_SOCKETS + 1,
        FIRST_TURN_SOCKETS // 2,
        MIN_TURN_SOCKETS,
        MIN_TURN_SOCKETS,
        3,
        4,
    ]


@pytest.mark.parametrize("count", [3, 40, 400])
@pytest.mark.parametrize("turn_s", [0, 1])
def test_each_is_served_once_before_any_is_served_again(count, turn_s, busy, watching, clock):
    selector, served = watching(sockets := busy(count)), []
    while len(served) < 2 * count:
        clock.now += turn_s
        served += turn(selector)
    assert set(served[:count]) == set(served[count : 2 * count]) == set(sockets)


def test_newcomers_are_taken_one_at_a_time_and_after_the_loops_own_work(busy, watching):
    selector = watching(busy(3), heard=False)
    assert len(selector.select(1)) == 1  # the loop would have slept
    busy_turns = [len(turn(selector)) for _ in range(pacing.MAX_NEWCOMER_WAIT_TURNS + 1)]
    assert busy_turns == [0] * pacing.MAX_NEWCOMER_WAIT_TURNS + [1]
    assert len(selector.select(1)) == 1
    assert len(turn(selector)) == 3  # by now all have been read once


def test_a_loop_with_no_tick_takes_many_newcomers_even_after_a_slow_turn(busy, closing, clock):
    selector = closing(PacedSelector(has_tick=False))
    for newcomer in busy(100):
        selector.register(newcomer, EVENT_READ)
    for _ in range(3):
        clock.now += 10 * TURN_S
        assert len(turn(selector)) == FIRST_TURN_SOCKETS


def test_a_node_does_not_wait_behind_newcomers(busy, watching, clock):
    [node] = busy(1)
    selector = watching([node])
    for newcomer in busy(100):
        selector.register(newcomer, EVENT_READ)
    for _ in range(3):
        clock.now += 1.5 * pacing.POLL_AGAIN_S
        assert turn(selector) == [node]


def test_a_socket_that_closes_while_it_waits_its_turn_is_left_out(busy, watching):
    selector = watching(sockets := busy(20))
    gone = next(iter(set(sockets) - set(turn(selector))))
    selector.unregister(gone)
    assert gone not in turn(selector) + turn(selector)


def test_a_pipe_is_served_as_soon_as_it_is_ready_and_no_sooner(busy, watching, pipe):
    reading, writing = pipe
    selector = watching([*busy(40), reading])
    assert reading not in turn(selector)
    writing.write(b"a tick's result")
    assert reading in turn(selector)


@pytest.mark.parametrize(("count", "naps"), [(CROWD + 1, 1), (CROWD - 1, 0)])
def test_only_after_reading_a_crowd_does_it_nap(count, naps, busy, watching, monkeypatch):
    first, *rest = busy(count)
    for quiet in rest:
        quiet.recv(1)
    selector, waits = watching([first, *rest]), []
    monkeypatch.setattr(selector._pipes, "select", waits.append)
    for _ in range(2):
        assert [key.fileobj for key, _ in selector.select(0.001)] == [first]
    assert waits == [0.001] * naps  # and so it is no longer than the loop would have waited


@pytest.mark.parametrize(("count", "wakes"), [(CROWD, True), (CROWD + 1, False)])
def test_a_few_websockets_wake_the_loop_and_a_crowd_is_read_when_it_is_awake(
    count, wakes, busy, watching
):
    selector, read = watching([]), []
    sockets = busy(count + 1)
    for each in sockets:
        selector.crowd.add(each.fileno(), partial(read.append, each))
    selector.crowd.remove(sockets.pop().fileno())
    assert bool(selector.select(0)) == wakes
    assert sorted(read, key=id) == sorted(sockets, key=id)
    assert selector.crowd.shorten(None) == (None if wakes else MAX_UNREAD_S)


def test_a_slow_crowd_is_read_over_several_turns_without_those_who_leave(busy, watching, clock):
    selector, read = watching([]), []

    def read_slowly(fd):
        read.append(fd)
        clock.now += 0.6 * READ_S

    fds = {each.fileno() for each in busy(7)}
    for fd in fds:
        selector.crowd.add(fd, partial(read_slowly, fd))
    turn(selector)
    assert (len(read), selector.crowd.shorten(1)) == (2, 0)
    selector.crowd.remove(gone := min(fds - {*read}))
    turn(selector)
    turn(selector)
    assert sorted(read) == sorted(fds - {gone})


def test_a_crowd_does_not_close_the_pipe_to_the_arcade(busy, pipe):
    """asyncio closes a pipe that it writes to as soon as it is told that the pipe can be read."""

    async def main():
        loop = asyncio.get_running_loop()
        requests, _ = await loop.connect_write_pipe(asyncio.Protocol, pipe[1])
        for ready in busy(40):
            loop.add_reader(ready, lambda: None)
        for _ in range(40):
            await asyncio.sleep(0)
        assert not requests.is_closing()
        requests.close()

    pacing.run(main())
