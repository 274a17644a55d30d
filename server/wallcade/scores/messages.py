"""The bodies of the routes for rounds, scores and figures. Times are seconds since 1970."""

from msgspec import Struct

from wallcade.wall.nights import Night
from wallcade.web.queries import ListQuery, Span, Text

__all__ = ["Night", "Span"]  # the pages need these too, and their types are generated from here


class ScoresState(Struct):
    score_names: list[str]  # the chosen names that the leaderboards show
    scores_revision: int  # changes whenever the rounds, scores or figures change


class RoundQuery(ListQuery):
    name: Text | None = None  # part of a player's name, in upper or lower case


class RoundPlayer(Struct):
    name: str
    score: int
    visitor: str  # their key


class PlayedRound(Struct):
    id: int
    game: str
    started: float
    seconds: float
    players: list[RoundPlayer]  # without bots, and with the best first
    winners: list[str]
    replay: int | None = None


class Tally(Struct):
    visitors: int  # different people who joined or played
    rounds: int
    turns: int  # how many times someone was given a seat
    mean_wait_s: float  # the mean wait for those seats
    longest_wait_s: float
    games: dict[str, int]  # the number of rounds of each game, the most played first


class Hour(Tally):
    start: float
    local: str  # as in "2026-07-31 22:00", in the wall's zone


class Figures(Struct):
    total: Tally
    hours: list[Hour]  # the oldest first, leaving out those in which nothing happened
