"""A round of Sprint: joins the rules to the players, their phones and the speaker."""

from math import inf

from wallcade import Button, Canvas, Game, Moves, Player, Shape
from wallcade.games.cards import SPRINT
from wallcade.games.sprint.bot import LOOK_S, Driver
from wallcade.games.sprint.drawing import painter_for
from wallcade.games.sprint.rules import BEND_SPEED, Car, Incident, Race, coasting_distance
from wallcade.games.sprint.track import MAX_CARS, MIN_CELLS, RUN_UP, Bend, Course, lay_track

TIME_LIMIT_S = 150
STRAGGLERS_S = 20  # how long the others have, once the winner is home
LINGER_S = 1.5  # after the last car that is waited for
WARNING_S = 0.35  # a phone buzzes this long before it is time to let go
DISTANCE_POINTS, POINTS_STEP = 1000, 20  # for the whole race, given as it goes
PACE_POINTS = 1000  # for finishing at one length a second; more for faster


class Sprint(Game):
    """Hold to drive. Let go before the red bends, and take a run at the green hills."""

    title = "Sprint"
    title_card = SPRINT
    controls = {"drive": Button("Drive")}
    min_players = 2
    max_players = MAX_CARS
    lobby = True
    reaction_s = LOOK_S

    @classmethod
    def check_shape(cls, shape: Shape) -> str | None:
        if (cells := len(shape.route().cells)) < MIN_CELLS:
            return f"It needs a path of {MIN_CELLS} LEDs, and the longest here has {cells}."
        return None

    def setup(self) -> None:
        course = Course(self.wall_shape().route())
        self.race = Race(lay_track(course, self.random))
        self.stats = {"spins": 0, "stalls": 0, "finishers": 0}
        self._painter = painter_for(self.wall_shape(), course, self.race)
        self._drivers: dict[int, Driver] = {}
        self._warned_of: dict[int, Bend] = {}  # by seat
        self._is_last_lap = False
        self._ends_at: float = TIME_LIMIT_S

    def on_join(self, player: Player) -> None:
        self.race.join(player.seat)
        if player.bot:
            self._drivers[player.seat] = Driver(self.race.track, self.random)
        self._place_cars(0)

    def on_leave(self, player: Player) -> None:
        del self.race.cars[player.seat]
        self._warned_of.pop(player.seat, None)
        self._place_cars(0)

    def on_ready(self, player: Player) -> None:
        self._painter.rev(player)
        self.play("blip")
        player.note = "Hold to drive"

    def on_start(self) -> None:
        self._painter.start()

    def update(self, dt: float) -> None:
        race, seated = self.race, {player.seat: player for player in self.players}
        for player in self.players:
            race.drive(player.seat, player.held("drive"), player.pressed("drive"))
        incidents = race.advance(dt)
        self._place_cars(dt)
        for seat, incident in incidents:
            self._answer(seated[seat], incident)
        for player in self.players:
            self._coach(player, race.cars[player.seat])
        self._end_when_decided()

    def draw(self, canvas: Canvas) -> None:
        self._painter.draw(canvas, self.players, self.time)

    def draw_lobby(self, canvas: Canvas, seconds: float) -> None:
        self._painter.draw_lobby(canvas, self.players, seconds)

    def bot(self, player: Player) -> Moves:
        return {"drive": self._drivers[player.seat].holds(self.race.cars[player.seat])}

    def _place_cars(self, dt: float) -> None:
        self._painter.place_cars(dt)
        for player in self.players:
            self.mark(player, *self._painter.cell_of(player.seat))

    def _answer(self, player: Player, incident: Incident) -> None:
        race, car = self.race, self.race.cars[player.seat]
        self._painter.answer(player, incident)
        match incident:
            case Incident.SPUN:
                self.stats["spins"] += 1
                self.play("break")
                self.buzz(player)
            case Incident.STALLED:
                self.stats["stalls"] += 1
                self.play("thud")
            case Incident.LAPPED:
                is_last = race.lap_of(car) == race.track.laps
                if is_last and not self._is_last_lap:
                    self._is_last_lap = True
                    self._painter.begin_last_lap(self.time)
                    self.play("clear")
                elif race.place_of(car) == 1:
                    self.play("blip")
                if is_last:
                    self.play("eat", to=player)
            case Incident.FINISHED:
                self.stats["finishers"] += 1
                self.play("score")
                self.buzz(player)
                pace = race.track.finish / car.finished_at
                player.score = DISTANCE_POINTS + round(PACE_POINTS * pace)
                player.out = True

    def _coach(self, player: Player, car: Car) -> None:
        """Keep the phone's note and score up to date, and buzz when it is time to let go."""
        race, track = self.race, self.race.track
        place = f"Place {race.place_of(car)} of {len(race.cars)}"
        if car.has_finished:
            note = f"Finished in {car.finished_at:.2f} s\n{place}"
        else:
            bend = track.next_bend(car.distance)
            needed = coasting_distance(car.speed, BEND_SPEED) + car.speed * WARNING_S
            is_too_fast = car.speed > BEND_SPEED and bend.start - car.distance < needed
            if is_too_fast and self._warned_of.get(player.seat) != bend:
                self._warned_of[player.seat] = bend
                self.buzz(player)
            lap = race.lap_of(car)
            progress = "Last lap!" if lap == track.laps else f"Lap {lap} of {track.laps}"
            note = f"{self._advice(player, car, bend)}\n{progress}\n{place}"
            points = int(car.distance / track.finish * DISTANCE_POINTS / POINTS_STEP) * POINTS_STEP
            if player.score != points:
                player.score = points
        if player.note != note:
            player.note = note

    def _advice(self, player: Player, car: Car, bend: Bend) -> str:
        track = self.race.track
        if car.spin_s:
            return "Too fast! You spun"
        if car.is_stalled:
            return "Too slow for the hill. Keep holding"
        if car.distance >= bend.start:
            return "Tap through the bend"
        if self._warned_of.get(player.seat) == bend:
            return "Bend ahead! Let go"
        if track.slope(car.distance) > 0 or track.to_next_hill(car.distance) < RUN_UP:
            return "Hill! Hold on"
        return "Hold to drive"

    def _end_when_decided(self) -> None:
        cars = self.race.cars
        won_at = min((car.finished_at for car in cars.values()), default=inf)
        people = [player for player in self.players if not player.bot]
        self._ends_at = min(self._ends_at, won_at + STRAGGLERS_S)
        if all(cars[player.seat].has_finished for player in people or self.players):
            self._ends_at = min(self._ends_at, self.time + LINGER_S)
        if self.time >= self._ends_at:
            moved = [player for player in self.players if cars[player.seat].distance > 0]
            winners = [player for player in moved if self.race.place_of(cars[player.seat]) == 1]
            self.finish(winners[0] if len(winners) == 1 else winners)
