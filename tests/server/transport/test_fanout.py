"""Who is sent what, and in which order."""

import asyncio
import socket

import pytest

from tests.support.phone import FakeTransport
from tests.support.skipping_clock import on_skipping_clock
from wallcade.transport import wire
from wallcade.transport.connection import MAX_BACKLOG_BYTES, Connection
from wallcade.transport.fanout import BATCH, CUE_LIFE_S, Fanout
from wallcade.transport.pictures import Picture
from wallcade_shared.protocol import Show

DT = 0.02


class CostlyTransport(FakeTransport):
    """Each write takes a tenth of a millisecond."""

    def write(self, data):
        asyncio.get_running_loop().now += 0.0001
        super().write(data)


def add(fanout, role, kind=FakeTransport):
    fanout.add(connection := Connection(kind(), "127.0.0.1", role))
    return connection


def publish(fanout, tick):
    fanout.set_state(Picture(tick, b"pixels"))
    fanout.flush()


def ticks(transport):
    return [state["tick"] for state in transport.all("state")]


async def play(fanout, numbers):
    for tick in numbers:
        publish(fanout, tick)
        await asyncio.sleep(DT)


@on_skipping_clock
async def test_only_nodes_are_served_within_the_tick():
    fanout = Fanout()
    connections = [add(fanout, role) for role in ("watcher", "operator", "player", "node")]
    publish(fanout, 1)
    assert [ticks(one.transport) for one in connections] == [[], [], [], [1]]
    await asyncio.sleep(0)
    assert [ticks(one.transport) for one in connections] == [[1]] * 4


@on_skipping_clock
async def test_players_are_served_before_watchers():
    fanout = Fanout()
    watcher, player = (add(fanout, role, CostlyTransport) for role in ("watcher", "player"))
    await play(fanout, [1])
    assert player.transport.times("state") < watcher.transport.times("state")


@on_skipping_clock
async def test_a_crowd_is_served_in_slices():
    fanout = Fanout()
    crowd = [add(fanout, "player", CostlyTransport) for _ in range(200)]
    publish(fanout, 1)
    await asyncio.sleep(0)
    assert 0 < sum(len(one.transport.log) for one in crowd) <= BATCH


@on_skipping_clock
async def test_a_crowd_too_large_for_a_tick_slows_evenly_and_leaves_watchers_a_share():
    fanout = Fanout()
    players = [add(fanout, "player", CostlyTransport) for _ in range(500)]
    watcher = add(fanout, "watcher", CostlyTransport)
    await play(fanout, range(20))
    counts = [len(one.transport.log) for one in players]
    assert 5 < min(counts) <= max(counts) <= min(counts) + 1 < 20
    assert len(watcher.transport.log) >= min(counts)


@pytest.mark.parametrize("role", ["node", "player", "watcher"])
@on_skipping_clock
async def test_a_stalled_connection_holds_one_frame_and_goes_on_with_the_newest(role):
    fanout = Fanout()
    stalled, other = add(fanout, role).transport, add(fanout, role).transport
    stalled.stalled = True
    await play(fanout, range(1, 51))
    assert stalled.unsent == Picture(1, b"pixels").state
    stalled.resume()
    await play(fanout, [51])
    assert ticks(stalled) == [1, 51]
    assert ticks(other) == [*range(1, 52)]
    assert fanout.skipped == 49


@pytest.mark.parametrize(("fps", "states"), [(0, 0), (1, 4), (15, 60), (1000, 200)])
@on_skipping_clock
async def test_a_watcher_gets_the_rate_that_it_asks_for(fps, states):
    fanout = Fanout()
    fanout.watch(watcher := add(fanout, "watcher"), fps)
    await play(fanout, range(200))
    assert len(watcher.transport.all("state")) == states


@on_skipping_clock
async def test_shows_are_thinned_to_five_a_second_and_the_last_arrives():
    fanout = Fanout()
    watcher = add(fanout, "watcher").transport
    for tick in range(50):
        fanout.set_show(Show("pong", "play", waiting=tick))
        await play(fanout, [tick])
    assert len(watcher.all("show")) == 5
    await play(fanout, range(15))
    assert watcher.heard["show"]["waiting"] == 49


@on_skipping_clock
async def test_a_cue_is_not_sent_to_players_to_latecomers_or_late():
    fanout = Fanout()
    node, player, stalled = (add(fanout, role).transport for role in ("node", "player", "watcher"))
    stalled.stalled = True
    await play(fanout, [0])
    fanout.add_cue(wire.event("cue", "pop"))
    latecomer = add(fanout, "watcher").transport
    await play(fanout, range(round(CUE_LIFE_S / DT) + 1))
    stalled.resume()
    await play(fanout, [0])
    assert [one.all("cue") for one in (node, player, stalled, latecomer)] == [["pop"], [], [], []]


@on_skipping_clock
async def test_a_newcomer_sees_what_is_showing_until_it_is_forgotten():
    fanout = Fanout()
    publish(fanout, 1)
    assert ticks(add(fanout, "watcher").transport) == [1]
    fanout.forget()
    assert not add(fanout, "watcher").transport.log


@on_skipping_clock
async def test_a_connection_that_reads_none_of_its_answers_is_cut_off():
    connection = Connection(transport := FakeTransport(), "127.0.0.1")
    transport.stalled = True
    for _ in range(20):
        connection.send(bytes(MAX_BACKLOG_BYTES // 10))
    assert transport.aborted
    assert len(transport.unsent) <= MAX_BACKLOG_BYTES * 1.1


@pytest.mark.parametrize("size", [500, 300_000], ids=["refused whole", "taken in part"])
async def test_a_write_that_a_full_socket_does_not_take_is_finished_before_the_next(size):
    ours, theirs = socket.socketpair()
    with theirs:
        loop = asyncio.get_running_loop()
        transport, _ = await loop.connect_accepted_socket(asyncio.Protocol, ours)
        fanout, expected, received = Fanout(), b"", b""
        fanout.add(watcher := Connection(transport, "127.0.0.1", fd=ours.fileno()))

        async def show(tick, size):
            fanout.set_state(picture := Picture(tick, bytes(size)))
            fanout.flush()
            await asyncio.sleep(0)
            return picture.state

        expected += await show(tick := 1, 1)
        assert watcher.link.clear_until > loop.time()
        while not transport.get_write_buffer_size():
            expected += await show(tick := tick + 1, size)
        received += theirs.recv(10**6)  # which makes room that the next picture must not take
        fanout.set_state(Picture(tick + 1, b"skipped"))
        fanout._serve_watchers([watcher], loop.time())
        theirs.setblocking(False)
        while len(received) < len(expected):
            received += await loop.sock_recv(theirs, 10**6)
        expected += await show(tick + 2, 1)
        received += await loop.sock_recv(theirs, 10**6)
        assert received == expected
        assert (fanout.skipped, watcher.link.sent) == (1, len(expected))
        transport.abort()


@on_skipping_clock
async def test_a_watcher_may_ask_for_fewer_pictures_at_any_time():
    fanout = Fanout()
    watcher = add(fanout, "watcher")
    await play(fanout, range(5))
    fanout.watch(watcher, 0)
    await play(fanout, range(5, 10))
    assert ticks(watcher.transport) == [*range(5)]
