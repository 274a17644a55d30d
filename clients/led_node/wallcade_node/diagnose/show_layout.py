"""What `wallcade-node layout` prints: the path of the wire, drawn or as JSON."""

import json
import re
from pathlib import Path
from typing import Any

from wallcade_node.config.node_file import read_config
from wallcade_node.render.output_config import OutputConfig
from wallcade_node.render.strip_layout import lay_out_grid
from wallcade_node.wiring.drawing import print_drawing
from wallcade_node.wiring.files import lay_out_file, named_in_errors, read_text
from wallcade_node.wiring.layout import Hints, Layout
from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import OutputSettings, StripSettings, WledSettings

EXAMPLE_WALL_SIDE = 18
OUTPUT_TABLE = re.compile(r"^[ \t]*\[\[?[ \t]*output[ \t]*\]", re.MULTILINE)


def show_layout(file: Path, hints: Hints, wiring: str | None, *, as_json: bool) -> None:
    if not _is_config(file):
        layout = lay_out_file(file, hints, wiring)
        if as_json:
            print(json.dumps(_fields(layout)))
        else:
            print_drawing(layout)
        return
    if wiring or hints.model:
        raise Mistake(f"{file}: a config has its own `wiring` and `model`. Leave out the flag.")
    wall = (hints.width or EXAMPLE_WALL_SIDE, hints.height or EXAMPLE_WALL_SIDE)
    outputs = read_config(file).outputs
    if as_json:
        print(json.dumps({"outputs": [_output_fields(output, wall) for output in outputs]}))
    else:
        for number, output in enumerate(outputs):
            print("\n" * bool(number) + output.name)
            _print_output(output, wall)


def _is_config(file: Path) -> bool:
    if ".toml" in file.name.lower():
        return True
    with named_in_errors(file):  # a pipe can be read only once, so it is taken for a wiring file
        return file.is_file() and bool(OUTPUT_TABLE.search(read_text(file)))


def _layout(output: OutputConfig, wall: tuple[int, int]) -> Layout | None:
    """None for an output that takes a whole picture, and for a WLED, which is not asked."""
    if not isinstance(output.settings, StripSettings):
        return None
    return output.layout or lay_out_grid(output.settings, *output.pipeline(*wall).size)


def _fields(layout: Layout) -> dict[str, Any]:
    return {"width": layout.width, "height": layout.height, "leds": layout.places()}


def _output_fields(output: OutputConfig, wall: tuple[int, int]) -> dict[str, Any]:
    if layout := _layout(output, wall):
        return _fields(layout)
    if isinstance(output.settings, WledSettings):
        return {"width": None, "height": None, "leds": None}
    width, height = output.pipeline(*wall).size
    return {"width": width, "height": height, "leds": None}


def _print_output(output: OutputConfig, wall: tuple[int, int]) -> None:
    if layout := _layout(output, wall):
        print()
        print_drawing(layout)
        if not (output.layout or output.settings.region):
            print(
                "This output takes the wall's size. To draw it for your wall, add --width and "
                "--height."
            )
    elif isinstance(output.settings, WledSettings):
        print("The WLED tells its own size and wiring when the node runs.")
    else:
        print("It takes a whole picture, so it has no wiring.")
    print(f"It shows {_picture(output.settings)}.")


def _picture(settings: OutputSettings) -> str:
    words = ["the whole wall"]
    if settings.region:
        x, y, width, height = settings.region
        words = [f"the {width}x{height} pixels of the wall from ({x}, {y})"]
    if settings.mirror:
        words.append("mirrored")
    if settings.rotation:
        words.append(f"turned {settings.rotation} degrees clockwise")
    return ", ".join(words)
