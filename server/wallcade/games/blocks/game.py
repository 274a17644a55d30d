"""A round of Blocks: a well for each player, garbage between them, and who wins."""

from random import Random

from wallcade import Canvas, Game, Moves, Player, Shape
from wallcade.games.blocks import layout
from wallcade.games.blocks.bot import LOOK_S, Pilot
from wallcade.games.blocks.buttons import CONTROLS, Buttons
from wallcade.games.blocks.drawing import Painter, draw_vacant, dusk
from wallcade.games.blocks.pieces import COLUMNS
from wallcade.games.blocks.rules import Well
from wallcade.games.cards import BLOCKS
from wallcade.kit.colors import SEAT_COLORS

ENDING_S = 2.5  # to see the last well turn to stone, and read the score
LOCK_SOUNDS = ("thud", "clear", "clear", "clear", "score")  # by lines cleared


class Seat:
    """One player's state in the round."""

    def __init__(self, booth: layout.Booth, seed: int, random: Random) -> None:
        self.well = Well(booth.rows, seed)
        self.buttons = Buttons(self.well)
        self.pilot = Pilot(self.well, random)
        self.painter = Painter(booth, self.well)
        self.ended_at: float | None = None
        self.attacks = 0


class Blocks(Game):
    """Move and turn the falling blocks to fill whole lines."""

    title = "Blocks"
    title_card = BLOCKS
    controls = CONTROLS
    max_players = layout.MAX_WELLS
    min_size = layout.MIN_SIZE
    reaction_s = LOOK_S

    @classmethod
    def seats(cls, width: int, height: int) -> int:
        return layout.cell_and_wells(width, height)[1]

    @classmethod
    def seats_on(cls, shape: Shape) -> int:
        return len(layout.booths(shape))

    @classmethod
    def check_shape(cls, shape: Shape) -> str | None:
        if layout.booths(shape):
            return None
        return (
            f"It needs a full rectangle of at least {COLUMNS}x{layout.MIN_ROWS} LEDs for a well, "
            "with room beside it, and there is none."
        )

    def setup(self) -> None:
        self.booths = layout.booths(self.wall_shape())
        self.seated: dict[int, Seat] = {}
        self.stats = dict.fromkeys(("lines", "pieces", "level", "garbage"), 0)
        self._seed = self.random.getrandbits(32)
        self._decided_at: float | None = None
        self._survivor: Player | None = None

    def on_join(self, player: Player) -> None:
        self.seated[player.seat] = Seat(self.booths[player.seat], self._seed, self.random)
        player.note = self._note(player)

    def on_leave(self, player: Player) -> None:
        del self.seated[player.seat]

    def update(self, dt: float) -> None:
        if self._decided_at is None:
            for player in self.players:
                if not player.out:
                    self._play(player, dt)
            self._judge()
        elif self.time - self._decided_at >= ENDING_S:
            self.finish(self._survivor if self._survivor in self.players else None)
        for player in self.players:
            player.note = self._note(player)

    def draw(self, canvas: Canvas) -> None:
        canvas.pixels = dusk(self.width, self.height).pixels
        for player in self.players:
            seat = self.seated[player.seat]
            ended_s = None if seat.ended_at is None else self.time - seat.ended_at
            seat.painter.draw(canvas, player.color, self.time, ended_s)
            self.mark(player, *(() if player.out else seat.painter.piece_at()))
        for number, booth in enumerate(self.booths):
            if number not in self.seated:
                draw_vacant(canvas, booth, SEAT_COLORS[number])

    def bot(self, player: Player) -> Moves:
        return self.seated[player.seat].pilot.moves(player)

    def _play(self, player: Player, dt: float) -> None:
        seat = self.seated[player.seat]
        well = seat.well
        level = well.level
        seat.buttons.play(player, self.time, dt)
        if player.bot:
            seat.pilot.think(dt, sum(other.bot for other in self.players))
        for lines in well.locked:
            self.stats["pieces"] += 1
            self.stats["lines"] += lines
            self.play(LOCK_SOUNDS[lines])
        well.locked.clear()
        player.score = well.score
        self.stats["level"] = max(self.stats["level"], well.level)
        if well.level > level:
            self.play("go", "queue")
        if well.outgoing:
            self._send_garbage(seat)
        if well.topped_out:
            player.out = True
            seat.ended_at = self.time
            self.play("die")

    def _send_garbage(self, sender: Seat) -> None:
        """Each attack goes to the next rival in turn."""
        rows, sender.well.outgoing = sender.well.outgoing, 0
        rivals = [s for s in self.seated.values() if s is not sender and not s.well.topped_out]
        if rivals:
            rivals[sender.attacks % len(rivals)].well.incoming.append(rows)
            sender.attacks += 1
            self.stats["garbage"] += rows
            self.play("shoot")

    def _judge(self) -> None:
        """Decide the round when at most one player is left. A solo round has no winner."""
        standing = [player for player in self.players if not player.out]
        if len(standing) < min(len(self.players), 2):
            self._decided_at = self.time
            self.open_seats(())
            if standing:
                self._survivor = standing[0]
                self.seated[standing[0].seat].ended_at = self.time

    def _note(self, player: Player) -> str:
        well = self.seated[player.seat].well
        lines = f"{well.lines} line{'s' * (well.lines != 1)}"
        if player.out:
            return f"Topped out with {lines}"
        if player is self._survivor:
            return "Last one standing!"
        if well.incoming:
            return "Garbage is coming! Clear two lines at once"
        return f"Level {well.level} · {lines}"
