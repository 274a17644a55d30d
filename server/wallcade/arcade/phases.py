"""The phases of the show.

    attract ─► lobby ─► countdown ─► play ─► saving ─► results ─► vote ─► lobby or countdown

The first join ends attract, and a game with no lobby then goes straight to play. When nobody is
left to play, any phase gives way to attract. Each phase is one method, which does a tick's work and
returns the picture.
"""

from collections.abc import Callable, Collection
from enum import Enum, auto
from math import ceil

from wallcade.arcade.ballot import Ballot
from wallcade.arcade.loaded_game import LoadedGame
from wallcade.arcade.results import RESULTS_S, Results
from wallcade.arcade.round_keeper import RoundKeeper
from wallcade.arcade.screens import countdown
from wallcade.arcade.screens.attract import Attract
from wallcade.arcade.screens.wipe import wipe
from wallcade.arcade.seated_round import SeatedRound
from wallcade.arcade.seating.seats import HOLD_S, Seats, Visitor
from wallcade.arcade.seating.turns import Turns
from wallcade.arcade.seating.waits import LEAST_LEFT_S
from wallcade.arcade.usher import Usher
from wallcade.kit.controls import BadInput
from wallcade_shared.frames import Frame

LOBBY_S = 12.0  # after this long, the round starts even if some players are not ready
LOBBY_GRACE_S = 2.0  # the wait after everyone is ready, so that a friend can still join
TOO_FEW_S = 20.0  # how long a lobby waits for enough visitors before it tries another game
COUNTDOWN_S = 3.0
SAVING_S = 5.0  # the longest that a slow disk may hold up the results
VOTE_S = 5.0  # how long the vote lasts after the results; phones can also vote during the results
VOTE_MIN_S = 1.5  # the shortest vote, so that everyone can see which game has won
JUST_BEGUN_S = 15.0  # a solo round restarts within this time if a newcomer wants a bot's seat
CROWD = 16  # if this many newcomers have no seat, the wall changes to a game that seats them


class Phase(Enum):
    ATTRACT = auto()
    LOBBY = auto()
    COUNTDOWN = auto()
    PLAY = auto()
    SAVING = auto()  # no score is shown as a result until it is on the disk
    RESULTS = auto()
    VOTE = auto()


SEATING = (Phase.LOBBY, Phase.COUNTDOWN, Phase.PLAY)
DECIDED = (Phase.RESULTS, Phase.VOTE)


class Phases:
    """Owns the phase and the ballot, and decides when the next round begins."""

    def __init__(self, rounds: RoundKeeper, seats: Seats, attract: Attract) -> None:
        self.wall = rounds.wall
        self.dt = rounds.dt
        self.seats = seats
        self.playlist = rounds.playlist
        self.rounds = rounds
        self.ballot: Ballot | None = None
        self._ticks = 0  # ticks since this phase began
        self._ready_s = 0.0  # how long everyone in the lobby has been ready
        self._counted = 0  # the number of the countdown that was last sounded
        self._attract = attract
        self._recovering = False
        self._shown: Frame | None = None
        self._outgoing: Frame | None = None  # the last game's picture, which this phase wipes away
        self._phases: dict[Phase, Callable[[], Frame]] = {
            Phase.ATTRACT: self._attract_tick,
            Phase.LOBBY: self._lobby_tick,
            Phase.COUNTDOWN: self._countdown_tick,
            Phase.PLAY: self._play_tick,
            Phase.SAVING: self._saving_tick,
            Phase.RESULTS: self._results_tick,
            Phase.VOTE: self._vote_tick,
        }

    def begin(self, at_once: bool, after_crash: bool) -> None:
        """Start the first round, for the visitors who are already seated or waiting.

        After a crash no game's code runs until `recover`, so that the events which were lost with
        the crash cannot bring it about again.
        """
        self._recovering = after_crash
        if self.seats.wanted:
            self._begin_round(Phase.PLAY if at_once else Phase.COUNTDOWN)
        else:
            self._begin_demo(titled=False)

    def recover(self) -> None:
        """End the placeholder for a crashed round, as if its game had raised an exception."""
        if self._recovering and self.phase is not Phase.ATTRACT:
            self.current.close()
            self._show_results()
        self._recovering = False

    @property
    def next_round_s(self) -> float:
        """The estimated time until play begins in the next round."""
        pause_s = RESULTS_S + VOTE_S * (len(self.playlist.offered()) > 1) + COUNTDOWN_S
        if self.phase in SEATING:
            left_s = self.playlist.usual_s(self.current.game) - self.current.round.seconds
            return min(max(left_s, LEAST_LEFT_S), self._turns.left_s) + pause_s
        return pause_s - self.seconds - RESULTS_S * (self.phase is Phase.VOTE)

    @property
    def seat_hold_s(self) -> float:
        """How long a dropped visitor keeps their seat. A game can extend that until its results."""
        is_under_way = self.phase in (Phase.PLAY, Phase.SAVING, Phase.RESULTS)
        return max(HOLD_S, self.current.round.hold_s) if is_under_way else HOLD_S

    @property
    def is_outgrown(self) -> bool:
        """Whether a crowd has arrived since this game was chosen, and another game can seat it."""
        left_out = self.playlist.left_out(self.current.game, self.seats.present)
        return left_out > 2 * self._left_out_by_choice + CROWD

    @property
    def seconds(self) -> float:
        """How long this phase has lasted."""
        return self._ticks * self.dt

    @property
    def results_are_over(self) -> bool:
        """Whether the next tick would be the last tick of the results."""
        return self.phase is Phase.RESULTS and (self._ticks + 1) * self.dt >= self._results.lasts_s

    def first_picture(self) -> Frame:
        """Draw the first frame of a round that was started while the show is paused."""
        self._outgoing = None
        if self.phase is Phase.ATTRACT:
            return self.tick()
        self.current.round.wait(0.0 if self.phase is Phase.LOBBY else None)
        return self.current.round.frame

    def tick(self) -> Frame:
        self._ticks += 1
        frame = self._phases[self.phase]()
        if self._outgoing is not None:
            frame = wipe(self._outgoing, frame, self.seconds)
        self._shown = frame
        return frame

    def settle(self) -> None:
        """Update the phase and the round's players to match the visitors who are present."""
        if not self.seats.wanted:
            self.seats.pass_over_all()
            if self.phase is not Phase.ATTRACT:
                self.rounds.abandon()
                self._begin_demo(titled=False)
        elif self.phase is Phase.ATTRACT:
            self._begin_afresh(Phase.PLAY)
        elif self.phase is Phase.PLAY and not self.seats.seated:
            self._begin_afresh(Phase.COUNTDOWN)  # the next in line get a whole round of their own
        elif self.phase in (Phase.LOBBY, Phase.COUNTDOWN) and self.is_outgrown:
            self.switch(None)
        elif self.phase in SEATING:
            self.usher.seat(playing=self.phase is Phase.PLAY)
            if self.phase is Phase.PLAY and self._should_restart_for_newcomer():
                self._begin_afresh(Phase.COUNTDOWN)
                self._has_restarted = True

    def switch(
        self, game: str | None, first: Phase = Phase.COUNTDOWN, voters: set[Visitor] | None = None
    ) -> None:
        """End the current round, and start this game, or the next one if none is given.

        A game that was chosen by `voters` starts only if it is still one of the candidates, so that
        a vote cannot leave a crowd waiting.
        """
        self.rounds.abandon()
        if game is None or voters is not None:
            games = self.candidates()
            chosen = next((each for each in games if each.name == game), games[0])
            self.playlist.follow_with(chosen, self.usher.unserved())
        else:
            self.playlist.pick(game)
        if self.seats.wanted:
            self._begin_round(first, voters or ())
        else:
            self._begin_demo(titled=True)
        self._outgoing = self._shown

    def candidates(self) -> list[LoadedGame]:
        """Return the games that may come next.

        If only stations have joined, games that need a phone are left out, unless all do.
        """
        games = self.playlist.candidates(self.usher.unserved(), self.seats.present)
        if len(self.seats.joined_stations) >= self.seats.present > 0:
            return [game for game in games if not game.needs_phone] or games
        return games

    def admit_station(self) -> None:
        """Prepare for a station to join while the current game may need a phone.

        A demo of such a game is replaced by another. Raises BadInput if people are playing it, or
        if every game needs a phone.
        """
        if self.current.game.needs_phone:
            others = [game for game in self.playlist.upcoming() if not game.needs_phone]
            if not others or self.phase in SEATING:
                raise BadInput("this game needs a phone")
            if self.phase is Phase.ATTRACT and not self.seats.wanted:
                self.switch(others[0].name)

    def expected_games(self) -> list[LoadedGame]:
        """The games that will take turns if nobody votes."""
        return [game for game in self.candidates() if self.playlist.suits(game, self.seats.present)]

    def wipe_saved(self, game: str) -> None:
        """Forget what a game has saved. If it is on, it starts again."""
        self.rounds.wipe_saved(game)
        if game == self.current.game.name:
            self.switch(game)

    def saved(self) -> None:
        if self.phase is Phase.SAVING and not self.current.is_scoring:
            self._show_results()

    def seat_of(self, visitor: Visitor) -> int | None:
        """The seat whose controls this visitor has in the round."""
        seat = self.seats.seated.get(visitor)
        return seat if seat is not None and self.current.visitors.get(seat) is visitor else None

    def note(self, visitor: Visitor, seat: int) -> str:
        if self.phase not in SEATING:
            owed = self.seats.queue and visitor not in self.seats.had_turn
            return "That was only part of a round, so your turn is still to come" if owed else ""
        short = "" if self.current.has_enough else "Waiting for another player"
        return self._turns.warning(visitor) or short or self.current.round.note(seat)

    def seconds_left(self) -> int | None:
        """The whole seconds that are left of the countdown, or of the time to vote."""
        ends = {Phase.COUNTDOWN: COUNTDOWN_S, Phase.VOTE: VOTE_S}
        if self.ballot:
            ends[Phase.RESULTS] = self._results.lasts_s + VOTE_S
        return max(ceil(ends[self.phase] - self.seconds), 1) if self.phase in ends else None

    def _attract_tick(self) -> Frame:
        frame = next(self._attract_frames, None)
        if frame is None:
            self.rounds.record_outcome()
            self.switch(None)
            return next(self._attract_frames)
        return frame

    def _lobby_tick(self) -> Frame:
        current, round_ = self.current, self.current.round
        for seat in sorted({player.seat for player, _ in round_.inputs()}):
            player = round_.players[seat]
            buttons = any(info.kind == "button" for info in round_.controls(seat))
            if not player.ready and any(e.value is True or not buttons for e in player.events):
                round_.ready(seat)
        round_.wait(self.seconds)
        ready = all(player.ready for player in round_.players.values())
        self._ready_s = self._ready_s + self.dt if ready or not current.game.lobby else 0
        room = current.game.lobby and len(current.visitors) < current.game.seats
        if round_.over:
            self._close_round()
        elif current.is_filling:
            pass
        elif not current.has_enough:
            self._turns.tick()
            if self.seconds > TOO_FEW_S and len(self.playlist.offered()) > 1:
                self.switch(None)
        elif self._ready_s > LOBBY_GRACE_S * room or self.seconds > LOBBY_S:
            self._enter(Phase.COUNTDOWN)
        return round_.frame

    def _countdown_tick(self) -> Frame:
        round_, count = self.current.round, self.seconds_left() or 1
        if count != self._counted:
            self._counted = count
            self.current.cue("count")
        round_.wait(None)
        if round_.over:
            self._close_round()
        elif not self.current.has_enough:
            self._enter(Phase.LOBBY)
        elif self.seconds >= COUNTDOWN_S and not self.current.is_filling:
            self.current.cue("go")
            self._enter(Phase.PLAY)
        return countdown.draw(round_.frame, self.wall, count, self.seconds % 1)

    def _play_tick(self) -> Frame:
        round_ = self.current.round
        self._turns.tick(self.is_outgrown)
        if not self.current.has_enough:
            round_.call_time()
        if not round_.over:
            round_.tick()
        if round_.over:
            self._close_round()
        return round_.frame

    def _saving_tick(self) -> Frame:
        if self.seconds >= SAVING_S:
            self.saved()
        return self.current.round.frame

    def _results_tick(self) -> Frame:
        frame = self._results.draw(self._attract.words, self.seconds)
        if self.seconds >= self._results.lasts_s:
            if self.ballot:
                self._enter(Phase.VOTE)
            else:
                self.switch(None)
        return frame

    def _vote_tick(self) -> Frame:
        assert self.ballot is not None
        frame = self.ballot.draw(
            self.wall, self._attract.words, self.seconds, 1 - self.seconds / VOTE_S
        )
        all_in = self.ballot.turnout >= self.seats.present
        if self.seconds >= (VOTE_MIN_S if all_in else VOTE_S):
            game = self.ballot.leader()
            self.switch(game.name, voters=self.ballot.voters(game))
        return frame

    def _show_results(self) -> None:
        self.current.cue("win" if self.current.verdict.seats else "lose")
        self.current.finish()
        self._enter(Phase.RESULTS)
        self._results = Results(self.wall, self._attract.words, self.current)
        if len(games := self.candidates()) > 1:
            self.ballot = Ballot(self.playlist, games)

    def _enter(self, phase: Phase) -> None:
        self.phase, self._outgoing = phase, None
        self._ticks, self._ready_s, self._counted = 0, 0.0, 0
        if phase is Phase.PLAY:
            self.current.round.start()

    def _build_round(self, phase: Phase) -> None:
        self.rounds.open(demo=phase is Phase.ATTRACT, lost=self._recovering)
        self.current: SeatedRound = self.rounds.current
        self._turns = Turns(self.seats, self.current.round)
        self.usher = Usher(self.seats, self.current)
        self.ballot = None
        self._left_out_by_choice = self.playlist.left_out(self.current.game, self.seats.present)
        self._has_restarted = False
        self._enter(phase)

    def _begin_demo(self, titled: bool) -> None:
        self._build_round(Phase.ATTRACT)
        self._attract_frames = self._attract.frames(self.current.game, self.current.round, titled)

    def _should_restart_for_newcomer(self) -> bool:
        """A round restarts only once, so that joining and leaving cannot delay play for ever."""
        round_, is_solo = self.current.round, self.current.arrivals == 1
        is_new = round_.seconds <= JUST_BEGUN_S and not self._has_restarted
        return is_solo and is_new and bool(round_.bots and self.seats.waiting)

    def _begin_afresh(self, first: Phase) -> None:
        """Start the same game again for those who wait, unless it has too few seats for them."""
        if self.playlist.suits(self.current.game, self.seats.present):
            self.rounds.abandon()
            self._begin_round(first)
        else:
            self.switch(None)

    def _begin_round(self, first: Phase, voters: Collection[Visitor] = ()) -> None:
        """Seat visitors for a new round, which begins in the phase `first` if it needs no lobby."""
        self._build_round(Phase.LOBBY)
        current = self.current
        for station in self.seats.joined_stations if current.game.needs_phone else ():
            self.seats.remove(station, "This game needs a phone")
        self.seats.rotate(current.game.seats, () if self.seats.is_crowd else voters)
        self.usher.seat(playing=False)
        if current.has_enough and not current.game.lobby:
            self._enter(Phase.COUNTDOWN if current.is_filling else first)

    def _close_round(self) -> None:
        current = self.current
        current.close(self._attract.bests.get(current.game.name))
        if current.round.failure is None and current.has_enough:  # only then is it a full turn
            self.seats.end_turn(current.from_start)
            if not self.is_outgrown:
                self.playlist.timed(current.game, current.round.seconds)
        self.rounds.record_outcome()
        self.rounds.collect()
        self._enter(Phase.SAVING)
        if not self.rounds.report.scores:
            self.saved()
