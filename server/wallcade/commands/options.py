"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

DEFAULT_SERVER = "http://127.0.0.1:8080"

Size = Annotated[
    str | None,
    Option(metavar="WxH", help="The wall's width and height in pixels.", show_default="32x32"),
]
Wiring = Annotated[
    Path | None, Option(metavar="FILE", help="A wiring file, which gives the wall its shape.")
]
Model = Annotated[
    str | None,
    Option(
        metavar="NAMES",
        help="If --wiring is an xLights show, the models or groups to use, separated by commas.",
    ),
]
TickMs = Annotated[
    float | None,
    Option(
        metavar="MS",
        help="The time between frames, from 4 to 1000 milliseconds.",
        show_default="60 frames a second",
    ),
]
Seed = Annotated[
    int | None,
    Option(metavar="N", help="Seed the games' randomness, so that a run can be repeated."),
]
Config = Annotated[
    Path | None,
    Option(metavar="FILE", help="Read settings from this TOML file. Flags override it."),
]
Games = Annotated[Path | None, Option(metavar="DIR", help="Also load the games in this folder.")]
Host = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="The address to listen on.", show_default="all addresses"),
]
Port = Annotated[
    int | None,
    Option(metavar="N", min=0, max=65535, help="The port to listen on.", show_default="8080"),
]
PublicUrl = Annotated[
    str | None,
    Option(
        metavar="URL",
        help="The address at which phones reach the wall, which QR codes lead to.",
        show_default="this machine's address",
    ),
]
DataDir = Annotated[
    Path | None,
    Option(
        metavar="DIR",
        help="The folder that holds the wall's settings, keys, scores and replays.",
        show_default="your user's data folder",
    ),
]
GifFile = Annotated[
    Path | None, Option(metavar="FILE", help="Save up to a minute of play as a GIF.")
]
