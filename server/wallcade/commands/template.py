from wallcade import Canvas, Dial, Game, Moves, Player, dim

ROUND_S = 40
FALL_S = 2.0  # how long the first star takes to fall; the last takes half as long
STAR_COLOR = (255, 255, 255)


class Template(Game):
    """Slide your basket under the stars. Catch the most to win."""

    title = "Template"
    controls = {"slide": Dial("Slide")}
    min_players = 2  # a bot joins someone who is alone
    max_players = 4
    min_size = (8, 8)

    def setup(self) -> None:
        self.unit = max(1, min(self.width, self.height) // 24)  # larger shapes on a larger wall
        self.drop_star()

    def drop_star(self) -> None:
        self.star_x = self.random.uniform(1, self.width - 1)
        self.star_y = 0.0

    def basket(self, player: Player) -> tuple[float, float]:
        """Return the left end and the width of this player's basket."""
        width = max(3, self.width / 6)
        return player.dial("slide") * (self.width - width), width

    def update(self, dt: float) -> None:
        self.move_star(dt)

    def move_star(self, dt: float) -> None:
        self.star_y += self.height / FALL_S * (1 + self.time / ROUND_S) * dt
        if self.star_y < self.height - self.unit:
            return
        for player in self.players:
            left, width = self.basket(player)
            if left <= self.star_x <= left + width:
                self.catch(player)
        self.drop_star()
        if self.time >= ROUND_S:
            shuffled = self.random.sample(self.players, len(self.players))  # to settle a tie
            self.finish(winner=max(shuffled, key=lambda player: player.score))

    def catch(self, player: Player) -> None:
        player.score += 1
        self.play("eat")

    def draw(self, canvas: Canvas) -> None:
        time_left = 1 - self.time / ROUND_S
        canvas.rect(0, 0, self.width * time_left, self.unit, dim(STAR_COLOR, 0.35))
        for player in self.players:
            left, width = self.basket(player)
            top = self.height - (player.seat + 1) * self.unit
            canvas.rect(left, top, width, self.unit, player.color)
        self.draw_star(canvas)

    def draw_star(self, canvas: Canvas) -> None:
        for behind, brightness in ((3, 0.3), (1.5, 0.5), (0, 1)):
            y = self.star_y - behind * self.unit
            canvas.disc(self.star_x, y, self.unit * brightness, dim(STAR_COLOR, brightness))

    def bot(self, player: Player) -> Moves:
        """Edge towards the star, with a shaky hand."""
        left, width = self.basket(player)
        gap = (self.star_x - left - width / 2) / self.width
        return {"slide": player.dial("slide") + gap * 0.3 + self.random.gauss(0, 0.05)}
