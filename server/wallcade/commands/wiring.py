"""The `--wiring` flag, which gives a command the shape of a wiring file."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from wallcade.kit.wall import Wall
from wallcade.settings.sources import Given
from wallcade_shared import masks
from wallcade_shared.launch import NODE_ARGUMENTS
from wallcade_shared.mistakes import Mistake


class _Layout(msgspec.Struct):
    """What `wallcade-node layout --json` prints."""

    width: int
    height: int
    leds: list[tuple[int, int] | None]


def wall_for(given: Given, wiring: Path | None, model: str | None) -> Wall:
    """The wall of these settings. With a wiring file, it has that file's size and LEDs."""
    settings = given.settings
    if wiring is None:
        if model is not None:
            raise Mistake("--model needs --wiring, with the xLights show that holds the model.")
        return settings.shape()
    command = [sys.executable, *NODE_ARGUMENTS, "layout", "--json"]
    if {"wall.width", "wall.height"} <= given.locked.keys():
        command += [f"--width={settings.wall.width}", f"--height={settings.wall.height}"]
    if model is not None:
        command.append(f"--model={model}")
    # Only the node reads wiring files, and the server never imports it.
    run = subprocess.run([*command, "--", str(wiring)], capture_output=True, check=False)
    if run.returncode:
        reason = run.stderr.decode(errors="replace").strip().removeprefix("error: ")
        reason = re.sub(r"--width (\d+) --height (\d+)", r"--size \1x\2", reason)
        raise Mistake(f"--wiring: {reason}")
    try:
        layout = msgspec.json.decode(run.stdout, type=_Layout)
    except msgspec.ValidationError:
        raise Mistake(f"--wiring: {wiring} is a node's config. Name its wiring file.") from None
    missing = np.ones((layout.height, layout.width), np.bool_)
    for x, y in filter(None, layout.leds):
        missing[y, x] = False
    section = msgspec.structs.replace(settings.wall, width=layout.width, height=layout.height)
    wall = msgspec.structs.replace(settings, wall=section).shape()
    return replace(wall, missing=masks.encode(missing))
