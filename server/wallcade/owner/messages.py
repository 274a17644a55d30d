"""The bodies of the owner's routes, and the wall's own part of the owner's state."""

from msgspec import Struct

from wallcade.feature import ProblemKind
from wallcade.settings.hours import OpenHours
from wallcade.settings.model import OperatorSettings
from wallcade.web.queries import Text
from wallcade_shared.config import Section


class VisitorStatus(Struct):
    key: str  # for /api/moderation
    name: str
    chosen: bool  # the name is their own choice
    seat: int | None
    place: int | None
    station: bool
    connected: bool
    round_trip_ms: float | None


class Problem(Struct):
    kind: ProblemKind
    subject: str  # what it concerns; for "node", this is the node's name
    text: str  # a sentence or two that say what is wrong and what to do
    seconds: int  # how long the problem has lasted
    since: str  # the same in words, such as "Since 21:14"


class GameStatus(Struct):
    game: str
    title: str
    benched: bool  # it kept failing and has left the playlist; picking it tries it again
    problem: str  # why it failed to load, if it did; it keeps its place in the playlist


class SavedStatus(Struct):
    game: str
    title: str
    size: int  # in bytes


class TickStatus(Struct):
    """The timing of the ticks over the last few seconds."""

    period_ms: float
    mean_ms: float
    worst_ms: float
    worst_late_ms: float


class ErrorStatus(Struct):
    seconds_ago: float
    text: str


class Status(Struct):
    """The wall's part of the owner's state. Each feature adds fields; see `StateStream`."""

    problems: list[Problem]  # the most serious first
    time: float  # by the wall's clock, in seconds since 1970; PUT /api/time corrects it
    opens: str | None  # as in `Show`
    settings: OperatorSettings
    commands: int  # counts commands, so a page can tell when the state includes its own
    round: int
    visitors: list[VisitorStatus]  # up to 100 who are seated, and then up to 100 who are waiting
    playing: int  # how many visitors are seated; bots do not count
    waiting: int
    watchers: int
    games: list[GameStatus]  # the playlist
    standing_message: str  # the message that returns after a one-time message has run
    saved: list[SavedStatus]  # the games that have something saved
    tick: TickStatus
    errors: list[ErrorStatus]  # the newest first
    wifi: str | None  # the network's name
    wifi_password: str | None  # for the sign, as a laptop cannot scan a code
    wifi_qr: str | None  # a data: URL of the QR code that joins it
    languages: tuple[str, ...]
    language_fits: bool  # the wall is tall enough for the script of the one that is set
    unwritable: str  # the characters of the message that the wall cannot show
    playlist: list[str] | None  # the setting, as opposed to `games`
    only_game: str | None  # the setting `game`
    hours: tuple[OpenHours, ...]
    timezone: str | None
    utc_offset_s: int  # of the wall's zone, now
    locked: dict[str, str]  # for each setting that a flag or the file fixes, the reason


class NodePresence(Struct):
    name: str
    online: bool


class WallStatus(Struct):
    problems: list[str]  # one text for each, ending with when it began; empty if all is well
    open: bool
    opens: str | None  # when a closed wall opens, as in 2026-07-03T18:00:00+02:00
    time: str  # by the wall's clock, in the same form
    game: str
    phase: str
    playing: int  # how many visitors are seated
    waiting: int
    nodes: list[NodePresence]


class Time(Section, frozen=True):
    time: float  # now, in seconds since 1970


class Channel(Struct):
    """Whether this request's connection is safe for secrets, and where a safe one is."""

    private: bool
    secure_url: str | None  # for a browser
    https_port: int | None  # the server's own, even behind a proxy


class Token(Struct):
    token: str


class SignInLink(Struct):
    url: str  # works once


class Credentials(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Give the operator's `key`, or the `code` of a link."""

    key: str | None = None
    code: str | None = None


class Playing(Struct):
    round: int  # identifies the round for `skip`; it is also in the operator's `status`
    game: str
    replay: int | None  # the one that is on the wall, or waits for the round to end


class Change(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Give `skip`, the round to end; `pick`, the game to play now; or one of its `action`s."""

    skip: int | None = None
    pick: Text | None = None
    action: Text | None = None
