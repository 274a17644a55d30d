"""The bodies of the routes for slides and the logo."""

from typing import Annotated

from msgspec import Meta, Struct

from wallcade.arcade.screens.backgrounds import Background
from wallcade.arcade.screens.slide import (  # noqa: F401 (the pages are given these)
    LEAST_S,
    MOST_S,
    USUAL_S,
    Fit,
    Ink,
    Seconds,
    Slide,
    Words,
)
from wallcade.kit.colors import GOLD
from wallcade.media.photos import MAX_BYTES  # noqa: F401
from wallcade.settings.model import MAX_MESSAGE_CHARS  # noqa: F401

MAX_SLIDES = 30


class NewSlide(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Give exactly one of `text`, `background` and `clock`."""

    text: Words = ""
    color: Ink = GOLD
    background: Background | None = None
    clock: bool = False
    twelve_hour: bool = False
    seconds: Seconds = USUAL_S


class NewPicture(Struct, omit_defaults=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(max_length=1000)] = ""
    fit: Fit = "whole"
    seconds: Seconds | None = None  # by default, long enough for a GIF to play through


class SlideChange(Struct, omit_defaults=True, forbid_unknown_fields=True):
    place: Annotated[int, Meta(ge=0)] | None = None  # from 0
    seconds: Seconds | None = None
    text: Words | None = None
    color: Ink | None = None
    fit: Fit | None = None
    twelve_hour: bool | None = None


class ListedSlide(Struct):
    slide: Slide
    problem: str  # why it is not shown, or not shown as it was written


class SlideList(Struct):
    slides: list[ListedSlide]  # in order
    width: int  # of the wall, and of each preview
    height: int
    logo: str  # the logo's digest, as in `Show`


class SlidesState(Struct):
    slide_list: SlideList
