"""Who has won a round."""

from dataclasses import dataclass

from wallcade.arcade.scoreboard import Scoreboard
from wallcade.kit.round import Round


@dataclass(frozen=True)
class Verdict:
    """The result of a round. It is empty if the round is not over, or has failed."""

    seats: frozenset[int] = frozenset()  # the winners, or those who tie for the lead
    named: bool = False  # they have won, and do not just tie for the lead
    team: int | None = None
    headline: str = ""

    @classmethod
    def of(cls, round_: Round, board: Scoreboard) -> "Verdict":
        if round_.failure is not None:
            return cls()
        if round_.winner is not None:
            return cls(frozenset(round_.winners()), True, round_.winning_team, round_.headline)
        if not round_.teams:
            leaders = board.in_the_lead() if len(board.rows) > 1 else []  # alone, nobody is beaten
            return cls(frozenset(leaders), len(leaders) == 1, headline=round_.headline)
        best = max(team.score for team in round_.teams)
        level = [index for index, team in enumerate(round_.teams) if team.score == best]
        seats = frozenset(seat for seat, copy in round_.roster.copies.items() if copy.team in level)
        if len(level) == 1:
            return cls(seats, True, level[0], round_.headline)
        return cls(seats if len(seats) > 1 else frozenset(), headline=round_.headline)

    @property
    def winner(self) -> int | None:
        """The seat of the one player who has won."""
        return min(self.seats) if len(self.seats) == 1 and self.team is None else None
