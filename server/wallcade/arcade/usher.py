"""Moves visitors from the queue into a round's free seats."""

from itertools import islice
from math import ceil

from wallcade.arcade.seated_round import SeatedRound
from wallcade.arcade.seating.seats import Seats
from wallcade_shared.protocol import MAX_LISTED_PLAYERS

SEATED_PER_S = 3600  # this rate delays no tick, and still seats 10,000 players within a countdown


class Usher:
    """Keeps a round's visitors in step with `Seats`, and handles only the seats that change."""

    def __init__(self, seats: Seats, current: SeatedRound) -> None:
        self._seats = seats
        self._current = current
        self._pending: dict[int, None] = {}  # changed seats that the round has not been told of
        self._settled: object = None  # the state at the last call that left nothing to do

    def seat(self, playing: bool) -> None:
        seats, current, count = self._seats, self._current, self._current.game.seats
        before = seats.changes, playing, current.round.open_seats
        if before == self._settled:
            return
        most = ceil(SEATED_PER_S * current.round.dt) if count > MAX_LISTED_PLAYERS else count
        more = False
        if seats.queue and len(seats.seated) < count:
            open_seats = current.open_seats if playing else range(count)
            more = bool(open_seats) and seats.fill(open_seats, current.round.bots, most)
        if not playing:
            seats.send_stations_home(count)
        self._pending |= seats.take_changed_seats()
        due = {seat: seats.holders.get(seat) for seat in islice(self._pending, most)}
        for seat in due:
            del self._pending[seat]
        current.seat(due, more or bool(self._pending))
        self._settled = None if current.is_filling else before

    def unserved(self) -> int:
        """How many seats the next round needs, to reach the end of the queue."""
        return self._seats.waiting and self._seats.waiting + self.owed()

    def owed(self) -> int:
        """Count the seated visitors who are ahead of the queue, as they are owed a whole round."""
        seats, current = self._seats, self._current
        if current.closed:
            return len(seats.seated) - len(seats.had_turn)
        return max(len(seats.seated) - len(current.from_start), 0)
