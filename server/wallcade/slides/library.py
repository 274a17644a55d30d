"""Keeps the owner's slides and logo, and has each picture fitted to the wall."""

import asyncio
import hashlib
import logging
import secrets
from collections.abc import Sequence
from contextlib import suppress
from math import ceil

import msgspec
from msgspec.structs import asdict, replace

from wallcade.arcade import events
from wallcade.arcade.screens import wall_text
from wallcade.arcade.screens.clock import LocalTime
from wallcade.arcade.screens.slide import MOST_S, USUAL_S, Slide
from wallcade.kit.wall import Wall
from wallcade.media import side_process
from wallcade.settings.model import MAX_MESSAGE_CHARS
from wallcade.slides import jobs, slide_frames
from wallcade.slides.jobs import FitPicture, Preview, ReadLogo, ReadPicture
from wallcade.slides.messages import (
    MAX_SLIDES,
    ListedSlide,
    NewPicture,
    NewSlide,
    SlideChange,
    SlideList,
)
from wallcade.slides.slide_frames import SlideFrames
from wallcade.wall.live_wall import LiveWall
from wallcade_shared.mistakes import Mistake

LIST_FILE, LOGO_FILE = "slides/slides.json", "slides/logo.png"
PNG_SIGNATURE = b"\x89PNG"

log = logging.getLogger(__name__)


class SlideLibrary:
    """Manages the folder `slides`, and keeps each picture fitted to the wall's current size.

    `run` fits the pictures. The arcade is told of a picture only after it has been fitted.
    """

    def __init__(self, wall: LiveWall) -> None:
        # The slide and the time within it that the arcade's last step asked for.
        self.wanted: tuple[str, float] | None = None
        self._data = data = wall.data
        self._queue = wall.queue
        self._clock = wall.clock
        self._settings = wall.settings
        self._time_told: events.TimeOfDay | None = None
        self._added_to_show = wall.added_to_show
        self._wall = wall.settings.current.shape()
        stored = data.read_json(LIST_FILE, list[Slide], "There are no slides.") or []
        self._slides = list({slide.id: slide for slide in stored}.values())
        # By id, the job that fitted each picture, with its frames or the reason why it failed.
        self._fitted: dict[str, tuple[FitPicture, SlideFrames | str]] = {}
        self._previews: dict[str, tuple[object, bytes]] = {}
        self._changed = asyncio.Event()
        self._working = asyncio.Lock()  # so that changes take effect in the order asked
        self._set_logo(data.read(LOGO_FILE, _check_logo, "No logo is shown."))
        wall.settings.followers.append(lambda changed: self._follow(changed.shape()))

    async def run(self) -> None:
        while True:
            self._changed.clear()
            for slide in list(self._slides):
                with suppress(Mistake):
                    await self._fit(slide.id)
            await self._changed.wait()

    def tell_arcade(self) -> None:
        ready = (
            slide
            for slide in self._slides
            if slide.kind != "picture" or isinstance(self._frames_of(slide), SlideFrames)
        )
        self._queue.post(events.Slides(tuple(ready)))
        self._time_told = None

    def time_of_day(self) -> list[events.Event]:
        """Return an event with the time once a second, if any slide is a clock."""
        if all(slide.kind != "clock" for slide in self._slides):
            return []
        told, self._time_told = self._time_told, events.TimeOfDay(self._now())
        return [] if self._time_told == told else [self._time_told]

    def pictures(self) -> list[events.Event]:
        """Return an event with the `wanted` frame, if there is one."""
        slide_id, seconds = self.wanted or ("", 0.0)
        _, picture = self._fitted.get(slide_id, (None, None))
        if isinstance(picture, SlideFrames):
            return [events.SlidePicture(slide_id, picture.size, picture.frame_at(seconds))]
        return []

    def listing(self) -> SlideList:
        listed = [ListedSlide(slide, self._problem(slide)) for slide in self._slides]
        return SlideList(listed, self._wall.width, self._wall.height, self.logo_digest)

    def add(self, new: NewSlide) -> None:
        self._check_room()
        if bool(new.text.strip()) + bool(new.background) + new.clock != 1:
            raise Mistake("give some words, or else a background or a clock.", field="text")
        slide = Slide(secrets.token_hex(4), "text", new.seconds, new.text.strip(), new.color)
        if new.background:
            slide = replace(slide, kind="background", background=new.background)
        elif new.clock:
            slide = replace(slide, kind="clock", twelve_hour=new.twelve_hour)
        self._store([*self._slides, slide])

    async def add_picture(self, new: NewPicture, content: bytes) -> None:
        slide_id = secrets.token_hex(4)
        async with self._working:
            self._check_room()
            stored = await side_process.run_on_picture(jobs, ReadPicture(), "this slide", content)
            await self._store_picture(slide_id, stored)
        plays_s = ceil(slide_frames.playing_ms(stored) / 1000)
        seconds = new.seconds or min(max(plays_s, USUAL_S), MOST_S)
        slide = Slide(slide_id, "picture", seconds, new.name[:MAX_MESSAGE_CHARS], fit=new.fit)
        self._store([*self._slides, slide])
        await self._fit(slide_id)

    def change(self, slide_id: str, change: SlideChange) -> None:
        slide, slides = self._find(slide_id), list(self._slides)
        given = {key: value for key, value in asdict(change).items() if value is not None}
        place = given.pop("place", slides.index(slide))
        if slide.kind == "text" and not given.get("text", slide.text).strip():
            raise Mistake("give some words.", field="text")
        slides.remove(slide)
        slides.insert(min(place, len(slides)), replace(slide, **given))
        self._store(slides)

    async def remove(self, slide_id: str) -> None:
        slide = self._find(slide_id)
        self._store([other for other in self._slides if other is not slide])
        self._fitted.pop(slide_id, None)
        self._previews.pop(slide_id, None)
        self._data.save(_file_of(slide_id), None, "a slide")

    async def preview(self, slide_id: str) -> bytes:
        await self._fit(slide_id)
        slide, wall = self._find(slide_id), self._wall
        if isinstance(picture := self._frames_of(slide), str):
            raise Mistake(picture)
        now = self._now() if slide.kind == "clock" else None
        language = self._settings.current.language
        look = replace(slide, seconds=USUAL_S), wall, now and now._replace(second=0), language
        if (made := self._previews.get(slide_id)) is None or made[0] != look:
            async with self._working:
                job = Preview(slide, wall, picture, now, language)
                made = look, await side_process.run_on_picture(jobs, job, "this preview")
            self._previews[self._find(slide_id).id] = made
        return made[1]

    async def change_logo(self, content: bytes | None) -> None:
        async with self._working:
            if content is not None:
                content = await side_process.run_on_picture(jobs, ReadLogo(), "this logo", content)
            self._data.save(LOGO_FILE, content, "the logo")
            self._set_logo(content)

    async def _store_picture(self, slide_id: str, content: bytes) -> None:
        """Write a picture now, or raise Mistake.

        It cannot wait in memory, because the side process fits it from its file.
        """
        file = _file_of(slide_id)
        try:
            async with self._data.confirming():
                self._data.save(file, content, "a slide")
            self._check_room()  # others may have been added meanwhile
        except Mistake as mistake:
            self._data.save(file, None, "a slide")
            if mistake.code == "not_stored":
                cause = next((each.cause for each in self._data.troubles()), "it does not answer")
                reason = f"the disk has not taken this picture ({cause}). Add it again later."
                raise Mistake(reason, code="not_stored") from None
            raise

    def _now(self) -> LocalTime | None:
        if not self._clock.is_set:
            return None
        now = self._clock.now()
        return LocalTime(now.day, now.weekday(), now.hour, now.minute, now.second)

    def _set_logo(self, content: bytes | None) -> None:
        self.logo = content or b""
        self.logo_digest = hashlib.sha256(content).hexdigest()[:16] if content else ""
        self._added_to_show["logo"] = self.logo_digest

    def _follow(self, wall: Wall) -> None:
        if wall != self._wall:
            self._wall = wall
            self._changed.set()
            self.tell_arcade()

    def _store(self, slides: Sequence[Slide]) -> None:
        self._data.save_json(LIST_FILE, slides, "the slides")
        self._slides = list(slides)
        self._changed.set()
        self.tell_arcade()

    async def _fit(self, slide_id: str) -> None:
        """Fit a picture to the wall, and do so again if the wall's size changes meanwhile."""
        while (slide := self._find(slide_id)).kind == "picture" and self._frames_of(slide) is None:
            async with self._working:
                if slide not in self._slides or self._frames_of(slide) is not None:
                    continue
                job = self._fitting(slide)
                try:
                    content = await side_process.run_on_picture(jobs, job, "this slide")
                    picture: SlideFrames | str = msgspec.msgpack.decode(content, type=SlideFrames)
                except Mistake as mistake:
                    picture = str(mistake)
                    log.warning("The slide %r is left out: %s", slide.text, picture)
            self._fitted[self._find(slide_id).id] = job, picture
            self.tell_arcade()

    def _fitting(self, slide: Slide) -> FitPicture:
        size = self._wall.width, self._wall.height
        return FitPicture(str(self._data.path / _file_of(slide.id)), size, slide.fit)

    def _frames_of(self, slide: Slide) -> SlideFrames | str | None:
        """Return a fitted picture, or the reason why fitting failed, or None if not yet tried."""
        job, picture = self._fitted.get(slide.id, (None, None))
        return picture if job == self._fitting(slide) else None

    def _problem(self, slide: Slide) -> str:
        if isinstance(reason := self._frames_of(slide), str):
            return f"Left out: {reason}"
        missing = wall_text.unwritable(self._wall, slide.text) if slide.kind == "text" else ""
        return f"This wall cannot write {missing}" if missing else ""

    def _find(self, slide_id: str) -> Slide:
        for slide in self._slides:
            if slide.id == slide_id:
                return slide
        raise Mistake("there is no such slide. It may have been removed.", code="not_found")

    def _check_room(self) -> None:
        if len(self._slides) >= MAX_SLIDES:
            raise Mistake(
                f"a wall can hold only {MAX_SLIDES} slides. Remove one first.", code="not_now"
            )


def _file_of(slide_id: str) -> str:
    return f"slides/{slide_id}.reel"


def _check_logo(content: bytes) -> bytes:
    if not content.startswith(PNG_SIGNATURE):
        raise ValueError("it is not a PNG")
    return content
