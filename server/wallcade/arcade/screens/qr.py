"""The QR code, on the wall itself."""

import numpy as np
import segno

from wallcade.kit.wall import Wall
from wallcade_shared.frames import Frame

QR_LIGHT = 150  # full white blooms in a camera, and draws the most current
QR_MARGIN = 1  # the least margin in modules; the standard four are lit where there is room


def qr_frame(wall: Wall, url: str) -> Frame | None:
    """The largest QR code of `url` that the wall can show clear of blocked cells, if any."""
    code = segno.make(url, error="l", micro=False)
    light = ~np.array(list(code.matrix_iter(border=QR_MARGIN)), np.bool_)
    for scale in range(min(wall.width, wall.height) // len(light), 0, -1):
        side = len(light) * scale
        middle = (wall.width - side) // 2, (wall.height - side) // 2
        if corner := wall.shape.place(side, side, *middle):
            left, top = corner
            frame = np.zeros((wall.height, wall.width, 3), np.uint8)
            more = (4 - QR_MARGIN) * scale
            rows = slice(max(top - more, 0), top + side + more)
            frame[rows, max(left - more, 0) : left + side + more] = QR_LIGHT
            modules = light.repeat(scale, axis=0).repeat(scale, axis=1)
            frame[top : top + side, left : left + side] = modules[..., None] * QR_LIGHT
            return frame
    return None
