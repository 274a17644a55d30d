"""Lays out xLights props as a show places them, and chains several by their start channels."""

from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wallcade_node.wiring.layout import Floats, Layout, check_count, whole_number
from wallcade_node.wiring.raster import rasterize, spacing
from wallcade_node.wiring.xlights_model import Model
from wallcade_node.wiring.xlights_props import PLACERS, place
from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import MAX_CELLS

MAX_CHAINED = 1000  # models that are measured in order to follow start channels
FRONT_PREFERRED = (2, 1, 1)  # another view must show twice the area
X, Y, Z = np.eye(3)
# Each view gives the directions in the show that are right and down in the picture.
FRONT, SIDE, ABOVE = np.array([(X, -Y), (-Z, -Y), (X, Z)]).transpose(0, 2, 1)

Size = tuple[int, int] | None


class Start(NamedTuple):
    origin: str  # what the channel is counted from, such as a controller or a universe
    channel: int


def lay_out_prop(model: Model, size: Size) -> Layout:
    """One prop, seen from the front unless it lies on the ground or stands side on."""
    places = place(model)
    views = [places @ view for view in (FRONT, SIDE, ABOVE)]
    lit = ~np.isnan(places[:, 0])
    if not lit.any():
        raise Mistake("the model is empty: it places no LEDs.")
    margin = spacing(places)  # so that a straight line has an area too
    areas = [np.prod(np.ptp(view[lit], axis=0) + margin) for view in views]
    points = views[int(np.argmax(np.multiply(areas, FRONT_PREFERRED)))]
    if model.kind == "Single Line":  # a strip, however crookedly it was drawn
        points[:, np.ptp(points, axis=0).argmin()] = 0
    return rasterize(points, spacing(points), size)


def lay_out_together(models: list[Model], show: list[Model], size: Size) -> Layout:
    """Several models on one wire, seen from the front. LEDs between two of them are dark."""
    points: dict[str, Floats] = {}
    for model in models:
        with model.named_in_errors():
            if "WorldPosX" not in model:
                raise Mistake("there is no position. Use a show that today's xLights has saved.")
            points[model.name] = place(model) @ FRONT
        check_count(sum(map(len, points.values())))
    firsts = _first_leds(models, show, {name: len(each) for name, each in points.items()})
    check_count(count := max(firsts[name] + len(each) for name, each in points.items()))
    wire = np.full((count, 2), np.nan)
    for name, each in points.items():
        wire[firsts[name] : firsts[name] + len(each)] = each
    return rasterize(wire, min(map(spacing, points.values())), size)


def _first_leds(models: list[Model], show: list[Model], counts: dict[str, int]) -> dict[str, int]:
    """The number along the wire of each model's first LED."""
    if not any(model.text("StartChannel") for model in models):
        return dict(zip(counts, np.cumsum([0, *counts.values()]).tolist(), strict=False))
    channels = _Channels(show, counts)
    starts = {model.name: channels.start(model) for model in models}
    models = sorted(models, key=lambda model: starts[model.name])
    width = _channels_per_led(models[0])
    for before, after in pairwise(models):
        both = f"`{before.name}` and `{after.name}`"
        first, second = starts[before.name], starts[after.name]
        if first.origin != second.origin:
            given = " and ".join(f"`{model.text('StartChannel')}`" for model in (before, after))
            raise Mistake(
                f"{both} start at {given}, and the file does not say how far apart those are. "
                "Give each an output of its own, or in xLights start one at the end of the other."
            )
        leds, spare = divmod(second.channel - first.channel, width)
        if leds < counts[before.name]:
            raise Mistake(f"{both} use the same channels. Mend their start channels in xLights.")
        if spare or _channels_per_led(after) != width:
            raise Mistake(
                f"{both} do not fit one run of LEDs with {width} channels each. "
                "Give each an output of its own."
            )
    lowest = starts[models[0].name].channel
    return {name: (start.channel - lowest) // width for name, start in starts.items()}


def _channels_per_led(model: Model) -> int:
    """The channels that one LED takes, such as 3 for "GRB Nodes" and 4 for "RGBW Nodes"."""
    colours = model.text("StringType").partition(" ")[0]
    return len(colours) if colours and set(colours) <= set("RGBW") else 3


class _Channels:
    """Follows start channels that are given from the end (">Roof:1") or start ("@") of a model."""

    def __init__(self, show: list[Model], counts: dict[str, int]) -> None:
        self._models = {model.name: model for model in show}
        self._counts = dict(counts)
        self._starts: dict[str, Start] = {}

    def start(self, model: Model) -> Start:
        offsets: dict[str, int] = {}  # of each model in the chain from the one that it follows
        while model.name not in self._starts:
            if model.name in offsets:
                raise Mistake(f"the start channel of `{model.name}` depends on itself.")
            origin, _, number = model.text("StartChannel").rpartition(":")
            offset = whole_number(number or 1, f"the start channel of `{model.name}`") - 1
            other = self._models.get(origin[1:].strip()) if origin[:1] in ("@", ">", "<") else None
            length = None if other is None else 0 if origin[0] == "@" else self._length(other)
            if other is None or length is None:
                self._starts[model.name] = Start(origin, offset)
            else:
                offsets[model.name], model = offset + length, other
        origin, channel = start = self._starts[model.name]
        for name, offset in reversed(offsets.items()):
            start = self._starts[name] = Start(origin, channel := channel + offset)
        return start

    def _length(self, model: Model) -> int | None:
        """A model's channels, or None if it cannot be read or the chain has grown too long."""
        is_new = model.name not in self._counts and model.kind in PLACERS
        has_room = len(self._counts) < MAX_CHAINED and sum(self._counts.values()) <= MAX_CELLS
        if is_new and has_room:
            with suppress(Mistake):
                self._counts[model.name] = len(place(model))
        count = self._counts.get(model.name)
        return None if count is None else count * _channels_per_led(model)
