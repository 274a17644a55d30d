"""A placeholder for a wall on which no game fits, so that slides and messages still run."""

from wallcade.arcade.loaded_game import LoadedGame
from wallcade.kit.game import Game

NO_GAME = LoadedGame.of("", Game, seats=1, sounds={})
