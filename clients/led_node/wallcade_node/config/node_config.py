"""A node's checked config, and the problems that it would have on this machine."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from wallcade_node.outputs.requirements import Problem
from wallcade_node.render.output_config import OutputConfig
from wallcade_node.stations.settings import StationConfig
from wallcade_shared.mistakes import Mistake

SHARING_MENDS = {
    "PWM": "For two strips on PWM, write one output with `second_pin` and `split`.",
    "DMA": "Give one of them another `dma`, such as 9.",
}


@dataclass(frozen=True)
class NodeConfig:
    """A node's settings, after they have been checked and their wiring files have been read."""

    server: str
    volume: float
    outputs: tuple[OutputConfig, ...]
    stations: tuple[StationConfig, ...] = ()
    rings: OutputConfig | None = None
    sound_card: str | None = None
    keyboard: bool = False  # the terminal's keys stand in for the stations' pins
    side_by_side: bool = False  # the outputs stand left to right, whatever their sizes
    own_outputs: bool = True  # if false, the server assigns the outputs
    source: str = ""  # its file and --wled flags, which tell unnamed nodes on one machine apart

    @property
    def all_outputs(self) -> tuple[OutputConfig, ...]:
        return (*self.outputs, self.rings) if self.rings else self.outputs

    def refuse_if_harmful(self, wall_width: int, wall_height: int) -> None:
        """Raise a Mistake for the first problem with which the node must not start."""
        for name, problem in self.problems(wall_width, wall_height):
            if problem.harmful:
                raise Mistake(f"{name}: {problem}")

    def problems(self, wall_width: int, wall_height: int) -> Iterator[tuple[str, Problem]]:
        """Each problem of this config on this machine, with the name of the part that has it."""
        yield from find_output_problems(self.all_outputs, wall_width, wall_height)
        users = {
            pin: output.name
            for output in self.all_outputs
            for pin in output.requirements(wall_width, wall_height).pins
        }
        for station in self.stations:
            for pin, key in station.settings.pins:
                name = f"{station.name}.{key}"
                if pin in users:
                    yield name, _pin_clash(pin, users[pin])
                users.setdefault(pin, name)


def find_output_problems(
    outputs: Sequence[OutputConfig], wall_width: int, wall_height: int
) -> Iterator[tuple[str, Problem]]:
    """Each output's problems, and the clashes between outputs, each with its output's name."""
    required = [(output.name, output.requirements(wall_width, wall_height)) for output in outputs]
    for name, each in required:
        yield from ((name, problem) for problem in each.problems)
    for (first_name, first), (name, second) in combinations(required, 2):
        for pin in sorted(first.pins & second.pins)[:1]:
            yield name, _pin_clash(pin, first_name)
        for part in sorted(first.parts & second.parts, reverse=True):
            mend = SHARING_MENDS[part.split()[0]]
            yield name, Problem(f"{part} is also used by {first_name}.", mend, harmful=True)


def _pin_clash(pin: int, other_user: str) -> Problem:
    text = f"GPIO {pin} is also used by {other_user}."
    return Problem(text, "Move one of them to another pin.", harmful=True)
