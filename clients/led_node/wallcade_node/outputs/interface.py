"""The output interface: what a kind of display provides."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from wallcade_node.outputs.requirements import Requirements
from wallcade_shared.outputs import OutputSettings

Pixels = NDArray[np.uint8]


class Output(ABC):
    """A display. It is made, used and closed on a thread of its own, so any call may block.

    After an exception, or when the shape changes, it is closed and a new one is made.
    """

    Settings: ClassVar[type[OutputSettings]] = OutputSettings

    @staticmethod
    def _requirements(settings: Any, leds: int) -> Requirements:
        return Requirements()

    def _delivery_problem(self) -> str | None:
        """Why frames are not arriving, if that is known and reopening would not help."""
        return None

    @abstractmethod
    def __init__(self, settings: Any, shape: tuple[int, ...]) -> None:
        """Get ready for pixels of this shape. A Mistake raised at start-up ends the node."""

    @abstractmethod
    def show(self, pixels: Pixels) -> None:
        """Show RGB bytes, already fitted, wired and dimmed. Return when ready for the next."""

    @abstractmethod
    def close(self) -> None:
        """Release the display. It has just been shown a black frame."""
