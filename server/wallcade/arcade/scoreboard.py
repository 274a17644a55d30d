"""A round's rows, kept in order of score as they change, so that no tick need sort a crowd."""

from bisect import bisect_left, insort

from wallcade_shared.protocol import LEADERS, MAX_LISTED_PLAYERS, Seated


class Scoreboard:
    """Owns the rows that everyone is shown. `SeatedRound` keeps it in step with the round."""

    def __init__(self) -> None:
        self.rows: dict[int, Seated] = {}  # by seat
        self._order: list[tuple[int, int]] = []  # sorted pairs of negated score and seat

    def put(self, seat: int, row: Seated | None) -> None:
        """Set a seat's row, or remove it if `row` is None."""
        if old := self.rows.pop(seat, None):
            del self._order[bisect_left(self._order, (-old.score, seat))]
        if row:
            self.rows[seat] = row
            insort(self._order, (-row.score, seat))

    def rank(self, score: int) -> int:
        return bisect_left(self._order, (-score,)) + 1

    def in_the_lead(self) -> list[int]:
        """The seats that share the best score, if that is above 0."""
        best = -self._order[0][0] if self._order else 0
        return [seat for _, seat in self._order[: self.rank(best - 1) - 1]] if best > 0 else []

    def best_of_people(self) -> int:
        return next((-minus for minus, seat in self._order if not self.rows[seat].bot), 0)

    def listed(self, winner: int | None = None) -> tuple[Seated, ...]:
        """Return all rows in seat order. For a crowd, return only the leaders and the winner."""
        if len(self.rows) <= MAX_LISTED_PLAYERS:
            seats = sorted(self.rows)
        else:
            seats = [seat for _, seat in self._order[:LEADERS]]
            if winner is not None and winner not in seats:
                seats[-1] = winner
        return tuple(self.rows[seat] for seat in seats)
