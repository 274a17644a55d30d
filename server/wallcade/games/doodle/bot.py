"""What a bot can draw. It knows a few words of its own, whatever the table holds."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil, dist

from wallcade import Moves

GRID = 12
STEP = 2.0  # how far the pen moves on each call of `bot`, in cells of the grid
# Each stroke is an index of the inks, and then its corners on the grid as two hexadecimal digits.
SKETCHES = {
    "house": "0 25 2b ab a5|1 05 60 c5 05|2 5b 57 77 7b",
    "fish": "2 16 43 73 a6 79 49 16|2 a6 c3 c9 a6|0 45|5 12|5 20",
    "tree": "2 6c 68|4 28 54 34 60 94 74 a8 28",
    "boat": "1 08 c8 9b 3b 08|0 68 60 b6 66|5 0c cc",
    "heart": "1 6b 16 13 31 64 91 b3 b6 6b",
    "star": "3 60 ab 04 c4 2b 60",
    "umbrella": "6 06 22 60 a2 c6 06|0 66 6b 5c 3b",
    "envelope": "0 02 c2 ca 0a 02|0 02 67 c2|1 67",
    "ladder": "2 30 3c|2 90 9c|3 32 92|3 35 95|3 38 98|3 3b 9b",
    "flower": "4 6c 66|4 6a 98|6 66 33 60 93 66|3 63",
}


def sketch(word: str, width: int, height: int) -> Iterator[Moves]:
    """Yield the moves that draw a word in the middle of the wall, one for each call of `bot`."""
    scale = (min(width, height) - 1) * 0.85 / GRID

    def on_wall(x: float, y: float) -> tuple[int, int]:
        across, down = (x - GRID / 2) * scale, (y - GRID / 2) * scale
        return round((width - 1) / 2 + across), round((height - 2) / 2 + down)

    for stroke in SKETCHES[word].split("|"):
        ink, *places = stroke.split()
        corners = [(int(x, 16), int(y, 16)) for x, y in map(tuple, places)]
        yield {"ink": int(ink), "pen": None}
        yield {"pen": on_wall(*corners[0])}
        for (x1, y1), (x2, y2) in pairwise(corners):
            steps = ceil(dist((x1, y1), (x2, y2)) / STEP)
            for share in (step / steps for step in range(1, steps + 1)):
                yield {"pen": on_wall(x1 + (x2 - x1) * share, y1 + (y2 - y1) * share)}
    yield {"pen": None}
