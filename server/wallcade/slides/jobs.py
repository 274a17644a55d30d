"""The slow work on slides, for which the server runs this module as a side process."""

import io
from pathlib import Path
from typing import assert_never

import msgspec
from msgspec import Struct
from PIL import Image

from wallcade.arcade.flashes import FlashLimiter
from wallcade.arcade.screens import slide as slides
from wallcade.arcade.screens.clock import LocalTime
from wallcade.arcade.screens.slide import Fit, Slide
from wallcade.data.files import cause_of
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import Phrasebook
from wallcade.media import side_process
from wallcade.slides import slide_frames
from wallcade.slides.slide_frames import KEPT_PIXELS, SlideFrames
from wallcade_shared import frames
from wallcade_shared.mistakes import Mistake

PREVIEW_FRAME_MS = 50
PREVIEW_S = 12.0


class ReadPicture(Struct, tag=True):
    """Returns the attached file as `SlideFrames`."""


class ReadLogo(Struct, tag=True):
    """Returns the attached file as a small PNG."""


class FitPicture(Struct, tag=True):
    """Returns stored `SlideFrames`, fitted to a wall of this size."""

    path: str
    size: tuple[int, int]
    fit: Fit


class Preview(Struct, tag=True):
    """Returns an animated PNG of the slide's first seconds, with its flashes limited."""

    slide: Slide
    wall: Wall
    picture: SlideFrames | None
    now: LocalTime | None
    language: str


Job = ReadPicture | ReadLogo | FitPicture | Preview


def do(job: Job) -> bytes:
    match job:
        case ReadPicture():
            return msgspec.msgpack.encode(slide_frames.read(side_process.attachment()))
        case ReadLogo():
            return slide_frames.read_logo(side_process.attachment())
        case FitPicture():
            return msgspec.msgpack.encode(_fit(job))
        case Preview():
            return _preview(job)
        case _:
            assert_never(job)


def _fit(job: FitPicture) -> SlideFrames:
    try:
        picture = msgspec.msgpack.decode(Path(job.path).read_bytes(), type=SlideFrames)
        if len(picture.frames) != len(picture.ends_ms) or min(picture.ends_ms) <= 0:
            raise ValueError("its frames do not match their times")
        return slide_frames.fitted(picture, job.size, job.fit)
    except (OSError, ValueError) as error:
        raise Mistake(f"its file cannot be read ({cause_of(error)}). Add it again.") from error


def _preview(job: Preview) -> bytes:
    slide, wall, picture, words = job.slide, job.wall, job.picture, Phrasebook(job.language)
    size, dt = (wall.width, wall.height), PREVIEW_FRAME_MS / 1000
    seconds = picture.ends_ms[-1] / 1000 if picture else slides.least_s(slide, wall) or PREVIEW_S
    if picture and len(picture.frames) > 1:  # whole loops, as the restart may flash
        seconds *= max(PREVIEW_S // 3 // seconds, 1)
    count = min(round(min(seconds, PREVIEW_S) / dt), KEPT_PIXELS // (wall.width * wall.height))
    limiter, images = FlashLimiter(*size, dt), []
    for at in (index * dt for index in range(max(count, 1))):
        frame = (
            frames.decode(picture.frame_at(at), *size)
            if picture
            else slides.draw(slide, wall, at, job.now, words)
        )
        images.append(Image.fromarray(limiter.limit(frame).copy()))
    first, *others = images
    file = io.BytesIO()
    first.save(file, "PNG", save_all=True, append_images=others, duration=PREVIEW_FRAME_MS)
    return file.getvalue()


if __name__ == "__main__":
    side_process.serve(Job, do)
