"""A quiz for a room of any size, from its own questions or from the owner's sheet."""

from wallcade.games.quiz.game import Quiz

__all__ = ["Quiz"]
