"""The messages of the Socket.IO protocol, as docs/contributors/protocol.md describes them.

Each struct is the one map that its event carries. Unknown fields are ignored, and phases and
control kinds are plain strings, so that an older client can follow a newer server.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

VERSION = 1
MAX_MESSAGE_BYTES = 4096
MAX_MESSAGES_PER_S = 250
MAX_WALL_SIDE = 1024
MAX_WALL_CELLS = 512 * 512  # so only a low or narrow wall can have the longest side
MAX_NAME_CHARS = 16
MAX_NOTE_CHARS = 200
MAX_CARD_CHARS = 600
MAX_TEXT_CHARS = 200  # the most that a text control may allow
MAX_LISTED_PLAYERS = 64  # in a `show`. With more seated, it lists only the leaders.
LEADERS = 16
MAX_INPUT_HZ = 30
HEARTBEAT_S = 0.5  # the longest gap between states, unless a tick is longer

Color = tuple[int, int, int]
Role = Literal["watcher", "player", "node", "operator"]
CueMode = Literal["mix", "queue", "interrupt"]
Value = bool | float | tuple[float, float] | str


class Auth(Struct, frozen=True, omit_defaults=True):
    v: int
    role: Role
    token: str | None = None
    key: str | None = None
    seat: Annotated[int, Meta(ge=0)] | None = None
    node: Annotated[str, Meta(min_length=1, max_length=64)] | None = None  # the id of our own node
    changes: bool = False  # it takes `change`, and only the changed fields of `you` and `show`


class Hello(Struct, frozen=True, omit_defaults=True):
    v: int
    width: Annotated[int, Meta(ge=1, le=MAX_WALL_SIDE)]
    height: Annotated[int, Meta(ge=1, le=MAX_WALL_SIDE)]
    tick_ms: float
    join_url: str
    token: str | None = None
    missing: bytes = b""  # the cells that have no LED: zlib of a bit for each cell


class State(Struct, frozen=True):
    tick: int
    pixels: bytes


class Change(Struct, frozen=True, omit_defaults=True):
    tick: int
    diff: bytes  # from the picture that this client holds; empty if it is the same
    coarse: bool = False  # the result has fewer colours than the wall


class Seated(Struct, frozen=True):
    seat: int
    name: str
    color: Color
    score: int
    bot: bool


class Choice(Struct, frozen=True):
    game: str
    title: str
    votes: int
    seats: int = 0  # on this wall


class TeamInfo(Struct, frozen=True):
    name: str
    color: Color
    score: int
    size: int


class Show(Struct, frozen=True):
    game: str
    phase: str
    players: tuple[Seated, ...] = ()
    waiting: int = 0
    sounds: tuple[str, ...] = ()
    loop: str | None = None
    title: str = ""
    instructions: str = ""
    countdown: int | None = None  # whole seconds left, in the countdown or to vote
    winner: int | None = None  # a seat, in the results
    ballot: tuple[Choice, ...] = ()  # in the results, when there is a choice of games
    volume: float = 1.0
    paused: bool = False
    names: bool = True  # whether players may choose their own
    seats: int = 0  # how many this game seats on this wall
    winners: tuple[int, ...] = ()  # seats, in the results; several for a tie
    playing: int = 0  # how many are seated, bots too, which may be more than `players` lists
    teams: tuple[TeamInfo, ...] = ()
    headline: str = ""  # the game's own words: what it announces in play, and then how it ended
    winning_team: int | None = None  # in the results, an index of `teams`
    brightness: float = 1.0  # for LEDs alone; the states that a node gets are dimmed already
    blackout: bool = False
    released: bool = False  # something else drives the LEDs, so a node sends them nothing
    shared: bool = False  # the wall takes the LEDs only for play, and releases them by itself
    closed: bool = False
    opens: str | None = None  # outside the opening hours, from the last round on: an ISO 8601 time
    event_name: str = ""
    logo: str = ""  # changes with the picture at /logo.png; empty if there is none
    boards: int = 0  # changes when the owner takes a name or a score off the leaderboards


class Option(Struct, frozen=True, gc=False):  # a crowd holds 16,000, which would slow collections
    label: str  # empty for a plain colour
    color: Color | None = None


class ControlInfo(Struct, frozen=True, omit_defaults=True):
    name: str
    kind: str  # "stick", "dial", "button", "choice", "point", "pen" or "text"
    label: str
    wraps: bool = False  # a dial that goes round: 0 and 1 are both straight up, clockwise
    color: Color | None = None  # of a button
    options: tuple[Option, ...] = ()  # of a choice
    tilt: bool = False  # a dial that tilting the phone may turn
    max_length: int = 0  # of a text, in characters as a reader counts them
    newest_only: bool = False  # a dial or stick of which the game needs only the last position


class Card(Struct, frozen=True, gc=False):
    title: str
    text: str
    secret: bool  # to be shown only while it is held


class Cue(Struct, frozen=True):
    tick: int
    sound: str
    mode: CueMode


class You(Struct, frozen=True):
    seat: int | None = None
    place: int | None = None
    controls: tuple[ControlInfo, ...] = ()
    name: str = ""
    color: Color | None = None  # the seat's
    note: str = ""  # a few words for this player alone, such as "Tap to come back"
    vote: str | None = None
    side: str = "bottom"  # of a wall on the floor, at which this seat stands
    wait_s: int | None = None  # how long one who is in the queue is likely to wait
    best: str | None = None  # in the results, "today" or "all" if their score is a new best
    picks: tuple[Choice, ...] = ()  # for a visitor who is alone, the games that `vote` starts now
    score: int | None = None  # for one who has a seat
    rank: int | None = None  # from 1, shared by equal scores
    team: int | None = None  # an index of the show's `teams`
    input_hz: int = MAX_INPUT_HZ  # the most times a second to send a dial or a stick
    mark: tuple[int, int] | None = None  # the wall's pixel on which their piece is
    won: bool = False  # in the results
    replay: str | None = None  # the path of their last round's replay; add ".gif" for a GIF
    kept_out: bool = False  # the owner has removed them for the night
    card: Card | None = None
    buzzed: int | None = None  # the last tick in which the game buzzed this phone
    cues: tuple[Cue, ...] = ()  # for this phone alone, of the last tick that had any


class Refused(Struct, frozen=True):
    reason: str  # a sentence for people
    code: str = "invalid"  # for programs, as in `Mistake`
    field: str = ""  # the key at fault, such as "wall.width" or "output[1].host", if there is one


class Stale(Struct, frozen=True):
    stale: bool


class Watch(Struct, frozen=True):
    fps: float


class Vote(Struct, frozen=True):
    game: str


class Name(Struct, frozen=True):
    name: str


class Input(Struct, frozen=True, omit_defaults=True):
    control: str
    value: Value | None = None  # nil lifts a pen
    delta: float | None = None
