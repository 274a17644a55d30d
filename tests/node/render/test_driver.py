import threading
import time

import numpy as np
import pytest

from tests.support.harness import until
from wallcade_node import Mistake, Output, StripSettings
from wallcade_node.render import driver
from wallcade_node.render.output_config import OutputConfig
from wallcade_shared.outputs import ArtNetSettings, DdpSettings

pytestmark = pytest.mark.slow


def flat(value, side=2):
    return np.full((side, side, 3), value, np.uint8)


@pytest.fixture
def drive():
    """Drives an output that notes its calls, and runs a hook in each `show`."""
    drivers = []

    def drive(on_show=lambda: None, on_open=lambda: None, **keys):
        calls = []

        class Noting(Output):
            def __init__(self, settings, shape):
                on_open()
                calls.append(f"open {shape[0]}")

            def show(self, pixels):
                calls.append(int(pixels.max()))
                on_show()

            def close(self):
                calls.append("close")

        config = OutputConfig("mine", Noting, StripSettings(gamma=1, **keys))
        drivers.append(driver.OutputDriver(config, 2, 2))
        return drivers[-1], calls

    yield drive
    for each in drivers:
        each.stop()
        each.join(10)


async def test_a_slow_output_skips_to_the_newest_frame_and_delays_no_other(drive):
    gate = threading.Event()
    slow, slow_calls = drive(on_show=gate.wait)
    quick, quick_calls = drive()
    for value in range(1, 6):
        slow.offer(flat(value))
        quick.offer(flat(value))
        await until(lambda value=value: value in quick_calls and 1 in slow_calls)
    gate.set()
    await until(lambda: 5 in slow_calls)
    assert slow_calls[:3] == ["open 4", 1, 5]


async def test_max_fps_spaces_frames_out_and_loses_neither_the_last_nor_the_dark_one(
    drive, monkeypatch
):
    monkeypatch.setattr(driver, "RESEND_S", None)  # or it would make up for a lost frame
    began = time.monotonic()
    output, calls = drive(max_fps=10)
    for value in (1, 2, 3):
        output.offer(flat(value))
        await until(lambda value=value: value in calls)
    output.stop()
    output.join(10)
    assert list(dict.fromkeys(calls)) == ["open 4", 1, 2, 3, 0, "close"]
    assert time.monotonic() - began >= (len(calls) - 3) / 10


def test_only_art_net_has_a_limit_by_default():
    assert (ArtNetSettings(host="a").max_fps, DdpSettings(host="a").max_fps) == (44, None)


async def test_an_unchanged_frame_is_shown_again(drive):
    output, calls = drive()
    output.offer(flat(7))
    await until(lambda: calls.count(7) >= 2)


async def test_the_leds_go_dark_before_a_new_size_and_at_the_end(drive):
    output, calls = drive()
    for value, side in ((7, 2), (8, 3)):
        output.offer(flat(value, side))
        await until(lambda value=value: value in calls)
    output.stop()
    output.join(10)
    assert [call for call in calls if call not in (7, 8)] == [
        *("open 4", 0, "close"),
        *("open 9", 0, "close"),
    ]


async def test_a_failing_output_is_reported_once_and_reopened(drive, monkeypatch, caplog):
    monkeypatch.setattr(driver, "REOPEN_S", 0.01)
    monkeypatch.setattr(driver, "RESEND_S", 0.01)

    def unplugged_at_first():
        if calls.count("close") < 3:
            raise OSError("unplugged")

    caplog.set_level("INFO")
    output, calls = drive(on_show=unplugged_at_first)
    output.offer(flat(7))
    await until(lambda: "mine works again" in caplog.text)
    assert caplog.text.count("unplugged") == 1


def test_a_mistake_at_the_start_names_the_output(drive):
    def refuse():
        raise Mistake("no such pin")

    output, _ = drive(on_open=refuse)
    assert str(output.started.exception(10)) == "mine: no such pin"


async def test_a_limit_that_allows_no_light_is_explained(drive, caplog):
    output, calls = drive(max_milliamps=4)
    output.offer(flat(255))
    await until(lambda: "mine stays dark" in caplog.text)
    assert calls[1] == 0
