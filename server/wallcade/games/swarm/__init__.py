"""A shooter in which up to four players defend one shield against five waves and their queen."""

from wallcade.games.swarm.game import Swarm

__all__ = ["Swarm"]
