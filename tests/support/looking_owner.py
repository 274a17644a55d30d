"""An owner who answers the wiring quiz by looking at LEDs, which the node's own code has placed."""

import msgspec

from wallcade.nodes import wiring_quiz as quiz
from wallcade_node.outputs.ddp import DdpSettings
from wallcade_node.render.strip_layout import lay_out

NAMES = {"R": "red", "G": "green", "B": "blue", "W": "white"}
WAYS = {(1, 0): "right", (-1, 0): "left", (0, 1): "down", (0, -1): "up"}


def built(keys):
    """What these keys of an [[output]] mean: the colour order, the size, and each LED's place."""
    settings = msgspec.convert({"host": "127.0.0.1", **keys}, DdpSettings)
    layout = lay_out(settings)
    return settings.color_order, (layout.width, layout.height), layout.places()


def edges(place, size):
    """The edges of a grid that a place lies on, of those that can be told apart."""
    names = (("left", "right"), ("top", "bottom"))
    across, down = (
        {0: low, side - 1: high}.get(at, "middle") if side > 1 else None
        for at, side, (low, high) in zip(place, size, names, strict=True)
    )
    return down, across


class LookingOwner:
    """Can count LEDs and panels, and see which are lit, but cannot see the wire."""

    def __init__(self, keys):
        self._order, self._size, self._places = built(keys)
        self._panel = tuple(keys.get("panel_size", self._size))
        self._grid = (self._size[0] // self._panel[0], self._size[1] // self._panel[1])

    def finish(self, answers=()):
        """The step at which the quiz ends or the owner is stuck, and the answers that led there."""
        answers = list(answers)
        while isinstance(step := quiz.next_step(answers), quiz.Question):
            if (answer := self.answer(step)) not in step.choices:
                break  # after a slip, what there is to see may not be on offer
            answers.append(answer)
        return step, answers

    def answer(self, question):
        seen = self.look(question)
        thing, _, topic = question.topic.partition("-")
        if topic:
            return self._where(seen, thing, topic)
        if question.topic == "color":
            colors = set(seen.values())
            return colors.pop() if len(colors) == 1 and colors <= set(quiz.COLORS) else quiz.MIXED
        if question.topic == "card":
            return self._judge(seen)
        (across, down), (width, height) = self._grid, self._panel
        counts = {"panels": across * down, "across": across, "width": width, "height": height}
        return counts[question.topic]

    def look(self, question):
        """The colour at each lit place. The LEDs take their channels from one stream of bytes."""
        sent, seen = 3 + question.rgbw, {}
        for led, channels in question.lights.items():
            for at in (led * sent + n for n, level in enumerate(channels) if level):
                reached, channel = divmod(at, len(self._order))
                if reached < len(self._places):
                    place = self._places[reached]
                    seen[place] = "mixed" if place in seen else NAMES[self._order[channel]]
        return seen

    def _where(self, seen, thing, topic):
        width, height = self._panel
        size = self._grid if thing == "panel" else self._panel
        spots = {
            ((x // width, y // height) if thing == "panel" else (x % width, y % height), color)
            for (x, y), color in seen.items()
        }
        if topic == "direction":
            at = {color: spot for spot, color in sorted(spots)}
            if not {"red", "green"} <= at.keys():
                return None
            return WAYS.get((at["green"][0] - at["red"][0], at["green"][1] - at["red"][1]))
        found = {edges(spot, size) for spot, _ in spots}
        if len(found) != 1:
            return quiz.DIFFERENT
        down, across = found.pop()
        corner = "-".join(filter(None, (down, across)))
        return {"corner": corner, "row-end": across, "column-end": down}[topic]

    def _judge(self, seen):
        width, height = self._size
        step_x, step_y = self._size if self._panel == (1, 1) else self._panel
        wanted = {}
        for x, y in self._places:
            if (x + 1) % step_x == 0 and (y + 1) % step_y == 0:
                wanted[x, y] = "blue"
            elif y in (0, height - 1):
                wanted[x, y] = "red" if y == 0 else "green"
            elif x in (0, width - 1):
                wanted[x, y] = "red" if x == width - 1 else "green"
        if seen.keys() != wanted.keys():
            return quiz.WRONG_SHAPE
        return quiz.YES if seen == wanted else quiz.WRONG_COLORS
