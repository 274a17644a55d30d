import asyncio
import sys
from contextlib import closing

import pytest
from gpiozero import Device, InputDevice

from tests.node.stations.hardware import edges
from tests.support.harness import until
from wallcade_node.stations.gestures import Press, Turn
from wallcade_node.stations.gpio import Knob, Pin, load_gpiozero, watch_pins
from wallcade_node.stations.settings import StationSettings
from wallcade_shared.mistakes import Mistake

KNOB = (17, 27)
DOWN, UP = Press("fire", True), Press("fire", False)


@pytest.fixture
def wire(pins, watch):
    async def start(**table):
        [reported] = watch({"knob": KNOB, "buttons": {"fire": 22}, **table})
        await until(lambda: pins.is_watched(KNOB[1]))
        return reported

    return start


@pytest.mark.slow
async def test_a_fast_spin_on_another_thread_loses_no_click(pins, wire):
    reported = await wire()
    await asyncio.to_thread(lambda: (pins.turn(KNOB, 500), pins.turn(KNOB, -300)))
    await until(lambda: len(reported) >= 800)
    assert reported == [Turn(1)] * 500 + [Turn(-1)] * 300


@pytest.mark.parametrize("queued", [1, 2, 3])
async def test_a_reread_does_not_overtake_edges_that_are_queued(pins, queued):
    reported, click = [], edges(KNOB, 1)
    with closing(Pin(KNOB[0], "up")) as a, closing(Pin(KNOB[1], "up")) as b:
        knob = Knob(a, b, 4, reported.append)
        for number, (pin, high) in enumerate(click):
            if number == queued:
                knob.reread()
            pins.set(pin, high)
        await asyncio.sleep(0)
    assert reported == [Turn(1)]


@pytest.mark.slow
@pytest.mark.parametrize("missed", range(4))
async def test_the_knob_keeps_its_direction_after_a_missed_edge(pins, wire, missed):
    reported = await wire()
    for n, (pin, high) in enumerate(edges(KNOB, 10)):
        pins.set(pin, high, missed=n == missed)
    pins.turn(KNOB, -2)
    await until(lambda: reported.count(Turn(-1)) == 2)
    assert reported == [Turn(1)] * 9 + [Turn(-1)] * 2


@pytest.mark.slow
async def test_a_click_whose_last_edge_is_missed_arrives_when_the_pins_are_reread(pins, wire):
    reported = await wire()
    for n, (pin, high) in enumerate(edges(KNOB, 1)):
        pins.set(pin, high, missed=n == 3)
    assert await until(lambda: reported) == [Turn(1)]


@pytest.mark.slow
async def test_a_bouncing_knob_clicks_once(pins, wire):
    reported = await wire(invert=["knob"])
    for pin, high in edges(KNOB, 1):
        for level in (high, not high, high, not high, high):
            pins.set(pin, level)
    assert await until(lambda: reported) == [Turn(-1)]


@pytest.mark.slow
async def test_a_bouncing_button_presses_once_and_releases_once(pins, wire):
    reported = await wire()
    for high in (False, True, False, True, False):
        pins.set(22, high)
    assert await until(lambda: reported) == [DOWN]
    for high in (True, False, True):
        pins.set(22, high)
    assert await until(lambda: reported[1:]) == [UP]


@pytest.mark.slow
async def test_a_tap_shorter_than_the_debounce_time_keeps_its_release(pins, wire):
    reported = await wire(buttons={"fire": {"pin": 22, "debounce_ms": 100}})
    pins.set(22, False)
    pins.set(22, True)
    await until(lambda: len(reported) == 2)
    assert reported == [DOWN, UP]


@pytest.mark.slow
async def test_each_button_has_its_own_debounce_time(pins, wire):
    reported = await wire(buttons={"slow": {"pin": 23, "debounce_ms": 500}, "fire": 22})
    for pin in (23, 22):
        pins.set(pin, False)
        pins.set(pin, True)
    await until(lambda: len(reported) == 4)
    assert reported == [Press("slow", True), DOWN, UP, Press("slow", False)]


@pytest.mark.slow
async def test_a_release_whose_edge_is_missed_is_found(pins, wire):
    reported = await wire()
    pins.set(22, False)
    await until(lambda: reported)
    pins.set(22, True, missed=True)
    assert await until(lambda: reported[1:]) == [UP]


@pytest.mark.slow
async def test_a_button_that_is_pulled_down_is_pressed_when_high(pins, wire):
    reported = await wire(buttons={"fire": {"pin": 22, "pull": "down"}})
    pins.set(22, True)
    assert await until(lambda: reported) == [DOWN]


async def test_a_pin_that_is_in_use_is_named_and_the_others_are_let_go(pins):
    with InputDevice(27), pytest.raises(Mistake, match="GPIO 27 cannot be used"):
        await watch_pins(StationSettings(seat=0, knob=KNOB), print)
    assert not pins.is_watched(17)


def test_a_missing_library_comes_with_the_command_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "gpiozero", None)
    with pytest.raises(Mistake, match=r"python[\d.]* -m pip install '\.\[gpio\]'"):
        load_gpiozero()


def test_a_machine_with_no_working_back_end_is_told_what_it_needs(monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", None)
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "none-that-works")
    with pytest.raises(Mistake, match="apt install python3-lgpio"):
        load_gpiozero()
