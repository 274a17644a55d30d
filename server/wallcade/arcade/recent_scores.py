"""Lets a name that is chosen just after a round reach that round's score."""

from collections.abc import Mapping

from msgspec.structs import replace

from wallcade.arcade.seated_round import Score
from wallcade.arcade.seating.seats import Visitor

SIGN_WITHIN_S = 90.0  # typing a name takes longer than the results last


class RecentScores:
    """Owns each visitor's last result, for as long as a name may still be put to it."""

    def __init__(self) -> None:
        self._scores: dict[Visitor, tuple[Score, float]] = {}  # and until when
        self._renamed: dict[Visitor, Score] = {}

    def note(self, results: Mapping[Visitor, Score], now: float) -> None:
        self._scores = {visitor: kept for visitor, kept in self._scores.items() if kept[1] > now}
        self._scores |= {visitor: (s, now + SIGN_WITHIN_S) for visitor, s in results.items()}

    def rename(self, visitor: Visitor, now: float, on_show: bool) -> None:
        """Once the results are off, a score keeps its chosen name: a friend may have the phone."""
        score, until = self._scores.get(visitor, (None, now))
        if score is None or score.names == visitor.names:
            return
        if on_show or (now < until and not score.names.chosen):
            self._renamed[visitor] = replace(score, names=visitor.names)
            self._scores[visitor] = self._renamed[visitor], until

    def take_renamed(self) -> list[Score]:
        renamed, self._renamed = self._renamed, {}
        return list(renamed.values())
