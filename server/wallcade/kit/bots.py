"""Names the bots, and schedules each one's next look, which is a call of the game's `bot`."""

from heapq import heappop, heappush
from itertools import count
from random import Random

from wallcade.kit.player import Player
from wallcade_shared.protocol import MAX_LISTED_PLAYERS

BOT_NAMES = (
    *("Bolt", "Chip", "Dot", "Flux", "Gizmo", "Nano", "Ohm", "Volt"),
    *("Amp", "Byte", "Cog", "Diode", "Lumen", "Pico", "Relay", "Watt"),
)
BOT_JITTER = 0.3  # of the reaction time, either way
CROWD_OF_BOTS = 30


class Bots:
    """Owns the time of each bot's next look."""

    def __init__(self, reaction_s: float, seed: int) -> None:
        self.seated: dict[int, Player] = {}
        self._reaction_s = reaction_s
        self._jitter = Random(seed)
        self._looks: list[tuple[float, int, Player]] = []  # a heap
        self._numbers = count()

    def add(self, bot: Player, now: float) -> None:
        self.seated[bot.seat] = bot
        heappush(self._looks, (now + self._reaction_s, next(self._numbers), bot))

    def take_due(self, now: float) -> list[Player]:
        """Return the bots whose look is due, in the order in which they sat down."""
        due = []
        while self._looks and self._looks[0][0] <= now:
            _, number, bot = heappop(self._looks)
            if self.seated.get(bot.seat) is bot:
                due.append((number, bot))
        due.sort()
        for number, bot in due:
            pace = 1 + self._jitter.uniform(-BOT_JITTER, BOT_JITTER)
            heappush(self._looks, (now + self._reaction_s * pace, number, bot))
        return [bot for _, bot in due]


def bot_name(seat: int) -> str:
    lap, index = divmod(seat, len(BOT_NAMES))
    return f"{BOT_NAMES[index]} {lap + 1}" if lap else BOT_NAMES[index]


def demo_size(seats: int) -> int:
    """How many bots show a game off: one in every seat, unless it is a game for a crowd."""
    return seats if seats <= MAX_LISTED_PLAYERS else CROWD_OF_BOTS
