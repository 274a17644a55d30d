"""The events that an arcade handles. Visitors are known by number, and never by their token."""

from msgspec import Struct

from wallcade.arcade.screens.attract import Best
from wallcade.arcade.screens.clock import LocalTime
from wallcade.arcade.screens.slide import Slide
from wallcade.arcade.seating.names import Names
from wallcade.kit.options import Values
from wallcade.settings.model import OperatorSettings
from wallcade_shared.protocol import CueMode, Input, Show


class _Event(Struct, frozen=True, tag=True, array_like=True):
    pass


class _OfVisitor(_Event, frozen=True):
    visitor: int


class Connect(_OfVisitor, frozen=True):
    names: Names
    station: int | None = None  # the seat at which this visitor's knob and buttons are mounted
    delay_s: float = 0.0  # as in `Delay`


class Drop(_OfVisitor, frozen=True):
    """The connection is gone, perhaps only for a moment."""


class Delay(_OfVisitor, frozen=True):
    """A new measurement of how long a visitor's input takes to reach the server."""

    seconds: float


class Join(_OfVisitor, frozen=True):
    pass


class Leave(_OfVisitor, frozen=True):
    pass


class Eject(_OfVisitor, frozen=True):
    """The owner removes a visitor from their seat or from the queue."""


class Move(_OfVisitor, frozen=True, gc=False):
    input: Input


class Vote(_OfVisitor, frozen=True):
    game: str


class Rename(_OfVisitor, frozen=True):
    """A visitor chooses a name, or with an empty one, goes back to the given name."""

    name: str


class Moderate(_Event, frozen=True):
    """The owner hides or restores a visitor's chosen name. The visitor may have left by now."""

    visitor: int
    chosen: str | None
    removed: bool = False  # their row in the results goes too


class ReplayFrame(_Event, frozen=True):
    """One tick of a replay. It replaces this step's picture, unless a round is being played."""

    size: tuple[int, int]
    seconds: float  # into the replay
    pixels: bytes
    show: Show
    cues: list[tuple[str, CueMode]]


class Slides(_Event, frozen=True):
    """The owner's slides that are ready to be shown, in order."""

    slides: tuple[Slide, ...]


class SlidePicture(_Event, frozen=True):
    """The frame of a slide that the last step wanted."""

    slide: str
    size: tuple[int, int]
    pixels: bytes


class LivePicture(_Event, frozen=True):
    """The live input's newest picture, as RGB bytes. It lasts until the next; None ends it."""

    size: tuple[int, int]
    pixels: bytes | None


class Switch(_Event, frozen=True):
    """End the current round, and start this game, or the next one if none is given."""

    game: str | None = None


class Wipe(_Event, frozen=True):
    """The owner wipes what a game has saved."""

    game: str


class SetOptions(_Event, frozen=True):
    """All the options that the owner has set for a game. They apply from its next round."""

    game: str
    values: Values


class Act(_Event, frozen=True):
    """The owner presses an action, which counts only while this round is being played."""

    round: str  # its id
    action: str


class Configure(_Event, frozen=True):
    settings: OperatorSettings


class Hours(_Event, frozen=True):
    """The wall has opened, or if `opens` is set, it has closed until that time."""

    opens: str | None


class TimeOfDay(_Event, frozen=True):
    """What a clock at the wall shows, for the clock slide. None if the time is not known."""

    now: LocalTime | None


class Saved(_Event, frozen=True):
    """The server has finished saving the scores of this tick, or has failed to."""

    tick: int


class Bests(_Event, frozen=True):
    by_game: dict[str, Best]


class Address(_Event, frozen=True):
    join_url: str


class Reset(_Event, frozen=True):
    """Start afresh, after a time with nobody there."""


VisitorEvent = Connect | Drop | Delay | Join | Leave | Eject | Vote | Rename
OwnerEvent = Moderate | ReplayFrame | Slides | SlidePicture | Switch | Wipe | Configure
ServerEvent = Hours | TimeOfDay | LivePicture | Saved | Bests | Address | Reset
WallEvent = OwnerEvent | SetOptions | Act | ServerEvent
Event = Move | VisitorEvent | WallEvent
