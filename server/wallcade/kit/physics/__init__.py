"""Swept collisions, ricochets, line of sight and blasts, as in docs/authors/physics.md."""

from wallcade.kit.physics.bodies import Ball, Body, Box, Circle, Hit, Segment
from wallcade.kit.physics.material import Material
from wallcade.kit.physics.paths import Leg
from wallcade.kit.physics.world import World

__all__ = ["Ball", "Body", "Box", "Circle", "Hit", "Leg", "Material", "Segment", "World"]
