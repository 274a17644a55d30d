"""Makes the wall's size and shape follow the displays that make up its picture."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import aiohttp
import msgspec

from wallcade.nodes.floor_plan import FloorPlan, in_a_row
from wallcade.nodes.messages import SizeSource
from wallcade.nodes.nodes import Nodes
from wallcade.nodes.tiles import Size
from wallcade.nodes.wall_shape import missing_leds
from wallcade.settings.model import Settings
from wallcade.settings.sources import Given
from wallcade.wall.live_wall import LiveWall
from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import WledSettings

SIZE_KEYS = {"wall.width", "wall.height"}
FIRST_LOOK_S = 1.0
MAX_INFO_BYTES = 100_000

log = logging.getLogger(__name__)


class Arrangement:
    """Keeps the wall at the size of the box around its displays, unless something overrules that.

    A flag or a file always does. A size that the owner has set does until the box changes.
    """

    def __init__(self, nodes: Nodes, wall: LiveWall) -> None:
        self._nodes = nodes
        self._wall = wall
        self._settings = wall.settings
        self._refusal: tuple[Size, Mistake] | None = None  # a box that the wall refused, and why
        self._following = asyncio.Lock()
        self._asked_for: Size | None = None
        self._last_size = self._size
        self._stale = asyncio.Event()
        nodes.followers.append(self._stale.set)
        wall.supervisor.missing_leds = partial(missing_leds, nodes)
        wall.supervisor.is_size_of_leds = self._is_size_of_leds
        if nodes.is_from_release and self._size != (box := self.plan().box()):
            with suppress(Mistake):  # older releases did not store who had chosen the size
                nodes.overrule(None if self.size_from == "given" else box)

    def plan(self) -> FloorPlan:
        return FloorPlan(self._nodes, self._size)

    @property
    def size_from(self) -> SizeSource:
        if SIZE_KEYS & self._settings.locked.keys():
            return "given"
        return "chosen" if self.plan().box() in (None, self._nodes.overruled) else "displays"

    def problems(self) -> list[str]:
        if self._refusal is None or self._refusal[0] != self._wanted():
            return []
        (width, height), mistake = self._refusal
        return [f"The wall cannot become {width}x{height}, as its LEDs are: {mistake.on_page}"]

    async def fit(self) -> None:
        """Give up a size that the owner has chosen."""
        for key in SIZE_KEYS & self._settings.locked.keys():
            raise Mistake(self._settings.locked[key], field=key, code="locked")
        self._nodes.overrule(None)
        await self.follow()

    async def follow(self) -> None:
        async with self._following:
            await self._follow_size()
            await self._follow_shape()

    async def run(self) -> None:
        self._last_size = self._size
        self._settings.followers.append(self._settings_changed)
        while True:
            await self.follow()
            await self._stale.wait()
            self._stale.clear()

    async def _follow_size(self) -> None:
        if self.plan().box() not in (None, self._nodes.overruled):
            with suppress(Mistake):
                self._nodes.overrule(None)
        if (box := self._wanted()) is None or self._was_refused(box):
            return
        self._asked_for, self._refusal = box, None
        try:
            await self._wall.change_settings({"wall": {"width": box[0], "height": box[1]}})
        except Mistake as mistake:
            self._refusal = (box, mistake)
            log.warning("%s", *self.problems() or [mistake.reason])
        finally:
            self._asked_for = None

    async def _follow_shape(self) -> None:
        try:
            await self._wall.supervisor.reshape()
        except Mistake as mistake:  # the next report from a node brings another try
            log.warning("The games cannot be told of the wall's new shape: %s", mistake)

    def _is_size_of_leds(self, width: int, height: int) -> bool:
        plan = self.plan()
        return (width, height) in (plan.box(), *(each.tile[2:] for each in plan.displays()))

    @property
    def _size(self) -> Size:
        return self._settings.current.wall.width, self._settings.current.wall.height

    def _wanted(self) -> Size | None:
        """Return the size that the wall should change to, if any."""
        box = self.plan().box()
        return box if self.size_from == "displays" and box != self._size else None

    def _was_refused(self, box: Size) -> bool:
        """Whether the wall has refused this size for good, as it does one with too many cells."""
        refusal = self._refusal
        return refusal is not None and refusal[0] == box and refusal[1].code == "invalid"

    def _settings_changed(self, _: Settings) -> None:
        size, box = self._size, self.plan().box()
        if size not in (self._last_size, self._asked_for):
            self._nodes.overrule(None if size == box else box)
        self._last_size = size


async def sized_for(wleds: Sequence[WledSettings], given: Given) -> Given:
    """Default to the WLEDs' size if all answer at once, which saves restarting a session."""
    if not wleds or SIZE_KEYS & given.locked.keys():
        return given
    try:
        async with asyncio.timeout(FIRST_LOOK_S), aiohttp.ClientSession() as http:
            width, height = in_a_row([await _matrix_size(http, wled) for wled in wleds])
        wall = msgspec.to_builtins(given.settings.wall) | {"width": width, "height": height}
        settings = msgspec.structs.replace(
            given.settings, wall=msgspec.convert(wall, type(given.settings.wall))
        )
        settings.check()
    except (aiohttp.ClientError, OSError, msgspec.DecodeError, ValueError, RecursionError, Mistake):
        return given  # the node waits for them, and says what is wrong
    return given._replace(settings=settings)


class _Matrix(msgspec.Struct):
    w: int
    h: int


class _Leds(msgspec.Struct):
    matrix: _Matrix


class _Info(msgspec.Struct):
    leds: _Leds


async def _matrix_size(http: aiohttp.ClientSession, wled: WledSettings) -> Size:
    async with http.get(f"{wled.address()[1]}/json/info", allow_redirects=False) as response:
        content = b""
        while len(content) < MAX_INFO_BYTES and (more := await response.content.readany()):
            content += more
    matrix = msgspec.json.decode(content, type=_Info).leds.matrix
    return matrix.w, matrix.h
