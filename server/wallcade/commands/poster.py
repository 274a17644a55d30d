"""`wallcade poster`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from wallcade.commands import options
from wallcade.settings import sources


def poster(
    file: Annotated[
        Path, Argument(metavar="FILE", help="The file to write, ending in .png, .jpg or .pdf.")
    ],
    size: options.Size = None,
    config: options.Config = None,
    public_url: options.PublicUrl = None,
    data_dir: options.DataDir = None,
) -> None:
    """Write a poster for the camera view.

    The poster has a QR code that leads to /ar. It shows your building if you have given a photo of
    it, and otherwise a pattern on which phones draw the game.
    """
    from wallcade.camera.live_target import LiveTarget
    from wallcade.camera.poster import is_poster, write_poster
    from wallcade.data.folder import DataFolder
    from wallcade.settings.live import LiveSettings
    from wallcade.web.addresses import own_url

    given = sources.read(config, size, public_url=public_url, data_dir=data_dir)
    named = given.settings.ar.target
    is_reprint = named and (is_poster(named) or named.resolve() == file.resolve())
    data = DataFolder(given.settings.data_dir)
    live = LiveSettings(given, data)
    building = None if is_reprint else LiveTarget(live, data).current
    chosen = live.current
    url = chosen.public_url or own_url(chosen.host, chosen.port)
    print(write_poster(file, f"{url}/ar", (chosen.wall.width, chosen.wall.height), building))
