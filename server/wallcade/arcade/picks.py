"""A visitor who has the wall to themselves chooses the game, without waiting for a vote."""

from wallcade.arcade.phases import Phase, Phases
from wallcade.arcade.seating.seats import Visitor
from wallcade_shared.allowance import Allowance
from wallcade_shared.protocol import Choice

# Picks are limited to a burst of PICKS, and then PICKS_PER_S, because each one builds a round and
# starts a recording. Of the picks beyond the limit, only the newest is kept for later.
PICKS, PICKS_PER_S = 3, 0.5


class Picks:
    """Owns the pick that has been asked for and not yet started."""

    def __init__(self, phases: Phases) -> None:
        self._phases = phases
        self._asked: tuple[Visitor, str] | None = None
        self._allowance = Allowance(PICKS, PICKS_PER_S)

    def offered(self, visitor: Visitor) -> tuple[Choice, ...]:
        """Return the games that this visitor may pick. There are none during a vote."""
        phases = self._phases
        if phases.ballot or visitor.station is not None or not phases.seats.is_alone(visitor):
            return ()
        games = phases.playlist.offered()
        return tuple(game.choice() for game in games) if len(games) > 1 else ()

    def ask(self, visitor: Visitor, game: str) -> None:
        self._asked = visitor, game

    def forget(self, visitor: Visitor) -> None:
        if self._asked and self._asked[0] is visitor:
            self._asked = None

    def start(self, now: float) -> None:
        """Start the game that was asked for, if its visitor is still alone."""
        if self._asked is None or not self._allowance.take(now):
            return
        (visitor, game), self._asked, phases = self._asked, None, self._phases
        if any(choice.game == game for choice in self.offered(visitor)):
            phases.seats.join(visitor)
            phases.switch(game, Phase.PLAY if phases.phase is Phase.ATTRACT else Phase.COUNTDOWN)
