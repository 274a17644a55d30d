"""Checks the moves of people and bots against their controls, and gives the positions to take."""

from collections.abc import Callable, Iterator, Mapping

from wallcade.kit.controls import BadInput, Choice, Controls, Dial, Pen, Point, Text
from wallcade.kit.plain import without_numpy
from wallcade.kit.player import Player
from wallcade.kit.shape import Cell
from wallcade_shared.protocol import Value

Locate = Callable[[Cell], Cell]  # gives the game's cell for one that was pointed at


class BotError(Exception):
    """A game's `bot` has returned a move that fits no control."""


def position(
    player: Player, offered: Controls, name: str, value: object, delta: float | None, locate: Locate
) -> Value | None:
    """The position that a move asks for. Raises BadInput if it fits no control."""
    control = offered.get(name)
    if control is None:
        raise no_such_control(name)
    if delta is None:
        if isinstance(control, (Point, Pen)):
            cell = control.fit(value)
            return cell and locate(cell)
        return control.fit(value)
    if not isinstance(control, Dial):
        raise BadInput("only a dial takes a delta, so give this control a value")
    turned = player.dial(name) + delta
    return turned % 1 if control.wraps else control.fit(turned)


def no_such_control(name: str) -> BadInput:
    return BadInput(f"there is no control {str(name)[:40]!r}")


def bot_positions(
    bot: Player, offered: Controls, moves: object, locate: Locate
) -> Iterator[tuple[str, Value | None]]:
    """The controls that a bot moves, with their new positions. `moves` is what `bot` returned."""
    if not isinstance(moves, Mapping):
        raise BotError(f"`bot` must return a dict of moves by control name, not {moves!r}.")
    for name, move in moves.items():
        if name in bot._positions and name not in offered:
            continue  # the game has withdrawn this control, so a phone could not move it either
        if move is None and isinstance(offered.get(name), Choice | Point | Text):
            continue  # no choice, no touch, or nothing to say
        try:
            value = position(bot, offered, name, without_numpy(move), None, locate)
        except BadInput as error:
            raise BotError(f"`bot` returned {name!r}: {move!r}, but {error}.") from None
        if value != bot._positions[name] or isinstance(offered[name], Point | Text):
            yield name, value
