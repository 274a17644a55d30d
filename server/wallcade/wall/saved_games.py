"""Keeps what games save over a restart, a JSON file for each."""

from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import quote, unquote

from wallcade.data.files import give_up_on
from wallcade.data.folder import DataFolder
from wallcade.kit import saved as saving


class SavedGames:
    """Owns the folder `saved`, and a copy of what it holds, from which each arcade starts."""

    def __init__(self, data: DataFolder) -> None:
        self.by_game: dict[str, bytes] = {}  # only those that have something saved
        self._data = data
        folder = data.path / "saved"
        with suppress(OSError):
            if folder.exists() and not folder.is_dir():
                give_up_on(folder, "it is not a folder", "Games start with nothing saved.")
            for path in sorted(folder.glob("*.json")):
                if "." in path.stem:  # it was damaged, and has been set aside
                    continue
                outcome = "The game starts with nothing saved."
                if saved := data.read(f"saved/{path.name}", _parse, outcome):
                    self.by_game[unquote(path.stem, errors="surrogateescape")] = saved

    def update(self, changes: Mapping[str, bytes]) -> None:
        """No bytes mean that the game has nothing saved. Does not wait for the disk."""
        for game, data in changes.items():
            if data != self.by_game.pop(game, b""):
                stem = quote(game, safe="", errors="surrogateescape").replace(".", "%2E")
                self._data.save(f"saved/{stem}.json", data or b"{}", f"what {game} saved")
            if data:
                self.by_game[game] = data


def _parse(content: bytes) -> bytes:
    return saving.dump(saving.load(content.decode("utf-8-sig").encode()))
