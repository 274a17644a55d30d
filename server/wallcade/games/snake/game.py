"""A round of Snake: joins the rules to the players, the clock and the speaker."""

from math import ceil, sqrt
from typing import cast

from wallcade import Canvas, Game, Moves, Player, Shape, Stick
from wallcade.games.cards import SNAKE
from wallcade.games.snake.bot import Pilot
from wallcade.games.snake.drawing import Painter
from wallcade.games.snake.grid import grid_for
from wallcade.games.snake.rules import Board
from wallcade.games.snake.steering import Steering

TARGET_SCORE = 15
NEARLY_SCORE = TARGET_SCORE - 3  # from here on, eating sounds different
TIME_LIMIT_S = 120
COUNTDOWN_S = 9
REVIVE_PAUSE_S = 0.8  # so that lifting a finger after a crash is not taken for a tap
BOT_REVIVE_PAUSE_S = 2.0
CELLS_PER_SEAT = 64
MIN_CROSSROADS = 24  # with fewer cells to turn in, as on a ring, there is nothing to steer for
SNAKES_PER_FOOD = 2

# A larger board is faster, so that crossing it does not drag.
BASE_SPEED_CELLS_S = 3.5
CROSSINGS_PER_S = 0.1
MAX_SPEED_CELLS_S = 7.5


class Snake(Game):
    """Steer to the red food and don't crash. The first to eat 15 wins. Be quick for a bonus."""

    title = "Snake"
    title_card = SNAKE
    controls = {"steer": Stick("Steer")}
    min_players = 2
    max_players = 16
    min_size = (8, 8)

    @classmethod
    def seats(cls, width: int, height: int) -> int:
        return cls.seats_on(Shape(width, height))

    @classmethod
    def seats_on(cls, shape: Shape) -> int:
        cells = len(grid_for(shape.width, shape.height, shape.blocked).open)
        return min(max(cells // CELLS_PER_SEAT, cls.min_players), cls.max_players)

    @classmethod
    def check_shape(cls, shape: Shape) -> str | None:
        if grid_for(shape.width, shape.height, shape.blocked).crossroads() < MIN_CROSSROADS:
            return "It needs an open patch of LEDs for snakes to turn in, and there is none."
        return None

    def setup(self) -> None:
        grid = grid_for(self.width, self.height, self.blocked)
        self.board = Board(grid, self.random)
        self.stats = {"moves": 0, "eaten": 0, "crashes": 0, "longest": 0}
        side = sqrt(grid.columns * grid.rows)
        self._speed = min(BASE_SPEED_CELLS_S + CROSSINGS_PER_S * side, MAX_SPEED_CELLS_S)
        self._ticks = 0
        self._progress = 1.0  # how much of the last move has been shown
        self._countdown: int | None = None
        self._steering: dict[int, Steering] = {}
        self._died_at: dict[int, float] = {}  # the seats that have not asked to come back yet
        self._pilot = Pilot(self.board, self.random)
        self._painter = Painter(self.board, self.wall_shape())

    def on_join(self, player: Player) -> None:
        self._spawn(player)
        self._stock()
        player.note = self._note(player)

    def on_leave(self, player: Player) -> None:
        self._died_at.pop(player.seat, None)
        if player.seat in self.board.snakes:
            self.board.kill(player.seat)

    def update(self, dt: float) -> None:
        for player in self.players:
            self._listen(player)
        # A move takes a whole number of ticks, for an even gait, and so never skips a cell.
        ticks_per_move = max(1, round(1 / (self._speed * dt)))
        phase = self._ticks % ticks_per_move
        self._ticks += 1
        self._progress = (phase + 1) / ticks_per_move
        if phase == 0:
            self._move()
        for player in self.players:
            player.note = self._note(player)
        self._judge()

    def draw(self, canvas: Canvas) -> None:
        self._painter.backdrop(canvas, self.players, TARGET_SCORE, self._countdown)
        self._painter.action(canvas, self.players, self.time, self._progress)
        for player in self.players:
            snake = self.board.snakes.get(player.seat)
            self.mark(player, *(self._painter.centre(snake.head) if snake else ()))

    def bot(self, player: Player) -> Moves:
        snake = self.board.snakes.get(player.seat)
        if snake is None:
            way = (1, 0) if self._may_revive(player) else None
        else:
            people = [rival.score for rival in self.players if not rival.bot]
            lead = player.score - max(people, default=player.score)
            way = None if snake.turns else self._pilot.choose(snake, self.time, lead)
            if way == snake.heading:
                way = None
        # A stick that is already there must come back to the centre before it can push again.
        return {"steer": way if way and way != player.stick("steer") else (0, 0)}

    def _listen(self, player: Player) -> None:
        snake = self.board.snakes.get(player.seat)
        if snake:
            for event in player.events:
                way = self._steering[player.seat].push(*cast("tuple[float, float]", event.value))
                if way:
                    snake.turn(way)
        elif player.events and self._may_revive(player):
            del self._died_at[player.seat]
            self._spawn(player)
            if not player.bot:
                self.play("join")

    def _may_revive(self, player: Player) -> bool:
        pause = BOT_REVIVE_PAUSE_S if player.bot else REVIVE_PAUSE_S
        return self.time - self._died_at.get(player.seat, self.time) >= pause

    def _spawn(self, player: Player) -> None:
        self._steering[player.seat] = Steering()
        self.board.spawn(player.seat)

    def _stock(self) -> None:
        self.board.stock(1 + len(self.players) // SNAKES_PER_FOOD)

    def _move(self) -> None:
        fed, crashed = self.board.move()
        for player in self.players:
            seat = player.seat
            if seat in crashed:
                self._died_at[seat] = self.time
                self._painter.crash(crashed[seat], player)
                self.play("thud" if player.bot else "die")
            elif seat in fed:
                player.score += 1
                self._painter.bite(self.board.snakes[seat].head, player.color)
                self.play("score" if player.score >= NEARLY_SCORE else "eat")
            elif seat not in self.board.snakes and seat not in self._died_at:
                self._spawn(player)  # there was no room before
        self._stock()
        lengths = [len(snake.cells) for snake in self.board.snakes.values()]
        self.stats["moves"] += 1
        self.stats["eaten"] += len(fed)
        self.stats["crashes"] += len(crashed)
        self.stats["longest"] = max([self.stats["longest"], *lengths])

    def _note(self, player: Player) -> str:
        snake = self.board.snakes.get(player.seat)
        if player.seat in self._died_at:
            return "Tap to come back" if self._may_revive(player) else "Crashed!"
        if snake is None:
            return "Waiting for room on the wall"
        if snake.course is None:
            return "You are the dot in the rings. Steer to start"
        return f"{max(TARGET_SCORE - player.score, 1)} more to win"

    def _judge(self) -> None:
        """The leader wins, at the target or the time limit. A tie at the target plays on."""
        best = max((player.score for player in self.players), default=0)
        leaders = [player for player in self.players if player.score == best]
        winner = leaders[0] if len(leaders) == 1 and best > 0 else None
        seconds_left = ceil(TIME_LIMIT_S - self.time)
        if seconds_left <= 0 or (winner and best >= TARGET_SCORE):
            self._countdown = None
            if winner:  # every win is at the same target, so the quicker is the better score
                winner.score += max(seconds_left, 0)
            self.finish(winner)
        elif seconds_left <= COUNTDOWN_S and seconds_left != self._countdown:
            self._countdown = seconds_left
            self.open_seats(())
            self.play("blip")
