"""Draws the board: a lawn, quiet bodies, and a lantern on each person's head.

Heads and tails slide between cells, so motion is smooth at any cell size.
"""

from functools import lru_cache
from itertools import groupby, pairwise
from math import inf

import numpy as np

from wallcade import Canvas, Color, Effects, Player, Shape, Sprite, TileMap, dim, ease, mix, pulse
from wallcade.games.overlays import bar_area, countdown_area
from wallcade.games.snake.grid import DIRECTIONS, Direction
from wallcade.games.snake.rules import Board, Body
from wallcade.kit.colors import BLACK, WHITE
from wallcade.kit.wall import Cell

LAWN = (0, 32, 0), (0, 44, 0)
FOOD = (255, 0, 0)
FOOD_LIT = (255, 60, 45)
CORPSE = (105, 105, 105)
BLOCKED_RIM = (85, 65, 140)
BLOCKED_INSIDE = (28, 20, 52)
COUNTDOWN = (40, 90, 50)
APPLE = Sprite(
    """
    ..gg.
    .rrr.
    rwrrr
    rrrrd
    .rrd.
    """,
    {"r": FOOD, "d": (170, 0, 0), "w": (255, 170, 150), "g": (60, 220, 0)},
)
# A head that goes right: the part that takes its player's colour, and the part that does not.
FACE, FEATURES = Sprite(
    """
    ..............
    .####....ww...
    .#####...wk...
    .#####.......r
    .#####...wk...
    .####....ww...
    ..............
    """,
    {"k": BLACK, "r": FOOD},
).split(7, 7)

MOWN_CELLS = 4  # across each square of the lawn
HEAD_WHITENESS = 0.75
NECK_BRIGHTNESS = 0.85
TAIL_BRIGHTNESS = 0.6
BOT_BRIGHTNESS = 0.75  # among people, so that theirs stand out
LANTERN_CELLS = 2.3
LANTERN_BRIGHTNESS = 0.6
RACE_BRIGHTNESS = 0.33
RACE_PLACES = 3
HINT_BRIGHTNESS = 0.35
FOOD_PULSE_S = 1.1
BEACON_S = 0.9  # each ring takes this long to close in
BEACON_CELLS = 5
RING_AFTER_S = 1.5  # a turn after so long without one may be a player looking for their snake
DETAIL_PX = 3  # cells this large have room for eyes, apples and a gap between snakes


class Painter:
    def __init__(self, board: Board, shape: Shape) -> None:
        width, height = shape.width, shape.height
        self._board = board
        self._px = board.grid.cell_px
        self._girth = self._px - (self._px >= DETAIL_PX)
        self._race_area = bar_area(shape, (self._px + 1) // 2)
        self._countdown_area = countdown_area(shape)
        self._effects = Effects(width, height)
        self._turned_at: dict[int, float] = {}

        # Pixels left over past the last cell stay dark: snakes wrap before they reach them.
        grid = board.grid
        solid = np.ones((grid.rows, grid.columns), np.bool_)
        for x, y in grid.open:
            solid[y, x] = False
        solid = solid.repeat(self._px, axis=0).repeat(self._px, axis=1)
        shifts = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
        inside = np.all([np.roll(solid, shift, (0, 1)) for shift in shifts], axis=0)
        lawn = Canvas(grid.columns * self._px, grid.rows * self._px)
        mown = MOWN_CELLS * self._px
        rows = [("ab", "ba")[row % 2] * (width // mown + 1) for row in range(height // mown + 1)]
        lawn.sprite(TileMap("\n".join(rows), {"a": LAWN[0], "b": LAWN[1]}), 0, 0, scale=mown)
        lawn.pixels[solid] = BLOCKED_RIM
        lawn.pixels[inside] = BLOCKED_INSIDE
        self._ground = lawn.pixels

    def bite(self, cell: Cell, color: Color) -> None:
        self._effects.flash(*self.centre(cell), 3 * self._px, color)
        self._sparks(cell, 3, FOOD, count=6, seconds=0.35)

    def crash(self, cell: Cell, player: Player) -> None:
        self._effects.flash(*self.centre(cell), 3 * self._px, WHITE)
        self._sparks(cell, 6, player.color, count=12, seconds=0.7)
        if not player.bot:
            self._effects.ripple(*self.centre(cell), 7 * self._px, player.color, seconds=0.7)

    def backdrop(
        self, canvas: Canvas, players: list[Player], target: int, countdown: int | None
    ) -> None:
        """What lies under the play: the lawn, blocked cells, the race, and the last seconds."""
        height, width, _ = self._ground.shape
        canvas.pixels[:height, :width] = self._ground
        self._race(canvas, players, target)
        if countdown is not None:
            canvas.paragraph(countdown, *self._countdown_area, COUNTDOWN)

    def action(self, canvas: Canvas, players: list[Player], now: float, progress: float) -> None:
        """All that moves, `progress` (0 to 1) of the way through the last move."""
        board = self._board
        living = [(p, board.snakes[p.seat]) for p in players if p.seat in board.snakes]
        demo = all(player.bot for player in players)
        self._effects.draw(canvas, now)
        for player, snake in living:
            if not player.bot:
                light = dim(player.color, LANTERN_BRIGHTNESS)
                canvas.glow(*self._head(snake, progress), LANTERN_CELLS * self._px, light)
            if snake.course is None and not player.bot:
                self._beacon(canvas, snake.head, player.color, now)
            elif snake.turns and not player.bot:
                self._ring_after_pause(player, snake, now)
                # The turn comes with the next move, but the thumb is answered in this frame.
                ahead = board.grid.step(snake.head, snake.turns[0])
                if ahead in board.free:
                    self._block(canvas, ahead, ahead, dim(player.color, HINT_BRIGHTNESS))
        for corpse in board.corpses:
            self._tail(canvas, corpse, CORPSE, progress)
            self._trunk(canvas, list(corpse.cells), CORPSE, CORPSE)
        for food in board.food:
            self._food(canvas, food, now)
        for player, snake in living:
            brightness = 1 if demo or not player.bot else BOT_BRIGHTNESS
            self._snake(canvas, snake, _skin(player.color, brightness), progress)

    def _head(self, snake: Body, progress: float) -> tuple[float, float]:
        """The middle of a head as it is drawn, in pixels."""
        (x, y), (dx, dy) = self.centre(snake.head), snake.heading or (0, 0)
        behind = (1 - progress) * self._px
        return x - dx * behind, y - dy * behind

    def _sparks(self, cell: Cell, cells: int, color: Color, count: int, seconds: float) -> None:
        if self._px > 1:  # or else a spark looks like food, or a piece of a snake
            x, y = self.centre(cell)
            self._effects.sparks(x, y, cells * self._px, color, count=count, seconds=seconds)

    def _ring_after_pause(self, player: Player, snake: Body, now: float) -> None:
        if now - self._turned_at.get(player.seat, -inf) >= RING_AFTER_S:
            self._effects.ripple(*self.centre(snake.head), 4 * self._px, player.color)
        self._turned_at[player.seat] = now

    def _race(self, canvas: Canvas, players: list[Player], target: int) -> None:
        """A bar for each of the leaders, with the shorter drawn over the longer."""
        left, top, width, height = self._race_area
        bar = canvas.pixels[top : top + height, left : left + width]
        ranked = sorted(players, key=lambda player: -player.score)[:RACE_PLACES]
        for score, level in groupby(ranked, key=lambda player: player.score):
            colors = [dim(player.color, RACE_BRIGHTNESS) for player in level]
            end = width * score // target
            for turn, color in enumerate(colors):  # those who tie take turns, pixel by pixel
                bar[:, turn : end : len(colors)] = color

    def _beacon(self, canvas: Canvas, cell: Cell, color: Color, now: float) -> None:
        for lead in (0, 0.5):
            closed = (now / BEACON_S + lead) % 1
            radius = BEACON_CELLS * (1 - closed) * self._px
            canvas.ring(*self.centre(cell), radius, dim(color, 1.6 * closed), width=self._px / 2)

    def _food(self, canvas: Canvas, cell: Cell, now: float) -> None:
        x, y = self.centre(cell)
        if self._px < DETAIL_PX:
            swell = round(pulse(now + sum(cell) / 7, FOOD_PULSE_S), 1)
            self._block(canvas, cell, cell, _blend(FOOD, FOOD_LIT, swell))
        else:
            scale = max(1, self._px // 4)
            half = APPLE.width * scale / 2
            canvas.sprite(APPLE, x - half, y - half, scale=scale)

    def _snake(
        self, canvas: Canvas, snake: Body, skin: tuple[Color, Color, Color], progress: float
    ) -> None:
        head, neck, tail = skin
        if snake.heading is None:
            self._block(canvas, snake.head, snake.head, head)
            return
        _, *trunk = snake.cells
        self._tail(canvas, snake, tail, progress)
        self._trunk(canvas, trunk, neck, tail)
        if self._px == 1:  # the light passes on early, so that the head is always one bright pixel
            canvas.pixel(*trunk[0], _blend(head, neck, 2 * progress))
            canvas.pixel(*snake.head, _blend(LAWN[0], head, ease(progress) + 0.3))
            return
        self._slide(canvas, trunk[0], snake.heading, 0, progress, neck)
        if self._px < DETAIL_PX:
            self._slide(canvas, trunk[0], snake.heading, progress, progress, head)
        else:
            self._face(canvas, *self._head(snake, progress), snake.heading, neck)

    def _face(self, canvas: Canvas, x: float, y: float, way: Direction, color: Color) -> None:
        scale = max(1, self._px // 4)
        half, turns = FACE.width * scale / 2 - 0.5, DIRECTIONS.index(way)
        canvas.sprite(FACE, x - half, y - half, color, scale=scale, turns=turns)
        canvas.sprite(FEATURES, x - half, y - half, scale=scale, turns=turns)

    def _tail(self, canvas: Canvas, body: Body, color: Color, progress: float) -> None:
        """The tip, as it draws out of the cell that it has left."""
        if body.vacated and body.cells and self._px > 1:
            way = self._board.grid.direction(body.vacated, body.cells[-1])
            self._slide(canvas, body.vacated, way, progress, 1, color)
        elif body.vacated:
            self._block(canvas, body.vacated, body.vacated, _blend(color, LAWN[0], progress**2))

    def _trunk(self, canvas: Canvas, cells: list[Cell], front: Color, back: Color) -> None:
        shades = _gradient(front, back, len(cells))
        for (cell, behind), shade in zip(pairwise(cells + cells[-1:]), shades, strict=True):
            wraps = abs(cell[0] - behind[0]) + abs(cell[1] - behind[1]) > 1
            self._block(canvas, cell, cell if wraps else behind, shade)

    def _block(self, canvas: Canvas, cell: Cell, joined: Cell, color: Color) -> None:
        """Fill a cell, and its neighbour `joined` too if there is a gap to bridge."""
        px, girth = self._px, self._girth
        if px == 1:
            canvas.pixel(*cell, color)
            return
        (left, top), (right, bottom) = (cell, joined) if cell < joined else (joined, cell)
        canvas.pixels[top * px : bottom * px + girth, left * px : right * px + girth] = color

    def _slide(
        self, canvas: Canvas, cell: Cell, way: Direction, start: float, end: float, color: Color
    ) -> None:
        """Fill what a segment sweeps from `start` to `end` (0 to 1) of a move out of `cell`."""
        px, (dx, dy) = self._px, way
        arrival = self._board.grid.step(cell, way)
        sweep = (end - start) * px
        # The two origins differ only when the move wraps: then it shows at both edges.
        for x, y in {cell, (arrival[0] - dx, arrival[1] - dy)}:
            left, top = x + min(dx * start, dx * end), y + min(dy * start, dy * end)
            width, height = self._girth + abs(dx) * sweep, self._girth + abs(dy) * sweep
            canvas.rect(left * px, top * px, width, height, color)

    def centre(self, cell: Cell) -> tuple[float, float]:
        return cell[0] * self._px + self._girth / 2, cell[1] * self._px + self._girth / 2


_blend = lru_cache(maxsize=2048)(mix)


@lru_cache(maxsize=64)
def _skin(color: Color, brightness: float) -> tuple[Color, Color, Color]:
    """The colours of a head, a neck and a tail."""
    head = mix(color, WHITE, HEAD_WHITENESS) if brightness == 1 else color
    return head, dim(color, NECK_BRIGHTNESS * brightness), dim(color, TAIL_BRIGHTNESS * brightness)


@lru_cache(maxsize=1024)
def _gradient(front: Color, back: Color, length: int) -> list[Color]:
    shades = np.linspace(front, back, length).astype(np.uint8).tolist()
    return [(red, green, blue) for red, green, blue in shades]
