"""Draws Sprint, as a line of lights where the track is narrow and as a road where it is wide."""

from wallcade import Shape
from wallcade.games.sprint.drawing.painter import Painter
from wallcade.games.sprint.drawing.ribbon import RibbonPainter
from wallcade.games.sprint.drawing.road import RoadPainter
from wallcade.games.sprint.rules import Race
from wallcade.games.sprint.track import Course


def painter_for(shape: Shape, course: Course, race: Race) -> Painter:
    return (RoadPainter if course.is_wide else RibbonPainter)(shape, course, race)
