"""The server's features are independent of each other."""

import asyncio

import pytest

from tests.support.harness import SLIDER
from tests.support.local_wall import JOIN_URL, Launcher, seat
from tests.support.owner import TO_WIN, play
from tests.support.skipping_clock import on_skipping_clock
from wallcade import server
from wallcade.feature import Feature
from wallcade.settings import sources

FEATURES = sorted(
    name
    for name, value in vars(server).items()
    if isinstance(value, type) and issubclass(value, Feature) and value is not Feature
)


class LeftOut(Feature):
    def __init__(self, *_):
        pass


@pytest.mark.parametrize("left_out", [*([name] for name in FEATURES), FEATURES], ids="+".join)
@on_skipping_clock
async def test_a_wall_plays_without_any_of_its_features(tmp_path, monkeypatch, left_out):
    for name in left_out:
        monkeypatch.setattr(server, name, LeftOut)
    given = sources.read(
        None, data_dir=tmp_path, game=SLIDER, host="127.0.0.1", port=0, https=False
    )
    async with server.assemble(given, launch=Launcher()) as assembled:
        await assembled.wall.start(JOIN_URL)
        running = asyncio.create_task(assembled.run())
        [phone] = await seat(assembled.wall, 1)
        await play({phone: TO_WIN})
        assert (phone.heard["show"]["winner"], running.done()) == (0, False)
        running.cancel()
        await asyncio.wait([running])
