"""Connects visitors to the players of a round, and reports what happens in it."""

from collections.abc import Collection, Mapping
from dataclasses import astuple, dataclass, field
from math import ceil, inf

from msgspec import Struct
from msgspec.structs import replace

from wallcade.arcade.loaded_game import LoadedGame
from wallcade.arcade.scoreboard import Scoreboard
from wallcade.arcade.screens.attract import Best
from wallcade.arcade.seating.names import Names
from wallcade.arcade.seating.seats import Visitor
from wallcade.arcade.verdict import Verdict
from wallcade.kit import journal
from wallcade.kit.bots import demo_size
from wallcade.kit.game import Game
from wallcade.kit.journal import StoredCall
from wallcade.kit.options import Values
from wallcade.kit.round import Round
from wallcade.kit.wall import Wall
from wallcade_shared.protocol import CueMode

FULL_TURN_WITHIN_S = 3.0  # a visitor who sits down later than this has had only part of a round
SCORED_PER_S = 9000  # the rate at which final scores are reported, so that a crowd delays no tick


class Score(Struct, frozen=True):
    game: str
    names: Names
    points: int
    visitor: int
    won: bool = False
    round: str = ""  # its id


class Opening(Struct, frozen=True, tag=True):
    """The start of a round."""

    id: str
    game: str
    seed: int
    demo: bool
    saved: bytes = b""  # what the game had saved, as JSON
    options: Values = {}


class RoundReport(Struct):
    """What one round has done since it last reported."""

    id: str
    seconds: float  # the total time played
    calls: list[StoredCall]
    opening: Opening | None  # if it has just begun
    has_ended: bool  # its results are showing or it was cut short; true in one report only
    seated: list[tuple[int, int]] = []  # each visitor who has sat down in it, and the seat


@dataclass(frozen=True)
class Fault:
    game: str
    error: BaseException
    may_quote_players: bool  # someone had typed a line in this round


@dataclass
class Report:
    """Everything that the rounds produced in one step, other than the picture."""

    cues: list[tuple[str, CueMode]] = field(default_factory=list)  # by their served names
    scores: list[Score] = field(default_factory=list)
    results: dict[Visitor, Score] = field(default_factory=dict)  # the scores of a finished round
    faults: list[Fault] = field(default_factory=list)
    rounds: list[RoundReport] = field(default_factory=list)  # in the order of events
    complaints: list[str] = field(default_factory=list)  # of an author's mistakes, for the log
    named: bool = False  # the round that is on has read a player's name
    # These hold only what has changed. The server saves the points if the round crashes.
    points: dict[int, Score | None] = field(default_factory=dict)  # by visitor
    saved: dict[str, bytes] = field(default_factory=dict)  # by game


class SeatedRound:
    """Owns a `Round`, and which visitor is which of its players. `Phases` drives it.

    A `lost` round is a placeholder for one that crashed its process. It runs none of the game's
    code, and leaves no score and no replay.
    """

    def __init__(
        self, game: LoadedGame, wall: Wall, dt: float, opening: Opening, lost: bool
    ) -> None:
        self.id = opening.id
        self.game = game
        self.demo = opening.demo
        self.lost = lost
        kind = Game if lost else game.kind
        self.round = Round(kind, wall, dt, opening.seed, [], opening.saved, opening.options)
        self.board = Scoreboard()
        self.visitors: dict[int, Visitor] = {}  # by seat
        self.arrivals = 0  # the number of times that any visitor has sat down
        self.is_filling = False  # some who have a seat are not in the round yet
        self.keeps_saved = not (self.demo or lost)  # whether the game's changes to it count
        self.closed = False
        self.verdict = Verdict()
        self.from_start: set[Visitor] = set()  # the visitors who have played from the start
        self.results: dict[Visitor, Score] = {}  # filled over several steps after it closes
        self.new_bests: dict[Visitor, str] = {}  # "today" or "all"
        self._seats: dict[Visitor, int] = {}
        self._newcomers: list[tuple[int, int]] = []  # visitor and seat, since the last report
        self._unannounced: list[Visitor] = []  # newcomers who have not been told their seat
        self._unscored: list[int] = []  # seats whose final scores are still to be reported
        self._record: tuple[int, str] | None = None  # the points of a new best, and its period
        self._changed: set[int] = set()  # seats whose players have something new to be told
        self._points: dict[Visitor, Score] = {}  # the running scores that are above 0
        self._new_points: dict[int, Score | None] = {}
        self._saved_before = self._saved_reported = opening.saved
        self._complained = False
        self._unreported_opening: Opening | None = opening
        self._is_over = self._end_reported = False
        self._cues: list[tuple[str, CueMode]] = []
        self._scores: list[Score] = []
        if self.demo and game.has_bot:
            self.round.fill_with_bots(max(demo_size(game.seats), game.min_players))
            self.round.start()
            self.round.take_cues()

    @property
    def has_enough(self) -> bool:
        """Whether there are enough players, with a visitor among them."""
        return bool(self.visitors) and len(self.round.players) >= self.game.min_players

    @property
    def open_seats(self) -> Collection[int]:
        """The seats that a newcomer may take during play, if no visitor has them."""
        seats, opened = range(self.game.seats), self.round.open_seats
        if opened is None:
            return () if self.game.lobby else seats
        return {seat for seat in opened if seat in seats}

    @property
    def is_scoring(self) -> bool:
        """Whether it is closed, and some of its scores are still to be reported."""
        return bool(self._unscored)

    def seat(self, holders: Mapping[int, Visitor | None], more: bool) -> None:
        """Give these seats to these visitors, or empty them. Then add any bots that are needed.

        With `more`, other seats are still to follow.
        """
        self.is_filling = more
        changed = {seat: new for seat, new in holders.items() if self.visitors.get(seat) is not new}
        for seat, visitor in changed.items():
            if seat in self.visitors:
                self._remove_visitor(seat)
                if visitor is None:
                    self.round.unseat(seat)
        for seat, visitor in changed.items():
            if visitor:
                self._add_visitor(seat, visitor)
        if self.arrivals and not more:
            self.round.fill_with_bots(self.game.min_players)

    def rename(self, visitor: Visitor) -> None:
        if (seat := self._seats.get(visitor)) is not None:
            self.round.rename(seat, visitor.name)
            self._sync_scores()
            if row := self.board.rows.get(seat):  # a round that has failed takes no new name
                self.board.put(seat, replace(row, name=visitor.name))

    def retract(self, visitor: Visitor, removed: bool) -> None:
        """Remove a headline that may show a visitor's name, and if `removed`, their row too."""
        if self.closed and (seat := self._seats.get(visitor)) is not None:
            seats, named, team, headline = astuple(self.verdict)
            if removed:
                self.board.put(seat, None)
            kept = "" if self.round.roster.names_read else headline
            self.verdict = Verdict(seats - {seat} if removed else seats, named, team, kept)

    def close(self, best: Best | None = None) -> None:
        """End the round and decide its results. `best` holds the records from before it."""
        self._end()
        self.verdict = Verdict.of(self.round, self.board)
        self._unscored = list(reversed(self.visitors))
        top = self.board.best_of_people()
        if top > (best.today[1] if best and best.today else 0):
            self._record = top, "today" if best and top <= best.ever[1] else "all"

    def abandon(self) -> None:
        """End the round early. The points that visitors have so far are saved."""
        if not self.closed:
            self._end()
            self._scores += (s for seat in self.visitors for s in self._score_of(seat, at_least=1))
            self._new_points |= dict.fromkeys(visitor.id for visitor in self._points)
        self.finish()

    def finish(self) -> None:
        """Have the next report announce the round's end."""
        self._is_over = True

    def take_changed(self) -> list[Visitor]:
        """Return the visitors whose state in the round has changed since the last call."""
        changed, self._changed = self._changed, set()
        return [self.visitors[seat] for seat in changed if seat in self.visitors]

    def take_newcomers(self) -> list[Visitor]:
        untold, self._unannounced = self._unannounced, []
        return untold

    def cue(self, sound: str) -> None:
        self._cues.append((sound, "mix"))

    def report(self, report: Report) -> None:
        """Hand over what has happened since the last report."""
        for sound, mode in (*self._cues, *self.round.take_cues()):
            if (cue := (self.game.sounds.get(sound, ""), mode)) not in report.cues and cue[0]:
                report.cues.append(cue)
        self._sync_scores()
        calls = self.round.take_journal()
        report.named = self.round.roster.names_read
        saved = self.round.saved if self.round.failure is None else self._saved_before
        if self.keeps_saved and saved != self._saved_reported:
            report.saved[self.game.name] = self._saved_reported = saved
        if (complaint := self.round.roster.complaint) and not self._complained:
            self._complained = True
            report.complaints.append(f"{self.game.name}: {complaint}")
        results = self._next_results() if self._unscored else {}
        if not self.lost:
            report.results |= results
            report.scores += self._scores
            report.points |= self._new_points
            stored, opening = [*map(journal.stored, calls)], self._unreported_opening
            has_ended = self._is_over and not self._end_reported
            report.rounds.append(
                RoundReport(
                    self.id, self.round.seconds, stored, opening, has_ended, self._newcomers
                )
            )
        self._cues, self._scores, self._newcomers = [], [], []
        self._unreported_opening, self._end_reported = None, self._is_over
        self._new_points = {}

    def _end(self) -> None:
        if self.keeps_saved and self.round.can_save:
            self.round.save()
        if self.round.failure is None:  # a later fault must not undo what was saved
            self._saved_before = self.round.saved
        self.closed = True
        self._sync_scores()

    def _add_visitor(self, seat: int, visitor: Visitor) -> None:
        self.round.seat(seat, visitor.name, False)
        if visitor.delay_s:
            self.round.delay(seat, visitor.delay_s)
        self.visitors[seat], self._seats[visitor] = visitor, seat
        if self.round.seconds <= FULL_TURN_WITHIN_S:
            self.from_start.add(visitor)
        self._newcomers.append((visitor.id, seat))
        self._unannounced.append(visitor)
        self.arrivals += 1
        self.cue("join")

    def _remove_visitor(self, seat: int) -> None:
        self._scores += self._score_of(seat, at_least=1)
        visitor = self.visitors.pop(seat)
        self._note_points(visitor)
        if self._seats.get(visitor) == seat:  # they may have moved to another seat already
            del self._seats[visitor]
            self.from_start.discard(visitor)

    def _next_results(self) -> dict[Visitor, Score]:
        """Return the next batch of results, or all the rest if the next round is starting.

        Until a visitor's result is reported, their points stand in for it, in case of a crash.
        """
        count = len(self._unscored) if self._is_over else ceil(SCORED_PER_S * self.round.dt)
        results = {}
        for seat in reversed(self._unscored[-count:]):
            self._note_points(visitor := self.visitors[seat])
            for score in self._score_of(seat):
                results[visitor] = score
                if self._record and score.points == self._record[0]:
                    self.new_bests[visitor] = self._record[1]
        del self._unscored[-count:]
        self.results |= results
        self._scores += results.values()
        return results

    def _sync_scores(self) -> None:
        """Copy the round's changes to the scoreboard and to the visitors' points."""
        changed = self.round.roster.take_changed()
        self._changed |= changed
        for seat in changed:
            if (row := self.round.row(seat)) is not self.board.rows.get(seat):
                self.board.put(seat, row)
                if not self.closed and (visitor := self.visitors.get(seat)):
                    self._note_points(visitor, *self._score_of(seat, at_least=1))

    def _note_points(self, visitor: Visitor, score: Score | None = None) -> None:
        if score != self._points.pop(visitor, None):
            self._new_points[visitor.id] = score
        if score:
            self._points[visitor] = score

    def _score_of(self, seat: int, at_least: float = -inf) -> list[Score]:
        row = self.round.row(seat)
        if row is None or row.bot or row.score < at_least:
            return []
        visitor, won = self.visitors[seat], seat in self.verdict.seats
        return [Score(self.game.name, visitor.names, row.score, visitor.id, won, self.id)]
