"""Makes the wall's size follow the displays that make up its picture."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence

import aiohttp
import msgspec

from wallcade.nodes.messages import LOCAL_NODE
from wallcade.nodes.nodes import Nodes
from wallcade.settings.live import LiveSettings
from wallcade.settings.sources import Given
from wallcade.settings.stored import Choices
from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import Rectangle, WledSettings

SIZE_KEYS = {"wall.width", "wall.height"}
FIRST_LOOK_S = 1.0
MAX_INFO_BYTES = 100_000

Size = tuple[int, int]

log = logging.getLogger(__name__)


class Arrangement:
    """Resizes the wall when the regions change, or the size of a WLED given by `--wled`.

    At other times it leaves the size alone, so an owner may still choose another.
    """

    def __init__(
        self, nodes: Nodes, settings: LiveSettings, change: Callable[[Choices], Awaitable[None]]
    ) -> None:
        self._nodes = nodes
        self._settings = settings
        self._change = change
        self._followed = None if nodes.wleds else self._box()
        self._refusal: tuple[Size, str] | None = None  # the wall's size then, and the sentence
        self._following = asyncio.Lock()
        self._reported = asyncio.Event()
        if nodes.wleds:
            nodes.followers.append(self._reported.set)

    def problems(self) -> list[str]:
        return [self._refusal[1]] if self._refusal and self._refusal[0] == self._size else []

    async def follow(self) -> None:
        async with self._following:
            if (box := self._box()) == self._followed:
                return
            self._followed, self._refusal = box, None
            if box is None or box == self._size or SIZE_KEYS & self._settings.locked.keys():
                return
            try:
                await self._change({"wall": {"width": box[0], "height": box[1]}})
            except Mistake as mistake:
                text = f"The wall cannot become {box[0]}x{box[1]}, as its LEDs are: {mistake}"
                self._refusal = (self._size, text)
                log.warning("%s", text)

    async def run(self) -> None:
        while await self._reported.wait():
            self._reported.clear()
            await self.follow()

    @property
    def _size(self) -> Size:
        return self._settings.current.wall.width, self._settings.current.wall.height

    def _box(self) -> Size | None:
        """None unless the server has placed a display, and knows the size of all that it has."""
        nodes = self._nodes
        placed: list[Rectangle] = []
        fixed: list[Rectangle] = []
        for node in nodes.known.values():
            reports = node.report.outputs if node.report else ()
            if node.name == LOCAL_NODE and nodes.wleds:
                sizes = [output.size for output in reports if output.size]
                if len(sizes) != len(nodes.wleds):
                    return None
                placed.append((0, 0, *_in_a_row(sizes)))
            elif nodes.locked(node):
                fixed += [output.region for output in reports if output.region]
            else:
                placed += [output.region for output in node.settings.output if output.region]
        if not placed:
            return None
        regions = placed + fixed
        return max(x + w for x, _, w, _ in regions), max(y + h for _, y, _, h in regions)


async def sized_for(wleds: Sequence[WledSettings], given: Given) -> Given:
    """With their size as the default if all answer at once, so that no session starts in vain."""
    if not wleds or SIZE_KEYS & given.locked.keys():
        return given
    try:
        async with asyncio.timeout(FIRST_LOOK_S), aiohttp.ClientSession() as http:
            width, height = _in_a_row([await _matrix_size(http, wled) for wled in wleds])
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


def _in_a_row(sizes: Sequence[Size]) -> Size:
    return sum(width for width, _ in sizes), max(height for _, height in sizes)
