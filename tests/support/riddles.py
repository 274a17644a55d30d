"""A game with each kind of option, written to a folder."""

CODE = """
from wallcade import Action, Button, Game, Number, Switch, Table


class Riddles(Game):
    controls = {"tap": Button("Tap")}
    points = Number("Points", 10, low=1, high=100)
    hints = Switch("Hints", False)
    riddles = Table("Riddles", columns=["riddle", "answer"], file="riddles.csv")
    skip = Action("Next riddle")

    def setup(self):
        print("Setting up")
        self.number = 0

    def update(self, dt):
        self.number = (self.number + self.skip) % len(self.riddles)
        for player in self.players:
            player.note = f"{self.riddles[self.number]['riddle']} {self.points} {self.hints}"

    def draw(self, canvas):
        canvas.fill((self.points, self.number * 50, len(self.riddles[0]["answer"])))


print("Loaded")
"""


def write(folder, code=CODE):
    folder.mkdir(exist_ok=True)
    (folder / "riddles.csv").write_text("riddle,answer\nFirst?,One\nSecond?,Two\n")
    (folder / "riddles.py").write_text(code)
    return folder / "riddles.py"
