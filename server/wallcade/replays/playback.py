"""Plays a clip on the wall, by handing the arcade one frame with each tick."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from operator import itemgetter

from wallcade.arcade.events import ReplayFrame
from wallcade.replays.messages import ReplayClip
from wallcade_shared.protocol import Show

TIME = itemgetter(0)


@dataclass
class ReplayPlayback:
    """Tracks the position in a clip. The arcade shows it only between rounds, so it may wait."""

    replay: int
    clip: ReplayClip
    seconds: float = 0.0

    def frame(self, dt: float) -> ReplayFrame:
        clip, now = self.clip, self.seconds
        _, pixels = clip.frames[bisect_right(clip.frames, now, key=TIME) - 1]
        shown = bisect_right(clip.shows, now, key=TIME)
        show = clip.shows[shown - 1][1] if shown else Show(clip.game, "play")
        first, last = (bisect_left(clip.cues, at, key=TIME) for at in (now, now + dt))
        cues = [(sound, mode) for _, sound, mode in clip.cues[first:last]]
        return ReplayFrame((clip.width, clip.height), now, pixels, show, cues)

    def goes_on(self, show: Show, dt: float) -> bool:
        """Advance after a tick, and return whether to go on.

        It ends early if someone starts to play.
        """
        if show.phase != "replay":
            return not self.seconds
        self.seconds += 0 if show.paused else dt
        return self.seconds < self.clip.seconds
