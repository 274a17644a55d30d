"""Stands in for the games on a wall where none can be played, so that the rest of the show runs."""

from wallcade.arcade.loaded_game import LoadedGame
from wallcade.kit.game import Game

NO_GAME = LoadedGame.of("", Game, seats=1, sounds={})
