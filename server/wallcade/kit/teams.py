"""Teams, which a game declares and a round keeps even."""

from collections.abc import Iterator, Sequence
from typing import overload

from wallcade.kit.player import Player, Team

MIN_TEAMS, MAX_TEAMS = 2, 8


class Teams(Sequence[Team]):
    """Declared on a game's class, under any name. Each round gets a new set under that name."""

    def __init__(self, *names: str) -> None:
        if not MIN_TEAMS <= len(names) <= MAX_TEAMS or not all(isinstance(n, str) for n in names):
            raise ValueError(
                f'Teams takes {MIN_TEAMS} to {MAX_TEAMS} names, like Teams("Moon", "Sun").'
            )
        self._teams = tuple(Team(index, name) for index, name in enumerate(names))

    @overload
    def __getitem__(self, index: int) -> Team: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Team]: ...
    def __getitem__(self, index: int | slice) -> Team | Sequence[Team]:
        return self._teams[index]

    def __iter__(self) -> Iterator[Team]:
        return iter(self._teams)

    def __len__(self) -> int:
        return len(self._teams)


class Lineup:
    """Owns which player is in which team. With no teams it does nothing."""

    def __init__(self, teams: Sequence[Team] = ()) -> None:
        self.teams = teams
        self._team_of: dict[int, Team] = {}  # by seat
        self._people = dict.fromkeys(teams, 0)

    def index_of(self, seat: int) -> int | None:
        return team.index if (team := self._team_of.get(seat)) else None

    def add(self, player: Player) -> None:
        """Add a player to the smallest team. A tie goes to the team with the fewest people."""
        if self.teams:
            team = min(self.teams, key=lambda team: (len(team.players), self._people[team]))
            self._team_of[player.seat] = vars(player)["team"] = team
            self._people[team] += not player.bot
            team.players.append(player)
            player.color = team.color

    def remove(self, player: Player) -> None:
        if team := self._team_of.pop(player.seat, None):
            self._people[team] -= not player.bot
            team.players.remove(player)

    def even_up(self) -> None:
        """After one has left, move a bot or else the newest player, if a team is two ahead."""
        sizes = [len(team.players) for team in self.teams]
        if sizes and max(sizes) - min(sizes) > 1:
            largest = self.teams[sizes.index(max(sizes))]
            has_bot = self._people[largest] < len(largest.players)
            mover = next(player for player in reversed(largest.players) if player.bot == has_bot)
            self.remove(mover)
            self.add(mover)
