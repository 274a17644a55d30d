"""Doodle: one player draws a secret word on the wall, and the others type their guesses."""

from wallcade.games.doodle.game import Doodle

__all__ = ["Doodle"]
