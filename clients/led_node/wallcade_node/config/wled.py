"""Asks a WLED for its shape, and for the order in which it expects pixels."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import aiohttp
from msgspec.structs import asdict
from msgspec.structs import replace as with_keys

from wallcade_node.config.node_config import NodeConfig
from wallcade_node.discovery import ASK_S, plain_name
from wallcade_node.outputs.ddp import Ddp
from wallcade_node.render.output_config import OutputConfig
from wallcade_node.wiring import wled_files
from wallcade_node.wiring.files import decode, parse_json
from wallcade_node.wiring.grid import grid
from wallcade_node.wiring.layout import Hints, Layout, whole_number
from wallcade_node.wiring.wled_files import dig
from wallcade_shared.mistakes import Mistake
from wallcade_shared.node_link import MAX_WIRING_FILE_BYTES
from wallcade_shared.outputs import DdpSettings, WledSettings

RETRY_S = 1.0
CHECK_S = 5.0  # between checks that a WLED is still there and has not changed
LAST_PACKET_S = 0.2  # the wait for our last packet to arrive, which would restart an ended stream

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class WledShape:
    """The pixel order that a WLED expects, and whether it applies gamma itself."""

    layout: Layout
    does_gamma: bool
    own_layout: Layout | None = None  # if it maps the pixels itself; this tells where it has none

    def output(self, name: str, given: WledSettings) -> OutputConfig:
        """The DDP output that carries out these settings."""
        keys: dict[str, Any] = asdict(given) | {"host": given.address()[0]}
        if keys.pop("gamma") is not None or self.does_gamma:
            keys["gamma"] = given.gamma or 1
        return OutputConfig(name, Ddp, DdpSettings(**keys), self.layout, None, self.own_layout)


class WledWatch:
    """Polls one WLED until `stop` is called, and calls `on_change` when its answers change."""

    def __init__(self, settings: WledSettings, on_change: Callable[[], None]) -> None:
        self.shape: WledShape | None = None  # kept while the WLED is off
        self.name: str | None = None
        self.mac: str | None = None  # None while it is silent
        self.silent = False
        self.overridden = False  # its "live override" is on, so it drops the pixels that we send
        self.mistake: Mistake | None = None
        self._host, self._origin = settings.address()
        self._on_change = on_change
        self._task = asyncio.create_task(self._run())
        self._ending: asyncio.Task[None] | None = None

    def stop(self) -> None:
        self._task.cancel()

    def end_stream(self, if_still: Callable[[], bool]) -> None:
        """Have the WLED return to its own effects now, and not only after its timeout."""
        self._ending = asyncio.create_task(self._end_stream(if_still))

    async def _end_stream(self, is_wanted: Callable[[], bool]) -> None:
        await asyncio.sleep(LAST_PACKET_S)
        if self.shape and is_wanted():
            timeout = aiohttp.ClientTimeout(ASK_S)
            with suppress(aiohttp.ClientError, OSError):  # its own timeout then does the same
                async with aiohttp.ClientSession(self._origin, timeout=timeout) as http:
                    await http.post("/json/state", json={"live": False}, allow_redirects=False)

    def _snapshot(self) -> object:
        return self.shape, self.name, self.mac, self.silent, self.overridden, str(self.mistake)

    async def _run(self) -> None:
        # The matrix's size when the shape was last read. It is reset whenever the WLED may have
        # restarted, because its wiring may then have changed too.
        known = None
        timeout = aiohttp.ClientTimeout(ASK_S)
        async with aiohttp.ClientSession(self._origin, timeout=timeout) as http:
            while True:
                before = self._snapshot()
                try:
                    info = await _fetch(http, "/json/info")
                    self.name, mac = _name(info), plain_name(str(dig(info, "mac") or "")) or None
                    if mac != self.mac:
                        self.mac, known = mac, None
                    if (matrix := _matrix(info)) != known:
                        self.shape, known = await _shape(http, self._host, matrix), matrix
                    self.overridden = bool(dig(await _fetch(http, "/json/state"), "lor"))
                    self.silent, self.mistake = False, None
                except Mistake as mistake:
                    self.silent, self.mistake, known = False, mistake, None
                except (aiohttp.ClientError, OSError):
                    if not self.silent:
                        log.warning("No answer from the WLED at %s. Waiting for it.", self._origin)
                    self.silent, self.mistake, self.mac, known = True, None, None, None
                if self._snapshot() != before:
                    self._on_change()
                await asyncio.sleep(CHECK_S if known else RETRY_S)


async def ask_wled(output: OutputConfig) -> OutputConfig:
    """Wait for a "wled" output's WLED to answer, and return a DDP output.

    Other types pass through.
    """
    if not isinstance(output.settings, WledSettings):
        return output
    news = asyncio.Event()
    watch = WledWatch(output.settings, news.set)
    try:
        while not watch.shape:
            await news.wait()
            news.clear()
            if watch.mistake:
                raise Mistake(f"{output.name}: {watch.mistake}")
        return watch.shape.output(output.name, output.settings)
    finally:
        watch.stop()


async def ask_wleds(config: NodeConfig) -> NodeConfig:
    """The config, once each of its WLEDs has told its shape."""
    outputs = [await ask_wled(output) for output in config.outputs]
    return replace(config, outputs=tuple(side_by_side(outputs) if config.side_by_side else outputs))


def side_by_side(outputs: Sequence[OutputConfig]) -> list[OutputConfig]:
    """These outputs as one display, from left to right, with their tops in line."""
    sizes = [output.pipeline(1, 1).size for output in outputs]
    canvas = (sum(width for width, _ in sizes), max((height for _, height in sizes), default=0))
    lefts = accumulate((width for width, _ in sizes), initial=0)
    return [
        replace(output, settings=with_keys(output.settings, region=(x, 0, *size)), canvas=canvas)
        for output, size, x in zip(outputs, sizes, lefts, strict=False)
    ]


def _name(info: object) -> str | None:
    """The name that the owner gave this WLED, or None if it still has the default name."""
    name = plain_name(str(dig(info, "name") or ""))
    return None if name in ("", "WLED") else name


def _matrix(info: object) -> tuple[int, int]:
    leds = dig(info, "leds")
    if not isinstance(leds, dict):
        raise Mistake("the device at this address is not a WLED. Check the address.")
    if not (matrix := leds.get("matrix")):
        raise Mistake(
            f"this WLED is a plain strip of {leds.get('count')} LEDs, so it cannot tell its shape. "
            "Describe the matrix in its Config > 2D Configuration, or use an output "
            'of type = "ddp" that has `width`, `height` and `wiring`.',
            on_page="this WLED is a plain strip, so describe the matrix in its 2D Configuration.",
        )
    width, height = (whole_number(dig(matrix, key), "the matrix's size") for key in "wh")
    return width, height


async def _shape(http: aiohttp.ClientSession, host: str, size: tuple[int, int]) -> WledShape:
    config = await _fetch(http, "/json/cfg") or await _fetch(http, "/cfg.json")
    live = dig(config, "if", "live")
    # WLED maps what it receives, unless told not to. Mapping at both ends would scramble it.
    own_layout = None
    if dig(live, "rlm") in (False, 0):
        layout = await _wire_order(http, config, Hints(*size))
    else:
        layout = grid(*size)
        with suppress(Mistake):  # it is lit rightly all the same, and counts as a full rectangle
            own = await _wire_order(http, config, Hints(*size))
            own_layout = own if (own.width, own.height) == size else None
    log.info("The WLED at %s is %dx%d.", host, layout.width, layout.height)
    _warn_of_settings(live)
    color_gamma = dig(config, "light", "gc", "col")  # 1 when it is switched off
    does_gamma = dig(live, "no-gc") in (False, 0) and color_gamma != 1
    return WledShape(layout, does_gamma, own_layout)


async def _wire_order(http: aiohttp.ClientSession, config: object, size: Hints) -> Layout:
    if isinstance(ledmap := await _fetch(http, "/ledmap.json"), dict) and ledmap.get("map"):
        return wled_files.read_ledmap({"map": ledmap["map"]}, size)
    layout = wled_files.read_panels(config)
    gaps = await _fetch(http, "/2d-gaps.json")
    if wled_files.is_gaps(gaps) and len(gaps) >= layout.width * layout.height:
        return wled_files.apply_gaps(layout, gaps)
    return layout


def _warn_of_settings(live: object) -> None:
    mends = {
        "set `Realtime LED offset` to 0": dig(live, "offset"),
        "set `DMX start address` to 1": dig(live, "dmx", "addr") not in (None, 0, 1, 2),
        "switch off `Use main segment only`, unless that is the whole matrix": dig(live, "mso"),
    }
    for mend in (mend for mend, applies in mends.items() if applies):
        log.warning("The picture may be shifted or missing. In WLED's Sync settings, %s.", mend)


async def _fetch(http: aiohttp.ClientSession, path: str) -> Any:
    """The JSON at a path, or None if there is none."""
    async with http.get(path, allow_redirects=False) as response:
        if response.status == 503:  # WLED is busy, so ask again later
            response.raise_for_status()
        if response.status != 200:
            return None
        content = bytearray()
        async for chunk in response.content.iter_any():
            content += chunk
            if len(content) > MAX_WIRING_FILE_BYTES:
                return None
    try:
        return parse_json(decode(bytes(content)))
    except Mistake:
        return None
