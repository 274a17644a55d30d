"""A round of Swarm: joins the battle to the players' controls, scores and notes, and to sounds."""

from wallcade import Button, Canvas, Dial, Game, Moves, Player, Shape
from wallcade.games.cards import SWARM
from wallcade.games.swarm import bot
from wallcade.games.swarm.drawing import Painter
from wallcade.games.swarm.field import MIN_LENGTH_PX, MIN_WIDTH_PX, area_on, field_for
from wallcade.games.swarm.rules import Battle, Event, EventKind
from wallcade.games.swarm.waves import WAVES

ENDING_S = 2.5  # to watch the queen or the shield blow up
POINTS_PER_SHIELD = 100  # to each winner, for each part of the shield that is left
INTRODUCTION_S = 6.0  # for which a newcomer's phone says how to steer
SOUNDS = {
    EventKind.ENEMY_HIT: "blip",
    EventKind.ENEMY_DESTROYED: "break",
    EventKind.SHIP_HIT: "die",
    EventKind.SHIELD_HIT: "thud",
    EventKind.PICKED_UP: "eat",
    EventKind.BEAM_FIRED: "shoot",
    EventKind.WAVE_CLEARED: "clear",
}


class Swarm(Game):
    """Steer your ship, which fires by itself. Let nothing reach the blue shield behind you."""

    title = "Swarm"
    title_card = SWARM
    controls = {"steer": Dial("Steer", tilt=True, newest_only=True), "bomb": Button("Bomb")}
    max_players = 4
    min_size = (MIN_WIDTH_PX, MIN_WIDTH_PX)
    reaction_s = 0.2

    @classmethod
    def check_shape(cls, shape: Shape) -> str | None:
        if area_on(shape):
            return None
        return (
            f"It needs a full rectangle of at least {MIN_LENGTH_PX}x{MIN_WIDTH_PX} or "
            f"{MIN_WIDTH_PX}x{MIN_LENGTH_PX} LEDs, and there is none."
        )

    def setup(self) -> None:
        area = area_on(self.wall_shape()) or (0, 0, self.width, self.height)
        self.battle = Battle(field_for(*area[2:]), self.random)
        self.stats = {"waves": 0, "destroyed": 0, "hits taken": 0, "pick-ups": 0, "bombs": 0}
        self._painter = Painter(self.battle, area)
        self._joined_at: dict[int, float] = {}
        self._ended_at: float | None = None

    def on_join(self, player: Player) -> None:
        self.battle.join(player.seat)
        self._joined_at[player.seat] = self.time
        player.note = self._note(player)

    def on_leave(self, player: Player) -> None:
        self.battle.leave(player.seat)

    def update(self, dt: float) -> None:
        if self._ended_at is not None:
            if self.time - self._ended_at >= ENDING_S:
                self._announce_result()
            return
        battle = self.battle
        self._read_dials()
        for player in self.players:
            if player.pressed("bomb") and battle.drop_bomb(battle.ships[player.seat]):
                self.stats["bombs"] += 1
                self.play("explode")
        for event in battle.advance(dt):
            self._report(event)
        if battle.over:
            self._end()
        for player in self.players:
            player.note = self._note(player)

    def draw(self, canvas: Canvas) -> None:
        if not self.time:  # during the countdown, players can already find their ships
            self._read_dials()
            self.battle.steer_ships()
        self._painter.draw(canvas, self.time)
        for player in self.players:
            self.mark(player, *self._painter.place_on_wall(self.battle.ships[player.seat]))

    def bot(self, player: Player) -> Moves:
        return bot.look(self.battle, self.battle.ships[player.seat], self.random)

    def _read_dials(self) -> None:
        for player in self.players:
            self.battle.ships[player.seat].dial = player.dial("steer")

    def _report(self, event: Event) -> None:
        self._painter.show(event)
        self.play(SOUNDS[event.kind])
        self.stats["waves"] += event.kind is EventKind.WAVE_CLEARED
        self.stats["destroyed"] += event.kind is EventKind.ENEMY_DESTROYED
        self.stats["hits taken"] += event.kind in (EventKind.SHIP_HIT, EventKind.SHIELD_HIT)
        self.stats["pick-ups"] += event.kind is EventKind.PICKED_UP
        for player in self.players:  # a ship's shots fly on after its player has left
            if self.battle.ships[player.seat] is event.ship:
                player.score += event.points
                if event.kind is EventKind.SHIP_HIT:
                    self.buzz(player)

    def _end(self) -> None:
        self._ended_at = self.time
        self.open_seats(())
        self.play("explode")
        for player in self.players:
            player.score += POINTS_PER_SHIELD * self.battle.shield

    def _announce_result(self) -> None:
        if self.battle.shield:
            self.finish(self.players, "The queen is beaten!")
        else:
            self.finish(headline="The swarm wins", lost=True)

    def _note(self, player: Player) -> str:
        battle = self.battle
        bombs = battle.ships[player.seat].bombs
        if battle.attack.queen_is_due:
            return f"Shoot the queen in the eye! Bombs: {bombs}"
        is_new = self.time - self._joined_at[player.seat] < INTRODUCTION_S
        # Round a wall on the floor, the left is not the same for all.
        if is_new and battle.field.sideways and player.side == "bottom":
            return "You are on the left. Slide right to go down"
        return f"Wave {battle.attack.wave + 1} of {len(WAVES)}. Bombs: {bombs}"
