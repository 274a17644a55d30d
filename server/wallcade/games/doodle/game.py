"""A round of Doodle: whose turn it is, what each phone shows, and the points."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import ceil

from wallcade import (
    Action,
    Button,
    Canvas,
    Choice,
    Controls,
    Game,
    Moves,
    Number,
    Pen,
    Player,
    Saved,
    Table,
    Text,
    dim,
)
from wallcade.games.cards import DOODLE
from wallcade.games.doodle.bot import SKETCHES, sketch
from wallcade.games.doodle.drawing import INKS, SOLVED, Paper
from wallcade.games.doodle.words import MAX_CHARS, Word, check_row

BLANK_S = 20.0  # after which an artist who has not begun loses the turn
LAST_CALL_S = 20.0  # the most that is left after the first right guess
ANSWER_S = 5.0
LEAST_POINTS, MOST_POINTS = 5, 10  # for a right guess, in the last second and in the first
ARTIST_POINTS = 10  # if everybody guesses it
REMEMBERED_WORDS = 300
# A bot's wait before it may guess, and its mean wait after that.
BOT_LOOKS_S, BOT_THINKS_S = 8.0, 10.0
EASEL: Controls = {"pen": Pen("Draw here"), "ink": Choice("Colour", INKS), "clear": Button("Clear")}


@dataclass
class Turn:
    artist: Player
    word: Word
    paper: Paper
    began: float
    ends: float
    bot_moves: Iterator[Moves]
    hint: str
    solvers: set[int] = field(default_factory=set)  # their seats, so that none scores twice
    is_over: bool = False


class Doodle(Game):
    """One of you draws a secret word. The others type what they think it is."""

    title = "Doodle"
    title_card = DOODLE
    controls = {"guess": Text("Your guess", max_length=MAX_CHARS)}
    min_players, max_players = 2, 100
    min_size = (12, 12)
    words = Table("Words", columns=["word"], optional=["also"], file="words.csv", check=check_row)
    drawings = Number("Drawings in a round", 4, low=1, high=30)
    seconds = Number("Seconds for a drawing", 60, low=20, high=180)
    skip = Action("Skip this drawing")
    saved = Saved()

    def setup(self) -> None:
        self.turn: Turn | None = None
        self.stats = {"drawings": 0, "right guesses": 0}
        self._turns_had: Counter[int] = Counter()  # by seat
        self._skipped: set[int] = set()  # the seats of those who draw no more in this round

    def controls_for(self, player: Player) -> Controls:
        is_drawing = self.turn and not self.turn.is_over and player is self.turn.artist
        return EASEL if is_drawing else self.controls

    def on_start(self) -> None:
        self._next_turn()

    def on_join(self, player: Player) -> None:
        if self.turn:
            self._prompt(player, self.turn)

    def update(self, dt: float) -> None:
        if (turn := self.turn) is None:
            return
        if self.skip:
            turn.paper.clear()
            self._skipped.add(turn.artist.seat)
            self._next_turn()
        elif not turn.is_over:
            self._play(turn)
        elif self.time >= turn.ends:
            self._next_turn()

    def draw(self, canvas: Canvas) -> None:
        if (turn := self.turn) is None:
            return
        if turn.is_over:
            turn.paper.draw_answer(canvas, turn.word.text, self.time - turn.ends + ANSWER_S)
        else:
            left, color = (turn.ends - self.time) / self.seconds, turn.artist.color
            turn.paper.draw(canvas, color, self.time)
            turn.paper.draw_clock(canvas, left, SOLVED if turn.solvers else dim(color, 0.6))

    def bot(self, player: Player) -> Moves:
        """A bot cannot see, so it is told the word once a picture has been there for a while."""
        if (turn := self.turn) is None or turn.is_over or player.seat in turn.solvers:
            return {}
        if player is turn.artist:
            return next(turn.bot_moves, {})
        has_looked = turn.paper.is_used and self.time - turn.began > BOT_LOOKS_S
        knows = has_looked and self.random.random() < self.reaction_s / BOT_THINKS_S
        return {"guess": turn.word.text} if knows else {}

    def _play(self, turn: Turn) -> None:
        for player, (control, value) in self.inputs():
            if control == "pen":
                turn.paper.move_pen(value, INKS[player.choice("ink") or 0])
            elif control == "clear" and value:
                turn.paper.clear()
            elif control == "guess" and player.seat not in turn.solvers:
                self._guess(player, value, turn)
        guessers = [player for player in self.players if player is not turn.artist]
        solvers = sum(player.seat in turn.solvers for player in guessers)
        has_left = len(guessers) == len(self.players)
        if not turn.paper.is_used and (has_left or self.time - turn.began >= BLANK_S):
            self._next_turn()
        elif has_left or solvers == len(guessers) or self.time >= turn.ends:
            turn.artist.score += ceil(ARTIST_POINTS * solvers / max(len(guessers), 1))
            turn.is_over, turn.ends = True, self.time + ANSWER_S
            self.play("clear" if solvers else "thud")
            self._prompt_all(turn)
        elif (hint := turn.word.hint((self.time - turn.began) / self.seconds)) != turn.hint:
            turn.hint = hint
            self._prompt_all(turn)

    def _guess(self, player: Player, guess: str, turn: Turn) -> None:
        """Mark a guess. It is never shown to anyone else."""
        if turn.word.is_right(guess):
            share_left = 1 - (self.time - turn.began) / self.seconds
            player.score += LEAST_POINTS + round((MOST_POINTS - LEAST_POINTS) * share_left)
            turn.solvers.add(player.seat)
            turn.ends = min(turn.ends, self.time + LAST_CALL_S)
            self.stats["right guesses"] += 1
            self.buzz(player)
            self.play("score")
            self._prompt(player, turn)
        else:
            reply = "Close! Try again" if turn.word.is_close(guess) else "No. Try again"
            player.note = f"{reply}\n{turn.hint}"

    def _next_turn(self) -> None:
        """Whoever has drawn least goes next. A few players all get the same number of turns."""
        artists = [player for player in self.players if player.seat not in self._skipped]
        spare = self.drawings % len(artists) if 0 < len(artists) <= self.drawings else 0
        if not artists or self._turns_had.total() >= self.drawings - spare:
            self.finish()
            return
        self.random.shuffle(artists)
        artist = min(artists, key=lambda player: (self._turns_had[player.seat], player.bot))
        self._turns_had[artist.seat] += 1
        self.stats["drawings"] += 1
        word = self._new_word(artist)
        moves = sketch(word.text, self.width, self.height) if artist.bot else iter(())
        paper, ends = Paper(self.width, self.height), self.time + self.seconds
        self.turn = Turn(artist, word, paper, self.time, ends, moves, word.hint(0))
        self.buzz(artist)
        self._prompt_all(self.turn)

    def _new_word(self, artist: Player) -> Word:
        """Choose a word that has not been drawn lately, or else the one drawn longest ago."""
        rows = [{"word": word, "also": ""} for word in SKETCHES] if artist.bot else self.words
        drawn: list[str] = self.saved.get("drawn", [])
        ages = {word: age for age, word in enumerate(reversed(drawn))}
        fresh = [row for row in rows if row["word"] not in ages]
        row = self.random.choice(fresh) if fresh else max(rows, key=lambda row: ages[row["word"]])
        others = [word for word in drawn if word != row["word"]]
        self.saved["drawn"] = [*others, row["word"]][-REMEMBERED_WORDS:]
        return Word(row, self.random)

    def _prompt_all(self, turn: Turn) -> None:
        for player in self.players:
            self._prompt(player, turn)

    def _prompt(self, player: Player, turn: Turn) -> None:
        has_solved = player.seat in turn.solvers
        player.out = turn.is_over or has_solved
        if turn.is_over:
            self.card(player, turn.word.text, title="It was")
            player.note = "You got it!" if has_solved else ""
        elif player is turn.artist:
            self.card(player, turn.word.text, title="Your word", secret=True)
            player.note = "Draw it, with no letters"
        else:
            self.card(player, "")
            player.note = "You got it!" if has_solved else f"What is it?\n{turn.hint}"
