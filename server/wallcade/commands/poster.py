"""`wallcade poster`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from wallcade.commands import options
from wallcade.settings import sources


def poster(
    file: Annotated[Path, Argument(metavar="FILE", help="A .png, .jpg or .pdf to write.")],
    size: options.Size = None,
    config: options.Config = None,
    public_url: options.PublicUrl = None,
    data_dir: options.DataDir = None,
) -> None:
    """Write a poster that leads to /ar: of your building, or else a pattern to play on."""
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
