"""Finds how a display is wired, by lighting a few LEDs and asking the owner what they see.

`next_step` keeps no state: it goes through the quiz from the start with the answers so far. To go
back, leave out the last answer. The quiz finds any grid of equal panels that the keys of an
[[output]] can describe, but not `holes` or `skip`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import MAX_WALL_CELLS, MAX_WALL_SIDE

MAX_PANELS = 256
LEVEL = 64  # of 255; easy to see, and safe before the supply's limit is known
COLOR_LEDS = 4  # enough that LEDs with a fourth channel fall out of step, and show mixed colours

COLORS = ("red", "green", "blue")
DIRECTIONS = ("left", "right", "up", "down")
MIXED, UNLIT = "white or several colours", "nothing is lit"
DIFFERENT, NEITHER = "they differ", "neither"
YES, WRONG_COLORS, WRONG_SHAPE = "yes", "the colours are wrong", "the shape is wrong"

Answer = str | int
Channels = tuple[int, ...]


@dataclass(frozen=True)
class Question:
    """What to light, and what to ask. The answer is one of `choices`: all words or all numbers."""

    topic: str
    text: str
    choices: tuple[Answer, ...]
    # The first three channels of each lit LED, as they are sent, by its position on the wire. All
    # other LEDs are dark.
    lights: dict[int, Channels]
    rgbw: bool  # whether to send each LED a fourth channel, of 0


@dataclass(frozen=True)
class Contradiction:
    """The answers fit no wiring. Show `text`, and go on with only the first `keep` of them."""

    text: str
    keep: int


@dataclass(frozen=True)
class Wiring:
    """The end of the quiz: keys for an [[output]], which the owner has seen to be right."""

    keys: dict[str, Any]


def next_step(answers: Sequence[Answer]) -> Question | Contradiction | Wiring:
    """Return the step that follows these answers. Raises Mistake for an answer not offered."""
    quiz = _Quiz(answers)
    try:
        step: Question | Contradiction | Wiring = quiz.run()
    except _Pause as pause:
        step = pause.step
    if quiz.answered < len(answers):
        raise Mistake(f"the quiz had ended after {quiz.answered} answers.")
    return step


@dataclass(frozen=True)
class _Path:
    """The wire's way through a grid: of the LEDs in a panel, or of the panels in the wall."""

    width: int
    height: int
    vertical: bool = False
    zigzag: bool = False

    @property
    def run(self) -> int:
        """How many places the wire visits before it turns."""
        return self.height if self.vertical else self.width

    @property
    def pattern(self) -> str:
        patterns = ("columns", "serpentine-columns") if self.vertical else ("rows", "serpentine")
        return patterns[self.zigzag]

    def number(self, start: str, x: int, y: int) -> int:
        """How far along the wire a place is, if the wire starts in this corner."""
        x = self.width - 1 - x if "right" in start else x
        y = self.height - 1 - y if "bottom" in start else y
        line, along = (x, y) if self.vertical else (y, x)
        return line * self.run + (self.run - 1 - along if self.zigzag and line % 2 else along)


@dataclass(frozen=True)
class _Wall:
    panels: _Path
    first_panel: str  # a corner
    leds: _Path
    starts: list[str]  # a corner for each panel along the wire

    @property
    def size(self) -> tuple[int, int]:
        return self.panels.width * self.leds.width, self.panels.height * self.leds.height

    def led_at(self, x: int, y: int) -> int:
        width, height = self.leds.width, self.leds.height
        panel = self.panels.number(self.first_panel, x // width, y // height)
        return panel * width * height + self.leds.number(self.starts[panel], x % width, y % height)

    def keys(self) -> dict[str, Any]:
        width, height = self.size
        starts = _shortest_repeat(self.starts)
        keys: dict[str, Any] = {"width": width, "height": height, "wiring": self.leds.pattern}
        keys["start"] = starts if len(starts) > 1 else starts[0]
        if len(self.starts) > 1:
            keys["panel_size"] = [self.leds.width, self.leds.height]
            keys |= {"panel_wiring": self.panels.pattern, "panel_start": self.first_panel}
        return keys


class _Pause(Exception):
    """Leaves the quiz at the point where it needs the owner."""

    def __init__(self, step: Question | Contradiction) -> None:
        self.step = step


class _Quiz:
    """The questions in their order. Each takes the next answer, or pauses if there is none."""

    def __init__(self, answers: Sequence[Answer]) -> None:
        self._answers = answers
        self.answered = 0
        self._order: Sequence[str] = COLORS  # of the channels; a guess until it has been asked
        self._rgbw = False
        self._shape_from = 0  # the first answer that is not about colours
        self._panel = (1, 1)  # its width and height in LEDs

    def run(self) -> Wiring:
        self._find_colors()
        self._shape_from = self.answered
        across, down = self._count()
        first_panel = self._find_first_panel(across, down)
        panels = self._find_path("panel", across, down, first_panel, self.answered - 1)
        starts_from = self.answered
        starts = self._find_starts(panels)
        leds = self._find_path("LED", *self._panel, starts[0], starts_from)
        wall = _Wall(panels, first_panel, leds, starts)
        self._show_card(wall)
        order = "".join(color[0].upper() for color in self._order) + "W" * self._rgbw
        return Wiring({"color_order": order} | wall.keys())

    def _ask(self, topic: str, text: str, choices: Iterable[Answer], **lit: Iterable[int]) -> Any:
        """Return the answer to a question.

        `lit` gives, by colour, the LEDs to light while it is asked.
        """
        choices = tuple(choices)
        if self.answered == len(self._answers):
            lights = {
                led: tuple(LEVEL * (channel == color) for channel in self._order)
                for color, leds in lit.items()
                for led in leds
            }
            raise _Pause(Question(topic, text, choices, lights, self._rgbw))
        answer = self._answers[self.answered]
        self.answered += 1
        if type(answer) not in (str, int) or answer not in choices:
            raise Mistake(f"answer {self.answered} is not one of the choices for: {text}")
        return answer

    def _find_colors(self) -> None:
        choices, leds = (*COLORS, MIXED, UNLIT), range(COLOR_LEDS)
        first = self._ask("color", "What colour are the lit LEDs?", choices, red=leds)
        if first == MIXED:
            self._rgbw = True
            first = self._ask("color", "What colour are they now?", choices, red=leds)
        self._check_color(first, COLORS)
        others = [color for color in COLORS if color != first]
        second = self._ask("color", "And what colour now?", choices, green=leds)
        self._check_color(second, others)
        self._order = (first, second, *(color for color in others if color != second))

    def _check_color(self, answer: str, possible: Sequence[str]) -> None:
        if answer == UNLIT:
            text = "Check the power, and that the data wire goes to the LEDs' input end."
            raise _Pause(Contradiction(text, self.answered - 1))
        if answer not in possible:
            raise _Pause(Contradiction("Those colours fit no kind of LED. Look again.", 0))

    def _count(self) -> tuple[int, int]:
        """Learn the size of one panel, and return how many there are across and down."""
        text = "How many equal panels are on this wire? One strip, folded into rows, is 1."
        count = across = self._ask("panels", text, range(1, MAX_PANELS + 1))
        if count > 1:
            divisors = (n for n in range(1, count + 1) if count % n == 0)
            across = self._ask("across", "How many panels is the wall across?", divisors)
        down = count // across
        it = "one panel" if count > 1 else "it"
        widest = MAX_WALL_SIDE // across
        width = self._ask("width", f"How many LEDs wide is {it}?", range(1, widest + 1))
        highest = min(MAX_WALL_SIDE, MAX_WALL_CELLS // (width * across)) // down
        height = self._ask("height", f"How many LEDs high is {it}?", range(1, highest + 1))
        self._panel = (width, height)
        return across, down

    def _leds_of(self, thing: str, number: int) -> Sequence[int]:
        """Return the LEDs that point out an LED or a panel.

        A whole panel would draw too much current.
        """
        if thing == "LED":
            return [number]
        first = number * self._panel[0] * self._panel[1]
        return range(first, first + max(self._panel))

    def _find_first_panel(self, across: int, down: int) -> str:
        if not (choices := _corners(across, down)):
            return "top-left"
        text = "Where in the wall is the panel that has lit LEDs?"
        return _corner(self._ask("panel-corner", text, choices, red=self._leds_of("panel", 0)))

    def _find_path(self, thing: str, width: int, height: int, start: str, start_from: int) -> _Path:
        """Find how the wire runs from `start`. The answers from `start_from` gave that corner."""
        if 1 in (width, height):
            return _Path(width, height)
        topic = thing.lower()
        text = f"Which way is it from the red {thing} to the green one?"
        first, second = (self._leds_of(thing, number) for number in (0, 1))
        way = self._ask(f"{topic}-direction", text, DIRECTIONS, red=first, green=second)
        if {"up": "top", "down": "bottom"}.get(way, way) in start:
            text = f"From the {start} corner, the next {thing} cannot be {way}. Look again."
            raise _Pause(Contradiction(text, start_from))
        vertical = way in ("up", "down")
        ends, line = (("top", "bottom"), "column") if vertical else (("left", "right"), "row")
        whole = "the wall" if thing == "panel" else "its panel"
        text = f"At which end of a {line} of {whole} is the green {thing}?"
        turn = self._leds_of(thing, height if vertical else width)
        end = self._ask(f"{topic}-{line}-end", text, (*ends, NEITHER), green=turn)
        if end == NEITHER:
            text = f"The next {line} should start there, so one of the counts is out. Count again."
            raise _Pause(Contradiction(text, self._shape_from))
        return _Path(width, height, vertical, zigzag=end not in start)

    def _find_starts(self, panels: _Path) -> list[str]:
        """Each panel's first corner. Panels that are often mounted alike are asked together."""
        starts = ["top-left"] * (panels.width * panels.height)
        # Every second line of panels is often upside down, or else every second panel of a line.
        splits: list[Callable[[int], int]] = [
            lambda n: n // panels.run % 2,
            lambda n: n % panels.run % 2,
            lambda n: n,
        ]

        def settle(group: list[int]) -> None:
            asked_at = self.answered
            if (answer := self._ask_start(group)) != DIFFERENT:
                for panel in group:
                    starts[panel] = _corner(answer)
                return
            split = next(split for split in splits if len(set(map(split, group))) > 1)
            for part in sorted(set(map(split, group))):
                settle([panel for panel in group if split(panel) == part])
            if len({starts[panel] for panel in group}) == 1:
                text = "Those LEDs were first said to differ, and then to be alike. Look again."
                raise _Pause(Contradiction(text, asked_at))

        if self._panel != (1, 1):
            settle(list(range(len(starts))))
        return starts

    def _ask_start(self, group: list[int]) -> Any:
        text, choices = "Where in its panel is the lit LED?", _corners(*self._panel)
        if len(group) > 1:
            text, choices = "Where in its panel is each lit LED?", [*choices, DIFFERENT]
        firsts = [self._leds_of("panel", panel)[0] for panel in group]
        return self._ask("led-corner", text, choices, red=firsts)

    def _show_card(self, wall: _Wall) -> None:
        """Confirm the wiring with a frame whose opposite sides differ, so any mistake shows."""
        width, height = wall.size
        each = len(wall.starts) > 1 and self._panel != (1, 1)
        step_x, step_y = self._panel if each else wall.size
        card: dict[tuple[int, int], str] = {}
        for color, x in (("green", 0), ("red", width - 1)):
            card |= {(x, y): color for y in range(height)}
        for color, y in (("green", height - 1), ("red", 0)):
            card |= {(x, y): color for x in range(width)}
        for x in range(step_x - 1, width, step_x):
            card |= {(x, y): "blue" for y in range(step_y - 1, height, step_y)}
        lit = {c: [wall.led_at(*place) for place in card if card[place] == c] for c in COLORS}
        parts = {
            "red": "red along the top and right edges",
            "green": "green along the left and bottom",
            "blue": f"one blue LED at the bottom right{' of each panel' * each}",
        }
        text = f"Do you see {', '.join(parts[color] for color in COLORS if lit[color])}?"
        answer = self._ask("card", text, (YES, WRONG_COLORS, WRONG_SHAPE), **lit)
        if answer == WRONG_COLORS:
            raise _Pause(Contradiction("One of the colours was mistaken. Look again.", 0))
        if answer == WRONG_SHAPE:
            text = (
                "Count and look again. A wall with gaps, spare LEDs, unequal panels or panels "
                "on their sides needs a wiring file."
            )
            raise _Pause(Contradiction(text, self._shape_from))


def _corners(width: int, height: int) -> list[str]:
    """List where a wire can enter a grid. A single line has only ends, and a single cell none."""
    ends = ["top", "bottom"] * (height > 1)
    sides = ["left", "right"] * (width > 1)
    return [f"{end}-{side}" for end in ends for side in sides] or ends or sides


def _corner(answer: str) -> str:
    return f"{'bottom' if 'bottom' in answer else 'top'}-{'right' if 'right' in answer else 'left'}"


def _shortest_repeat(items: list[str]) -> list[str]:
    return items[: next(n for n in range(1, len(items) + 1) if items[n:] == items[:-n])]
