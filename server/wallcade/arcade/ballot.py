"""The vote between rounds, by phone or by a knob and a button."""

from collections import Counter

from wallcade.arcade.loaded_game import LoadedGame
from wallcade.arcade.playlist import Playlist
from wallcade.arcade.screens import layout, light_signs, wall_text
from wallcade.arcade.screens.title import art
from wallcade.arcade.seating.seats import Visitor
from wallcade.kit.colors import GOLD, SEAT_COLORS, WHITE, dim
from wallcade.kit.controls import BadInput, Button, Dial
from wallcade.kit.drawing.animation import title_card_of
from wallcade.kit.drawing.canvas import Canvas
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import Phrasebook
from wallcade_shared.frames import Frame
from wallcade_shared.protocol import Choice, Input

CARD_ROWS = 11  # the fewest rows in which a title card's art is shown
BAR_ROWS = 3  # rows kept free for the bars, multiplied by the text's scale
CHOOSE, CAST = Dial("Choose", wraps=True), Button("Vote")
STATION_CONTROLS: dict[str, Dial | Button] = {"choose": CHOOSE, "vote": CAST}


class Ballot:
    """Owns the votes for the next game, and draws them on the wall."""

    def __init__(self, playlist: Playlist, candidates: list[LoadedGame]) -> None:
        self.votes: dict[Visitor, str] = {}  # the votes that are counted
        self._counts: Counter[str] = Counter()
        self._absent: dict[Visitor, str] = {}  # the votes of those whose connection has dropped
        self._counted_absent: set[Visitor] = set()
        self._games = [game for game in playlist.offered() if game in candidates]
        self._in_turn = candidates
        self._dials: dict[Visitor, float] = {}
        self._pointed: LoadedGame | None = None  # the game that a station's knob last pointed at
        # The game whose title is on the wall, and the time at which it appeared.
        self._named: tuple[LoadedGame | None, float] = (None, 0.0)

    @property
    def turnout(self) -> int:
        """The number of connected visitors who have voted."""
        return len(self.votes) - len(self._counted_absent)

    def choices(self) -> tuple[Choice, ...]:
        return tuple(game.choice(self._counts[game.name]) for game in self._games)

    def leader(self) -> LoadedGame:
        """The game with the most votes. A tie, or no vote, goes to the likeliest candidate."""
        return max(self._in_turn, key=lambda game: self._counts[game.name])

    def voters(self, game: LoadedGame) -> set[Visitor]:
        return {visitor for visitor, name in self.votes.items() if name == game.name}

    def cast(self, visitor: Visitor, game: str) -> None:
        if not any(offered.name == game for offered in self._games):
            raise BadInput(f"{game[:40]!r} is not on the ballot")
        self._count(visitor, game)
        self._pointed = None

    def withdraw(self, visitor: Visitor) -> None:
        self._absent.pop(visitor, None)
        self._counted_absent.discard(visitor)
        if game := self.votes.pop(visitor, None):
            self._counts[game] -= 1

    def hold(self, visitor: Visitor, has_seat: bool) -> None:
        """Keep the vote of a visitor whose connection has dropped.

        While they are away, it counts only if they have a seat. Otherwise one person could vote
        many times by opening and closing tabs.
        """
        if visitor in self.votes and has_seat:
            self._counted_absent.add(visitor)
        elif game := self.votes.get(visitor):
            self.withdraw(visitor)
            self._absent[visitor] = game

    def restore(self, visitor: Visitor) -> None:
        if game := self._absent.get(visitor) or self.votes.get(visitor):
            self._count(visitor, game)

    def work(self, visitor: Visitor, move: Input) -> None:
        """A station's knob points at a game, and its button votes for the one on the wall."""
        shown = self._pointed or self.leader()
        if move.control == "vote":
            if CAST.fit(move.value):
                self.cast(
                    visitor, self._game_at(visitor).name if visitor in self._dials else shown.name
                )
        else:
            at = self._dials.get(visitor, (self._games.index(shown) + 0.5) / len(self._games))
            self._dials[visitor] = (
                CHOOSE.fit(move.value) if move.delta is None else at + move.delta
            ) % 1
            self._pointed = self._game_at(visitor)

    def draw(self, wall: Wall, words: Phrasebook, seconds: float, share_left: float) -> Frame:
        """One game's title and art, over a bar for each game that grows with its votes."""
        shown = self._pointed or self.leader()
        if self._named[0] is not shown:
            self._named = (shown, seconds)
        if not layout.holds_text(wall):
            counts = [choice.votes for choice in self.choices()]
            return light_signs.votes(wall, counts, self._games.index(shown))
        return layout.on_stage(wall, lambda room: self._draw(room, words, seconds, share_left))

    def _draw(self, wall: Wall, words: Phrasebook, seconds: float, share_left: float) -> Frame:
        shown = self._pointed or self.leader()
        canvas = Canvas(wall.width, wall.height)
        scale = wall_text.text_scale(wall)
        heading, title = (wall_text.say(wall, words, text) for text in ("Vote", shown.title))
        heading_line, line = (len(wall_text.line(wall, t)) + 2 * scale for t in (heading, title))
        top = max((wall.height * 2 // 3 - line) // 2, 0)
        if wall.height >= heading_line + line + 14 * scale:
            wall_text.scroll(canvas, wall, heading, seconds, 3 * scale, GOLD)
            top = heading_line + 3 * scale
        if wall.height >= 2 * line:
            canvas.rect(0, 0, wall.width * share_left, scale, dim(GOLD, 0.7))
        pitch = wall.width / len(self._games)
        room = max(wall.height - top - line, 1)
        rows = room - BAR_ROWS * scale
        if (card := title_card_of(shown.kind)) and rows >= CARD_ROWS:
            canvas.pixels[top + line : top + line + rows] = art(card, seconds, wall.width, rows)
            room -= rows
        for index, choice in enumerate(self.choices()):
            color = SEAT_COLORS[index % len(SEAT_COLORS)]
            height = 1 + (room - 1) * choice.votes // max(len(self.votes), 2)
            left, right = round(index * pitch), round((index + 1) * pitch)
            if choice.game == shown.name:
                wall_text.scroll(canvas, wall, title, seconds - self._named[1], top + scale, color)
            bar = WHITE if choice.game == shown.name else dim(color, 0.6)
            canvas.rect(left, wall.height - height, max(right - left - 1, 1), height, bar)
        return canvas.pixels

    def _count(self, visitor: Visitor, game: str) -> None:
        self.withdraw(visitor)
        self.votes[visitor] = game
        self._counts[game] += 1

    def _game_at(self, visitor: Visitor) -> LoadedGame:
        return self._games[int(self._dials[visitor] * len(self._games)) % len(self._games)]
