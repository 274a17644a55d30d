"""The state that a new arcade needs to continue with the same visitors after a restart."""

from msgspec import Struct

from wallcade.arcade.events import Connect
from wallcade.arcade.playlist import PlaylistState
from wallcade.arcade.seated_round import Opening
from wallcade.kit.options import Values
from wallcade.settings.model import OperatorSettings


class Standing(Struct, frozen=True):
    """Who is seated, who waits and which game is on."""

    seated: tuple[tuple[int, int], ...] = ()  # visitor and seat, the longest seated first
    queue: tuple[int, ...] = ()
    # The seated visitors who give up their seats to the queue before the next round.
    had_turn: tuple[int, ...] = ()
    playlist: PlaylistState = PlaylistState()


class Handover(Struct, frozen=True):
    settings: OperatorSettings = OperatorSettings()
    standing: Standing = Standing()
    visitors: tuple[Connect, ...] = ()  # all who are connected, seated or waiting
    away_s: dict[int, float] = {}  # how long each disconnected visitor has been away
    crashed: Opening | None = None  # the round during which the last arcade crashed
    pick: str | None = None  # the game to start at once
    saved: dict[str, bytes] = {}  # what each game has saved, as JSON
    opens: str | None = None  # as in the event `Hours`
    options: dict[str, Values] = {}  # those that the owner has set, by game
