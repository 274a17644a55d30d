"""The games on offer, and which comes next."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from wallcade.arcade.loaded_game import LoadedGame
from wallcade.kit.options import Values

MAX_STRIKES = 3  # a game is benched (taken out of the rotation) after this many failures in a row
LONG_QUEUE = 8  # a queue with more visitors than this counts as long
USUAL_ROUND_S = 75.0  # the assumed length of a round, until a game has been played


class PlaylistState(Struct, frozen=True):
    """What one session's playlist hands on to the next."""

    current: str = ""
    benched: frozenset[str] = frozenset()
    strikes: tuple[tuple[tuple[str, bool], int], ...] = ()


class Playlist:
    """Owns the order of the games, the one that is on, and how their rounds have gone."""

    def __init__(self, games: Sequence[LoadedGame]) -> None:
        self.games = {game.name: game for game in games}
        self.options: dict[str, Values] = {}  # those that the owner has set, by game
        self.benched: set[str] = set()
        self.current = games[0]
        # Demos are counted apart, so that a good demo does not clear the count of failed rounds.
        self._strikes: Counter[tuple[str, bool]] = Counter()
        self._usual_s: dict[str, float] = {}
        # A game that was skipped for one with more seats, and is still next in turn.
        self._passed_over: LoadedGame | None = None
        self._played: dict[LoadedGame, None] = {}  # the least recently played first

    def state(self) -> PlaylistState:
        strikes = tuple(self._strikes.items())
        return PlaylistState(self.current.name, frozenset(self.benched), strikes)

    def restore(self, state: PlaylistState) -> None:
        """Go on from where another playlist was, which may have had other games."""
        self.current = self.games.get(state.current, self.current)
        self._strikes = Counter(dict(state.strikes))
        for name in state.benched:
            self._bench(name)

    def offered(self) -> list[LoadedGame]:
        return [game for name, game in self.games.items() if name not in self.benched]

    def upcoming(self) -> list[LoadedGame]:
        """The games on offer in their turn, starting with the next."""
        games = list(self.games.values())
        after = games.index(self._passed_over or self.current) + (self._passed_over is None)
        return [game for game in games[after:] + games[:after] if game.name not in self.benched]

    def left_out(self, game: LoadedGame, present: int) -> int:
        """How many of those present this game has no seat for, although another game has."""
        return max(min(present, max(other.seats for other in self.offered())) - game.seats, 0)

    def suits(self, game: LoadedGame, present: int) -> bool:
        """Whether a game seats enough of those present to be played without a vote."""
        return self.left_out(game, present) <= LONG_QUEUE

    def candidates(self, unserved: int, present: int) -> list[LoadedGame]:
        """Return the games that may come next: the likeliest first, those that need a vote last.

        `unserved` is the number of seats that it takes to reach the end of the queue. If some game
        could seat everyone who is present, only games with that many seats are returned.
        """
        games = in_turn = self.upcoming()
        if any(game.seats >= max(present, unserved) for game in games):
            games = [game for game in games if game.seats >= unserved]
        likely = [game for game in games if self.suits(game, present)]
        if likely != in_turn:  # prefer the least recently played, so that the order varies
            played = [game for game in self._played if game in likely]
            likely = [game for game in likely if game not in played] + played
        return likely + [game for game in games if game not in likely]

    def rewind(self, first: str | None) -> None:
        """Go back to this game if it is on offer, or else to the start."""
        games = self.offered()
        self.pick(next((game for game in games if game.name == first), games[0]).name)

    def advance(self) -> None:
        self.pick(self.upcoming()[0].name)

    def follow_with(self, game: LoadedGame, unserved: int) -> None:
        """Make a candidate current. A game that is skipped for having too few seats stays next."""
        due = self.upcoming()[0]
        self.pick(game.name)
        if due.seats < unserved <= game.seats:
            self._passed_over = due

    def pick(self, name: str) -> None:
        """Make a game current, and give it another chance if it was benched."""
        if name in self.benched:
            self.benched.remove(name)
            del self._strikes[name, True], self._strikes[name, False]
        self.current, self._passed_over = self.games[name], None
        self._played.pop(self.current, None)
        self._played[self.current] = None

    def usual_s(self, game: LoadedGame) -> float:
        """Return how long a game's recent rounds have lasted."""
        return self._usual_s.get(game.name, USUAL_ROUND_S)

    def timed(self, game: LoadedGame, seconds: float) -> None:
        self._usual_s[game.name] = (self._usual_s.get(game.name, seconds) + seconds) / 2

    def passed(self, name: str, demo: bool) -> None:
        del self._strikes[name, demo]

    def failed(self, name: str, demo: bool) -> None:
        """Count a failed round, which may bench the game."""
        self._strikes[name, demo] += 1
        if self._strikes[name, demo] >= MAX_STRIKES:
            self._bench(name)

    def _bench(self, name: str) -> None:
        """Take a game out of the rotation, unless it is the only one."""
        if name in self.games and len(self.offered()) > 1:
            self.benched.add(name)
