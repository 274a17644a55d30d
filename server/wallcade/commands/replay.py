"""`wallcade replay`."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated

from msgspec.structs import replace
from typer import Argument, Option

from wallcade.commands import options
from wallcade.data.folder import DataFolder
from wallcade.moderation.rulings import censor_for, read_rulings
from wallcade.replays import clips, replay_file
from wallcade.replays.gif import Gif
from wallcade.replays.replay_file import Replay
from wallcade.runner import catalog, loading
from wallcade.settings import sources
from wallcade.settings.live import LiveSettings
from wallcade_shared.frames import Frame
from wallcade_shared.mistakes import Mistake


def replay(
    which: Annotated[
        str | None, Argument(metavar="NUMBER|last|FILE", help="Leave it out to list them.")
    ] = None,
    gif: options.GifFile = None,
    rerun: Annotated[
        bool, Option("--rerun", help="Run the round again through the game's code.")
    ] = False,
    games: options.Games = None,
    host: options.Host = None,
    port: options.Port = None,
    data_dir: options.DataDir = None,
    config: options.Config = None,
) -> None:
    """List recorded rounds, play one to the displays, or write it as a GIF."""
    given = sources.read(config, games=games, host=host, port=port, data_dir=data_dir)
    chosen = given.settings
    recorded = replay_file.listing(chosen.data_dir)
    if which is None:
        if gif or rerun:
            raise Mistake("say which replay, as in: wallcade replay last")
        _list(recorded, chosen.data_dir)
        return
    film = Replay(_find(which, recorded))
    data = DataFolder(chosen.data_dir)
    banned_words = LiveSettings(given, data).current.banned_words
    ticks = clips.censored(film, replace(censor_for(read_rulings(data)), banned_words=banned_words))
    if rerun:
        known = {s.name: s for s in catalog.chosen(chosen)} | catalog.known(chosen)
        _watch(film, film.rerun(loading.game_class(catalog.find(film.header.game, known))), gif)
        print("The round ran to the end of the recording with no fault.")
    elif gif:
        _watch(film, (frame for _, frame in ticks), gif)
    else:
        from wallcade.replays.server import serve_replay

        asyncio.run(
            serve_replay(
                film,
                ticks,
                chosen,
                lambda url: print(f"Playing once a display connects to {url}/", flush=True),
            )
        )


def _list(recorded: dict[int, Path], data_dir: Path) -> None:
    if not recorded:
        print(f"There are no replays in {replay_file.folder(data_dir)} yet.")
    for number, path in recorded.items():
        try:
            header = Replay(path).header
        except Mistake as mistake:
            print(f"{number:6}  {mistake}")
        else:
            started = datetime.fromtimestamp(header.started)
            print(f"{number:6}  {started:%Y-%m-%d %H:%M}  {header.game:12}  {path}")


def _find(which: str, recorded: dict[int, Path]) -> Path:
    if which != "last" and not which.isdecimal():
        return Path(which)
    number = max(recorded, default=0) if which == "last" else int(which)
    if number not in recorded:
        raise Mistake(
            f"there is no replay {which}. `wallcade replay` lists them; check --data-dir."
        )
    return recorded[number]


def _watch(film: Replay, frames: Iterator[Frame], path: Path | None) -> None:
    gif = Gif(path, film.wall, film.dt) if path else None
    try:
        for frame in frames:
            if gif:
                gif.add(frame)
    except Exception:
        if gif:
            with suppress(Mistake):
                gif.save()  # what led up to the game's fault
        raise
    if gif:
        gif.save()
