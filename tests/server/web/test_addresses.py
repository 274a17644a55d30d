import asyncio

import ifaddr
import pytest

from tests.support.harness import SLIDER
from tests.support.local_wall import local_wall
from tests.support.phone import Phone
from tests.support.skipping_clock import on_skipping_clock, until
from wallcade import server
from wallcade.web import addresses


@pytest.fixture
def network(monkeypatch):
    """The machine's adapters, by name."""
    adapters = {"lo": "127.0.0.1"}

    def listing():
        return [ifaddr.Adapter(n, n, [ifaddr.IP(ip, 24, n)]) for n, ip in adapters.items()]

    monkeypatch.setattr(ifaddr, "get_adapters", listing)
    return adapters


def test_the_address_is_that_of_the_real_local_network(network):
    network.update(docker0="172.17.0.1", eth0="169.254.3.4", wlan0="10.42.0.1")
    assert addresses.own_url(None, 80) == addresses.own_url("::", 80) == "http://10.42.0.1:80"
    assert addresses.own_url("::1", 80) == "http://[::1]:80"


@on_skipping_clock
async def test_when_the_network_comes_up_everyone_is_told_the_new_address(network, tmp_path):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        phone = Phone(wall.gateway)
        token = phone.heard["hello"]["token"]
        following = asyncio.create_task(server.follow_address(wall, "0.0.0.0", 80))
        network["wlan0"] = "192.168.4.1"
        await until(lambda: phone.heard["hello"]["join_url"] == "http://192.168.4.1:80/play")
        following.cancel()
        assert phone.heard["hello"]["token"] == token
