from wallcade import Button, Canvas, Choice, Game, Player, Saved

COLORS = [(200, 0, 0), (0, 0, 200)]


class Tally(Game):
    """Count, and then stop."""

    controls = {"count": Button("Count"), "stop": Button("Stop"), "ink": Choice("Ink", COLORS)}
    sounds = dict.fromkeys(("join", "count", "go", "win", "lose"), "click.wav")
    kept = Saved()

    def on_join(self, player: Player) -> None:
        self.mark(player, player.seat, 2)

    def update(self, dt: float) -> None:
        for player in self.players:
            if player.pressed("count"):
                player.score += 1
                self.kept["total"] = self.kept.get("total", 0) + 1
            if player.pressed("stop"):
                self.finish(winner=max(self.players, key=lambda player: player.score))
            player.note = f"{self.kept.get('total', 0)} in all"

    def draw(self, canvas: Canvas) -> None:
        canvas.rect(0, 0, self.kept.get("total", 0), 1, (0, 200, 0))
        for player in self.players:
            canvas.rect(player.seat, 2, 1, player.score, COLORS[player.choice("ink") or 0])
