"""Packets become pictures, with no socket."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import senders
from wallcade.live_input.protocols import DECODERS
from wallcade.settings.live_input import LiveInputSection

CHANNELS = 40 * 30 * 3
FIRST, SECOND = (Random(seed).randbytes(CHANNELS) for seed in (1, 2))
USUAL = {"ddp": senders.ledfx_ddp, "artnet": senders.artnet, "sacn": senders.sacn}
SYNC = {"artnet": senders.ART_SYNC, "sacn": senders.sacn_sync()}


class Input:
    def __init__(self, protocol, **keys):
        setting = LiveInputSection(protocol=protocol, sender="10.0.0.9", **keys)
        self.decoder, self.now = DECODERS[protocol](setting, CHANNELS), 0.0

    def read(self, packets=(), after_s=0.02):
        self.now += after_s
        self.decoder.stream.begin_read(self.now)
        for packet in packets:
            self.decoder.take(packet)
        self.decoder.stream.end_read()
        return self.decoder.stream.picture


@pytest.mark.parametrize("protocol", USUAL)
def test_the_newest_whole_frame_is_the_picture(protocol):
    send = USUAL[protocol]
    assert Input(protocol).read([*send(FIRST), *send(SECOND), send(FIRST)[0]]) == SECOND


@pytest.mark.parametrize("protocol", USUAL)
def test_a_frame_that_is_read_in_two_halves_does_not_tear(protocol):
    wall, send = Input(protocol), USUAL[protocol]
    wall.read(send(FIRST))
    assert wall.read(send(SECOND)[:2]) == FIRST
    assert wall.read(send(SECOND)[2:]) == SECOND


@pytest.mark.parametrize("first_channel", [0, 3, 300, CHANNELS, 1_000_000])
def test_xlights_may_count_from_the_start_of_its_show(first_channel):
    wall = Input("ddp")
    assert wall.read(senders.xlights_ddp(FIRST, first_channel)) == FIRST
    assert wall.read(senders.xlights_ddp(SECOND, first_channel)[:-1]) == FIRST
    assert wall.read(senders.xlights_ddp(SECOND, first_channel)[-1:]) == SECOND


def test_a_show_that_is_joined_in_mid_frame_is_right_from_its_next():
    wall = Input("ddp")
    wall.read(senders.xlights_ddp(FIRST, 9000)[1:])
    assert wall.read(senders.xlights_ddp(SECOND, 9000)) == SECOND


def test_ddp_for_a_part_of_the_wall_stays_in_its_place():
    picture = Input("ddp").read([senders.ddp(6, b"abc", flags=0x41)])
    assert picture == b"\0\0\0\0\0\0abc".ljust(CHANNELS, b"\0")


def test_a_ddp_timecode_is_not_a_pixel():
    packet = senders.ddp(0, b"abc", flags=0x51)
    assert Input("ddp").read([packet[:10] + b"time" + packet[10:]]).startswith(b"abc")


def test_pushes_alone_keep_a_still_picture_up():
    wall, packets = Input("ddp"), senders.xlights_ddp(FIRST)
    wall.read(packets)
    assert [wall.read(packets[-1:], after_s=2) for _ in range(3)] == [FIRST] * 3


@pytest.mark.parametrize("protocol", SYNC)
def test_universes_may_start_anywhere_and_split_pixels(protocol):
    wall = Input(protocol, start_universe=254, channels_per_universe=512)
    others = [*USUAL[protocol](SECOND[:512], 253, 512), *USUAL[protocol](SECOND[:512], 262, 512)]
    assert wall.read([*USUAL[protocol](FIRST, 254, 512), *others]) == FIRST


@pytest.mark.parametrize("protocol", SYNC)
def test_a_sender_that_syncs_is_waited_for_until_it_stops_syncing(protocol):
    wall, send = Input(protocol), USUAL[protocol]
    wall.read([*send(FIRST), SYNC[protocol]])
    assert wall.read(send(SECOND)) == FIRST
    assert wall.read([SYNC[protocol]]) == SECOND
    assert [wall.read(send(FIRST), after_s=1.5) for _ in range(3)] == [SECOND, SECOND, FIRST]


def test_a_sender_that_leaves_universes_out_is_shown_a_read_later():
    wall = Input("artnet")
    wall.read(senders.artnet(FIRST))
    wall.read(senders.artnet(SECOND)[:1])
    assert wall.read() == SECOND[:510] + FIRST[510:]


@pytest.mark.parametrize(("protocol", "timeout_s"), [("ddp", 2.5), ("sacn", 2.5), ("artnet", 4.5)])
def test_silence_ends_the_stream(protocol, timeout_s):
    wall = Input(protocol)
    wall.read(USUAL[protocol](FIRST))
    assert wall.read(after_s=timeout_s - 0.1) == FIRST
    assert wall.read(after_s=0.2) is None


def test_sacn_that_says_goodbye_ends_at_once():
    wall = Input("sacn")
    wall.read(senders.sacn(FIRST))
    assert wall.read(senders.sacn(FIRST, 500, streamTerminated=True)) == FIRST
    assert wall.read(senders.sacn(FIRST, streamTerminated=True)) is None


@pytest.mark.parametrize(
    ("protocol", "packets"),
    [
        ("ddp", [senders.ddp(0, b"abc", flags=flags) for flags in (0x43, 0x45, 0x49, 0x81, 0x01)]),
        ("ddp", [senders.ddp(0, b"{}", flags=0x41, destination=250)]),
        ("ddp", [senders.ddp(0, b"", flags=0x41)]),
        ("artnet", [b"Art-Net\0\x00\x20\x00\x0e\x00\x00", senders.ART_SYNC]),
        ("sacn", senders.sacn(FIRST, previewData=True)),
        ("sacn", senders.sacn(FIRST, dmxStartCode=0xDD)),
    ],
)
def test_what_is_no_picture_starts_no_stream(protocol, packets):
    wall = Input(protocol)
    assert [wall.read(packets), wall.read()] == [None, None]


@pytest.mark.parametrize("protocol", USUAL)
def test_a_packet_that_is_cut_short_is_ignored(protocol):
    wall, packet = Input(protocol), USUAL[protocol](FIRST)[0]
    assert [wall.read(packet[:end] for end in range(len(packet))), wall.read()] == [None, None]


@pytest.mark.parametrize("protocol", USUAL)
@given(st.lists(st.tuples(st.integers(0, 125), st.integers(0, 255)), max_size=6))
def test_the_frame_after_a_damaged_header_is_whole(protocol, damage):
    wall, packets = Input(protocol), USUAL[protocol](FIRST)
    damaged = bytearray(packets[0])
    for at, value in damage:
        damaged[at] = value
    wall.read([bytes(damaged)])
    assert wall.read(packets) == FIRST
