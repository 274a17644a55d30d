"""The bodies of the routes by which the owner sets nodes up, and their part of the owner's state.

These are under /api/setup. Each changes one thing, so that two pages cannot undo each other.

    POST displays            NewDisplay -> Added  It is placed to the right of the rest.
    PUT displays/ID          OneOutput            All its keys, as after a quiz or an upload.
    PATCH displays/ID        OutputKeys           Only these keys, such as `rotation`.
    DELETE displays/ID
    POST move                Move
    POST fit                                      Gives up a size that the owner has chosen.
    POST supplies            NewSupply -> Added
    PATCH supplies/ID        Rating
    DELETE supplies/ID
    POST admit               Code
    POST start               -> SetupState        Starts LOCAL_NODE.
    POST done                                     Also ends every test pattern.
    POST card?page=          -> CardShown         The test card, in place of the wall.
    POST resume?page=                             Ends that page's patterns, or else all.
    POST nodes/NAME/identify?page=  OneOutput
    POST nodes/NAME/card?page=      OneOutput
    POST nodes/NAME/quiz?page=      QuizAnswers -> QuizStep
    POST nodes/NAME/search          Search -> SearchResult
    POST nodes/NAME/wiring?FileHints  the file -> ListedWiring
    PUT nodes/NAME/sound            SoundChoice
    POST nodes/NAME/sound                         Plays a chime.
    GET nodes/NAME/node.toml

Outputs are tables as in node.toml (`wallcade_shared.outputs`), without the keys that name files:
`gaps`, `model`, and a `wiring` that is a path. The server sets a display's `region`, and makes
room when its size changes. It also derives each limit on current, so a page sends neither.

The output of a test pattern need not be saved, so it can be tried first. `page` is the `token`
that the page made up and put in the `auth` of its stream, and a pattern ends when that connection
does. It also ends at `resume`, the next pattern, a change to the node's displays, or TRIAL_S. The
card is a white F in a dim frame, with red at top left, green at top right and blue at bottom left.

PUT /api/nodes/NAME takes NodeSettings, and may come before its node does. A node whose outputs are
`locked` can still be given a `sound_card`, with `output` empty or as it is. DELETE forgets it.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from wallcade_shared.config import Section
from wallcade_shared.node_link import IDENTIFY_S, MAX_WIRING_FILE_BYTES, TRIAL_S
from wallcade_shared.node_reports import Found, ListedWiring, OutputReport, Report
from wallcade_shared.outputs import MAX_LISTED_LEDS, MAX_OUTPUTS, OutputTable, Side
from wallcade_shared.protocol import MAX_WALL_SIDE

# These are defined elsewhere. The set-up page needs them, and its types are generated from this
# module.
__all__ = ["IDENTIFY_S", "MAX_LISTED_LEDS", "MAX_WIRING_FILE_BYTES", "TRIAL_S", "ListedWiring"]

LOCAL_NODE = "local"  # the node that the server itself runs, on its own machine
MAX_NODES = 64
MAX_ANSWERS = 1000
CODE_DIGITS = 6  # of the code that a node shows
MAX_AMPS = 10_000
SUPPLY_LOAD = 0.8  # the share of its rating that a supply is asked for

Answer = str | int
Amps = Annotated[float, Meta(ge=0.1, le=MAX_AMPS)]
Coordinate = Annotated[int, Meta(ge=-MAX_WALL_SIDE, le=MAX_WALL_SIDE)]
SoundCardId = Annotated[str, Meta(min_length=1, max_length=100)]
# Where a display's limit on current comes from. "first" is the low limit that new LEDs have until a
# supply is entered. "own" is a `max_milliamps` that a program or an earlier release set. "node"
# means that the node's own file sets it, so the server does not know it.
LimitSource = Literal["supply", "first", "own", "none", "node"]
# Where the wall's size comes from. "given" means a flag or a file. "chosen" means the owner, and
# lasts until the displays change.
SizeSource = Literal["displays", "chosen", "given"]


class NodeSettings(Section, frozen=True, omit_defaults=True):
    """All that the owner has chosen for one node. A PUT replaces both keys."""

    output: Annotated[tuple[OutputTable, ...], Meta(max_length=MAX_OUTPUTS)]
    # A `SoundCard.id`, or "default" for the system's. Without it, the node chooses.
    sound_card: SoundCardId | None = None


class NodeState(Struct):
    name: str
    online: bool
    address: str | None  # while it is online
    settings: NodeSettings
    locked: str | None  # why its outputs cannot be set here, if they cannot
    report: Report | None  # while it is online


class DisplayState(Struct):
    id: str  # lasts over changes and restarts
    node: str
    name: str
    output: OutputTable | None  # None while it is `locked`
    tile: tuple[int, int, int, int]  # x, y, width and height on the wall
    leds: int
    supply: str | None  # an id
    milliamps: float | None  # the limit on its current
    limit_from: LimitSource
    locked: str | None  # why it cannot be changed here, if it cannot
    report: OutputReport | None  # while its node is online


class SupplyState(Struct):
    id: str
    amps: float
    feeds_all: bool  # every display that has no other supply, and any that is added
    displays: list[str]  # ids
    leds: int


class NewDisplay(Section, frozen=True, omit_defaults=True):
    node: str
    output: OutputTable
    # A WLED's size, as in `Found`; later changes are followed.
    size: tuple[Side, Side] | None = None


class Added(Struct):
    id: str


class OutputKeys(Section, frozen=True):
    output: dict[str, Any]  # null gives a key its default


class Move(Section, frozen=True):
    """New top left corners, by id: one for a move, and two for a swap. They may be negative."""

    places: dict[str, tuple[Coordinate, Coordinate]]


class NewSupply(Section, frozen=True, omit_defaults=True):
    """It takes the place of what fed these displays before.

    Leave `displays` out for "one supply feeds them all", which is right for a lone display too.
    """

    amps: Amps
    displays: Annotated[tuple[str, ...], Meta(min_length=1)] | None = None


class Rating(Section, frozen=True):
    amps: Amps


class SoundChoice(Section, frozen=True):
    sound_card: SoundCardId | None  # as in `NodeSettings`


class GameName(Struct):
    game: str  # for `playlist`
    title: str


class SetupState(Struct):
    new: bool  # no LEDs are known, and the set-up has not been finished or skipped
    width: int
    height: int
    size_from: SizeSource
    displays: list[DisplayState]
    supplies: list[SupplyState]
    nodes: list[NodeState]  # LOCAL_NODE is always first, even before `start`
    waiting_nodes: int  # how many show a code; they are unverified, so none is named
    server_url: str  # for a node on another machine
    patterns_revision: int  # goes up whenever a test pattern is begun or ended by request
    displaced_pages: list[str]  # open pages whose test pattern someone else has replaced or ended
    locked: dict[str, str]  # by a key such as "wall.width" or "wifi.password", the reason
    games: list[GameName]  # those being played


class CardShown(Struct):
    patterns_revision: int  # once that of `SetupState` is higher, the card has ended or made way


class Code(Section, frozen=True):
    code: Annotated[str, Meta(max_length=100)]  # spaces and hyphens in a node's are ignored


class Search(Section, frozen=True, omit_defaults=True):
    """With a `host`, only that address is asked whether it is a WLED: no result if it is not."""

    host: str | None = None


class SearchResult(Struct):
    """A WLED with a `size` is a "wled" output. One without is "ddp", with no :PORT, and a quiz."""

    found: list[Found]


class OneOutput(Section, frozen=True):
    output: OutputTable


class QuizAnswers(Section, frozen=True):
    """All the answers so far; to go back, leave out the last. The output's wiring is ignored."""

    output: OutputTable  # of any type that has `wiring`
    answers: Annotated[tuple[Answer, ...], Meta(max_length=MAX_ANSWERS)]


class QuizStep(Struct, tag_field="step"):
    """What follows the answers."""


class QuizQuestion(QuizStep, tag="question"):
    topic: str  # as in `wiring_quiz`, such as "color" or "led-corner"
    text: str
    choices: list[Answer]  # all words, or all numbers, of which there may be hundreds


class QuizContradiction(QuizStep, tag="contradiction"):
    """Show `text`, and go on with only the first `keep` answers."""

    text: str
    keep: int


class QuizResult(QuizStep, tag="result"):
    """The output with the wiring that was found, to be saved with a PUT."""

    output: OutputTable


class FileHints(Section, frozen=True, omit_defaults=True):
    """For a wiring file that leaves them open, as the reason of its refusal will say."""

    width: Side | None = None
    height: Side | None = None
    model: Annotated[str, Meta(max_length=200)] | None = None  # of an xLights show


class NodeStatus(Struct):
    name: str
    online: bool  # one that is lost stays listed until DELETE /api/nodes/NAME
    address: str  # its last address, or empty if it has not connected since the server started
    round_trip_ms: float | None


class NodesState(Struct):
    nodes: list[NodeStatus]
    setup: SetupState
