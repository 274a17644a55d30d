"""One output's checked settings, and what follows from them for a wall of a given size."""

import math
from dataclasses import dataclass

from wallcade_node.outputs.interface import Output
from wallcade_node.outputs.requirements import Problem, Requirements
from wallcade_node.outputs.terminal import Terminal
from wallcade_node.render.pipeline import Pipeline
from wallcade_node.wiring.layout import Layout
from wallcade_shared import masks
from wallcade_shared.coverage import Coverage
from wallcade_shared.node_reports import OutputReport
from wallcade_shared.outputs import OutputSettings


@dataclass(frozen=True)
class OutputConfig:
    """An output's class, settings and layout: all that its driver needs to open it."""

    name: str  # for messages
    kind: type[Output]
    settings: OutputSettings
    layout: Layout | None = None  # read once, unless it follows the wall's size
    canvas: tuple[int, int] | None = None  # the wall is fitted to this before `region` is cut
    device_layout: Layout | None = None  # of a WLED that puts the pixels in order by itself

    def pipeline(self, wall_width: int, wall_height: int) -> Pipeline:
        return Pipeline(self.settings, wall_width, wall_height, self.layout, self.canvas)

    def led_count(self, wall_width: int, wall_height: int) -> int:
        return math.prod(self.pipeline(wall_width, wall_height).shape[:-1])

    def outline(self, wall_width: int, wall_height: int) -> OutputReport:
        """What can be reported before the output has been opened."""
        pipeline, settings = self.pipeline(wall_width, wall_height), self.settings
        return OutputReport(
            self.name,
            "waiting",
            size=pipeline.size if self.layout or settings._size() else None,
            region=settings.region,
            turned=bool(settings.rotation % 180),
            leds=math.prod(pipeline.shape[:-1]),
            coverage=self.coverage(),
        )

    def coverage(self) -> Coverage:
        settings, layout = self.settings, self.device_layout or self.layout
        return Coverage(
            size=(layout.width, layout.height) if layout else settings._size(),
            holes=masks.encode(layout.holes()) if layout else b"",
            region=settings.region,
            rotation=settings.rotation,
            mirror=settings.mirror,
            canvas=self.canvas,
            is_preview=self.kind is Terminal and not settings.region,
        )

    def size_mismatch(self, wall_width: int, wall_height: int) -> Problem | None:
        """A problem if the picture cannot fill this display when scaled by a whole number."""
        width, height = self.pipeline(wall_width, wall_height).size
        if self.settings.rotation % 180:
            width, height = height, width
        region = self.settings.region
        if self.canvas:
            (width, height), region = self.canvas, None
        across, down = region[2:] if region else (wall_width, wall_height)
        if width % across == 0 and width * down == height * across:
            return None
        effect = (
            "is shrunk, and loses detail" if across > width or down > height else "has a border"
        )
        source = "its `region`" if region else "the server's wall"
        return Problem(
            f"{'is part of' if self.canvas else 'shows'} {width}x{height}, "
            f"but {source} is {across}x{down}, so the picture {effect}.",
            f"Make `region` {width} wide and {height} high."
            if region
            else f"Give the server --size {width}x{height}, or set that size under [wall].",
        )

    def requirements(self, wall_width: int, wall_height: int) -> Requirements:
        return self.kind._requirements(self.settings, self.led_count(wall_width, wall_height))
