"""The paper that is drawn on, and what the wall shows around it."""

from wallcade import Canvas, Color, dim, pulse
from wallcade.kit.colors import GOLD, WHITE

ERASER = (0, 0, 0)
INKS = [
    WHITE,
    (255, 30, 30),
    (255, 120, 0),
    (255, 225, 0),
    (0, 220, 50),
    (30, 110, 255),
    (255, 70, 200),
    ERASER,
]
SOLVED = (0, 255, 80)  # the clock, once somebody has guessed right
WALL_PX_PER_NIB_PX = 32

Cell = tuple[int, int]


class Paper:
    """Owns the picture, and where the pen is on it."""

    def __init__(self, width: int, height: int) -> None:
        self.picture = Canvas(width, height)
        self.pen: Cell | None = None
        self.is_used = False
        self._nib = max(round(min(width, height) / WALL_PX_PER_NIB_PX), 1)

    def move_pen(self, to: Cell | None, ink: Color) -> None:
        """A phone sends only some of the pixels that a finger crosses, so they are joined up."""
        if to is not None:
            self.is_used = True
            nib = self._nib + 2 * (ink == ERASER)
            (x1, y1), (x2, y2) = self.pen or to, to
            steps = max(abs(x2 - x1), abs(y2 - y1), 1)
            for step in range(steps + 1):
                x, y = round(x1 + (x2 - x1) * step / steps), round(y1 + (y2 - y1) * step / steps)
                self.picture.rect(x - nib // 2, y - nib // 2, nib, nib, ink)
        self.pen = to

    def clear(self) -> None:
        self.picture.fill(ERASER)

    def draw(self, canvas: Canvas, color: Color, seconds: float) -> None:
        """Draw the picture, and the pen in the artist's `color`. Blank paper shows a "?"."""
        if self.is_used:
            canvas.pixels = self.picture.pixels
        else:
            side = min(canvas.width, canvas.height) * 0.7
            x, y = (canvas.width - side) / 2, (canvas.height - side) / 2
            canvas.paragraph("?", x, y, side, side, dim(color, 0.6 + 0.4 * pulse(seconds, 1.5)))
        if self.pen:
            canvas.glow(self.pen[0] + 0.5, self.pen[1] + 0.5, 2 * self._nib, dim(color, 0.7))

    def draw_clock(self, canvas: Canvas, left: float, color: Color) -> None:
        """A bar along the bottom, which leaves the picture's own pixels as they are."""
        bar = Canvas(canvas.width, self._nib)
        bar.rect(0, 0, canvas.width * left, self._nib, color)
        edge = canvas.pixels[-self._nib :]
        is_blank = ~edge.any(axis=-1)
        edge[is_blank] = bar.pixels[is_blank]

    def draw_answer(self, canvas: Canvas, word: str, seconds: float) -> None:
        canvas.pixels = self.picture.pixels // 4
        canvas.paragraph(word, 0, 0, canvas.width, canvas.height, GOLD, seconds=seconds)
