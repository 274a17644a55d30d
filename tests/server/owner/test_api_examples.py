"""The manual has an example of every route, and each agrees with a real server."""

import pytest
from aiohttp.test_utils import make_mocked_request

from tests.support.api_examples import differences, example_wall, examples
from tests.support.harness import SLIDER
from tests.support.local_wall import local_wall

ADVICE = "tests/support/api_examples.py says how to capture a reply."


def name_of(route):
    return f"{route.method.replace('HEAD', 'GET')} {route.resource.canonical}"


async def test_every_route_has_an_example_that_succeeds(tmp_path):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        router, shown = wall.server.app.router, set()
        for example in examples():
            if int(example.reply.first_line.split()[1]) < 400:
                request = make_mocked_request(*example.request.first_line.split())
                shown.add(name_of((await router.resolve(request)).route))
        assert {name_of(route) for route in router.routes()} - shown == set(), ADVICE


@pytest.mark.slow
async def test_a_real_server_replies_as_the_examples_show(tmp_path):
    stale = []
    async with example_wall(tmp_path) as wall:
        for example in examples():
            found = differences(example.reply, await wall.replay(example))
            stale += [f"{example.request.first_line}: {difference}" for difference in found]
    assert stale == [], ADVICE
