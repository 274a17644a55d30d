"""A game of typed answers, with a card, a table, a number and an action."""

from wallcade import Action, Canvas, Game, Number, Player, Table, Text

RIDDLE_S = 40.0


class Riddles(Game):
    """Read the riddle, and be the first to type its answer."""

    max_players = 8
    controls = {"answer": Text("Your answer", max_length=40)}
    riddles = Table("Riddles", columns=["riddle", "answer"], file="riddles.csv")
    points = Number("Points for an answer", 10, low=1, high=100)
    skip = Action("Next riddle")

    def setup(self) -> None:
        self.row, *self.to_come = self.riddles
        self.asked_at = 0.0

    def on_join(self, player: Player) -> None:
        self.card(player, self.row["riddle"])

    def update(self, dt: float) -> None:
        answer = self.row["answer"].casefold()
        solver = next((p for p, event in self.inputs() if event.value.casefold() == answer), None)
        if solver:
            solver.score += self.points
            self.buzz(solver)
        if solver or self.skip or self.time - self.asked_at >= RIDDLE_S:
            self.ask_next()

    def ask_next(self) -> None:
        if not self.to_come:
            self.finish()
            return
        self.row, self.asked_at = self.to_come.pop(0), self.time
        for player in self.players:
            self.card(player, self.row["riddle"])

    def draw(self, canvas: Canvas) -> None:
        seconds = self.time - self.asked_at
        canvas.paragraph(self.row["riddle"], 0, 0, self.width, self.height, seconds=seconds)
