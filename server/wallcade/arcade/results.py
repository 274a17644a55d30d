"""The results screen, which shows the game's headline or who has won."""

from collections.abc import Sequence

from wallcade.arcade.screens import layout, light_signs, overlays, wall_text
from wallcade.arcade.screens.celebration import celebrate
from wallcade.arcade.seated_round import SeatedRound
from wallcade.kit.colors import WHITE, Color
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import Phrasebook
from wallcade_shared.frames import Frame
from wallcade_shared.protocol import Seated

RESULTS_S = 5.0
LONGEST_RESULTS_S = 10.0  # the results can last this long, so that a headline scrolls to its end
READ_END_S = 0.5  # the time to read the end of a headline after it has scrolled in
TIE = "It\u2019s a tie!"


class Results:
    """Owns the headline of one closed round, and how long its results last."""

    def __init__(self, wall: Wall, words: Phrasebook, closed: SeatedRound) -> None:
        self._wall = wall
        self._closed = closed
        rows = (closed.board.rows.get(seat) for seat in sorted(closed.verdict.seats))
        self._colors = list(dict.fromkeys(row.color for row in rows if row))
        headline = closed.verdict.headline
        self._headline = _writable(wall, (words.translate(headline), headline))
        needs_s = _scroll_s(wall, self._headline) + READ_END_S if self._headline else 0
        self.lasts_s = min(max(needs_s, RESULTS_S), LONGEST_RESULTS_S)

    def announcement(self, words: Phrasebook) -> tuple[str, Sequence[Color]]:
        """What the wall says, and the colours of those who have won, if any have."""
        wall, closed, verdict = self._wall, self._closed, self._closed.verdict
        if verdict.team is not None:
            team = closed.round.teams[verdict.team]
            name = _writable(wall, (words.say(team.name), team.name)) or verdict.team + 1
            return self._headline or wall_text.say(wall, words, "{} wins", name), [team.color]
        if verdict.winner is not None:
            text = winner_text(wall, words, closed.board.rows[verdict.winner])
        else:
            text = wall_text.say(wall, words, TIE if verdict.seats else "Game over")
        return self._headline or text, self._colors

    def draw(self, words: Phrasebook, seconds: float) -> Frame:
        return draw(self._closed.round.frame, self._wall, *self.announcement(words), seconds)


def draw(frame: Frame, wall: Wall, text: str, colors: Sequence[Color], seconds: float) -> Frame:
    """The last picture of the round fades, and a win is celebrated over it."""
    canvas = overlays.backdrop(frame, max(1 - seconds * 2, overlays.BACKDROP_BRIGHTNESS))
    if not layout.holds_text(wall):
        light_signs.victory(canvas, wall, colors, seconds)
        return canvas.pixels
    room = overlays.room_beside_caption(wall, text)
    has_cup = bool(colors) and celebrate(canvas, colors, seconds, room)
    ink = colors[0] if len(colors) == 1 else WHITE
    overlays.caption(canvas, wall, text, seconds, ink, at=1 if has_cup else 0.5)
    return canvas.pixels


def winner_text(wall: Wall, words: Phrasebook, winner: Seated) -> str:
    """Return the longest text about the winner that scrolls past before the results end."""
    name = _writable(wall, [words.name(winner.name)]) or winner.name
    for text in (wall_text.say(wall, words, "{} wins", name), name):
        if _writable(wall, [text]) and _scroll_s(wall, text) <= RESULTS_S - READ_END_S:
            return text
    return wall_text.say(wall, words, "Player {} wins", winner.seat + 1)


def _writable(wall: Wall, texts: Sequence[str]) -> str:
    """The first of these that the wall has the letters for, if any."""
    return next((text.strip() for text in texts if not wall_text.unwritable(wall, text)), "")


def _scroll_s(wall: Wall, text: str) -> float:
    if not layout.holds_text(wall):
        return 0.0
    distance = wall_text.line(wall, text).shape[1] - layout.text_room(wall).width / 2
    return float(distance) / wall_text.speed_px_s(wall, text)
