"""The camera view's target on a running server, which the owner can change from the browser."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec

from wallcade.camera import jobs
from wallcade.camera.target import Corners, Photo, Target, aim, target_warnings
from wallcade.data.folder import DataFolder
from wallcade.media import side_process
from wallcade.settings.live import LiveSettings
from wallcade.settings.model import Settings
from wallcade_shared.mistakes import Mistake

FILE_NAME = "camera.msgpack"

log = logging.getLogger(__name__)


async def decode_photo(source: Path | bytes) -> Photo:
    """Decode a photo in a side process. Raises Mistake."""
    path, attached = (source, b"") if isinstance(source, Path) else (None, source)
    try:
        made = await side_process.run_on_picture(jobs, path and str(path), "this photo", attached)
    except Mistake as mistake:
        raise Mistake(mistake.reason, field="ar.target", code=mistake.code, path=path) from None
    return msgspec.msgpack.decode(made, type=Photo)


def _configured(path: Path) -> Photo:
    """Decode the config's photo at start-up, in a new thread since this one may run a loop."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, decode_photo(path)).result()


class LiveTarget:
    """Holds the wall's photo, from the config or else an upload, and follows `ar.corners`."""

    def __init__(self, settings: LiveSettings, data: DataFolder) -> None:
        self.on_change: Callable[[], None] = lambda: None
        # Corners are pixels of one particular photo, so a config that fixes them also locks the
        # photo.
        self.locked = settings.locked.get("ar.target") or settings.locked.get("ar.corners")
        self._settings = settings
        self._data = data
        section = settings.current.ar
        self.photo = _configured(section.target) if section.target else self._uploaded()
        self._corners = section.corners
        try:
            self.current = self._aim(section.corners)
        except Mistake as mistake:
            if "ar.corners" in settings.locked:
                raise
            log.warning(
                "The camera view's corners were another photo's (%s). Set them again.", mistake
            )
            self.current = self._aim(None)
        else:
            for warning in target_warnings(self.photo, section.corners) if self.photo else ():
                log.warning("%s", warning)
        settings.checks["ar"] = lambda changed: self._aim(changed.ar.corners)
        settings.followers.append(self._follow)

    def check_unlocked(self) -> None:
        if self.locked:
            raise Mistake(self.locked, field="ar.target", code="locked")

    def change_photo(self, photo: Photo | None) -> None:
        """Replace or remove the photo, and clear the corners, which belonged to the old one."""
        self.check_unlocked()
        self._data.save(FILE_NAME, msgspec.msgpack.encode(photo), "the camera view's photo")
        self.photo, self._corners = photo, None
        self.current = self._aim(None)
        self._settings.change({"ar": {"corners": None}})
        self.on_change()

    def _follow(self, settings: Settings) -> None:
        if settings.ar.corners != self._corners:
            self._corners = settings.ar.corners
            self.current = self._aim(self._corners)
            self.on_change()

    def _aim(self, corners: Corners | None) -> Target | None:
        if corners and not self.photo:
            raise Mistake(
                'these lie in a photo, so add target = "photo.jpg" too.',
                field="ar.corners",
                on_page="these lie in a photo, so give the photo first.",
            )
        return aim(self.photo, corners) if self.photo else None

    def _uploaded(self) -> Photo | None:
        return self._data.read(
            FILE_NAME,
            lambda content: msgspec.msgpack.decode(content, type=Photo | None),
            "The camera view has no photo until it is set up again.",
        )
