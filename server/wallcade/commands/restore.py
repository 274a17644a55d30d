"""`wallcade restore`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wallcade.commands import options
from wallcade.data import backup
from wallcade.settings import sources


def restore(
    file: Annotated[
        Path,
        Argument(
            metavar="FILE", help="A backup from the operator's page or `wallcade get backup`."
        ),
    ],
    force: Annotated[
        bool,
        Option(
            "--force",
            help="Restore even if the folder holds a wall. Its files are moved aside, not deleted.",
        ),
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
