"""The wall announces each round's start, scores and end, under one id."""

import asyncio

from tests.support.harness import SLIDER
from tests.support.local_wall import Launcher, local_wall, seat
from tests.support.owner import TO_WIN, play
from tests.support.skipping_clock import on_skipping_clock, until
from wallcade.arcade.events import Switch


def listen(wall):
    """What is announced of the rounds that people play."""
    heard = []
    wall.rounds.began.subscribe(lambda each: each.demo or heard.append(("began", each.id)))
    wall.rounds.ended.subscribe(lambda each: each.demo or heard.append(("ended", each.id)))
    wall.rounds.scored.subscribe(
        lambda scores, *_: heard.extend((s.points, s.round) for s in scores)
    )
    return heard


@on_skipping_clock
async def test_a_round_that_is_won_is_announced_once(tmp_path):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        heard, [phone] = listen(wall), await seat(wall, 1)
        await play({phone: TO_WIN})
        first = wall.rounds.current.id
        await until(lambda: wall.rounds.current.id != first)
        second = wall.rounds.current.id
        assert heard == [("began", first), (TO_WIN, first), ("ended", first), ("began", second)]


@on_skipping_clock
async def test_a_score_keeps_to_its_round_when_several_begin_in_one_tick(tmp_path):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        heard, [phone] = listen(wall), await seat(wall, 1)
        await play({phone: 3})
        first = wall.rounds.current.id
        wall.queue.post(Switch())
        wall.queue.post(Switch())
        await asyncio.sleep(0.1)
        assert [each for each in heard if each[0] == 3] == [(3, first)]
        assert [what for what, _ in heard].count("ended") == 2


@on_skipping_clock
async def test_a_crash_ends_the_round_with_the_points_so_far(tmp_path):
    async with local_wall(tmp_path, launch := Launcher(), game=SLIDER) as wall:
        heard, [phone] = listen(wall), await seat(wall, 1)
        await play({phone: 3})
        first = wall.rounds.current.id
        launch.runners[0].crash()
        await asyncio.sleep(1)
        assert heard == [("began", first), (3, first), ("ended", first)]


@on_skipping_clock
async def test_ids_differ_between_runs_with_one_seed(tmp_path):
    ids = set()
    for _ in range(2):
        async with local_wall(tmp_path, game=SLIDER, seed=1) as wall:
            await seat(wall, 1)
            ids.add(wall.rounds.current.id)
    assert len(ids) == 2
