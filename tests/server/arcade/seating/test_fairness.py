"""The manual's rules of seating, held against a random crowd in every built-in game."""

from collections import Counter
from random import Random

import pytest

from tests.support.scene import Race, Scene, arrival
from wallcade.arcade.events import Drop, Join, Leave, Move, Vote
from wallcade.arcade.seated_round import FULL_TURN_WITHIN_S
from wallcade.arcade.seating.seats import FRONT_S, HOLD_S
from wallcade.games.blocks import Blocks
from wallcade.games.pong import Pong
from wallcade.games.ricochet import Ricochet
from wallcade.games.snake import Snake
from wallcade.games.starlords import StarLords
from wallcade_shared.protocol import Input

GAMES = [Blocks, Pong, Ricochet, Snake, StarLords]
DT = 0.5
VISITORS = range(1, 10)
KEEN_VOTERS = (1, 2)  # at every ballot, for the game with the fewest seats
PATIENT = 3  # never votes; this one and the keen voters stay all evening


class Crowd:
    """Visitors who do as they please, and a record of what each has had, kept from outside."""

    def __init__(self, games, seed, voting):
        self.scene = Scene(*games, size=(32, 16), dt=DT, seed=seed, flash_limiter=False)
        self.random, self.voting = Random(seed), voting
        self.away = dict.fromkeys(VISITORS, 0.0)  # since when
        self.idle = set()
        self.rounds_waited = {}  # for each who is here and wants a turn: the others' turns since
        self.sat_at = {}  # the second of this round's play
        self.turns = Counter()
        self.round = None

    def act(self, visitor):
        random, you = self.random, self.scene.you.get(visitor)
        if visitor in self.away:
            if random.random() < 0.02:
                del self.away[visitor]
                yield from (arrival(visitor), Join(visitor))
            return
        if random.random() < 0.01:
            self.idle ^= {visitor}
        luck = random.uniform(0.006 if visitor in (*KEEN_VOTERS, PATIENT) else 0, 1)
        if luck < 0.003:
            self.away[visitor] = self.scene.arcade.now
            yield Drop(visitor)
        elif luck < 0.006:
            yield Leave(visitor)
        elif luck < 0.05:
            yield Join(visitor)
        elif self.voting and self.scene.show.ballot and visitor in KEEN_VOTERS:
            yield Vote(visitor, self.scene.show.ballot[0].game)
        elif self.voting and self.scene.show.ballot and luck < 0.08 and visitor != PATIENT:
            yield Vote(visitor, random.choice(self.scene.show.ballot).game)
        elif you.seat is not None and visitor not in self.idle:
            control = random.choice(you.controls)
            values = {"button": luck < 0.5, "dial": luck, "stick": (luck * 2 - 1, random.random())}
            yield Move(visitor, Input(control.name, values[control.kind]))

    def step(self):
        scene, before = self.scene, self.scene.last
        happened = [event for visitor in VISITORS for event in self.act(visitor)]
        left = {event.visitor for event in happened if isinstance(event, Leave)}
        queued_before = set(scene.standing.queue)
        scene.step(*happened)
        seated, queue = dict(scene.standing.seated), scene.standing.queue
        here = [visitor for visitor in queue if visitor not in self.away]
        self.check_places(queued_before - left, {*seated, *queue})
        self.check_copy(seated, queue)
        self.check_seats(seated, here)
        self.count_turns(before, seated, here, left)
        assert not scene.faults

    def check_places(self, queued_before, lined_up):
        for visitor in queued_before - lined_up:
            assert self.scene.arcade.now - self.away[visitor] >= FRONT_S, "a place was lost"

    def check_copy(self, seated, queue):
        """The server's copy, made from changes alone, has what the arcade has."""
        seats = self.scene.arcade.seats
        assert seated == {
            v.id: seat for v, seat in seats.seated.items() if v.id not in seats.leaving
        }
        assert queue == tuple(v.id for v in seats.queue if v.id not in seats.leaving)
        assert seats.holders == {seat: visitor for visitor, seat in seats.seated.items()}

    def check_seats(self, seated, here):
        scene, phases = self.scene, self.scene.arcade.phases
        assert (scene.show.phase == "attract") <= (not seated and not here)
        for visitor in seated.keys() & self.away.keys():
            assert scene.arcade.now - self.away[visitor] <= HOLD_S
        for visitor in here:
            you = scene.you[visitor]
            assert you.place == scene.standing.queue.index(visitor) + 1
            assert you.note
            assert you.wait_s > 0
        could_have = {"LOBBY": range(scene.show.seats), "PLAY": phases.current.open_seats}
        could_have["COUNTDOWN"] = could_have["LOBBY"]
        taken = phases.current.visitors.keys()
        assert not here or taken >= set(could_have.get(phases.phase.name, ())), "a seat is wasted"

    def count_turns(self, before, seated, here, left):
        current = self.scene.arcade.phases.current
        if current is not self.round:
            self.round, self.sat_at = current, {}
        played_s = current.round.seconds - DT
        self.sat_at = {v: self.sat_at.get(v, played_s) for v in seated}
        wanting = {*seated, *here} - self.away.keys()
        waited = self.rounds_waited
        waited = self.rounds_waited = {v: waited[v] for v in waited.keys() & wanting - left}
        waited |= {visitor: Counter() for visitor in wanting - waited.keys()}
        if self.scene.show.phase == "results" != before.show.phase:
            whole = {visitor for visitor, at in self.sat_at.items() if at <= FULL_TURN_WITHIN_S}
            self.turns.update(whole)
            for visitor, others in waited.items():
                if visitor in whole:
                    others.clear()
                else:
                    others.update(whole)
                    most = 3 if self.voting else 1
                    assert max(others.values(), default=0) <= most, f"{visitor} was overtaken"


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_the_rules_of_seating_hold_in_each_game(game):
    crowd = Crowd([game], seed=1, voting=False)
    while crowd.turns.total() < 6:
        assert crowd.scene.arcade.now < 3600
        crowd.step()


class Brief(Race):
    """Quick to run, so that the crowd can have dozens of rounds."""

    def update(self, dt):
        if self.time > 12:
            self.finish()


@pytest.mark.parametrize("voting", [False, True])
@pytest.mark.parametrize("seed", range(2))
def test_the_rules_of_seating_hold_over_many_rounds(seed, voting):
    games = [type(f"For{seats}", (Brief,), {"max_players": seats}) for seats in (1, 2, 3)]
    crowd = Crowd(games, seed, voting)
    for _ in range(3000):
        crowd.step()
    assert crowd.turns.keys() == set(VISITORS)
