"""What the wall shows while nobody plays: a game's title, bots at play, its best score, and the
invitation to join."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import takewhile

import numpy as np
from msgspec import Struct

from wallcade.arcade.loaded_game import LoadedGame
from wallcade.arcade.no_game import NO_GAME
from wallcade.arcade.screens import layout, light_signs, overlays, wall_text
from wallcade.arcade.screens.qr import qr_frame
from wallcade.arcade.screens.title import art_rows, title_frame
from wallcade.kit.colors import GOLD, SEAT_COLORS, WHITE, Color
from wallcade.kit.drawing.along import Line, line_of
from wallcade.kit.drawing.animation import title_card_of
from wallcade.kit.drawing.canvas import Canvas
from wallcade.kit.round import Round
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import Phrasebook
from wallcade_shared import masks
from wallcade_shared.frames import Frame

INVITATION = "Scan to play"
CARD_S = 3.0  # the shortest time for a card; scrolling text stays until it has passed
QR_S = 8.0
DEMO_S = 30.0
BANNER_REST_S = 5.0  # between passes of the banner over a demo
MARQUEE_SPEED_PX_S = 6
MARQUEE_LIGHTS = 8
MARQUEE_COLORS = np.array(SEAT_COLORS[:4])


class Best(Struct, frozen=True):
    """A game's best scores, each as a name and a score."""

    ever: tuple[str, int]
    today: tuple[str, int] | None


class Attract:
    """Owns the QR code, best scores and wording, and makes each game's turn on the idle wall."""

    def __init__(
        self, wall: Wall, dt: float, join_url: str, slide: Callable[[], Iterable[Frame]] = tuple
    ) -> None:
        self.bests: Mapping[str, Best] = {}
        self.words = Phrasebook()
        self.banner: str | None = None  # the owner's words, in place of the invitation
        self._wall = wall
        self._dt = dt
        self._slide = slide  # gives the frames of the owner's next slide, which ends each turn
        self.invite_to(join_url)

    def invite_to(self, join_url: str) -> None:
        self._qr = qr_frame(self._wall, join_url)
        # The wall writes in capitals, which would break the path, so only the host is shown. The
        # front page leads visitors on to /play.
        self._address = join_url.removeprefix("http://").removesuffix("/play")

    def frames(self, game: LoadedGame, demo: Round, titled: bool) -> Iterator[Frame]:
        """Yield a frame for each tick of one game's turn on the idle wall."""
        if game is NO_GAME:  # there is nothing to invite anyone to
            yield from self._card(self._banner() if self.banner else "", WHITE)
            yield from self._slide()
            return
        if titled:
            yield from self._title(game)
        while demo.players and not demo.over and demo.seconds < DEMO_S:
            demo.tick()
            canvas = overlays.backdrop(demo.frame, 1)
            if banner := self._banner():
                banner_s = self._reading_s(banner)
                into = demo.seconds % (banner_s + BANNER_REST_S)
                if into < banner_s or not demo.frame.any():
                    overlays.caption(canvas, self._wall, banner, into, WHITE, at=1)
            yield canvas.pixels
        if best := self.bests.get(game.name):  # the card ends early if the owner removes the score
            yield from takewhile(lambda _: self.bests.get(game.name) == best, self._bests(best))
        if banner := self._banner():
            yield from takewhile(lambda _: self._banner() == banner, self._card(banner, WHITE))
        if (qr := self._qr) is not None:
            yield from (qr for _ in self._clock(QR_S))
        elif self.banner is not None:
            yield from self._card(self._invitation(), WHITE)
        yield from self._slide()

    def _banner(self) -> str:
        return self._invitation() if self.banner is None else " ".join(self.banner.split())

    def _invitation(self) -> str:
        if self._qr is None:
            return self._say("Play at {}", self._address)
        return self._say(INVITATION)

    def _bests(self, best: Best) -> Iterator[Frame]:
        if best.today:
            yield from self._card(self._best("Best today {}", *best.today), SEAT_COLORS[0])
        if best.ever != best.today:
            yield from self._card(self._best("Best ever {}", *best.ever), GOLD)

    def _title(self, game: LoadedGame) -> Iterator[Frame]:
        text, card = self._say(game.title), title_card_of(game.kind)
        if card and art_rows(self._wall, text):
            for seconds in self._clock(self._reading_s(text)):
                yield title_frame(self._wall, card, text, seconds)
        else:
            yield from self._card(text, card.color if card else GOLD)

    def _card(self, text: str, color: Color) -> Iterator[Frame]:
        """Text inside a rim of running lights. Where no text fits, the lights run alone."""
        wall = self._wall
        for seconds in self._clock(self._reading_s(text)):
            if layout.holds_text(wall):
                canvas = Canvas(wall.width, wall.height)
                _draw_rim(canvas, wall, seconds)
                overlays.caption(canvas, wall, text, seconds, color)
                yield canvas.pixels
            else:
                yield light_signs.comets(wall, seconds, None if color == WHITE else color)

    def _reading_s(self, text: str) -> float:
        if not layout.holds_text(self._wall):
            return CARD_S
        width = wall_text.line(self._wall, text).shape[1]
        return max(width / wall_text.speed_px_s(self._wall, text) + 0.3, CARD_S)

    def _say(self, english: str, *values: object) -> str:
        return wall_text.say(self._wall, self.words, english, *values)

    def _best(self, english: str, name: str, score: int) -> str:
        unnamed = self._say(english, score)
        named = (f"{unnamed} {each}" for each in (self.words.name(name), name))
        return next((text for text in named if not wall_text.unwritable(self._wall, text)), unnamed)

    def _clock(self, seconds: float) -> Iterator[float]:
        return (tick * self._dt for tick in range(round(seconds / self._dt)))


def _draw_rim(canvas: Canvas, wall: Wall, seconds: float) -> None:
    rim = _rim(wall)
    along = (rim.shares - seconds * MARQUEE_SPEED_PX_S / max(len(rim.shares), 1)) * MARQUEE_LIGHTS
    colors = MARQUEE_COLORS[np.floor(along).astype(np.intp) % len(MARQUEE_COLORS)]
    canvas.pixels[rim.cells] = colors * np.sin(along * np.pi)[:, None] ** 2


@lru_cache(maxsize=4)
def _rim(wall: Wall) -> Line:
    """The lit cells that lie at the wall's edge, or beside a cell that has no LED."""
    has_led = np.pad(~masks.decode(wall.missing, wall.width, wall.height), 1)
    is_inside = has_led[:-2, 1:-1] & has_led[2:, 1:-1] & has_led[1:-1, :-2] & has_led[1:-1, 2:]
    return line_of(wall.shape.mask & ~is_inside, is_round=True)
