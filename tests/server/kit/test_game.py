"""A game's author hears of a mistake at once, and not first on a wall."""

import pytest

from tests.support.harness import ROOT
from tests.support.scene import Scene
from wallcade import Game, Player, Playtest
from wallcade.arcade.loaded_game import LoadedGame
from wallcade.kit.wall import Wall
from wallcade.runner import catalog, loading
from wallcade.runner.simulation import simulate


@pytest.mark.parametrize("name", ["players", "draw", "bot", "stats", "max_players", "_round_state"])
def test_a_game_that_takes_one_of_games_names_is_told_which(name):
    class Clash(Game):
        def setup(self):
            setattr(self, name, 3)

    with pytest.raises(AttributeError, match=f"`{name}` .* Game"):
        Playtest(Clash)


@pytest.mark.parametrize("body", [{"players": 2}, {"bot": True}])
def test_a_class_that_takes_one_of_games_names_is_told_too(body):
    with pytest.raises(AttributeError, match="belongs to Game"):
        type("Clash", (Game,), body)


@pytest.mark.parametrize("name", ["seat", "name", "held", "stick"])
def test_a_players_own_names_are_kept(name):
    with pytest.raises(AttributeError, match=f"`{name}` belongs to Player"):
        setattr(Player(0, "Player"), name, 3)


def test_a_game_may_keep_its_own_clock_and_use_other_everyday_names():
    class Timed(Game):
        def setup(self):
            self.time, self.seats, self.blocked = 60.0, {}, False

        def update(self, dt):
            self.time -= dt

    test = Playtest(Timed)
    test.run(2)
    assert test.game.time == pytest.approx(58)


@pytest.mark.parametrize("hook", ["draw", "draw_lobby"])
def test_drawing_what_only_the_start_makes_fails_without_a_wall(hook):
    class Early(Game):
        lobby = True

        def on_start(self):
            self.cars = []
            self.finish()

    setattr(Early, hook, lambda self, *_: self.cars)
    with pytest.raises(AttributeError, match="cars"):
        Playtest(Early)
    with pytest.raises(AttributeError, match="cars"):
        list(simulate(LoadedGame.of("early", Early, 1, {}), Wall(8, 8), 0.1, 1, 0))


@pytest.mark.parametrize("size", [(18, 18), (64, 64)])
def test_bots_finish_a_round_of_the_hopper_example(size, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    hopper = loading.game_class(catalog.from_file(ROOT / "examples" / "hopper.py"))
    test = Playtest(hopper, size=size, people=0, bots=4, tick_ms=50)
    test.run(60)
    assert test.winner.score == 5


def test_nobody_wins_a_round_that_is_lost():
    class Doomed(Game):
        def update(self, dt):
            self.players[0].score = 10
            self.finish(lost=True)

    scene = Scene(Doomed)
    scene.join(1, 2)
    scene.until("results")
    assert (scene.show.winner, scene.show.winners) == (None, ())
