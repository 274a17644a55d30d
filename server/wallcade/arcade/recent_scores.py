"""Applies a name that is chosen just after a round to that round's score."""

from collections import OrderedDict
from collections.abc import Mapping

from msgspec.structs import replace

from wallcade.arcade.seated_round import Score
from wallcade.arcade.seating.seats import Visitor

RENAME_WITHIN_S = 90.0  # typing a name takes longer than the results last


class RecentScores:
    """Keeps each visitor's last score for as long as it may still be renamed."""

    def __init__(self) -> None:
        self._scores: OrderedDict[Visitor, tuple[Score, float]] = OrderedDict()  # and until when
        self._renamed: dict[Visitor, Score] = {}

    def note(self, results: Mapping[Visitor, Score], now: float) -> None:
        """Remember these scores. Each removes at most two expired ones, to keep steps short."""
        for visitor, score in results.items():
            self._scores[visitor] = score, now + RENAME_WITHIN_S
            self._scores.move_to_end(visitor)
            for _ in range(2):
                if next(iter(self._scores.values()))[1] <= now:
                    self._scores.popitem(last=False)

    def rename(self, visitor: Visitor, now: float, on_show: bool) -> None:
        """Give a visitor's last score their new name.

        After the results have left the wall, a score that already has a chosen name keeps it,
        because the phone may have been passed to a friend.
        """
        score, until = self._scores.get(visitor, (None, now))
        if score is None or score.names == visitor.names:
            return
        if on_show or (now < until and not score.names.chosen):
            self._renamed[visitor] = replace(score, names=visitor.names)
            self._scores[visitor] = self._renamed[visitor], until

    def take_renamed(self) -> list[Score]:
        renamed, self._renamed = self._renamed, {}
        return list(renamed.values())
