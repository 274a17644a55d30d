"""A round of Rally: joins the rules to the teams, the clock and the speaker."""

from collections import deque
from math import ceil

from wallcade import Canvas, Dial, Game, Moves, Player, Teams
from wallcade.games.cards import RALLY
from wallcade.games.rally.bot import Bots
from wallcade.games.rally.drawing import TEAM_COLORS, Painter
from wallcade.games.rally.rules import MAX_POINTS, Arrival, Court, points_for

GOALS = 5
TIME_LIMIT_S = 75
TIE_BREAK_S = 15
LAST_GOAL_S = 1.0  # for the last goal to be seen, and its points to be paid
AWARDS_PER_S = 4500  # a large team is paid over several ticks, so that none is late
PLACES = (
    (
        "Your bat is at the top. Slide to meet the ball",
        "Your bat is at the bottom. Slide to meet the ball",
    ),
    (
        "Your bat is on the left. Slide right to go down",
        "Your bat is on the right. Slide right to go down",
    ),
)


class Rally(Game):
    """Your team steers one bat. Slide to where the ball will land: the nearer, the more points."""

    title = "Rally"
    title_card = RALLY
    controls = {"bat": Dial("Bat", newest_only=True)}
    teams = Teams("Moon", "Sun")
    min_players = 2
    max_players = 10_000
    min_size = (16, 8)
    reaction_s = 0.2

    def setup(self) -> None:
        self._painter = Painter(self.width, self.height)
        self.court = Court(self._painter.places, self.random)
        self.stats = {"returns": 0, "goals": 0}
        self._bots = Bots(self.court, self.random)
        self._seated: dict[int, Player] = {}
        self._sides: dict[Player, int] = {}  # the team that each player was last known to be in
        self._seat_changes = 0  # since the last tick
        self._awards: deque[tuple[float, dict[int, float]]] = deque()  # points still to be paid
        self._ends_at: float | None = None
        for team, color in zip(self.teams, TEAM_COLORS, strict=True):
            team.color = color

    def on_join(self, player: Player) -> None:
        self._seated[player.seat] = player
        self._seat_changes += 1
        self._place(player)

    def on_leave(self, player: Player) -> None:
        del self._seated[player.seat]
        self.court.bats[self._sides.pop(player)].release(player.seat)
        for _, dials in self._awards:
            dials.pop(player.seat, None)
        self._seat_changes += 1  # somebody may now be moved, to even the teams

    def update(self, dt: float) -> None:
        if self._seat_changes:
            self._follow_transfers()
        self._steer()
        if self._ends_at is None:
            self._play_ball(dt)
        self._pay(ceil(AWARDS_PER_S * dt))
        if self._ends_at is not None and self.time >= self._ends_at and not self._awards:
            self._finish_with_result()

    def draw(self, canvas: Canvas) -> None:
        self._painter.draw(canvas, self.court, tuple(team.score for team in self.teams), self.time)

    def bot(self, player: Player) -> Moves:
        dial = self._bots.dial(player.seat, player.team.index, player.dial("bat"), self.time)
        return {"bat": dial}

    def _place(self, player: Player) -> None:
        side = self._sides[player] = player.team.index
        self.mark(player)
        # Round a wall on the floor, the top is not the same for all.
        if player.side == "bottom":
            player.note = PLACES[self._painter.sideways][side]

    def _follow_transfers(self) -> None:
        """Notice players who were moved to even the teams. They are their team's newest members."""
        newest, self._seat_changes = self._seat_changes, 0
        for team in self.teams:
            for player in team.players[-newest:]:
                if (side := self._sides[player]) != team.index:
                    self.court.bats[side].release(player.seat)
                    self._place(player)

    def _steer(self) -> None:
        bats, sparks = self.court.bats, self._painter.sparks
        for player, (_, dial) in self.inputs():
            side = self._sides[player]
            x, y = sparks[side][bats[side].steer(player.seat, dial, self.time)]
            self.mark(player, x, y)
        for bat in bats:
            for seat in bat.settle(self.time):
                self._seated[seat].note = "Keep sliding, or your team steers without you"
                self.mark(self._seated[seat])

    def _play_ball(self, dt: float) -> None:
        way = self.court.vx
        if arrival := self.court.advance(dt):
            self._arrive(arrival)
        elif self.court.vx != way:
            self.play("blip")
        moon, sun = (team.score for team in self.teams)
        if max(moon, sun) >= GOALS or self.time >= TIME_LIMIT_S + TIE_BREAK_S * (moon == sun):
            self._ends_at = self.time + LAST_GOAL_S

    def _arrive(self, arrival: Arrival) -> None:
        self._awards.append((arrival.x, self.court.bats[arrival.side].dials.copy()))
        self._painter.show(arrival, self.time)
        self.play("bounce" if arrival.returned else "score")
        self.stats["returns" if arrival.returned else "goals"] += 1
        if not arrival.returned:
            self.teams[1 - arrival.side].score += 1

    def _pay(self, count: int) -> None:
        if not self._awards:
            return
        ball_x, dials = self._awards[0]
        for _ in range(min(count, len(dials))):
            seat, dial = dials.popitem()
            player, points = self._seated[seat], points_for(dial, ball_x)
            player.score += points
            player.note = _verdict(points)
        if not dials:
            self._awards.popleft()

    def _finish_with_result(self) -> None:
        moon, sun = self.teams
        if moon.score > sun.score:
            self.finish(moon, f"Moon wins {moon.score} to {sun.score}")
        elif sun.score > moon.score:
            self.finish(sun, f"Sun wins {sun.score} to {moon.score}")
        else:
            self.finish()


def _verdict(points: int) -> str:
    if points >= MAX_POINTS - 1:
        return f"Spot on! +{points}"
    return f"Near the ball: +{points}" if points else "Too far from the ball"
