"""The format of `nodes.json`, and the migration of its older form."""

import hashlib

import msgspec
from msgspec.structs import replace

from wallcade.nodes.displays import Display, Equipment
from wallcade.nodes.messages import NodeSettings
from wallcade.nodes.tiles import Size
from wallcade_shared.coverage import Coverage
from wallcade_shared.node_link import (
    Assign,
)
from wallcade_shared.node_reports import OutputReport

FILE_NAME = "nodes.json"


class Stored(msgspec.Struct, frozen=True):
    """Each table has a node's name as its key."""

    done: bool = False  # whether the owner has finished or skipped the set-up
    nodes: dict[str, NodeSettings] = {}  # only files from older releases have outputs here
    equipment: Equipment = Equipment()
    fixed: dict[str, tuple[OutputReport, ...]] = {}  # the shapes of a node's own outputs
    # What each node last reported of its LEDs, by a display's id or else by an output's label.
    coverages: dict[str, dict[str, Coverage]] = {}
    overruled: Size | None = None  # the displays' size, when the owner chose another for the wall
    equipped: list[str] = []  # the nodes that have outputs or stations of their own
    ids: dict[str, str] = {}
    key_digests: dict[str, str] = {}  # of the nodes that have a key of their own
    forgotten: list[str] = []  # ids that the shared key no longer admits
    forgotten_names: list[str] = []  # forgotten nodes whose ids were never known

    def __post_init__(self) -> None:
        for settings in self.nodes.values():
            Assign(settings.output)  # it refuses what names a file
        for display in self.equipment.displays:
            Assign((display.output,))

    def upgraded(self) -> "Stored":
        """Convert an older file's outputs to displays, whose ids are the same at each start."""
        released = [
            Display(digest(f"{name} {number}")[:8], name, output)
            for name, settings in self.nodes.items()
            for number, output in enumerate(settings.output)
        ]
        return replace(
            self,
            nodes={name: replace(each, output=()) for name, each in self.nodes.items()},
            equipment=self.equipment.with_displays([*self.equipment.displays, *released]),
        )


def digest(key: str) -> str:
    return hashlib.sha256(key.strip().encode(errors="replace")).hexdigest()
