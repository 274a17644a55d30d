"""Merges each station's knob, buttons and pad into one stream of gestures."""

import asyncio
from collections.abc import Awaitable, Sequence

from wallcade_node.stations.gestures import Gesture, OnGesture, Push, Turn
from wallcade_node.stations.gpio import watch_pins
from wallcade_node.stations.keyboard import KeyboardStation, watch_keyboard
from wallcade_node.stations.pads import PadPool
from wallcade_node.stations.settings import StationConfig, StationSettings
from wallcade_shared.mistakes import Mistake


async def watch_devices(
    stations: Sequence[StationConfig], reports: Sequence[OnGesture], keyboard: bool = False
) -> None:
    """Give each station's gestures to its own report, until cancelled.

    With `keyboard`, no pin is opened, and the terminal's keys stand in for them.
    """
    pads = PadPool(station.settings.pad for station in stations)
    watchers: list[Awaitable[None]] = []
    stand_ins = []
    for station, plain_report in zip(stations, reports, strict=True):
        settings, report = station.settings, _inverting(station.settings, plain_report)
        if settings.pins and keyboard:
            stand_ins.append(KeyboardStation(settings, report))
        elif settings.pins:
            watchers.append(_with_name_in_errors(station, watch_pins(settings, report)))
        if settings.pad:
            watchers.append(
                _with_name_in_errors(station, pads.watch(settings.pad, station.name, report))
            )
    if keyboard:
        watchers.append(watch_keyboard(stand_ins))
    await asyncio.gather(*watchers)


def _inverting(settings: StationSettings, report: OnGesture) -> OnGesture:
    knob, x, y = (-1 if axis in settings.invert else 1 for axis in ("knob", "x", "y"))

    def invert(gesture: Gesture) -> None:
        match gesture:
            case Turn(clicks):
                gesture = Turn(clicks * knob)
            case Push(stick, at):
                gesture = Push(stick, (at[0] * x, at[1] * y))
        report(gesture)

    return invert


async def _with_name_in_errors(station: StationConfig, watcher: Awaitable[None]) -> None:
    try:
        await watcher
    except Mistake as mistake:
        raise Mistake(f"{station.name}: {mistake}") from mistake
