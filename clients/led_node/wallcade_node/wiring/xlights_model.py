"""One model of an xLights file, and the reading of its attributes."""

import reprlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from wallcade_node.wiring.layout import check_count, whole_number
from wallcade_shared.mistakes import Mistake

LARGEST = 1e9  # of any position, size or angle


class Model(dict[str, str]):
    """An element's attributes. Where several keys are given, the later ones are older spellings."""

    @property
    def name(self) -> str:
        return self["name"].strip()

    @property
    def kind(self) -> str:
        """The kind, without the variety that older files add, as in "Tree 360"."""
        words = self["DisplayAs"].split()
        return next((kind for kind in ("Matrix", "Tree") if kind in words), self["DisplayAs"])

    def text(self, *keys: str) -> str:
        return next(filter(None, (self.get(key, "").strip() for key in keys)), "")

    def is_on(self, key: str) -> bool:
        return self.text(key) in ("true", "1")

    def count(self, *keys: str, default: int = 1) -> int:
        if (count := whole_number(self.text(*keys) or default, _either(keys))) < 1:
            raise Mistake(f"{_either(keys)} is {count}, so the model holds no LEDs.")
        return count

    def number(self, *keys: str, default: float = 0) -> float:
        return _number(text, keys) if (text := self.text(*keys)) else default

    def numbers(self, *keys: str) -> list[float]:
        check_count(self.text(*keys).count(","), f"numbers in {_either(keys)}")
        return [_number(part, keys) for part in self.text(*keys).split(",") if part.strip()]

    def check_pixels(self) -> None:
        if "Node" not in (kind := self.get("StringType", "RGB Nodes")):
            raise Mistake(f"its strings are of the type `{kind}`, which has no single pixels.")

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except Mistake as mistake:
            raise Mistake(f"in `{self.name}`, {mistake}") from mistake


def _number(text: str, keys: tuple[str, ...]) -> float:
    with suppress(ValueError):
        if abs(number := float(text)) <= LARGEST:
            return number
    raise Mistake(
        f"{_either(keys)} should be a number of up to 9 digits, not {reprlib.repr(text)}."
    )


def _either(keys: tuple[str, ...]) -> str:
    return " or ".join(f"`{key}`" for key in keys)
