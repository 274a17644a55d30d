"""What each visitor is told about themselves, and when."""

from functools import cache
from itertools import islice
from math import ceil
from weakref import WeakKeyDictionary

from wallcade.arcade.ballot import STATION_CONTROLS
from wallcade.arcade.phases import DECIDED, SEATING, Phase, Phases
from wallcade.arcade.picks import Picks
from wallcade.arcade.seating import waits
from wallcade.arcade.seating.seats import Visitor
from wallcade.kit.controls import describe
from wallcade_shared.protocol import MAX_INPUT_HZ, MAX_LISTED_PLAYERS, Cue, You

# The least time between updates to the queue, so that traffic depends on its length and not on how
# fast it moves.
QUEUE_UPDATE_S = 0.25
SWEEP_SLICE = 100  # how many visitors are checked in a step, so that a long queue delays no tick
NOTICE_S = 8.0
# These limit how many players of a crowd are checked each second. The first is for players whose
# state the game has changed. The second is for a rotation through all players, because anyone's
# points can change another player's rank.
CHANGED_PER_S, IN_TURN_PER_S = 1500, 600
INPUTS_PER_S = 5000  # the total for all players; each phone is asked to send at most its share
# There are few rates, so that one more player seldom changes the rate.
INPUT_RATES_HZ = (MAX_INPUT_HZ, 20, 15, 10, 5)
BALLOT_CONTROLS = describe(STATION_CONTROLS)


class PlayerUpdates:
    """Owns the `you` that each visitor was last sent, so that only changes are sent again."""

    def __init__(self, phases: Phases, picks: Picks) -> None:
        self._picks = picks
        self._phases = phases
        self._told: dict[Visitor, You] = {}
        self._touched: set[Visitor] = set()
        self._notices: dict[Visitor, tuple[str, float]] = {}  # each text, and when it expires
        # The tick of the last buzz.
        self._buzzed: WeakKeyDictionary[Visitor, int] = WeakKeyDictionary()
        self._cues: WeakKeyDictionary[Visitor, tuple[Cue, ...]] = WeakKeyDictionary()
        self._state_told: object = None
        self._next_sweep = 0.0
        self._unswept: list[Visitor] = []
        self._changed: dict[Visitor, None] = {}  # players to check, the longest waiting first
        self._in_turn: list[Visitor] = []

    def touch(self, visitor: Visitor, forget: bool = False) -> None:
        """Check this visitor in the next step. With `forget`, send even an unchanged `you`."""
        self._touched.add(visitor)
        if forget:
            self._told.pop(visitor, None)

    def notify(self, visitor: Visitor, text: str, now: float) -> None:
        """Show this text in place of the visitor's note for NOTICE_S."""
        self._notices[visitor] = text, now + NOTICE_S

    def changes(self, now: float) -> dict[int, You]:
        """The `you` of each visitor for whom it has changed."""
        phases, seats = self._phases, self._phases.seats
        ended = {visitor for visitor, (_, end) in self._notices.items() if end <= now}
        for visitor in ended:
            del self._notices[visitor]
        self._take_alerts(round(now / phases.dt))
        visitors, self._touched = self._touched | ended, set()
        visitors.update(self._seated_due(), phases.current.take_newcomers())
        clock = now // waits.STEP_S if seats.queue else 0
        state = (seats.changes, phases.current, phases.phase, phases.current.is_filling, clock)
        if now >= self._next_sweep and state != self._state_told and not self._unswept:
            self._next_sweep, self._state_told = now + QUEUE_UPDATE_S, state
            self._unswept = list(seats.visitors.values())
        visitors.update(self._unswept[:SWEEP_SLICE])
        del self._unswept[:SWEEP_SLICE]
        queued = self._queued([visitor for visitor in visitors if visitor in seats.queue])
        changes = {}
        for visitor in visitors:
            if visitor.dropped_at is not None or seats.visitors.get(visitor.id) is not visitor:
                self._told.pop(visitor, None)
            elif phases.current.is_filling and self._is_being_seated(visitor):
                continue
            elif (you := self._you(visitor, queued.get(visitor))) != self._told.get(visitor):
                changes[visitor.id] = self._told[visitor] = you
        return changes

    def _take_alerts(self, tick: int) -> None:
        """Collect buzzes and sounds. They are sent in `you`, so a crowd's are spread over time."""
        current = self._phases.current
        alerts, sounds = current.round.take_alerts(), current.game.sounds
        for seat in alerts.buzzes & current.visitors.keys():
            self._buzzed[visitor := current.visitors[seat]] = tick
            self._changed[visitor] = None
        for seat in alerts.cues.keys() & current.visitors.keys():
            cues = (Cue(tick, sounds[s], mode) for s, mode in alerts.cues[seat] if s in sounds)
            self._cues[visitor := current.visitors[seat]] = tuple(cues)
            self._changed[visitor] = None

    def _seated_due(self) -> list[Visitor]:
        """Return the seated visitors to check in this step."""
        seated, dt = self._phases.seats.seated, self._phases.dt
        changed = self._phases.current.take_changed()
        if len(seated) <= MAX_LISTED_PLAYERS:
            self._touched.update(seated)  # a player who loses a seat is then told at once
            self._changed, self._in_turn = {}, []
            return list(seated)
        self._changed.update(dict.fromkeys(changed))
        due = list(islice(self._changed, ceil(CHANGED_PER_S * dt)))
        for visitor in due:
            del self._changed[visitor]
        self._in_turn, count = self._in_turn or list(seated), ceil(IN_TURN_PER_S * dt)
        due += self._in_turn[-count:]
        del self._in_turn[-count:]
        return due

    def _is_being_seated(self, visitor: Visitor) -> bool:
        """Whether to hold back a visitor's update until a crowd has been seated.

        A visitor who has been sent nothing yet is told their place in the queue at once.
        """
        seats = self._phases.seats
        is_called = self._phases.phase in SEATING and visitor in seats.queue
        is_coming = visitor in seats.seated or (is_called and visitor in self._told)
        return is_coming and self._phases.seat_of(visitor) is None

    def _queued(self, visitors: list[Visitor]) -> dict[Visitor, tuple[int, waits.Wait]]:
        """Return the place and the estimated wait of each of these queued visitors."""
        if not visitors:
            return {}
        phases, seats = self._phases, self._phases.seats
        places = {visitor: seats.queue.place(visitor) for visitor in visitors}
        # Visitors who missed their turn are at the front, but delay nobody while they are away.
        owed, missed = phases.usher.owed(), len(seats.missed)
        forecast = waits.Forecast(phases.playlist, phases.expected_games(), phases.next_round_s)
        return {v: (at, forecast.wait(owed + max(at - 1 - missed, 0))) for v, at in places.items()}

    def _you(self, visitor: Visitor, queued: tuple[int, waits.Wait] | None) -> You:
        phases, current = self._phases, self._phases.current
        seat = phases.seat_of(visitor)
        copy = None if seat is None else current.round.roster.copies.get(seat)
        row = copy.row if copy else None
        controls = copy.controls if copy else current.game.controls
        decided = phases.phase in DECIDED
        voting = phases.phase is Phase.VOTE and visitor.station is not None
        place, wait = queued or (None, None)
        note = visitor.note if seat is None else phases.note(visitor, seat)
        if wait:
            full = len(phases.seats.seated) >= current.game.seats
            note = waits.reason(wait, phases.phase in SEATING, full)
        return You(
            seat=seat,
            place=place,
            controls=BALLOT_CONTROLS if voting else controls,
            name=visitor.name,
            color=row.color if row else None,
            note=self._notices[visitor][0] if visitor in self._notices else note,
            vote=phases.ballot.votes.get(visitor) if phases.ballot else None,
            side="bottom" if seat is None else phases.wall.side(seat),
            wait_s=wait.seconds if wait else None,
            best=current.new_bests.get(visitor) if decided else None,
            picks=self._picks.offered(visitor),
            score=row.score if row else None,
            rank=current.board.rank(row.score) if row else None,
            team=copy.team if copy else None,
            input_hz=input_hz(len(phases.seats.seated)) if row else MAX_INPUT_HZ,
            mark=copy.mark if copy and not decided else None,
            won=decided and current.verdict.named and seat in current.verdict.seats,
            card=copy.card if copy and not decided else None,
            buzzed=self._buzzed.get(visitor),
            cues=self._cues.get(visitor, ()),
        )


@cache
def input_hz(seated: int) -> int:
    return next((hz for hz in INPUT_RATES_HZ if hz * seated <= INPUTS_PER_S), INPUT_RATES_HZ[-1])
