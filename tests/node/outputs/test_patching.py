"""Start channels, universes that outputs share, and multicast."""

import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
from sacn.messages.data_packet import DataPacket

from tests.node.outputs.test_dmx import PIXELS, sent
from tests.support.namespaces import Namespace
from wallcade_node.outputs.artnet import ArtNet
from wallcade_node.outputs.ddp import Ddp
from wallcade_node.outputs.sacn import Sacn

pytestmark = pytest.mark.slow

DATA = PIXELS.tobytes()
LISTEN = """
import socket
sockets = []
for group in ("239.255.0.255", "239.255.1.0"):
    sockets.append(each := socket.socket(type=socket.SOCK_DGRAM))
    each.bind((group, 5568))
    each.settimeout(20)
    membership = socket.inet_aton(group) + socket.inet_aton("10.9.0.2")
    each.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, membership)
print(flush=True)
for each, count in zip(sockets, (5, 4)):
    print(*(each.recv(2048).hex() for _ in range(count)))
"""
SEND = """
import sys
import numpy as np
from wallcade_node.outputs.sacn import Sacn
for interface in sys.argv[1:]:
    keys = {"start_universe": 255, "sync": True, "interface": interface or None}
    try:
        output = Sacn(Sacn.Settings(host="multicast", **keys), (171, 3))
        try:
            output.show(np.full((171, 3), 7, np.uint8))
        finally:
            output.close()
        print("sent")
    except OSError as error:
        print(error)
"""


def test_ddp_begins_at_the_start_channel():
    packets = sent(Ddp, [np.tile(PIXELS, (2, 1))], start_channel=301)
    assert [int.from_bytes(packet[4:8]) for packet in packets] == [300, 1740]
    assert b"".join(packet[10:] for packet in packets) == DATA * 2


@pytest.mark.parametrize(
    ("keys", "in_first", "in_second"),
    [
        ({"start_channel": 4}, 507, 510),
        ({"start_channel": 3}, 510, 510),
        ({"start_channel": 510}, 3, 510),
        ({"start_channel": 3, "channels_per_universe": 510}, 508, 510),
        ({"start_channel": 512, "channels_per_universe": 512}, 1, 512),
    ],
)
def test_only_the_first_universe_begins_at_the_start_channel(keys, in_first, in_second):
    first, second, *_ = sent(Sacn, [PIXELS], **keys)
    assert first[126:] == bytes(keys["start_channel"] - 1) + DATA[:in_first]
    assert second[126:] == DATA[in_first:][:in_second]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"start_channel": 511}, "no room"),
        ({"start_channel": 301, "channels_per_universe": 300}, "no room"),
        ({"host": "239.255.0.1"}, 'host = "multicast"'),
        ({"interface": "127.0.0.1"}, "goes with"),
        ({"host": "multicast", "interface": "eth0"}, "own address"),
    ],
)
def test_a_patch_that_cannot_work_is_refused(keys, words):
    with pytest.raises(ValueError, match=words):
        Sacn.Settings(**{"host": "127.0.0.1"} | keys)


def shared_universe(kind):
    """The packets as two outputs of one LED each take turns, and the first closes early."""
    with socket.socket(type=socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(20)
        host, port = receiver.getsockname()
        left, right = (
            kind(kind.Settings(host=host, port=port, start_channel=start), (1, 3))
            for start in (1, 4)
        )
        with closing(right):
            with closing(left):
                for output, level in ((left, 1), (right, 2), (left, 3)):
                    output.show(np.full((1, 3), level, np.uint8))
            right.show(np.full((1, 3), 4, np.uint8))
        receiver.sendto(b"end", (host, port))
        return list(iter(lambda: receiver.recv(2048), b"end"))


def test_art_net_outputs_that_share_a_universe_keep_each_others_channels():
    packets = shared_universe(ArtNet)
    assert [packet[12] for packet in packets] == [1, 2, 3, 4]
    assert [tuple(packet[18::3]) for packet in packets] == [(1, 0), (1, 2), (3, 2), (0, 4)]


def test_sacn_outputs_that_share_a_universe_are_one_stream_which_the_last_one_ends():
    packets = [DataPacket.make_data_packet(packet) for packet in shared_universe(Sacn)]
    assert [each.dmxData[:6:3] for each in packets[:5]] == [(1, 0), (1, 2), (3, 2), (0, 4), (0, 0)]
    assert [each.sequence for each in packets] == [1, 2, 3, 4, 5, 6, 7]
    assert [each.option_StreamTerminated for each in packets] == [False] * 4 + [True] * 3
    assert len({each.cid for each in packets}) == 1


def test_outputs_on_their_own_threads_send_a_shared_universe_in_order():
    def send(start):
        with closing(
            ArtNet(ArtNet.Settings(host=host, port=port, start_channel=start), (1, 3))
        ) as output:
            for _ in range(40):
                output.show(PIXELS[:1])
                everyone.wait(20)

    everyone = threading.Barrier(3)
    with socket.socket(type=socket.SOCK_DGRAM) as receiver, ThreadPoolExecutor(3) as threads:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(20)
        host, port = receiver.getsockname()
        list(threads.map(send, (1, 4, 7)))
        assert [receiver.recv(2048)[12] for _ in range(120)] == [*range(1, 121)]


@pytest.mark.parametrize("by_route", [False, True])
def test_multicast_sends_each_universe_to_its_own_group(by_route):
    with Namespace() as here, here.neighbour("10.9.0.1/24", "10.9.0.2/24") as there:
        listener = there.start(sys.executable, "-c", LISTEN, stdout=subprocess.PIPE, text=True)
        listener.stdout.readline()
        if by_route:
            here.ip("route add default via 10.9.0.2")
            assert here.run(sys.executable, "-c", SEND, "") == "sent\n"
        else:
            said = here.run(sys.executable, "-c", SEND, "", "10.9.0.7", "10.9.0.1").splitlines()
            assert "no route" in said[0]
            assert "no address 10.9.0.7" in said[1]
            assert said[2] == "sent"
        first, second = ([*map(bytes.fromhex, line.split())] for line in listener.stdout)
    assert len(first.pop(1)) == 49  # the sync packet
    for packets, universe, channels in ((first, 255, 510), (second, 256, 3)):
        data, *goodbyes = map(DataPacket.make_data_packet, packets)
        assert (data.universe, data.dmxData.count(7)) == (universe, channels)
        assert [each.option_StreamTerminated for each in goodbyes] == [True] * 3
