"""The target of a running server, which its owner can change from the browser."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec

from wallcade.camera import jobs
from wallcade.camera.target import Corners, Photo, Target, aim, doubts
from wallcade.data.folder import DataFolder
from wallcade.media import side_process
from wallcade.settings.live import LiveSettings
from wallcade.settings.model import Settings
from wallcade_shared.mistakes import Mistake

FILE_NAME = "camera.msgpack"

log = logging.getLogger(__name__)


async def decode_photo(source: Path | bytes) -> Photo:
    """In a side process. Raises Mistake."""
    path, attached = (source, b"") if isinstance(source, Path) else (None, source)
    try:
        made = await side_process.run_on_picture(jobs, path and str(path), "this photo", attached)
    except Mistake as bad:
        raise Mistake(bad.reason, field="ar.target", code=bad.code, path=path) from None
    return msgspec.msgpack.decode(made, type=Photo)


def _configured(path: Path) -> Photo:
    """The start waits for it. It needs a loop of its own, as this thread may have one running."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, decode_photo(path)).result()


class LiveTarget:
    """Owns the wall's photo, the config's or else an uploaded one, and follows `ar.corners`."""

    def __init__(self, settings: LiveSettings, data: DataFolder) -> None:
        self.on_change: Callable[[], None] = lambda: None
        # Corners are pixels of one photo, so a file that fixes them fixes that too.
        self.locked = settings.locked.get("ar.target") or settings.locked.get("ar.corners")
        self._settings = settings
        self._data = data
        section = settings.current.ar
        self.photo = _configured(section.target) if section.target else self._uploaded()
        self._corners = section.corners
        try:
            self.current = self._aim(section.corners)
        except Mistake as bad:
            if "ar.corners" in settings.locked:
                raise
            log.warning("The camera view's corners were another photo's (%s). Set them again.", bad)
            self.current = self._aim(None)
        else:
            for doubt in doubts(self.photo, section.corners) if self.photo else ():
                log.warning("%s", doubt)
        settings.checks["ar"] = lambda changed: self._aim(changed.ar.corners)
        settings.followers.append(self._follow)

    def check_unlocked(self) -> None:
        if self.locked:
            raise Mistake(self.locked, field="ar.target", code="locked")

    def change_photo(self, photo: Photo | None) -> None:
        """The old photo's corners go with it."""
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
