"""Plays a game in a test, with no server."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Generic, TypeVar, cast

from wallcade.kit import saved as saving
from wallcade.kit.bots import bot_name
from wallcade.kit.colors import Color
from wallcade.kit.game import Game, Winner
from wallcade.kit.options import Action, encode, options_of
from wallcade.kit.play_area import why_unplayable
from wallcade.kit.round import Round
from wallcade.kit.shape import Cell, Rect, Shape
from wallcade.kit.wall import Wall
from wallcade_shared.protocol import Card, Value

G = TypeVar("G", bound=Game)


class Playtest(Generic[G]):
    """A round under way, with `people` in the first seats and `bots` in the next.

    test = Playtest(Slider, people=2)
    test.tap(0, "tap")
    assert test.game.players[0].score == 1
    """

    def __init__(
        self,
        game: type[G],
        *,
        size: tuple[int, int] = (32, 32),
        blocked: Iterable[Rect] = (),
        shape: Shape | None = None,
        people: int = 1,
        bots: int = 0,
        seed: int = 0,
        tick_ms: float = 1000 / 60,
        saved: Mapping[str, Any] | None = None,
        options: Mapping[str, object] | None = None,
    ) -> None:
        self.sounds: list[str] = []  # all that have been played
        self.phone_sounds: list[tuple[int, str]] = []  # those for one phone, each with its seat
        self.buzzes: list[int] = []  # the seat of each phone that has been buzzed
        wall = replace(Wall.of_shape(shape or Shape(*size)), blocked=tuple(blocked))
        if shape and (reason := why_unplayable(game, wall)):
            raise ValueError(f"{game.__name__} cannot be played on this shape. {reason}")
        stored = saving.dump(dict(saved or {}))
        values = encode(game, options or {})
        self._round = Round(game, wall, tick_ms / 1000, seed, saved=stored, options=values)
        self.game = cast(G, self._round.game)
        for seat in range(people + bots):
            self.join(seat, bot=seat >= people)
        self._round.rehearse()
        self._round.start()
        self._round.wait(None)
        self._check()

    @property
    def finished(self) -> bool:
        return self._round.over

    @property
    def winner(self) -> Winner:
        return self._round.winner

    @property
    def announcement(self) -> str:
        return self._round.announcement

    @property
    def headline(self) -> str:
        return self._round.headline

    @property
    def saved(self) -> dict[str, Any]:
        """What the next round would start from."""
        self._round.save()
        self._check()
        return dict(saving.load(self._round.saved))

    def join(self, seat: int, *, bot: bool = False) -> None:
        """Seat a player, in place of whoever is there."""
        self._round.seat(seat, bot_name(seat) if bot else f"Player {seat + 1}", bot)
        self._check()

    def leave(self, seat: int) -> None:
        self._round.unseat(seat)
        self._check()

    def input(self, seat: int, control: str, value: Value | None) -> None:
        """Move a control. The next tick sees it."""
        self._round.move(seat, control, self._round.resolve(seat, control, value))

    def delay(self, seat: int, seconds: float) -> None:
        """Set what `link_delay` gives for this player. Their input is not held back."""
        self._round.delay(seat, seconds)
        self._check()

    def tap(self, seat: int, button: str) -> None:
        """Press and release a button, and run one tick."""
        self.input(seat, button, True)
        self.input(seat, button, False)
        self.run()

    def act(self, action: str) -> None:
        """Press one of the game's actions, as the owner would, and run one tick."""
        if not isinstance(options_of(type(self.game)).get(action), Action):
            raise LookupError(f"The game has no Action called `{action}`.")
        self._round.act(action)
        self.run()

    def run(self, seconds: float = 0) -> None:
        """Play for `seconds`, and for one tick at least, or until the round is finished."""
        for _ in range(max(1, round(seconds / self._round.dt))):
            if self.finished:
                break
            self._round.tick()
            if self.finished:
                self._round.save()
            self._check()

    def pixel(self, x: int, y: int) -> Color:
        """A pixel of the last frame."""
        red, green, blue = self._round.frame[y, x].tolist()
        return red, green, blue

    def mark(self, seat: int) -> Cell | None:
        """The pixel that this player's phone rings."""
        return self._round.roster.copies[seat].mark

    def card(self, seat: int) -> Card | None:
        """What this player's phone shows: its `title`, its `text` and whether it is `secret`."""
        return self._round.roster.copies[seat].card

    def _check(self) -> None:
        alerts = self._round.take_alerts()
        self.buzzes += sorted(alerts.buzzes)
        self.phone_sounds += [(seat, cue[0]) for seat, cues in alerts.cues.items() for cue in cues]
        self.sounds += [sound for sound, _ in self._round.take_cues()]
        self._round.check()
