"""Watches the folders for games that come and go, and with `--reload`, each game's files."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from pathlib import Path

from wallcade.runner import catalog
from wallcade.runner.catalog import Source
from wallcade.runner.messages import GameFiles
from wallcade.settings.model import Settings
from wallcade_shared.mistakes import Mistake

POLL_S = 0.25
FOLDER_POLL_S = 1.0

Stamps = dict[str, tuple[int, int] | None]  # by path; None for a file that is not there

log = logging.getLogger(__name__)


async def follow_folders(settings: Settings, refresh: Callable[[], Awaitable[None]]) -> None:
    """Call `refresh` whenever the games in the folders have changed, once they are stable."""
    followed = last = None
    while True:
        with suppress(Mistake):  # the folder itself has gone, perhaps only for a moment
            found = await asyncio.to_thread(catalog.in_folders, settings)
            if found == last != followed:
                followed = found
                try:
                    await refresh()
                except Mistake as mistake:
                    log.warning("The wall keeps the games that it has: %s", mistake)
            last = found
        await asyncio.sleep(FOLDER_POLL_S)


class Reloader:
    """Owns the size and time of each game's code, pictures, sounds and tables, as last loaded."""

    def __init__(self, settings: Settings, reload: Callable[[Source], Awaitable[None]]) -> None:
        self._settings = settings
        self._reload = reload
        self._sources = {source.name: source for source in catalog.chosen(settings)}
        self._loaded: dict[str, Stamps] = {name: {} for name in self._sources}

    def watch(self, used: GameFiles) -> None:
        """A file that a game has only now asked for has not changed."""
        if used.game not in self._sources:  # it was installed or chosen after the start
            with suppress(Mistake):
                self._sources[used.game] = catalog.find(used.game, catalog.known(self._settings))
        if used.game in self._sources:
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
                # Some editors save in two steps, so a file must be unchanged for a moment.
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
