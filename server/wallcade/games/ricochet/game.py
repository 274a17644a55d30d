"""A round of Ricochet: joins the rules to the players, the clock and the speaker."""

from math import ceil
from random import Random

from wallcade import Button, Canvas, Dial, Game, Moves, Player, Shape, Stick
from wallcade.games.cards import RICOCHET
from wallcade.games.ricochet.arena import MIN_SIDE, PADS, Arena, Surface, unit_px
from wallcade.games.ricochet.bot import Bot
from wallcade.games.ricochet.drawing import Painter
from wallcade.games.ricochet.rules import Blast, Bounce, Duel, Kill, xy
from wallcade.games.ricochet.tank_controls import TankControls

ROUND_S = 90  # always the same, so that scores can be compared
OVERTIME_S = 20  # the most, to break a tie
COUNTDOWN_S = 9
POINTS = {"direct": 1, "bank": 2, "blast": 2}
PRAISE = {"direct": "Hit!", "bank": "Bank shot!", "blast": "Boom!"}
PRAISE_S = 1.5
AREA_PER_SEAT = 220  # square units
MIN_FLOOR = 60  # square units that a tank's centre can reach: about half of the smallest wall's
BOUNCE_SOUNDS = {Surface.MIRROR: "blip", Surface.BOUNCY: "bounce"}


class Ricochet(Game):
    """Shoot the other tanks. A shot that bounces first scores double."""

    title = "Ricochet"
    title_card = RICOCHET
    # A station's knob and button work the first dial and the first button.
    controls = {"move": Stick("Move"), "aim": Dial("Aim", wraps=True), "fire": Button("Fire")}
    min_players = 2
    max_players = PADS
    min_size = (MIN_SIDE, MIN_SIDE)
    reaction_s = 0.22

    @classmethod
    def seats(cls, width: int, height: int) -> int:
        return cls.seats_on(Shape(width, height))

    @classmethod
    def seats_on(cls, shape: Shape) -> int:
        area = int(shape.mask.sum()) / unit_px(shape.width, shape.height) ** 2
        return min(max(int(area / AREA_PER_SEAT), cls.min_players), cls.max_players)

    @classmethod
    def check_shape(cls, shape: Shape) -> str | None:
        arena = Arena(shape.width, shape.height, shape.blocked, cls.min_players, Random(0))
        if arena.floor_area < MIN_FLOOR:
            return "It needs an open patch of LEDs for tanks to drive on, and there is none."
        return None

    def setup(self) -> None:
        seats = self.seats_on(self.wall_shape())
        arena = Arena(self.width, self.height, self.blocked, seats, self.random)
        self.duel = Duel(arena, self.random)
        self.stats = dict.fromkeys(["shots", *(f"{how}_hits" for how in POINTS), "barrels"], 0)
        self._tank_controls: dict[int, TankControls] = {}
        self._bots: dict[int, Bot] = {}
        self._praise: dict[int, tuple[str, float]] = {}  # and until when
        self._countdown: int | None = None
        self._painter = Painter(self.duel, self.wall_shape())

    def on_join(self, player: Player) -> None:
        tank = self.duel.enter(player.seat, asleep=not player.bot)
        self._tank_controls[player.seat] = TankControls(player, tank, self.duel)
        if player.bot:
            self._bots[player.seat] = Bot(tank, self.duel, self.random)
        player.note = self._note(player)

    def on_leave(self, player: Player) -> None:
        self.duel.leave(player.seat)
        for by_seat in self._tank_controls, self._bots, self._praise:
            by_seat.pop(player.seat, None)

    def update(self, dt: float) -> None:
        for player in self.players:
            if self._tank_controls[player.seat].apply():
                self.stats["shots"] += 1
                self.play("shoot")
        for event in self.duel.advance(dt):
            self._painter.show(event, {player.seat: player.color for player in self.players})
            match event:
                case Bounce(surface=surface):
                    self.play(BOUNCE_SOUNDS.get(surface, "thud"))
                case Blast():
                    self.stats["barrels"] += 1
                    self.play("explode")
                case Kill():
                    self._score(event)
        for player in self.players:
            player.note = self._note(player)
        self._judge()

    def draw(self, canvas: Canvas) -> None:
        self._painter.draw(canvas, self.players, self._countdown)
        for player in self.players:
            tank = self.duel.tanks[player.seat]
            self.mark(player, *(xy(tank.place * self.duel.arena.px) if tank.alive else ()))

    def bot(self, player: Player) -> Moves:
        people = [rival.score for rival in self.players if not rival.bot]
        return self._bots[player.seat].look(player.score - max(people, default=player.score))

    def _score(self, kill: Kill) -> None:
        self.play("break")
        until = self.time + PRAISE_S
        for player in self.players:
            if self.duel.tanks[player.seat] is kill.killer is not kill.victim:
                player.score += POINTS[kill.how]
                self.stats[f"{kill.how}_hits"] += 1
                self._praise[player.seat] = f"{PRAISE[kill.how]} +{POINTS[kill.how]}", until
                if POINTS[kill.how] > 1:
                    self.play("score")

    def _note(self, player: Player) -> str:
        tank = self.duel.tanks[player.seat]
        praise, until = self._praise.get(player.seat, ("", 0))
        if self.time < until:
            return praise
        if not tank.alive:
            return "You were hit. Watch for the rings" if tank.back_at else "Waiting for room"
        if tank.asleep:
            return "You are the dot in the rings"
        if self.time >= ROUND_S:
            return "A tie! The next hit decides"
        if self._tank_controls[player.seat].has_stick:
            return "Bank shots and barrels score 2"
        return "Tap to fire, hold to drive"

    def _judge(self) -> None:
        """The leader wins when time is up. A tie for the lead plays on for a while."""
        seconds_left = ceil(ROUND_S - self.time)
        if seconds_left <= 0:
            self._countdown = None
            best = max((player.score for player in self.players), default=0)
            leaders = [player for player in self.players if player.score == best > 0]
            if len(leaders) < 2 or seconds_left <= -OVERTIME_S:
                self.finish(leaders[0] if len(leaders) == 1 else None)
        elif seconds_left <= COUNTDOWN_S and seconds_left != self._countdown:
            self._countdown = seconds_left
            self.open_seats(())
            self.play("count")
