import socket
import threading

import pytest

from tests.support.harness import until
from tests.support.receivers import DdpReceiver
from wallcade_node.outputs import network

pytestmark = pytest.mark.slow

PACKET = bytes([0x41, 0, 0x0B, 1, 0, 0, 0, 0, 0, 3, 1, 2, 3])


async def test_a_name_is_followed_as_it_appears_and_moves_and_a_slow_look_up_costs_no_frame(
    monkeypatch,
):
    answers, answering = [], threading.Event()

    def look_up(*_):
        answering.wait()
        if not answers:
            raise socket.gaierror
        return [(0, 0, 0, "", ("127.0.0.1", answers[-1]))]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(network, "LOOK_UP_AGAIN_S", -1)
    datagrams = network.UdpSender(network.NetworkSettings(host="wall.test", port=1))
    answering.set()
    with pytest.raises(OSError, match=r"wall\.test cannot be found"):
        datagrams.send([PACKET])
    with DdpReceiver() as old, DdpReceiver() as new:
        answers.append(old.port)
        datagrams.send([PACKET])
        answering.clear()
        datagrams.send([PACKET])
        await until(lambda: len(old.frames) == 2)
        answers.append(new.port)
        answering.set()
        await until(lambda: datagrams.send([PACKET]) or new.frames)
    datagrams.close()
    for thread in threading.enumerate():
        if thread.name == "wall.test":
            thread.join()


async def test_a_closed_port_is_complained_of_and_costs_no_frame_once_it_opens(monkeypatch):
    with DdpReceiver() as gone:
        datagrams = network.UdpSender(network.NetworkSettings(host="127.0.0.1", port=gone.port))
        datagrams.send([PACKET] * 3)
        assert datagrams.delivery_problem() is None
    datagrams.send([PACKET] * 3)
    assert datagrams.delivery_problem().startswith("Connection refused")
    with DdpReceiver(gone.port) as back:
        datagrams.send([PACKET] * 3)
        await until(lambda: len(back.frames) == 3)
    monkeypatch.setattr(network, "PROBLEM_LASTS_S", 0)
    assert datagrams.delivery_problem() is None
    datagrams.close()
