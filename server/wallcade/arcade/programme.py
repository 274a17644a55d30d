"""Applies the owner's settings: pauses, blackouts, messages, slides, replays and opening hours.

It also decides when the LEDs are left to something else.
"""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from wallcade.arcade import playback
from wallcade.arcade.events import ReplayFrame
from wallcade.arcade.live_feed import LiveFeed
from wallcade.arcade.phases import SEATING, Phase, Phases
from wallcade.arcade.screens import interludes, overlays
from wallcade.arcade.seated_round import SeatedRound
from wallcade.arcade.seating.turns import MAX_ROUND_S
from wallcade.arcade.slideshow import BETWEEN_ROUNDS_S, Slideshow
from wallcade.kit.controls import BadInput
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import Phrasebook
from wallcade.settings.model import OperatorSettings
from wallcade_shared.frames import Frame
from wallcade_shared.protocol import CueMode, Show

FINISHING = (Phase.PLAY, Phase.SAVING, Phase.RESULTS)  # the wall does not close during these
# The last picture fades for this long before shared LEDs are handed back. It also keeps a visitor
# who joins and leaves over and over from making them flash.
HAND_BACK_S = 1.0


class Programme:
    """Owns the owner's settings, and decides at each step whether the phases go on.

    Outside the opening hours, `opens` says when they next begin. The wall is `closed` once the last
    round is over.
    """

    def __init__(
        self, wall: Wall, dt: float, settings: OperatorSettings, opens: str | None
    ) -> None:
        self.settings = settings
        self.opens = opens
        self.closed = False
        self.has_games = True  # false if none fits the wall
        self.slideshow = Slideshow(wall, dt)
        self.live = LiveFeed(wall, dt)
        self.replay_frame: ReplayFrame | None = None  # it is used for one step only
        self.picture: Frame = np.zeros((wall.height, wall.width, 3), np.uint8)  # without overlays
        self._wall = wall
        self._dt = dt
        self._overtime_s = 0.0
        self._message_s = 0.0  # how long the owner's message has been shown
        self._round_in_picture: SeatedRound | None = None
        self._interlude_key: object = None  # identifies the interlude that is playing
        self._interlude: Iterator[Frame] = iter(())
        self._slide: Frame | None = None  # the interlude's frame, while one is on
        self._in_attract = False
        self._unused_s = HAND_BACK_S  # the time since the wall last needed shared LEDs
        self._last_used = self.picture  # the last frame that it showed while it needed them

    @property
    def is_silent(self) -> bool:
        return self.settings.blackout or self.closed

    @property
    def is_shared(self) -> bool:
        """Whether the wall takes the LEDs only while it has a use for them."""
        settings = self.settings
        if settings.released:
            return False
        return settings.share_leds == "idle" or (
            settings.share_leds == "closed" and bool(self.opens)
        )

    @property
    def is_released(self) -> bool:
        return self.settings.released or (self.is_shared and self._is_done)

    @property
    def is_unseen(self) -> bool:
        """Whether nobody plays, and the LEDs are released or will stay dark."""
        if not self._is_done:
            return False
        settings, has_slides = self.settings, bool(self.slideshow.slides)
        if self.closed:
            is_dark = not (settings.slides_closed and has_slides)
        else:
            is_dark = not (settings.demos or has_slides or settings.message or settings.paused)
        return self.is_released or settings.blackout or is_dark

    @property
    def _is_in_use(self) -> bool:
        """Whether anyone plays or waits, or a replay, a one-time message or live input is on."""
        settings = self.settings
        announces = settings.message_once and settings.message and not self.is_silent
        return not self._in_attract or bool(self.replay_frame or announces or self.live.is_on)

    @property
    def _is_done(self) -> bool:
        """Whether the last use is over, and its picture has had time to fade."""
        return not self._is_in_use and self._unused_s >= HAND_BACK_S

    @property
    def _shows_only_slides(self) -> bool:
        return self._in_attract and not self.settings.demos

    @property
    def _is_mute(self) -> bool:
        """Whether no sound may play. A demo is heard only while the LEDs show it."""
        hides_demo = self._in_attract and (self.is_released or not self.settings.demos)
        return self.is_silent or self.live.is_on or (hides_demo and self.replay_frame is None)

    @property
    def message_ran(self) -> str:
        """The one-time message if it has been shown in full, and otherwise an empty string."""
        text = self.settings.message if self.settings.message_once else ""
        return text if text and self._message_s >= interludes.message_s(self._wall, text) else ""

    def configure(self, settings: OperatorSettings) -> None:
        old, self.settings = self.settings, settings
        if (old.message, old.message_once) != (settings.message, settings.message_once):
            self._message_s, self._interlude_key = 0.0, None

    def check_open(self) -> None:
        """Raise BadInput if nobody may begin to play."""
        if self.opens:
            raise BadInput("the wall is closed")
        if self.settings.blackout:
            raise BadInput("the wall is switched off just now")
        if self.settings.released or not self.has_games:
            raise BadInput("the wall is showing something else just now")

    def keep_hours(self, phases: Phases) -> None:
        """Outside the opening hours, let the last round finish, and then empty seats and queue."""
        self._overtime_s = self._overtime_s + self._dt if self.opens else 0.0
        is_held = self.settings.paused or self.settings.blackout
        self.closed = bool(self.opens) and (is_held or phases.phase not in FINISHING)
        if self.closed:
            for visitor in (*phases.seats.seated, *phases.seats.queue):
                phases.seats.remove(visitor)
            phases.settle()
        elif self.opens:
            phases.ballot = None
            if self._overtime_s > MAX_ROUND_S and phases.phase is Phase.PLAY:
                phases.current.round.call_time()

    def advance(self, phases: Phases) -> None:
        """Tick the phases, unless a pause, blackout, replay, slide or live input holds them."""
        settings = self.settings
        self.slideshow.begin_step()
        if self.is_silent or not playback.may_show(self.replay_frame, phases):
            self.replay_frame = None
        is_held = settings.paused or self.is_silent or self.replay_frame is not None
        self._in_attract = phases.phase is Phase.ATTRACT
        is_taken = self.is_silent or settings.released or self.replay_frame is not None
        self.live.advance(may_show=self._in_attract and not is_taken)
        is_held = is_held or self.live.is_on
        self._unused_s = 0.0 if self._is_in_use else self._unused_s + self._dt
        if self.closed:
            self._play("closed", self.slideshow.without_end(lambda: self.settings.slides_closed))
        elif self._shows_only_slides:
            self._play("slides", self.slideshow.without_end(lambda: True))
        elif not phases.results_are_over:
            self._interlude_key = self._slide = None
        elif not is_held:
            self._play(phases.current, self._between_rounds())
        if not is_held and self._slide is None:
            self.picture, self._round_in_picture = phases.tick(), phases.current
        elif phases.current is not self._round_in_picture and not self.is_silent:
            self.picture, self._round_in_picture = phases.first_picture(), phases.current
        else:
            phases.current.round.pause()

    def forget_names(self, phases: Phases) -> None:
        """Clear any frozen picture, since it may show a name that has just been hidden."""
        self._last_used = np.zeros_like(self.picture)
        if phases.phase not in SEATING or phases.current.round.roster.names_read:
            self.picture = np.zeros_like(self.picture)

    def frame(self, words: Phrasebook) -> Frame:
        """What the displays show."""
        is_dark = self.settings.blackout or self.is_released
        return self.live.fade(self._unfaded(words), is_dark)

    def _unfaded(self, words: Phrasebook) -> Frame:
        if self._is_in_use:
            frame = self._compose(words)
            self._last_used = frame.copy()  # a game may draw on the same array again
            return frame
        if self.is_shared and not self.is_released and not self.settings.blackout:
            return overlays.backdrop(self._last_used, 1 - self._unused_s / HAND_BACK_S).pixels
        return self._compose(words)

    def _compose(self, words: Phrasebook) -> Frame:
        settings = self.settings
        if settings.blackout:
            return np.zeros_like(self.picture)
        if self.closed and self._slide is not None:
            return self._slide
        is_idle = self._in_attract and not (self.replay_frame or self.slideshow.is_on)
        has_room = settings.paused or is_idle or (self._shows_only_slides and not self.replay_frame)
        has_room = has_room or self.live.is_on
        runs = not self.message_ran if settings.message_once else has_room
        message = settings.message if runs else ""
        hides_slide = settings.paused and not self._shows_only_slides
        picture = self.picture if self._slide is None or hides_slide else self._slide
        if self.replay_frame:
            picture = playback.picture(self.replay_frame, self._wall, words)
        elif self.live.shown is not None:
            picture = self.live.shown
        self._message_s += self._dt
        return overlays.notice(
            picture, self._wall, words, message, settings.paused, self._message_s
        )

    def cues(self, of_the_round: list[tuple[str, CueMode]]) -> list[tuple[str, CueMode]]:
        if self._is_mute:
            return []
        return of_the_round + (
            self.replay_frame.cues if self.replay_frame and not self.settings.paused else []
        )

    def amend(self, show: Show) -> Show:
        settings = self.settings
        if self.replay_frame:
            show = playback.show(self.replay_frame, show)
        elif self._shows_only_slides or self.live.is_on:
            show = replace(show, players=(), playing=0, teams=())
        return replace(
            show,
            loop=None if self._is_mute else show.loop,
            countdown=show.countdown if self._slide is None else None,
            volume=settings.volume,
            paused=settings.paused,
            names=settings.names,
            brightness=settings.brightness,
            blackout=settings.blackout,
            released=self.is_released,
            shared=self.is_shared,
            closed=self.closed,
            opens=self.opens,
            event_name=settings.event_name,
        )

    def _between_rounds(self) -> Iterator[Frame]:
        yield from interludes.between_games(self._wall, self._dt, self.settings)
        if self.settings.slides_between_rounds and not self.opens:
            yield from self.slideshow.next_slide(BETWEEN_ROUNDS_S)

    def _play(self, key: object, interlude: Iterator[Frame]) -> None:
        """Show the next frame of an interlude, which starts again whenever `key` changes."""
        if key != self._interlude_key:
            self._interlude_key, self._interlude = key, interlude
        self._slide = next(self._interlude, None)
