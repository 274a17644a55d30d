"""How phones share their budget."""

import asyncio
from itertools import pairwise
from random import Random

import pytest

from tests.support.phone import FakeTransport
from tests.support.skipping_clock import now, on_skipping_clock
from wallcade.transport import wire
from wallcade.transport.budget import with_headers
from wallcade.transport.connection import Connection
from wallcade.transport.fanout import Fanout
from wallcade.transport.pictures import Picture
from wallcade_shared.protocol import Show, You

HZ = 50
PAGE_PATIENCE_S = 1.5  # of silence, after which a page says that the connection is lost


class MeteredTransport(FakeTransport):
    def __init__(self):
        super().__init__()
        self.costs = []  # (time, bytes with headers)
        self.visits = 0

    def write(self, data):
        self.costs.append((now(), with_headers(len(data))))
        super().write(data)

    def get_write_buffer_size(self):
        self.visits += 1
        return super().get_write_buffer_size()


def add(fanout, count, fps=20, role="player", **fields):
    crowd = [Connection(MeteredTransport(), "127.0.0.1", role, **fields) for _ in range(count)]
    for connection in crowd:
        fanout.add(connection)
        fanout.watch(connection, fps)
    return crowd


async def play(fanout, seconds, size=700, each_tick=lambda tick: None, hz=HZ):
    for tick in range(round(seconds * hz)):
        fanout.set_state(Picture(tick, bytes(size)))
        fanout.flush()
        each_tick(tick)
        await asyncio.sleep(1 / hz)


def megabits(crowd, second):
    costs = (cost for one in crowd for at, cost in one.transport.costs if 0 <= at - second < 1)
    return sum(costs) * 8 / 1e6


def pictures(crowd):
    return [len(one.transport.all("state")) for one in crowd]


@on_skipping_clock
async def test_phones_within_the_budget_get_all_that_they_ask_for():
    crowd = add(fanout := Fanout(), 60)
    await play(fanout, 3)
    assert set(pictures(crowd)) == {60}


@pytest.mark.parametrize("hz", [5, HZ])
@on_skipping_clock
async def test_a_thousand_phones_fill_ten_megabits_evenly(hz):
    crowd = add(fanout := Fanout(), 1000)
    await play(fanout, 4, hz=hz)
    assert all(9 < megabits(crowd, second) <= 10 for second in (0, 1, 2.5))
    assert 5 <= min(pictures(crowd)) >= max(pictures(crowd)) - 1


@on_skipping_clock
async def test_the_budget_can_be_changed_while_they_play():
    crowd = add(fanout := Fanout(phone_megabits=1), 100)
    for fanout.phone_megabits in (1, 4, 0.5):
        await play(fanout, 1.5)
        assert 0.9 < megabits(crowd, now() - 1) / fanout.phone_megabits <= 1


@on_skipping_clock
async def test_nodes_stations_and_watchers_are_outside_the_budget():
    add(fanout := Fanout(phone_megabits=0.1), 50)
    others = add(fanout, 1, role="node") + add(fanout, 1, role="watcher")
    others += add(fanout, 1, station=True)
    await play(fanout, 2)
    assert pictures(others) == [40, 40, 40]


@on_skipping_clock
async def test_the_newest_you_and_show_arrive_however_much_of_everything_there_is():
    crowd = add(fanout := Fanout(phone_megabits=1), 100)

    def change_everything(tick):
        fanout.set_show(Show("pong", "play", title="x" * 900, waiting=tick))
        for phone in crowd:
            phone.tell(You(place=tick))

    await play(fanout, 6, each_tick=change_everything)
    assert megabits(crowd, 4) <= 1
    for event in ("you", "show", "state"):
        assert min(len(one.transport.all(event)) for one in crowd) >= 1
    await play(fanout, 4)
    heard = [one.transport.heard for one in crowd]
    newest = {each["you"]["place"] for each in heard} | {each["show"]["waiting"] for each in heard}
    assert newest == {6 * HZ - 1}


@on_skipping_clock
async def test_a_you_does_not_wait_for_its_phones_turn_at_a_picture():
    crowd = add(fanout := Fanout(phone_megabits=1), 300)
    await play(fanout, 0.5)
    crowd[-1].tell(You(note="your turn"))
    await play(fanout, 2 / HZ)
    assert [you["note"] for you in crowd[-1].transport.all("you")] == ["your turn"]
    assert pictures(crowd[-1:]) == [0]


@pytest.mark.parametrize(("every", "within_budget"), [(10, True), (1, False)])
@on_skipping_clock
async def test_acknowledgements_count_but_cannot_stop_the_rest(every, within_budget):
    crowd = add(fanout := Fanout(phone_megabits=1), 100)

    def acknowledge(tick):
        for phone in crowd[tick % every :: every]:
            phone.send(wire.event("ack", tick))

    await play(fanout, 4, each_tick=acknowledge)
    assert (megabits(crowd, 2) <= 1) == within_budget
    assert min(pictures(crowd)) >= 1


@on_skipping_clock
async def test_a_phone_with_few_pictures_never_falls_silent():
    crowd = add(fanout := Fanout(phone_megabits=1), 100)
    await play(fanout, 10, size=4500)
    assert max(pictures(crowd)) <= 3
    for phone in crowd:
        times = [0, *(at for at, _, _ in phone.transport.log), now()]
        assert max(later - earlier for earlier, later in pairwise(times)) < PAGE_PATIENCE_S


@on_skipping_clock
async def test_a_phone_that_asks_for_no_pictures_gets_no_heartbeat():
    [phone] = add(fanout := Fanout(), 1, fps=0)
    await play(fanout, 3)
    assert not phone.transport.log


@pytest.mark.parametrize(("fps", "budget"), [(20, 2), (1, 100)])
@on_skipping_clock
async def test_phones_are_not_visited_at_every_tick(fps, budget):
    crowd = add(fanout := Fanout(budget), 200, fps)
    await play(fanout, 8)
    assert sum(one.transport.visits for one in crowd) < 3 * sum(pictures(crowd))


@on_skipping_clock
async def test_a_phone_that_has_gone_is_sent_nothing_more():
    crowd = add(fanout := Fanout(phone_megabits=0.5), 40)
    await play(fanout, 1)
    before = [len(one.transport.log) for one in crowd]
    for phone in crowd:
        phone.tell(You())
        fanout.remove(phone)
    await play(fanout, 2)
    assert [len(one.transport.log) for one in crowd] == before


async def play_noise(fanout, seconds):
    """Pictures that cost as much as those of a celebration, with changes or without."""
    for tick in range(round(seconds * HZ)):
        fanout.set_state(Picture(tick, rgb=Random(now()).randbytes(600)))
        fanout.flush()
        await asyncio.sleep(1 / HZ)


async def crowded_round():
    """Each phone has as little of the budget as one of 5,000 at a relay with 25 Mbit/s."""
    crowd = add(fanout := Fanout(phone_megabits=1), 200, takes_changes=True)
    fanout.set_show(Show("rally", "play"))
    for phone in crowd:
        phone.tell(You(score=1))
    await play_noise(fanout, 6)
    return fanout, crowd


@on_skipping_clock
async def test_the_results_reach_a_crowd_ahead_of_its_pictures():
    fanout, crowd = await crowded_round()
    for phone in crowd:
        phone.tell(You(score=2))
    fanout.set_show(Show("rally", "results", headline="x" * 1000))
    await play_noise(fanout, 2.8)
    heard = [one.transport.heard for one in crowd]
    assert {(each["show"]["phase"], each["you"]["score"]) for each in heard} == {("results", 2)}


@pytest.mark.parametrize(("phase", "score"), [("play", 1), ("results", 2)])
@on_skipping_clock
async def test_only_a_final_score_does_not_wait_for_a_picture(phase, score):
    fanout, crowd = await crowded_round()
    fanout.set_show(Show("rally", phase))
    await play_noise(fanout, 3)
    last_served = max(crowd, key=lambda phone: phone.transport.times("state")[-1])
    last_served.tell(You(score=2))
    await play_noise(fanout, 0.2)
    assert last_served.transport.heard["you"]["score"] == score
