"""All changes of state go through `Arcade.step`, which returns what to show, play and say."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import assert_never
from weakref import WeakValueDictionary

from msgspec.structs import replace

from wallcade.arcade import events
from wallcade.arcade.ballot import STATION_CONTROLS
from wallcade.arcade.flashes import FlashLimiter
from wallcade.arcade.handover import Handover
from wallcade.arcade.line_up import LineUpChanges
from wallcade.arcade.loaded_game import LoadedGame
from wallcade.arcade.no_game import NO_GAME
from wallcade.arcade.phases import SEATING, Phase, Phases
from wallcade.arcade.picks import Picks
from wallcade.arcade.player_updates import PlayerUpdates
from wallcade.arcade.playlist import Playlist, PlaylistState
from wallcade.arcade.programme import Programme
from wallcade.arcade.recent_scores import RecentScores
from wallcade.arcade.round_keeper import RoundKeeper
from wallcade.arcade.screens import wall_text
from wallcade.arcade.screens.attract import Attract
from wallcade.arcade.seated_round import Opening, Report, Score
from wallcade.arcade.seating import sides
from wallcade.arcade.seating.names import NameRules, Names
from wallcade.arcade.seating.seats import Seats, Visitor
from wallcade.arcade.show import show_of
from wallcade.arcade.typed_lines import TypedLines
from wallcade.kit.controls import BadInput
from wallcade.kit.wall import Wall
from wallcade.languages.look_alikes import looks
from wallcade.languages.phrasebook import Phrasebook
from wallcade_shared.frames import Frame
from wallcade_shared.protocol import Cue, Input, Show, You


@dataclass(frozen=True)
class Step:
    tick: int
    frame: Frame  # for the displays
    picture: Frame  # the same before the owner's settings and the flash limiter
    cues: list[Cue]
    show: Show
    message_ran: str  # the owner's one-time message, once it has been shown in full
    # Nobody plays and the LEDs show nothing, so ticks are needed only for spectators.
    is_unseen: bool
    slide_wanted: tuple[str, float] | None  # the server answers with a `SlidePicture`
    yous: dict[int, You]  # those that changed, by visitor
    renamed: dict[int, Names]  # those that changed, by visitor
    renamed_scores: list[Score]  # scores that are saved already, and whose names must be updated
    refusals: dict[int, str]  # the reasons, by the index of the event
    report: Report  # if it has scores, the caller stores them and then sends `Saved`
    line_up: LineUpChanges | None


class Arcade:
    """Owns the whole show: seats, names, playlist and phases. Nothing changes it but `step`.

    If it is given a `handover`, it continues from the state of an earlier arcade. `announce` is
    called for each round before the game's code runs, so that a crash is blamed on the right game.
    Without `new_round_id`, rounds are numbered from 1.
    """

    def __init__(
        self,
        wall: Wall,
        dt: float,
        games: Sequence[LoadedGame],
        join_url: str,
        seed: int | None,
        flash_limiter: bool = True,
        handover: Handover | None = None,
        announce: Callable[[Opening], None] = lambda opening: None,
        new_round_id: Callable[[], str] | None = None,
    ) -> None:
        self.wall = wall
        self.dt = dt
        self.tick = 0
        self.seats = Seats()
        self.playlist = Playlist(games or [NO_GAME])
        self._limiter = (
            FlashLimiter(wall.width, wall.height, dt, wall.missing) if flash_limiter else None
        )
        self._seed = seed
        self._handover = handover or Handover()
        self._announce = announce
        self._new_round_id = new_round_id or map(str, count(1)).__next__
        self._saved = dict(self._handover.saved)
        self.playlist.options.update(self._handover.options)
        self.programme = Programme(wall, dt, self._handover.settings, self._handover.opens)
        self.programme.has_games = bool(games)
        self._attract = Attract(wall, dt, join_url, self.programme.slideshow.next_slide)
        self._name_rules = NameRules(self.programme.settings)
        self._typed_lines = TypedLines(self._name_rules)
        self._set_wording()
        self._renamed: dict[int, Names] = {}
        self._name_holders: WeakValueDictionary[str, Visitor] = WeakValueDictionary()
        self._playlist_told: PlaylistState | None = None

    @property
    def now(self) -> float:
        return self.tick * self.dt

    @property
    def empty(self) -> bool:
        """Whether no visitor is connected and no seat or place is being held."""
        return not self.seats.visitors

    def step(self, happened: Iterable[events.Event] = ()) -> Step:
        if not self.tick:  # this is not in __init__, so that a game's code runs only in a step
            self._restore(self._handover)
        refusals: dict[int, str] = {}
        self._renamed, self.programme.replay_frame = {}, None
        for index, event in enumerate(happened):
            try:
                if isinstance(event, events.Move):
                    self._move(event.visitor, event.input)
                elif isinstance(event, events.VisitorEvent):
                    self._on_visitor(event)
                else:
                    self._on_wall(event)
            except BadInput as error:
                refusals[index] = str(error)
        self.tick += 1
        self.seats.advance(self.now, self.phases.seat_hold_s)
        self._picks.start(self.now)
        self.phases.settle()
        self.phases.recover()
        programme = self.programme
        programme.keep_hours(self.phases)
        programme.advance(self.phases)
        report = self.phases.rounds.take_report()
        if report.scores:
            self._unsaved_tick = self.tick
            self._recent.note(report.results, self.now)
        frame = programme.frame(self._attract.words)
        return Step(
            tick=self.tick,
            frame=self._limiter.limit(frame) if self._limiter else frame,
            picture=programme.picture,
            cues=[Cue(self.tick, sound, mode) for sound, mode in programme.cues(report.cues)],
            show=programme.amend(show_of(self.phases)),
            message_ran=programme.message_ran,
            is_unseen=programme.is_unseen,
            slide_wanted=programme.slideshow.wanted,
            yous=self._updates.changes(self.now),
            renamed=self._renamed,
            renamed_scores=self._recent.take_renamed(),
            refusals=refusals,
            report=report,
            line_up=self._line_up_changes(),
        )

    def _line_up_changes(self) -> LineUpChanges | None:
        moves, had_turn = self.seats.take_moves(), self.seats.take_turns()
        state = self.playlist.state()
        playlist, self._playlist_told = None if state == self._playlist_told else state, state
        has_changed = moves or had_turn is not None or playlist
        return LineUpChanges(moves, had_turn, playlist) if has_changed else None

    def _restore(self, handover: Handover) -> None:
        """Seat the same visitors in the same order, and start a round for them."""
        standing, seats = handover.standing, self.seats
        for known in handover.visitors:
            visitor = seats.connect(known.visitor, known.names, known.station)
            visitor.name, visitor.delay_s = self._name_rules.shown(known.names), known.delay_s
            self._name_holders.update(dict.fromkeys(looks(known.names.chosen or ""), visitor))
        seats.restore(standing.seated, standing.queue)
        seats.end_turn(seats.visitors[number] for number in standing.had_turn)
        for number, away_s in sorted(handover.away_s.items(), key=lambda away: -away[1]):
            seats.drop(seats.visitors[number], -away_s)
        if not self.programme.has_games:
            for visitor in (*seats.seated, *seats.queue):
                seats.remove(visitor)
        self.playlist.rewind(handover.settings.picked)
        self.playlist.restore(standing.playlist)
        if (crashed := handover.crashed) and crashed.game in self.playlist.games:
            self.playlist.current = self.playlist.games[crashed.game]
            self.playlist.failed(crashed.game, crashed.demo)
        if handover.pick:
            self.playlist.pick(handover.pick)
        self._begin(bool(handover.pick), after_crash=bool(crashed))

    def _begin(self, at_once: bool = False, after_crash: bool = False) -> None:
        seed = Random(self._seed).getrandbits(48)
        rounds = RoundKeeper(
            self.wall, self.dt, self.playlist, self._saved, seed, self._announce, self._new_round_id
        )
        self.phases = Phases(rounds, self.seats, self._attract)
        self.phases.begin(at_once, after_crash)
        self._picks = Picks(self.phases)
        self._updates = PlayerUpdates(self.phases, self._picks)
        self._recent = RecentScores()
        self._unsaved_tick = 0

    def _on_wall(self, event: events.WallEvent) -> None:
        match event:
            case events.Reset():
                if self.tick:
                    self.tick, self.seats = 0, Seats()
                    self.playlist.rewind(self.programme.settings.picked)
                    self._begin()
            case events.Switch():
                if event.game is not None and event.game not in self.playlist.games:
                    raise BadInput(f"there is no game {event.game[:40]!r}")
                self.phases.switch(event.game)
            case events.Wipe():
                if event.game not in self._saved.keys() | self.playlist.games:
                    raise BadInput(f"there is no game {event.game[:40]!r}")
                self.phases.wipe_saved(event.game)
            case events.SetOptions():
                self.playlist.options[event.game] = event.values
            case events.Act():
                is_on = self.phases.phase in (Phase.PLAY, Phase.ATTRACT)
                if is_on and event.round == self.phases.current.id:
                    self.phases.current.round.act(event.action)
            case events.Configure():
                self.programme.configure(event.settings)
                self._set_wording()
                if self._name_rules.follow(event.settings):
                    self._vet_names()
            case events.Moderate():
                self._moderate(event)
            case events.ReplayFrame():
                self.programme.replay_frame = event
            case events.LivePicture():
                self.programme.live.take(event)
            case events.Slides():
                self.programme.slideshow.slides = event.slides
            case events.SlidePicture():
                self.programme.slideshow.picture = event
            case events.Saved():
                if event.tick == self._unsaved_tick:
                    self.phases.saved()
            case events.Hours():
                self.programme.opens = event.opens
            case events.TimeOfDay():
                self.programme.slideshow.now = event.now
            case events.Bests():
                self._attract.bests = event.by_game
                if self.phases.phase is Phase.ATTRACT:
                    self.programme.forget_names(self.phases)
            case events.Address():
                self._attract.invite_to(event.join_url)
            case _:
                assert_never(event)

    def _on_visitor(self, event: events.VisitorEvent) -> None:
        if isinstance(event, events.Connect):
            self.seats.connect(event.visitor, event.names, event.station)
        if (visitor := self.seats.visitors.get(event.visitor)) is None:
            return
        match event:
            case events.Delay():
                self._delay(visitor, event.seconds)
                return
            case events.Connect():
                self._delay(visitor, event.delay_s)
                self._release(visitor)
                self._set_names(visitor, self._names_on_return(visitor))
            case events.Drop():
                self._release(visitor)
                self.seats.drop(visitor, self.now)
            case events.Join():
                if not self.seats.has_joined(visitor):
                    self.programme.check_open()
                    if visitor.station is not None:
                        self.phases.admit_station()
                self.seats.join(visitor)
            case events.Leave():
                self.seats.leave(visitor)
            case events.Eject():
                self.seats.remove(visitor, "The operator has ended your turn")
            case events.Rename():
                if self._is_taken(event.name, visitor):
                    raise BadInput("someone here has that name already")
                self._set_names(visitor, self._name_rules.choose(visitor.names, event.name))
                self._recent.rename(visitor, self.now, visitor in self.phases.current.results)
                if wall_text.unwritable(self.wall, event.name):
                    self._updates.notify(
                        visitor, "Your name shows on phones, but not on the wall", self.now
                    )
            case events.Vote():
                self._vote(visitor, event.game)
            case _:
                assert_never(event)
        if isinstance(event, events.Leave | events.Eject | events.Drop):
            self._picks.forget(visitor)
        if ballot := self.phases.ballot:
            match event:
                case events.Leave() | events.Eject():
                    ballot.withdraw(visitor)
                case events.Drop():
                    ballot.hold(visitor, has_seat=visitor in self.seats.seated)
                case events.Connect():
                    ballot.restore(visitor)
        self._updates.touch(visitor, forget=isinstance(event, events.Connect))
        if not self.seats.is_crowd:  # a crowd is settled only once, at the end of the step
            self.phases.settle()

    def _move(self, number: int, move: Input) -> None:
        if (visitor := self.seats.visitors.get(number)) is None:
            return
        phases = self.phases
        at_ballot = visitor.station is not None and phases.phase is Phase.VOTE
        if at_ballot and phases.ballot and move.control in STATION_CONTROLS:
            phases.ballot.work(visitor, move)
            self._updates.touch(visitor)
        elif (seat := phases.seat_of(visitor)) is None:
            if visitor not in self.seats.seated:  # a crowd takes several steps to enter a round
                raise BadInput("only a seated player can move a control")
        elif not phases.current.lost:
            round_ = phases.current.round
            for control in round_.controls(seat) if self.wall.sides else ():
                if control.name == move.control:
                    move = sides.orient(move, control, self.wall.side(seat))
            if isinstance(move.value, str):
                self._typed_lines.vet(visitor, move, round_, seat, self.now)
            round_.take_input(seat, move, phases.phase in SEATING)
        visitor.idle_s = 0

    def _vote(self, visitor: Visitor, game: str) -> None:
        if picks := self._picks.offered(visitor):
            self.programme.check_open()
            if not any(choice.game == game for choice in picks):
                raise BadInput(f"there is no game {game[:40]!r}")
            self._picks.ask(visitor, game)
        elif self.phases.ballot is None:
            raise BadInput("there is no vote just now")
        elif not self.seats.has_joined(visitor) or visitor.id in self.seats.leaving:
            raise BadInput("join first, and then vote")
        else:
            self.phases.ballot.cast(visitor, game)
        visitor.idle_s = 0

    def _delay(self, visitor: Visitor, seconds: float) -> None:
        if seconds != visitor.delay_s and (seat := self.phases.seat_of(visitor)) is not None:
            self.phases.current.round.delay(seat, seconds)
        visitor.delay_s = seconds

    def _release(self, visitor: Visitor) -> None:
        if (seat := self.phases.seat_of(visitor)) is not None:
            self.phases.current.round.release(seat)

    def _set_wording(self) -> None:
        of_games = (game.translations for game in self.playlist.games.values())
        settings = self.programme.settings
        words = Phrasebook(settings.language, of_games)
        self._attract.words = self.programme.slideshow.words = words
        self._attract.banner = settings.banner

    def _moderate(self, event: events.Moderate) -> None:
        current = self.phases.current
        playing = [visitor for visitor in current.visitors.values() if visitor.id == event.visitor]
        for visitor in filter(None, (self.seats.visitors.get(event.visitor), *playing)):
            self._set_names(visitor, replace(visitor.names, chosen=event.chosen))
            current.retract(visitor, event.removed)
        self.programme.forget_names(self.phases)

    def _vet_names(self) -> None:
        self.programme.forget_names(self.phases)
        # The results go on showing those who have left.
        for visitor in (*self.seats.visitors.values(), *self.phases.current.visitors.values()):
            if visitor.names.chosen:
                self._set_names(visitor, self._name_rules.vet(visitor.names))

    def _is_taken(self, name: str, asker: Visitor) -> bool:
        holders = filter(None, map(self._name_holders.get, looks(name)))
        return any(each.id != asker.id and each.id in self.seats.visitors for each in holders)

    def _names_on_return(self, visitor: Visitor) -> Names:
        """Check a returning visitor's name, which someone else may have chosen in the meantime."""
        names = self._name_rules.vet(visitor.names)
        return replace(names, chosen=None) if self._is_taken(names.chosen or "", visitor) else names

    def _set_names(self, visitor: Visitor, names: Names) -> None:
        for old in looks(visitor.names.chosen or ""):
            if self._name_holders.get(old) is visitor:
                del self._name_holders[old]
        if names.chosen and not self._is_taken(names.chosen, visitor):
            self._name_holders.update(dict.fromkeys(looks(names.chosen), visitor))
        if names != visitor.names:
            visitor.names = self._renamed[visitor.id] = names
        if (shown := self._name_rules.shown(names)) != visitor.name:
            visitor.name = shown
            self.phases.current.rename(visitor)
            self._updates.touch(visitor)
