"""Art-Net and sACN, as sent over loopback and then decoded by tshark and the sacn package."""

import select
import socket
import struct
import subprocess
from itertools import islice

import numpy as np
import pytest
from sacn.messages.data_packet import DataPacket
from sacn.messages.sync_packet import SyncPacket

from wallcade_node import Mistake
from wallcade_node.outputs.artnet import ArtNet
from wallcade_node.outputs.sacn import Sacn
from wallcade_node.render.driver import OutputDriver
from wallcade_node.render.output_config import OutputConfig

pytestmark = pytest.mark.slow

PIXELS = np.random.default_rng(1).integers(0, 256, (401, 3), np.uint8)
RAW_IP = 101


def sent(kind, frames, **keys):
    with socket.socket(type=socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(20)
        address = receiver.getsockname()
        output = kind(kind.Settings(host="127.0.0.1", port=address[1], **keys), frames[0].shape)
        packets = []
        for step in [*(lambda frame=frame: output.show(frame) for frame in frames), output.close]:
            step()
            receiver.sendto(b"end", address)
            packets += iter(lambda: receiver.recv(2048), b"end")
        return packets


def tshark(folder, packets, port, *options):
    capture = struct.pack("<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, RAW_IP)
    for packet in packets:
        size, loopback = 28 + len(packet), socket.inet_aton("127.0.0.1")
        capture += struct.pack("<IIII", 0, 0, size, size)
        capture += struct.pack(">BxH4xBB2x4s4s", 0x45, size, 64, 17, loopback, loopback)
        capture += struct.pack(">HHH2x", port, port, size - 20) + packet
    (folder / "sent.pcap").write_bytes(capture)
    command = ["tshark", "-n", "-r", folder / "sent.pcap", "-T", "fields", *options]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return [line.split("\t") for line in printed.splitlines()]


def fields(*names):
    return [word for name in names for word in ("-e", name)]


def test_tshark_reads_our_art_net_as_the_right_pixels(tmp_path):
    packets = sent(ArtNet, [PIXELS], start_universe=255, sync=True)
    wanted = fields("artnet.header.opcode", "artnet.output.universe", "dmx_chan.data_filter")
    *rows, sync = tshark(tmp_path, packets, 6454, *wanted)
    assert [int(row[1]) for row in rows] == [255, 256, 257]
    data = [bytes.fromhex(row[2].replace(",", "").replace(":", "")) for row in rows]
    assert [len(each) for each in data] == [510, 510, 184]
    assert b"".join(data) == PIXELS.tobytes() + b"\0"
    assert sync[0] == "0x5200"


def test_tshark_reads_our_sacn_as_the_right_pixels(tmp_path):
    packets = sent(Sacn, [PIXELS], start_universe=255, priority=7)[:3]
    options = ["--enable-heuristic", "acn", "-o", "acn.dmx_enable:TRUE"]
    options += ["-o", "acn.dmx_display_zeros:TRUE", "-o", "acn.dmx_display_leading_zeros:TRUE"]
    wanted = fields("acn.dmx.universe", "acn.dmx.priority", "acn.dmx.data")
    rows = tshark(tmp_path, packets, 5568, *options, *wanted)
    assert [row[:2] for row in rows] == [["255", "7"], ["256", "7"], ["257", "7"]]
    lines = [line.partition(": ")[2] for row in rows for line in row[2].split(",")]
    assert bytes.fromhex("".join(lines).replace("|", "")) == PIXELS.tobytes()


def test_the_sacn_package_reads_the_pixels_the_sync_and_the_goodbyes():
    packets = sent(Sacn, [PIXELS], sync=True, channels_per_universe=512)
    data = [DataPacket.make_data_packet(packet) for packet in packets[:3]]
    assert [(each.universe, each.syncAddr) for each in data] == [(1, 1), (2, 1), (3, 1)]
    assert b"".join(bytes(each.dmxData) for each in data) == PIXELS.tobytes().ljust(1536, b"\0")
    assert bytes(data[0].getBytes()) == packets[0]
    assert bytes(SyncPacket(data[0].cid, 1, data[0].sequence).getBytes()) == packets[3]
    goodbyes = [DataPacket.make_data_packet(packet) for packet in packets[4:]]
    assert [each.universe for each in goodbyes] == [1, 2, 3] * 3
    assert all(each.option_StreamTerminated and not any(each.dmxData) for each in goodbyes)


def test_art_net_numbers_its_frames_and_never_uses_zero():
    assert [packet[12] for packet in sent(ArtNet, [PIXELS[:1]] * 256)] == [*range(1, 256), 1]


def test_rgbw_pixels_fill_a_universe_whole():
    first, second = sent(ArtNet, [np.full((129, 3), (9, 5, 3), np.uint8)], color_order="GRBW")
    assert (first[18:], second[18:]) == (bytes([2, 6, 0, 3]) * 128, bytes([2, 6, 0, 3]))


def test_universes_past_the_last_are_refused():
    with pytest.raises(Mistake, match="Lower `start_universe`"):
        sent(ArtNet, [PIXELS], start_universe=32766)


def test_an_sacn_stream_is_terminated_at_each_release_and_begins_again_as_the_same_source():
    with socket.socket(type=socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(20)
        settings = Sacn.Settings(host="127.0.0.1", port=receiver.getsockname()[1])
        driver, sources = OutputDriver(OutputConfig("desk", Sacn, settings), 2, 2), set()
        packets = iter(lambda: DataPacket.make_data_packet(receiver.recv(2048)), None)
        for _ in range(2):
            driver.offer(np.full((2, 2, 3), 255, np.uint8))
            first = next(packets)
            assert (first.option_StreamTerminated, first.dmxData[0]) == (False, 255)
            driver.offer(None)
            goodbyes = list(islice((each for each in packets if each.option_StreamTerminated), 3))
            sources.update(each.cid for each in (first, *goodbyes))
        driver.stop()
        driver.join(10)
        assert len(sources) == 1
        assert not select.select([receiver], [], [], 0)[0]
