"""Decides which of a station's buttons works which of a game's controls."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle

from wallcade_node.stations.gestures import DIRECTIONS
from wallcade_node.stations.settings import StationSettings
from wallcade_shared.protocol import ControlInfo


@dataclass
class Bindings:
    """Which control each of a station's buttons works, in the present game."""

    dial: ControlInfo | None = None
    stick: str | None = None
    arrows: set[str] = field(default_factory=set)  # the game's buttons named up, down and so on
    ways: dict[str, str] = field(default_factory=dict)  # the direction of each button that steers
    presses: dict[str, str] = field(
        default_factory=dict
    )  # the control that each other button works
    long_presses: dict[str, str] = field(default_factory=dict)
    choice: ControlInfo | None = None
    choosers: list[str] = field(default_factory=list)  # our buttons that work the choice
    knob_chooses: bool = False


def bind(
    controls: Sequence[ControlInfo], settings: StationSettings, pad_buttons: Sequence[str] = ()
) -> Bindings:
    """Match buttons to controls: first by the config's `remap`, then by name, and then in order."""
    game_buttons = [control.name for control in controls if control.kind == "button"]
    own_buttons = [*settings.buttons, *pad_buttons]
    bindings = Bindings(
        dial=next((control for control in controls if control.kind == "dial"), None),
        stick=next((control.name for control in controls if control.kind == "stick"), None),
        arrows=DIRECTIONS.keys() & game_buttons,
    )
    presses = bindings.presses
    for control, button in settings.remap.items():
        if control in game_buttons and button in own_buttons:
            presses[button] = control
    for button in own_buttons:
        if button in game_buttons and button not in {*presses, *presses.values(), *DIRECTIONS}:
            presses[button] = button
    bindings.ways = _ways([name for name in own_buttons if name not in presses], bindings, settings)

    reached = {*presses.values(), *bindings.ways.values()}
    if settings.pad:
        reached.update(DIRECTIONS)
    elif settings.knob and not (bindings.dial or bindings.stick):
        reached.update(("left", "right"))
    unreached = [name for name in game_buttons if name not in reached]
    spare = [name for name in own_buttons if name not in presses and name not in bindings.ways]
    spare.sort(key=DIRECTIONS.__contains__)
    if len(spare) == 1 or reached & bindings.arrows:
        unreached.sort(key=DIRECTIONS.__contains__)
    if choice := next((control for control in controls if control.kind == "choice"), None):
        bindings.choice, bindings.choosers = choice, spare[len(unreached) :]
        steers = bindings.dial or bindings.stick or {"left", "right"} & bindings.arrows
        bindings.knob_chooses = bool(settings.knob and not steers)
        del spare[len(unreached) :]
    # With more buttons than controls, the controls repeat, so that every button does something.
    actions = [name for name in game_buttons if name not in DIRECTIONS]
    presses.update(zip(spare, cycle(unreached or actions)))
    # Only a lone button gets a long press, because that delays its taps until the release.
    if len(spare) == 1 and len(unreached) > 1:
        bindings.long_presses[spare[0]] = unreached[1]
    return bindings


def _ways(free: list[str], bindings: Bindings, settings: StationSettings) -> dict[str, str]:
    named = [button for button in free if button in DIRECTIONS]
    if not (bindings.dial or bindings.stick):
        return {way: way for way in named if way in bindings.arrows}
    if not (named or settings.knob or settings.pad) and len(free) > 1:
        return dict(zip(free, ("left", "right"), strict=False))
    if not bindings.stick and free == named and {"left", "right"} < set(named):
        named = ["left", "right"]  # these turn a dial, and leave up and down for other controls
    return {way: way for way in named}
