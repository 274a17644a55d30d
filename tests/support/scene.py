"""An arcade to play scenes in, and the games that they use."""

from collections import defaultdict

from wallcade import Button, Dial, Game, Stick
from wallcade.arcade.arcade import Arcade
from wallcade.arcade.events import Configure, Connect, Drop, Join, Leave, Move, Saved
from wallcade.arcade.handover import Handover
from wallcade.arcade.line_up import LineUp
from wallcade.arcade.loaded_game import LoadedGame
from wallcade.arcade.seating.names import Names
from wallcade.kit.game import count_seats
from wallcade.kit.play_area import play_area
from wallcade.kit.sounds import STOCK_SOUNDS
from wallcade.kit.wall import Wall
from wallcade.settings.model import OperatorSettings
from wallcade_shared.protocol import Input

URL = "http://192.168.4.1:8080/play"


class Race(Game):
    """The first to three presses wins.

    This line is not shown.
    """

    max_players = 2
    controls = {"tap": Button("Tap"), "slide": Dial("Slide"), "move": Stick("Move")}

    def update(self, dt):
        for player in self.players:
            player.score += player.pressed("tap")
            if player.score >= 3:
                self.finish(player)

    def draw(self, canvas):
        for player in self.players:
            canvas.pixel(player.dial("slide") * (self.width - 1), player.seat, player.color)


class BotRace(Race):
    min_players = 2

    def bot(self, player):
        return {"slide": self.random.random()}


class LobbyRace(BotRace):
    lobby = True


def loaded(game, wall):
    sounds = {name: name for name in [*STOCK_SOUNDS, *game.sounds]}
    seats = count_seats(game, play_area(game, wall).shape)
    return LoadedGame.of(game.__name__.lower(), game, seats, sounds)


def arrival(visitor, station=None):
    return Connect(visitor, Names(f"Visitor {visitor}"), station)


def lined_up(standing):
    """The visitors who have a seat or a place."""
    return [*(visitor for visitor, _ in standing.seated), *standing.queue]


class Scene:
    def __init__(self, *games, size=(16, 16), dt=0.05, seed=1, sides=(), shape=None, **options):
        self.openings = []  # of every round that has been built
        self.settings = OperatorSettings()
        self._games, self._dt, self._seed, self._options = games, dt, seed, options
        self._build(Wall.of_shape(shape) if shape else Wall(*size, sides=sides))
        self.line_up = LineUp()  # as the server keeps it
        self.you = {}
        self.refusals = defaultdict(list)
        self.cues = []
        self.faults = []
        self.scores = []
        self.points = {}  # by visitor
        self.saved = {}  # by game
        self.disk_answers = True
        self._saved = []
        self.step()

    def _build(self, wall, **options):
        games = [loaded(game, wall) for game in self._games]
        options = {"announce": self.openings.append, **self._options, **options}
        self.arcade = Arcade(wall, self._dt, games, URL, self._seed, **options)

    def hand_over(self, *events, games=(), size=None, crash=False, pick=None):
        """Go on in another arcade, as the server does, with these events for its first step."""
        old, standing = self.arcade, self.standing
        in_line = lined_up(standing)
        here = [v for v in old.seats.visitors.values() if v.dropped_at is None or v.id in in_line]
        handover = Handover(
            self.settings,
            standing,
            tuple(Connect(v.id, v.names, v.station, v.delay_s) for v in here),
            {v.id: old.now - v.dropped_at for v in here if v.dropped_at is not None},
            self.openings[-1] if crash else None,
            pick,
            self.saved,
        )
        self._games, self._saved, self.points = games or self._games, [], {}
        self._build(Wall(*size) if size else old.wall, handover=handover)
        return self.step(*events)

    def step(self, *events):
        events = [*self._saved, *events]
        for event in events:
            if isinstance(event, Configure):
                self.settings = event.settings
        self.last = self.arcade.step(events)
        if self.last.line_up:
            self.line_up.follow(self.last.line_up)
        self.scores += self.last.report.scores
        self.points = {v: s for v, s in (self.points | self.last.report.points).items() if s}
        self.saved |= self.last.report.saved
        self._saved = [Saved(self.last.tick)] * (
            self.disk_answers and bool(self.last.report.scores)
        )
        self.you.update(self.last.yous)
        self.cues += [cue.sound for cue in self.last.cues]
        self.faults += self.last.report.faults
        for index, reason in self.last.refusals.items():
            self.refusals[getattr(events[index], "visitor", "owner")].append(reason)
        return self.last

    def wait(self, seconds):
        for _ in range(round(seconds / self.arcade.dt)):
            self.step()

    def until(self, phase, patience=60):
        began = self.arcade.now
        while self.show.phase != phase:
            assert self.arcade.now - began < patience, f"stuck in {self.show.phase}"
            self.step()
        return self.arcade.now - began

    @property
    def show(self):
        return self.last.show

    @property
    def standing(self):
        return self.line_up.standing()

    @property
    def benched(self):
        return self.line_up.playlist.benched

    @property
    def players(self):
        return self.arcade.phases.current.round.players

    def seated(self):
        """The visitors who have a seat, as they have been told."""
        here = self.arcade.seats.visitors
        return [
            visitor for visitor, you in self.you.items() if you.seat is not None and visitor in here
        ]

    def connect(self, visitor, station=None):
        self.step(arrival(visitor, station))

    def join(self, *visitors, station=None):
        for visitor in visitors:
            self.step(arrival(visitor, station), Join(visitor))

    def leave(self, visitor):
        self.step(Leave(visitor))

    def drop(self, visitor):
        self.step(Drop(visitor))

    def move(self, visitor, control, value=None, delta=None):
        self.step(Move(visitor, Input(control, value, delta)))

    def tap(self, visitor, control="tap"):
        self.step(Move(visitor, Input(control, True)), Move(visitor, Input(control, False)))

    def win(self, visitor):
        self.until("play")
        while self.show.phase == "play":
            self.tap(visitor)
