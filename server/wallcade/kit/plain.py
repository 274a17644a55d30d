"""Turns what a game hands over into plain values, which are safe to keep and to send."""

from collections.abc import Iterable

import numpy as np

from wallcade_shared.protocol import Color

MAX_SCORE = 2**53 - 1  # the most that a browser counts exactly


def without_numpy(value: object) -> object:
    """A numpy number or array as Python's own. Any other value is left as it is."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def plain_value(value: object) -> object:
    """An encoder's fallback: convert numpy values to Python's, and any other value to text."""
    simple = without_numpy(value)
    return plain(value) if simple is value else simple


def plain(words: object) -> str:
    """A game's words as text that can be sent. An emoji escaped in two halves is made whole."""
    if type(text := str(words)) is str and text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def plain_color(color: Iterable[float]) -> Color:
    red, green, blue = (min(max(int(part), 0), 255) for part in color)
    return red, green, blue


def plain_score(score: float) -> int:
    return min(max(int(score), -MAX_SCORE), MAX_SCORE)
