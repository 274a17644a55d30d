"""Makes a frame of the wall into the pixels of one output."""

import numpy as np

from wallcade_node.outputs.interface import Pixels
from wallcade_node.render.levels import level_table, limit_current
from wallcade_node.render.strip_layout import lay_out_grid
from wallcade_node.wiring.fit import crop, fit
from wallcade_node.wiring.layout import Layout
from wallcade_shared.frames import Frame
from wallcade_shared.outputs import DARK, OutputSettings, StripSettings

TABLE_STARTS = np.array([0, 256, 512], np.uint16)  # where the red, green and blue levels begin


class Pipeline:
    """Crops, turns, fits, wires, dims and limits the frames of a wall of one size."""

    def __init__(
        self,
        settings: OutputSettings,
        wall_width: int,
        wall_height: int,
        layout: Layout | None = None,
        canvas: tuple[int, int] | None = None,
    ) -> None:
        self.limited_to = 1.0  # the share of the last frame's light that `max_milliamps` left
        self._canvas = canvas
        self._settings = settings
        self._levels = np.concatenate(
            [
                level_table(settings.gamma, settings.brightness * share)
                for share in settings.white_balance or (1,)
            ]
        )
        width, height = settings.region[2:] if settings.region else (wall_width, wall_height)
        if settings.rotation % 180:
            width, height = height, width
        width, height = settings._size() or (width, height)
        if layout is None and isinstance(settings, StripSettings):
            layout = lay_out_grid(settings, width, height)
        self._layout = layout
        self.size = (layout.width, layout.height) if layout else (width, height)
        self._dark = np.flatnonzero(layout.cells == DARK) if layout else None
        self.shape: tuple[int, ...] = (len(layout.cells), 3) if layout else (height, width, 3)

    def pixels(self, frame: Frame) -> Pixels:
        settings = self._settings
        if self._canvas:
            frame = fit(frame, *self._canvas)
        if settings.region:
            frame = crop(frame, *settings.region)
        if settings.mirror:
            frame = frame[:, ::-1]
        if settings.rotation:
            frame = np.rot90(frame, -settings.rotation // 90)
        pixels = fit(frame, *self.size)
        if self._layout:
            pixels = pixels.reshape(-1, 3).take(self._layout.cells, axis=0)
            pixels[self._dark] = 0
        pixels = self._levels.take(pixels + TABLE_STARTS if settings.white_balance else pixels)
        if settings.max_milliamps is not None:
            wanted, pixels = pixels, limit_current(pixels, settings.max_milliamps)
            self.limited_to = 1.0 if pixels is wanted else float(pixels.sum() / wanted.sum())
        return pixels
