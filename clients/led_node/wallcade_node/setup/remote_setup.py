"""Does what the server asks for the set-up page, and reports how the node is doing."""

import asyncio
import dataclasses
import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import assert_never

import msgspec
from msgspec.structs import replace

from wallcade_node.audio.chime import chime
from wallcade_node.audio.mixer import Mixer
from wallcade_node.audio.speaker import Speaker
from wallcade_node.config.node_config import NodeConfig
from wallcade_node.config.output_table import built_in_output
from wallcade_node.discovery import discover, find_wled
from wallcade_node.kept_files import read_kept, write_whole
from wallcade_node.setup import trials
from wallcade_node.setup.live_outputs import LiveOutputs
from wallcade_node.setup.offers import find_offers
from wallcade_node.wiring.files import decode, parse_layout
from wallcade_node.wiring.layout import Hints
from wallcade_shared import node_link
from wallcade_shared.config import BadKey
from wallcade_shared.mistakes import Mistake
from wallcade_shared.node_reports import Found, ListedWiring, Offers, Report
from wallcade_shared.outputs import MAX_LISTED_LEDS, OutputTable, WledSettings, output_label
from wallcade_shared.protocol import MAX_WALL_SIDE

OFFERS_S = 5.0  # between looks for a sound card that has been plugged in

log = logging.getLogger(__name__)


class RemoteSetup:
    """Owns the server's last assignment, which it keeps in the file `kept`, if there is one.

    A node whose file or flags give its outputs lights no others, whatever the server says.
    """

    def __init__(
        self,
        config: NodeConfig,
        kept: Path | None,
        outputs: LiveOutputs,
        fixed_report: Callable[[], Report],
        mixer: Mixer,
        speaker: Speaker | None,
    ) -> None:
        self.changed = outputs.changed
        self._config = config
        self._kept = kept
        self._outputs = outputs
        self._fixed_report = (
            fixed_report  # reports the outputs and stations of the node's own config
        )
        self._mixer = mixer
        self._speaker = speaker
        self._offers, self._offers_due = Offers(), 0.0
        self._assignment = read_kept(kept, node_link.Assign()) if kept else node_link.Assign()
        self._apply()

    async def assign(self, assignment: node_link.Assign) -> None:
        is_new, self._assignment = assignment != self._assignment, assignment
        self._apply()
        if is_new and self._kept:
            try:
                await asyncio.to_thread(write_whole, self._kept, msgspec.json.encode(assignment))
            except OSError as error:
                log.warning("Cannot keep the outputs in %s: %s.", self._kept, error.strerror)

    async def report(self) -> Report:
        if time.monotonic() > self._offers_due:
            self._offers = await asyncio.to_thread(find_offers)
            self._offers_due = time.monotonic() + OFFERS_S
        fixed = self._fixed_report()
        return replace(
            fixed,
            offers=self._offers,
            outputs=(*fixed.outputs, *self._outputs.reports()),
            own_outputs=self._config.own_outputs,
            own_sound_card=self._config.sound_card is not None,
            sound=bool(self._speaker and self._speaker.playing),
            sound_problem=self._speaker.problem if self._speaker else None,
        )

    async def carry_out(self, request: node_link.Request) -> object:
        """Do what the server asks, and return the answer. Raises Mistake if it cannot be done."""
        match request:
            case node_link.Search(host, only_wleds):
                return await (
                    discover(only_wleds=only_wleds) if host is None else _ask_address(host)
                )
            case node_link.ReadWiring():
                return await asyncio.to_thread(_read_wiring, request)
            case node_link.Check(output):
                await asyncio.to_thread(_check_wiring, output)
            case node_link.Identify(output):
                await self._try(trials.blinking(output))
            case node_link.ShowCard(output):
                await self._try(trials.card(output))
            case node_link.LightLeds(output, lights, rgbw):
                await self._try(trials.single_leds(output, lights, rgbw))
            case node_link.Resume():
                self._outputs.resume()
            case node_link.Chime():
                if not (self._speaker and self._speaker.playing):
                    raise Mistake("No sound device is playing. Plug one in, or choose another.")
                self._mixer.play(chime(), "interrupt")
            case _:
                assert_never(request)
        return None

    def _apply(self) -> None:
        assignment = self._assignment
        if self._speaker and self._config.sound_card is None:
            self._speaker.sound_card = assignment.sound_card
        if not self._config.own_outputs:
            self._outputs.want(_named(assignment), assignment.side_by_side)

    async def _try(self, trial: trials.Trial) -> None:
        if trial.output and self._config.own_outputs:
            raise Mistake(
                "This node's outputs are set by its own file or flags. Change them there.",
                code="locked",
            )
        await self._outputs.try_out(trial)


def assignment_file(data_dir: Path, name: str) -> Path:
    return data_dir / f"node-{name}.json"


def as_last_assigned(config: NodeConfig, kept: Path) -> NodeConfig:
    """The config, with any missing outputs and sound card filled in from the set-up page."""
    assignment = read_kept(kept, node_link.Assign())
    return dataclasses.replace(
        config,
        outputs=config.outputs or tuple(built_in_output(*each) for each in _named(assignment)),
        sound_card=config.sound_card or assignment.sound_card,
    )


def _named(assignment: node_link.Assign) -> list[tuple[str, OutputTable]]:
    numbered = enumerate(assignment.outputs, 1)
    return [(output_label(number, table), table) for number, table in numbered]


async def _ask_address(host: str) -> list[Found]:
    try:
        found = await find_wled(WledSettings(host=host))
    except BadKey as bad:
        raise Mistake(bad.on_page) from None
    return [found] if found else []


def _check_wiring(output: OutputTable) -> None:
    try:
        built_in_output("", output)
    except Mistake as mistake:
        raise Mistake(mistake.on_page, field=mistake.field or "wiring") from None


def _read_wiring(file: node_link.ReadWiring) -> ListedWiring:
    layout = parse_layout(decode(file.content), Hints(file.width, file.height, file.model))
    if max(layout.width, layout.height) > MAX_WALL_SIDE or len(layout.cells) > MAX_LISTED_LEDS:
        raise Mistake(
            f"it has {len(layout.cells):,} LEDs in {layout.width}x{layout.height}. An upload may "
            f"have at most {MAX_LISTED_LEDS:,} LEDs, and be at most {MAX_WALL_SIDE} wide or high."
        )
    return ListedWiring(layout.width, layout.height, tuple(layout.cells.tolist()))
