"""Swarm's bots. Each picks the most urgent target that no other ship is nearer to, and dodges."""

from collections.abc import Iterator
from random import Random

from wallcade import Moves
from wallcade.games.swarm.enemies import BULLET_SPEED_CELLS_S, Diver
from wallcade.games.swarm.field import SHIP_Y
from wallcade.games.swarm.queen import BEAM_WIDTH, Move
from wallcade.games.swarm.rules import Battle, Ship

AIM_ERROR_CELLS = 0.55
NEAR_ENOUGH_CELLS = 0.7  # it leaves the dial alone if its aim is this near
HASTE = 0.75  # the share of the way to its aim that the dial goes at each look
FORESIGHT_S = 0.9  # it dodges bullets that will arrive within this time
CLEARANCE_CELLS = 1.7
BEAM_NOTICED = 0.4  # the share of the queen's charge that passes before it gets out of the way
TRAVEL_COST = 0.25  # a target that is a cell further to the side counts as this much further off
TAKEN_COST = 7.0  # and one that another ship is nearer to, this many cells further
PICKUP_NOTICED = 0.4  # of the field's length
BOMB_AT_CELLS = 5.0  # it bombs when two enemies are this near the shield


def look(battle: Battle, ship: Ship, random: Random) -> Moves:
    aim = _out_of_danger(battle, ship, _target(battle, ship)) + random.gauss(0, AIM_ERROR_CELLS)
    if abs(aim - ship.x) < NEAR_ENOUGH_CELLS:
        aim = battle.x_for(ship.dial)
    dial = (aim - 0.5) / (battle.field.width - 1)
    close = sum(enemy.harms_shield and enemy.y < BOMB_AT_CELLS for enemy in battle.enemies)
    queen = battle.queen
    bombs = close >= 2 or (queen is not None and queen.angry)
    return {
        "steer": ship.dial + (dial - ship.dial) * HASTE,
        "bomb": bombs and random.random() < 0.5,
    }


def _target(battle: Battle, ship: Ship) -> float:
    field = battle.field
    places = [(e.x, e.y) for e in battle.enemies if e.in_sight and e.harms_shield]
    places += [(p.x, p.y) for p in battle.pickups if p.y < field.length * PICKUP_NOTICED]

    def cost(place: tuple[float, float]) -> float:
        x, y = place
        taken = any(abs(other.x - x) < abs(ship.x - x) for other in battle.ships.values())
        return y / field.pace + abs(x - ship.x) * TRAVEL_COST + taken * TAKEN_COST

    station = field.width * (sorted(battle.ships).index(ship.seat) + 0.5) / len(battle.ships)
    return min(places, key=cost)[0] if places else station


def _out_of_danger(battle: Battle, ship: Ship, x: float) -> float:
    """The safe place that is nearest to `x`, or `x` itself if no place is safe."""
    dangers = list(_dangers(battle))
    places = [x, *(half / 2 for half in range(1, int(battle.field.width * 2)))]
    safe = (p for p in places if all(abs(p - lane) > reach for lane, reach in dangers))
    return min(safe, key=lambda place: abs(place - x) + abs(place - ship.x) / 2, default=x)


def _dangers(battle: Battle) -> Iterator[tuple[float, float]]:
    """Each lane that is about to be hit, and how far to keep from it."""
    horizon = SHIP_Y + BULLET_SPEED_CELLS_S * battle.field.pace * FORESIGHT_S
    yield from ((bullet.x, CLEARANCE_CELLS) for bullet in battle.bullets if bullet.y < horizon)
    for enemy in battle.enemies:
        if isinstance(enemy, Diver) and enemy.warning:
            yield enemy.x, CLEARANCE_CELLS
    if (queen := battle.queen) and (
        queen.move is Move.BEAM or (queen.move is Move.CHARGE and queen.progress > BEAM_NOTICED)
    ):
        yield queen.x, BEAM_WIDTH / 2 + CLEARANCE_CELLS
