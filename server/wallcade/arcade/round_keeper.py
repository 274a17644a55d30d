"""Builds each round, and keeps its report, what it has saved, and whether it has failed."""

from collections.abc import Callable
from random import Random

from wallcade.arcade.playlist import Playlist
from wallcade.arcade.seated_round import Fault, Opening, Report, SeatedRound
from wallcade.kit.wall import Wall


class RoundKeeper:
    """Owns the round that is on, and the report of this step. `Phases` says when rounds change.

    `announce` is told of each round before any of its game's code runs.
    """

    def __init__(
        self,
        wall: Wall,
        dt: float,
        playlist: Playlist,
        saved: dict[str, bytes],
        seed: int,
        announce: Callable[[Opening], None],
        new_round_id: Callable[[], str],
    ) -> None:
        self.wall = wall
        self.dt = dt
        self.playlist = playlist
        self.report = Report()
        self._saved = saved  # by game; it belongs to the arcade, and is kept up to date here
        self._random = Random(seed)
        self._announce = announce
        self._new_round_id = new_round_id

    def open(self, demo: bool, lost: bool) -> None:
        """Build a round of the current game. With `lost`, it is a placeholder for a crashed one."""
        if self.playlist.current.name in self.playlist.benched and not lost:
            self.playlist.advance()
        game = self.playlist.current
        seed, saved = self._random.getrandbits(48), self._saved.get(game.name, b"")
        options = game.options.defaults | self.playlist.options.get(game.name, {})
        opening = Opening(self._new_round_id(), game.name, seed, demo, saved, options)
        self._announce(opening)
        self.current = SeatedRound(game, self.wall, self.dt, opening, lost)
        self._is_recorded = lost

    def abandon(self) -> None:
        self.current.abandon()
        self.collect()
        self.current.round.disband()

    def wipe_saved(self, game: str) -> None:
        self._saved[game] = self.report.saved[game] = b""
        if game == self.current.game.name:
            self.current.keeps_saved = False

    def take_report(self) -> Report:
        self.collect()
        report, self.report = self.report, Report()
        return report

    def collect(self) -> None:
        """Add to the report whatever the round has done since it last reported."""
        self.current.report(self.report)
        self._saved |= self.report.saved
        if self.current.round.failure is not None:
            self.record_outcome()

    def record_outcome(self) -> None:
        """Tell the playlist whether the round passed or failed. Only the first call counts."""
        if self._is_recorded:
            return
        self._is_recorded = True
        current = self.current
        name, failure = current.game.name, current.round.failure
        if failure is None:
            self.playlist.passed(name, current.demo)
        else:
            self.report.faults.append(Fault(name, failure, current.round.has_typed_text))
            self.playlist.failed(name, current.demo)
