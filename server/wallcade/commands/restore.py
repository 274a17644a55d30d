"""`wallcade restore`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wallcade.commands import options
from wallcade.data import backup
from wallcade.settings import sources


def restore(
    file: Annotated[Path, Argument(metavar="FILE", help="The zip that the wall made.")],
    force: Annotated[
        bool, Option("--force", help="Replace what the data folder holds, which is set aside.")
    ] = False,
    data_dir: options.DataDir = None,
    config: options.Config = None,
) -> None:
    """Unpack a backup into the data folder. Stop the server first."""
    folder = sources.load(config, data_dir=data_dir).data_dir
    count, aside = backup.restore(file, folder, force)
    print(f"Restored {count} files to {folder}.")
    if aside:
        print(f"What the folder held before is in {aside}.")
