"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Size = Annotated[
    str | None, Option(metavar="WxH", help="The wall's size in pixels.", show_default="32x32")
]
Wiring = Annotated[
    Path | None, Option(metavar="FILE", help="A wiring file, which gives the wall its shape.")
]
TickMs = Annotated[
    float | None,
    Option(
        metavar="MS", help="Milliseconds between ticks, from 4 to 1000.", show_default="1000/60"
    ),
]
Seed = Annotated[int | None, Option(metavar="N", help="Makes the games' randomness repeatable.")]
Config = Annotated[
    Path | None, Option(metavar="FILE", help="A wall.toml. Flags override what it says.")
]
Games = Annotated[Path | None, Option(metavar="DIR", help="A folder of more games, a file each.")]
Host = Annotated[
    str | None, Option(metavar="ADDRESS", help="The address to listen on.", show_default="all")
]
Port = Annotated[
    int | None,
    Option(metavar="N", min=0, max=65535, help="The port to listen on.", show_default="8080"),
]
PublicUrl = Annotated[
    str | None,
    Option(metavar="URL", help="The address in QR codes.", show_default="this machine's"),
]
DataDir = Annotated[
    Path | None,
    Option(
        metavar="DIR",
        help="Where keys, scores and replays are kept.",
        show_default="your user's data folder",
    ),
]
GifFile = Annotated[Path | None, Option(metavar="FILE", help="Save the first minute as a GIF.")]
