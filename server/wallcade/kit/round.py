"""Runs one round of a game. This is the only code that runs a game's code.

A game's exception is kept in `failure` and not passed on, so that the caller's own state is never
left half changed. No hook is called after that. Whatever a game sets is copied into plain types
inside the guard, and callers read only the copies. The guarded calls, made again in order on a
round with the same seed, play the same round.
"""

from collections.abc import Callable, Mapping
from functools import wraps
from random import Random
from typing import Concatenate, ParamSpec

from msgspec.structs import replace

from wallcade.kit import moves
from wallcade.kit import options as owners_options
from wallcade.kit import saved as saving
from wallcade.kit.bots import Bots, bot_name
from wallcade.kit.controls import BadInput, Button, Pen, Stick, Text
from wallcade.kit.drawing.canvas import Canvas
from wallcade.kit.game import Alerts, Game, RoundState, Winner, check_sound, declared, has_bot
from wallcade.kit.plain import plain, plain_color, plain_score
from wallcade.kit.play_area import PlayArea, play_area
from wallcade.kit.player import Event, Player, Team
from wallcade.kit.roster import Roster
from wallcade.kit.saved import Saved
from wallcade.kit.teams import Lineup, Teams
from wallcade.kit.wall import Wall
from wallcade_shared.frames import Frame
from wallcade_shared.protocol import ControlInfo, CueMode, Input, Seated, TeamInfo, Value

SAVE_EVERY_S = 1.0  # of play

P = ParamSpec("P")
Call = tuple[Callable[..., None], tuple[object, ...]]  # a guarded method, and its arguments

_new_tuple = tuple.__new__  # makes an `Event` in half the time that calling its class takes


def guarded(
    method: Callable[Concatenate["Round", P], None],
) -> Callable[Concatenate["Round", P], None]:
    @wraps(method)
    def call(self: "Round", /, *args: P.args, **kwargs: P.kwargs) -> None:
        if self.failure is None:
            if self._journal is not None:
                self._journal.append((call, args))
            try:
                method(self, *args, **kwargs)
            except BaseException as failure:
                self.failure = failure

    return call


class Round:
    """Owns one instance of a game and its players. The arcade, `Playtest` and replays drive it."""

    def __init__(
        self,
        kind: type[Game],
        wall: Wall,
        dt: float,
        seed: int,
        journal: list[Call] | None = None,
        saved: bytes = b"",
        options: Mapping[str, bytes] | None = None,
        area: PlayArea | None = None,
    ) -> None:
        self.kind = kind
        self.wall = wall
        self.area = area or play_area(kind, wall)
        self.dt = dt
        self.roster = Roster()
        self.players = self.roster.players
        self.failure: BaseException | None = None
        self.has_typed_text = False  # a person has typed, so a failure's message may quote them
        self.game = Game()  # stands in if the game's own constructor fails
        self.frame: Frame = Canvas(wall.width, wall.height).pixels
        self.music: str | None = None
        self.open_seats: frozenset[int] | None = None  # set by the game's `open_seats`
        self.hold_s = 0.0  # set by the game's `hold_seats`
        self.teams: tuple[TeamInfo, ...] = ()
        self.announcement = ""
        self.headline = ""
        self.saved = saved  # the game's `Saved` as JSON, when it was last looked at
        self.bots: Mapping[int, Player] = {}  # by seat
        self._ticks = 0
        self._time = self.seconds
        self._state = RoundState(self.area.shape, self.roster.touched, self.roster.in_order)
        self._lineup = Lineup()
        self._saving: Saved | None = None
        self._journal: list[Call] | None = None
        self._actions: list[str] = []  # the actions pressed since the last tick
        self._set_up(seed, options or {})
        self._journal = journal

    @property
    def over(self) -> bool:
        return self.failure is not None or self._state.finished

    @property
    def seconds(self) -> float:
        return self._ticks * self.dt

    @property
    def winner(self) -> Winner:
        return self._state.winner

    @property
    def can_save(self) -> bool:
        return self._saving is not None

    @property
    def winning_team(self) -> int | None:
        teams = enumerate(self._lineup.teams)
        return next((index for index, team in teams if team is self.winner), None)

    def winners(self) -> list[int]:
        """The seats of those whom the game has named, or whose team it has, if they are here."""
        winner, copies = self.winner, self.roster.copies
        if (team := self.winning_team) is not None:
            return sorted(seat for seat, copy in copies.items() if copy.team == team)
        named = set(map(id, winner if isinstance(winner, list) else [winner]))
        return sorted(seat for seat in copies if id(self.players[seat]) in named)

    def row(self, seat: int) -> Seated | None:
        return copy.row if (copy := self.roster.copies.get(seat)) else None

    def note(self, seat: int) -> str:
        return copy.note if (copy := self.roster.copies.get(seat)) else ""

    def controls(self, seat: int) -> tuple[ControlInfo, ...]:
        return copy.controls if (copy := self.roster.copies.get(seat)) else ()

    def inputs(self) -> list[tuple[Player, Event]]:
        return self._state.inputs.copy()

    def check(self) -> None:
        """Raise the game's exception, or a mistake of its author's that a wall would only log."""
        if self.failure:
            raise self.failure
        if self.roster.complaint:
            raise ValueError(self.roster.complaint)

    def disband(self) -> None:
        """Break the cycles between teams and players, to free their memory. Call this last."""
        for team in self._lineup.teams:
            vars(team).pop("players", None)

    def take_cues(self) -> list[tuple[str, CueMode]]:
        cues, self._state.cues = self._state.cues, []
        return cues

    def take_alerts(self) -> Alerts:
        alerts, self._state.alerts = self._state.alerts, Alerts()
        return alerts

    def take_journal(self) -> list[Call]:
        calls, self._journal = self._journal or [], []
        return calls

    def take_input(self, seat: int, move: Input, acts: bool) -> None:
        """Check a person's input, and move the control if `acts` is true. Raises only BadInput.

        It has a guard of its own, since a game may bring controls of its own class.
        """
        if self.failure is None:
            try:
                value = self.resolve(seat, name := move.control, move.value, move.delta)
                if acts:
                    if self._journal is not None:
                        self._journal.append((Round.move, (seat, name, value)))
                    self._move(self.players[seat], name, value)
            except BadInput as refusal:
                raise BadInput(plain(refusal)) from None
            except BaseException as failure:
                self.failure = failure

    def resolve(
        self, seat: int, name: str, value: object, delta: float | None = None
    ) -> Value | None:
        """The position that an input asks for. Raises BadInput if it fits no control."""
        if (copy := self.roster.copies.get(seat)) is None:
            raise moves.no_such_control(name)
        if isinstance(copy.offered.get(name), Text) and seat not in self.bots:
            self.has_typed_text = True
        player = self.players[seat]
        return moves.position(player, copy.offered, name, value, delta, self.area.from_wall)

    @guarded
    def seat(self, seat: int, name: str, bot: bool) -> None:
        """Seat a player, in place of whoever is there."""
        if seat in self.players:
            self._unseat(seat)
        side, touched = self.wall.side(seat), self.roster.touched
        player = Player(seat, name, bot=bot, side=side, touched=touched)
        for control_name, control in self.kind.controls.items():
            player._positions[control_name] = control.rest
        self.roster.add(player)
        self._lineup.add(player)
        self._renew_players()
        if bot:
            self._bots.add(player, self.seconds)
        self.game.on_join(player)
        self._read_back()

    @guarded
    def unseat(self, seat: int) -> None:
        self._unseat(seat)
        self._lineup.even_up()

    def fill_with_bots(self, count: int) -> None:
        """Seat bots in the first free seats until there are `count` players."""
        for seat in range(count):
            if len(self.players) < count and seat not in self.players and has_bot(self.kind):
                self.seat(seat, bot_name(seat), True)

    def rehearse(self) -> None:
        """Draw a tick each of the lobby and the countdown, as a wall does before the start."""
        if self.kind.lobby:
            self.wait(0.0)
        self.wait(None)

    @guarded
    def move(self, seat: int, name: str, value: Value | None) -> None:
        """Put a control in a position that `resolve` gave."""
        self._move(self.players[seat], name, value)

    @guarded
    def release(self, seat: int) -> None:
        """Let go of buttons, sticks and pens. The others stay as they are, as a dial would."""
        player = self.players[seat]
        for name, control in self.roster.copies[seat].offered.items():
            if (
                isinstance(control, Button | Stick | Pen)
                and player._positions[name] != control.rest
            ):
                self._move(player, name, control.rest)

    @guarded
    def rename(self, seat: int, name: str) -> None:
        self.players[seat]._name = name
        copy = self.roster.copies[seat]
        copy.row = replace(copy.row, name=name)
        self.roster.changed.add(seat)

    @guarded
    def delay(self, seat: int, seconds: float) -> None:
        """Say how long this player's input takes to get here."""
        self._state.delays[self.players[seat]] = seconds

    @guarded
    def act(self, action: str) -> None:
        """The owner presses one of the game's actions."""
        self._actions.append(action)
        self._set_on_game(**{action: True})

    @guarded
    def ready(self, seat: int) -> None:
        self.players[seat].ready = True
        self.game.on_ready(self.players[seat])
        self._read_back()

    @guarded
    def start(self) -> None:
        self.game.on_start()
        self._read_back()

    @guarded
    def tick(self) -> None:
        """One tick of play: bots, update and draw."""
        for bot in self._bots.take_due(self.seconds):
            self._move_bot(bot)
        self._ticks += 1
        # Leave `time` alone if the game has replaced it with its own.
        if self.game.time is self._time:
            self._time = self.game.time = self.seconds
        self.game.update(self.dt)
        self._draw(self.game.draw)
        if self._ticks % max(round(SAVE_EVERY_S / self.dt), 1) == 0:
            self._save()

    @guarded
    def wait(self, lobby_seconds: float | None) -> None:
        """One tick before play: of the lobby, or with None, of the game standing still."""
        if lobby_seconds is None:
            self._draw(self.game.draw)
        else:
            self._draw(lambda canvas: self.game.draw_lobby(canvas, lobby_seconds))

    @guarded
    def pause(self) -> None:
        """One tick in which nothing happens, and presses are forgotten."""
        self._forget_inputs()

    @guarded
    def call_time(self) -> None:
        """End the round now. A team that leads alone wins, or with no teams, a player."""
        rivals: list[Team | Player] = [*(self._lineup.teams or self.players.values())]
        best = max((rival.score for rival in rivals), default=0)
        leaders = [rival for rival in rivals if rival.score == best]
        self.game.finish(leaders[0] if len(leaders) == 1 else None)
        self._read_back()

    @guarded
    def save(self) -> None:
        """Bring `saved` up to date. Play does so by itself, but only now and then."""
        self._save()

    @guarded
    def _set_up(self, seed: int, options: Mapping[str, bytes]) -> None:
        self._bots = Bots(self.kind.reaction_s, seed + 1)
        self.bots = self._bots.seated
        self.game = self.kind()
        shape = self.area.shape
        self._set_on_game(width=shape.width, height=shape.height, blocked=shape.blocked)
        self._set_on_game(random=Random(seed), time=self._time, stats={}, _round_state=self._state)
        for name, teams in declared(self.kind, Teams).items():
            self._lineup = Lineup(Teams(*(team.name for team in teams)))
            self._set_on_game(**{name: self._lineup.teams})
        for name in declared(self.kind, Saved):
            self._saving = saving.load(self.saved)
            self._set_on_game(**{name: self._saving})
        self._set_on_game(**owners_options.decode(self.kind, options))
        self.game.setup()

    def _set_on_game(self, **values: object) -> None:
        """Set attributes on the game directly, without the checks of `Game.__setattr__`."""
        vars(self.game).update(values)

    def _renew_players(self) -> None:
        vars(self.game).pop("players", None)

    def _save(self) -> None:
        if self._saving is not None:
            self.saved = saving.dump(self._saving)

    def _unseat(self, seat: int) -> None:
        player, state = self.roster.remove(seat), self._state
        self._lineup.remove(player)
        self._bots.seated.pop(seat, None)
        state.delays.pop(player, None)
        state.marks.pop(player, None)
        state.cards.pop(player, None)
        state.alerts.buzzes.discard(seat)
        state.alerts.cues.pop(seat, None)
        if player.events:
            state.inputs = [pair for pair in state.inputs if pair[0] is not player]
        self._renew_players()
        self.game.on_leave(player)

    def _move(self, player: Player, name: str, value: Value | None) -> None:
        positions = player._positions
        if value is not positions[name] or not (value is None or isinstance(value, bool)):
            positions[name] = value
            player.events.append(event := _new_tuple(Event, (name, value)))
            self._state.inputs.append((player, event))

    def _forget_inputs(self) -> None:
        while self._actions:
            self._set_on_game(**{self._actions.pop(): False})
        for player, _ in self._state.inputs:
            player.events.clear()
        self._state.inputs.clear()

    def _move_bot(self, bot: Player) -> None:
        offered, wanted = self.roster.copies[bot.seat].offered, self.game.bot(bot) or {}
        for name, value in moves.bot_positions(bot, offered, wanted, self.area.nearest):
            self._move(bot, name, value)

    def _draw(self, draw: Callable[[Canvas], None]) -> None:
        canvas = Canvas(self.area.shape.width, self.area.shape.height)
        frame = canvas.pixels.view()  # keeps its shape and type, whatever the game does to its own
        draw(canvas)
        self.frame = self.area.on_wall(frame)
        self._forget_inputs()
        self._read_back(sweep=True)

    def _read_back(self, sweep: bool = False) -> None:
        """Copy what the game has set into plain types, while its mistakes can still be caught."""
        if (music := self.game.music) != self.music:
            if music is not None:
                check_sound(self.kind, music)
            self.music = music
        state, roster, controls_for = self._state, self.roster, self.game.controls_for
        self.open_seats, self.hold_s = state.open_seats, state.hold_s
        self.announcement = roster.fit_text("line for `announce`", state.announcement)
        self.headline = roster.fit_text("headline", state.headline) if state.headline else ""
        self.teams = tuple(
            TeamInfo(plain(t.name), plain_color(t.color), plain_score(t.score), len(t.players))
            for t in self._lineup.teams
        )
        for player in roster.due(sweep):
            mark, team = state.marks.get(player), self._lineup.index_of(player.seat)
            card = state.cards.get(player)
            roster.read(player, controls_for, mark and self.area.to_wall(mark), team, card)
