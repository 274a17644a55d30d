"""Pong, for two. It is here to show how little a whole game needs."""

from wallcade import Canvas, Dial, Effects, Game, Moves, Player, dim
from wallcade.games.cards import PONG

GOAL = 5
SERVE_S = 1.2  # the pause before each serve; a newcomer gets longer, to find their bat
CROSSING_S = 2.2  # for a served ball to cross the wall
SPEED_UP = 1.15  # at each return
SCORE_IN_PLAY = 0.3  # the score's brightness while the ball may cross it
TABLE, LINES, TAIL, BALL = (34, 0, 48), (72, 36, 104), (255, 60, 160), (255, 255, 255)


class Pong(Game):
    """Slide your bat to return the ball. The first to five wins. Rallies earn a bonus."""

    title, title_card = "Pong", PONG
    controls = {"bat": Dial("Bat")}
    min_players = max_players = 2
    min_size = (16, 8)

    def setup(self) -> None:
        self.size = max(1, min(self.width, self.height) // 28)  # of the ball, and a bat's width
        self.bat = max(3, self.height // 5)
        self.returns = 0  # each is a point more for whoever wins
        self.serve(towards=self.random.choice((-1, 1)))
        self.effects, self.court = Effects(self.width, self.height), Canvas(self.width, self.height)
        self.court.fill(TABLE)
        self.court.rect(self.width / 2 - 0.5, 0, 1, self.height, LINES)
        self.court.ring(self.x, self.y, min(self.width, self.height) / 5, LINES)

    def on_join(self, player: Player) -> None:
        if self.time:
            self.serve(towards=1 if player.seat == 0 else -1, pause_s=SERVE_S * 2.5)
        if player.side == "bottom":  # round a wall on the floor, left is not the same for all
            player.note = f"You are on the {('left', 'right')[player.seat]}. Slide right to go down"

    def serve(self, towards: int, pause_s: float = SERVE_S) -> None:
        self.serve_at = self.time + pause_s
        self.x, self.y = self.width / 2, self.height / 2
        self.vx = towards * self.width / CROSSING_S
        self.vy = self.random.uniform(-0.3, 0.3) * self.height

    def bat_y(self, player: Player) -> float:
        return self.bat / 2 + player.dial("bat") * (self.height - self.bat)

    def update(self, dt: float) -> None:
        if self.time < self.serve_at:
            return
        face, edge = self.size * 1.5, self.size / 2
        self.x = min(max(self.x + self.vx * dt, face), self.width - face)
        self.y = min(max(self.y + self.vy * dt, edge), self.height - edge)
        if self.y in (edge, self.height - edge):
            self.vy = -self.vy
            self.play("blip")
        if self.x in (face, self.width - face):
            keeper, rival = self.players if self.vx < 0 else self.players[::-1]
            off_centre = (self.y - self.bat_y(keeper)) / (self.bat / 2 + edge)
            if abs(off_centre) <= 1:
                self.vx *= -SPEED_UP
                self.vy = off_centre * abs(self.vx) * self.height / self.width * 1.5
                self.returns += 1
                self.play("bounce")
                self.effects.sparks(self.x, self.y, self.bat * 1.5, keeper.color, count=self.bat)
            else:
                rival.score += 1
                self.play("score")
                self.effects.ripple(self.x, self.y, self.width / 2, rival.color, seconds=1)
                self.serve(towards=-1 if self.vx < 0 else 1)
                self.open_seats((0, 1) if max(keeper.score, rival.score) < 2 else ())
                if rival.score == GOAL:
                    rival.score += self.returns
                    self.finish(winner=rival)

    def draw(self, canvas: Canvas) -> None:
        canvas.pixels = self.court.pixels
        for player in self.players:
            color = dim(player.color, 1 if self.time < self.serve_at else SCORE_IN_PLAY)
            middle = self.width * (0.25 + 0.5 * player.seat)
            canvas.text(min(player.score, GOAL), middle, 2, color, align="center", scale=self.size)
        tail = dim(TAIL, min(1, self.width / abs(self.vx)))  # or a long rally would flash
        self.effects.trail.line(self.x, self.y, self.x - self.vx / 30, self.y - self.vy / 30, tail)
        self.effects.draw(canvas, self.time)
        for player in self.players:
            x, top = player.seat * (self.width - self.size), self.bat_y(player) - self.bat / 2
            canvas.rect(x, top, self.size, self.bat, player.color)
            self.mark(player, x, self.bat_y(player))
        canvas.disc(self.x, self.y, self.size * 0.8, BALL)

    def bot(self, player: Player) -> Moves:
        coming = (self.vx < 0) == (player.seat == 0)
        aim = self.y + self.vy * self.reaction_s if coming else self.height / 2
        gap = aim + self.random.gauss(0, self.bat / 3) - self.bat_y(player)
        return {"bat": player.dial("bat") + gap / (self.height - self.bat) * 0.7}
