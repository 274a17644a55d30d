"""The private messages by which the server sets a node up, over the node's Socket.IO connection.

The node sends `Introduce` after `hello`. If it connected with a key, it gets `Assign`, now and at
each change. It then sends `Status`, and answers each `Ask` with an `Answer`. If it connected as a
watcher, it gets `ShowCode`, and `GiveKey` once the owner has typed that code.

Each message is encoded in msgpack and sent as one or more `Part`s, in the event EVENT. So a large
one stays within the limits that hold for every connection, and frames pass between its parts.

A node may be root, so nothing here can carry a path, a command, code or a third party's settings.
"""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from wallcade_shared.mistakes import Code
from wallcade_shared.node_reports import Report
from wallcade_shared.outputs import MAX_CELLS, MAX_OUTPUTS, OutputTable, Side, file_key

EVENT = "setup"
MAX_WIRING_FILE_BYTES = 5_000_000
IDENTIFY_S = 4
TRIAL_S = 300
NAME_RULE = "a node's name must have 1 to 40 letters, digits, spaces, dots and hyphens"

Level = Annotated[int, Meta(ge=0, le=255)]
# Where a node's name comes from: its host name, the flag `--name`, or the server that started it.
Origin = Literal["machine", "flag", "server"]


def is_node_name(text: str) -> bool:
    return re.fullmatch(r"\w([\w .-]{0,38}\w)?", text) is not None


class Message(Struct, frozen=True, tag=True, tag_field="is"):
    pass


class Part(Struct, frozen=True):
    content: bytes
    first: bool
    last: bool


def split(message: Message, part_bytes: int) -> Iterator[Part]:
    content = msgspec.msgpack.encode(message)
    for start in range(0, len(content), part_bytes):
        end = start + part_bytes
        yield Part(content[start:end], start == 0, end >= len(content))


class PartBuffer:
    """Collects the parts of one message at a time."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._content = bytearray()

    def add(self, payload: object) -> bytearray | None:
        """Return the encoded message once it is whole. Raises ValueError for a bad part."""
        part = msgspec.convert(payload, Part)
        if part.first:
            self._content = bytearray()
        if len(self._content) + len(part.content) > self._max_bytes:
            raise ValueError(f"it is larger than {self._max_bytes:,} bytes")
        self._content += part.content
        if not part.last:
            return None
        whole, self._content = self._content, bytearray()
        return whole


class Introduce(Message, frozen=True):
    name: Annotated[str, Meta(max_length=100)]
    origin: Origin
    instance: str  # new for each process, which tells a reconnection from a second copy of the node
    report: Report = Report()
    wants_own_key: bool = False  # it has connected with a copy of the server's node.key


class Status(Message, frozen=True):
    report: Report


class ReportedMistake(Struct, frozen=True):
    """A `Mistake` that the node has raised."""

    reason: str
    code: Code = "invalid"
    field: str = ""


class Answer(Message, frozen=True):
    number: int
    result: Any = None
    refusal: ReportedMistake | None = None


class ShowCode(Message, frozen=True):
    code: Annotated[str, Meta(pattern=r"\A[0-9]{1,12}\Z")]


class GiveKey(Message, frozen=True):
    key: Annotated[str, Meta(min_length=1, max_length=4096)]


class Dismiss(Message, frozen=True):
    """The server will not set this node up.

    The node is still sent the wall, and may introduce itself again later.
    """

    reason: str


class Assign(Message, frozen=True):
    outputs: Annotated[tuple[OutputTable, ...], Meta(max_length=MAX_OUTPUTS)] = ()
    sound_card: str | None = None
    side_by_side: bool = False

    def __post_init__(self) -> None:
        _refuse_files(*self.outputs)


class Search(Message, frozen=True):
    """Answered with a list of `Found`. With a `host`, only that is asked."""

    host: str | None = None
    only_wleds: bool = False


class AboutOutput(Message, frozen=True):
    output: OutputTable

    def __post_init__(self) -> None:
        _refuse_files(self.output)


class Check(AboutOutput, frozen=True):
    """Check the output's wiring keys. It is refused if they give no valid layout."""


class Identify(AboutOutput, frozen=True):
    pass


class ShowCard(Message, frozen=True):
    """Show the test card on this output, or else in place of the wall."""

    output: OutputTable | None = None

    def __post_init__(self) -> None:
        _refuse_files(*filter(None, [self.output]))


class LightLeds(AboutOutput, frozen=True):
    """Send these channels to these LEDs along the wire, whatever the output's wiring says."""

    lights: dict[Annotated[int, Meta(ge=0, lt=MAX_CELLS)], tuple[Level, Level, Level]]
    rgbw: bool


class Resume(Message, frozen=True):
    """Show the wall again."""


class ReadWiring(Message, frozen=True):
    """Answered with a `ListedWiring`."""

    content: Annotated[bytes, Meta(max_length=MAX_WIRING_FILE_BYTES)]
    width: Side | None = None
    height: Side | None = None
    model: str | None = None


class Chime(Message, frozen=True):
    pass


Request = Search | Check | Identify | ShowCard | LightLeds | Resume | ReadWiring | Chime


class Ask(Message, frozen=True):
    number: int
    request: Request


ToNode = ShowCode | GiveKey | Dismiss | Assign | Ask
ToServer = Introduce | Status | Answer


def _refuse_files(*outputs: OutputTable) -> None:
    for key in filter(None, map(file_key, outputs)):
        raise ValueError(f"`{key}` names a file, which only a node's own config may do")
