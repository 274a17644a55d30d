"""Carries out Home Assistant's commands, by the same calls as the owner's API."""

from contextlib import suppress

from wallcade.home_assistant.device import game_options
from wallcade.settings.model import MAX_MESSAGE_CHARS
from wallcade.wall.commands import RoundCommands
from wallcade.wall.live_wall import LiveWall
from wallcade_shared.mistakes import Mistake

COMMANDS = ("power", "brightness", "volume", "game", "notification")


async def carry_out(wall: LiveWall, rounds: RoundCommands, command: str, text: str) -> None:
    """Carry out one command. If this raises Mistake, nothing has changed."""
    text = " ".join(text.split())
    match command:
        case "power":
            if text.upper() not in ("ON", "OFF"):
                raise Mistake("give ON or OFF.")
            await wall.change_settings({"blackout": text.upper() == "OFF"})
        case "brightness" | "volume":
            await wall.change_settings({command: _fraction(text)})
        case "game":
            by_option = {v: k for k, v in game_options(wall.supervisor.titles).items()}
            await rounds.pick(by_option.get(text, text[:MAX_MESSAGE_CHARS]))
        case "notification":
            if not text:
                raise Mistake("give some words.")
            # A message for a dark wall would otherwise be shown hours late.
            if wall.settings.current.blackout or wall.clock.opens():
                raise Mistake("the wall is switched off or closed.", code="not_now")
            if len(text) > MAX_MESSAGE_CHARS:  # an automation cannot be asked to shorten it
                text = f"{text[: MAX_MESSAGE_CHARS - 3]}..."
            await wall.change_settings({"message": text, "message_once": True})


def _fraction(percent: str) -> float:
    with suppress(ValueError):
        if 0 <= float(percent) <= 100:
            return float(percent) / 100
    raise Mistake("give a number from 0 to 100.")
