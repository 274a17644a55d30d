"""`serve --reload`: watches each game's code, pictures and sounds, and says when one is saved."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from pathlib import Path

from wallcade.runner import catalog
from wallcade.runner.catalog import Source
from wallcade.runner.messages import GameFiles
from wallcade.settings.model import Settings
from wallcade_shared.mistakes import Mistake

POLL_S = 0.25

Stamps = dict[str, tuple[int, int] | None]  # by path; None for a file that is not there


class Reloader:
    """Owns the size and time of each game's files, as they were when it was last loaded."""

    def __init__(self, settings: Settings, reload: Callable[[Source], Awaitable[None]]) -> None:
        self._settings = settings
        self._reload = reload
        self._sources = {source.name: source for source in catalog.chosen(settings)}
        self._loaded: dict[str, Stamps] = {name: {} for name in self._sources}

    def watch(self, used: GameFiles) -> None:
        """A file that a game has only now asked for has not changed."""
        known = self._loaded.get(used.game, {})
        self._loaded[used.game] = known | _stamps(set(used.files) - known.keys())

    async def run(self) -> None:
        last: dict[str, Stamps] = {}
        while True:
            await asyncio.sleep(POLL_S)
            self._find_new_games()
            before = self._loaded.copy()
            now = await asyncio.to_thread(_scan, before)
            for name, stamps in now.items():
                # Some editors save in two steps, so a file must have stood still for a moment.
                if stamps != before[name] and stamps == last.get(name) and any(stamps.values()):
                    self._loaded[name] = self._loaded[name] | stamps
                    await self._reload(self._sources[name])
            last = now

    def _find_new_games(self) -> None:
        settings = self._settings
        if settings.games and not settings.game and not settings.playlist:
            with suppress(Mistake):
                for name, source in catalog.in_folder(settings.games).items():
                    if source != self._sources.get(name):
                        self._sources[name], self._loaded[name] = source, {source.origin: None}


def _scan(games: dict[str, Stamps]) -> dict[str, Stamps]:
    return {name: _stamps(files) for name, files in games.items()}


def _stamps(files: Iterable[str]) -> Stamps:
    stamps: Stamps = dict.fromkeys(files)
    for file in stamps:
        with suppress(OSError):
            stat = Path(file).stat()
            stamps[file] = (stat.st_mtime_ns, stat.st_size)
    return stamps
