"""What the games for a crowd must all do."""

from random import Random

import pytest

from wallcade import Canvas, Playtest
from wallcade.arcade.flashes import FlashLimiter
from wallcade.games.mural import Mural
from wallcade.games.pulse import Pulse
from wallcade.games.quiz import Quiz
from wallcade.games.rally import Rally

pytestmark = pytest.mark.parametrize("game", [Rally, Pulse, Mural, Quiz])


@pytest.mark.parametrize("bots", [6, 100])
def test_a_whole_round_is_within_the_flash_limit(game, bots):
    test = Playtest(game, size=(18, 18), people=0, bots=bots, tick_ms=50)
    limiter = FlashLimiter(18, 18, 0.05)
    while not test.finished:
        test.run()
        assert limiter.limit(test._round.frame) is test._round.frame, test.game.time
    assert test.game.time < 120


def test_people_may_come_and_go_at_any_moment(game):
    test, random = Playtest(game, size=game.min_size, people=0, bots=20, tick_ms=100), Random(1)
    while not test.finished:
        seat = random.randrange(20)
        if any(player.seat == seat for player in test.game.players) and random.random() < 0.5:
            test.leave(seat)
        else:
            test.join(seat, bot=random.random() < 0.7)
        test.run()
    assert test.game.time < 120


def test_a_still_crowd_is_not_visited(game, monkeypatch):
    test = Playtest(game, people=1000)
    test.run(1)  # by when Quiz has told every phone its question
    visits = []
    monkeypatch.setattr(
        type(test.game.players[0]),
        "__getattribute__",
        lambda player, name: visits.append(name) or object.__getattribute__(player, name),
    )
    test.game.update(1 / 60)
    test.game.draw(Canvas(32, 32))
    assert visits == []
