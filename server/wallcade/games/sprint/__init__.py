"""A race with one button, along a strip, round a ring, or on a track through any other shape."""

from wallcade.games.sprint.game import Sprint

__all__ = ["Sprint"]
