"""What `wallcade replay` does: lists replays, writes one as a GIF, reruns it, or plays it."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from wallcade.replays import clips, replay_file
from wallcade.replays.gif import Gif
from wallcade.replays.replay_file import Replay
from wallcade.runner import catalog, loading
from wallcade.settings.model import Settings
from wallcade.wall.censor import Censor
from wallcade_shared.frames import Frame
from wallcade_shared.mistakes import Mistake


def print_list(data_dir: Path) -> None:
    recorded = replay_file.listing(data_dir)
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


def find(which: str, data_dir: Path) -> Replay:
    """Open a replay. `which` is its number, the word `last`, or a file's path."""
    if which != "last" and not which.isdecimal():
        return Replay(Path(which))
    recorded = replay_file.listing(data_dir)
    number = max(recorded, default=0) if which == "last" else int(which)
    if number not in recorded:
        raise Mistake(
            f"there is no replay {which}. `wallcade replay` lists them; check --data-dir."
        )
    return Replay(recorded[number])


def write_gif(replay: Replay, censor: Censor, path: Path) -> None:
    gif = Gif(path, replay.wall, replay.dt)
    for _, frame in clips.censored(replay, censor):
        gif.add(frame)
    gif.save()


def rerun(replay: Replay, settings: Settings, censor: Censor, gif_path: Path | None) -> None:
    """Run a replay through its game. For a GIF, the game gets only names that may be shown."""
    known = {source.name: source for source in catalog.chosen(settings)} | catalog.known(settings)
    game = loading.game_class(catalog.find(replay.header.game, known))
    if gif_path:
        frames = replay.rerun(game, clips.with_censored_calls(replay, censor))
        _write_up_to_a_fault(frames, Gif(gif_path, replay.wall, replay.dt))
    else:
        for _ in replay.rerun(game):
            pass
    print("The round ran to the end of the recording with no fault.")


def play(replay: Replay, settings: Settings, censor: Censor) -> None:
    from wallcade.replays.server import serve_replay  # aiohttp is slow to import

    def announce(url: str) -> None:
        print(f"Playing once a display connects to {url}/", flush=True)
        for key in ("blackout", "released"):
            if getattr(settings, key):
                print(f"The setting `{key}` is on, so the LEDs will not show it.", flush=True)

    asyncio.run(serve_replay(replay, clips.censored(replay, censor), settings, announce))


def _write_up_to_a_fault(frames: Iterator[Frame], gif: Gif) -> None:
    try:
        for frame in frames:
            gif.add(frame)
    except Exception:
        with suppress(Mistake):
            gif.save()
        raise
    gif.save()
