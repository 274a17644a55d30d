"""The bodies of the routes by which the owner sets nodes up.

Outputs are tables as in node.toml (`wallcade_shared.outputs`), without the keys that name files:
`gaps`, `model`, and a `wiring` that is a path. The one in `OneOutput` or `QuizAnswers` need not be
saved, so it can be tried first. A card or a quiz's LEDs stay until `resume`, the next request, a
PUT, or TRIAL_S. The card is a white F in a dim frame, with red at top left, green at top right
and blue at bottom left.

A PUT may come before its node does. A node whose outputs are `locked` can still be given a
`sound_card`, with `output` empty or as it is.

To arrange outputs, give each a `region`. The wall's size then becomes the box around all regions,
unless it is locked, or no game fits, which `problems` then says. For power, set `max_milliamps`.
"""

from typing import Annotated

from msgspec import Meta, Struct

from wallcade_shared.config import Section
from wallcade_shared.node_link import IDENTIFY_S, MAX_WIRING_FILE_BYTES, TRIAL_S
from wallcade_shared.node_reports import Found, ListedWiring, Report
from wallcade_shared.outputs import MAX_LISTED_LEDS, MAX_OUTPUTS, OutputTable, Side

# These are not ours, but the set-up page needs them, and its types are generated from here.
__all__ = ["IDENTIFY_S", "MAX_LISTED_LEDS", "MAX_WIRING_FILE_BYTES", "TRIAL_S", "ListedWiring"]

LOCAL_NODE = "local"  # the node that the server itself runs, on its own machine
MAX_NODES = 64
MAX_ANSWERS = 1000
CODE_DIGITS = 6  # of the code that a node shows

Answer = str | int


class NodeSettings(Section, frozen=True, omit_defaults=True):
    """All that the owner has chosen for one node. A PUT replaces both keys."""

    output: Annotated[tuple[OutputTable, ...], Meta(max_length=MAX_OUTPUTS)]
    # A `SoundCard.id`, or "default" for the system's. Without it, the node chooses.
    sound_card: Annotated[str, Meta(min_length=1, max_length=100)] | None = None


class NodeState(Struct):
    name: str
    online: bool
    address: str | None  # while it is online
    settings: NodeSettings
    locked: str | None  # why its outputs cannot be set here, if they cannot
    report: Report | None  # while it is online


class GameName(Struct):
    game: str  # for `playlist`
    title: str


class SetupState(Struct):
    new: bool  # no LEDs are known, and the set-up has not been finished or skipped
    width: int
    height: int
    nodes: list[NodeState]  # LOCAL_NODE is always first, even before `start`
    waiting_nodes: int  # how many show a code; anyone can claim to be one, so none is named
    locked: dict[str, str]  # by a key such as "wall.width" or "wifi.password", the reason
    games: list[GameName]  # those being played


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
    address: str  # its last, or empty if it has not come since the server started
    round_trip_ms: float | None


class NodesState(Struct):
    nodes: list[NodeStatus]
    setup: SetupState
