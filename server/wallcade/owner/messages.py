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
    subject: str  # which one of its kind; for "node", the node's name
    text: str  # a sentence or two, with the mend
    seconds: int  # for which it has been so
    since: str  # the same in words, such as "Since 21:14"


class GameStatus(Struct):
    game: str
    title: str
    benched: bool  # has left the playlist, because it kept failing; picking it tries it again
    problem: str  # why it is not played, if it has not loaded; it keeps its place in the playlist


class SavedStatus(Struct):
    game: str
    title: str
    size: int  # in bytes


class TickStatus(Struct):
    """Over the last few seconds."""

    period_ms: float
    mean_ms: float
    worst_ms: float
    worst_late_ms: float


class ErrorStatus(Struct):
    seconds_ago: float
    text: str


class Status(Struct):
    """Each feature adds fields of its own. See `StateStream`."""

    problems: list[Problem]  # the gravest first
    time: float  # by the wall's clock, in seconds since 1970; PUT /api/time corrects it
    opens: str | None  # as in `Show`
    settings: OperatorSettings
    commands: int  # how many have been carried out, so that a page can tell when its own shows
    round: int
    visitors: list[VisitorStatus]  # a hundred at most of the seated, and then of the queue
    playing: int  # how many visitors are seated; bots do not count
    waiting: int
    watchers: int
    games: list[GameStatus]  # the playlist
    standing_message: str  # which returns after one that runs once
    saved: list[SavedStatus]  # the games that have something saved
    tick: TickStatus
    errors: list[ErrorStatus]  # the newest first
    wifi: str | None  # its name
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
    locked: dict[str, str]  # by each key that a flag or the file has set, the reason


class NodePresence(Struct):
    name: str
    online: bool


class WallStatus(Struct):
    problems: list[str]  # sentences, which end with since when; none when all is well
    open: bool
    opens: str | None  # while it is not, as in 2026-07-03T18:00:00+02:00
    time: str  # by the wall's clock, in the same form
    game: str
    phase: str
    playing: int  # how many visitors are seated
    waiting: int
    nodes: list[NodePresence]


class Time(Section, frozen=True):
    time: float  # now, in seconds since 1970


class Channel(Struct):
    """Whether secrets may be sent in the way that this request came, and where else they may."""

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
    round: int  # names it in a `Change`, and is also in the operator's `status`
    game: str
    replay: int | None  # the one that is on the wall, or waits for the round to end


class Change(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Give `skip`, the round to end; `pick`, the game to play now; or one of its `action`s."""

    skip: int | None = None
    pick: Text | None = None
    action: Text | None = None
