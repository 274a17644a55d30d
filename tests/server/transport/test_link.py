"""What is on its way to a client, over links of every quality."""

import asyncio

import pytest

from tests.support.bad_link import Conditions, DistantTransport
from tests.support.skipping_clock import now, on_skipping_clock
from wallcade.transport.connection import Connection
from wallcade.transport.fanout import Fanout
from wallcade.transport.link import MAX_PROBES, Link
from wallcade.transport.pictures import Picture

HZ = 60


async def add(fanout, role, conditions):
    connection = Connection(client := DistantTransport(conditions), "127.0.0.1", role)
    client.open(connection)
    await asyncio.sleep(conditions.round_trip_s + 0.1)  # the handshake
    fanout.add(connection)
    return client


async def play(fanout, seconds, size=700):
    """Each state says when it was made."""
    for _ in range(round(seconds * HZ)):
        fanout.set_state(Picture(now(), bytes(size)))
        fanout.flush()
        await asyncio.sleep(1 / HZ)


def made_between(client, start, end):
    return [state["tick"] for state in client.all("state") if start <= state["tick"] < end]


@pytest.mark.parametrize("role", ["node", "player", "watcher"])
@pytest.mark.parametrize("size", [250, 700, 2000, 4500])
@pytest.mark.parametrize(
    "link",
    [Conditions(100), Conditions(100, 0.15, 0.05), Conditions(200, 0.15, 0.05)],
    ids=["100k", "100k far", "200k far"],
)
@on_skipping_clock
async def test_a_slow_link_is_kept_busy_with_under_a_second_in_flight(link, size, role):
    client = await add(fanout := Fanout(), role, link)
    await play(fanout, 10, size)
    bytes_per_s = link.kbits * 1000 / 8
    assert client.most_in_flight < bytes_per_s
    assert len(client.all("state")) > 0.5 * 10 * min(bytes_per_s / (size + 100), HZ)


@on_skipping_clock
async def test_loss_thins_the_picture_without_stopping_it():
    client = await add(fanout := Fanout(), "player", Conditions(200, 0.15, 0.05, loss=0.05))
    await play(fanout, 30)
    assert client.most_in_flight < 25_000
    assert all(len(made_between(client, start, start + 2)) >= 5 for start in range(0, 28, 2))


@pytest.mark.parametrize("size", [250, 4500, 49_000])
@pytest.mark.parametrize("round_trip_s", [0.04, 0.15, 0.6])
@on_skipping_clock
async def test_a_fast_link_gets_every_frame_however_far_it_goes(round_trip_s, size):
    client = await add(fanout := Fanout(), "watcher", Conditions(100_000, round_trip_s, 0.03))
    await play(fanout, 10 * round_trip_s, size)
    settled = now() - 0.001
    await play(fanout, 2, size)
    await asyncio.sleep(1)
    assert len(made_between(client, settled, now())) == 2 * HZ


@on_skipping_clock
async def test_a_node_nearby_loses_nothing_when_a_still_picture_turns_to_noise():
    node = await add(fanout := Fanout(), "node", Conditions(round_trip_s=0.002))
    await play(fanout, 1, size=20)
    await play(fanout, 1, size=49_000)
    assert len(node.all("state")) == 2 * HZ


@on_skipping_clock
async def test_the_picture_follows_a_link_that_worsens_and_recovers():
    client = await add(fanout := Fanout(), "watcher", link := Conditions(10_000, 0.02))
    await play(fanout, 5)
    link.kbits = 100
    await play(fanout, 4)
    assert client.most_in_flight < 0.8 * HZ * 750, "what was sent before it could be known"
    client.most_in_flight = 0
    await play(fanout, 4)
    assert client.most_in_flight < 12_500
    link.kbits = 10_000
    await play(fanout, 4)
    assert len(made_between(client, now() - 2.01, now() - 1.01)) == HZ


@pytest.mark.parametrize("size", [250, 700])
@pytest.mark.parametrize("round_trip_s", [0.005, 0.15])
@on_skipping_clock
async def test_a_node_whose_link_collapses_is_under_a_second_behind(round_trip_s, size):
    node = await add(fanout := Fanout(), "node", link := Conditions(20_000, round_trip_s, 0.02))
    await play(fanout, 4, size)
    assert len(made_between(node, now() - 2.01, now() - 1.01)) == HZ
    link.kbits = 100
    await play(fanout, 5, size)
    assert max(at - state["tick"] for at, event, state in node.log if event == "state") < 1


@on_skipping_clock
async def test_a_stall_leaves_under_a_second_of_old_frames_on_the_way():
    client = await add(fanout := Fanout(), "player", link := Conditions(10_000, 0.02))
    await play(fanout, 3)
    link.stalled, began = True, now()
    await play(fanout, 10)
    link.stalled, ended = False, now()
    await play(fanout, 2)
    assert len(made_between(client, began, ended)) < HZ
    assert len(made_between(client, ended + 0.51, ended + 1.51)) == HZ


@pytest.mark.parametrize(("crowd", "most_a_second"), [(0, 5), (1000, 0.6)])
@on_skipping_clock
async def test_a_good_link_is_seldom_asked_for_a_receipt(crowd, most_a_second):
    fanout = Fanout()
    for _ in range(crowd):
        fanout.add(other := Connection(DistantTransport(Conditions()), "127.0.0.1", "player"))
        fanout.watch(other, 0)
    client = await add(fanout, "watcher", Conditions(round_trip_s=0.02))
    await play(fanout, 3)
    client.receipts = 0
    await play(fanout, 10)
    assert 0 < client.receipts <= 10 * most_a_second


@on_skipping_clock
async def test_a_phone_is_told_when_its_link_turns_poor_and_when_it_is_good_again():
    phone = await add(fanout := Fanout(), "player", link := Conditions(10_000, 0.15, 0.05))
    told = []
    for link.kbits in (10_000, 100, 10_000):
        await play(fanout, 6)
        told.append([report["poor"] for report in phone.all("link")])
    assert told == [[], [True], [True, False]]


def test_an_answer_to_the_newest_ping_covers_the_older_ones():
    link = Link()
    link.answered(link.probe(0)[2:], 0)
    written = [link.count(bytes(2000), 0) for _ in range(2 * MAX_PROBES)]
    assert not link.has_room(0)
    assert not link.answered(b"what", 0)
    assert link.answered(written[-1][-4:], 0)
    assert link.arrived == link.sent
    assert not link.answered(written[-2][-4:], 0)


def test_a_client_that_gives_no_receipts_is_not_held_back():
    link = Link()
    link.probe(0)
    assert link.count(data := bytes(1_000_000), 60) == data
    assert link.has_room(60)


@pytest.mark.parametrize("pause_s", [0.2, 0.35])
@on_skipping_clock
async def test_a_fast_client_that_reads_in_bursts_gets_every_frame_for_few_receipts(pause_s):
    client = await add(fanout := Fanout(), "watcher", link := Conditions())
    playing = asyncio.create_task(play(fanout, 12))
    await asyncio.sleep(0.5)
    while not playing.done():
        link.stalled = True
        await asyncio.sleep(pause_s)
        link.stalled = False
        await asyncio.sleep(0.025)
    assert len(made_between(client, 7.005, 11.005)) == 4 * HZ
    assert client.receipts < 12 * 8
