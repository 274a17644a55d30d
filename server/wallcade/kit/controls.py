"""The kinds of control that a game can ask for, and the values that each takes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from math import floor
from typing import Any, ClassVar

from wallcade.kit.plain import plain, plain_color
from wallcade.languages import typed_text
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import MAX_TEXT_CHARS, Color, ControlInfo, Option, Value

MIN_OPTIONS, MAX_OPTIONS = 2, 16


class BadInput(ValueError):
    """An input that does not fit the player's controls."""


@dataclass(frozen=True)
class Button:
    """Down or up."""

    label: str
    _: KW_ONLY
    color: Color | None = None
    kind: ClassVar[str] = "button"
    rest: ClassVar[Value] = False

    def fit(self, value: object) -> bool:
        if not isinstance(value, bool):
            raise BadInput("a button's value must be true or false")
        return value


@dataclass(frozen=True)
class Dial:
    """A position from 0 to 1. One that `wraps` is a direction: 0 is up, and 0.25 is right.

    With `tilt`, tilting the phone turns it too, where the browser allows that. With `newest_only`,
    a position may be left out if a newer one arrives in the same tick.
    """

    label: str
    _: KW_ONLY
    wraps: bool = False
    tilt: bool = False
    newest_only: bool = False
    kind: ClassVar[str] = "dial"
    rest: ClassVar[Value] = 0.5

    def fit(self, value: object) -> float:
        if type(value) is float and 0 <= value <= 1:
            return value
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise BadInput("a dial's value must be a number from 0 to 1")
        return min(max(float(value), 0.0), 1.0)


@dataclass(frozen=True)
class Stick:
    """A direction (x, y), each from -1 to 1, with y down. `newest_only` is as for a `Dial`."""

    label: str
    _: KW_ONLY
    newest_only: bool = False
    kind: ClassVar[str] = "stick"
    rest: ClassVar[Value] = (0.0, 0.0)

    def fit(self, value: object) -> tuple[float, float]:
        if isinstance(value, tuple | list):
            with suppress(TypeError, ValueError):
                x, y = (min(max(float(part), -1.0), 1.0) for part in value)
                return x, y
        raise BadInput("a stick's value must be [x, y], each from -1 to 1")


@dataclass(frozen=True)
class Choice:
    """One of a few words or colours. Its value is an index of `options`."""

    label: str
    options: Sequence[str | Color]
    kind: ClassVar[str] = "choice"
    rest: ClassVar[None] = None

    def __post_init__(self) -> None:
        options = () if isinstance(self.options, str) else tuple(self.options)
        fit = all(isinstance(option, str) or _color(option) for option in options)
        if not (fit and MIN_OPTIONS <= len(options) <= MAX_OPTIONS):
            raise ValueError(
                f"A Choice needs a list of {MIN_OPTIONS} to {MAX_OPTIONS} words or colours, like "
                f'["Rock", "Paper"] or [(255, 0, 0), (0, 0, 255)], not {self.options!r:.80}.'
            )
        object.__setattr__(self, "options", tuple(_color(o) or o for o in options))

    def fit(self, value: object) -> int:
        if isinstance(value, bool) or not isinstance(value, int | float) or value % 1:
            raise BadInput("a choice's value must be the index of an option")
        return min(max(int(value), 0), len(self.options) - 1)


@dataclass(frozen=True)
class Point:
    """A touch on the wall's picture. Its value is a pixel, (x, y)."""

    label: str
    kind: ClassVar[str] = "point"
    rest: ClassVar[None] = None

    def fit(self, value: object) -> tuple[int, int]:
        return _pixel(value, "a point's value must be [x, y], in the wall's pixels")


@dataclass(frozen=True)
class Pen:
    """A finger drawn across the wall's picture. Its value is a pixel, and None once it lifts."""

    label: str
    kind: ClassVar[str] = "pen"
    rest: ClassVar[None] = None

    def fit(self, value: object) -> tuple[int, int] | None:
        if value is None:
            return None
        return _pixel(value, "a pen's value must be [x, y] in the wall's pixels, or nil to lift it")


@dataclass(frozen=True)
class Text:
    """A line typed on the phone's keyboard. Its value is the line, once it is sent."""

    label: str
    max_length: int = 40
    kind: ClassVar[str] = "text"
    rest: ClassVar[None] = None

    def __post_init__(self) -> None:
        if type(self.max_length) is not int or not 1 <= self.max_length <= MAX_TEXT_CHARS:
            raise ValueError(
                f"A Text's `max_length` must be a whole number from 1 to {MAX_TEXT_CHARS}, "
                f"not {self.max_length!r:.80}."
            )

    def fit(self, value: object) -> str:
        if not isinstance(value, str):
            raise BadInput("a text's value must be a string")
        try:
            line = typed_text.clean(value, self.max_length)
        except Mistake:
            raise BadInput(f"type at most {self.max_length} characters") from None
        if not line:
            raise BadInput("type something first")
        return line


Control = Button | Dial | Stick | Choice | Point | Pen | Text
Controls = Mapping[str, Control]
Moves = Mapping[str, Value | None]  # where a bot puts its controls, by name


def describe(controls: Controls) -> tuple[ControlInfo, ...]:
    """Controls as the protocol lists them."""
    for name, control in controls.items():
        if not isinstance(name, str) or not isinstance(control, Control):
            example = '{"jump": Button("Jump")}'
            raise TypeError(
                f"Controls must map names to controls, like {example}, "
                f"not {{{name!r}: {control!r}}}."
            )
        if isinstance(control, Button) and control.color is not None and not _color(control.color):
            raise TypeError(
                f"A button's colour must be (r, g, b), like (255, 0, 0), not {control.color!r}."
            )
    return tuple(
        ControlInfo(
            plain(name),
            plain(control.kind),
            plain(control.label),
            isinstance(control, Dial) and bool(control.wraps),
            _color(control.color) if isinstance(control, Button) else None,
            tuple(map(_option, control.options)) if isinstance(control, Choice) else (),
            isinstance(control, Dial) and bool(control.tilt),
            control.max_length if isinstance(control, Text) else 0,
            isinstance(control, Dial | Stick) and bool(control.newest_only),
        )
        for name, control in controls.items()
    )


def _pixel(value: object, refusal: str) -> tuple[int, int]:
    if isinstance(value, tuple | list):
        with suppress(TypeError, ValueError, OverflowError):
            x, y = map(floor, value)
            return x, y
    raise BadInput(refusal)


def _option(option: str | Color) -> Option:
    return Option(plain(option)) if isinstance(option, str) else Option("", option)


def _color(value: Any) -> Color | None:
    """The value as a colour, if it is one."""
    with suppress(TypeError, ValueError):
        return None if isinstance(value, str) else plain_color(value)
    return None
