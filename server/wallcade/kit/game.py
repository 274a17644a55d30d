"""The class that every game extends."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import floor
from operator import index
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, ClassVar, TypeVar, get_args

from wallcade.kit.controls import Controls, Moves
from wallcade.kit.drawing.canvas import Canvas
from wallcade.kit.drawing.lobby import draw_lobby
from wallcade.kit.options import Option, options_of
from wallcade.kit.plain import plain
from wallcade.kit.player import Event, Player, Team
from wallcade.kit.saved import Saved
from wallcade.kit.shape import Cell, Shape
from wallcade.kit.sounds import STOCK_SOUNDS
from wallcade.kit.teams import Teams
from wallcade_shared.mistakes import suggest
from wallcade_shared.protocol import Card, CueMode

RESERVED = {"players", "_round_state"}  # only the round may set these
SETTINGS = {"min_players", "max_players", "min_size", "sounds", "reaction_s"}
HOOKS = {"controls_for", "setup", "update", "draw", "draw_lobby", "bot"}
HOOKS |= {"on_join", "on_leave", "on_ready", "on_start"}

T = TypeVar("T")
Winner = Player | Team | Sequence[Player] | None


@dataclass
class Alerts:
    """The buzzes and sounds that a game has sent to single phones, by seat."""

    buzzes: set[int] = field(default_factory=set)
    cues: dict[int, list[tuple[str, CueMode]]] = field(default_factory=dict)


@dataclass
class RoundState:
    """What passes between a game and its round, by way of the methods that a game calls."""

    shape: Shape
    touched: set[int] = field(default_factory=set)  # seats whose players are to be read
    players: list[Player] = field(default_factory=list)  # in order of seat
    inputs: list[tuple[Player, Event]] = field(default_factory=list)
    delays: dict[Player, float] = field(default_factory=dict)
    marks: dict[Player, Cell | None] = field(default_factory=dict)
    cards: dict[Player, Card | None] = field(default_factory=dict)
    alerts: Alerts = field(default_factory=Alerts)
    open_seats: frozenset[int] | None = None
    hold_s: float = 0.0
    cues: list[tuple[str, CueMode]] = field(default_factory=list)
    announcement: str = ""
    finished: bool = False
    winner: Winner = None
    headline: str = ""


class Game:
    """A new instance plays each round. The first line of a game's docstring is its instructions."""

    title: ClassVar[str] = ""
    controls: ClassVar[Controls] = {}
    # Bots fill the missing seats; a game with no `bot` waits for visitors.
    min_players: ClassVar[int] = 1
    max_players: ClassVar[int] = 4
    min_size: ClassVar[tuple[int, int]] = (1, 1)
    lobby: ClassVar[bool] = False  # players get ready first; see also `open_seats`
    sounds: ClassVar[Mapping[str, str | Path]] = {}  # files, relative to the game's own
    reaction_s: ClassVar[float] = 0.15  # the mean time between a bot's looks at the game

    # These are set before `setup`.
    width: int
    height: int
    blocked: frozenset[Cell]
    random: Random
    time: float  # seconds of play
    stats: dict[str, float]  # printed by `wallcade simulate`
    music: str | None = None  # the sound to loop

    _round_state: RoundState

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name in vars(cls).keys() & {*RESERVED, *HOOKS, "stats"}:
            _check_name(name, getattr(cls, name))
        for name in options_of(cls).keys() & {*vars(Game), *Game.__annotations__}:
            raise AttributeError(f"`{name}` belongs to Game. Give your option another name.")

    if not TYPE_CHECKING:  # or type checkers would accept any misspelt attribute

        def __setattr__(self, name, value):
            if name in SETTINGS:
                raise AttributeError(
                    f"`{name}` is a setting of Game. Set it on the class, or rename yours."
                )
            _check_name(name, value)
            _check_declared(name, self.__dict__.get(name), value)
            super().__setattr__(name, value)

    @cached_property
    def players(self) -> list[Player]:
        """In order of seat. The game gets a copy, which is made only if it is asked for."""
        return self._round_state.players.copy()

    @classmethod
    def seats(cls, width: int, height: int) -> int:
        """How many can play on a wall of this size, which is at least `min_size`."""
        return cls.max_players

    @classmethod
    def seats_on(cls, shape: Shape) -> int:
        """How many can play on this shape. Override it if blocked cells take seats away."""
        return cls.seats(shape.width, shape.height)

    @classmethod
    def check_shape(cls, shape: Shape) -> str | None:
        """A sentence that says why the game cannot be played on this shape, or None if it can.

        It is asked only about a wall that is at least `min_size`.
        """
        return None

    def controls_for(self, player: Player) -> Controls:
        """The controls that this player has now."""
        return self.controls

    def setup(self) -> None:
        """Build the round. Nobody is seated yet."""

    def on_join(self, player: Player) -> None:
        """A visitor or a bot has sat down, before the start or after it."""

    def on_leave(self, player: Player) -> None:
        """A player has gone, and is no longer in `players`."""

    def on_ready(self, player: Player) -> None:
        """A visitor has pressed in the lobby."""

    def on_start(self) -> None:
        """Play begins, with everyone who starts it seated."""

    def update(self, dt: float) -> None:
        """Move the game on by `dt` seconds, which is the same at every tick."""

    def draw(self, canvas: Canvas) -> None:
        """Draw the game on a black canvas."""

    def draw_lobby(self, canvas: Canvas, seconds: float) -> None:
        """Draw the lobby, which has been open for `seconds`: the title, and who is ready."""
        shape = self._round_state.shape
        draw_lobby(canvas, shape, self.title, self.players, count_seats(type(self), shape), seconds)

    def bot(self, player: Player) -> Moves:
        """Where a bot puts its controls. They stay there until its next look."""
        return {}

    def wall_shape(self) -> Shape:
        """Where the wall has LEDs. It has this game's `width`, `height` and `blocked`."""
        return self._round_state.shape

    def play(self, sound: str, mode: CueMode = "mix", *, to: Player | None = None) -> None:
        """Play a stock sound or one of `sounds`: over the others, after them, or instead.

        With `to`, it plays on that player's phone and nowhere else.
        """
        check_sound(type(self), sound)
        if mode not in get_args(CueMode):
            raise ValueError(f"There is no mode `{mode}`. {suggest(mode, get_args(CueMode))}")
        cues = self._round_state.cues
        if to is not None:
            _check_player("to", to)
            cues = self._round_state.alerts.cues.setdefault(to.seat, [])
        if (sound, mode) not in cues:
            cues.append((sound, mode))

    def buzz(self, player: Player) -> None:
        """Vibrate this player's phone, and flash the edge of its screen."""
        _check_player("buzz", player)
        self._round_state.alerts.buzzes.add(player.seat)

    def card(self, player: Player, text: str, title: str = "", secret: bool = False) -> None:
        """Show text in large type on this player's phone alone. Empty text removes it.

        A `secret` one shows only while it is held.
        """
        _check_player("card", player)
        state, words = self._round_state, "" if text is None else plain(text)
        card = Card(plain(title), words, bool(secret)) if words else None
        if state.cards.get(player) != card:
            state.cards[player] = card
            state.touched.add(player.seat)

    def announce(self, text: str) -> None:
        """Show a line of text to everyone who watches, as on a TV. Empty text removes it."""
        self._round_state.announcement = "" if text is None else plain(text)

    def open_seats(self, seats: Iterable[int]) -> None:
        """From now on a newcomer may take only these seats, if they are free or a bot's.

        Until this is called, all are open during play, or with a `lobby`, none.
        """
        self._round_state.open_seats = frozenset(map(index, seats))

    def hold_seats(self, seconds: float) -> None:
        """For the rest of this round, keep the seat of a phone that is away for this long.

        It suits a long round, in which people lock their phones and must not lose their scores.
        """
        self._round_state.hold_s = float(seconds)

    def inputs(self) -> list[tuple[Player, Event]]:
        """This tick's moves, each with its player, in order of arrival."""
        return self._round_state.inputs.copy()

    def link_delay(self, player: Player) -> float:
        """The seconds that this player's input takes to get here. It is 0 for a bot."""
        return self._round_state.delays.get(player, 0.0)

    def mark(self, player: Player, x: float | None = None, y: float | None = None) -> None:
        """Ring the cell (x, y) on this player's phone. Without a position, remove the ring."""
        _check_player("mark", player)
        state, cell = self._round_state, None if x is None or y is None else (floor(x), floor(y))
        if state.marks.get(player) != cell:
            state.marks[player] = cell
            state.touched.add(player.seat)

    def finish(self, winner: Winner = None, headline: str = "", *, lost: bool = False) -> None:
        """End the round after this tick. The first call counts.

        With `lost`, the game has beaten all its players, so not even the leader wins.
        """
        if lost and winner is not None:
            raise TypeError("A round that is `lost` has no winner. Give one or the other.")
        if lost:
            winner = []
        elif isinstance(winner, list | tuple) and all(isinstance(one, Player) for one in winner):
            winner = list(winner) or None
        elif not isinstance(winner, Player | Team | None):
            raise TypeError(
                "The winner must be one of self.players, a list of them, a team or None, "
                f"not {winner!r:.80}."
            )
        state = self._round_state
        if not state.finished:
            state.finished, state.winner, state.headline = True, winner, headline


def declared(game: type[Game], kind: type[T]) -> dict[str, T]:
    """A game's `Teams` or its `Saved`, by the name that it has on the class."""
    attributes = {name: value for base in game.__mro__[::-1] for name, value in vars(base).items()}
    found = {name: value for name, value in attributes.items() if isinstance(value, kind)}
    if len(found) > 1:
        raise TypeError(
            f"A game may have only one {kind.__name__}, but this has {' and '.join(found)}."
        )
    return found


def _check_declared(name: str, old: object, new: object) -> None:
    if new is not old and isinstance(old, Teams | Saved):
        raise AttributeError(f"`{name}` is the game's {type(old).__name__}: change it in place.")
    if new is not old and isinstance(new, Teams | Saved | Option):
        raise AttributeError(f"Declare `{name}` on the class, beside `controls`.")


def _check_player(taker: str, player: object) -> None:
    if not isinstance(player, Player):
        raise TypeError(f"`{taker}` takes one of self.players, not {player!r}.")


def _check_name(name: str, value: object) -> None:
    if (
        name in RESERVED
        or (name in HOOKS and not callable(value))
        or (name == "stats" and not isinstance(value, dict))
    ):
        raise AttributeError(f"`{name}` belongs to Game. Give yours another name.")


def check_sound(game: type[Game], sound: str) -> None:
    if sound not in game.sounds and sound not in STOCK_SOUNDS:
        mend = suggest(str(sound), [*game.sounds, *STOCK_SOUNDS])
        raise LookupError(f"There is no sound `{sound}`. {mend}")


def has_bot(game: type[Game]) -> bool:
    return game.bot is not Game.bot


def has_class_hook(game: type[Game], name: str) -> bool:
    """Whether it overrides this class method. Any other attribute of that name is its own."""
    owner = next(base for base in game.__mro__ if name in vars(base))
    return owner is not Game and isinstance(vars(owner)[name], classmethod | staticmethod)


def count_seats(game: type[Game], shape: Shape) -> int:
    if has_class_hook(game, "seats_on"):
        return game.seats_on(shape)
    return game.seats(shape.width, shape.height)
