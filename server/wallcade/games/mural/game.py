"""A round of Mural: joins the picture to the painters, their waits, and what is saved."""

from heapq import heappop, heappush
from math import ceil

from wallcade import Canvas, Choice, Game, Moves, Player, Point, Saved, Shape
from wallcade.games.cards import MURAL
from wallcade.games.mural.bot import Bots
from wallcade.games.mural.drawing import PALETTE, Painter
from wallcade.games.mural.outlines import OUTLINES, plan
from wallcade.games.mural.rules import Picture, Stroke, TimeLapse, wait_s

PAINT_S = 80.0
REWIND_S, TIME_LAPSE_S, ADMIRE_S = 1.0, 6.0, 2.5
NOTES_PER_S = 3000  # a large crowd is told over several ticks, so that none is late
READY = "Pick a colour, and touch a pixel"


class Mural(Game):
    """Paint one picture together, a pixel at a time. Follow the outline, or don't. It stays."""

    title = "Mural"
    title_card = MURAL
    controls = {"ink": Choice("Colour", list(PALETTE.values())), "spot": Point("Touch a pixel")}
    saved = Saved()
    max_players = 10_000
    min_size = (8, 8)

    @classmethod
    def check_shape(cls, shape: Shape) -> str | None:
        if shape.largest_rectangle(*cls.min_size):
            return None
        width, height = cls.min_size
        return f"It needs a full rectangle of at least {width}x{height} LEDs, and there is none."

    def setup(self) -> None:
        shape = self.wall_shape()
        self._pixels = int(shape.mask.sum())
        self.picture = Picture(self.saved.get("rows", []), self.width, self.height)
        self.stats = {"strokes": 0}
        self._outline = self.saved.get("outline") or self.random.choice(list(OUTLINES))
        self.plan = plan(self._outline, shape)
        self._painter = Painter(self.plan, shape)
        self._bots = Bots(self.picture, self.plan, shape, self.random)
        self._seated: dict[int, Player] = {}
        self._ready_at: dict[int, float] = {}  # by seat, and kept, so that rejoining skips no wait
        self._reminders: list[tuple[float, int]] = []  # a heap of times to renew a seat's note
        self._untold: list[Player] = []  # players who have not yet been told of the time-lapse
        self._time_lapse: TimeLapse | None = None

    def on_join(self, player: Player) -> None:
        self._seated[player.seat] = player
        self._remind(player)

    def on_leave(self, player: Player) -> None:
        del self._seated[player.seat]

    def update(self, dt: float) -> None:
        if self.time < PAINT_S:
            self._paint(ceil(NOTES_PER_S * dt))
        elif not self.picture.strokes:
            self.finish()
        else:
            self._look_back(ceil(NOTES_PER_S * dt))

    def draw(self, canvas: Canvas) -> None:
        picture, painter = self.picture, self._painter
        if self._time_lapse is None:
            painter.draw(canvas, picture.inks, self.time)
        elif (rewound := (self.time - PAINT_S) / REWIND_S) < 1:
            painter.draw_rewind(canvas, picture.inks, picture.at_first, rewound)
        else:
            painter.draw_time_lapse(canvas, self._time_lapse.inks, self._replayed())

    def bot(self, player: Player) -> Moves:
        # Bots dawdle, or a crowd of them would paint in waves.
        ready = self._ready_at.get(player.seat, 0) <= self.time < PAINT_S
        keen = ready and self.random.random() * self._wait_s() < self.reaction_s * 3
        stroke = self._bots.next_stroke() if keen else None
        return {"ink": stroke.ink, "spot": (stroke.x, stroke.y)} if stroke else {}

    def _wait_s(self) -> float:
        return wait_s(len(self._seated), self._pixels)

    def _paint(self, most_notes: int) -> None:
        for player, (control, spot) in self.inputs():
            if control == "spot" and self.time >= self._ready_at.get(player.seat, 0):
                self._touch(player, *spot)
        while most_notes and self._reminders and self._reminders[0][0] <= self.time:
            most_notes -= 1
            if waiting := self._seated.get(heappop(self._reminders)[1]):
                self._remind(waiting)

    def _touch(self, player: Player, x: int, y: int) -> None:
        ink = player.choice("ink")
        stroke = Stroke(x, y, int(self.plan[y, x]) if ink is None else ink)
        if (x, y) in self.blocked:
            player.note = "That pixel is hidden. Try another"
        elif not self.picture.paint(stroke):
            player.note = "That pixel has this colour already"
        else:
            self.saved.update(rows=self.picture.rows, outline=self._outline)
            self._ready_at[player.seat] = self.time + self._wait_s()
            self._remind(player)
            player.score += 1
            self.stats["strokes"] += 1
            self.mark(player, x, y)
            if self._painter.show(stroke, self.time):
                self.play("blip")

    def _remind(self, player: Player) -> None:
        ready_at = self._ready_at.get(player.seat, 0)
        seconds = ceil(round(ready_at - self.time, 6))
        player.note = f"Your next pixel is in {seconds} s" if seconds > 0 else READY
        if seconds > 0:
            heappush(self._reminders, (ready_at - seconds + 1, player.seat))

    def _replayed(self) -> float:
        return (self.time - PAINT_S - REWIND_S) / TIME_LAPSE_S

    def _look_back(self, most_notes: int) -> None:
        if self._time_lapse is None:
            self._time_lapse = TimeLapse(self.picture)
            self.open_seats(())
            self.play("clear")
            self._untold = list(self._seated.values())
        for player in self._untold[-most_notes:]:
            player.note = "Look up! This is how it was painted"
        del self._untold[-most_notes:]
        self._time_lapse.advance(self._replayed())
        if self.time >= PAINT_S + REWIND_S + TIME_LAPSE_S + ADMIRE_S:
            painters = [player for player in self.players if player.score]
            self.finish(painters, f"Pixels painted: {len(self.picture.strokes)}")
