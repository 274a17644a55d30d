import pytest

from tests.support.scene import BotRace, LobbyRace, Race, Scene
from wallcade.arcade.phases import JUST_BEGUN_S


def test_bots_play_until_a_visitor_joins_and_then_the_visitor_plays_at_once():
    scene = Scene(BotRace)
    assert scene.show.phase == "attract"
    assert [player.bot for player in scene.show.players] == [True, True]
    scene.join(1)
    assert (scene.show.phase, scene.you[1].seat) == ("play", 0)
    assert scene.show.instructions == "The first to three presses wins."


@pytest.mark.parametrize("game", [Race, BotRace])
@pytest.mark.parametrize("size", [(8, 8), (18, 18), (32, 8), (64, 64)])
def test_the_idle_wall_is_never_blank(game, size):
    scene = Scene(game, size=size, dt=0.1)
    assert all(scene.step().frame.any() for _ in range(900))


def test_in_play_only_the_game_draws():
    scene = Scene(Race)
    scene.join(1)
    assert scene.last.frame.any(axis=2).sum() == 1


def test_a_round_ends_in_results_and_the_next_starts_afresh():
    scene = Scene(Race)
    scene.join(1, 2)
    scene.win(2)
    assert (scene.show.phase, scene.show.winner) == ("results", 1)
    assert "win" in scene.cues
    scene.until("countdown")
    counts = set()
    while scene.show.phase == "countdown":
        counts.add(scene.show.countdown)
        scene.step()
    assert counts == {1, 2, 3}
    assert scene.cues.count("count") == 3
    assert [player.score for player in scene.show.players] == [0, 0]


def test_presses_before_play_do_not_count():
    scene = Scene(LobbyRace)
    scene.join(1)
    scene.tap(1)
    scene.until("countdown")
    scene.tap(1)
    scene.until("play")
    scene.step()
    assert scene.show.players[0].score == 0


def test_a_lobby_waits_for_presses_but_not_for_ever():
    scene = Scene(LobbyRace)
    scene.join(1, 2)
    scene.tap(1)
    assert 10 < scene.until("countdown") < 13
    scene = Scene(LobbyRace)
    scene.join(1, 2)
    scene.tap(1)
    scene.tap(2)
    assert scene.until("countdown") < 0.2


def test_nobody_joins_a_lobby_game_under_way():
    scene = Scene(LobbyRace)
    scene.join(1)
    scene.until("play")
    scene.wait(JUST_BEGUN_S + 1)
    scene.join(2)
    assert scene.you[2].place == 1
    scene.leave(1)
    assert scene.until("lobby") < 6
    assert scene.you[2].seat is not None


def test_a_game_for_two_with_no_bot_waits_for_the_second():
    class Duel(Race):
        min_players = 2

    scene = Scene(Duel)
    scene.join(1)
    scene.wait(15)
    assert scene.show.phase == "lobby"
    scene.join(2)
    assert scene.until("play") < 3.2


def test_when_the_last_visitor_leaves_the_bots_return():
    scene = Scene(BotRace)
    scene.join(1)
    scene.leave(1)
    assert scene.show.phase == "attract"
    assert all(player.bot for player in scene.show.players)
