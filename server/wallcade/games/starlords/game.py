"""Joins the battle to its players: their controls, scores and notes, and the sounds."""

from wallcade import Button, Canvas, Dial, Game, Moves, Player, Shape, pulse
from wallcade.games.cards import STARLORDS
from wallcade.games.starlords.bot import Bot
from wallcade.games.starlords.castle import Castle
from wallcade.games.starlords.court import SEATS, SMALLEST_PX, court_for, whole_wall
from wallcade.games.starlords.drawing import CORE_BLAST_S, FIRE, Look, Painter
from wallcade.games.starlords.rules import Battle, Event, EventKind
from wallcade.kit.colors import SEAT_COLORS

SAVE_POINTS = 5  # for stopping a ball that was not one's own
BRICK_POINTS = 10
CORE_POINTS = 100
OUTLAST_POINTS = 50  # for each castle that falls before one's own
WIN_POINTS = 250
TAKE_OVER_S = 30.0  # until when a newcomer may have a bot's castle

BOT_BRIGHTNESS = 0.5  # before the start, so that the people's castles stand out
WAITING_BRIGHTNESS = 0.5
INTRODUCTION_S = 1.5  # in which the bots' castles light up and the people's rails fade

LIT = tuple(Look(color) for color in SEAT_COLORS[:SEATS])
SOUNDS = {
    EventKind.BOUNCE: "thud",
    EventKind.SAVE: "bounce",
    EventKind.CATCH: "blip",
    EventKind.FIRE: "shoot",
    EventKind.BRICK: "break",
    EventKind.CRUMBLE: "break",
    EventKind.MELT: "die",
    EventKind.CORE: "explode",
}
TALLIES = {EventKind.SAVE: "saves", EventKind.CATCH: "catches", EventKind.BRICK: "bricks"}
CORNERS = ("top left", "top right", "bottom right", "bottom left")
QUARTER_TURNS = {"bottom": 0, "left": 1, "top": 2, "right": 3}


class StarLords(Game):
    """Slide your shield to guard your castle. Hold Catch to grab the ball; let go to fire it."""

    title = "StarLords"
    title_card = STARLORDS
    controls = {"shield": Dial("Shield"), "catch": Button("Catch")}
    min_players = max_players = SEATS
    min_size = (SMALLEST_PX, SMALLEST_PX)
    lobby = True
    sounds = {
        name: f"sounds/{name}.ogg"
        for name in ("ready-1", "ready-2", "ready-3", "ready-4", "begins")
    }

    @classmethod
    def check_shape(cls, shape: Shape) -> str | None:
        if court_for(shape):
            return None
        return (
            f"It needs a rectangle of at least {SMALLEST_PX}x{SMALLEST_PX} with LEDs in its four "
            "corners and most of its middle, and there is none."
        )

    def setup(self) -> None:
        court = court_for(self.wall_shape()) or whole_wall(self.width, self.height)
        self.battle = Battle(court, self.random)
        self.music = "idle"
        self.stats.update(longest_lull=0.0, saves=0, catches=0, bricks=0)
        self._bots = [Bot(self.battle, castle, self.random) for castle in self.battle.castles]
        self._painter = Painter(self.battle, self.wall_shape())
        self._started = False
        self._won_at: float | None = None

    def on_join(self, player: Player) -> None:
        self._update_note(player)

    def on_leave(self, player: Player) -> None:
        self.battle.castles[player.seat].gripping = False

    def on_ready(self, player: Player) -> None:
        self.play(f"ready-{player.seat + 1}", "queue")
        self._update_note(player)

    def on_start(self) -> None:
        self._follow_dials()
        self._started = True
        self.music = None
        self.play("begins", "queue")
        self.open_seats(range(SEATS))
        for player in self.players:
            self._update_note(player)

    def update(self, dt: float) -> None:
        battle = self.battle
        if self._won_at is not None:
            if self.time - self._won_at >= CORE_BLAST_S:
                self.finish(self._owner_of(battle.winner))
            return
        for player in self.players:
            castle = self._listen(player)
            if battle.holder is castle and ("catch", False) in player.events:
                battle.fire()  # even if the button is down again
        people = [player for player in self.players if not player.bot]
        if people and all(player.out for player in people):
            battle.hurry()
        for event in battle.advance(dt):
            self._report(event)
        self.stats["longest_lull"] = round(battle.longest_lull_s, 3)
        early = self.time < TAKE_OVER_S and not (battle.hurried or battle.winner)
        self.open_seats(castle.seat for castle in battle.standing if early)
        if battle.winner:
            self._won_at = self.time
            self._award(battle.winner, WIN_POINTS)
        for player in people:
            self._update_note(player)

    def draw(self, canvas: Canvas) -> None:
        if not self._started:
            self._follow_dials()
            for player in self.players:
                self._update_note(player, counting_down=True)
        self._mark_shields()
        winner = self.battle.winner
        if winner and self._won_at is not None:
            self._painter.victory(canvas, winner, SEAT_COLORS[winner.seat], self.time, self._won_at)
            return
        looks = list(LIT)
        if self.time < INTRODUCTION_S and not all(player.bot for player in self.players):
            left = 1 - self.time / INTRODUCTION_S
            for player in self.players:
                dimmed = Look(player.color, 1 - (1 - BOT_BRIGHTNESS) * left)
                looks[player.seat] = dimmed if player.bot else Look(player.color, rail=left)
        self._painter.battle(canvas, looks, self.time)

    def draw_lobby(self, canvas: Canvas, seconds: float) -> None:
        self._follow_dials()
        self._mark_shields()
        looks = [Look(color, BOT_BRIGHTNESS) for color in SEAT_COLORS[:SEATS]]
        for player in self.players:
            if not player.bot:
                waiting = WAITING_BRIGHTNESS + (1 - WAITING_BRIGHTNESS) * pulse(seconds) / 2
                looks[player.seat] = Look(player.color, 1 if player.ready else waiting, rail=1)
        self._painter.lobby(canvas, looks, self.title, seconds)

    def bot(self, player: Player) -> Moves:
        if player.out or self.battle.winner:
            return {"catch": False}
        place, grip = self._bots[player.seat].choose()
        return {"shield": self._dial_to_rail(player, place), "catch": grip}

    def _dial_to_rail(self, player: Player, value: float) -> float:
        """A dial as a place on the rail, or the reverse. The shield goes the way the dial does."""
        corner = self.battle.castles[player.seat].corner
        same = corner.way_y < 0 if player.side in ("left", "right") else corner.way_x > 0
        return value if same else 1 - value

    def _listen(self, player: Player) -> Castle:
        castle = self.battle.castles[player.seat]
        castle.goal = self._dial_to_rail(player, player.dial("shield"))
        castle.gripping = player.held("catch") or player.pressed("catch")
        return castle

    def _follow_dials(self) -> None:
        for player in self.players:
            self._listen(player).snap()

    def _mark_shields(self) -> None:
        for player in self.players:
            castle = self.battle.castles[player.seat]
            piece = castle.shield if castle.shielded else castle.core
            self.mark(player, *(piece.center if castle.standing else ()))

    def _report(self, event: Event) -> None:
        kind, _, castle, striker = event
        self.play(SOUNDS[kind])
        self._painter.show(event, SEAT_COLORS[castle.seat] if castle else FIRE)
        if castle is None:
            return
        if kind in TALLIES:
            self.stats[TALLIES[kind]] += 1
        if striker is not castle:
            if kind in (EventKind.SAVE, EventKind.CATCH):
                self._award(castle, SAVE_POINTS)
            elif kind in (EventKind.BRICK, EventKind.CORE):
                self._award(striker, CORE_POINTS if kind is EventKind.CORE else BRICK_POINTS)
        if kind is EventKind.CORE:
            for survivor in self.battle.standing:
                self._award(survivor, OUTLAST_POINTS)
            if player := self._owner_of(castle):
                self._update_note(player)

    def _owner_of(self, castle: Castle | None) -> Player | None:
        return next((p for p in self.players if castle and p.seat == castle.seat), None)

    def _award(self, castle: Castle | None, points: int) -> None:
        if player := self._owner_of(castle):
            player.score += points

    def _update_note(self, player: Player, counting_down: bool = False) -> None:
        battle = self.battle
        castle = battle.castles[player.seat]
        corner = CORNERS[(player.seat - QUARTER_TURNS[player.side]) % SEATS]
        player.out = not castle.standing
        if player.out:
            player.note = "Your castle has fallen"
        elif battle.winner:
            player.note = "Yours is the last castle standing!"
        elif battle.holder is castle:
            player.note = "Aim, and let go to fire"
        elif battle.siege_s > 0:
            player.note = (
                "The shields have melted!" if battle.melted else "The walls are crumbling!"
            )
        elif self._started or counting_down or player.ready:
            player.note = f"Your castle is {corner}"
        else:
            player.note = f"Your castle is {corner}. Press Catch when ready"
