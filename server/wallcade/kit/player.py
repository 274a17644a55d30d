"""A player as a game sees one: a seat, a colour, a score, a team and their controls."""

from typing import TYPE_CHECKING, Any, NamedTuple, cast

from wallcade.kit.colors import SEAT_COLORS, Color
from wallcade.kit.wall import Cell, Side
from wallcade_shared.mistakes import suggest
from wallcade_shared.protocol import Value

RESERVED = {"seat", "name", "bot", "events", "pressed", "held", "dial", "stick", "_positions"}
FLAGS = {"out", "ready"}  # stored as bools, since the arcade reads them outside the round's guard


class Event(NamedTuple):
    control: str
    value: Any  # as its kind of control gives it


class Positions(dict[str, Value | None]):
    """Where each control is now."""

    def __missing__(self, name: str) -> Value:
        raise LookupError(f"There is no control `{name}`. {suggest(name, self)}")


class Team:
    """Games may set `score` and `name`, and in `setup`, `color`."""

    def __init__(self, index: int, name: str) -> None:
        self.index = index
        self.name = name
        self.color: Color = SEAT_COLORS[index]
        self.score = 0
        self.players: list[Player] = []  # in order of joining

    def __repr__(self) -> str:
        return f"<Team {self.name}>"


class Player:
    """A visitor or a bot. Games read the controls, and may set `score`, `note` and `out`."""

    seat: int
    team: Team  # only in a game that declares `Teams`
    _touched_seats: set[int]

    def __init__(
        self,
        seat: int,
        name: str,
        *,
        bot: bool = False,
        side: Side = "bottom",
        touched: set[int] | None = None,
    ) -> None:
        """Whenever anything is set on the player, their seat is added to `touched`."""
        vars(self).update(seat=seat, _touched_seats=set() if touched is None else touched)
        self._name = name
        self._name_was_read = False
        self.bot = bot
        self.side = side  # of a wall on the floor; sticks and dials are already turned to suit
        self.color: Color = SEAT_COLORS[seat % len(SEAT_COLORS)]
        self.score = 0
        self.note = ""  # a few words on this player's phone
        self.out = False  # has nothing to do for now, so is not counted as idle
        self.ready = bot  # has pressed in the lobby
        self.events: list[Event] = []  # this tick's, in order
        self._positions = Positions()

    if not TYPE_CHECKING:  # or type checkers would accept any misspelt attribute

        def __setattr__(self, name, value):
            if name in RESERVED and hasattr(self, name):
                raise AttributeError(
                    f"`{name}` belongs to Player. Keep your own state in a dict by `player.seat`."
                )
            if name == "team" and isinstance(getattr(self, name, None), Team):
                raise AttributeError("`team` is chosen by Teams, which keeps the teams even.")
            object.__setattr__(self, name, bool(value) if name in FLAGS else value)
            self._touched_seats.add(self.seat)

    @property
    def name(self) -> str:
        if not self._name_was_read:
            self._name_was_read = True  # the game may draw it, and then it is in the replay
        return self._name

    def __repr__(self) -> str:
        return f"<Player {self.name} in seat {self.seat}>"

    def pressed(self, button: str) -> bool:
        """Whether the button went down in this tick, even if it is up again."""
        self._positions[button]  # a misspelt name must not pass for a button never pressed
        return (button, True) in self.events

    def held(self, button: str) -> bool:
        return cast(bool, self._positions[button])

    def dial(self, dial: str) -> float:
        return cast(float, self._positions[dial])

    def stick(self, stick: str) -> tuple[float, float]:
        return cast("tuple[float, float]", self._positions[stick])

    def choice(self, choice: str) -> int | None:
        return cast("int | None", self._positions[choice])

    def point(self, point: str) -> Cell | None:
        return cast("Cell | None", self._positions[point])

    def pen(self, pen: str) -> Cell | None:
        """Where the finger is, or None while it is lifted. `events` has each step of the way."""
        return cast("Cell | None", self._positions[pen])

    def text(self, text: str) -> str | None:
        """The last line that was sent. `events` has those of this tick."""
        return cast("str | None", self._positions[text])
