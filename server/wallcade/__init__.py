"""Everything that a game's author imports. The pages in docs/authors describe each name."""

from wallcade.kit.answers import Answers
from wallcade.kit.colors import Color, dim, mix
from wallcade.kit.controls import Button, Choice, Controls, Dial, Moves, Pen, Point, Stick, Text
from wallcade.kit.drawing.animation import Animation, TitleCard
from wallcade.kit.drawing.canvas import Canvas
from wallcade.kit.drawing.easing import ease, pulse
from wallcade.kit.drawing.effects import Effects
from wallcade.kit.drawing.sprite import Sprite
from wallcade.kit.drawing.tile_map import TileMap
from wallcade.kit.game import Game
from wallcade.kit.options import Action, Number, Switch, Table
from wallcade.kit.player import Player, Team
from wallcade.kit.playtest import Playtest
from wallcade.kit.saved import Saved
from wallcade.kit.shape import Shape
from wallcade.kit.teams import Teams

__all__ = [
    "Action",
    "Animation",
    "Answers",
    "Button",
    "Canvas",
    "Choice",
    "Color",
    "Controls",
    "Dial",
    "Effects",
    "Game",
    "Moves",
    "Number",
    "Pen",
    "Player",
    "Playtest",
    "Point",
    "Saved",
    "Shape",
    "Sprite",
    "Stick",
    "Switch",
    "Table",
    "Team",
    "Teams",
    "Text",
    "TileMap",
    "TitleCard",
    "dim",
    "ease",
    "mix",
    "pulse",
]
