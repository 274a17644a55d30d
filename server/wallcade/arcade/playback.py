"""Shows a replay on the wall between rounds, while the phases are paused."""

from msgspec.structs import replace

from wallcade.arcade.events import ReplayFrame
from wallcade.arcade.phases import Phase, Phases
from wallcade.arcade.screens.replay_mark import marked
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import Phrasebook
from wallcade_shared import frames
from wallcade_shared.frames import Frame
from wallcade_shared.protocol import Show

OWN_RESULTS_S = 3.0  # how long a round's results are shown before a replay may replace them
ROUND_FIELDS = (
    *("game", "title", "instructions", "sounds", "loop", "seats", "playing", "players", "teams"),
    *("winner", "winners", "winning_team", "headline"),
)


def may_show(frame: ReplayFrame | None, phases: Phases) -> bool:
    if frame is None or frame.size != (phases.wall.width, phases.wall.height):
        return False
    if phases.phase is Phase.RESULTS:
        return phases.seconds >= OWN_RESULTS_S
    return phases.phase in (Phase.ATTRACT, Phase.VOTE)


def picture(frame: ReplayFrame, wall: Wall, words: Phrasebook) -> Frame:
    return marked(frames.decode(frame.pixels, *frame.size), wall, words, frame.seconds)


def show(frame: ReplayFrame, live: Show) -> Show:
    """Combine the replay's game and players with the owner's current settings."""
    then = frame.show
    return replace(
        live,
        phase="replay",
        countdown=None,
        ballot=(),
        **{field: getattr(then, field) for field in ROUND_FIELDS},
    )
