"""Runs the outputs that may change while the node runs: the server's choice, and WLEDs."""

import asyncio
import logging
import re
import time
from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from msgspec import structs

from wallcade_node.config.node_config import find_output_problems
from wallcade_node.config.output_table import built_in_output
from wallcade_node.config.wled import WledWatch, side_by_side
from wallcade_node.discovery import ASK_S
from wallcade_node.hardware import DEFAULT_SIZE, START_WAIT_S, stop_all
from wallcade_node.render.driver import OutputDriver
from wallcade_node.render.output_config import OutputConfig
from wallcade_node.setup.trials import UNKNOWN_SIZE, Trial
from wallcade_shared.frames import Frame
from wallcade_shared.mistakes import Mistake, in_quotes
from wallcade_shared.node_reports import OutputReport, OutputState
from wallcade_shared.outputs import (
    DDP_PORT,
    NetworkSettings,
    OutputTable,
    StripSettings,
    WledSettings,
)

PAINT_S = 0.05
SILENT = "It does not answer. Check its power, the network and its address."
OVERRIDDEN = "Its live override is on, so it ignores the wall. Switch that off on its own page."

log = logging.getLogger(__name__)


@dataclass
class _Slot:
    """One output that should run, with its config, driver and problem as far as they exist."""

    name: str
    table: OutputTable
    config: OutputConfig | None = None  # None while it cannot run
    problem: str | None = None
    driver: OutputDriver | None = None
    outline: OutputReport | None = None  # its shape, while it has a config
    watch: WledWatch | None = None


class LiveOutputs:
    """Owns the drivers and WLED watches that the wanted outputs need, and any trial.

    At each change it works out afresh what should run. A driver whose device stays the same is
    kept, so that moving or dimming a display never darkens it.
    """

    def __init__(self) -> None:
        self.changed = asyncio.Event()  # set whenever the outputs have been arranged anew
        self._wanted: Sequence[tuple[str, OutputTable]] = ()
        self._side_by_side = False
        self._own = False
        self._trial: Trial | None = None
        self._trial_began = 0.0
        self._tried: _Slot | None = None
        self._slots: list[_Slot] = []
        self._drivers: dict[Hashable, OutputDriver] = {}
        self._watches: dict[tuple[str, str], WledWatch] = {}
        self._logged: set[tuple[str, str]] = set()
        self._frame: Frame | None = None
        self._released = False
        self._size = DEFAULT_SIZE
        self._stale = asyncio.Event()
        self._arranged = asyncio.Condition()

    def want(
        self, outputs: Sequence[tuple[str, OutputTable]], side_by_side: bool, own: bool = False
    ) -> None:
        """Run these outputs, each given with its name.

        `own` says that they come from the node's config or flags. A Mistake in one then ends `run`.
        """
        self._wanted, self._side_by_side, self._own = outputs, side_by_side, own
        self.resume()

    def offer(self, frame: Frame, released: bool) -> None:
        """While `released`, only a trial is shown."""
        if released and not self._released and self._frame is not None:
            for watch in self._watches.values():
                watch.end_stream(if_still=lambda: self._released)
        self._frame, self._released = frame, released
        if (size := (frame.shape[1], frame.shape[0])) != self._size:
            self._size = size
            self._stale.set()
        for slot in self._slots:
            if slot.driver:
                slot.driver.offer(None if released else frame)

    def card(self) -> Frame | None:
        """What a trial puts in place of the wall, if one does."""
        trial = self._trial
        return trial.paint(*self._size, 0) if trial and not trial.output else None

    async def try_out(self, trial: Trial) -> None:
        """Begin a trial. Raises Mistake if its output cannot be lit."""
        self._trial, self._trial_began, self._tried = trial, time.monotonic(), None
        self._stale.set()
        if trial.output is None:
            return
        with suppress(TimeoutError):
            async with asyncio.timeout(ASK_S), self._arranged:
                await self._arranged.wait_for(lambda: self._trial is not trial or self._settled())
        if self._trial is not trial:
            return
        slot = self._tried
        if slot and slot.driver:
            await asyncio.to_thread(slot.driver.wait_for_outcome, START_WAIT_S)
        report = self._report(slot) if slot else OutputReport("", "waiting")
        if self._trial is trial and report.state != "lit":
            self.resume()
            raise Mistake(report.problem or SILENT)

    def resume(self) -> None:
        self._trial = None
        self._stale.set()

    def reports(self) -> list[OutputReport]:
        return [self._report(slot) for slot in self._slots]

    async def run(self) -> None:
        """Run until cancelled, and leave the LEDs dark."""
        try:
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(PAINT_S if self._trial else None):
                        await self._stale.wait()
                if self._stale.is_set():
                    self._stale.clear()
                    await self._arrange()
                self._paint_trial()
        finally:
            for watch in self._watches.values():
                watch.stop()
            stop_all(list(self._drivers.values()))

    async def _arrange(self) -> None:
        trial = self._trial
        slots = [_Slot(name, table) for name, table in self._wanted]
        tried = _Slot("The output being tried", trial.output) if trial and trial.output else None
        self._watch([each.table for each in (*slots, tried) if each])
        for slot in filter(None, (*slots, tried)):
            self._configure(slot)
        if self._side_by_side:
            known = [(slot, slot.config) for slot in slots if slot.config]
            for (slot, _), config in zip(known, side_by_side([c for _, c in known]), strict=True):
                slot.config = config
        for slot in filter(None, (*slots, tried)):
            slot.outline = slot.config.outline(*self._size) if slot.config else None
        running = slots
        if tried:
            running = [
                tried,
                *(s for s in slots if _destination(s.table) != _destination(tried.table)),
            ]
        await self._drive(self._without_harmful(running))
        self._slots, self._tried = slots, tried if trial is self._trial else None
        if self._frame is not None:
            self.offer(self._frame, self._released)
        self._log_problems()
        self.changed.set()
        async with self._arranged:
            self._arranged.notify_all()

    def _watch(self, tables: Sequence[OutputTable]) -> None:
        wleds = {table.address(): table for table in tables if isinstance(table, WledSettings)}
        for address in self._watches.keys() - wleds.keys():
            self._watches.pop(address).stop()
        for address in wleds.keys() - self._watches.keys():
            self._watches[address] = WledWatch(wleds[address], self._stale.set)

    def _configure(self, slot: _Slot) -> None:
        if not isinstance(slot.table, WledSettings):
            try:
                slot.config = built_in_output(slot.name, slot.table)
            except Mistake as mistake:
                slot.problem = _sentence(mistake.on_page)
            return
        watch = slot.watch = self._watches[slot.table.address()]
        if watch.shape:
            slot.config = watch.shape.output(slot.name, slot.table)
        elif watch.mistake and self._own:
            raise Mistake(f"{slot.name}: {watch.mistake}")
        if watch.silent:
            slot.problem = SILENT
        elif watch.mistake:
            slot.problem = _sentence(watch.mistake.on_page)
        elif watch.overridden:
            slot.problem = OVERRIDDEN

    def _without_harmful(self, slots: Sequence[_Slot]) -> list[_Slot]:
        by_name = {slot.name: slot for slot in slots}
        configs = [slot.config for slot in slots if slot.config]
        for name, problem in find_output_problems(configs, *self._size):
            slot = by_name[name]
            if problem.harmful:
                slot.config, slot.problem = None, str(problem)
            slot.problem = slot.problem or str(problem)
        return [slot for slot in slots if slot.config]

    async def _drive(self, slots: Sequence[_Slot]) -> None:
        """Close what must go before opening anything, since both may need the same pins."""
        seen: Counter[Hashable] = Counter()
        wanted: dict[Hashable, tuple[_Slot, OutputConfig]] = {}
        for slot in slots:
            if slot.config:
                seen[device := _device(slot.config)] += 1
                wanted[device, seen[device]] = slot, slot.config
        done = [key for key, driver in self._drivers.items() if key not in wanted or driver.mistake]
        if done:
            await asyncio.to_thread(stop_all, [self._drivers[key] for key in done])
        for key in done:
            del self._drivers[key]
        for key, (slot, config) in wanted.items():
            if key in self._drivers:
                self._drivers[key].reconfigure(config)
            else:
                self._drivers[key] = OutputDriver(config, *self._size)
            slot.driver = self._drivers[key]

    def _settled(self) -> bool:
        return bool(self._tried and (self._tried.driver or self._tried.problem))

    def _paint_trial(self) -> None:
        if not (trial := self._trial):
            return
        if (seconds := time.monotonic() - self._trial_began) > trial.seconds:
            self.resume()
        elif (slot := self._tried) and slot.driver and slot.config:
            width, height = slot.config.pipeline(*UNKNOWN_SIZE).size
            if slot.table.rotation % 180:
                width, height = height, width
            slot.driver.offer(trial.paint(width, height, seconds))

    def _report(self, slot: _Slot) -> OutputReport:
        table, watch = slot.table, slot.watch
        if slot.config and slot.outline:
            tried = self._tried  # a trial's driver replaces any other driver of the same LEDs
            driver = (
                tried if tried and _destination(tried.table) == _destination(table) else slot
            ).driver
            report = driver.report(slot.outline) if driver else slot.outline
        else:
            turned = bool(table.rotation % 180)
            report = OutputReport(slot.name, "waiting", None, table._size(), table.region, turned)
        # UDP packets leave even if nothing receives them, so trust what a WLED says of itself.
        is_dark = not slot.config or (watch and (watch.silent or watch.mistake or watch.overridden))
        if is_dark and slot.problem:
            state: OutputState = "waiting" if slot.problem == SILENT else "failed"
            report = structs.replace(report, state=state, problem=slot.problem)
        if watch:
            report = structs.replace(report, given_name=watch.name, mac=watch.mac)
        problem = report.problem or slot.problem
        return structs.replace(report, problem=problem and _for_page(problem))

    def _log_problems(self) -> None:
        problems = {(s.name, s.problem) for s in self._slots if s.problem and s.problem != SILENT}
        for slot in self._slots:
            mismatch = slot.config and slot.config.size_mismatch(*self._size)
            if mismatch and self._own and self._frame is not None:
                problems.add((slot.name, f"It {mismatch}"))
        for name, problem in sorted(problems - self._logged):
            log.warning("%s: %s", name, problem)
        self._logged = problems


def _device(config: OutputConfig) -> Hashable:
    """The settings that identify an open device. The other keys only shape the picture."""
    keys = structs.asdict(config.settings).items()
    return config.kind, *(item for item in keys if item[0] not in StripSettings.__struct_fields__)


def _destination(table: OutputTable) -> Hashable:
    """Equal for outputs that may be the same LEDs, and so cannot both be sent to."""
    if isinstance(table, WledSettings):
        return table.address()[0], DDP_PORT
    return (table.host, table.port) if isinstance(table, NetworkSettings) else "pins"


def _for_page(problem: str) -> str:
    """Reword advice for the set-up page, so that TOML such as `pin = 10` becomes "pin 10"."""
    return re.sub(r'(\w) = "?([\w-]+)"?', r"\1 \2", in_quotes(problem))


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
